"""What a search does to get an input that it wants: fire an event, start a goal, swing, or else pin it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...model.behaviour import LOOK_NUMBERS, Behaviour, Component, Response
from ...molang import from_python, to_python
from ...runtime.inputs.actions import actions_for
from ...runtime.server.goals import ATTACKS, GOAL_QUERIES, TIMER_FLAGS
from ...runtime.server.offers import event_command, goal_command
from ...runtime.server.state import FLAG_QUERIES, ServerState
from ...runtime.server.syntax import quoted
from ...scene.pins import Pins, PinValue
from ...scene.spec import CommandKey, SceneSpec
from .solver import InputChoice

_HAS_TARGET, _SWING = "query.has_target", "variable.attack_time"
_SCORE = re.compile(r"query\.scoreboard\('(.+)'\)")
_MOST_EVENTS = 6
"""That are tried for one choice of inputs."""
_QUERY_OF = FLAG_QUERIES | {component: query for query, component in LOOK_NUMBERS.items()} | GOAL_QUERIES


class NewKey(NamedTuple):
    """This is a key that the search adds to an input."""

    name: str
    time: float
    value: PinValue


NewKeys = tuple[NewKey | CommandKey, ...]


def with_keys(spec: SceneSpec, actor: str, keys: NewKeys, pins: Pins | None = None) -> SceneSpec:
    """Adds keys to an actor's commands, and to its pins or to `pins`."""
    own = spec.actor(actor)
    pins = own.pins if pins is None else pins
    for key in keys:
        if isinstance(key, NewKey):
            pins = pins.keyed(*key)
    commands = (*own.commands, *(key for key in keys if isinstance(key, CommandKey)))
    return spec.changed(actor, pins=pins, commands=commands)


class Move(NamedTuple):
    """A move is what a search tries at one instant."""

    pins: InputChoice
    commands: tuple[str, ...] = ()
    swings: bool = False

    def keys_at(self, time: float) -> NewKeys:
        """A swing has the keys of the Attack button."""
        swing = actions_for([_SWING])[0].performed(Pins(), time)[_SWING] if self.swings else ()
        return (
            *(NewKey(name, time, to_python(value)) for name, value in self.pins.items()),
            *(NewKey(_SWING, key.time, key.value) for key in swing),
            *(CommandKey(time, text) for text in self.commands),
        )


class Moves:
    """This brings inputs about as the game would, by a swing or by the events and goals of a behaviour."""

    def __init__(self, behaviour: Behaviour | None) -> None:
        """Without a behaviour there is no server, and only a swing is left."""
        self._has_server = behaviour is not None
        self._changes = defaultdict[str, list[tuple[str, float | None]]](list)
        """By input: an event, and the value that it gives. None is a value that only playing tells."""
        self._goals: list[str] = []
        if behaviour:
            for name, event in behaviour.events.items():
                for input, value in (it for node in event.walk() for it in _changes_of(node, behaviour)):
                    self._changes[input].append((name, value))
            self._goals = [name for name in GOAL_QUERIES if name in behaviour.components]
        self._given = {*self._changes, *(GOAL_QUERIES[name] for name in self._goals)}

    def stands_in_for(self, name: str) -> bool:
        """Whether it does something else where that input is wanted, so that a pin is still untried."""
        return name == _SWING or name in self._given or (self._has_server and bool(_SCORE.fullmatch(name)))

    def instead_of(
        self, choice: InputChoice, state: ServerState | None, pinned: frozenset[str]
    ) -> list[Move]:
        """Ways to a choice that pin nothing which the game gives, the likeliest first."""
        scores = {
            name: f"scoreboard players set @s {quoted(named[1])} {value:.0f}"
            for name, value in choice.items()
            if self._has_server
            and (named := _SCORE.fullmatch(name))
            and name not in pinned
            and isinstance(value, float)
            and value.is_integer()
        }
        # A swing that is wanted to be over needs only time.
        rest = {name: value for name, value in choice.items() if name not in scores and name != _SWING}
        swings = choice.get(_SWING, 0) > 0
        if swings and self._has_server and _SWING not in pinned and state and state.reach is not None:
            rest[_HAS_TARGET], swings = 1.0, False
        moves = self._by_events(rest, state, pinned) if state else [Move(rest)]
        return [Move(it.pins, (*it.commands, *scores.values()), swings) for it in moves]

    def _by_events(self, choice: InputChoice, state: ServerState, pinned: frozenset[str]) -> list[Move]:
        wanted = {name: value for name, value in choice.items() if name in self._given - pinned}
        if not wanted:
            return [Move(choice)]
        pins = {name: value for name, value in choice.items() if name not in wanted}
        goals = [name for name in self._goals if wanted.get(GOAL_QUERIES[name])]
        if any(name in ATTACKS for name in goals):
            pins[_HAS_TARGET] = 1.0
        present = [name for name in goals if name in state.components]
        starts = tuple(
            goal_command(name) for name in present if name not in ATTACKS and name not in TIMER_FLAGS
        )
        running = {GOAL_QUERIES[name] for name in present}
        events = self._events_for({name: value for name, value in wanted.items() if name not in running})
        return [Move(pins, (*map(event_command, own), *starts[:1])) for own in events] or [
            Move(pins, starts[:1])
        ]

    def _events_for(self, wanted: InputChoice) -> list[tuple[str, ...]]:
        """Single events, by how much they give. Where none gives all, one for each input comes first."""
        merit, best = Counter[str](), dict[str, None]()
        for input, value in wanted.items():
            changes = self._changes.get(input, ())
            exact = dict.fromkeys(event for event, given in changes if given == value)
            merit.update({event: 1 + len(wanted) * (event in exact) for event, _ in changes})
            best |= dict.fromkeys(list(exact)[:1])
        singles = [(event,) for event, _ in merit.most_common(_MOST_EVENTS)]
        gives_all = max(merit.values(), default=0) == len(wanted) * (1 + len(wanted))
        return singles if gives_all or len(best) < 2 else [tuple(best), *singles]


def _changes_of(node: Response, behaviour: Behaviour) -> Iterator[tuple[str, float | None]]:
    def components(group: str) -> Mapping[str, Component]:
        return behaviour.groups[group].components if group in behaviour.groups else {}

    for group in node.remove:
        yield from ((_QUERY_OF[name], 0.0) for name in components(group.target) if name in _QUERY_OF)
    for group in node.add:
        for name, component in components(group.target).items():
            if query := _QUERY_OF.get(name):
                yield query, component.number("value") if query in LOOK_NUMBERS else 1.0
    for name, value, _ in node.properties:
        yield f"query.property('{name}')", from_python(value) if isinstance(value, str) else value.fixed_value
