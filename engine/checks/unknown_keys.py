"""Keys that the game does not know, or does not know in that place."""

from typing import Any

from ..diagnostics import Code, Problems, Source, Speller
from ..language import tr
from .known_keys import Layout

UNKNOWN_KEY = Code("unknown-key", "warning", "the game has no key '{key}' here", "remove it", cause=("key",))
MISPLACED_KEY = Code("misplaced-key", "warning", "'{key}' does nothing here", "move it {where}")
_REMARKS = ("_", "$", "/", "#", "comment")


class KeyChecker:
    """For one file."""

    def __init__(self, problems: Problems) -> None:
        self._problems, self._speller = problems, Speller()

    def check(self, value: Any, layout: Layout, at: Source, outer: Layout = None) -> None:
        if layout is None:
            return
        if type(value) is list:
            for index, item in enumerate(value):
                if type(item) is dict:
                    self.check(item, layout, at.child(index), outer)
        elif type(value) is dict:
            for key, item in value.items():
                if key not in layout and "*" not in layout:
                    self._report(key, layout, outer, at.child(key))
                elif (inner := layout.get(key, layout.get("*"))) and _holds_objects(item):
                    self.check(item, inner, at.child(key), outer if "*" in layout else layout)

    def _report(self, key: str, layout: Layout, outer: Layout, at: Source) -> None:
        if key.lower().startswith(_REMARKS) or layout is None:
            return
        if meant := self._speller.nearest(key, layout):
            self._problems.report(UNKNOWN_KEY, at, meant, key=key)
        elif key in (layout.get("scripts") or ()):
            self._problems.report(MISPLACED_KEY, at, key=key, where=tr("into 'scripts'"))
        elif key in (layout.get("description") or ()):
            self._problems.report(MISPLACED_KEY, at, key=key, where=tr("into 'description'"))
        elif outer and key in outer and key != "name":
            self._problems.report(
                MISPLACED_KEY, at, key=key, where=tr("out, into the object around this one")
            )
        else:
            self._problems.report(UNKNOWN_KEY, at, key=key)


def _holds_objects(value: Any) -> bool:
    return type(value) is dict or (type(value) is list and dict in map(type, value))
