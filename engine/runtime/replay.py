"""Reaching any time: replay fixed steps from the nearest snapshot of the world.

The last step to a frame is taken on a copy, so a time between steps leaves no trace.
"""

import bisect
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..scene.steps import INSTANT, STEP, STEPS_PER_SECOND, last_step_to, last_whole_step, step_ending_at
from .events import Stepped
from .frame import Frame, Sprites
from .inputs.camera import Viewpoint
from .plan import Plan
from .world import World

SNAPSHOT_BYTES = 48_000_000
"""Past this, the snapshots that are furthest from the playhead are thinned out."""
SNAPSHOT_INTERVAL = 30
"""Steps."""

Goal = int | None
"""The step whose particles are wanted, or None where none are."""


class _Snapshot(NamedTuple):
    step: int
    world: World
    nbytes: int


class _Snapshots:
    """Worlds that are never stepped again. Every replay of one plan shares them, on any thread."""

    def __init__(self, kept: Sequence[_Snapshot] = ()) -> None:
        self._kept, self._nbytes = list(kept), sum(it.nbytes for it in kept)
        self._lock = threading.Lock()

    def before(self, step: int) -> "_Snapshots":
        with self._lock:
            return _Snapshots(self._kept[: self._place_of(step)])

    def latest(self, step: int, goal: Goal) -> World | None:
        with self._lock:
            worlds = (self._kept[place].world for place in reversed(range(self._place_of(step + 1))))
            return next((world for world in worlds if _leads_to(world, step, goal)), None)

    def keep(self, world: World) -> None:
        """One that is there gives way only to one that has more of the particles."""
        with self._lock:
            place, step = self._place_of(world.last_step), world.last_step
            if place < len(self._kept) and self._kept[place].step == step:
                if _complete_from(self._kept[place].world) <= _complete_from(world):
                    return
                self._nbytes -= self._kept.pop(place).nbytes
            self._kept.insert(place, _Snapshot(step, world.copy(with_particles=True), world.nbytes))
            self._nbytes += self._kept[place].nbytes
            while self._nbytes > SNAPSHOT_BYTES and len(self._kept) > 2:
                self._thin_out(step)

    def _place_of(self, step: int) -> int:
        return bisect.bisect_left(self._kept, step, key=lambda it: it.step)

    def _thin_out(self, here: int) -> None:
        """Drop those that leave the smallest gaps for their distance from here, and never two neighbours."""
        steps = [-1, *(it.step for it in self._kept)]
        threes = list(zip(steps, steps[1:], steps[2:], strict=False))[::2]
        threes.sort(key=lambda it: (it[2] - it[0]) / (abs(it[1] - here) + 1))
        dropped = {step for _, step, _ in threes[: len(threes) // 4 + 1]}
        self._kept = [it for it in self._kept if it.step not in dropped]
        self._nbytes = sum(it.nbytes for it in self._kept)


class Replay:
    """A replay reaches any step of one plan. Each reader forks its own, and all share the snapshots."""

    def __init__(self, plan: Plan, snapshots: _Snapshots | None = None) -> None:
        self.plan = plan
        self._snapshots = snapshots or _Snapshots()
        self._cursors: dict[bool, World] = {}
        """The world that was stepped last, by whether it has particles."""
        self._ahead: World | None = None
        """The last frame's world, if that frame was a whole step: playing on needs no second pass."""

    def fork(self) -> "Replay":
        return Replay(self.plan, self._snapshots)

    def of_plan(self, plan: Plan) -> "Replay":
        """A replay of another plan, which starts with all that the change cannot have touched."""
        changed = plan.first_difference(self.plan)
        stale = math.inf if changed == math.inf else last_step_to(changed)
        twin = Replay(plan, self._snapshots.before(int(stale)) if stale < math.inf else self._snapshots)
        for has_particles, cursor in self._cursors.items():
            if 0 <= cursor.last_step < stale:
                twin._cursors[has_particles] = twin._copy_of(cursor, has_particles)
        return twin

    def carried_over(self, plan: Plan, step: int) -> "Replay | None":
        """A replay of a plan with other trials, which goes on from this one's last known world before `step`.

        None where there is nothing to gain, as that world is the first.
        """
        known = (*self._cursors.values(), self._snapshots.latest(step - 1, None))
        earlier = [it for it in known if it and 0 < it.last_step < step]
        if not earlier:
            return None
        world = max(earlier, key=lambda it: it.last_step).carried_over(plan)
        return Replay(plan, _Snapshots([_Snapshot(world.last_step, world, world.nbytes)]))

    def catch_up(self, time: float, most_steps: float, with_particles: bool = False) -> bool:
        """Replay towards `time` by at most so many steps. True once its frame needs next to none."""
        goal = last_whole_step(time)
        if with_particles and self.plan.has_effects and not self._advance(goal - 1, goal, most_steps):
            return False
        return self.plan.is_stateless or self.approach(last_step_to(time), most_steps)

    def approach(self, step: int, most_steps: float) -> bool:
        """Replay at most so many of the steps before `step`. True once none is left."""
        return self._advance(step - 1, None, most_steps)

    def take(self, step: int) -> tuple[World, Stepped]:
        """One whole step with its layers and its own events, to read before the next call."""
        world = self._world_after(step - 1)
        return world, world.step(records=True)

    def world_before(self, step: int) -> World:
        """A copy that the caller may step as it likes."""
        return self._world_after(step - 1).copy()

    def steps(self, first: int, last: int) -> Iterator[tuple[World, Stepped]]:
        """Take the whole steps `first` to `last` on a copy."""
        world = self.world_before(first)
        for _ in range(first, last + 1):
            yield world, world.step()

    def reach(self, time: float, viewpoint: Viewpoint | None = None) -> tuple[World, Stepped]:
        """The world at `time`, to read before the next call. The viewpoint holds for this step alone."""
        moment = step_ending_at(time)
        is_whole = moment.time == moment.step / STEPS_PER_SECOND
        leaps = moment.step > 0 and self.plan.is_stateless
        if leaps:
            moment.elapsed = moment.time
        world = self.world_before(1 if leaps else moment.step)
        is_watched = viewpoint is not None and world.look_from(viewpoint)
        stepped = world.step(moment, records=True)
        self._ahead = world if is_whole and not leaps and not is_watched else None
        return world, stepped

    def sprites(self, time: float, world: World, pose: Callable[[], Frame]) -> tuple[Sprites, ...]:
        """`world` and `pose` are those of `time`. A short last step is taken on a copy, and fires no key."""
        step = last_whole_step(time)
        particles = self._world_after(step, goal=step).particles
        assert particles is not None
        if (rest := time - step * STEP) > INSTANT:
            particles = particles.copy()
            particles.advance(world.actors, (), pose, rest, 0)
        particles.sense(world.actors)
        return particles.sprites()

    def _world_after(self, step: int, goal: Goal = None) -> World:
        self._advance(step, goal, math.inf)
        return self._cursors[goal is not None]

    def _advance(self, step: int, goal: Goal, budget: float) -> bool:
        """A step with many emitters or particles counts as several."""
        world = self._cursors[goal is not None] = self._nearest(step, goal)
        while True:
            if world.last_step % SNAPSHOT_INTERVAL == SNAPSHOT_INTERVAL - 1 and world.last_step > 0:
                self._snapshots.keep(world)
            if world.last_step >= step or budget <= 0:
                return world.last_step >= step
            world.step(None, False, goal or 0)
            budget -= world.particles.work if world.particles else 1

    def _nearest(self, step: int, goal: Goal) -> World:
        """The latest known world that leads to `step`, as one that this replay may step."""
        last, best = step if goal is None else goal, self._cursors.get(goal is not None)
        if goal is None:
            best, self._ahead = self._ahead if self._ahead and self._ahead.last_step <= step else best, None
        own = best = best if best and _leads_to(best, last, goal) else None
        if best and best.last_step >= step - 1:
            return best
        others = (self._cursors.get(True), self._snapshots.latest(last, goal))
        for other in (it for it in others if it and _leads_to(it, last, goal)):
            best = other if best is None or other.last_step > best.last_step else best
        if best is None:
            return World(self.plan, with_particles=goal is not None)
        return best if best is own else self._copy_of(best, goal is not None)

    def _copy_of(self, world: World, with_particles: bool) -> World:
        twin = world.copy(with_particles)
        twin.plan = self.plan
        return twin


def _complete_from(world: World) -> float:
    return world.particles.complete_from if world.particles else math.inf


def _leads_to(world: World, step: int, goal: Goal) -> bool:
    return world.last_step <= step and (goal is None or _complete_from(world) <= goal)
