"""Keeping the window's memory small."""

import ctypes
import gc
import linecache
import sys

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPixmapCache
from PySide6.QtWidgets import QApplication

from ...engine.formats import limit_parsed_files

_GROWTH_WHILE_BUSY, _GROWTH_AT_REST = 1.25, 1.05
"""Of Python's objects, before a full collection. That can take a fifth of a second, so rest is preferred."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LARGE_BLOCK = 2**20
_PIXMAP_KILOBYTES = 2048
_PARSED_FILES = 32
"""One entity is made of fewer, so it does not push out its own."""
_FIRST_COLLECTION_MILLISECONDS = 700
"""It looks through all that start-up has made, which would hold up the first picture."""


def collect_garbage_here(application: QApplication) -> None:
    """Python collects cycles on whichever thread is allocating, and Qt objects must die on their own."""

    kept = 2 * sys.getallocatedblocks()  # the window and its first pack are still to come
    was_busy = False

    def collect() -> None:
        nonlocal kept, was_busy
        linecache.clearcache()  # PySide reads the source of every module that is imported, which is 25 MB
        due = [count > threshold for count, threshold in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        growth, has_come_to_rest = sys.getallocatedblocks() / kept, was_busy and not due[0]
        # By the counts alone, several packs that were closed would pile up before a full collection.
        if (due[0] and growth > _GROWTH_WHILE_BUSY) or (has_come_to_rest and growth > _GROWTH_AT_REST):
            gc.collect()
            return_free_memory()
            kept = sys.getallocatedblocks()
        elif due[0]:
            gc.collect(int(due[1]))
        elif has_come_to_rest:
            return_free_memory()
        was_busy = due[0]

    gc.disable()
    gc.freeze()  # modules and classes: no collection need look through them again
    timer = QTimer(application, interval=500)
    timer.timeout.connect(collect)
    QTimer.singleShot(_FIRST_COLLECTION_MILLISECONDS, timer, timer.start)


def share_one_heap() -> None:
    """glibc would give each worker thread a heap, and the gaps in those add up over many reloads."""
    _ask_glibc("mallopt", _M_ARENA_MAX, 1)
    # Left alone, it raises both limits to the largest picture that it has seen freed, and keeps such blocks.
    _ask_glibc("mallopt", _M_MMAP_THRESHOLD, _LARGE_BLOCK)
    _ask_glibc("mallopt", _M_TRIM_THRESHOLD, 4 * _LARGE_BLOCK)


def limit_caches() -> None:
    limit_parsed_files(_PARSED_FILES)
    # Qt's style keeps a picture of each control at each size, and every subject brings new ones.
    QPixmapCache.setCacheLimit(_PIXMAP_KILOBYTES)


def return_free_memory() -> None:
    """glibc keeps what was freed among what was not, unless it is asked."""
    _ask_glibc("malloc_trim", 0)


def _ask_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
