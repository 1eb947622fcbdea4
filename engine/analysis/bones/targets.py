"""Which value of which file a drag of a bone changes, and which bones have a trial already."""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from ...diagnostics import Problems, Source
from ...formats import Reading
from ...formats.bbmodel.document import Document
from ...formats.node import Node
from ...formats.tolerant_json import value_at
from ...model.clip import Channel, Clip, Loop
from ...model.space import ANGLE_SIGNS, ORIGIN, POINT_SIGNS, Vec3
from ...molang import OPEN, Text
from ...runtime.client.curves import ON_KEY
from ...runtime.client.layers import ClipLayer, NodeKey, clip_layers, node_key
from ...runtime.frame import Frame, Posed
from ...scene.spec import HANDS, Trial
from .contributions import tracks_on
from .nudging import nudged
from .rigs import BoneRef, find_bone, rigs_of
from .written import (
    WrittenAxis,
    WrittenVector,
    keys_around,
    written_keys,
    written_pivot,
    written_rest_rotation,
)

Changes = list[tuple[Source, Any]]

MODEL: NodeKey = "", ""
"""In place of a clip, it stands for the model's own pivot and rest rotation."""


class TriableFiles(Protocol):
    """These are the files of a project, as far as a gizmo must know them."""

    def can_try(self, source: Source) -> bool: ...

    def is_own(self, source: Source) -> bool: ...

    def changed(
        self, trials: Sequence[Trial], changes: Iterable[tuple[Source, Any]]
    ) -> tuple[Trial, ...]: ...


class GizmoTarget(NamedTuple):
    """A target is the three values in a file that a drag of one bone changes."""

    channel: Channel
    vector: WrittenVector
    signs: Vec3
    """They turn the file's numbers into those of model space."""
    layer: ClipLayer | None = None
    """None for the model's pivot or rest rotation."""
    is_new: bool = False
    """The clip has no such channel yet."""
    animator: dict[str, Any] | None = None
    """For a new channel of a Blockbench project: what holds the bone's keys, as it is so far."""
    other_end: WrittenVector | None = None
    """For the first or last key of a closed loop: the other, which changes with it."""

    @property
    def clip_key(self) -> NodeKey:
        return node_key(self.layer.node) if self.layer else MODEL

    @property
    def field(self) -> str:
        """What the file calls it."""
        return self.channel.key if self.layer else str(self.vector.source.path[-1])

    def changes(self, axes: Sequence[WrittenAxis]) -> Changes:
        if (other := self.other_end) is not None:
            moved = zip(axes, self.vector.axes, other.axes, strict=True)
            own = [new if it == old else nudged(new, float(it) - float(old)) for new, old, it in moved]
            return [*self.vector.changes(axes), *other.changes(own)]
        if self.animator is None:
            return self.vector.changes(axes)
        point = dict(zip("xyz", axes, strict=True))
        key = {"channel": self.channel.key, "data_points": [point], "time": 0, "interpolation": "linear"}
        keys = [*old, key] if isinstance(old := self.animator.get("keyframes"), list) else [key]
        return [(self.vector.source, self.animator | {"keyframes": keys})]

    def seconds_to_key(self) -> float | None:
        """Of the run, at the clip's present pace. None on the key, and where its clock never gets there."""
        layer, time = self.layer, self.vector.time
        if layer is None or time is None or not layer.rate or abs(time - layer.time) <= ON_KEY:
            return None
        clip = layer.node.clip
        if clip.loop is Loop.LOOP and time == clip.length:
            time -= ON_KEY / 2  # At its very end, a loop has begun again.
        return (time - layer.time) / layer.rate if 0 <= time <= clip.length else None


class BoneValues:
    """This lists the values in files that could move or turn one bone in one frame."""

    def __init__(self, frame: Frame, posed: Posed, bone: int, channel: Channel, files: TriableFiles) -> None:
        self._geometry, self._index, self._channel, self._files = posed.geometry, bone, channel, files
        self._bone = posed.geometry.bones[bone]
        playing = sorted(_playing(frame, posed), key=lambda it: it[1] * abs(it[0].weight))
        strongest = {node_key(layer.node): layer for layer, _ in playing}
        in_order = dict.fromkeys(node_key(layer.node) for layer, _ in _playing(frame, posed))
        self.clips = [strongest[it] for it in in_order if files.can_try(strongest[it].node.clip.source)]
        """Those that play on its actor and that a file holds, in the order in which they are applied."""

    def ranked(self, selected: NodeKey | None) -> list[ClipLayer]:
        """The selected clip if it moves the bone, then the last that does, with the user's own first."""

        def rank(layer: ClipLayer) -> tuple[bool, ...]:
            clip = layer.node.clip
            channels = tracks_on(clip, self._geometry, self._index).keys() - {Channel.SCALE}
            is_own = self._files.is_own(clip.source)
            if channels:
                return True, node_key(layer.node) == selected, is_own, self._channel in channels
            # A new bone is best off in a clip that overrides nothing, lasts, and poses other bones.
            lasts = clip.loop is not Loop.ONCE or not clip.length
            poses = any(it.channel is not Channel.SCALE for it in clip.tracks)
            return False, is_own, not clip.overrides_previous, lasts, poses

        return sorted(self.clips, key=rank)[::-1]

    def in_clip(self, layer: ClipLayer) -> list[GizmoTarget]:
        """The keys on either side of the playhead, the nearer first. None where no numbers are written."""
        clip, channel = layer.node.clip, self._channel
        x, y, z = (a * b for a, b in zip(_key_signs(clip, channel), _model_signs(channel), strict=True))
        if track := tracks_on(clip, self._geometry, self._index).get(channel):
            keys = sorted(keys_around(track, layer.time), key=lambda it: abs((it.time or 0.0) - layer.time))
            # Which side of a jump shows at its very time depends on the format.
            jumps, every = {it.time for it in keys if it.side}, written_keys(track)
            keys += [it for it in every if it.time in jumps and it not in keys]
            ends = _ends_of_loop(clip, channel, every)
            return [GizmoTarget(channel, it, (x, y, z), layer, other_end=ends.get(it)) for it in keys]
        is_bedrock = clip.source.file.suffix == ".json"
        source, animator = (self._new_channel(clip), None) if is_bedrock else self._animator(clip)
        return (
            [GizmoTarget(channel, WrittenVector(source, ORIGIN), (x, y, z), layer, True, animator)]
            if source
            else []
        )

    def in_model(self) -> list[GizmoTarget]:
        read = written_rest_rotation if self._channel is Channel.ROTATION else written_pivot
        if (vector := read(self._bone)) is None or not self._files.can_try(vector.source):
            return []
        is_bedrock = vector.source.file.suffix == ".json"
        return [
            GizmoTarget(self._channel, vector, _model_signs(self._channel) if is_bedrock else (1.0, 1.0, 1.0))
        ]

    def _new_channel(self, clip: Clip) -> Source:
        spelt = [it.name for it in clip.bones if self._geometry.find_bone(it.name) == self._index]
        return clip.source.child("bones", [self._bone.name, *spelt][-1], self._channel.key)

    def _animator(self, clip: Clip) -> tuple[Source | None, dict[str, Any] | None]:
        """Blockbench files a bone's keys under the uuid of its group."""
        tracks = tracks_on(clip, self._geometry, self._index).values()
        keyed = (
            Source(it.source.file, it.source.path[:-2]) for it in tracks if "keyframes" in it.source.path
        )
        uuid = value_at(self._bone.source.child("uuid"))
        is_old = value_at(clip.source.child("bones")) and not value_at(clip.source.child("animators"))
        own = clip.source.child("animators", uuid) if isinstance(uuid, str) and not is_old else None
        source = next(keyed, own)
        animator = (source and value_at(source)) or {"name": self._bone.name, "type": "bone"}
        return (source, animator) if isinstance(animator, dict) else (None, None)


def is_placed_by_the_game(frame: Frame, posed: Posed) -> bool:
    """Whether it is a sprite or a block in a hand, which no clip of its own moves."""
    return any(draw.item and draw.posed is posed for draw in frame.draws)


def holding_bone(frame: Frame, ref: BoneRef) -> BoneRef | None:
    """For a bone of an attachable in a hand, the one that places the whole item. None for any other.

    That is the topmost above it that a playing clip moves, or else the topmost that is the item's own.
    """
    if (found := find_bone(frame, ref)) is None:
        return None
    (posed, bone), actor = found, frame.actors[ref.actor]
    slot = actor.values.get("context.item_slot")
    if actor.holder is None or not isinstance(slot, Text) or slot.text not in HANDS:
        return None
    bones, holder, chain = posed.geometry.bones, frame.actors[actor.holder].body.geometry, [bone]
    while (it := bones[chain[-1]]).parent >= 0 and not it.binding and holder.find_bone(it.name) is None:
        chain.append(it.parent)
    tracks = (track for layer, _ in _playing(frame, posed) for track in layer.node.clip.tracks)
    moved = {posed.geometry.find_bone(it.bone) for it in tracks if it.channel is not Channel.SCALE}
    top = bones[chain[-1]]
    is_only_a_hook = (
        len(chain) > 1 and holder.find_bone(top.name) is not None and not (top.binding or top.cubes)
    )
    return BoneRef.of(posed, next((it for it in reversed(chain) if it in moved), chain[-1 - is_only_a_hook]))


def tried_bones(frame: Frame, places: Collection[Source]) -> set[BoneRef]:
    """Those whose own fields, or whose tracks in a playing clip, lie at one of the places of trials."""
    found, files = set[BoneRef](), {it.file.path for it in places}

    def is_tried(source: Source, depth: int) -> bool:
        """The place may hold the source, or lie up to `depth` steps inside it."""
        path = source.path
        paths = (it.path for it in places if it.file.path == source.file.path)
        return any(it[: len(path)] == path[: len(it)] and len(it) <= len(path) + depth for it in paths)

    for posed in rigs_of(frame) if places else ():
        own = (it for it in posed.geometry.bones if it.source.path and it.source.file.path in files)
        found |= {BoneRef(it.name.lower(), posed.actor) for it in own if is_tried(it.source, 1)}
        clips = (it.node.clip for it, _ in _playing(frame, posed) if it.node.clip.source.file.path in files)
        for track in (track for clip in clips for track in clip.tracks):
            if track.source.path and is_tried(Source(track.source.file, track.source.path[:-1]), 9):
                found.add(BoneRef(track.bone.lower(), posed.actor))
    return found


def _ends_of_loop(
    clip: Clip, channel: Channel, keys: Sequence[WrittenVector]
) -> dict[WrittenVector, WrittenVector]:
    """The first and the last key by each other, if they give one pose. Angles may differ by whole turns."""

    def is_same(one: WrittenAxis, other: WrittenAxis) -> bool:
        if channel is not Channel.ROTATION or isinstance(one, str) or isinstance(other, str):
            return one == other
        return abs(math.remainder(one - other, 360)) < 1e-6

    if clip.loop is not Loop.LOOP or not keys:
        return {}
    # Keys may go on after the clip has ended.
    first, last = (
        keys[0],
        next((it for it in keys if abs((it.time or 0.0) - clip.length) <= ON_KEY), keys[-1]),
    )
    if first.time == last.time or first.side or last.side or (last.time or 0.0) > clip.length + ON_KEY:
        return {}
    return {first: last, last: first} if all(map(is_same, first.axes, last.axes)) else {}


def _playing(frame: Frame, posed: Posed) -> list[tuple[ClipLayer, float]]:
    return [it for it in clip_layers(frame.actors[posed.actor].layers) if not it[0].muted]


def _model_signs(channel: Channel) -> Vec3:
    return ANGLE_SIGNS if channel is Channel.ROTATION else POINT_SIGNS


def _key_signs(clip: Clip, channel: Channel) -> Vec3:
    if clip.source.file.suffix == ".json":
        return 1.0, 1.0, 1.0
    root = Source(clip.source.file)
    return Document(Node(value_at(root), root, Reading(OPEN, Problems()))).key_signs(channel)
