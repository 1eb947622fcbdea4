"""The viewport's aids and standard views in the menu bar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from ..text import tr
from .reload_banner import add_reload_switches

if TYPE_CHECKING:
    from .main_window import MainWindow


def add_aid_menus(window: "MainWindow", view_menu: QMenu) -> None:
    """Also brings the inspector forward when a bone is clicked."""
    actions = window.viewport.captions.actions
    view_menu.addMenu(tr("Standard views")).addActions(actions.views)
    view_menu.addMenu(tr("Aids")).addActions(list(actions.aids.values()))
    add_reload_switches(window, view_menu)
    window.workspace.inspection.picked.connect(partial(window.show_panel, "inspector"))
