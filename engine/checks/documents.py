"""What a file of a Bedrock pack shows by itself: its folder, its version and the names that it defines."""

from typing import Any

from ..diagnostics import Code, File, Loss, Problems, Source, nearest
from ..formats.fields import FileKind, file_kinds, kind_of
from ..formats.tolerant_json import load_json, member, members, repeated_keys
from ..language import marked, tr
from ..molang import Version, parse_version
from .blocks import check_block_boxes
from .structure import UNKNOWN_KEY, WRONG_FORMAT_VERSION, StructureChecker

REPEATED_KEY = Code(
    "repeated-key",
    "warning",
    "'{key}' is written twice in one object, and the earlier value is lost",
    "merge the two, or rename one",
    cause=("file",),
)
BAD_FORMAT_VERSION = Code(
    "bad-format-version",
    "warning",
    "'format_version' is {found}",
    'write "format_version": "{usual}"',
    cause=("found",),
)
MISSING_PREFIX = Code(
    "missing-prefix",
    "warning",
    "'{id}' does not start with '{prefix}', so the game may not load it",
    "rename it, here and where it is used",
    cause=("prefix", "file"),
)
WRONG_FOLDER = Code(
    "wrong-folder", "warning", "the game does not look for '{key}' here", "move the file to {folder}"
)

NO_DEFINITION = Code(
    "no-definition",
    "warning",
    "the game expects '{key}' in a file of this folder",
    "add it, or remove the file",
)

_OTHER_CONTENT = frozenset(("textures", "ui", "subpacks", "loot_tables", "recipes", "scripts", "texts"))
_ALWAYS_ALLOWED = ("format_version", "$schema", "debug", "use_beta_features")
_SKIPPED_MINORS = range(22, 26)
"""The game went from 1.21 to 1.26, and has counted years since."""


def check_document(name: str, file: File, problems: Problems, on_server: bool = False) -> None:
    """`name` is the file's path inside its pack. Run it after the readers, whose findings it leaves out."""
    folder, pack = name.partition("/")[0].lower(), "behaviours" if on_server else "resources"
    if file.suffix != ".json" or folder in _OTHER_CONTENT or folder.startswith("netease_"):
        return
    expected = [key for key, it in file_kinds().items() if it.folder == folder and pack in it.packs]
    # JSON of other kinds is none of our business, even when it is broken.
    document, top = load_json(file, problems if expected else Problems(), keeps=False), Source(file)
    if not isinstance(document, dict):
        return
    kinds = {
        key: kind for key, it in document.items() if isinstance(it, dict | list) and (kind := kind_of(key))
    }
    for key, kind in kinds.items():
        if folder == kind.folder and pack in kind.packs:
            _check_content(document, key, kind, top, problems)
        elif "format_version" in document:
            place = f"{kind.folder}/"
            if pack not in kind.packs:
                other = marked(
                    "{folder} of the resource pack" if on_server else "{folder} of the behaviour pack"
                )
                place = tr(other, folder=place)
            problems.report(WRONG_FOLDER.losing(Loss("definition")), top.child(key), key=key, folder=place)
    if not expected:
        return
    if not kinds:
        _report_no_definition(document, expected[0], top, problems)
    for path in repeated_keys(file.text) if kinds else ():
        # The game merges some repeated components, and most are not Bonescope's subject.
        if not on_server or "components" not in path[:2]:
            problems.report(REPEATED_KEY, top.child(*path), key=path[-1])
    if folder == "animations":
        check_channels(document.get("animations", {}), top.child("animations"), problems)


def _report_no_definition(document: dict[str, Any], wanted: str, top: Source, problems: Problems) -> None:
    slips = {key: meant for key in document if (meant := nearest(key, file_kinds()))}
    for key, meant in slips.items():
        problems.report(UNKNOWN_KEY.losing(Loss("file")), top.child(key), meant, key=key)
    if not slips and document.keys() <= {*_ALWAYS_ALLOWED}:
        problems.report(NO_DEFINITION, top, key=wanted)


def _check_content(
    document: dict[str, Any], key: str, kind: FileKind, top: Source, problems: Problems
) -> None:
    loss = kind.field.loses or Loss("value")
    version = _checked_version(
        document.get("format_version"), key, kind, top.child("format_version"), problems
    )
    _check_prefixes(document[key], kind.prefix, top.child(key), problems)
    if problems.any_within(top, ("geckolib-keys-in-pack",)):
        return
    checker = StructureChecker(top.file, version, loss, problems)
    if key != "animations" or isinstance(document[key], dict):
        checker.check(document[key], kind.field, (key,))
    if key == "minecraft:block":
        check_block_boxes(document[key], top.child(key), problems)
    if key.startswith("geometry."):
        checker.check_name(key, "geometry", (key,))
    for other in document:
        if other not in _ALWAYS_ALLOWED and kind_of(other) is None:
            checker.report_key(other, {key: kind.field}, {}, (other,))


def _checked_version(
    written: Any, key: str, kind: FileKind, at: Source, problems: Problems
) -> Version | None:
    """None for one that is wrong, which says nothing about the fields that the file may have."""
    field, usual, version = kind.field, kind.usual_version, parse_version(written)
    if written is None and field.before:  # the oldest geometries have none
        return None
    if version is None or version[0] != 1 or version[1] in _SKIPPED_MINORS or version[1] > 99:
        found = tr("missing") if written is None else tr("not a version of the game")
        loss = Loss("file", is_sure=written is None)
        problems.report(BAD_FORMAT_VERSION.losing(loss), at, found=found, usual=usual)
        return None
    if (field.since and version < field.since) or (field.before and version >= field.before):
        feature = tr("a top-level 'geometry.' key") if field.before else f"'{key}'"
        code = WRONG_FORMAT_VERSION.losing(Loss("file", is_sure=False))
        problems.report(code, at, feature=feature, version=written, usual=usual)
        return None
    return version


def _check_prefixes(value: Any, prefix: str, at: Source, problems: Problems) -> None:
    named = [(name, at.child(name)) for name, _ in members(value)]
    if isinstance(value, list):
        names = (member(member(item, "description"), "identifier") for item in value)
        named = [(name, at.child(place, "description", "identifier")) for place, name in enumerate(names)]
    for name, source in named:
        if isinstance(name, str) and not name.lower().startswith(prefix):
            problems.report(MISSING_PREFIX, source, id=name, prefix=prefix)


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
