"""An animation controller: a state machine whose states play clips and other controllers."""

import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..diagnostics import Source
from ..molang import Expression
from ..molang.expression import queries_of
from .action import Action, scripts_among


class Polyline(NamedTuple):
    """A polyline joins at least one point with straight lines, and is level beyond its ends."""

    xs: tuple[float, ...]
    ys: tuple[float, ...]

    def at(self, x: float) -> float:
        after = bisect.bisect_right(self.xs, x)
        if after in (0, len(self.xs)):
            return self.ys[-1 if after else 0]
        share = (x - self.xs[after - 1]) / (self.xs[after] - self.xs[after - 1])
        return self.ys[after - 1] + (self.ys[after] - self.ys[after - 1]) * share


class Play(NamedTuple):
    """This is one item of `scripts.animate`, or of a state's `animations`."""

    name: str
    """The entity's short name for a clip or a controller."""
    weight: Expression | None
    source: Source


class Transition(NamedTuple):
    """A transition leads to another state when its condition holds."""

    target: int
    condition: Expression
    source: Source


class StateVariable(NamedTuple):
    """A state sets this variable in each frame, perhaps through a curve."""

    name: str
    """In full: `variable.x`."""
    input: Expression
    remap: Polyline | None


@dataclass(frozen=True, slots=True)
class State:
    """A state of a controller plays clips until one of its transitions is taken."""

    name: str
    source: Source
    plays: tuple[Play, ...] = ()
    transitions: tuple[Transition, ...] = ()
    """The first that holds is taken."""
    on_entry: tuple[Action, ...] = ()
    """With the state's sounds and particles."""
    on_exit: tuple[Action, ...] = ()
    variables: tuple[StateVariable, ...] = ()
    fade: Polyline | None = None
    """This state's weight against the seconds since it was left. Its last point ends the blend."""
    fades_by_shortest_path: bool = False

    def expressions(self) -> Iterator[Expression]:
        yield from (play.weight for play in self.plays if play.weight)
        yield from (transition.condition for transition in self.transitions)
        yield from scripts_among(self.on_entry + self.on_exit)
        yield from (variable.input for variable in self.variables)


@dataclass(frozen=True, eq=False)
class Controller:
    """A controller is a state machine whose states play clips and other controllers."""

    id: str
    source: Source
    states: tuple[State, ...]
    """At least one."""
    initial: int = 0

    @cached_property
    def expressions(self) -> tuple[Expression, ...]:
        return tuple(it for state in self.states for it in state.expressions())

    @cached_property
    def queries(self) -> frozenset[str]:
        """Those that its own expressions read."""
        return queries_of(self.expressions)

    def actions(self) -> Iterator[Action]:
        return (action for state in self.states for action in state.on_entry + state.on_exit)
