"""One subject, playing. The window, the command line and scripts all get their frames here."""

import functools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ..language import tr
from ..model.action import Particle
from ..model.clip import Clip
from ..molang import compile_expression
from ..molang.evaluation import input_name
from ..molang.names import is_foreign
from ..molang.rules import NEWEST, OPEN, Rules
from .events import Event
from .frame import Frame
from .inputs.camera import Viewpoint
from .inputs.controls import Control, controls_of
from .inputs.discovery import Inputs
from .inputs.pins import Formula, Pins, PinValue
from .inputs.schedule import Schedule
from .layers import Mixer
from .nodes import ClipNode
from .posing import build_frame
from .program import Program
from .run import Run, last_step_to, last_whole_step

if TYPE_CHECKING:
    from .particles.replay import ParticleRun
    from .particles.spans import Span, Spans

LATEST = 1e12
"""Seconds. Much later, one step could not be told from the next."""


class Preview:
    """A frame is a pure function of the files, the pins, the seed and the time."""

    def __init__(self, run: Run, alone: bool = False) -> None:
        self._run = run
        self._alone = alone
        self._particles: ParticleRun | None = None
        self._spans: Spans | None = None
        self.mixer = Mixer()
        """Mutes clips in the poses of this preview. A fork starts without it."""
        self.viewpoint: Viewpoint | None = None
        """What the camera queries answer. It reaches the frame being shown, and never a kept step."""

    @classmethod
    def of(cls, program: Program, seed: int = 0, alone: bool = False) -> "Preview":
        inputs = Inputs(program)
        if not _names_effects(program):
            return cls(Run(program, Schedule(inputs, Pins()), seed), alone)
        from .particles.cues import Repertoire
        from .particles.replay import ParticleRun

        repertoire = Repertoire(program)
        repertoire.add_inputs(inputs)
        preview = cls(Run(program, Schedule(inputs, Pins()), seed), alone)
        preview._particles = ParticleRun(preview.run, repertoire) if repertoire.cues else None
        return preview

    def fork(self) -> "Preview":
        """An independent preview that starts with the same pins, and knows what this one has replayed."""
        twin = Preview(self._run.fork(), self._alone)
        twin.viewpoint = self.viewpoint
        twin._particles = self._particles and self._particles.fork()
        return twin

    # What is playing

    @property
    def program(self) -> Program:
        return self._run.program

    @property
    def run(self) -> Run:
        return self._run

    @property
    def clip(self) -> Clip | None:
        """The clip that plays alone, if one does."""
        slots = self.program.slots
        return slots[0].node.clip if self._alone and slots and isinstance(slots[0].node, ClipNode) else None

    @property
    def inputs(self) -> Inputs:
        return self._run.schedule.inputs

    @property
    def has_open_names(self) -> bool:
        """Whether names that the game lacks, such as `time` and `ysm.x`, can be pinned."""
        return not self.program.entity.id or any(map(is_foreign, self.inputs.by_name))

    @property
    def rules(self) -> Rules:
        """For the names and the Molang that a user types."""
        return OPEN if self.has_open_names else NEWEST

    @property
    def camera_values(self) -> dict[str, float]:
        """Of the camera queries that the subject reads."""
        return self.viewpoint.answers(self.inputs.camera_queries) if self.viewpoint else {}

    def controls(self) -> Sequence[Control]:
        """Every input worth offering to a user, with the kind of control that fits it."""
        return controls_of(self.inputs)

    # Inputs

    @property
    def pins(self) -> Pins:
        """Immutable, so that an earlier value can be assigned back."""
        return self._run.schedule.pins

    @pins.setter
    def pins(self, pins: Pins) -> None:
        self._run.reschedule(schedule := Schedule(self.inputs, pins))
        self._particles, self._spans = self._particles and self._particles.fork(schedule), None

    def set(self, name: str, value: float | str, at: float | None = None) -> None:
        """Pin a query or variable for the whole run, or from `at` seconds until its next key."""
        if not isinstance(value, str) and not math.isfinite(value):
            raise ValueError(tr("{name} must be a finite number, not {value}", name=name, value=value))
        self._pin(name, value if isinstance(value, str) else float(value), at)

    def set_expression(self, name: str, expression: str, at: float | None = None) -> None:
        """Like `set`, with Molang that is evaluated in every step. Raises `MolangError`."""
        compile_expression(expression, self.rules)
        self._pin(name, Formula(expression), at)

    def unset(self, name: str, at: float | None = None) -> None:
        """Give a name back to the simulation: for the whole run, or from `at` until its next key."""
        self._pin(name, None, at)

    def _pin(self, name: str, value: PinValue, at: float | None) -> None:
        key = input_name(name, self.rules)
        self.pins = self.pins.held(key, value) if at is None else self.pins.keyed(key, _seconds(at), value)

    # Time

    def frame(self, time: float) -> Frame:
        """The frame `time` seconds after the entity appeared."""
        actor, stepped = self._run.reach(_seconds(time), self.camera_values)
        if self.mixer.is_active:
            own, *others = map(self.mixer.applied, (stepped.layers, *stepped.companions))
            stepped = stepped._replace(layers=own, companions=tuple(others))
        frame = build_frame(actor, stepped, float(time))
        if (particles := self._particles) is None:
            return frame
        find = functools.partial(particles.sprites, frame.time, actor.copy(), lambda: frame)
        reach = (lambda: particles.survey.reach) if particles.repertoire.subject else None
        return replace(frame, find_particles=functools.cache(find), effect_reach=reach)

    def catch_up(self, time: float, most_steps: int) -> bool:
        """Do one slice of the replay that `frame(time)` needs. True once that call would be quick."""
        if not self._run.catch_up(_seconds(time), most_steps):
            return False
        return self._particles is None or self._particles.catch_up(time, most_steps)

    def events(self, start: float, end: float) -> list[Event]:
        """Transitions, scripts, sounds, particles and commands, in the steps from `start` to `end`."""
        steps = self._run.steps(last_step_to(_seconds(start)), last_whole_step(_seconds(end)))
        return [event for _, stepped in steps for event in stepped.events]

    # Particles

    @property
    def is_effect(self) -> bool:
        """The subject is a particle effect."""
        return bool(self._particles and self._particles.repertoire.subject)

    @property
    def effect_seconds(self) -> float | None:
        """When an effect that is the subject is over. None if it goes on."""
        return self._particles.survey.seconds if self._particles and self.is_effect else None

    def raise_emitter(self, blocks: float) -> None:
        """Change the height at which an effect that is the subject stands while no pin says otherwise."""
        if self._particles and (repertoire := self._particles.repertoire).subject:
            from .particles.replay import ParticleRun

            inputs = Inputs(self.program)
            repertoire.add_inputs(inputs, blocks)
            self._run = Run(self.program, Schedule(inputs, self.pins), self._run.seed)
            self._particles, self._spans = ParticleRun(self._run, repertoire), None

    def emitter_spans(self, start: float, end: float) -> "list[Span]":
        """The emitters that run, or whose particles can be alive, between two times."""
        return spans.between(_seconds(start), _seconds(end)) if (spans := self._known_spans()) else []

    def spans_catch_up(self, end: float, most_steps: int) -> bool:
        """Do one slice of the replay that `emitter_spans` needs. True once that call would be quick."""
        return spans.catch_up(_seconds(end), most_steps) if (spans := self._known_spans()) else True

    def _known_spans(self) -> "Spans | None":
        if self._particles and self._spans is None:
            from .particles.spans import Spans

            self._spans = Spans(self._run, self._particles.repertoire)
        return self._spans


def _names_effects(program: Program) -> bool:
    """An entity declares its effects. A model has only its keys and states."""
    if any(_names_effects(companion.program) for companion in program.companions):
        return True
    if program.entity.id or program.entity.particle_effects:
        return bool(program.entity.particle_effects)
    return any(isinstance(action, Particle) for _, action in program.actions())


def _seconds(time: float) -> float:
    if not 0 <= time <= LATEST:
        raise ValueError(
            tr("a time must be 0 or more seconds, and at most {most:g}, not {time}", most=LATEST, time=time)
        )
    return float(time)
