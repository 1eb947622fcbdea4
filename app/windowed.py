"""The entry point of a desktop shortcut. With no terminal, a refusal or a bug becomes a dialog."""

import os
import sys
import traceback
from types import TracebackType

import click

from ..engine.language import tr
from .cli import main as command_line
from .render.errors import DisplayError, GraphicsError


def main() -> None:
    for name in ("stdout", "stderr"):  # Windows gives a windowed program neither
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
    sys.excepthook = _report_bug
    try:
        command_line(prog_name="bonescope", standalone_mode=False)
    except click.ClickException as refusal:
        refusal.show()
        _show(_explained(refusal))
        sys.exit(refusal.exit_code)


def _explained(refusal: click.ClickException) -> str:
    paragraphs = [tr("Bonescope could not start."), refusal.format_message()]
    if not isinstance(refusal.__context__, GraphicsError):  # that brings its own advice
        paragraphs.append(tr("Start Bonescope by itself, then drop your pack on its window."))
    return "\n\n".join(paragraphs)


def _show(text: str) -> None:
    if not _start_qt():
        return
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QMessageBox

    box = QMessageBox(QMessageBox.Icon.Critical, "Bonescope", text)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.exec()


def _report_bug(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Until the window is up, which then reports its own."""
    sys.excepthook = sys.__excepthook__
    sys.excepthook(kind, error, trace)
    if not isinstance(error, Exception) or not _start_qt():
        return
    from .window.dialogs.bug_reports import ReportDialog

    summary = tr("Bonescope could not start, because of a bug of its own. Please pass this report on.")
    dialog = ReportDialog(None, summary, "".join(traceback.format_exception(error)))
    dialog.carry_on.setText(tr("Close"))
    dialog.exec()


def _start_qt() -> bool:
    """Whether a dialog can be shown. It needs no OpenGL, whose absence is the likeliest refusal."""
    try:
        from PySide6.QtWidgets import QApplication

        from .theme import own_icon
        from .window.display import check_display
    except ImportError:
        return False
    try:
        check_display()
    except DisplayError:
        return False
    _ = QApplication.instance() or QApplication(["bonescope"])
    QApplication.setWindowIcon(own_icon())
    return True
