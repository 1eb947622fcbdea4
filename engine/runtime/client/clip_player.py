"""One step in progress, and the clock of one use of a clip."""

import bisect
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...model.action import Action
from ...model.clip import Loop
from ...model.controller import State
from ...model.geometry import Geometry
from ...molang import Expression, Scope
from ...molang.values import LARGEST, single
from ...scene.steps import INSTANT, STEP, Moment
from ..events import ActorId, Event, Fired, Transitioned
from .layers import ClipLayer, Layer, apply_layers
from .nodes import ANIM_TIME, ClipNode, ControllerNode
from .skeleton import Pose, skeleton_of


class ExitTest(NamedTuple):
    """An exit test records one controller testing its exits, for a debugger."""

    actor: ActorId
    node: ControllerNode
    state: int
    scope: Scope
    """A copy of what the first condition saw."""
    since: float
    """The time of the run at which the state was entered."""
    cause: Transitioned | None
    """None when the controller started in this state."""
    taken: Transitioned | None
    is_forced: bool


@dataclass(slots=True)
class StepLog:
    """A log collects what every animator does in one step."""

    events: list[Event]
    exit_tests: list[ExitTest] | None
    """None while no debugger looks."""


class Tick:
    """A tick is one animator's step in progress."""

    def __init__(
        self, actor: ActorId, scope: Scope, moment: Moment, geometry: Geometry, log: StepLog, records: bool
    ) -> None:
        self.actor, self.scope = actor, scope
        self.time, self.elapsed = moment.time, moment.elapsed
        self.geometry = geometry
        """What channels that assign variables are run on."""
        self.events, self.exit_tests = log.events, log.exit_tests
        self.open_layers: list[list[Layer]] = [[]] if records else []
        """The root's layers, then those of each state being played. Empty when nobody will pose."""
        self.state_depth = 0
        self.fading = 0
        """How many states that were left have been played so far."""

    def perform(
        self, actions: Iterable[Action], by: ClipNode | ControllerNode, state: State | None = None
    ) -> None:
        for action in actions:
            if isinstance(action, Expression):
                action.run(self.scope)
            self.events.append(Fired(self.time, self.actor, action, by, state))


DELTA_TIME = "query.delta_time"

_NOT_STARTED = -math.inf
_LOOP = Loop.LOOP  # An enum's members are slow to look up.


class ClipPlayer:
    """A clip player is the clock of one use of a clip. It pauses while that use's weight is 0."""

    __slots__ = ("finished", "fired_until", "lap", "node", "rate", "time", "wait")

    def __init__(self, node: ClipNode) -> None:
        self.node = node
        self.time = 0.0
        self.lap = 0.0
        self.rate = float(node.clip.time_update is None)
        self.wait: float | None = None
        """Seconds of delay left. None before the first step."""
        self.fired_until = _NOT_STARTED
        self.finished = False
        """It has played through at least once."""

    def copy(self) -> "ClipPlayer":
        twin = ClipPlayer.__new__(ClipPlayer)
        twin.node, twin.time, twin.lap = self.node, self.time, self.lap
        twin.rate, twin.wait = self.rate, self.wait
        twin.fired_until, twin.finished = self.fired_until, self.finished
        return twin

    def all_finished(self) -> bool:
        return self.finished

    any_finished = all_finished

    def advance(self, tick: Tick, weight: float) -> None:
        clip, elapsed = self.node.clip, tick.elapsed
        if self.wait is None:
            self.wait, elapsed = _seconds(clip.start_delay, tick), 0.0
        if self.wait:
            self.wait -= elapsed
            if self.wait > INSTANT:
                if self.finished:
                    self._show(tick, clip.length + INSTANT, weight)
                return
            self.wait, elapsed = 0.0, max(-self.wait, 0.0)

        if clip.time_update is None:
            now = self.time + elapsed
        else:
            now = self._updated(clip.time_update, tick, elapsed)
        if not clip.length:
            self.time, self.finished = now, True
            if tick.open_layers or not self.node.only_poses:
                self._fire_until(tick, now)
                self._show(tick, now, weight)
        elif clip.loop is _LOOP:
            self._show(tick, self._wrapped(tick, now), weight)
        else:
            self._run_to_end(tick, now, weight)

    def _updated(self, update: Expression, tick: Tick, elapsed: float) -> float:
        scope = tick.scope
        scope.supply(ANIM_TIME, single(self.time))
        delta_time = scope.values[DELTA_TIME]
        if elapsed != tick.elapsed:
            scope.supply(DELTA_TIME, single(elapsed))
        now = float(update.run(scope))
        scope.values[DELTA_TIME] = delta_time
        scope.supply(ANIM_TIME, 0.0)
        if not abs(now) < LARGEST:
            return self.time
        if elapsed == STEP:
            self.rate = (now - self.time - self.lap * self.node.clip.length) / STEP
        return now

    def _run_to_end(self, tick: Tick, now: float, weight: float) -> None:
        clip = self.node.clip
        # Its state can only be left in the next step, and should not flash the rest pose until then.
        lingers = tick.state_depth > 0 and not self.finished
        self.time = min(now, clip.length)
        self.finished = self.finished or now >= clip.length - INSTANT
        self._fire_until(tick, self.time)
        if now <= clip.length + INSTANT:
            self._show(tick, self.time, weight)
        elif clip.loop is Loop.HOLD or lingers:
            self.rate = 0.0
            self._show(tick, clip.length + INSTANT, weight)

    def _wrapped(self, tick: Tick, now: float) -> float:
        """Bring a looping clock into its length, and return the time to show."""
        clip = self.node.clip
        length = max(clip.length, INSTANT * 10)
        lap = (now + INSTANT) // length
        self.time = max(now - lap * length, 0.0)
        # A clock that adds to its own wrapped time is back in lap 0 after every wrap.
        lap_before = 0.0
        if self.node.absolute_clock:
            lap_before = lap if self.fired_until == _NOT_STARTED else self.lap
            self.lap = lap

        if lap > lap_before:
            self.finished = True
            self._fire_until(tick, length)
            self.fired_until = _NOT_STARTED
            if (wait := _seconds(clip.loop_delay, tick) - self.time) > INSTANT:
                self.wait, self.time = wait, 0.0
                return length + INSTANT
        elif lap < lap_before:
            self.fired_until = self.time
        self._fire_until(tick, self.time)
        return self.time

    def _fire_until(self, tick: Tick, now: float) -> None:
        """Fire the cues since the last call. None fire when time runs backwards."""
        if times := self.node.cue_times:
            due = slice(*(bisect.bisect_right(times, time + INSTANT) for time in (self.fired_until, now)))
            if cues := self.node.clip.cues[due]:
                tick.scope.supply(ANIM_TIME, single(now))
                tick.perform((cue.action for cue in cues), self.node)
                tick.scope.supply(ANIM_TIME, 0.0)
        self.fired_until = now

    def _show(self, tick: Tick, time: float, weight: float) -> None:
        node, scope = self.node, tick.scope
        if node.only_poses and not tick.open_layers:
            return
        scope.supply(ANIM_TIME, single(time))
        if (blend_weight := node.clip.blend_weight) is not None:
            weight *= blend_weight.run(scope)
        if weight:
            layer = ClipLayer(node, time, weight, scope.copy(), self.rate) if tick.open_layers else None
            if node.assigns:
                self._run_channels(tick, time, weight)
            if layer is not None:
                tick.open_layers[-1].append(layer)
        scope.supply(ANIM_TIME, 0.0)

    def _run_channels(self, tick: Tick, time: float, weight: float) -> None:
        """For the variables that they assign. The pose is thrown away."""
        scope, pose = tick.scope, Pose(skeleton_of(tick.geometry))
        draws, scope.draws = scope.draws, self.node.place
        with np.errstate(all="ignore"):
            for layers in tick.open_layers if self.node.needs_pose else ():
                apply_layers(layers, pose, tick.geometry)
            self.node.on(tick.geometry).apply(pose, scope, time, weight)
        scope.draws, scope.this = draws, 0.0


def _seconds(delay: Expression | None, tick: Tick) -> float:
    seconds = 0.0 if delay is None else float(delay.run(tick.scope))
    return seconds if seconds > 0 else 0.0
