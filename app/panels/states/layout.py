"""Where a controller's states go. The same controller always gets the same places."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ....engine.model import Controller
from ...settings import Settings

Edge = tuple[int, int]
Place = tuple[float, int]
"""Across, in widths of a state, and down, in rows."""

_LOOSE_PER_ROW = 4
_MOST_EDGES = 600
"""Layered layout takes seconds beyond this."""


class GraphLayout(NamedTuple):
    """A graph layout places states in rows and columns, and routes the arrows between them."""

    places: list[Place]
    """For each state."""
    bends: dict[Edge, list[Place]]
    """For an arrow that spans rows: where it passes each row between its ends."""


def lay_out(count: int, initial: int, edges: Iterable[Edge]) -> GraphLayout:
    """Rows run down from the initial state. States that no arrow touches come last."""
    joined = {edge for edge in edges if edge[0] != edge[1]}  # a self-loop would abort fast-sugiyama
    order = _order_reached(count, initial, joined)
    downward = sorted({(a, b) if order[a] < order[b] else (b, a) for a, b in joined})
    placed, routes = _layered(downward) if 0 < len(downward) <= _MOST_EDGES else ({}, {})

    first_free_row = 1 + max((row for _, row in placed.values()), default=-1)
    loose = sorted((state for state in range(count) if state not in placed), key=order.__getitem__)
    per_row = max(_LOOSE_PER_ROW, round(len(loose) ** 0.5))
    placed |= {
        state: (index % per_row, first_free_row + index // per_row) for index, state in enumerate(loose)
    }
    bends = {(a, b): routes.get((a, b)) or routes.get((b, a), [])[::-1] for a, b in joined}
    return GraphLayout([placed[state] for state in range(count)], bends)


def _order_reached(count: int, initial: int, edges: set[Edge]) -> dict[int, int]:
    """Breadth first from the initial state, then from each that it does not lead to."""
    following = defaultdict(list)
    for start, end in sorted(edges):
        following[start].append(end)
    order: dict[int, int] = {}
    for root in (initial, *range(count)):
        queue = [root]
        for state in queue:
            if state not in order:
                order[state] = len(order)
                queue += following[state]
    return order


def _layered(edges: list[Edge]) -> tuple[dict[int, Place], dict[Edge, list[Place]]]:
    from fast_sugiyama import from_edges

    spacing = 100.0
    places: dict[int, Place] = {}
    routes: dict[Edge, list[Place]] = {}
    left = 0.0
    parts = from_edges(edges, vertex_spacing=spacing, dummy_vertices=True, dummy_size=0.3)
    for positions, _, _, segments in sorted(parts, key=lambda part: min(int(node) for node, _ in part[0])):
        least = min(x for _, (x, _) in positions)
        heights = sorted({y for _, (_, y) in positions}, reverse=True)
        local = {int(node): (left + (x - least) / spacing, heights.index(y)) for node, (x, y) in positions}
        states = {state for state in itertools.chain.from_iterable(edges) if state in local}
        places |= {state: local[state] for state in states}
        routes |= _routes([(int(a), int(b)) for a, b in segments or ()], states, local)
        left = max(across for across, _ in local.values()) + 1
    return places, routes


def _routes(segments: list[Edge], states: set[int], places: dict[int, Place]) -> dict[Edge, list[Place]]:
    """A long arrow comes back as a chain of segments through stand-in nodes."""
    onward = {start: end for start, end in segments if start not in states}
    routes = {}
    for start, node in segments:
        passed = []
        while start in states and node not in states:
            passed.append(places[node])
            node = onward[node]
        if passed:
            routes[start, node] = passed
    return routes


Point = tuple[float, float]

_SETTING = "state_places"
_FARTHEST = 20_000
_WIDEST, _SIDEWAYS_GAP = 560, 30
_SIDEWAYS_PITCH = 0.68
"""Of the height of a row. States that stand above each other need no room for arrows between them."""


class DiagramPlacing(NamedTuple):
    """A placing is a graph layout in pixels, by the names of the states."""

    places: dict[str, Point]
    bends: dict[tuple[str, str], list[Point]]
    column: float


class StoredPlacings:
    """This keeps each controller's placing over reloads, and stores where the user dragged its states."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._plans: dict[tuple[str, str], DiagramPlacing] = {}
        self._dragged = settings.get(_SETTING, {})

    def plan(self, controller: Controller, edges: list[Edge], column: float, row: float) -> DiagramPlacing:
        """States that were seen before keep their places, and new ones go in a row beneath."""
        names = [state.name for state in controller.states]
        plan = self._plans.get(_key(controller))
        if plan is None or plan.places.keys().isdisjoint(names) or column > plan.column * 1.25:
            points, ways = _in_pixels(lay_out(len(names), controller.initial, edges), column, row)
            places = dict(zip(names, points, strict=True))
            bends = {(names[a], names[b]): way for (a, b), way in ways.items()}
            plan = self._plans[_key(controller)] = DiagramPlacing(places, bends, column)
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


def _in_pixels(layout: GraphLayout, column: float, row: float) -> tuple[list[Point], dict[Edge, list[Point]]]:
    """A panel is tall and narrow, so a state that leads to many others has them to its right, not beneath."""
    across, down = (max(own) + 1 for own in zip(*layout.places, strict=True))
    is_sideways = across * column > max(_WIDEST, 1.3 * down * (column + _SIDEWAYS_GAP))

    def point(x: float, y: float) -> Point:
        return (
            (y * (column + _SIDEWAYS_GAP), x * row * _SIDEWAYS_PITCH)
            if is_sideways
            else (x * column, y * row)
        )

    bends = {edge: [point(*it) for it in way] for edge, way in layout.bends.items()}
    arrows = Counter(itertools.chain.from_iterable(bends))
    for edge in (it for it in bends if is_sideways and not bends[it]):
        # It meets the state with fewer arrows from the side, and so misses that state's neighbours.
        (x, y), (_, other) = (layout.places[it] for it in sorted(edge, key=arrows.__getitem__))
        bends[edge] = [point(x, y + (other - y) * 0.6)]
    return [point(*it) for it in layout.places], bends


def _key(controller: Controller) -> tuple[str, str]:
    return controller.source.file.path, controller.id


def _is_point(stored: object) -> bool:
    return (
        isinstance(stored, list)
        and len(stored) == 2
        and all(isinstance(it, int | float) and abs(it) < _FARTHEST for it in stored)
    )
