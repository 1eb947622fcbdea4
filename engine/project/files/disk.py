"""The one way to the user's files and folders. Nothing here ever writes."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from ...diagnostics import File, Problems, UnreadableFile
from ...language import tr

Tree = dict[str, File]
"""By path from a root, with `/`, in sort order."""

Made = TypeVar("Made")

LARGEST_FILE = 64 * 2**20
MOST_FILES = 200_000

_NEVER_CONTENT = frozenset(("__MACOSX", "node_modules", "__pycache__"))


class OpenError(Exception):
    """This is raised when something that was named cannot be opened at all."""


class FolderEntry(NamedTuple):
    """This is a file or a folder in a listing."""

    path: str
    is_folder: bool
    is_link: bool

    @property
    def name(self) -> str:
        """It is not kept, as the game's samples alone list 25,000."""
        return self.path.rpartition(os.sep)[2]


@dataclass(eq=False, slots=True)
class Member(File):
    """A member is a file in an archive."""

    size: int
    checksum: int


class Disk:
    """A disk reads afresh each time. A `FileCache` takes its place where files are followed."""

    def file(self, path: str, limit: int = LARGEST_FILE) -> File:
        return File(path, partial(read_file, path, limit))

    def listing(self, folder: str, root: str | None = None) -> list[FolderEntry]:
        """In order of name, without clutter. Raises `OSError`. `root` is being listed to any depth."""
        return list_folder(folder)

    def unpacked(self, archive: File, problems: Problems, unpack: Callable[[Problems], Tree]) -> Tree:
        return unpack(problems)

    def made_of(self, path: str, tree: Tree, make: Callable[[], Made]) -> Made:
        """What `make` makes of the files at a path. A cache keeps it until one of them changes."""
        return make()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Whatever this thread opens meanwhile goes through this disk, also what it lists later."""
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)


_in_use: ContextVar[Disk | None] = ContextVar("disk", default=None)


def current_disk() -> Disk:
    return _in_use.get() or Disk()


def disk_file(path: str | Path, limit: int = LARGEST_FILE) -> File:
    return current_disk().file(str(path), limit)


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _NEVER_CONTENT


def list_folder(folder: str) -> list[FolderEntry]:
    items = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if is_clutter(entry.name):
                continue
            # An entry's own tests raise for a link that leads round in a circle.
            is_link = entry.is_symlink() or _is_junction(entry)
            is_folder = os.path.isdir(entry.path) if is_link else entry.is_dir()
            if is_folder or (os.path.isfile(entry.path) if is_link else entry.is_file()):
                items.append(FolderEntry(entry.path, is_folder, is_link))
            if len(items) > MOST_FILES:
                break
    return sorted(items)


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """What `mklink /J` makes. It is the usual link on Windows, where a symbolic one needs a privilege."""
    if sys.platform == "win32":
        return entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False


def read_file(path: str, limit: int) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableFile(tr("it is not an ordinary file"))
        if status.st_size > limit:
            raise UnreadableFile(tr("it is larger than {size}", size=mebibytes(limit)))
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError as error:
        raise UnreadableFile(error.strerror) from None


def mebibytes(size: int) -> str:
    return f"{size // 2**20} MiB"
