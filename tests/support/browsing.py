"""Reading and clicking the browser's two lists."""

from driving import click_item, panel, settle


def lines_of(view):
    """The rows and headings that the search has left."""
    return [view.item(at).text() for at in range(view.count()) if not view.isRowHidden(at)]


def row_of(view, text):
    return next(view.item(at) for at in range(view.count()) if view.item(at).text() == text)


def pick_subject(window, identifier, kind="entity"):
    subjects = panel(window, "browser").subjects
    click_item(subjects, subjects.item_of((kind, identifier)))
    settle(window.workspace)


def pick_animation(window, text):
    animations = panel(window, "browser").animations
    click_item(animations, row_of(animations, text))
    settle(window.workspace)
