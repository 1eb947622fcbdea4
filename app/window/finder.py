"""Files that macOS hands over. The Finder and the Dock send an event where other systems pass an argument."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent

_GATHERING_MILLISECONDS = 50


class FinderFiles(QObject):
    """An event filter for the application. Files that were opened together are told of together."""

    opened = Signal(list)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._paths: list[Path] = []
        # Cocoa repeats the words of the command line as events, once.
        self._echoes = {os.path.abspath(word) for word in (*sys.orig_argv, *sys.argv)}
        self._due = QTimer(self, singleShot=True, interval=_GATHERING_MILLISECONDS)
        self._due.timeout.connect(self._tell)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent) or not event.file():
            return False
        if (path := os.path.abspath(event.file())) in self._echoes:
            self._echoes.remove(path)
        else:
            self._paths.append(Path(path))
            self._due.start()
        return True

    def _tell(self) -> None:
        paths, self._paths = self._paths, []
        self.opened.emit(paths)
