"""Noticing changes on disk without opening any file or folder until they have stopped."""

import heapq
import os
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from PySide6.QtCore import QFileInfo, QTimeZone

from ...engine.project import FileCache

_TICK_SECONDS = 0.15
_PAUSE_PER_SCAN = 40
"""At rest, a pause is this many times as long as the scan before it, which bounds the cost."""
_RECENT_FILES = 12
"""The newest files are the likeliest to be saved again, so they are looked at in every tick."""
_SCAN_AFTER_SAVE_SECONDS = 0.5
"""Other files may have been saved with a recent one. A scan at once would slow the reading of that one."""
_UTC = QTimeZone(QTimeZone.Initialization.UTC)

_Stamps = dict[str, tuple[int, int]]
"""By path: when it was written, and its size, which is -1 for a folder."""


class Poller:
    """Refreshes a file cache once changes have stopped, since Windows cannot delete a file that is open."""

    def __init__(self, file_cache: FileCache, stopped: threading.Event, tell: Callable[[], None]) -> None:
        self._file_cache, self._stopped, self._tell = file_cache, stopped, tell
        self._scans: dict[tuple[frozenset[str], bool], tuple[float, _Stamps, set[str]]] = {}
        """By folders and whether depth counts: when to scan them next, their stamps, and what has changed."""
        self._recent: _Stamps = {}
        self._saved: set[str] = set()
        """The recent files that changed in the last tick."""

    def run(self) -> None:
        while not self._stopped.wait(_TICK_SECONDS):
            self.tick(time.monotonic())

    def tick(self, now: float) -> None:
        self._look_at_recent(now)
        # Each root keeps its own pace, so that a large vanilla pack does not delay a small one over it.
        roots, others = self._file_cache.places()
        for place in ((frozenset(others), False), *((frozenset([root]), True) for root in roots)):
            due, before, changed = self._scans.get(place, (now, {}, set()))
            if now < due:
                continue
            started, stamps = time.perf_counter(), _stamps([*place[0], *before])
            pause = (time.perf_counter() - started) * _PAUSE_PER_SCAN
            if place in self._scans and (news := _differing(before, stamps)):
                changed, pause = changed | news, 0.0
            elif changed or place not in self._scans:
                stamps = _listed(*place)
                files = (it for it in (self._recent | stamps).items() if it[1][1] >= 0)
                self._recent = dict(heapq.nlargest(_RECENT_FILES, files, key=lambda it: it[1]))
                self._file_cache.refresh(changed)
                self._file_cache.refresh()
                self._tell()
                changed = set()
            self._scans[place] = now + pause, stamps, changed

    def _look_at_recent(self, now: float) -> None:
        """While files vanish or a scan follows a change, a build may be at work, and nothing is read."""
        before, self._recent = self._recent, _stamps(self._recent)
        news = _differing(before, self._recent)
        settled, self._saved = self._saved - news, news & self._recent.keys()
        is_building = self._saved != news or any(changed for _, _, changed in self._scans.values())
        if settled and not is_building:
            self._file_cache.refresh(settled)
            self._tell()
        for place, (due, stamps, changed) in self._scans.items():
            if any(path in stamps for path in news):
                self._scans[place] = min(due, now + _SCAN_AFTER_SAVE_SECONDS), stamps, changed


def _differing(before: _Stamps, now: _Stamps) -> set[str]:
    return {path for path, _ in before.items() ^ now.items()}


def _stamps(paths: Iterable[str]) -> _Stamps:
    """Through Qt, since `os.stat` opens the file on Windows, and a build that deletes it just then fails."""
    found = ((path, QFileInfo(path)) for path in paths)
    return {
        path: (it.lastModified(_UTC).toMSecsSinceEpoch(), -1 if it.isDir() else it.size())
        for path, it in found
        if it.exists()
    }


def _listed(folders: Iterable[str], is_deep: bool) -> _Stamps:
    """A folder is stamped before it is listed, so that what arrives meanwhile changes its stamp."""
    waiting = list(folders)
    stamps = _stamps(waiting)
    while waiting:
        with suppress(OSError):
            entries = [it for it in os.scandir(waiting.pop()) if it.name not in (".git", "node_modules")]
            stamps |= _stamps(it.path for it in entries)
            waiting += (it.path for it in entries if is_deep and it.is_dir(follow_symlinks=False))
    return stamps
