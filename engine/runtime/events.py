"""What happened in a step. A step returns these as values and calls nobody."""

from typing import NamedTuple

from ..model.action import Action
from ..model.controller import State
from .nodes import ClipNode, ControllerNode

FORCED_EXIT = -1
"""The `exit` of a transition that the user forced."""


class Fired(NamedTuple):
    """A script that ran, or a sound, particle or command that is due."""

    time: float
    action: Action
    by: ClipNode | ControllerNode
    state: State | None = None
    """The state being entered or left, when a controller fired it."""


class Transitioned(NamedTuple):
    time: float
    node: ControllerNode
    left: int
    exit: int
    """Which of that state's transitions was taken, or `FORCED_EXIT`."""
    entered: int


Event = Fired | Transitioned
