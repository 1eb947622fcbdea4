"""A behaviour pack's block files. Only what shows in a picture is read."""

from collections.abc import Iterator
from functools import partial

from ....resources import read_table
from ...diagnostics import Code, nearest
from ...language import tr
from ...model.block import Block, BlockLook, BlockMaterials, BlockShape, MaterialInstance, StateValues
from ...model.geometry import Display
from ...model.space import ORIGIN, UNITS_PER_BLOCK, Vec3
from ..entry import Entry, Find, Kind
from ..node import Node, as_number
from .items import read_display_name, read_reference, short_form

MOST_VALUES = 256
"""Of one state that is given as a range. The game itself allows 16."""
_BRIGHTEST = 15

UNKNOWN_INSTANCE = Code(
    "unknown-material-instance", "error", "'{key}' stands for '{name}', which is no material instance"
)


def list_blocks(document: Node) -> Iterator[Entry]:
    node = document["minecraft:block"]
    written = node["description"]["identifier"]
    if identifier := written.text():
        build = partial(_build, identifier, node)
        yield Entry(Kind.BLOCK, identifier, written.source, build, display_name=read_display_name(node))


def _build(identifier: str, node: Node, _: Find) -> Block:
    description, visual = node["description"], node["components"]["minecraft:item_visual"]
    written = (pair for key in ("states", "properties") for pair in description[key].members())
    states = {name: values for name, state in written if (values := _state_values(state))}
    changes = ((it["condition"], _look(it["components"])) for it in node["permutations"].objects())
    permutations = ((condition.molang(), look) for condition, look in changes if look != BlockLook())
    return Block(
        id=identifier,
        source=description["identifier"].source,
        states=states | _trait_states(description["traits"]),
        base=_look(node["components"]),
        permutations=tuple((condition, look) for condition, look in permutations if condition),
        as_item=BlockLook(_shape(visual["geometry"]), _materials(visual["material_instances"])),
    )


def _state_values(state: Node) -> StateValues:
    values = state["values"] if isinstance(state.value, dict) else state
    if isinstance(values.value, dict):
        low, high = (int(values[end].number()) for end in ("min", "max"))
        if not 0 <= high - low < MOST_VALUES:
            values.reject(tr("a range of 1 to {most} numbers", most=MOST_VALUES))
        return tuple(map(float, range(low, max(low, min(high, low + MOST_VALUES - 1)) + 1)))
    read = (it.value if isinstance(it.value, bool | str) else it.number() for it in values.items())
    return tuple(read)


def _trait_states(traits: Node) -> dict[str, StateValues]:
    enabled = {it.text() for _, trait in traits.members() for it in trait["enabled_states"].items()}
    rows = (row for row in read_table("block_traits.tsv") if row["enabled_state"] in enabled)
    return {row["state"]: tuple(row["values"].split()) or (False, True) for row in rows}


def _look(components: Node) -> BlockLook:
    level = short_form(components["minecraft:light_emission"], "emission")
    light = level.number() / _BRIGHTEST if level.present else None
    if light is None:
        light = as_number(components["minecraft:block_light_emission"].value)
    return BlockLook(
        _shape(components["minecraft:geometry"]),
        _materials(components["minecraft:material_instances"]),
        _transformation(components),
        light and min(max(light, 0.0), 1.0),
    )


def _shape(node: Node) -> BlockShape | None:
    if (geometry := read_reference(short_form(node, "identifier"))) is None:
        return None
    rules = ((name.lower(), rule.molang()) for name, rule in node["bone_visibility"].members())
    return BlockShape(geometry, {name: rule for name, rule in rules if rule})


def _materials(node: Node) -> BlockMaterials | None:
    if not node.is_object():
        return None
    written = dict(node.members())
    instances = {
        key: MaterialInstance(
            texture,
            it["render_method"].text() or "opaque",
            it["face_dimming"].flag(True),
            it["tint_method"].text() or "none",
        )
        for key, it in written.items()
        if not isinstance(it.value, str) and it.is_object() and (texture := read_reference(it["texture"]))
    }
    aliases = {key: it.value for key, it in written.items() if isinstance(it.value, str)}
    for key, name in aliases.items():
        if instance := instances.get(name) or instances.get(aliases.get(name, "")):
            instances[key] = instance
        else:
            written[key].report(UNKNOWN_INSTANCE, nearest(name, instances), key=key, name=name)
    return BlockMaterials(node.source, instances)


def _transformation(components: Node) -> Display | None:
    node, old = components["minecraft:transformation"], components["minecraft:rotation"]
    if node.is_object():
        return read_display(node, unit=UNITS_PER_BLOCK)
    return Display(rotation=old.vector(ORIGIN)) if old.present else None


def read_display(node: Node, unit: float = 1.0) -> Display:
    """`unit` is that of the translation, in model units. Pivots are written in blocks."""

    def length(key: str, unit: float = UNITS_PER_BLOCK) -> Vec3:
        x, y, z = (unit * written for written in node[key].vector(ORIGIN))
        return x, y, z

    turn, scale = node["rotation"].vector(ORIGIN), node["scale"].vector((1.0, 1.0, 1.0))
    return Display(length("translation", unit), turn, scale, length("rotation_pivot"), length("scale_pivot"))
