"""The window for those who use no mouse, or a screen reader."""

from functools import partial
from itertools import chain

import window_tour
from driving import activate, click, panel, press
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QFrame,
    QHeaderView,
    QLineEdit,
    QRadioButton,
    QScrollArea,
    QScrollBar,
    QSlider,
    QTabBar,
    QToolButton,
    QWidget,
)

from bonescope.app.panels.widgets import column
from bonescope.app.window.dialogs.help import CommandSearch, commands_in
from bonescope.app.window.keyboard import tab_stops

KINDS = QAbstractButton | QAbstractItemView | QAbstractSlider | QAbstractSpinBox | QComboBox | QLineEdit
COMPOUNDS = QAbstractSpinBox | QComboBox | QLineEdit | QTabBar | QHeaderView


def controls_in(part):
    """Without the pieces that Qt makes its own controls of. A tab bar is read by its tabs' texts."""
    for it in part.findChildren(QWidget):
        is_control = isinstance(it, KINDS) or it.focusPolicy() & Qt.FocusPolicy.TabFocus
        is_piece = isinstance(it.parent(), COMPOUNDS) or it.objectName().startswith("qt_")
        is_frame = isinstance(it, QScrollBar | QScrollArea | QHeaderView | QTabBar)
        if is_control and not (is_piece or is_frame or it.focusProxy()) and it.window() is part.window():
            yield it


def name_of(control):
    """On Linux, Qt gives a combo box's value for its name."""
    if isinstance(control, QComboBox):
        return control.accessibleName()
    return QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)


def unnamed(part):
    for it in controls_in(part):
        if not any(letter.isalpha() for letter in name_of(it)):
            yield f"no accessible name: {described(it)}"
        if isinstance(it, QAbstractButton) and shows_no_words(it) and not it.toolTip():
            yield f"no tooltip: {described(it)}"


def shows_no_words(button):
    is_icon_only = (
        isinstance(button, QToolButton) and button.toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonIconOnly
    )
    has_icon = not button.icon().isNull()
    return has_icon and (is_icon_only or not button.text())


def out_of_reach(part, window):
    """Neither Tab nor the menus lead there. The arrows lead to a radio button, and to a search's results."""
    stops, commands = tab_stops(part), {it.action for it in commands_in(window.menus.all)}
    for it in controls_in(part):
        if it in stops or not it.isEnabled() or it.visibleRegion().isEmpty():
            continue
        if isinstance(it, QRadioButton) or isinstance(part, CommandSearch):
            continue
        if any(dock.titleBarWidget() is it.parent() for dock in window.docks.values()):
            continue  # the Window menu closes a panel
        actions = it.menu().actions() if isinstance(it, QToolButton) and it.menu() else it.actions()
        if not actions or not commands.issuperset(one for one in actions if one.text()):
            yield f"out of reach: {described(it)}"


def described(control):
    return f"{type(control).__name__} {name_of(control)!r} in {type(control.parent()).__name__}"


def test_every_control_has_a_name_and_is_within_reach(make_window, tmp_path):
    window = make_window()
    window_tour.select_head(window)
    troubles = partial(window_tour.troubles, folder=tmp_path)
    walks = window_tour.layouts, window_tour.panels, window_tour.dialogs, troubles, window_tour.platforms
    faults, seen = {}, set()
    for stop, part in chain.from_iterable(walk(window) for walk in walks):
        seen.update(map(described, controls_in(part)))
        for fault in chain(unnamed(part), out_of_reach(part, window)):
            faults.setdefault(fault, stop)
    assert not faults, "\n".join(f"{stop}: {fault}" for fault, stop in faults.items())
    assert len(seen) > 150


def test_the_walk_notices_a_bare_control(qtbot):
    qtbot.addWidget(part := QWidget())
    button = QToolButton(accessibleName="Play")
    button.setIcon(part.style().standardIcon(part.style().StandardPixmap.SP_MediaPlay))
    part.setLayout(column(QSlider(), button, QCheckBox("Named")))
    assert [it.partition(":")[0] for it in unnamed(part)] == ["no accessible name", "no tooltip"]


def test_tab_goes_round_all_that_is_in_view_and_back(make_window):
    window = make_window()
    start, visited = QApplication.focusWidget(), []
    for _ in tab_stops(window):
        press(window, "Tab")
        visited.append(focus := QApplication.focusWidget())
        seen = focus.canvas if focus is window.viewport else focus
        assert not seen.visibleRegion().isEmpty(), described(focus)
        assert [it for it in focus.findChildren(QFrame, "ring") if it.isVisible()]
    assert visited[-1] is start and len(set(visited)) == len(visited) > 30
    press(window, "Shift+Tab")
    assert QApplication.focusWidget() is visited[-2]


def test_tab_follows_the_layout_and_not_the_order_of_making(qtbot):
    qtbot.addWidget(part := QWidget())
    lower, right, left = (QCheckBox(name, part) for name in ("lower", "right", "left"))
    for box, x, y in ((left, 0, 0), (right, 100, 4), (lower, 0, 50)):
        box.setGeometry(x, y, 80, 20)
    part.show()
    assert tab_stops(part) == [left, right, lower]


def test_space_ticks_what_tab_reached_but_plays_after_a_click(make_window):
    window = make_window()
    playhead = window.workspace.playhead
    panel(window, "outfit").layout().insertWidget(0, box := QCheckBox("Box"))
    box.show()
    activate(window)
    press(window, "Alt+5", "Space")
    assert box.isChecked() and not playhead.playing
    click(box, QPoint(6, box.height() // 2))
    press(window, "Space")
    assert not box.isChecked() and playhead.playing
