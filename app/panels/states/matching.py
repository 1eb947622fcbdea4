"""Searching the controllers by their names, states, clips and conditions."""

import re
from collections.abc import Iterable, Iterator

from ....engine.analysis.explain import ControllerUse
from ....engine.analysis.search import StateTarget
from ....engine.model import Command
from ....engine.molang import Expression
from ....engine.runtime.client import node_key
from ..naming import title_of
from ..widgets import matches

_SHORT_PREFIX = re.compile(r"\b(?:(q)uery|(v)ariable|(c)ontext|(t)emp)\.", re.IGNORECASE)


def search_controllers(
    machines: Iterable[ControllerUse], search: str
) -> list[tuple[ControllerUse, list[StateTarget]]]:
    """Those that match, each with its states and arrows that do. Some of the words may name the controller.

    `q.` finds `query.` and the other way round. A state that has the words in its own name comes first.
    """
    first, rest, search = [], [], _shortened(search)
    for machine in machines:
        name = f"{title_of(machine)} {machine.node.controller.id}"
        others = " ".join(word for word in search.split() if not matches(word, name))
        parts = dict.fromkeys(it for it, text in _texts(machine) if matches(others or search, text))
        states = machine.node.controller.states
        named = [it for it in parts if it.left is None and matches(others or search, states[it.state].name)]
        if parts or not others:
            (first if named else rest).append((machine, list(dict.fromkeys(named) | parts)))
    return first + rest


def _texts(machine: ControllerUse) -> Iterator[tuple[StateTarget, str]]:
    for at, state in enumerate(machine.node.controller.states):
        played = (word for slot in machine.node.slots[at] for word in node_key(slot.node))
        weights = (it.weight.text for it in state.plays if it.weight)
        scripts = (
            it.text for it in (*state.on_entry, *state.on_exit) if isinstance(it, Expression | Command)
        )
        yield StateTarget(machine, at), _shortened(" ".join([state.name, *played, *weights, *scripts]))
    for at, state in enumerate(machine.node.controller.states):
        for transition in state.transitions:
            yield StateTarget(machine, transition.target, at), _shortened(transition.condition.text)


def _shortened(text: str) -> str:
    return _SHORT_PREFIX.sub(r"\1\2\3\4.", text)
