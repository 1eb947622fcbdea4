"""Variables that a shape carries from one birth to the next, as `v.i = v.i + 1` does to draw a line."""

from typing import NamedTuple

import numpy as np

from ...model.effect import Effect
from ...molang import Expression
from ...molang.lanes import UNSET, Values
from .remembering import once_an_effect
from .variables import EmitterScope


class Counted(NamedTuple):
    starts: dict[str, Values]
    """What each birth finds."""
    after: dict[str, float]
    """What the last one leaves to the emitter. Whatever else they assign is each particle's own."""


def count_births(effect: Effect, scope: EmitterScope, births: int) -> Counted:
    names, scripts = _counters(effect)
    if not names:
        return Counted({}, {})
    variables, draws = scope.variables, scope.draws
    before = dict(variables)
    starts = np.empty((births, len(names)))
    for row in starts:
        row[:] = [variables.get(name, UNSET) for name in names]
        for script in scripts:
            script.run(scope)
    after = {name: value for name, value in variables.items() if name in names}
    variables.clear()
    variables.update(before)
    scope.draws = draws
    return Counted(dict(zip(names, starts.T, strict=True)), after)


@once_an_effect
def _counters(effect: Effect) -> tuple[tuple[str, ...], tuple[Expression, ...]]:
    """Those that the shape reads and assigns, and that have a first value: the emitter's, or after `??`."""
    shape = effect.shape
    direction = shape.direction if isinstance(shape.direction, tuple) else ()
    scripts = tuple(it for it in (*(shape.offset or ()), *shape.size, *direction) if it.facts.writes)
    started = frozenset().union(*(it.facts.writes for it in (effect.creation, effect.per_update) if it))
    read = {name for it in scripts for name in (it.facts.reads & started) | it.facts.optional_reads}
    written = {name for it in scripts for name in it.facts.writes if name.count(".") == 1}
    return tuple(sorted(read & written)), scripts
