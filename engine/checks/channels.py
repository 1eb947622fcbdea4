"""Spellings in an animation file that load here, but do not do in the game what they seem to."""

from typing import Any

from ..diagnostics import Code, Problems, Source
from ..formats.tolerant_json import member, members

NO_ANIMATIONS = Code(
    "animations-not-named",
    "error",
    "'animations' must be an object with each animation under its identifier; nothing here is loaded",
)
KEYFRAME_VALUE = Code(
    "keyframe-value",
    "warning",
    "a keyframe has no 'value' in the game, which probably rejects it",
    "write 'post', or the list alone",
    cause=("file",),
)
LONE_VALUE = Code(
    "lone-value",
    "warning",
    "a single value sets the {channel} on all three axes, not just x",
    "write [x, y, z]",
    cause=("file",),
)


def check_channels(clips: Any, at: Source, problems: Problems) -> None:
    """`clips` is the value of the file's `animations`."""
    # The reader lets this pass, since outside a pack other kinds of JSON have such a key too.
    if not isinstance(clips, dict):
        problems.report(NO_ANIMATIONS, at)
    for identifier, clip in members(clips):
        for name, bone in members(member(clip, "bones")):
            for channel in ("rotation", "position", "scale"):
                written = member(bone, channel)
                for time, value in written.items() if type(written) is dict else [(None, written)]:
                    if type(value) is list and len(value) == 3 and time != "value":
                        continue
                    path = (identifier, "bones", name, channel, *([] if time is None else [time]))
                    if time == "value" or member(value, "value") is not None:
                        problems.report(KEYFRAME_VALUE, at.child(*path))
                    elif channel != "scale" and time != "lerp_mode" and _is_lone(value):
                        problems.report(LONE_VALUE, at.child(*path), channel=channel)


def _is_lone(value: Any) -> bool:
    """0 and `-this` are meant for all three axes."""
    if type(value) is list and len(value) == 1:
        value = value[0]
    if isinstance(value, str):
        return "this" not in value.lower() and value.strip(" 0.") != ""
    return isinstance(value, float) and value != 0
