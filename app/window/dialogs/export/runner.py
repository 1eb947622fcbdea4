"""The window's side of the process that exports."""

import contextlib
import multiprocessing

from PySide6.QtCore import QDeadlineTimer, QObject, QTimer, Signal

from ....export.service import Ended, Job, Service
from ....processes import Died, Servant
from ....text import tr

_POLL_MILLISECONDS = 20
_MOST_NEWS_AT_ONCE = 8
_TIDYING_MILLISECONDS = 5000


class Runner(QObject):
    """One job at a time. Starting another cancels the one before, of which nothing more is heard."""

    told = Signal(object)
    ended = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._servant: Servant | None = None
        self._is_wanted = multiprocessing.RawValue("b", 0)
        self._next: Job | None = None
        self._poll = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poll.timeout.connect(self._receive)

    @property
    def busy(self) -> bool:
        return self._poll.isActive()

    def start(self, job: Job) -> None:
        if self.busy:
            self._next, self._is_wanted.value = job, 0
            return
        self._next, self._is_wanted.value = None, 1
        try:
            self._servant = self._servant or Servant(Service(self._is_wanted))
        except OSError as error:
            self.ended.emit(Ended(refusal=tr("The export could not be started: {reason}", reason=error)))
        else:
            self._servant.ask(job)
            self._poll.start()

    def cancel(self) -> None:
        """`ended` follows, once the job has removed its drafts."""
        self._next, self._is_wanted.value = None, 0

    def stop(self, tidily: bool = True) -> None:
        """Ends the process. `tidily` first lets a job remove its drafts and end its ffmpeg."""
        self.cancel()
        if servant := self._servant:
            deadline = QDeadlineTimer(_TIDYING_MILLISECONDS)
            with contextlib.suppress(Died):
                while tidily and self.busy and not deadline.hasExpired():
                    if servant.has_news(0.05) and isinstance(servant.receive(), Ended):
                        break
            servant.stop()
        self._servant = None
        self._poll.stop()

    def _receive(self) -> None:
        for _ in range(_MOST_NEWS_AT_ONCE):
            if not (self.busy and self._servant and self._servant.has_news()):
                return
            try:
                news = self._servant.receive()
            except Died:
                self.stop(tidily=False)
                news = Ended(refusal=tr("The export stopped unexpectedly. There may not be enough memory."))
            if isinstance(news, Ended):
                self._poll.stop()
                if self._next:
                    self.start(self._next)
                else:
                    self.ended.emit(news)
            elif self._is_wanted.value:
                self.told.emit(news)
