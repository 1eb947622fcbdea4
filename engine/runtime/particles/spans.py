"""When each emitter ran, found by running the emitters' clocks without any particle."""

import math
from typing import NamedTuple

from ..run import Run, last_step_to
from ..tick import STEP
from .cues import Repertoire
from .emitter import Emitter
from .limits import longest_life
from .replay import follow
from .system import System


class Span(NamedTuple):
    name: str
    start: float
    end: float
    """When it stopped emitting. Infinite if it has not, as far as the run has been followed."""
    tail: float
    """Seconds for which its particles can outlive it. 0 where that cannot be told."""


class Spans:
    """Of the emitters that keys and states start. Those that events start are not listed."""

    def __init__(self, run: Run, repertoire: Repertoire) -> None:
        self._run, self._system = run.fork(), System(repertoire, run.seed)
        self._spans: list[Span] = []
        self._open: dict[Emitter, int] = {}

    def catch_up(self, time: float, most_steps: float) -> bool:
        system, goal = self._system, last_step_to(time)
        last = min(goal, system.step + most_steps)
        while system.step < last:
            follow(system, self._run, math.inf)
            now = system.step * STEP
            for cue, emitter in system.started:
                life = longest_life(cue.effect)
                self._open[emitter] = len(self._spans)
                self._spans.append(Span(cue.name, now, math.inf, life if life < math.inf else 0.0))
            for emitter in self._open.keys() - {it for it in system.emitters() if it.is_running}:
                place = self._open.pop(emitter)
                self._spans[place] = self._spans[place]._replace(end=now)
        return system.step >= goal

    def between(self, start: float, end: float) -> list[Span]:
        self.catch_up(end, math.inf)
        return [span for span in self._spans if span.start <= end and span.end + span.tail >= start]
