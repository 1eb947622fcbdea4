"""Long work on the window's own thread, done a few milliseconds at a time so that the window answers."""

import functools
from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QDeadlineTimer, QObject, QTimer, Signal

_SLICE_MILLISECONDS = 8
_PLAY_SLICE_MILLISECONDS, _PLAY_PAUSE_MILLISECONDS = 5, 8
_PLAY_MILLISECONDS = 50
"""For so long after a frame, another is expected, and other work leaves room for it."""


class SlicedTask(QObject):
    """Calls a short function again and again, between the window's events, until it returns true."""

    gave_way = Signal()
    """A slice has ended before the work has."""
    finished = Signal()

    def __init__(self, step: Callable[[], bool], parent: QObject, *, is_urgent: bool = False) -> None:
        """An urgent task makes the viewport's frame, and all others wait for it."""
        super().__init__(parent)
        self._step, self.is_urgent = step, is_urgent
        self.destroyed.connect(functools.partial(_scheduler().remove, self))

    @property
    def is_pending(self) -> bool:
        return self in _scheduler().waiting

    def start(self) -> None:
        _scheduler().add(self)

    def stop(self) -> None:
        _scheduler().remove(self)

    def run(self, milliseconds: int = _SLICE_MILLISECONDS) -> bool:
        """Works for one slice now, and leaves the rest to the scheduler. True if none is left."""
        self.stop()
        deadline = QDeadlineTimer(milliseconds)
        while not (is_done := self._step()) and not deadline.hasExpired():
            pass
        if self.is_urgent:
            _scheduler().playing.setRemainingTime(_PLAY_MILLISECONDS)
        if is_done:
            self.finished.emit()
        else:
            self.start()
            self.gave_way.emit()
        return is_done


class _Scheduler(QObject):
    """Gives each turn of the event loop to an urgent task and, once that ends, to the longest waiting."""

    def __init__(self) -> None:
        super().__init__(QCoreApplication.instance())
        self.waiting: list[SlicedTask] = []
        self.playing = QDeadlineTimer(0)
        self._due = QTimer(self, singleShot=True)
        self._due.timeout.connect(self._take_turn)

    def add(self, task: SlicedTask) -> None:
        if task not in self.waiting:
            self.waiting.append(task)
        # Starting it again puts it behind the next frame on Windows, and slow frames would keep it there.
        if not self._due.isActive() or (task.is_urgent and self._due.interval()):
            self._due.start(0)

    def remove(self, task: SlicedTask, *_: object) -> None:
        if task in self.waiting:
            self.waiting.remove(task)

    def _take_turn(self) -> None:
        leaves_room = False
        try:
            urgent = next((it for it in self.waiting if it.is_urgent), None)
            if urgent and not urgent.run():
                return
            # Where frames are slow, every turn begins with one, so the others go on in the same turn.
            if other := next((it for it in self.waiting if not it.is_urgent), None):
                leaves_room = not self.playing.hasExpired()
                other.run(_PLAY_SLICE_MILLISECONDS if leaves_room else _SLICE_MILLISECONDS)
        finally:  # a fault in one task must not halt the others
            if self.waiting:
                can_pause = leaves_room and not any(it.is_urgent for it in self.waiting)
                self._due.start(_PLAY_PAUSE_MILLISECONDS if can_pause else 0)


@functools.cache
def _scheduler() -> _Scheduler:
    """There is one event loop, so all windows share it."""
    return _Scheduler()
