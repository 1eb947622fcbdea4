"""The window's side of the process that exports."""

import multiprocessing
from functools import partial

from PySide6.QtCore import QObject, Signal

from ....export.service import Ended, Job, News, Service
from ....liaison import Liaison
from ....text import tr

_TIDYING_MILLISECONDS = 5000


class Runner(QObject):
    """One job at a time. Starting another cancels the one before, of which nothing more is heard."""

    told = Signal(object)
    ended = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._is_wanted = multiprocessing.RawValue("b", 0)
        self._next: Job | None = None
        self._liaison = Liaison(self, partial(Service, self._is_wanted))
        self._liaison.told.connect(self._on_told)
        self._liaison.answered.connect(self._on_ended)
        self._liaison.died.connect(self._on_died)

    @property
    def busy(self) -> bool:
        return self._liaison.busy

    def start(self, job: Job) -> None:
        if self.busy:
            self._next, self._is_wanted.value = job, 0
            return
        self._next, self._is_wanted.value = None, 1
        try:
            self._liaison.ask(job)
        except OSError as error:
            self.ended.emit(Ended(refusal=tr("The export could not be started: {reason}", reason=error)))

    def cancel(self) -> None:
        """`ended` follows, once the job has removed its drafts."""
        self._next, self._is_wanted.value = None, 0

    def stop(self, tidily: bool = True) -> None:
        """Ends the process. `tidily` first lets a job remove its drafts and end its ffmpeg."""
        self.cancel()
        self._liaison.stop(_TIDYING_MILLISECONDS if tidily else 0)

    def _on_told(self, news: News) -> None:
        if self._is_wanted.value:
            self.told.emit(news)

    def _on_ended(self, ended: Ended) -> None:
        if self._next:
            self.start(self._next)
        else:
            self.ended.emit(ended)

    def _on_died(self) -> None:
        self._on_ended(Ended(refusal=tr("The export stopped unexpectedly. There may not be enough memory.")))
