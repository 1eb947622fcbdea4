"""Folders and archives as flat tables of files. Nothing here ever writes."""

import io
import os
import stat
import zipfile
import zlib
from functools import partial
from pathlib import Path, PurePosixPath

from ..diagnostics import Code, File, Problems, Source, UnreadableFile

Tree = dict[str, File]
"""By path from a root, with `/`, in sort order."""

ARCHIVE_SUFFIXES = (".mcpack", ".mcaddon", ".zip", ".mcworld", ".mctemplate")
LARGEST_FILE = 64 * 2**20
LARGEST_ARCHIVE = 2**30
"""Bytes, packed or unpacked."""
MOST_FILES = 200_000
DEEPEST_ARCHIVE = 3

BROKEN_ARCHIVE = Code("broken-archive", "error", "the archive cannot be opened: {reason}")
MEMBER_OUTSIDE = Code(
    "member-outside-archive", "error", "the member '{name}' leads out of its archive and is ignored"
)
UNREADABLE_FOLDER = Code("unreadable-folder", "warning", "the folder cannot be read: {reason}")

_NEVER_CONTENT = frozenset(("__MACOSX", "node_modules", "__pycache__"))
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)
_UTF8_NAME = 0x800


class OpenError(Exception):
    """Something that was named cannot be opened at all. The message says which, and why."""


def disk_file(path: str | Path, limit: int = LARGEST_FILE) -> File:
    return File(str(path), partial(_read_from_disk, str(path), limit))


def folder_tree(root: Path, problems: Problems, deep: bool = True) -> Tree:
    """Raises `OpenError`. Hidden files and folders are left out, and a linked folder is read once."""
    tree: Tree = {}
    pending, linked = [(str(root), "")], {os.path.realpath(root)}
    while pending:
        folder, prefix = pending.pop()
        try:
            with os.scandir(folder) as listing:
                for entry in listing:
                    if _is_clutter(entry.name):
                        continue
                    if entry.is_file():
                        tree[prefix + entry.name] = disk_file(entry.path)
                    elif deep and entry.is_dir() and _is_new(entry, linked):
                        pending.append((entry.path, f"{prefix}{entry.name}/"))
        except OSError as error:
            if not prefix:
                raise OpenError(f"{root}: {error.strerror}") from None
            problems.report(UNREADABLE_FOLDER, Source(disk_file(folder)), reason=error.strerror)
        if len(tree) + len(pending) > MOST_FILES:
            raise OpenError(f"{root}: it holds more than {MOST_FILES:,} files; open the pack's own folder")
    return dict(sorted(tree.items()))


def archive_tree(file: File, problems: Problems, depth: int = 1) -> Tree:
    """Raises `OpenError`. An archive inside it stands as a folder of its name."""
    try:
        # Held in memory, so that the author can rewrite the file while it is open here.
        archive = zipfile.ZipFile(io.BytesIO(file.read()))
    except UnreadableFile as error:
        raise OpenError(f"{file.path}: {error}") from None
    except _ZIP_ERRORS:
        raise OpenError(f"{file.path}: it is not a zip archive, or it was cut off") from None
    members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    if len(members) > MOST_FILES or sum(member.file_size for member in members) > LARGEST_ARCHIVE:
        raise OpenError(
            f"{file.path}: it unpacks to more than {MOST_FILES:,} files or {_mib(LARGEST_ARCHIVE)}"
        )

    tree: Tree = {}
    for member in members:
        path = PurePosixPath(_member_name(member).replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts or ":" in "".join(path.parts[:1]):
            problems.report(MEMBER_OUTSIDE, Source(file), name=path)
        elif not any(map(_is_clutter, path.parts)):
            limit = LARGEST_ARCHIVE if path.suffix.lower() in ARCHIVE_SUFFIXES else LARGEST_FILE
            tree[str(path)] = File(f"{file.path}/{path}", partial(_read_member, archive, member, limit))
    return (
        with_archives_unpacked(tree, problems, depth)
        if depth < DEEPEST_ARCHIVE
        else dict(sorted(tree.items()))
    )


def with_archives_unpacked(tree: Tree, problems: Problems, depth: int = 0) -> Tree:
    unpacked: Tree = {}
    for name, file in tree.items():
        if file.suffix not in ARCHIVE_SUFFIXES:
            unpacked[name] = file
            continue
        try:
            whole = file if depth else disk_file(file.path, LARGEST_ARCHIVE)
            unpacked |= {
                f"{name}/{inner}": it for inner, it in archive_tree(whole, problems, depth + 1).items()
            }
        except OpenError as error:
            problems.report(BROKEN_ARCHIVE, Source(file), reason=str(error).removeprefix(f"{file.path}: "))
    return dict(sorted(unpacked.items()))


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _NEVER_CONTENT


def _is_new(folder: os.DirEntry[str], linked: set[str]) -> bool:
    if not folder.is_symlink():
        return True
    target = os.path.realpath(folder.path)
    if target in linked or Path(os.path.realpath(os.path.dirname(folder.path))).is_relative_to(target):
        return False
    linked.add(target)
    return True


def _member_name(member: zipfile.ZipInfo) -> str:
    """Archivers that do not mark their names write UTF-8 (macOS) or the system's code page (Windows)."""
    if not member.flag_bits & _UTF8_NAME:
        for encoding in ("utf-8", "gb18030"):
            try:
                return member.filename.encode("cp437").decode(encoding)
            except UnicodeError:
                continue
    return member.filename


def _read_from_disk(path: str, limit: int) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableFile("it is not an ordinary file")
        if status.st_size > limit:
            raise UnreadableFile(f"it is larger than {_mib(limit)}")
        return Path(path).read_bytes()
    except OSError as error:
        raise UnreadableFile(error.strerror) from None


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    if member.file_size > limit:
        raise UnreadableFile(f"it is larger than {_mib(limit)}")
    try:
        with archive.open(member) as opened:
            return opened.read(limit + 1)
    except RuntimeError:
        raise UnreadableFile("it is encrypted, or packed by a method that is not supported") from None
    except _ZIP_ERRORS as error:
        raise UnreadableFile(f"the archive is damaged ({error})") from None


def _mib(size: int) -> str:
    return f"{size // 2**20} MiB"
