"""Animation controller files."""

from collections.abc import Iterator
from functools import partial

from ...diagnostics import Code, nearest
from ...model.controller import Controller, Polyline, State, StateVariable, Transition
from ...molang import Expression, compile_expression, constant
from ..entry import Entry, Find, Kind
from ..node import Node
from .actions import read_lines, read_particles, read_plays, read_sounds
from .clips import key_time
from .old_strings import TRANSITIONS_KEEP_CASE, lowers_strings, with_lowercase_strings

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
    is_old = lowers_strings(document, TRANSITIONS_KEEP_CASE)
    for identifier, node in document["animation_controllers"].members():
        if node.is_object():
            yield Entry(Kind.CONTROLLER, identifier, node.source, partial(_build, identifier, node, is_old))


def _build(identifier: str, node: Node, is_old: bool, _: Find) -> Controller | None:
    written = {name: state for name, state in node["states"].members() if state.is_object()}
    if not written:
        node.report(NO_STATES, id=identifier)
        return None
    exact = {name: place for place, name in enumerate(written)}
    places = {name.lower(): place for name, place in exact.items()} | exact
    initial = node["initial_state"].text() or "default"
    if initial.lower() not in places:
        first = next(iter(written))
        node["initial_state"].report(
            MISSING_INITIAL_STATE, nearest(initial, written), state=initial, first=first
        )
    states = tuple(
        it.reused(partial(_state, name, it, places, is_old), places, is_old) for name, it in written.items()
    )
    return Controller(identifier, node.source, states, _place(initial, places))


def _place(name: str, places: dict[str, int]) -> int:
    """Case only decides between two states that differ in nothing else."""
    return places.get(name, places.get(name.lower(), 0))


def _state(name: str, node: Node, places: dict[str, int], is_old: bool) -> State:
    exits = node["transitions"]
    exits = with_lowercase_strings(exits, TRANSITIONS_KEEP_CASE) if is_old else exits
    effects = (*read_sounds(node["sound_effects"]), *read_particles(node["particle_effects"]))
    variables = list(_variables(node["variables"]))
    plays = tuple(read_plays(node["animations"], partial(_weight, node["parameters"], variables)))
    return State(
        name=name,
        source=node.source,
        plays=plays,
        transitions=tuple(_transitions(exits, places)),
        on_entry=(*read_lines(node["on_entry"]), *effects),
        on_exit=tuple(read_lines(node["on_exit"])),
        variables=tuple(variables),
        fade=_fade(node["blend_transition"]),
        fades_by_shortest_path=node["blend_via_shortest_path"].flag(),
    )


def _weight(parameters: Node, variables: list[StateVariable], written: Node) -> Expression | None:
    """Format 1.8 gives a curve for each of the state's `parameters`. Each is added to `variables`."""
    if not isinstance(written.value, list):
        return written.molang()
    factors = []
    inputs = (item.molang() for item in parameters.one_or_many())
    for points in written.items():
        value = next(inputs, None) or constant(0.0, points.source)
        if curve := _polyline(points, {}):
            factors.append(name := f"variable.parameter_curve_{len(variables)}")
            variables.append(StateVariable(name, value, curve))
    return compile_expression(" * ".join(factors), source=written.source) if factors else None


def _transitions(node: Node, places: dict[str, int]) -> Iterator[Transition]:
    for item in node.objects():
        for target, written in item.members():
            condition = written.molang()
            if target.lower() not in places:
                written.report(MISSING_STATE, nearest(target, places), state=target)
            elif condition:
                yield Transition(_place(target, places), condition, written.source)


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
