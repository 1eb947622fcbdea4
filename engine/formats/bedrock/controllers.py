"""Animation controller files."""

from collections.abc import Iterator
from functools import partial

from ...diagnostics import Code, nearest
from ...model.controller import Controller, Polyline, State, StateVariable, Transition
from ..entry import Entry, Find, Kind
from ..node import Node
from .actions import read_lines, read_particles, read_plays, read_sounds
from .tracks import key_time

NO_STATES = Code("no-states", "error", "{id} has no states", "add one called 'default' under 'states'")
MISSING_INITIAL_STATE = Code(
    "missing-initial-state",
    "warning",
    "the initial state '{state}' does not exist, so '{first}' is used",
    "set 'initial_state' to one of the states",
)
MISSING_STATE = Code(
    "missing-state",
    "error",
    "this transition leads to '{state}', which is not a state",
    "add that state, or remove the transition",
)


def list_controllers(document: Node) -> Iterator[Entry]:
    for identifier, node in document["animation_controllers"].members():
        if node.is_object():
            yield Entry(Kind.CONTROLLER, identifier, node.source, partial(_build, identifier, node))


def _build(identifier: str, node: Node, _: Find) -> Controller | None:
    written = {name: state for name, state in node["states"].members() if state.is_object()}
    if not written:
        node.report(NO_STATES, id=identifier)
        return None
    places = {name.lower(): place for place, name in enumerate(written)}
    initial = node["initial_state"].text() or "default"
    if initial.lower() not in places:
        first = next(iter(written))
        node["initial_state"].report(
            MISSING_INITIAL_STATE, nearest(initial, written), state=initial, first=first
        )
    states = tuple(_state(name, state, places) for name, state in written.items())
    return Controller(identifier, node.source, states, places.get(initial.lower(), 0))


def _state(name: str, node: Node, places: dict[str, int]) -> State:
    effects = (*read_sounds(node["sound_effects"]), *read_particles(node["particle_effects"]))
    return State(
        name=name,
        source=node.source,
        plays=tuple(read_plays(node["animations"])),
        transitions=tuple(_transitions(node["transitions"], places)),
        on_entry=(*read_lines(node["on_entry"]), *effects),
        on_exit=tuple(read_lines(node["on_exit"])),
        variables=tuple(_variables(node["variables"])),
        fade=_fade(node["blend_transition"]),
        fades_by_shortest_path=node["blend_via_shortest_path"].flag(),
    )


def _transitions(node: Node, places: dict[str, int]) -> Iterator[Transition]:
    for item in node.objects():
        for target, written in item.members():
            condition = written.molang()
            if target.lower() not in places:
                written.report(MISSING_STATE, nearest(target, places), state=target)
            elif condition:
                yield Transition(places[target.lower()], condition, written.source)


def _variables(node: Node) -> Iterator[StateVariable]:
    for name, variable in node.members():
        if variable.is_object() and (value := variable["input"].molang()):
            yield StateVariable(f"variable.{name.lower()}", value, _polyline(variable["remap_curve"], {}))


def _fade(node: Node) -> Polyline | None:
    if isinstance(node.value, dict):
        return _polyline(node, implied={0.0: 1.0})
    seconds = node.number()
    return Polyline((0.0, seconds), (1.0, 0.0)) if seconds > 0 else None


def _polyline(node: Node, implied: dict[float, float]) -> Polyline | None:
    points = {x: y.number() for written, y in node.members() if (x := key_time(written, y)) is not None}
    if not points:
        return None
    xs, ys = zip(*sorted((implied | points).items()), strict=True)
    return Polyline(xs, ys)
