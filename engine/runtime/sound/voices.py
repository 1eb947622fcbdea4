"""From the sounds that steps fire to what is heard. The speakers and films use the same arithmetic."""

import enum
import math
import random
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...language import tr
from ...model.action import Sound
from ...model.sound import CHANNELS, FULL_SCALE, SAMPLE_RATE, Pcm, Recording, Samples, SoundDefinition
from ...progress import Progress
from ...scene.steps import STEPS_PER_SECOND, last_step_to, last_whole_step
from ..client.program import Program
from ..events import Event, Fired
from ..linking import SERVER
from ..plan import Plan
from ..preview import Preview

LOUDEST = 4.0
LOWEST_PITCH, HIGHEST_PITCH = 0.05, 20.0


class MissingSound(enum.Enum):
    """This says where a sound's name led nowhere."""

    UNDECLARED = enum.auto()
    """In the entity's sound_effects."""
    UNDEFINED = enum.auto()
    """In sound_definitions.json."""
    EMPTY = enum.auto()
    """In the definition's sounds."""


class Voice(NamedTuple):
    """A voice is one firing of a sound, with the recording that was picked for it."""

    event: Fired
    name: str
    """As the key spells it."""
    heard: Recording | MissingSound
    volume: float = 1.0
    pitch: float = 1.0

    @property
    def time(self) -> float:
        return self.event.time

    @property
    def seconds(self) -> float:
        """0 for one that cannot be heard."""
        return self.heard.outline.seconds / self.pitch if isinstance(self.heard, Recording) else 0.0


class Soundtrack:
    """A soundtrack picks the recordings of a scene's sounds. Each actor's short names are its own."""

    def __init__(self, plan: Plan) -> None:
        self._seed, self._plan = plan.seed, plan
        heard = dict.fromkeys(
            it.program for name in plan.outfits for it in plan.parts(name) if it.key != SERVER
        )
        self._owners = {node: actor for actor in heard for node in (*actor.clips, *actor.controllers)}
        self._sounds = [(it, actor) for actor in heard for _, it in actor.actions() if isinstance(it, Sound)]

    @property
    def is_silent(self) -> bool:
        return not self._sounds and not self._plan.can_summon

    def load(self, progress: Progress) -> float:
        """Decode all that could be heard. Returns the most seconds that any of it rings."""
        found = (_resolve(sound, actor) for sound, actor in self._sounds)
        variants = [variant for it in found if isinstance(it, SoundDefinition) for variant in it.variants]
        longest = 0.0
        for done, variant in enumerate(variants):
            progress(done, len(variants))
            variant.recording.decode()
            longest = max(longest, variant.recording.outline.seconds / max(min(variant.pitch), LOWEST_PITCH))
        return longest

    def voices(self, events: Iterable[Event]) -> list[Voice]:
        return [
            self._voice(event, event.action, owner)
            for event in events
            if isinstance(event, Fired) and isinstance(event.action, Sound)
            # A summoned actor is linked only once it appears.
            if (owner := self._owners.get(event.by) or self._plan.linker.program_of(event.by))
        ]

    def _voice(self, event: Fired, sound: Sound, owner: Program) -> Voice:
        found = _resolve(sound, owner)
        if isinstance(found, MissingSound):
            return Voice(event, sound.effect, found)
        if not (variants := [variant for variant in found.variants if variant.weight]):
            return Voice(event, sound.effect, MissingSound.EMPTY)
        # From the seed, the step and the key alone, so that no choice depends on what was heard before.
        dice = random.Random(ascii((self._seed, round(event.time * STEPS_PER_SECOND), sound.source.path)))
        (variant,) = dice.choices(variants, [it.weight for it in variants])
        volume = min(max(dice.uniform(*variant.volume), 0.0), LOUDEST)
        pitch = min(max(dice.uniform(*variant.pitch), LOWEST_PITCH), HIGHEST_PITCH)
        return Voice(event, sound.effect, variant.recording, volume, pitch)


def _resolve(sound: Sound, actor: Program) -> SoundDefinition | MissingSound:
    if declared := actor.entity.sound_effects.get(sound.effect.lower()):
        return actor.definitions.sound(declared.target) or MissingSound.UNDEFINED
    if actor.entity.id:
        return MissingSound.UNDECLARED
    return actor.definitions.sound_beside(sound) or MissingSound.UNDEFINED


MOST_VOICES = 32
"""At once. One more silences the oldest."""


def mix_sound(preview: Preview, start: float, end: float, speed: float = 1.0) -> Samples:
    """What is heard from `start` to `end` seconds of a run, with the tails of earlier sounds.

    It is (frames, 2) at `SAMPLE_RATE`, from -1 to 1, and lasts `(end - start) / speed` seconds.
    """
    if not (0 <= start <= end < math.inf and 0 < speed < math.inf):
        text = tr(
            "sound cannot be mixed from {start} to {end} s at speed {speed}",
            start=start,
            end=end,
            speed=speed,
        )
        raise ValueError(text)
    per_second = SAMPLE_RATE / speed
    mixed = np.zeros((round((end - start) * per_second), CHANNELS), np.float32)
    track = Soundtrack(preview.plan)
    voices = [] if track.is_silent else track.voices(preview.fork().events(0.0, end))

    ringing: list[int] = []
    ends = [voice.time + voice.seconds for voice in voices]
    for place, voice in enumerate(voices):
        if voice.seconds:
            ringing = [*(other for other in ringing if ends[other] > voice.time), place]
            if len(ringing) > MOST_VOICES:
                ends[ringing.pop(0)] = voice.time
    for voice, until in zip(voices, ends, strict=True):
        if isinstance(voice.heard, Recording) and until > max(start, voice.time):
            room = mixed[: math.ceil((until - start) * per_second)]
            add_sound(room, voice.heard.decode().pcm, start - voice.time, voice.volume, voice.pitch, speed)
    return np.clip(mixed, -1.0, 1.0, out=mixed)


def add_sound(out: Samples, pcm: Pcm, age: float, volume: float, pitch: float, speed: float) -> None:
    """`out` begins `age` seconds of the run after the sound fired, or before it if that is negative."""
    stride, origin = pitch * speed, age * pitch * SAMPLE_RATE
    first = max(math.ceil(-origin / stride - 1e-6), 0)
    last = min(math.floor((len(pcm) - 1 - origin) / stride + 1e-6) + 1, len(out))
    for begin in range(first, last, SAMPLE_RATE):  # a second at a time, to bound the scratch arrays
        places = np.clip(origin + np.arange(begin, min(begin + SAMPLE_RATE, last)) * stride, 0, len(pcm) - 1)
        below = places.astype(np.intp)
        low, high = pcm[below].astype(np.float32), pcm[np.minimum(below + 1, len(pcm) - 1)]
        share = (places - below).astype(np.float32)[:, None]
        out[begin : begin + len(places)] += (low + (high - low) * share) * (volume / FULL_SCALE)


_MOST_REPLAYED = 120
"""Steps in one call. What is passed while a longer replay runs is not heard."""


class Due(NamedTuple):
    """This is a voice that has to be started."""

    voice: Voice
    age: float
    """Seconds of the run since it fired."""


class Listener:
    """A listener finds the sounds that play passes. It steps a fork, so the shown frame is not disturbed."""

    def __init__(self, preview: Preview, time: float) -> None:
        self.track = Soundtrack(preview.plan)
        self._preview, self._replay = preview, preview.replay.fork()
        self.seek(time)

    def seek(self, time: float) -> None:
        """A sound at exactly `time` is still to come."""
        self._next = self._first = last_step_to(time)
        self._latest: list[Voice] = []
        """Those of the step before `_next`."""

    def play_to(self, time: float) -> list[Due]:
        return [Due(voice, max(time - voice.time, 0.0)) for voice in self._until(last_whole_step(time))]

    def play_around(self, start: float, end: float, time: float) -> list[Due]:
        """To the end of a loop, and on from its start to `time`."""
        seam, first = last_step_to(end), last_step_to(start)
        before = self._until(seam - 1)
        # The step at the end holds a clip's last keys, and also the first ones of a lap that is not played.
        at_seam = self._until(seam)
        repeats = [it.event.action for step in (first, first + 1) for it in self._voices_of(step)]
        before += (voice for voice in at_seam if voice.event.action not in repeats)
        self.seek(start)
        return [Due(it, max(end - it.time, 0.0) + time - start) for it in before] + self.play_to(time)

    def _until(self, last: int) -> list[Voice]:
        voices: list[Voice] = []
        if self._replay.plan is not self._preview.plan:
            self._replay = self._preview.replay.fork()
            # An input that is changed during play takes effect in the step that was just heard.
            if self._next > self._first:
                heard = [voice.event for voice in self._latest]
                voices = [it for it in self._voices_of(self._next - 1) if it.event not in heard]
                self._latest += voices
        if self._next <= last and not self._replay.approach(self._next, _MOST_REPLAYED):
            self.seek((last + 1) / STEPS_PER_SECOND)
        while self._next <= last:
            self._latest = self._voices_of(self._next)
            voices += self._latest
            self._next += 1
        return voices

    def _voices_of(self, step: int) -> list[Voice]:
        is_there = self._replay.approach(step, _MOST_REPLAYED)
        return self.track.voices(self._replay.take(step)[1].events) if is_there else []
