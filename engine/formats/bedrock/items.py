"""Item files. A behaviour pack defines an item; in old add-ons a resource pack's file adds its icon."""

from collections.abc import Iterator
from functools import partial

from ...model.clip import TICKS_PER_SECOND
from ...model.entity import Reference
from ...model.item import SLOT_NAMES, SWING_SECONDS, Item
from ...molang import parse_version
from ..entry import Entry, Find, Kind
from ..node import Node

_SECONDS_SINCE = (1, 16, 100)
"""Before this format version, `minecraft:use_duration` counts ticks."""


def list_items(document: Node) -> Iterator[Entry]:
    written = document["minecraft:item"]["description"]["identifier"]
    if identifier := written.text():
        build, name = partial(_build, identifier, document), read_display_name(document["minecraft:item"])
        yield Entry(Kind.ITEM, identifier, written.source, build, display_name=name)


def read_display_name(node: Node) -> str:
    """Of an item or a block."""
    return short_form(node["components"]["minecraft:display_name"], "value").text() or ""


def read_reference(node: Node) -> Reference | None:
    return Reference(text, node.source) if (text := node.text()) else None


def short_form(component: Node, *keys: str) -> Node:
    """Many components are either a bare value, or an object that holds it under one of some keys."""
    while isinstance(component.value, dict):
        component = next((component[key] for key in keys if component[key].present), component[keys[0]])
    return component


def _build(identifier: str, document: Node, _: Find) -> Item:
    node = document["minecraft:item"]
    components = node["components"]
    tags = {tag.text() for tag in components["minecraft:tags"]["tags"].items()}
    tags |= {name.removeprefix("tag:") for name, _ in components.members() if name.startswith("tag:")}
    if components["minecraft:food"].present:
        tags.add("minecraft:is_food")
    offsets = components["minecraft:render_offsets"]
    return Item(
        id=identifier,
        source=node["description"]["identifier"].source,
        slot=SLOT_NAMES.get(components["minecraft:wearable"]["slot"].text() or "", ""),
        icon=read_reference(short_form(components["minecraft:icon"], "texture", "textures", "default")),
        block=read_reference(short_form(components["minecraft:block_placer"], "block", "name")),
        is_tool=short_form(components["minecraft:hand_equipped"], "value").flag(),
        tags=frozenset(filter(None, tags)),
        use_ticks=_use_ticks(components, document["format_version"]),
        swing_seconds=short_form(components["minecraft:swing_duration"], "value").number(SWING_SECONDS),
        render_offsets=offsets.source if isinstance(offsets.value, dict) else None,
    )


def _use_ticks(components: Node, version: Node) -> float:
    if (seconds := components["minecraft:use_modifiers"]["use_duration"]).present:
        return seconds.number() * TICKS_PER_SECOND
    is_in_ticks = (parse_version(version.value) or _SECONDS_SINCE) < _SECONDS_SINCE
    duration = short_form(components["minecraft:use_duration"], "value").number()
    return duration if is_in_ticks else duration * TICKS_PER_SECOND
