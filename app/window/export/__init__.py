"""Exporting from the window: a dialog, and one click for a loop to paste into chat."""

import functools
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction

from ...panels.widgets import action
from ...text import tr

if TYPE_CHECKING:
    from ..main_window import MainWindow
    from .desk import Desk


def export_actions(window: "MainWindow") -> list[QAction]:
    """The dialog's, then the loop's. The rest is imported when one is first used."""

    @functools.cache
    def desk() -> "Desk":
        from .desk import Desk

        return Desk(window, window.workspace)

    actions = [
        action(window, tr("Export…"), lambda: desk().show_dialog(), "movie-open-outline", "Ctrl+E"),
        action(window, tr("Loop for chat"), lambda: desk().loop_for_chat(), "file-gif-box", "Ctrl+Shift+E"),
    ]
    actions[0].setStatusTip(tr("Save a film, a picture, a sprite sheet or a glTF model."))
    actions[1].setStatusTip(tr("Save one loop as a small GIF, and put the file on the clipboard."))

    def enable() -> None:
        for it in actions:
            it.setEnabled(window.workspace.stage.choice is not None)

    window.workspace.stage.shown.connect(enable)
    enable()
    return actions
