"""Getting what OpenGL draws onto the screen, with a graphics card or without one."""

import re
from collections.abc import Callable
from contextlib import closing

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QImage, QOffscreenSurface, QOpenGLContext, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QWidget

from ...render.buffers import Framebuffer
from ...render.gl import GL
from ...render.qt_context import offscreen_context, surface_format

SAMPLES = 4

_SOFTWARE = re.compile(rb"llvmpipe|softpipe|swiftshader|basic render|software", re.IGNORECASE)
_CALM_MILLISECONDS = 150

Drawing = Callable[[], None]
"""It is called with the canvas's context current."""


def make_canvas(parent: QWidget, start: Drawing, draw: Drawing) -> "CardCanvas | SoftwareCanvas":
    """`start` is called for each new context, and `draw` fills the bound framebuffer."""
    context, surface = offscreen_context()
    if is_software():
        return SoftwareCanvas(parent, start, draw, context, surface)
    context.doneCurrent()
    return CardCanvas(parent, start, draw)


def is_software() -> bool:
    """Whether the current context draws without a graphics card."""
    return bool(_SOFTWARE.search(GL.glGetString(GL.GL_RENDERER)))


class CardCanvas(QOpenGLWidget):
    """The graphics card draws this canvas, and lays the rest of the window around it."""

    def __init__(self, parent: QWidget, start: Drawing, draw: Drawing) -> None:
        super().__init__(parent)
        self._start, self._draw = start, draw
        self._smooth: Framebuffer | None = None
        self.setFormat(surface_format())

    def redraw(self) -> None:
        self.update()

    def initializeGL(self) -> None:
        """Called again whenever Qt has had to make a new context."""
        self._smooth = None
        self._start()

    def paintGL(self) -> None:
        if self._smooth and self._smooth.size != _size_in_pixels(self):
            self._smooth = self._smooth.close()
        self._smooth = self._smooth or Framebuffer(_size_in_pixels(self), SAMPLES)
        with self._smooth.bound(copies_back=True):
            self._draw()


class SoftwareCanvas(QWidget):
    """This canvas draws into memory and paints that as an image. It answers as a `QOpenGLWidget` does.

    With one of those in it, Qt would draw the whole window through OpenGL whenever any part of it changes.
    In software that takes longer than drawing the scene, and several copies of the window's pixels.
    """

    frameSwapped = Signal()
    _painted = Signal()

    def __init__(
        self,
        parent: QWidget,
        start: Drawing,
        draw: Drawing,
        context: QOpenGLContext,
        surface: QOffscreenSurface,
    ) -> None:
        super().__init__(parent)
        self._draw, self._context, self._surface = draw, context, surface
        self._start: Drawing | None = start
        """None once it has been called."""
        context.setParent(self)
        surface.setParent(self)
        self._plain: Framebuffer | None = None
        self._image, self._is_outdated = QImage(), True
        self._calm = QTimer(self, singleShot=True, interval=_CALM_MILLISECONDS)
        self._calm.timeout.connect(self._outdate)
        # Qt hands the window's pixels to the display after the last of its widgets has been painted.
        self._painted.connect(self.frameSwapped, Qt.ConnectionType.QueuedConnection)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def redraw(self) -> None:
        """Smoothing in software is slow, so it waits until the picture has stopped changing."""
        self._calm.start()
        self._outdate()

    def makeCurrent(self) -> None:
        self._context.makeCurrent(self._surface)
        start, self._start = self._start, None
        if start:
            start()

    def doneCurrent(self) -> None:
        self._context.doneCurrent()

    def grabFramebuffer(self) -> QImage:
        self._draw_image(is_smooth=True)
        return self._image.copy()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        """A caption that changes over it has it painted again, but not drawn."""
        if self._is_outdated or self._image.size().toTuple() != _size_in_pixels(self):
            self._is_outdated = False
            self._draw_image(is_smooth=not self._calm.isActive())
            if self._calm.isActive():
                self._calm.start()
            self._painted.emit()
        with QPainter(self) as painter:
            painter.drawImage(self.rect(), self._image)

    def _outdate(self) -> None:
        self._is_outdated = True
        self.update()

    def _draw_image(self, is_smooth: bool) -> None:
        """Its memory is used again, since fresh pages for each picture would cost more than filling them."""
        width, height = size = _size_in_pixels(self)
        self.makeCurrent()
        if self._plain is None or self._plain.size != size:
            if self._plain:
                self._plain.close()
            self._plain, self._image = Framebuffer(size), QImage(*size, QImage.Format.Format_RGBX8888)
        self._image.setDevicePixelRatio(self.devicePixelRatioF())
        with self._plain.bound():
            GL.glViewport(0, 0, *size)
            if is_smooth:  # It is seldom drawn, and its samples take our own memory.
                with closing(Framebuffer(size, SAMPLES)) as smooth, smooth.bound(copies_back=True):
                    self._draw()
            else:
                self._draw()
            np.frombuffer(self._image.bits(), np.uint8).reshape(height, width, 4)[::-1] = self._plain.pixels()


def _size_in_pixels(widget: QWidget) -> tuple[int, int]:
    size = widget.size() * widget.devicePixelRatioF()
    return size.width(), size.height()
