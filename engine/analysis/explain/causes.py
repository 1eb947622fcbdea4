"""Why an input has its value, where the behaviour pack gave it."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from ...molang import Expression, to_python, tree
from ...molang.facts import name_read_by
from ...runtime.actor import Actor, Animator
from ...runtime.server.happenings import ServerEvent


class InputCause(NamedTuple):
    """This is a value that the server gave, with the event that changed it last."""

    name: str
    value: float | str
    event: ServerEvent


def input_causes(conditions: Iterable[Expression], reader: Animator, actor: Actor) -> list[InputCause]:
    """Of what the conditions read, at once or through `pre_animation`. A pinned input has no cause."""
    if (state := actor.server_state) is None:
        return []
    sources = _sources_in(reader.program.entity.pre_animation)
    names = list(
        {name: None for it in conditions for name in (*it.facts.queries, *sorted(it.facts.all_reads))}
    )
    for name in names:
        names += [it for it in sources.get(name, ()) if it not in names]
    values = reader.scope.values
    return [
        InputCause(name, to_python(values[name]), event)
        for name in names
        if name in values and name not in actor.client.scope.pinned and (event := state.cause_of(name))
    ]


@functools.lru_cache(maxsize=8)
def _sources_in(scripts: tuple[Expression, ...]) -> dict[str, dict[str, None]]:
    """By variable, the names that are read by its assignments, and by the tests that they stand behind."""
    sources: dict[str, dict[str, None]] = {}
    for assignment, guards in (it for script in scripts for it in tree.assignments_in(script.root)):
        parts = (it for node in (assignment.value, *(test for test, _ in guards)) for it in tree.walk(node))
        sources.setdefault(assignment.name, {}).update(dict.fromkeys(filter(None, map(name_read_by, parts))))
    return sources
