"""One step in progress, as the players of clips and controllers see it."""

from collections.abc import Iterable
from typing import NamedTuple

from ..model.action import Action
from ..model.controller import State
from ..model.geometry import Geometry
from ..molang import Expression, Scope
from .events import Event, Fired, Transitioned
from .layers import Layer
from .nodes import ClipNode, ControllerNode

STEPS_PER_SECOND = 60
STEP = 1 / STEPS_PER_SECOND
INSTANT = 1e-7
"""Times closer than this are the same time. Sums of steps are off by less."""


class Trial(NamedTuple):
    """One controller testing its exits, kept for a debugger."""

    node: ControllerNode
    state: int
    scope: Scope
    """A copy of what the first condition saw."""
    since: float
    """The time of the run at which the state was entered."""
    cause: Transitioned | None
    """None when the controller started in this state."""
    taken: Transitioned | None
    is_forced: bool


class Tick:
    __slots__ = (
        "elapsed",
        "events",
        "fading",
        "geometry",
        "open_layers",
        "scope",
        "state_depth",
        "time",
        "trials",
    )

    def __init__(self, scope: Scope, time: float, elapsed: float, geometry: Geometry, records: bool) -> None:
        self.scope = scope
        self.time = time
        self.elapsed = elapsed
        self.geometry = geometry
        """What channels that assign variables are run on."""
        self.events: list[Event] = []
        self.open_layers: list[list[Layer]] = [[]] if records else []
        """The root's layers, then those of each state being played. Empty when nobody will pose."""
        self.state_depth = 0
        self.fading = 0
        """How many states that were left have been played so far."""
        self.trials: list[Trial] | None = None
        """None while nobody looks."""

    def perform(
        self, actions: Iterable[Action], by: ClipNode | ControllerNode, state: State | None = None
    ) -> None:
        for action in actions:
            if isinstance(action, Expression):
                action.run(self.scope)
            self.events.append(Fired(self.time, action, by, state))
