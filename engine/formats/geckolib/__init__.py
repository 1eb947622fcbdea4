"""What GeckoLib, and the mods built on it such as Yes Steve Model, add to Bedrock's animation files."""

import re
from collections.abc import Iterator

from ...diagnostics import Code
from ...model.action import Action, Command, Particle
from ...model.clip import Loop
from ...molang import Expression
from ..node import Node

LOOP_NAMES = {"loop": Loop.LOOP, "play_once": Loop.ONCE}

GECKOLIB_KEYS_IN_PACK = Code(
    "geckolib-keys-in-pack",
    "error",
    "the game cannot read GeckoLib's 'vector' keys; export this file as a Bedrock animation",
)

_MARKERS = ("geckolib_format_version", "azurelib_format_version")
_MOD_WORDS = ("ysm.", "ctrl.", "tlm.", '"vector"', '"play_once"')
_IN_A_MOD = re.compile(r"(?:^|/)assets/[^/]+/(?:geckolib/)?animations/")
_VECTOR_KEY = re.compile(r'"vector"\s*:\s*\[')
_ASSIGNMENT = re.compile(r"\b(?:v|variable|t|temp)\.[\w.]+\s*=(?!=)", re.IGNORECASE)


def in_its_dialect(document: Node) -> Node:
    """The document under a mod's rules, if it is a mod's. Inside a Bedrock pack the game's rules hold."""
    if document.value.get("animations") is None and document.value.get("animation_controllers") is None:
        return document
    file, reading = document.source.file, document.reading
    if not _looks_like_a_mods(document):
        return document
    if _is_in_pack(document):
        if _VECTOR_KEY.search(file.text):
            document["animations"].report(GECKOLIB_KEYS_IN_PACK)
        return document
    rules = reading.rules._replace(open_names=True, geckolib_math=True)
    return Node(document.value, document.source, reading._replace(rules=rules))


def read_instructions(node: Node) -> Iterator[Action]:
    """A timeline entry is any text, for the mod's own code. What assigns a variable is run as Molang."""
    for line in node.one_or_many():
        if script := _script(line):
            yield script
        elif text := (line.text() or "").strip():
            yield Command(text, line.source)


def read_mod_particles(node: Node) -> Iterator[Action]:
    for item in node.objects():
        if effect := item["effect"].text():
            yield Particle(
                effect, item.source, item["locator"].text() or None, _script(item["pre_effect_script"])
            )


def _script(line: Node) -> Expression | None:
    return line.molang() if isinstance(line.value, str) and _ASSIGNMENT.search(line.value) else None


def _looks_like_a_mods(document: Node) -> bool:
    file = document.source.file
    path = file.posix_path
    if any(marker in document.value for marker in _MARKERS) or _IN_A_MOD.search(path):
        return True
    if any(word in file.text for word in _MOD_WORDS):
        return True
    may_be_listed = path.endswith(f"/animations/{file.name}") and not _is_in_pack(document)
    return may_be_listed and document.reading.neighbours.at(file, "../ysm.json") is not None


def _is_in_pack(document: Node) -> bool:
    """A manifest lies beside the folder in which the game would look for this file."""
    file = document.source.file
    folders = reversed(file.posix_path.lower().split("/")[:-1])
    return document.reading.has_manifest or any(
        document.reading.neighbours.at(file, "../" * depth + name)
        for depth, folder in enumerate(folders, 1)
        if folder in ("animations", "animation_controllers")
        for name in ("manifest.json", "pack_manifest.json")
    )
