"""The animations that entries can play, and their short names."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from ...diagnostics import Code, File, Problems, Source
from ...formats import Entry, Kind, Reading
from ...formats.bbmodel import list_bbmodel
from ...formats.bedrock import list_bedrock
from ...model.clip import TICKS_PER_SECOND, Clip, Interpolation, Keys, Loop, Track, Vector
from ...model.entity import Reference
from ...model.geometry import Geometry
from ...molang import Expression
from ...project.files.disk import Tree
from ...runtime.client.curves import ON_KEY, keys_in_force
from .paths import Content
from .resources import FoundFile

ACTIONS_FOLDER = "actions/animations/"


class Clips:
    """This lists animations by their file, since many a file has an `idle`."""

    def __init__(self, plugin: Tree, reading: Reading) -> None:
        self._plugin, self._reading = plugin, reading
        self.listed: dict[File, list[Entry]] = {}
        self.projects: set[File] = set()
        """The files that are Blockbench projects, whatever they are called."""

    def of(self, found: FoundFile) -> list[Entry]:
        file = found.file
        if file not in self.listed:
            if found.content is Content.BBMODEL:
                self.projects.add(file)
                entries = [it for model in list_bbmodel(file, self._reading) for it in model.stored]
            else:
                entries = list_bedrock(file, self._reading) if found.content is Content.ANIMATION else ()
            self.listed.setdefault(file, [it for it in entries if it.kind is Kind.CLIP])
        return self.listed[file]

    @cached_property
    def actions(self) -> list[Entry]:
        """The action library's."""
        files = (it for name, it in self._plugin.items() if name.startswith(ACTIONS_FOLDER))
        return [
            clip for it in files if it.suffix == ".json" for clip in self.of(FoundFile(it, Content.ANIMATION))
        ]

    def actions_for(self, geometry: Geometry) -> list[Entry]:
        """Those that find at least half of their bones in it."""
        own = {bone.name.lower() for bone in geometry.bones}
        return [
            it for it in self.actions if (moved := set(it.bone_names)) and 2 * len(moved & own) >= len(moved)
        ]


class Animations(dict[str, Reference]):
    """This maps short names to clips. A short name is the last dotted part, where that is free."""

    def __init__(self, clips: Sequence[Entry]) -> None:
        super().__init__()
        exact = {clip.id.lower() for clip in clips}
        for clip in clips:
            last = clip.id.rpartition(".")[2]
            short = last if last and last.lower() not in exact and last.lower() not in self else clip.id
            at = Source(clip.source.file, (short,), (1, 1))
            self.setdefault(short.lower(), Reference(clip.id, at))

    def get(self, name: str, default: None = None) -> Reference | None:  # pyright: ignore[reportIncompatibleMethodOverride]
        by_identifier = (it for it in self.values() if it.target.lower() == name)
        return super().get(name) or next(by_identifier, default)

    def name_of(self, clip: Entry) -> str:
        found = (
            short for short, it in self.items() if (it.target, it.source.file) == (clip.id, clip.source.file)
        )
        return next(found, clip.id)


def clip_called(name: str, clips: Iterable[Entry]) -> Entry | None:
    """By its exact name, or else by its last dotted part."""
    fitting = [it for it in clips if name in (it.id, it.id.rpartition(".")[2])]
    return min(fitting, key=lambda it: it.id != name, default=None)


MOST_SAMPLES = 100_000
"""For one clip. Curves beyond that stay curves."""

NOT_NUMERIC = Code(
    "chaengine-not-numeric",
    "warning",
    "in {animation}, the {channel} of {bone} is '{value}'; the client reads only numbers, so it plays as 0",
    "bake it into keys",
    cause=("file", "animation"),
)

_CURVES = (Interpolation.CATMULL_ROM, Interpolation.BEZIER)


def at_twenty_hertz(clip: Clip, problems: Problems) -> Clip:
    """The clip as the mod plays it, which is also without Bedrock's rules for keys."""
    tracks, budget = [], MOST_SAMPLES
    for track in clip.tracks:
        if isinstance(track.motion, Keys):
            keys = _numeric(clip, track, track.motion, problems)
            keys = replace(keys, arrivals=()) if keys.arrivals else keys
            curved = {start for start in range(len(keys.times) - 1) if _is_curved(keys, start)}
            cost = sum(keys.times[start + 1] - keys.times[start] for start in curved) * TICKS_PER_SECOND
            if curved and cost <= budget:
                keys, budget = _sampled(keys, curved, clip.loop is Loop.LOOP), budget - cost
            track = track if keys is track.motion else replace(track, motion=keys)
        tracks.append(track)
    is_same = all(new is old for new, old in zip(tracks, clip.tracks, strict=True))
    is_same = is_same and not clip.has_game_rules
    return clip if is_same else replace(clip, tracks=tuple(tracks), has_game_rules=False)


def _numeric(clip: Clip, track: Track, keys: Keys, problems: Problems) -> Keys:
    def number(value: float | Expression) -> float:
        if not isinstance(value, Expression):
            return value
        at, channel = value.source or track.source, track.channel.key
        problems.report(
            NOT_NUMERIC, at, animation=clip.id, channel=channel, bone=track.bone, value=value.text
        )
        return 0.0

    def numbers(vectors: tuple[Vector, ...]) -> tuple[Vector, ...]:
        return tuple((number(x), number(y), number(z)) for x, y, z in vectors)

    return (
        keys if keys.numeric else replace(keys, pre=numbers(keys.pre), post=numbers(keys.post), numeric=True)
    )


def _is_curved(keys: Keys, start: int) -> bool:
    if keys.interpolations[start] is Interpolation.STEP:
        return False
    is_eased = bool(keys.easings and keys.easings[start + 1])
    return is_eased or any(it in _CURVES for it in keys.interpolations[start : start + 2])


def _sampled(keys: Keys, curved: set[int], loops: bool) -> Keys:
    """The author's keys stay, and each curve between two of them gets a key on every tick."""
    rows: list[tuple[float, Vector, Vector, bool, Interpolation]] = []
    for index, (time, following) in enumerate(itertools.pairwise((*keys.times, math.inf))):
        is_held = keys.interpolations[index] is Interpolation.STEP
        onwards = Interpolation.STEP if is_held else Interpolation.LINEAR
        rows.append((time, keys.pre[index], keys.post[index], keys.jumps[index], onwards))
        if index in curved:
            first = math.floor((time + 2 * ON_KEY) * TICKS_PER_SECOND) + 1
            end = math.ceil((following - 2 * ON_KEY) * TICKS_PER_SECOND)
            for tick in range(first, end):
                value = _value_at(keys, tick / TICKS_PER_SECOND, loops)
                rows.append((tick / TICKS_PER_SECOND, value, value, False, Interpolation.LINEAR))
    times, pre, post, jumps, interpolations = zip(*rows, strict=True)
    return Keys(times, pre, post, jumps, interpolations, numeric=True, signs=keys.signs)


def _value_at(keys: Keys, time: float, loops: bool) -> Vector:
    force = keys_in_force(keys, time, loops)
    axes = (
        [it for it in axis if not isinstance(it, Expression)] for axis in zip(*force.vectors, strict=True)
    )
    x, y, z = (force.value(axis, points) for axis, points in enumerate(axes))
    return x, y, z
