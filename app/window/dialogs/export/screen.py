"""The export dialog's preview: the film's own frames, playing at its own pace."""

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from .....engine.model.texture import Pixels
from ....text import tr
from ....theme import theme
from ..pictures import as_image, chequer

ROOM = (400, 400)


class Screen(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.pictures: list[QImage] = []
        self._expected = self._index = 0
        self._shown: QImage | None = None
        self._message = tr("Preparing the preview…")
        self._clock = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._advance)
        self.setFixedSize(*ROOM)
        self.setAccessibleName(tr("Preview of the export"))

    def expect(self, count: int, seconds: float) -> None:
        """The last picture stays until the first new one comes."""
        self.pictures, self._expected, self._index = [], count, 0
        self._clock.stop()
        self._clock.setInterval(max(round(1000 * seconds / count), 1))

    def add(self, pixels: Pixels) -> None:
        """Each shows as it comes. With the last, the loop starts."""
        self.pictures.append(as_image(pixels))
        self._show(len(self.pictures) - 1)
        if len(self.pictures) == self._expected > 1:
            self._clock.start()

    def clear(self, message: str) -> None:
        self.pictures, self._shown, self._message = [], None, message
        self._clock.stop()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.base))
            if self._shown is None:
                painter.setPen(QColor(theme.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._message)
                return
            place = QRect(QPoint(), self._shown.size())
            place.moveCenter(self.rect().center())
            painter.fillRect(place, chequer())
            painter.drawImage(place, self._shown)

    def _advance(self) -> None:
        self._show((self._index + 1) % len(self.pictures))

    def _show(self, index: int) -> None:
        self._index, self._shown = index, self.pictures[index]
        self.update()
