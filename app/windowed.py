"""The entry point of a shortcut on the desktop. There is no terminal, so a refusal becomes a dialog."""

import os
import sys

import click

from .cli import main as command_line


def main() -> None:
    for name in ("stdout", "stderr"):  # Windows gives a windowed program neither
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
    try:
        command_line(standalone_mode=False)
    except click.ClickException as refusal:
        refusal.show()
        _show(refusal.format_message())
        sys.exit(refusal.exit_code)


def _show(message: str) -> None:
    """Needs no OpenGL, whose absence is the likeliest refusal."""
    try:
        from PySide6.QtCore import Qt
        from PySide6.QtWidgets import QApplication, QMessageBox

        from .render.errors import DisplayError
        from .window.display import check_display
    except ImportError:
        return
    try:
        check_display()
    except DisplayError:
        return
    _ = QApplication.instance() or QApplication(["bonescope"])
    box = QMessageBox(QMessageBox.Icon.Critical, "Bonescope", message[:1].upper() + message[1:])
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()
