"""`.material` files: `"child:parent": {changes}`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from ...diagnostics import Code, File
from ...model.material import CUT_OUT, Material
from ..entry import Entry, Find, Kind, Reading
from ..node import Node

MATERIAL_CYCLE = Code("material-cycle", "error", "the material {id} inherits from itself")
UNKNOWN_PARENT_MATERIAL = Code(
    "unknown-parent-material", "warning", "{id} inherits from {parent}, which is unknown; cut-out is assumed"
)
CUSTOM_SHADER = Code(
    "custom-shader", "warning", "{id} has a shader of its own, which is not run; cut-out is assumed"
)

_GAME_SHADERS = (
    "entity",
    "glint",
    "item_in_hand",
    "position",
    "color",
    "uv",
    "texture",
    "banner",
    "particle",
)


@dataclass(frozen=True)
class _Written:
    id: str
    parent: str
    node: Node


def list_materials(file: File, reading: Reading) -> Iterator[Entry]:
    document = Node.load(file, reading)
    for key, node in document["materials"].members():
        if isinstance(node.value, dict):
            identifier, _, parent = key.partition(":")
            written = _Written(identifier, parent, node)
            yield Entry(
                Kind.MATERIAL, identifier, node.source, partial(_build, written), raw=lambda it=written: it
            )


def find_material(find: Find, name: str) -> Entry | None:
    """An ending such as `.skinning` names a variant that looks the same."""
    return find(Kind.MATERIAL, name) or find(Kind.MATERIAL, name.partition(".")[0])


def _build(written: _Written, find: Find) -> Material:
    lineage, material = [written], Material(written.id)
    while parent := lineage[-1].parent:
        child, entry = lineage[-1], find_material(find, parent)
        inherited = entry and entry.raw and entry.raw()
        if not inherited or inherited in lineage:
            child.node.report(
                MATERIAL_CYCLE if entry else UNKNOWN_PARENT_MATERIAL, id=child.id, parent=parent
            )
            material = replace(CUT_OUT, id=written.id)
            break
        lineage.append(inherited)
    for generation in reversed(lineage):
        material = _changed(material, generation)
    return material


def _changed(material: Material, written: _Written) -> Material:
    node = written.node
    shader = node["fragmentShader"].text() or "entity"
    if not shader.rpartition("/")[2].startswith(_GAME_SHADERS):
        node["fragmentShader"].report(CUSTOM_SHADER, id=written.id)
        material = replace(material, defines=material.defines | CUT_OUT.defines)
    repeats = set() if node["samplerStates"].present else set(material.repeats)
    for sampler in (*node["samplerStates"].objects(), *node["+samplerStates"].objects()):
        if wrap := sampler["textureWrap"].text():
            (repeats.add if wrap == "Repeat" else repeats.discard)(int(sampler["samplerIndex"].number()))
    return replace(
        material,
        defines=_edited(material.defines, node, "defines"),
        states=_edited(material.states, node, "states"),
        blend_source=node["blendSrc"].text() or material.blend_source,
        blend_destination=node["blendDst"].text() or material.blend_destination,
        depth_function=node["depthFunc"].text() or material.depth_function,
        repeats=frozenset(repeats),
    )


def _edited(inherited: frozenset[str], node: Node, key: str) -> frozenset[str]:
    """`key` replaces the list, and `+key` and `-key` change it."""

    def names(sign: str) -> frozenset[str]:
        return frozenset(filter(None, (item.text() for item in node[sign + key].one_or_many())))

    return ((names("") if node[key].present else inherited) | names("+")) - names("-")
