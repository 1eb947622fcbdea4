"""Animation files."""

from collections.abc import Iterator
from functools import partial

from ...language import tr
from ...model.clip import Channel, Clip, ClipBone, Cue, Keys, Loop, Track
from ..entry import Entry, Find, Kind
from ..geckolib import LOOP_NAMES, read_instructions, read_mod_particles
from ..node import Node
from .actions import read_lines, read_particles, read_sounds
from .tracks import key_time, read_motion

_CHANNELS = {channel.key: channel for channel in Channel}
_CUE_READERS = {"timeline": read_lines, "sound_effects": read_sounds, "particle_effects": read_particles}
_MOD_CUE_READERS = _CUE_READERS | {"timeline": read_instructions, "particle_effects": read_mod_particles}
_LOOPS = {"true": Loop.LOOP, "false": Loop.ONCE, "hold_on_last_frame": Loop.HOLD}


def list_clips(document: Node) -> Iterator[Entry]:
    if not isinstance(document["animations"].value, dict):
        return
    for identifier, node in document["animations"].members():
        if node.is_object():
            build = partial(_build, identifier, node)
            yield Entry(Kind.CLIP, identifier, node.source, build, bone_names=partial(_bone_names, node))


def _bone_names(node: Node) -> frozenset[str]:
    bones = node["bones"].value
    return frozenset(name.lower() for name in bones) if isinstance(bones, dict) else frozenset()


def _build(identifier: str, node: Node, _: Find) -> Clip:
    bones = [(name, bone) for name, bone in node["bones"].members() if bone.is_object()]
    tracks = tuple(track for name, bone in bones for track in _tracks(name, bone))
    cues = tuple(sorted(_cues(node), key=lambda cue: cue.time))
    last_times = [track.motion.times[-1] for track in tracks if isinstance(track.motion, Keys)]
    latest = max([0.0, *last_times, *(cue.time for cue in cues)])
    return Clip(
        id=identifier,
        source=node.source,
        length=max(node["animation_length"].number(latest), 0.0),
        loop=_loop(node["loop"]),
        bones=tuple(ClipBone(name, bone.source, _turns_with_entity(bone)) for name, bone in bones),
        tracks=tracks,
        cues=cues,
        time_update=_unless_blank(node["anim_time_update"]).molang(),
        start_delay=node["start_delay"].molang(),
        loop_delay=node["loop_delay"].molang(),
        blend_weight=_unless_blank(node["blend_weight"]).molang(),
        overrides_previous=node["override_previous_animation"].flag(),
    )


def _unless_blank(node: Node) -> Node:
    """Editors write "" for a field that was left empty."""
    return Node(None, node.source, node.reading) if node.value == "" else node


def _tracks(name: str, bone: Node) -> Iterator[Track]:
    for key, node in bone.members():
        if key in _CHANNELS and (motion := read_motion(node, _CHANNELS[key])):
            yield Track(name, _CHANNELS[key], motion, node.source)


def _turns_with_entity(bone: Node) -> bool:
    return "relative_to" in bone.value and bone["relative_to"]["rotation"].value == "entity"


def _cues(node: Node) -> Iterator[Cue]:
    readers = _MOD_CUE_READERS if node.reading.rules.open_names else _CUE_READERS
    for field, read in readers.items():
        for written, actions in node[field].members():
            if (time := key_time(written, actions)) is not None:
                yield from (Cue(time, action) for action in read(actions))


def _loop(node: Node) -> Loop:
    if isinstance(node.value, bool):
        return Loop.LOOP if node.value else Loop.ONCE
    if node.reading.rules.open_names and isinstance(node.value, str):
        # A mod may register loop types of its own. GeckoLib plays any that it does not know once.
        return (_LOOPS | LOOP_NAMES).get(node.value, Loop.ONCE)
    if (loop := _LOOPS.get(str(node.value))) is None:
        node.reject(tr('true, false or "hold_on_last_frame"'))
    return loop or Loop.ONCE
