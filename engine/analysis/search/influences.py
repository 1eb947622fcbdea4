"""Which inputs have a say in what the controllers do next."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...molang import Expression
from ...runtime.client.nodes import ControllerNode
from ...runtime.inputs.discovery import Inputs, Role
from ...runtime.preview import Preview
from .solver import Dependencies


class DecidingInputs(NamedTuple):
    """These are the inputs that conditions read at one instant, directly or through variables."""

    exits: list[str]
    """Those that can make a controller leave its state."""
    weights: list[str]
    """The others that can start or stop a clip or a controller."""


class InputInfluences:
    """This traces the conditions of one preview back to the inputs that a user would set."""

    def __init__(self, preview: Preview) -> None:
        self._preview = preview
        self._dependencies: dict[Inputs, Dependencies] = {}
        self._found: dict[tuple[Inputs, Expression], list[str]] = {}

    def deciding(self, states: Mapping[ControllerNode, int]) -> DecidingInputs:
        """`states` has the state of each controller that is playing."""
        exits, weights = list[str](), list[str]()
        for part in self._preview.parts:
            slots = list(part.program.slots)
            for node in (it for it in part.program.controllers if it in states):
                transitions = node.controller.states[states[node]].transitions
                exits += self._behind(part.inputs, (it.condition for it in transitions))
                slots += node.slots[states[node]]
            weights += self._behind(part.inputs, (it.weight for it in slots if it.weight))
        first = dict.fromkeys(exits)
        return DecidingInputs(list(first), [it for it in dict.fromkeys(weights) if it not in first])

    def _behind(self, inputs: Inputs, conditions: Iterable[Expression]) -> Iterable[str]:
        """What is simulated or computed is left out, for the inputs that it follows from."""
        offered = self._preview.inputs.by_name
        for condition in conditions:
            if (inputs, condition) not in self._found:
                if inputs not in self._dependencies:
                    self._dependencies[inputs] = Dependencies(inputs, self._preview.inputs)
                own = self._dependencies[inputs]
                names = (it for it in own.behind(condition.root)[0] if it in own.free)
                self._found[inputs, condition] = [
                    it for it in names if offered[it].role not in (Role.SIMULATED, Role.COMPUTED)
                ]
            yield from self._found[inputs, condition]
