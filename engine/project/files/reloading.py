"""Remembering what was read, so that opening it again reads only what has changed.

What counts is always what is on disk. A watcher's events only say where to look first, so events that
are lost, merged or out of order cannot leave a wrong state behind.
"""

import os
import threading
import time
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...diagnostics import Diagnostic, File, Problems, UnreadableFile
from ...formats.image import IMAGE_SUFFIXES
from ...formats.tolerant_json import load_json
from .disk import LARGEST_FILE, Disk, FolderEntry, Made, Member, Tree, list_folder, read_file

_JSON_SUFFIXES = (".json", ".material", ".bbmodel", ".fmmodel", ".mcmeta")
_COARSEST_CLOCK = 2_000_000_000
"""Nanoseconds. Within one tick of a file system's clock, a file can change and keep its times."""

_Stamp = tuple[int, ...] | None
"""None proves nothing: the path is missing, or was written a moment ago."""


@dataclass(slots=True)
class _Content:
    """What a file held when it was first read. Calling it reads the file."""

    path: str
    limit: int
    stamp: _Stamp = None
    digest: int | str | None = None
    """None until it is read. Text is why it could not be."""

    def __call__(self) -> bytes:
        if self.digest is not None:
            return read_file(self.path, self.limit)
        stamp = _stamp(self.path)
        try:
            content = read_file(self.path, self.limit)
        except UnreadableFile as error:
            self.digest = str(error)
            raise
        self.stamp, self.digest = stamp, hash(content)
        return content


class _Known(NamedTuple):
    file: File
    content: _Content
    """Of the newest version, even while `file` is the last good one."""


class _Listing(NamedTuple):
    stamp: _Stamp
    items: list[FolderEntry] | None
    """None if it could not be listed."""


class _Unpacked(NamedTuple):
    archive: File
    tree: Tree
    problems: Problems


class FileCache(Disk):
    """The cache gives the same `File` for as long as it is unchanged, and with it all that was parsed."""

    def __init__(self) -> None:
        self.revision = 0
        """Rises when opening again would give another result."""
        self.layout = 0
        """Rises when `places` may have changed."""
        self._files: dict[str, _Known] = {}
        self._listings: dict[str, _Listing] = {}
        self._archives: dict[str, _Unpacked] = {}
        self._made: dict[str, tuple[list[File], Any]] = {}
        self._followed: dict[str, tuple[bool, bool]] = {}
        self._broken: dict[str, Diagnostic] = {}
        self._roots: set[str] = set()
        self._folders: set[str] = set()
        self._refreshing = threading.Lock()

    @property
    def held_back(self) -> list[Diagnostic]:
        """Why each of the files whose last good version is in use cannot be read now."""
        return [problem for _, problem in sorted(self._broken.copy().items())]

    @property
    def follows_files(self) -> bool:
        """Whether a lone file or an archive is in use, and not only folders."""
        return any(is_file for is_file, _ in self._followed.copy().values())

    def places(self) -> tuple[set[str], set[str]]:
        """Where changes matter: folders at any depth, and folders without those inside them."""
        roots = self._roots.copy()
        return roots, self._folders.copy() - roots

    def follow(self, path: str, read: bool = False) -> None:
        """Notice when it comes or goes. With `read`, also when it changes, though others do the reading."""
        self._followed.setdefault(path, _presence(path))
        self._note(self._folders, os.path.dirname(path))
        if os.path.islink(path):
            self._note(self._folders, os.path.dirname(os.path.realpath(path)))
        if (
            read
            and os.path.isfile(path)
            and (known := self._known(path, LARGEST_FILE)).content.digest is None
        ):
            with suppress(UnreadableFile):
                known.file.read()

    def file(self, path: str, limit: int = LARGEST_FILE) -> File:
        return self._known(path, limit).file

    def listing(self, folder: str, root: str | None = None) -> list[FolderEntry]:
        self._note(self._roots if root else self._folders, root or folder)
        if (known := self._listings.get(folder)) and known.items is not None:
            return known.items
        self._listings[folder] = _Listing(None, None)
        stamp = _stamp(folder)
        self._listings[folder] = _Listing(stamp, items := list_folder(folder))
        return items

    def unpacked(self, archive: File, problems: Problems, unpack: Callable[[Problems], Tree]) -> Tree:
        before = self._archives.get(archive.path)
        if before is None or before.archive is not archive:
            tree = unpack(found := Problems())
            self._forget_broken_in(archive.path)
            earlier = before.tree if before else {}
            for name in tree.keys() & earlier.keys():
                tree[name] = self._next_member(earlier[name], tree[name])
            self._archives[archive.path] = before = _Unpacked(archive, tree, found)
        problems.extend(before.problems)
        return before.tree.copy()

    def made_of(self, path: str, tree: Tree, make: Callable[[], Made]) -> Made:
        files = list(tree.values())  # Each knows its path, so the tree's own names need not be kept.
        if path not in self._made or self._made[path][0] != files:
            self._made[path] = files, make()
        return self._made[path][1]

    def refresh(self, paths: Collection[str] | None = None) -> None:
        """Compare all that was read with the disk, or only `paths`, and forget what differs."""
        with self._refreshing:
            named = set(paths or ())
            if paths is None or not named.isdisjoint(self._listings.copy()):
                suspects: Iterable[str] = {
                    *self._listings.copy(),
                    *self._files.copy(),
                    *self._followed.copy(),
                }
            else:
                suspects = named | {os.path.dirname(path) for path in named}
            changes = [
                self._look_at_file(path, path in named) | self._look_at_folder(path) | self._look_for(path)
                for path in suspects
            ]
            self.revision += any(changes)

    def _known(self, path: str, limit: int) -> _Known:
        known = self._files.get(path)
        if known is None or known.content.limit < limit:
            self._files[path] = known = _unread(path, limit)
        return known

    def _note(self, places: set[str], folder: str) -> None:
        if folder not in places:
            places.add(folder)
            self.layout += 1

    def _look_for(self, path: str) -> bool:
        if path not in self._followed or (presence := _presence(path)) == self._followed[path]:
            return False
        self._followed[path] = presence
        return True

    def _look_at_folder(self, folder: str) -> bool:
        if (before := self._listings.get(folder)) is None:
            return False
        if (stamp := _stamp(folder)) and stamp == before.stamp:
            return False
        try:
            items = list_folder(folder)
        except OSError:
            items = None
        if items == before.items:
            self._listings[folder] = _Listing(stamp, items)
            return False
        del self._listings[folder]
        for gone in set(before.items or ()) - set(items or ()):
            self._forget(gone.path)
        return True

    def _look_at_file(self, path: str, was_written: bool) -> bool:
        if (before := self._files.get(path)) is None:
            return False
        if before.content.digest is None:  # nothing here depends on it, but a thumbnail may
            return was_written and before.file.suffix in IMAGE_SUFFIXES
        if not was_written and before.content.stamp and before.content.stamp == _stamp(path):
            return False
        if not os.path.isfile(path):
            self._forget(path)
            return True
        now = _unread(path, before.content.limit)
        with suppress(UnreadableFile):
            now.file.read()
        if now.content.digest == before.content.digest:
            before.content.stamp = now.content.stamp
            return False
        self._files[path] = _Known(file := self._last_good(before.file, now.file), now.content)
        return file is not before.file

    def _next_member(self, before: File, now: File) -> File:
        if (
            isinstance(before, Member)
            and isinstance(now, Member)
            and (before.size, before.checksum) == (now.size, now.checksum)
        ):
            before.read = now.read  # lets go of the archive that it came from
            return before
        return self._last_good(before, now)

    def _last_good(self, before: File, now: File) -> File:
        if now.suffix in _JSON_SUFFIXES:
            load_json(now, faults := Problems(), keeps=False)
            fault = next((it for it in faults if it.severity == "error"), None)
            if fault and load_json(before, Problems(), keeps=False) is not None:
                self._broken[now.path] = fault
                return before
        self._broken.pop(now.path, None)
        return now

    def _forget(self, path: str) -> None:
        self._files.pop(path, None)
        self._broken.pop(path, None)
        if self._archives.pop(path, None):
            self._forget_broken_in(path)

    def _forget_broken_in(self, archive: str) -> None:
        for path in self._broken.copy():
            if path.startswith(f"{archive}/"):
                self._broken.pop(path, None)


def _unread(path: str, limit: int) -> _Known:
    content = _Content(path, limit)
    return _Known(File(path, content), content)


def _presence(path: str) -> tuple[bool, bool]:
    return os.path.isfile(path), os.path.isdir(path)


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    if abs(time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)) < _COARSEST_CLOCK:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
