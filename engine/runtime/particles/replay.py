"""Reaching the particles of any time. They follow a fork of the run, and have their own snapshots."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...model.space import UNITS_PER_BLOCK, Floats
from ..actor import Actor
from ..frame import Frame
from ..inputs.schedule import Schedule
from ..posing import build_frame
from ..run import Run, last_step_to, last_whole_step
from ..sprites import Sprites
from ..tick import INSTANT, STEP
from .cues import Repertoire
from .looks import sprites_of
from .system import System

SNAPSHOT_BYTES = 48_000_000
"""Past this, those furthest from the playhead are thinned out."""
INTERVAL = 30
"""Steps between snapshots."""

_MOST_SNAPSHOTS = 512
_FRAMED_STEPS, _WATCHED_WORK = 150, 2000


class Survey(NamedTuple):
    reach: Floats
    """(n, 3) in model units: around most of what it shows at first."""
    seconds: float | None
    """When its last particle dies. None if it goes on, or for longer than was watched."""


def follow(system: System, run: Run, goal: float) -> Actor:
    """Take the next whole step of both."""
    actor, stepped = run.take(system.step + 1)
    elapsed = STEP if system.step >= 0 else 0.0
    system.advance(actor, stepped.events, lambda: build_frame(actor, stepped, stepped.time), elapsed, goal)
    return actor


class ParticleRun:
    """For one schedule. A frame keeps its run, and so its particles outlast an edit of the inputs."""

    def __init__(self, run: Run, repertoire: Repertoire) -> None:
        self.repertoire = repertoire
        self._run = run.fork()
        self._snapshots: dict[int, System] = {}
        """By their step. They are never advanced, so forks share them."""
        self._sizes: dict[int, int] = {}
        self._cursor = System(repertoire, run.seed)

    def fork(self, schedule: Schedule | None = None) -> "ParticleRun":
        """With another schedule, it keeps only what that cannot have changed."""
        twin = ParticleRun(self._run, self.repertoire)
        changed = math.inf if schedule is None else schedule.first_difference(self._run.schedule)
        stale = math.inf if changed == math.inf else last_step_to(changed)
        if schedule is not None:
            twin._run.reschedule(schedule)
        twin._snapshots = {step: it for step, it in self._snapshots.items() if step < stale}
        twin._sizes = {step: self._sizes[step] for step in twin._snapshots}
        return twin

    def catch_up(self, time: float, most_steps: float) -> bool:
        """A step with many emitters or particles counts as several."""
        goal = last_whole_step(time)
        return self._approach(goal, goal - 1, most_steps)

    def sprites(self, time: float, actor: Actor, pose: Callable[[], Frame]) -> tuple[Sprites, ...]:
        """`actor` and `pose` are those of `time`. A short last step is taken on a copy, and fires no key."""
        step = last_whole_step(time)
        self._approach(step, step, math.inf)
        system = self._cursor
        if (rest := time - step * STEP) > INSTANT:
            system = system.copy()
            system.advance(actor, (), pose, rest, 0)
        system.sense(actor)
        return self._sprites_of(system)

    @cached_property
    def survey(self) -> Survey:
        """Of an effect that is the subject, by playing its beginning."""
        run, system = self._run.fork(), System(self.repertoire, self._run.seed)
        corners, work = [], 0.0
        while work < _WATCHED_WORK and (system.step < _FRAMED_STEPS or _is_ending(system)):
            follow(system, run, 0)
            if not any(system.groups.values()):
                return Survey(_box_around(corners), system.step * STEP)
            work += _work_of(system)
            for it in self._sprites_of(system) if system.step in range(1, _FRAMED_STEPS, 6) else ():
                half = np.fmax(it.sizes.max(axis=0), 0.0)
                corners += [it.positions - half, it.positions + half]
        return Survey(_box_around(corners), None)

    def _sprites_of(self, system: System) -> tuple[Sprites, ...]:
        with np.errstate(all="ignore"):
            return tuple(
                sprites_of(it, it.space, self.repertoire.texture(it.effect), system.step, system.walked)
                for it in system.emitters()
                if len(it.swarm) and it.space
            )

    def _approach(self, goal: int, last: int, budget: float) -> bool:
        """Replay up to step `last`, for the sake of step `goal`."""
        system = self._nearest(goal)
        if system.step < last and not self._run.approach(system.step + 1, int(min(budget, 1e18))):
            return False
        while system.step < last and budget > 0:
            follow(system, self._run, goal)
            budget -= _work_of(system)
            if system.step % INTERVAL == 0:
                self._keep(system)
        return system.step >= last

    def _nearest(self, goal: int) -> System:
        """Make the cursor the latest known state that leads to all the particles of `goal`."""
        known = (self._cursor, *self._snapshots.values())
        if self._cursor.complete_from <= goal and goal - INTERVAL <= self._cursor.step <= goal:
            return self._cursor
        usable = [it for it in known if it.step <= goal and it.complete_from <= goal]
        best = max(usable, key=lambda it: it.step, default=None)
        if best is not self._cursor:
            self._cursor = best.copy() if best else System(self.repertoire, self._run.seed)
        return self._cursor

    def _keep(self, system: System) -> None:
        snapshots, sizes, step = self._snapshots, self._sizes, system.step
        if step in snapshots and snapshots[step].complete_from <= system.complete_from:
            return
        snapshots[step], sizes[step] = system.copy(), system.nbytes
        while len(sizes) > _MOST_SNAPSHOTS or sum(sizes.values()) > SNAPSHOT_BYTES:
            steps = sorted(sizes)
            # Drop the one that leaves the smallest gap for its distance from here.
            gaps = zip([-1, *steps], steps, steps[1:], strict=False)
            scored = (((after - before) / (abs(at - step) + 1), at) for before, at, after in gaps)
            _, dropped = min(scored, default=(0, steps[0]))
            del snapshots[dropped], sizes[dropped]


def _is_ending(system: System) -> bool:
    cycles = (it.effect.cycle for it in system.emitters() if it.is_running and not it.is_on_call)
    return all(cycle and not cycle.sleep for cycle in cycles)


def _box_around(corners: list[Floats]) -> Floats:
    """Strays are left out."""
    points = np.hstack([np.empty((3, 0)), *corners]).T
    points = points[(np.abs(points) < 1e4).all(axis=1)]
    if not len(points):
        return points
    low, high = np.percentile(points, (2, 98), axis=0)
    centre, half = (low + high) / 2, np.maximum((high - low) / 2, 0.3)
    return (centre + half * (np.indices((2, 2, 2)).reshape(3, -1).T * 2 - 1)) * UNITS_PER_BLOCK


def _work_of(system: System) -> float:
    return 1 + sum(2 + len(it.swarm) / 500 for it in system.emitters() if len(it.swarm))
