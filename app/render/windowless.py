"""An OpenGL context with no window, and on Linux with no display.

PyOpenGL picks its platform at import, so call this before anything imports `.gl`, and never in the
process that shows the window.
"""

import ctypes
import functools
import os
import sys
from typing import TYPE_CHECKING, Any

from ...engine.language import tr
from .errors import GraphicsError

if TYPE_CHECKING:
    from .renderer import Renderer

_SURFACELESS_PLATFORM = 0x31DD


@functools.cache
def windowless_renderer() -> "Renderer":
    """The one of this process. Raises `GraphicsError`."""
    make_context_current()
    from .renderer import Renderer

    return Renderer()


@functools.cache
def make_context_current() -> object:
    """The context stays current on this thread for the life of the process. Raises `GraphicsError`."""
    return _egl_context() if sys.platform == "linux" else _qt_context()


def _egl_context() -> object:
    os.environ["PYOPENGL_PLATFORM"] = "egl"
    from . import gl  # noqa: F401  (its settings must precede any other import of PyOpenGL)

    try:
        from OpenGL import EGL, error
    except (ImportError, AttributeError, OSError):
        raise GraphicsError(tr("no EGL library was found")) from None
    egl: Any = EGL
    displays = (
        lambda: egl.eglGetPlatformDisplay(_SURFACELESS_PLATFORM, None, None),
        lambda: egl.eglGetDisplay(egl.EGL_DEFAULT_DISPLAY),  # for drivers other than Mesa
    )
    for open_display in displays:
        try:
            if context := _context_on(egl, open_display()):
                return context
        except error.Error:
            continue
    raise GraphicsError(tr("OpenGL 3.3 is not available"))


def _context_on(egl: Any, display: Any) -> object | None:
    def attributes(*pairs: int) -> Any:
        return (egl.EGLint * (len(pairs) + 1))(*pairs, egl.EGL_NONE)

    if not display or not egl.eglInitialize(display, None, None) or not egl.eglBindAPI(egl.EGL_OPENGL_API):
        return None
    config, count = egl.EGLConfig(), egl.EGLint()
    wanted = attributes(
        egl.EGL_SURFACE_TYPE, egl.EGL_PBUFFER_BIT, egl.EGL_RENDERABLE_TYPE, egl.EGL_OPENGL_BIT
    )
    if (
        not egl.eglChooseConfig(display, wanted, ctypes.pointer(config), 1, ctypes.pointer(count))
        or not count.value
    ):
        return None
    version = (egl.EGL_CONTEXT_MAJOR_VERSION, 3, egl.EGL_CONTEXT_MINOR_VERSION, 3)
    profile = (egl.EGL_CONTEXT_OPENGL_PROFILE_MASK, egl.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT)
    context = egl.eglCreateContext(display, config, egl.EGL_NO_CONTEXT, attributes(*version, *profile))
    is_current = context and egl.eglMakeCurrent(display, egl.EGL_NO_SURFACE, egl.EGL_NO_SURFACE, context)
    return context if is_current else None


def _qt_context() -> object:
    from PySide6.QtGui import QGuiApplication

    from .qt_context import choose_opengl, offscreen_context

    if not QGuiApplication.instance():
        choose_opengl()
        # Or on macOS each worker would appear in the Dock, and take the keyboard.
        os.environ["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"] = "1"
    application = QGuiApplication.instance() or QGuiApplication([])
    return application, offscreen_context()
