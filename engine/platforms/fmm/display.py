"""The Java item model beside a model, which says how it looks in the hand."""

from typing import NamedTuple

from ...diagnostics import Code, File, Problems
from ...formats import Reading
from ...formats.bbmodel.document import Document, label
from ...formats.node import Node
from ...language import tr
from ...molang.rules import OPEN
from .names import texture_file_name

BAD_DISPLAY = Code(
    "fmm-bad-display",
    "error",
    "the server takes this for the display model, but {reason}",
    "export it from Blockbench as a Java Block/Item model",
)
DISPLAY_TEXTURE = Code(
    "fmm-display-texture",
    "warning",
    "the texture key '{key}' is no index into the model's textures, so the server picks one, if there is any",
    "number the keys from 0, in the order of the model's textures",
)


class Display(NamedTuple):
    textures: dict[str, str]
    """By key: the namespaced value as it was written, or the model's texture that replaces the value."""


def read_display(file: File, model: Document | None, problems: Problems) -> Display | None:
    root = Node.load(file, Reading(OPEN, problems))
    if not root.present:
        return None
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
            node.report(DISPLAY_TEXTURE, key=key)
    return Display(textures)


def _fault(root: Node) -> tuple[Node, str] | None:
    if not isinstance(root.value, dict):
        return root, tr("it is not a JSON object")
    if root["minecraft:geometry"].present:
        return root["minecraft:geometry"], tr("it is a Bedrock geometry")
    if root["textures"].present and not isinstance(root["textures"].value, dict):
        return root["textures"], tr("'textures' is not an object")
    if root["elements"].present and not isinstance(root["elements"].value, list):
        return root["elements"], tr("'elements' is not a list")
    wrong = (it for it in root["textures"].members() if not isinstance(it[1].value, str))
    return next(((node, tr("the texture '{key}' is not a string", key=key)) for key, node in wrong), None)
