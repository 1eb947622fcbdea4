"""Starting Qt. Left alone, it aborts with a page of text when there is no display or a library is missing."""

import ctypes
import os
import sys
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from ...engine.language import marked, tr
from ..render.errors import DisplayError
from ..render.qt_context import choose_opengl, offscreen_context
from ..theme import own_icon
from .memory import collect_garbage_here, limit_caches, share_one_heap

_X11_PACKAGES = (
    "libxcb-cursor0 libxkbcommon-x11-0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 "
    "libxcb-image0 libxcb-render-util0"
)
_NO_DISPLAY = marked("start Bonescope from a desktop, or use `bonescope render`, which needs no display")


def start_application() -> QApplication:
    """Raises `DisplayError` or `GraphicsError`."""
    check_display()
    share_one_heap()
    choose_opengl()
    qInstallMessageHandler(_exit_on_fatal)
    try:
        application = QApplication(["bonescope"])
        offscreen_context()
    finally:
        qInstallMessageHandler(None)
    application.setApplicationName("Bonescope")
    application.setDesktopFileName("bonescope")
    application.setWindowIcon(own_icon())
    # Drawing lets go of Python's lock at every OpenGL call, and would wait 5 ms for it behind a worker.
    sys.setswitchinterval(0.0002)
    collect_garbage_here(application)
    limit_caches()
    return application


def check_display() -> None:
    """Raises `DisplayError` where Qt would abort."""
    if sys.platform != "linux" or os.environ.get("QT_QPA_PLATFORM") or os.environ.get("WAYLAND_DISPLAY"):
        return
    if not os.environ.get("DISPLAY"):
        raise DisplayError(tr("there is no display; {advice}", advice=tr(_NO_DISPLAY)))
    plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")
    try:
        ctypes.CDLL(str(plugin))
    except OSError as error:
        missing = str(error.__cause__ or error).partition(":")[0]  # a frozen build wraps the error
        raise DisplayError(
            tr(
                "the window needs {library} (Debian, Ubuntu: sudo apt install {packages})",
                library=missing,
                packages=_X11_PACKAGES,
            )
        ) from None


def _exit_on_fatal(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:
        if "GLX" in message:
            reason = tr("OpenGL did not start; update your graphics driver")
        else:
            reason = tr("the display cannot be opened; {advice}", advice=tr(_NO_DISPLAY))
        print(f"bonescope: {reason}", file=sys.stderr, flush=True)
        os._exit(2)  # Qt aborts as soon as this returns
