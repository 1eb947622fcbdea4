"""Animation files, with every spelling of a bone's channel and of a key."""

from collections.abc import Iterator
from functools import partial
from operator import itemgetter

from ...diagnostics import Code
from ...language import tr
from ...model.clip import (
    Axis,
    Channel,
    Clip,
    ClipBone,
    Cue,
    Easing,
    Interpolation,
    Keys,
    Loop,
    Track,
    Turns,
    Vector,
)
from ...molang import Expression
from ...molang.values import LARGEST
from ..entry import Entry, Find, Kind
from ..geckolib import LOOP_NAMES, read_instructions, read_mod_particles
from ..geckolib.easings import read_easing
from ..node import Node, as_number
from .actions import read_lines, read_particles, read_sounds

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
            yield Entry(Kind.CLIP, identifier, node.source, build, bone_names=_bone_names(node))


def _bone_names(node: Node) -> tuple[str, ...]:
    bones = node["bones"].value
    return tuple(dict.fromkeys(map(str.lower, bones))) if isinstance(bones, dict) else ()


def _build(identifier: str, node: Node, _: Find) -> Clip:
    bones = [(name, bone) for name, bone in node["bones"].members() if bone.is_object()]
    tracks = tuple(track for name, bone in bones for track in bone.reused(partial(_tracks, name, bone)))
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
        has_game_rules=not node.reading.rules.open_names,
    )


def _unless_blank(node: Node) -> Node:
    """Editors write "" for a field that was left empty."""
    return Node(None, node.source, node.reading) if node.value == "" else node


def _tracks(name: str, bone: Node) -> list[Track]:
    channels = ((_CHANNELS[key], node) for key, node in bone.members() if key in _CHANNELS)
    return [
        Track(name, channel, motion, node.source)
        for channel, node in channels
        if (motion := read_motion(node, channel))
    ]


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


BAD_KEY_TIME = Code("bad-key-time", "error", "the time '{time}' is not a number of seconds")

_LERP_MODES = {"linear": Interpolation.LINEAR, "catmullrom": Interpolation.CATMULL_ROM}
_AXES = {"x": 0, "y": 1, "z": 2}
_KEY_FIELDS = frozenset(("pre", "post", "value", "vector"))
_SKIPPED_BY_GECKOLIB = frozenset(("easing", "easingArgs", "lerp_mode"))
"""Its exporter can leave these among the times."""

_Key = tuple[float, Vector, Vector, bool, Interpolation, Easing | None, bool]
"""It ends with whether only `post` is written."""


def read_motion(node: Node, channel: Channel) -> Vector | Keys | Turns | None:
    match node.value:
        case dict() if _KEY_FIELDS.isdisjoint(node.value):
            return _keys(node, channel)
        case dict():
            key = _key(node, 0.0)
            return key and key[2]
        case [dict(), *_] if channel is Channel.ROTATION:
            return _turns(node)
    return _vector(node)


def key_time(written: str, node: Node) -> float | None:
    """The seconds that an object's key stands for. `node` is its value."""
    if (time := as_number(written)) is None:
        node.report(BAD_KEY_TIME, time=written)
    return time


def _keys(node: Node, channel: Channel) -> Keys | None:
    keys: dict[float, _Key] = {}
    numeric = True
    for written, value in node.value.items():
        time = as_number(written)
        if time is not None and (key := _plain_key(value, time)):
            keys[time] = key
        elif written in _SKIPPED_BY_GECKOLIB and node.reading.rules.open_names:
            continue
        elif key_time(written, node[written]) is not None and (key := _key(node[written], time or 0.0)):
            keys[key[0]] = key
            numeric = numeric and not any(isinstance(axis, Expression) for axis in key[1] + key[2])
    if not keys:
        return None
    in_order = sorted(keys.values(), key=itemgetter(0))
    times, pre, post, jumps, interpolations, easings, only_post = zip(*in_order, strict=True)
    arrivals = () if node.reading.rules.open_names or any(easings) else pre
    if arrivals and any(only_post):
        before = (None, *interpolations)
        arrivals = tuple(
            channel.identity if lacks_pre and mode is Interpolation.LINEAR else vector
            for vector, lacks_pre, mode in zip(pre, only_post, before, strict=False)
        )
    easings = easings if any(easings) else ()
    return Keys(times, pre, post, jumps, interpolations, numeric, easings, arrivals=arrivals)


def _plain_key(value: object, time: float) -> _Key | None:
    """The two spellings that exporters write by the thousand, read without a cursor."""
    interpolation, only_post = Interpolation.LINEAR, False
    if type(value) is dict and len(value) == 2 and value.get("lerp_mode") == "catmullrom":
        value, interpolation, only_post = value.get("post"), Interpolation.CATMULL_ROM, True
    if type(value) is list and len(value) == 3:
        x, y, z = value
        if type(x) is type(y) is type(z) is float and abs(x) + abs(y) + abs(z) < LARGEST:
            vector = x, y, z
            return time, vector, vector, False, interpolation, None, only_post
    return None


def _key(node: Node, time: float) -> _Key | None:
    if not isinstance(node.value, dict):
        vector = _vector(node)
        return vector and (time, vector, vector, False, Interpolation.LINEAR, None, False)
    value = _vector(node["value"]) or _vector(node["vector"])
    pre, post = _vector(node["pre"]) or value, _vector(node["post"]) or value
    # With `vector` inside, it is a key that GeckoLib's exporter wrote.
    only_post = pre is None and not isinstance(node["post"].value, dict)
    pre, post = pre or post, post or pre
    if pre is None or post is None:
        if _KEY_FIELDS.isdisjoint(node.value):
            node.reject(tr("a value, or an object with 'pre' or 'post'"))
        return None
    return time, pre, post, _spelling(pre) != _spelling(post), *_approach(node), only_post


def _approach(key: Node) -> tuple[Interpolation, Easing | None]:
    """To GeckoLib, `easing` and `lerp_mode` are one setting."""
    mode = key["easing" if "vector" in key.value and "easing" in key.value else "lerp_mode"]
    if (interpolation := _LERP_MODES.get(str(mode.value).lower())) is not None:
        return interpolation, None
    if "vector" in key.value or key.reading.rules.open_names:
        return Interpolation.LINEAR, read_easing(mode, key["easingArgs"])
    mode.reject(tr('"linear" or "catmullrom"'))
    return Interpolation.LINEAR, None


def _spelling(vector: Vector) -> list[float | str]:
    return [axis.text if isinstance(axis, Expression) else axis for axis in vector]


def _vector(node: Node) -> Vector | None:
    """One value stands for all three axes, on every channel."""
    if isinstance(node.value, dict) and "vector" in node.value:
        node = node["vector"]
    axes = [_axis(item) for item in node.one_or_many()]
    if len(axes) == 1:
        return axes[0], axes[0], axes[0]
    if len(axes) != 3:
        node.reject(tr("one value or a list of three"))
    return (axes[0], axes[1], axes[2]) if len(axes) >= 3 else None


def _axis(node: Node) -> Axis:
    if type(node.value) is float and abs(node.value) < LARGEST:
        return node.value
    if (expression := node.molang()) is None:
        return 0.0
    fixed = expression.fixed_value
    return float(fixed) if fixed is not None and abs(fixed) < LARGEST else expression


def _turns(node: Node) -> Turns:
    steps = []
    for item in node.objects():
        for name, angle in item.members():
            if name.lower() in _AXES:
                steps.append((_AXES[name.lower()], _axis(angle)))
            else:
                item.reject(tr("objects with the key x, y or z"))
    return Turns(tuple(steps))
