"""Using the timeline, the inspector and the viewport's aids as a person does."""

from driving import LEFT, PLAIN, activate, click, drag, panel, pixels_of, press, settle, type_into, wait_until
from PySide6.QtCore import QCoreApplication, QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest


def screen(window):
    wait_until(lambda: window.workspace.aids.settled)
    return pixels_of(window.viewport.canvas.grabFramebuffer())


def point_of(window, place):
    """Where a point of model space is in the viewport."""
    view, viewport = window.workspace.view, window.viewport
    x, y, _, w = view.camera.view_projection(view.aspect) @ (*place, 1)
    return QPointF((1 + x / w) * viewport.width() / 2, (1 - y / w) * viewport.height() / 2)


def choose_aid(window, aid):
    captions = window.viewport.captions
    switch = captions.actions.aids[aid]
    menu = captions.aids_button.menu()

    def choose():
        menu.setActiveAction(switch)
        QTest.keyClick(menu, Qt.Key.Key_Return)

    QTimer.singleShot(0, choose)  # the click does not return while the menu is open
    QTest.mouseClick(captions.aids_button, LEFT)
    activate(window)
    wait_until(lambda: window.workspace.aids.settled)


def lines_of(table):
    """By their first cell. Of two alike, the upper."""
    return {line.cells[0]: line for line in reversed(table.tree.lines.values())}


def click_cell(table, text, column, twice=False):
    QCoreApplication.processEvents()
    tree = table.tree
    item = next(item for item, line in tree.lines.items() if line.cells[0] == text)
    tree.scrollToItem(item)
    column %= tree.columnCount()
    x = tree.columnViewportPosition(column) + tree.columnWidth(column) * 2 // 3
    at = QPoint(x, tree.visualItemRect(item).center().y())
    if twice:
        QTest.mouseDClick(tree.window().windowHandle(), LEFT, PLAIN, tree.viewport().mapTo(tree.window(), at))
    else:
        click(tree.viewport(), at)


def click_tab(tabs, page):
    click(tabs.tabBar(), tabs.tabBar().tabRect(tabs.indexOf(page)).center())


def pick(box, text):
    """From a drop-down list, with the keyboard."""
    box.setFocus()
    steps = box.findText(text) - box.currentIndex()
    press(box, *["Down" if steps > 0 else "Up"] * abs(steps), "Escape")
    assert box.currentText() == text


def _ruler_of(window):
    """It snaps to tenths of a second, which a click can hit exactly."""
    timeline = panel(window, "timeline")
    pick(timeline.snap, "1/10 s")
    wait_until(lambda: timeline.settled)
    return timeline.ruler


def scrub(window, time):
    ruler = _ruler_of(window)
    drag(ruler.viewport(), ruler.position_of(window.workspace.playhead.time), ruler.position_of(time))
    settle(window.workspace)
    assert window.workspace.playhead.time == time


def type_key(window, title, time, text):
    """On the lane of an input that is pinned already."""
    ruler = _ruler_of(window)
    at = ruler.viewport().mapTo(window, ruler.position_of(time, title).toPoint())
    QTest.mouseDClick(window.windowHandle(), LEFT, PLAIN, at)
    type_into(ruler.value_box, text, then="Return")
    settle(window.workspace)


def input_row(window, name):
    inputs = panel(window, "inputs")
    type_into(inputs.search, name, then="Escape")
    return inputs.rows[name]


def type_number(window, name, number):
    type_into(input_row(window, name).editor.number, str(number), then="Return")
    press(window, "Escape")
    settle(window.workspace)
