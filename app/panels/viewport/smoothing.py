"""Antialiasing for the viewport. Without a graphics card it is costly, and waits for a pause."""

import contextlib
import ctypes
import re
from collections.abc import Iterator

from PySide6.QtCore import QSize
from PySide6.QtOpenGL import QOpenGLFramebufferObject, QOpenGLFramebufferObjectFormat

from ...render.gl import GL

SAMPLES = 4

_SOFTWARE = re.compile(rb"llvmpipe|softpipe|swiftshader|basic render|software", re.IGNORECASE)


class Smoothing:
    """Belongs to one context, which must be current."""

    def __init__(self) -> None:
        self.is_costly = bool(_SOFTWARE.search(ctypes.string_at(GL.glGetString(GL.GL_RENDERER))))
        self._target: QOpenGLFramebufferObject | None = None

    @contextlib.contextmanager
    def applied(self, size: QSize) -> Iterator[None]:
        """To what is drawn meanwhile, which then lands in the framebuffer that was bound."""
        shown, box = GL.glGetIntegerv(GL.GL_FRAMEBUFFER_BINDING), (0, 0, size.width(), size.height())
        if (target := self._target) is None or target.size() != size:
            wanted = QOpenGLFramebufferObjectFormat()
            wanted.setSamples(SAMPLES)
            wanted.setAttachment(QOpenGLFramebufferObject.Attachment.CombinedDepthStencil)
            target = QOpenGLFramebufferObject(size, wanted)
        self._target = None if self.is_costly else target  # seldom used, and our own memory
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, target.handle())
        try:
            yield
            GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, shown)
            GL.glBlitFramebuffer(*box, *box, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
        finally:
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, shown)
