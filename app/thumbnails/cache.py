"""Where thumbnails are kept. An edit to any file of the stack leads to a fresh folder."""

import contextlib
import hashlib
import os
import shutil
from pathlib import Path

from ...engine.project import Project
from ..settings import cache_folder

_EDITION = 2
"""Raise it when the same files are to give other pictures."""
_MOST_FOLDERS = 24


def cache_root() -> Path:
    return cache_folder() / "thumbnails"


def folder_for(project: Project, root: Path) -> Path:
    """Makes it, and removes those that have gone unused for longest. Raises OSError."""
    packs = project.library.stack.all + project.servers.stack.all
    state = [(it.path, it.subpack, [_stamp(file.path) for file in it.files.values()]) for it in packs]
    folder = root / _digest((_EDITION, state))
    folder.mkdir(parents=True, exist_ok=True)
    os.utime(folder)
    with contextlib.suppress(OSError):  # another window may be tidying too
        for stale in sorted(root.iterdir(), key=os.path.getmtime)[:-_MOST_FOLDERS]:
            shutil.rmtree(stale)
    return folder


def file_for(folder: Path, kind: str, subject: str) -> Path:
    return folder / f"{_digest((kind, subject))}.png"


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:24]


def _stamp(path: str) -> tuple[str, int, int]:
    """A member of an archive changes when the archive does."""
    place = path
    while place != os.path.dirname(place):
        with contextlib.suppress(OSError, ValueError):
            status = os.stat(place)
            return path, status.st_size, status.st_mtime_ns
        place = os.path.dirname(place)
    return path, 0, 0
