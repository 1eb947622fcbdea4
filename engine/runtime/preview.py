"""One subject, playing. The window, the command line and scripts all get their frames here."""

import math
from collections.abc import Sequence

from ..model.clip import Clip
from ..molang import compile_expression
from ..molang.evaluation import input_name
from ..molang.names import is_foreign
from ..molang.rules import NEWEST, OPEN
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
from .run import Run, last_step_to
from .tick import INSTANT, STEPS_PER_SECOND

LATEST = 1e12
"""Seconds. Much later, one step could not be told from the next."""


class Preview:
    """A frame is a pure function of the files, the pins, the seed and the time."""

    def __init__(self, run: Run, alone: bool = False) -> None:
        self._run = run
        self._alone = alone
        self.mixer = Mixer()
        """Mutes clips in the poses of this preview. A fork starts without it."""
        self.viewpoint: Viewpoint | None = None
        """What the camera queries answer. It reaches the frame being shown, and never a kept step."""

    @classmethod
    def of(cls, program: Program, seed: int = 0, alone: bool = False) -> "Preview":
        return cls(Run(program, Schedule(Inputs(program), Pins()), seed), alone)

    def fork(self) -> "Preview":
        """An independent preview that starts with the same pins, and knows what this one has replayed."""
        twin = Preview(self._run.fork(), self._alone)
        twin.viewpoint = self.viewpoint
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
        self._run.reschedule(Schedule(self.inputs, pins))

    def set(self, name: str, value: float | str, at: float | None = None) -> None:
        """Pin a query or variable for the whole run, or from `at` seconds until its next key."""
        if not isinstance(value, str) and not math.isfinite(value):
            raise ValueError(f"{name} must be a finite number, not {value}")
        self._pin(name, value if isinstance(value, str) else float(value), at)

    def set_expression(self, name: str, expression: str, at: float | None = None) -> None:
        """Like `set`, with Molang that is evaluated in every step. Raises `MolangError`."""
        compile_expression(expression)
        self._pin(name, Formula(expression), at)

    def unset(self, name: str, at: float | None = None) -> None:
        """Give a name back to the simulation: for the whole run, or from `at` until its next key."""
        self._pin(name, None, at)

    def _pin(self, name: str, value: PinValue, at: float | None) -> None:
        key = input_name(name, OPEN if self.has_open_names else NEWEST)
        self.pins = self.pins.held(key, value) if at is None else self.pins.keyed(key, _seconds(at), value)

    # Time

    def frame(self, time: float) -> Frame:
        """The frame `time` seconds after the entity appeared."""
        seen = self.viewpoint.answers(self.inputs.camera_queries) if self.viewpoint else {}
        actor, stepped = self._run.reach(_seconds(time), seen)
        if self.mixer.is_active:
            own, *others = map(self.mixer.applied, (stepped.layers, *stepped.companions))
            stepped = stepped._replace(layers=own, companions=tuple(others))
        return build_frame(actor, stepped, float(time))

    def catch_up(self, time: float, most_steps: int) -> bool:
        """Do one slice of the replay that `frame(time)` needs. True once that call would be quick."""
        return self._run.catch_up(_seconds(time), most_steps)

    def events(self, start: float, end: float) -> list[Event]:
        """Transitions, scripts, sounds, particles and commands, in the steps from `start` to `end`."""
        last = math.floor((_seconds(end) + INSTANT) * STEPS_PER_SECOND)
        steps = self._run.steps(last_step_to(_seconds(start)), last)
        return [event for _, stepped in steps for event in stepped.events]


def _seconds(time: float) -> float:
    if not 0 <= time <= LATEST:
        raise ValueError(f"a time must be 0 or more seconds, and at most {LATEST:g}, not {time}")
    return float(time)
