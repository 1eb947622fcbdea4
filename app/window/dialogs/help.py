"""The dialogs of the Help menu: the search for commands, the list of keys, and About."""

import platform
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, qVersion
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QMainWindow,
    QMenu,
    QMessageBox,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ...panels.widgets import column, hint, matches, search_box
from ...text import tr
from ...theme import own_icon

_SIZE = (560, 400)
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class MenuCommand(NamedTuple):
    """A command is one entry of the menus, with the path to it."""

    action: QAction
    menu: str

    @property
    def title(self) -> str:
        return _plain(self.action.text())

    @property
    def keys(self) -> str:
        return ", ".join(
            it.toString(QKeySequence.SequenceFormat.NativeText) for it in self.action.shortcuts()
        )


def commands_in(menus: Iterable[QMenu], above: str = "") -> Iterator[MenuCommand]:
    for menu in menus:
        path = above + _plain(menu.title())
        menu.aboutToShow.emit()  # some are filled only then
        inner = {it.menuAction(): it for it in menu.findChildren(QMenu)}
        for action in menu.actions():
            if action in inner:
                yield from commands_in([inner[action]], f"{path} > ")
            elif action.text() and action.isVisible():
                yield MenuCommand(action, path)


class CommandSearch(QDialog):
    """The dialog finds an entry of the menus by a few letters, and runs it."""

    def __init__(self, window: QMainWindow, menus: Iterable[QMenu]) -> None:
        super().__init__(window)
        self.setWindowTitle(tr("Search commands"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._commands = [it for it in commands_in(menus) if it.action.isEnabled()]
        self._shown: list[MenuCommand] = []
        self.search = search_box(tr("Type what you want to do"))
        self.list = QTreeWidget(columnCount=3)
        self.list.setAccessibleName(tr("Commands"))
        self.list.setHeaderHidden(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setRootIsDecorated(False)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        header = self.list.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._nothing = hint(tr("No command has those words."))
        self.setLayout(column(self.search, column(self.list, self._nothing), stretch=1, margin=6))
        self.resize(*_SIZE)
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, window.height() // 8)))

        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._show_matches)
        self.search.returnPressed.connect(self._run)
        self.list.itemClicked.connect(self._run)
        self._show_matches("")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in _LIST_KEYS
        ):
            return QApplication.sendEvent(self.list, event)
        return False

    def _show_matches(self, words: str) -> None:
        found = (it for it in self._commands if matches(words, f"{it.title} {it.menu} {it.keys}"))
        start = words.strip().casefold()
        self._shown = sorted(
            found, key=lambda it: (not it.title.casefold().startswith(start), not matches(words, it.title))
        )
        self.list.clear()
        for command in self._shown:
            mark = "  ✓" if command.action.isChecked() else ""
            item = QTreeWidgetItem(self.list, [command.title + mark, command.menu, command.keys])
            item.setForeground(1, self.palette().placeholderText())
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)
        self.list.setVisible(bool(self._shown))
        self._nothing.setVisible(not self._shown)

    def _run(self) -> None:
        if self._shown:
            chosen = self._shown[self.list.currentIndex().row()]
            self.accept()
            chosen.action.trigger()


def _plain(text: str) -> str:
    """Without the mark of its access key, which Chinese puts in brackets after it."""
    head, bracket, tail = text.rpartition("(&")
    shown = head if bracket and len(tail) == 2 else text
    return "&".join(part.replace("&", "") for part in shown.split("&&"))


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
    dialog.resize(QSize(600, 560).boundedTo(dialog.screen().availableSize() * 0.9))
    dialog.show()


def about_this_copy() -> str:
    from importlib import metadata

    version = metadata.version("bonescope")
    return f"Bonescope {version}, Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"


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
            (tr("Fit a held item"), tr("Click it, then drag a handle")),
            (tr("Fine or coarse steps of a handle"), tr("Shift or Ctrl; Esc cancels the drag")),
            (tr("Frame the subject"), tr("Double-click")),
            (tr("Move another actor"), tr("Drag it; Ctrl lifts it, Shift turns it")),
        ],
        tr("Take the controls"): [
            (tr("Walk, jump, sneak and sprint"), tr("WASD, Space, Shift and Ctrl")),
            (tr("Attack and use"), tr("Left and right button")),
            (tr("Choose an item"), tr("1 to 9, or the wheel")),
            (tr("Change the view"), "F5"),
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
