"""The fixed steps in which a scene plays, and which of them a time falls in."""

import math
from dataclasses import dataclass

from ..model.clip import TICKS_PER_SECOND

STEPS_PER_SECOND = 60
STEPS_PER_SERVER_TICK = STEPS_PER_SECOND // TICKS_PER_SECOND
STEP = 1 / STEPS_PER_SECOND
INSTANT = 1e-7
"""Times closer than this are the same time. Sums of steps are off by less."""


@dataclass(slots=True)
class Moment:
    """A moment says when a step happens, and how long it is."""

    step: int
    time: float
    elapsed: float
    """How far clocks move. Only a clip without state may be moved by more than `delta_time`."""
    delta_time: float

    @property
    def is_whole(self) -> bool:
        return abs(self.time - self.step * STEP) <= INSTANT


def last_step_to(time: float) -> int:
    """The number of the step, whole or short, that ends at `time`."""
    return max(math.ceil((time - INSTANT) * STEPS_PER_SECOND), 0)


def last_whole_step(time: float) -> int:
    """The number of the last step that ends at or before `time` without being cut short."""
    return math.floor((time + INSTANT) * STEPS_PER_SECOND)


def whole_step(step: int) -> Moment:
    elapsed = STEP if step else 0.0
    return Moment(step, step / STEPS_PER_SECOND, elapsed, elapsed)


def step_ending_at(time: float) -> Moment:
    """The step is a short one if `time` lies between two whole ones."""
    whole = whole_step(last_step_to(time))
    if abs(whole.time - time) <= INSTANT:
        return whole
    elapsed = time - (whole.step - 1) / STEPS_PER_SECOND
    return Moment(whole.step, time, elapsed, elapsed)
