"""The entry point of a shortcut on the desktop. There is no terminal, so a refusal becomes a dialog."""

import os
import sys

import click

from ..engine.language import tr
from .cli import main as command_line
from .render.errors import DisplayError, GraphicsError


def main() -> None:
    for name in ("stdout", "stderr"):  # Windows gives a windowed program neither
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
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
    """Needs no OpenGL, whose absence is the likeliest refusal."""
    try:
        from PySide6.QtCore import Qt
        from PySide6.QtWidgets import QApplication, QMessageBox

        from .theme import own_icon
        from .window.display import check_display
    except ImportError:
        return
    try:
        check_display()
    except DisplayError:
        return
    _ = QApplication.instance() or QApplication(["bonescope"])
    box = QMessageBox(QMessageBox.Icon.Critical, "Bonescope", text)
    box.setWindowIcon(own_icon())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.exec()
