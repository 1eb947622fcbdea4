"""Where each state stands. Saving a file moves none of them, and a dragged one stays after a restart."""

from typing import NamedTuple

from ....engine.model.controller import Controller
from ...settings import Settings
from .layout import Edge, lay_out

Point = tuple[float, float]

_SETTING = "state_places"
_FARTHEST = 20_000


class Plan(NamedTuple):
    places: dict[str, Point]
    bends: dict[tuple[str, str], list[Point]]
    column: float


class Places:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._plans: dict[tuple[str, str], Plan] = {}
        self._dragged = settings.get(_SETTING, {})

    def plan(self, controller: Controller, edges: list[Edge], column: float, row: float) -> Plan:
        """States that were seen before keep their places, and new ones go in a row beneath."""
        names = [state.name for state in controller.states]
        plan = self._plans.get(_key(controller))
        if plan is None or plan.places.keys().isdisjoint(names) or column > plan.column * 1.25:
            layout = lay_out(len(names), controller.initial, edges)
            places = {name: (x * column, y * row) for name, (x, y) in zip(names, layout.places, strict=True)}
            bends = {
                (names[a], names[b]): [(x * column, y * row) for x, y in points]
                for (a, b), points in layout.bends.items()
            }
            plan = self._plans[_key(controller)] = Plan(places, bends, column)
        below = row + max(y for name, (_, y) in plan.places.items() if name in names)
        for index, name in enumerate([name for name in names if name not in plan.places]):
            plan.places[name] = index * column, below
        return plan

    def dragged(self, controller: Controller) -> dict[str, Point]:
        stored = self._dragged.get(controller.id)
        pairs = stored.items() if isinstance(stored, dict) else ()
        return {name: (float(at[0]), float(at[1])) for name, at in pairs if _is_point(at)}

    def remember(self, controller: Controller, dragged: dict[str, Point]) -> None:
        def revised(stored: dict[str, object]) -> dict[str, object]:
            others = {key: it for key, it in stored.items() if key != controller.id}
            places = {name: list(point) for name, point in dragged.items()}
            return others | {controller.id: places} if places else others

        self._dragged = revised(self._dragged)
        self._settings.change(_SETTING, {}, revised)

    def forget(self, controller: Controller) -> None:
        self._plans.pop(_key(controller), None)
        self.remember(controller, {})


def _key(controller: Controller) -> tuple[str, str]:
    return controller.source.file.path, controller.id


def _is_point(stored: object) -> bool:
    return (
        isinstance(stored, list)
        and len(stored) == 2
        and all(isinstance(it, int | float) and abs(it) < _FARTHEST for it in stored)
    )
