"""One animation. Its numbers keep the signs of a Bedrock animation file."""

import enum
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..diagnostics import Source
from ..molang import Expression
from ..molang.expression import queries_of
from .action import Action, scripts_among
from .space import ORIGIN, Floats, Vec3

Axis = float | Expression
Vector = tuple[Axis, Axis, Axis]

TICKS_PER_SECOND = 20
"""The pace of a server, in both editions of the game."""
_EASING_SAMPLES = 2201  # lands on every corner of the bounce curves


class Channel(enum.IntEnum):
    """A channel is one of the three things that a clip can change about a bone."""

    ROTATION = 0
    POSITION = 1
    SCALE = 2

    @property
    def key(self) -> str:
        """Its name in a file."""
        return self.name.lower()

    @property
    def identity(self) -> Vec3:
        """The value that changes nothing."""
        return (1.0, 1.0, 1.0) if self is Channel.SCALE else ORIGIN


class Loop(enum.Enum):
    """This says what a clip does when it reaches its end."""

    ONCE = "once"
    LOOP = "loop"
    HOLD = "hold"


class Interpolation(enum.IntEnum):
    """This says how a value gets from one key to the next."""

    LINEAR = 0
    CATMULL_ROM = 1
    STEP = 2
    BEZIER = 3


class Handles(NamedTuple):
    """These are a key's Bezier handles, for each axis, in seconds and in value from the key."""

    left_time: Vec3 = (-0.1, -0.1, -0.1)
    left_value: Vec3 = ORIGIN
    right_time: Vec3 = (0.1, 0.1, 0.1)
    right_value: Vec3 = ORIGIN


@dataclass(frozen=True, eq=False)
class Easing:
    """An easing turns the fraction of a segment's time into the fraction of its way, along straight lines."""

    times: Floats
    """From 0 to 1, never falling. A time that is there twice is a jump."""
    ways: Floats

    @classmethod
    def of(cls, curve: Callable[[float], float]) -> "Easing":
        """Takes a millisecond, so share the result among keys."""
        times = np.linspace(0.0, 1.0, _EASING_SAMPLES)
        return cls(times, np.array([curve(time) for time in times.tolist()], float))

    def at(self, fraction: float) -> float:
        return float(np.interp(fraction, self.times, self.ways))


@dataclass(frozen=True, slots=True)
class Keys:
    """These parallel tuples have an item for each key: at least one, in order of time, no time twice."""

    times: tuple[float, ...]
    pre: tuple[Vector, ...]
    """The value arrived at."""
    post: tuple[Vector, ...]
    """The value left from."""
    jumps: tuple[bool, ...]
    """Whether the key has two values, which also cuts a spline there."""
    interpolations: tuple[Interpolation, ...]
    numeric: bool
    """No value is an expression."""
    easings: tuple[Easing | None, ...] = ()
    """For the segment that arrives at each key. Empty where none has one."""
    handles: tuple[Handles, ...] = ()
    """Needed only where some key is a Bezier key."""
    signs: Vec3 = (1.0, 1.0, 1.0)
    """Values are as their author wrote them. Multiplying by these gives them a Bedrock file's signs."""
    arrivals: tuple[Vector, ...] = ()
    """Only under the game's rules: what the segment before each key heads for, which may not be `pre`.

    There a key's interpolation governs only the segment after it, and a time on a key gives `post`.
    """


@dataclass(frozen=True, slots=True)
class Turns:
    """This is a rotation written as a list of single-axis turns, the first one outermost."""

    steps: tuple[tuple[int, Axis], ...]


@dataclass(frozen=True, slots=True)
class Track:
    """A track is what a clip does to one channel of one bone."""

    bone: str
    channel: Channel
    motion: Vector | Keys | Turns
    source: Source
    key_sources: tuple[Source, ...] = ()
    """For a file that lists its keys, and does not name them by their times."""

    def source_at(self, time: float) -> Source:
        """Where the key at one of its times is written."""
        if (
            self.key_sources
            and isinstance(self.motion, Keys)
            and len(self.motion.times) == len(self.key_sources)
        ):
            return self.key_sources[self.motion.times.index(time)]
        return self.source.key_at(time)

    def expressions(self) -> Iterator[Expression]:
        match self.motion:
            case Keys(numeric=True):
                values = ()
            case Keys(pre=pre, post=post):
                values = (value for vector in (*pre, *post) for value in vector)
            case Turns(steps):
                values = (value for _, value in steps)
            case vector:
                values = vector
        return (value for value in values if isinstance(value, Expression))


class ClipBone(NamedTuple):
    """This names a bone that a clip animates."""

    name: str
    source: Source
    turns_with_entity: bool = False
    """`relative_to`: its rotation is taken in the entity's space, not its parent's."""


class Cue(NamedTuple):
    """A cue is an action that a clip sets off at a time."""

    time: float
    action: Action


@dataclass(frozen=True, eq=False)
class Clip:
    """A clip is one animation: tracks that move bones, and cues that set actions off."""

    id: str
    source: Source
    length: float
    """Seconds. With 0 the clock never wraps or stops."""
    loop: Loop = Loop.ONCE
    bones: tuple[ClipBone, ...] = ()
    tracks: tuple[Track, ...] = ()
    """In the order written."""
    cues: tuple[Cue, ...] = ()
    """In order of time."""
    time_update: Expression | None = None
    start_delay: Expression | None = None
    loop_delay: Expression | None = None
    blend_weight: Expression | None = None
    overrides_previous: bool = False
    has_game_rules: bool = False
    """It comes from a Bedrock file. Other files keep identity channels, and fire keys at a loop's end."""

    @cached_property
    def overridden_bones(self) -> tuple[ClipBone, ...]:
        """Those that it puts back to rest before it adds to them."""
        return self._with_a_track(self.bones if self.overrides_previous else (), set(Channel))

    @cached_property
    def relative_bones(self) -> tuple[ClipBone, ...]:
        """Those whose `relative_to` takes effect."""
        return self._with_a_track(tuple(it for it in self.bones if it.turns_with_entity), {Channel.ROTATION})

    def _with_a_track(self, bones: tuple[ClipBone, ...], channels: set[Channel]) -> tuple[ClipBone, ...]:
        if not (bones and self.has_game_rules):
            return bones
        moved = {it.bone for it in self.tracks if it.channel in channels and it.motion != it.channel.identity}
        return tuple(bone for bone in bones if bone.name in moved)

    @cached_property
    def live_cues(self) -> tuple[Cue, ...]:
        """Those that can fire. The game's loop has begun again by the time that it reaches its length."""
        wraps = self.has_game_rules and self.loop is Loop.LOOP and self.length > 0
        return tuple(cue for cue in self.cues if not wraps or cue.time < self.length)

    @cached_property
    def track_expressions(self) -> tuple[Expression, ...]:
        return tuple(dict.fromkeys(found for track in self.tracks for found in track.expressions()))

    @cached_property
    def key_times(self) -> tuple[float, ...]:
        """Every time at which some track has a key, in order."""
        keyed = (track.motion for track in self.tracks if isinstance(track.motion, Keys))
        return tuple(sorted({time for keys in keyed for time in keys.times}))

    def actions(self) -> Iterator[Action]:
        return (cue.action for cue in self.cues)

    @cached_property
    def queries(self) -> frozenset[str]:
        return queries_of(self.expressions())

    def expressions(self) -> Iterator[Expression]:
        """All that run among the entity's variables."""
        yield from filter(None, (self.time_update, self.start_delay, self.loop_delay, self.blend_weight))
        yield from scripts_among(self.actions())
        yield from self.track_expressions
