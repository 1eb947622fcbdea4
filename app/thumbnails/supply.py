"""The window's side of the process that draws thumbnails."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, QTimer, Signal

from ..processes import Died, Opening, Servant
from ..workspace import Workspace
from .cache import cache_root
from .studio import Studio

Who = tuple[str, str]
"""A subject's kind and identifier."""

_POLL_MILLISECONDS = 25
_MOST_CRASHES = 3
_IDLE_MILLISECONDS = 3000
"""The process then ends: it holds half as much memory as the window."""


class Thumbnails(QObject):
    """Asks for one at a time, so that what has just been scrolled into view is next."""

    made = Signal(str, str, object)
    """Kind, identifier, and the picture's path or None."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._shelf = workspace.shelf
        self._servant: Servant | None = None
        self._opening: Opening | None = None
        self._wanted: list[Who] = []
        self._done: set[Who] = set()
        self._asked: tuple[Opening, Who] | None = None
        self._crashes = 0
        self._poll = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poll.timeout.connect(self._receive)
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MILLISECONDS)
        self._idle.timeout.connect(self._stop)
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
        self._opening = self._shelf.opening.offline()
        self._done, self._crashes = set(), 0

    def _ask(self) -> None:
        who = next((it for it in self._wanted if it not in self._done), None)
        if self._asked or who is None or self._opening is None or self._crashes >= _MOST_CRASHES:
            return
        self._asked = self._opening, who
        self._idle.stop()
        try:
            self._servant = self._servant or Servant(Studio(cache_root()), gives_way=True)
            self._servant.ask((self._opening, *who))
        except OSError:
            self._crashes += 1
            self._stop()
        else:
            self._poll.start()

    def _receive(self) -> None:
        if (asked := self._asked) is None or self._servant is None or not self._servant.has_news():
            return
        try:
            file = self._servant.receive()
        except Died:  # a subject that kills the process costs only its own picture
            file = None
            self._crashes += 1
            self._stop()
        self._poll.stop()
        self._idle.start()
        self._asked, (opening, who) = None, asked
        if opening is self._opening:
            self._done.add(who)
            self.made.emit(*who, file)
        self._ask()

    def _stop(self) -> None:
        self._poll.stop()
        self._idle.stop()
        self._asked = None
        if self._servant is not None:
            self._servant.stop()
            self._servant = None
