"""The dialogs of the Help menu."""

from collections.abc import Iterable
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QMenu,
    QMessageBox,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ...panels.widgets import column
from ...text import tr
from ...theme import own_icon
from .bug_reports import about_this_copy
from .command_search import commands_in


def show_keys(parent: QWidget, menus: Iterable[QMenu]) -> None:
    keyed = (it for it in commands_in(menus) if it.keys)
    groups = _gestures() | {
        menu: [(it.title, it.keys) for it in own]
        for menu, own in groupby(sorted(keyed, key=lambda it: it.menu), lambda it: it.menu)
    }
    dialog = QDialog(parent)
    dialog.setWindowTitle(tr("Mouse and keys"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    tree = QTreeWidget(columnCount=2)
    tree.setAccessibleName(dialog.windowTitle())
    tree.setHeaderHidden(True)
    bold = tree.font()
    bold.setBold(True)
    for title, lines in groups.items():
        group = QTreeWidgetItem(tree, [title])
        group.setFont(0, bold)
        group.addChildren([QTreeWidgetItem(list(line)) for line in lines])
    tree.expandAll()
    tree.resizeColumnToContents(0)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(tree, buttons, stretch=0, margin=8))
    dialog.resize(600, 560)
    dialog.show()


def show_about(parent: QWidget) -> None:
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle(tr("About Bonescope"))
    box.setIconPixmap(own_icon().pixmap(72))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    lines = (
        tr("A previewer and debugger for Minecraft Bedrock animation."),
        tr("It is not an official Minecraft product, and nothing in it was checked in a running game."),
        tr("It uses Qt under the LGPL, version 3."),
        about_this_copy(),
    )
    box.setText("\n\n".join(lines))
    box.open()


def _gestures() -> dict[str, list[tuple[str, str]]]:
    """What no menu holds."""
    return {
        tr("Viewport"): [
            (tr("Orbit"), tr("Left-drag, or the arrow keys")),
            (tr("Pan"), tr("Right-drag, or Shift and the arrow keys")),
            (tr("Zoom"), tr("Wheel, Shift+left-drag, or + and -")),
            (tr("Select a bone"), tr("Click")),
            (tr("Frame the subject"), tr("Double-click")),
        ],
        tr("Timeline"): [
            (tr("Scrub"), tr("Left-drag; Ctrl turns snapping off")),
            (tr("Pan"), tr("Right-drag, or Shift+wheel")),
            (tr("Zoom"), tr("Ctrl+wheel, or + and -")),
            (tr("Select a lane"), tr("Click it, or the up and down arrows")),
            (tr("Edit a key"), tr("Double-click it, or Enter")),
            (tr("Move the selected keys"), tr("Left and right arrow")),
            (tr("Delete the selected keys"), "Del"),
        ],
        tr("State graph"): [
            (tr("Say why a state stays or leaves"), tr("Click it, or the up and down arrows")),
            (tr("Go to a state"), tr("Double-click it, or Enter")),
            (tr("Zoom"), tr("Ctrl+wheel")),
        ],
        tr("Anywhere"): [
            (tr("Go to the next or the previous control"), "Tab, Shift+Tab"),
            (tr("Press the control that has the ring"), tr("Space bar")),
            (tr("Open its context menu"), tr("The Menu key")),
            (tr("Leave a text box or a control"), "Esc"),
        ],
    }
