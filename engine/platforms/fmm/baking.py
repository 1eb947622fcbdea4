"""An animation as the server bakes it: one value a tick, by its own curves, with no Molang."""

import itertools
import math
from collections.abc import Callable, Sequence

import numpy as np

from ...diagnostics import Code, Source
from ...formats.bbmodel.animators import BoneAnimator, Keyframe, read_animators
from ...formats.bbmodel.clips import cues_of
from ...formats.bbmodel.document import label
from ...formats.node import Node, as_number
from ...model.action import Particle
from ...model.clip import TICKS_PER_SECOND, Channel, Clip, ClipBone, Cue, Interpolation, Keys, Loop, Track
from ...model.space import ANGLE_SIGNS, POINT_SIGNS, Floats, Vec3, euler_angles, rotations
from .ik import Chain
from .layout import HITBOX, LOOPING_STATES, STATES
from .rig import ServerRig

NOT_A_NUMBER = Code(
    "fmm-key-not-a-number",
    "warning",
    "in {animation}, the {channel} of {bone} at {time} s is '{value}', which the server reads as 0",
    "it runs no Molang, so bake the motion into numbers",
    cause=("file", "animation"),
)
CUT_SHORT = Code("fmm-cut-short", "note", "{animation} is so long that only its first {seconds} s are shown")

MOST_TICKS = 12_000
MOST_VALUES = 1_000_000
"""Ticks times tracks."""

_CURVES: dict[str, Callable[[Floats], Floats]] = {
    "catmullrom": lambda t: t * t * (3 - 2 * t),
    "bezier": lambda t: 3 * (1 - t) * t * (0.42 * (1 - t) + 0.58 * t) + t**3,
    "step": lambda t: np.where(t < 0.5, 0.0, 1.0),
}


def tick_of(seconds: float) -> int:
    return math.floor(seconds * TICKS_PER_SECOND + 1e-9)


def ticks_in(animation: Node) -> int:
    return max(tick_of(animation["length"].number()), 0)


def keys_of(animator: BoneAnimator, channel: Channel) -> list[Keyframe]:
    return [it for it in animator.keyframes if it.channel == channel.key]


def baked_clip(rig: ServerRig, chains: Sequence[Chain], name: str) -> Clip:
    node = rig.document.animations[name]
    keyed = {
        (rig.animated[animator.name], channel): (keys, animator)
        for animator in read_animators(node)
        if not animator.is_effects and animator.name in rig.animated and animator.name.lower() != HITBOX
        for channel in Channel
        if (keys := keys_of(animator, channel))
    }
    count = min(ticks_in(node), MOST_TICKS, MOST_VALUES // max(len(keyed), 1))
    if count < ticks_in(node):
        node["length"].report(CUT_SHORT, animation=name, seconds=f"{count / TICKS_PER_SECOND:g}")

    frames: dict[tuple[str, Channel], tuple[Floats, Source]] = {}
    for (bone, channel), (keys, animator) in keyed.items():
        written = np.array([_vector(it, channel, name, animator.name) for it in keys])
        values = written * rig.document.key_signs(channel)
        frames[bone, channel] = _sampled(keys, values, count, channel), keys[0].node.source
    for chain in chains if count else ():
        if driver := frames.get((rig.animated[chain.null], Channel.POSITION)):
            turns = chain.turns(driver[0] * POINT_SIGNS) * ANGLE_SIGNS
            for place, bone in enumerate(chain.bones):
                frames[rig.names[bone], Channel.ROTATION] = turns[:, place], driver[1]

    for bone, group in zip(rig.names, rig.groups, strict=False):
        rest = group.node["rotation"].vector((0.0, 0.0, 0.0))
        if count and any(rest) and (turning := frames.get((bone, Channel.ROTATION))):
            frames[bone, Channel.ROTATION] = _after_rest(turning[0], rest), turning[1]

    tracks = [Track(*key, _stepped(values), source) for key, (values, source) in frames.items() if count]
    return Clip(
        id=name,
        source=node.source,
        length=count / TICKS_PER_SECOND,
        loop=Loop.LOOP if _loops(node) else Loop.HOLD,
        bones=tuple({it.bone: ClipBone(it.bone, it.source) for it in tracks}.values()),
        tracks=tuple(tracks),
        cues=particle_cues(node),
    )


def particle_cues(animation: Node) -> tuple[Cue, ...]:
    """The plug-in's notes promise them without giving rules, so they are taken to play as in the editor."""
    cues = (cue for animator in read_animators(animation, only_effects=True) for cue in cues_of(animator))
    return tuple(sorted((it for it in cues if isinstance(it.action, Particle)), key=lambda it: it.time))


def _loops(animation: Node) -> bool:
    """Whether any other name loops is up to its caller, for whom the file's setting stands in."""
    name = label(animation["name"])
    return name in LOOPING_STATES if name in STATES else animation["loop"].value in ("loop", True)


def value_of(node: Node, channel: Channel) -> float | None:
    """One axis of a data point. None for what is no number, which the server reads as 0."""
    if not node.present or not str(node.value).strip():
        return float(channel is Channel.SCALE)
    return as_number(node.value)


def _vector(key: Keyframe, channel: Channel, animation: str, bone: str) -> list[float]:
    """Of the first data point only."""

    def number(node: Node) -> float:
        if (found := value_of(node, channel)) is not None:
            return found
        time, value = f"{key.time:g}", " ".join(str(node.value).split())
        node.report(NOT_A_NUMBER, animation=animation, channel=key.channel, bone=bone, time=time, value=value)
        return 0.0

    return [number(key.points[0][axis]) for axis in "xyz"]


def _sampled(keys: list[Keyframe], values: Floats, count: int, channel: Channel) -> Floats:
    """(count, 3). A segment follows its later key's curve, and arrives one tick early."""
    ticks, frames = [tick_of(it.time) for it in keys], np.ones((count, 3))
    if channel is Channel.ROTATION:  # A key past the end is moved to the end.
        ticks = [min(it, count) for it in ticks]
    if channel is not Channel.SCALE:
        frames[:] = values[0]
        frames[min(max(ticks[-1], 0), count) :] = values[-1] * (
            ticks[-1] != count - 1
        )  # The final tick's key is lost.
    for later, (start, end) in enumerate(itertools.pairwise(ticks), 1):
        low, high = max(start, 0), min(end, count)
        if low < high:
            # Keys one tick apart show the earlier one.
            way = (np.arange(low, high, dtype=np.float64) - start) / float(max(end - start - 1, 1))
            if curve := _CURVES.get(keys[later].interpolation):
                way = curve(way)
            frames[low:high] = values[later - 1] + way[:, None] * (values[later] - values[later - 1])
    return np.where(frames == -1, 1.0, frames) if channel is Channel.SCALE else frames


def _after_rest(keyed: Floats, rest: Vec3) -> Floats:
    """(n, 3): what to add to a bone's rest angles. The editor adds a key's, but the server turns twice."""
    distinct, which = np.unique(keyed * ANGLE_SIGNS, axis=0, return_inverse=True)
    turns = zip(rotations(rest)[0] @ rotations(distinct), distinct, strict=True)
    angles = np.array([euler_angles(turn, near=key + rest) for turn, key in turns])
    return ((angles - rest) * ANGLE_SIGNS)[which.reshape(-1)]


def _stepped(frames: Floats) -> Keys:
    """A key for each tick in which the value changes."""
    ticks = np.flatnonzero([True, *(frames[1:] != frames[:-1]).any(axis=1)])
    values = tuple((x, y, z) for x, y, z in frames[ticks].tolist())
    times, size = tuple((ticks / TICKS_PER_SECOND).tolist()), len(ticks)
    return Keys(times, values, values, (False,) * size, (Interpolation.STEP,) * size, numeric=True)
