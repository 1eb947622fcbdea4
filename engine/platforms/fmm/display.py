"""The Java item model beside a model, which says how it looks in the hand."""

from typing import NamedTuple

from ...diagnostics import Code, File, Problems, Source
from ...formats import Reading
from ...formats.bbmodel.document import Document, label
from ...formats.node import Node
from ...formats.tolerant_json import load_json
from ...molang.rules import OPEN
from .names import texture_file_name

BAD_DISPLAY = Code(
    "fmm-bad-display",
    "error",
    "the display model is not registered: {reason}",
    "export it from Blockbench as a Java Block/Item model",
)
DISPLAY_TEXTURE = Code(
    "fmm-display-texture",
    "warning",
    "the texture key '{key}' is no index into the model's textures, so {result}",
)


class Display(NamedTuple):
    textures: dict[str, str]
    """By key: the namespaced value as it was written, or the model's texture that replaces the value."""


def read_display(file: File, model: Document | None, problems: Problems) -> Display | None:
    if (value := load_json(file, problems)) is None:
        return None
    root = Node(value, Source(file), Reading(OPEN, problems))
    if fault := _fault(root):
        fault[0].report(BAD_DISPLAY, reason=fault[1])
        return None
    names = [texture_file_name(label(it["name"], "texture")) for it in model.textures] if model else []
    indexed, textures = {str(place): name for place, name in enumerate(names)}, {}
    for key, node in root["textures"].members():
        if ":" in node.value:
            textures[key] = node.value
            continue
        textures[key] = indexed.get(key) or next(iter(names), node.value)
        # With one texture, the fallback cannot be the wrong one.
        if model and key not in indexed and key != "particle" and len(names) != 1:
            result = f"it gets {names[0]} or another of them" if names else "it shows as missing"
            node.report(DISPLAY_TEXTURE, key=key, result=result)
    return Display(textures)


def _fault(root: Node) -> tuple[Node, str] | None:
    if not isinstance(root.value, dict):
        return root, "it is not a JSON object"
    if root["minecraft:geometry"].present:
        return root["minecraft:geometry"], "it is a Bedrock geometry"
    for key, kind, wanted in (("textures", dict, "an object"), ("elements", list, "a list")):
        if root[key].present and not isinstance(root[key].value, kind):
            return root[key], f"'{key}' is not {wanted}"
    wrong = (it for it in root["textures"].members() if not isinstance(it[1].value, str))
    return next(((node, f"the texture '{key}' is not a string") for key, node in wrong), None)
