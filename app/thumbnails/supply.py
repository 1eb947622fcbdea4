"""The window's side of the process that draws thumbnails."""

import multiprocessing
from collections.abc import Iterable
from multiprocessing.process import BaseProcess
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ..workspace import Workspace
from .cache import cache_root
from .studio import Opening, serve

Who = tuple[str, str]
"""A subject's kind and identifier."""

_POLL_MILLISECONDS = 25
_MOST_CRASHES = 3


class Thumbnails(QObject):
    """Asks for one at a time, so that what has just been scrolled into view is next."""

    made = Signal(str, str, object)
    """Kind, identifier, and the picture's path or None."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._shelf = workspace.shelf
        self._process: BaseProcess | None = None
        self._connection: Any = None
        self._opening: Opening | None = None
        self._wanted: list[Who] = []
        self._done: set[Who] = set()
        self._asked: tuple[Opening, Who] | None = None
        self._crashes = 0
        self._poll = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poll.timeout.connect(self._receive)
        workspace.shelf.opened.connect(self._start_over)
        workspace.closing.connect(self.close)
        self._start_over()

    def want(self, subjects: Iterable[Who]) -> None:
        """Most urgent first, in place of those wanted before."""
        self._wanted = list(subjects)
        self._ask()

    def close(self) -> None:
        self._wanted = []
        self._stop()

    def _start_over(self) -> None:
        shelf, number = self._shelf, self._opening.number + 1 if self._opening else 0
        self._opening = Opening(shelf.paths, shelf.vanilla, shelf.platform, shelf.arrangement, number)
        self._done, self._crashes = set(), 0

    def _ask(self) -> None:
        who = next((it for it in self._wanted if it not in self._done), None)
        if self._asked or who is None or self._opening is None or self._crashes >= _MOST_CRASHES:
            return
        self._asked = self._opening, who
        try:
            if self._process is None:
                self._spawn()
            self._connection.send((self._opening, *who))
        except OSError:
            self._crashes += 1
            self._stop()
        else:
            self._poll.start()

    def _spawn(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, far_end = context.Pipe()
        process = context.Process(target=serve, args=(far_end, cache_root()), daemon=True)
        with far_end:
            process.start()
        self._process = process

    def _receive(self) -> None:
        if (asked := self._asked) is None:
            return
        try:
            if not self._connection.poll():
                return
            file = self._connection.recv()
        except (EOFError, OSError):  # a subject that kills the process costs only its own picture
            file = None
            self._crashes += 1
            self._stop()
        self._poll.stop()
        self._asked, (opening, who) = None, asked
        if opening is self._opening:
            self._done.add(who)
            self.made.emit(*who, file)
        self._ask()

    def _stop(self) -> None:
        self._poll.stop()
        self._asked = None
        if self._process is not None:
            self._connection.close()
            self._process.kill()
            self._process.join()
            self._process = None
