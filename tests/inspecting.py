"""Using the inspector and the viewport's aids as a person does."""

from driving import LEFT, PLAIN, click, pixels_of, wait_until
from PySide6.QtCore import QCoreApplication, QPoint, QPointF
from PySide6.QtTest import QTest


def screen(window):
    wait_until(lambda: window.workspace.aids.settled)
    return pixels_of(window.viewport.grabFramebuffer())


def point_of(window, place):
    """Where a point of model space is in the viewport."""
    view, viewport = window.workspace.view, window.viewport
    x, y, _, w = view.camera.view_projection(view.aspect) @ (*place, 1)
    return QPointF((1 + x / w) * viewport.width() / 2, (1 - y / w) * viewport.height() / 2)


def choose_aid(window, aid):
    captions = window.viewport.captions
    switch = captions.actions.aids[aid]
    assert switch in captions.aids_button.menu().actions()
    switch.trigger()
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
