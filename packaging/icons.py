"""Each system's icon files, drawn from the one SVG."""

import shutil
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_SIZES = (16, 24, 32, 48, 64, 128, 256)
_MACOS_MARGIN = 0.085
"""Of each side. Without it the icon would look larger than its neighbours in the Dock."""


def make_icons(svg: Path, folder: Path) -> None:
    pictures = {size: _drawn(svg, size) for size in _SIZES}
    for size, picture in pictures.items():
        picture.save(_themed(folder, f"{size}x{size}") / "bonescope.png")
    shutil.copy(svg, _themed(folder, "scalable"))
    pictures[256].save(
        folder / "bonescope.ico", sizes=[(size, size) for size in _SIZES], append_images=[*pictures.values()]
    )
    _drawn(svg, 1024, _MACOS_MARGIN).save(folder / "bonescope.icns")


def _themed(folder: Path, size: str) -> Path:
    (path := folder / "hicolor" / size / "apps").mkdir(parents=True, exist_ok=True)
    return path


def _drawn(svg: Path, size: int, margin: float = 0.0) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(0)
    edge = size * margin
    with QPainter(image) as painter:
        QSvgRenderer(str(svg)).render(painter, QRectF(edge, edge, size - 2 * edge, size - 2 * edge))
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))
