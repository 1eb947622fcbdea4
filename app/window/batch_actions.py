"""The menu entries for work on a whole pack. Their dialogs are imported when first asked for."""

from functools import cache

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QWidget

from ..panels.widgets import action, bring_up
from ..text import tr
from ..workspace import Workspace


def batch_actions(window: QWidget, workspace: Workspace) -> list[QAction]:
    @cache
    def gallery() -> QDialog:
        from .dialogs.gallery import GalleryDialog

        return GalleryDialog(workspace, window)

    @cache
    def comparison() -> QDialog:
        from .dialogs.comparison import ComparisonDialog

        return ComparisonDialog(workspace, window)

    return [
        action(window, tr("Make a gallery…"), lambda: bring_up(gallery()), "view-grid-outline"),
        action(
            window, tr("Compare with another version…"), lambda: bring_up(comparison()), "compare-horizontal"
        ),
    ]
