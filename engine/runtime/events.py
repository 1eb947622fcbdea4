"""What happened in a step. A step returns these as values and calls nobody."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..model.action import Action
from ..model.controller import State
from ..model.space import Vec3
from .client.layers import Layer
from .client.nodes import ClipNode, ControllerNode
from .server.happenings import ServerEvent

ActorId = str
"""The name that the description gives an actor. Its holder, attachables and server follow a slash."""

FORCED_EXIT = -1
"""The `exit` of a transition that the user forced."""


class Fired(NamedTuple):
    """A script has run, or a sound, particle or command is due."""

    time: float
    actor: ActorId
    action: Action
    by: ClipNode | ControllerNode
    state: State | None = None
    """The state being entered or left, when a controller fired it."""
    position: Vec3 | None = None
    """Where in the scene a command has put it, in blocks."""


class Transitioned(NamedTuple):
    """A controller has gone from one state to another."""

    time: float
    actor: ActorId
    node: ControllerNode
    left: int
    exit: int
    """Which of that state's transitions was taken, or `FORCED_EXIT`."""
    entered: int


Event = Fired | Transitioned


@dataclass(slots=True)
class Stepped:
    """This is what one step of the world returns."""

    time: float
    events: list[Event]
    layers: Mapping[ActorId, list[Layer]]
    """For each actor. The lists are empty unless they were asked for."""
    server_events: Sequence[ServerEvent] = ()


def lead_of(actor: ActorId) -> ActorId:
    """The actor of the description that this one is, or belongs to."""
    return actor.partition("/")[0]
