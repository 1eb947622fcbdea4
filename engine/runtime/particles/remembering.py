"""What is worked out once for an effect."""

import functools
import weakref
from collections.abc import Callable
from typing import TypeVar

from ...model.effect import Effect

Result = TypeVar("Result")


def once_an_effect(work: Callable[[Effect], Result]) -> Callable[[Effect], Result]:
    """Unlike `lru_cache`, it lets an effect go after a reload. The result must not hold the effect."""
    results: weakref.WeakKeyDictionary[Effect, Result] = weakref.WeakKeyDictionary()

    @functools.wraps(work)
    def remembered(effect: Effect) -> Result:
        if effect not in results:
            results[effect] = work(effect)
        return results[effect]

    return remembered
