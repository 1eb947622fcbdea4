"""Icons from the one font of QtAwesome's that we use.

Importing `qtawesome` would build every class of Qt's modules, which takes longer than making the window.
"""

import functools
import importlib.util
import json
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPainterPath, QPixmap, QRawFont

FONT_NAME = "materialdesignicons6-webfont"

_ON_A_SELECTION = "#ffffff"
_EM = 512
_SHARE = 0.875
"""Of an icon's height that the font's square takes."""


@functools.cache
def font_icon(name: str, colour: str, disabled_colour: str) -> QIcon:
    """Needs a running application."""
    return QIcon(_Engine(_outline(name), colour, disabled_colour))


class _Engine(QIconEngine):
    def __init__(self, outline: QPainterPath, colour: str, disabled_colour: str) -> None:
        super().__init__()
        self._outline, self._colours = outline, (colour, disabled_colour)
        self._pictures: dict[tuple[int, int, str], QPixmap] = {}

    def clone(self) -> QIconEngine:
        return _Engine(self._outline, *self._colours)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.drawPixmap(rect, self.pixmap(rect.size() * painter.device().devicePixelRatioF(), mode, state))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        if size.isEmpty():
            return QPixmap()
        colour = (
            _ON_A_SELECTION if mode == QIcon.Mode.Selected else self._colours[mode == QIcon.Mode.Disabled]
        )
        width, height, _ = key = size.width(), size.height(), colour
        if key not in self._pictures:
            self._pictures[key] = picture = QPixmap(size)
            picture.fill(Qt.GlobalColor.transparent)
            scale = round(_SHARE * min(width, height)) / _EM
            with QPainter(picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.translate(width / 2, height / 2)
                painter.scale(scale, scale)
                painter.fillPath(self._outline, QColor(colour))
        return self._pictures[key]


def _outline(name: str) -> QPainterPath:
    """About the middle of the font's square."""
    font, codes = _font()
    path = font.pathForGlyph(font.glyphIndexesForString(chr(int(codes[name], 16)))[0])
    return path.translated(-_EM / 2, (font.ascent() - font.descent()) / 2)


@functools.cache
def _font() -> tuple[QRawFont, dict[str, str]]:
    package = importlib.util.find_spec("qtawesome")
    assert package is not None
    assert package.origin is not None
    folder = Path(package.origin).with_name("fonts")
    font, codes = (next(folder.glob(f"{FONT_NAME}-*.{ending}")) for ending in ("ttf", "json"))
    return QRawFont(str(font), _EM), json.loads(codes.read_bytes())
