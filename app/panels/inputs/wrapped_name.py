"""The name of an input, in whatever width it is given."""

import re

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

_BREAK = "\N{ZERO WIDTH SPACE}"


class WrappedName(QLabel):
    """Long names differ at their ends, so they wrap. A word that is wider than a line loses its middle."""

    def __init__(self, name: str) -> None:
        words = re.split(r"(?<=[_(:])|(?<=\w\w\.)", name)
        super().__init__(_BREAK.join(words))
        self._words = words
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        wrapping = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        wrapping.setHeightForWidth(True)
        self.setSizePolicy(wrapping)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self._fit()

    def _fit(self) -> None:
        metrics, middle = self.fontMetrics(), Qt.TextElideMode.ElideMiddle
        self.setText(_BREAK.join(metrics.elidedText(word, middle, self.width()) for word in self._words))
