"""The server's two state machines, as ordinary controllers. A switch to a missing state does nothing."""

from collections.abc import Iterable, Mapping

from ...diagnostics import Source
from ...model.clip import TICKS_PER_SECOND
from ...model.controller import Controller, Play, State, Transition
from ...molang import Expression, compile_expression
from .baking import ticks_in
from .model import Model
from .names import DISGUISE_STATES, MOB_STATES

MOB, DISGUISE = "controller.fmm.mob", "controller.fmm.disguise"
AT_REST = "(none)"
"""The state in which nothing plays, for a model with no first state of its own."""

SPEED = "variable.speed"
MEASURE_SPEED = (
    f"{SPEED} = math.sqrt(query.ground_speed * query.ground_speed"
    " + query.vertical_speed * query.vertical_speed);"
)
REMOVED_AT = "variable.removed_at"
"""When the model is taken away, or -1."""

_ATTACKS = "variable.attack_time > 0"
_MOB_WALKS = 0.08 * TICKS_PER_SECOND
_DISGUISE_WANTS = {
    "attack": _ATTACKS,
    "jump": "query.is_jumping",
    "sneak": "query.is_sneaking",
    "walk": f"query.ground_speed > {0.01 * TICKS_PER_SECOND:g}",
}
_DISGUISE_BLOCKS = "query.state_time >= 1"

_Exits = Mapping[str, list[tuple[str, str]]]
"""By state, the first one first: its targets and their conditions."""


def mob_controller(model: Model) -> Controller:
    first = next((it for it in ("spawn", "idle") if it in model.states), AT_REST)
    dies, attacks = ("death", "!query.is_alive"), ("attack", _ATTACKS)
    exits = {
        AT_REST: [dies, attacks],
        "spawn": [dies, attacks, ("idle", f"query.state_time >= {_length(model, 'spawn')}")],
        "idle": [dies, attacks, ("walk", f"{SPEED} > {_MOB_WALKS:g}")],
        "walk": [dies, attacks, ("idle", f"query.is_on_ground && {SPEED} <= {_MOB_WALKS:g}")],
        "attack": [dies, ("idle", f"query.state_time >= {_length(model, 'attack')}")],
        "death": [(first, "query.is_alive")],  # another one appears
    }
    names = dict.fromkeys([first, *(it for it in MOB_STATES if it in model.states)])
    return _controller(MOB, model, {name: exits[name] for name in names})


def disguise_controller(model: Model) -> Controller:
    rest = "idle" if "idle" in model.states else AT_REST
    ranked = [*(it for it in DISGUISE_STATES[:-1] if it in model.states), rest]
    exits = {}
    for name in (rest, *ranked[:-1]):
        rank = ranked.index(name)
        is_over = _DISGUISE_BLOCKS if name in ("attack", "jump") else f"!({_DISGUISE_WANTS.get(name)})"
        exits[name] = [(it, _DISGUISE_WANTS[it]) for it in ranked[:rank]] + [
            (it, f"{is_over} && {_DISGUISE_WANTS[it]}" if it != rest else is_over)
            for it in ranked[rank + 1 :]
        ]
    return _controller(DISGUISE, model, exits)


def _controller(identifier: str, model: Model, exits: _Exits) -> Controller:
    places = {name: place for place, name in enumerate(exits)}

    def state(name: str, ways: Iterable[tuple[str, str]]) -> State:
        played = model.states.get(name)
        source = model.written.animations[played].source if model.written and played else Source(model.file)
        on_entry = on_exit = tuple[Expression, ...]()
        if name == "death":
            on_entry = (compile_expression(f"{REMOVED_AT} = query.life_time + {_length(model, name)};"),)
            on_exit = (compile_expression(f"{REMOVED_AT} = -1;"),)
        transitions = tuple(
            Transition(places[target], compile_expression(condition), source)
            for target, condition in ways
            if target in places
        )
        plays = (Play(played, None, source),) if played else ()
        return State(name, source, plays, transitions, on_entry, on_exit)

    return Controller(identifier, Source(model.file), tuple(state(*it) for it in exits.items()))


def _length(model: Model, state: str) -> str:
    """Seconds, as Molang."""
    name = model.states.get(state)
    ticks = ticks_in(model.written.animations[name]) if model.written and name else 0
    return f"{min(ticks / TICKS_PER_SECOND, 1e6):.2f}".rstrip("0").rstrip(".")
