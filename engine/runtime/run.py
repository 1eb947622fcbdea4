"""Reaching any time: replay fixed steps from the nearest snapshot.

The last step to a frame is taken on a copy, so a time between steps leaves no trace.
"""

import math
from collections.abc import Iterator, Mapping

from .actor import Actor, Moment, Stepped
from .inputs.schedule import Schedule
from .program import Program
from .tick import INSTANT, STEP, STEPS_PER_SECOND

SNAPSHOT_BYTES = 24_000_000
"""Past this, every other snapshot is dropped."""
FIRST_INTERVAL = 30
"""Steps between snapshots."""

_BYTES_PER_VALUE, _BYTES_PER_PLAYER = 70, 250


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
    """A short one, if `time` lies between two steps."""
    whole = whole_step(last_step_to(time))
    if abs(whole.time - time) <= INSTANT:
        return whole
    elapsed = time - (whole.step - 1) / STEPS_PER_SECOND
    return Moment(whole.step, time, elapsed, elapsed)


class Run:
    def __init__(self, program: Program, schedule: Schedule, seed: int) -> None:
        self.program = program
        self.schedule = schedule
        self.seed = seed
        self._interval = FIRST_INTERVAL
        self._snapshots: list[Actor] = []
        """The state before step `i * _interval`. They are never advanced, so forks share them."""
        self._cursor: Actor | None = None
        self._ahead: Actor | None = None
        """The last frame's actor, if that frame was a whole step: playing on needs no second pass."""

    def fork(self) -> "Run":
        twin = Run(self.program, self.schedule, self.seed)
        twin._interval, twin._snapshots = self._interval, self._snapshots.copy()
        return twin

    def first_actor(self) -> Actor:
        """A new one, which has taken no step."""
        return Actor(self.schedule.inputs, self.schedule.first_scope())

    def reschedule(self, schedule: Schedule) -> None:
        """Change the inputs, and forget only what they can have changed."""
        changed = schedule.first_difference(self.schedule)
        self.schedule = schedule
        if changed == math.inf:
            return
        first_stale = last_step_to(changed)
        del self._snapshots[first_stale // self._interval + 1 if first_stale else 0 :]
        if self._cursor is not None and (self._cursor.step >= first_stale or not first_stale):
            self._cursor = None
        self._ahead = None

    def catch_up(self, time: float, most_steps: int) -> bool:
        """Replay towards `time` by at most so many steps. True once `reach` has next to none left."""
        return self._is_stateless() or self.approach(last_step_to(time), most_steps)

    def approach(self, step: int, most_steps: int) -> bool:
        """Replay at most so many of the steps before `step`. True once none is left."""
        start = self._nearest(step - 1).step
        return self._replay_to(min(step - 1, start + most_steps)).step == step - 1

    def take(self, step: int) -> tuple[Actor, Stepped]:
        """One whole step with its layers and its own events, to read before the next call."""
        actor = self._replay_to(step - 1)
        return actor, actor.advance(whole_step(step), self.schedule, self.seed, records=True)

    def learn_from(self, twin: "Run") -> None:
        """Take over the snapshots of a fork that has gone further with the same inputs."""
        is_further = len(twin._snapshots) * twin._interval > len(self._snapshots) * self._interval
        if is_further and twin.schedule.first_difference(self.schedule) == math.inf:
            self._interval, self._snapshots = twin._interval, twin._snapshots.copy()

    def reach(self, time: float, seen: Mapping[str, float]) -> tuple[Actor, Stepped]:
        """The actor at `time`, to read before the next call. `seen` holds values for this step alone."""
        moment = step_ending_at(time)
        step = moment.step
        is_whole = moment.time == step / STEPS_PER_SECOND
        leaps = step > 0 and self._is_stateless()
        if leaps:
            moment = moment._replace(elapsed=moment.time)
        actor = self._replay_to(0 if leaps else step - 1).copy()
        for name, value in seen.items():
            actor.scope.supply(name, value)
        stepped = actor.advance(moment, self.schedule, self.seed, records=True)
        self._ahead = actor if is_whole and not leaps and not seen else None
        return actor, stepped

    def steps(self, first: int, last: int, records: bool = False) -> Iterator[tuple[Actor, Stepped]]:
        """Take whole steps `first` to `last` apart from the run, with the inputs of this moment."""
        actor, schedule = self._replay_to(first - 1).copy(), self.schedule
        for step in range(first, last + 1):
            yield actor, actor.advance(whole_step(step), schedule, self.seed, records)

    def _is_stateless(self) -> bool:
        return self.schedule.inputs.stateless and not self.schedule.has_memory

    def _nearest(self, step: int) -> Actor:
        """Make the cursor the latest known state that is not past `step`."""
        if not self._snapshots:
            self._snapshots.append(self.first_actor())
        snapshot = self._snapshots[min((step + 1) // self._interval, len(self._snapshots) - 1)]
        for known in (self._ahead, self._cursor):
            if known is not None and snapshot.step <= known.step <= step:
                self._cursor, self._ahead = known, None
                return known
        self._cursor, self._ahead = snapshot.copy(), None
        return self._cursor

    def _replay_to(self, step: int) -> Actor:
        actor = self._nearest(step)
        while True:
            if actor.step + 1 == len(self._snapshots) * self._interval:
                self._keep(actor)
            if actor.step >= step:
                return actor
            actor.advance(whole_step(actor.step + 1), self.schedule, self.seed)

    def _keep(self, actor: Actor) -> None:
        self._snapshots.append(actor.copy())
        each = sum(_bytes_of(one) for one in (actor, *actor.companions))
        if len(self._snapshots) * each > SNAPSHOT_BYTES and len(self._snapshots) > 2:
            self._snapshots, self._interval = self._snapshots[::2], self._interval * 2


def _bytes_of(actor: Actor) -> int:
    players = sum(slot.node.size for slot in actor.program.slots)
    return _BYTES_PER_VALUE * len(actor.scope.values) + _BYTES_PER_PLAYER * (players + 2)
