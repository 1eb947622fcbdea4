"""Render controller files."""

from collections.abc import Iterator
from functools import partial

from ...diagnostics import Code
from ...model.render_controller import BoneRule, Channels, RenderController
from ...molang import Expression
from ..entry import Entry, Find, Kind
from ..node import Node

LONGEST_ARRAY = 100_000
DEEPEST_ARRAY = 64

ARRAY_CYCLE = Code(
    "array-cycle", "error", "{name} contains itself, or is nested too deeply; this item is left out"
)
ARRAY_TOO_LONG = Code("array-too-long", "error", "{name} has more than {limit} items; the rest are left out")


def list_render_controllers(document: Node) -> Iterator[Entry]:
    for identifier, node in document["render_controllers"].members():
        if node.is_object():
            yield Entry(Kind.RENDER_CONTROLLER, identifier, node.source, partial(_build, identifier, node))


def _build(identifier: str, node: Node, _: Find) -> RenderController:
    return RenderController(
        id=identifier,
        source=node.source,
        geometry=node["geometry"].molang(),
        textures=tuple(filter(None, (item.molang() for item in node["textures"].one_or_many()))),
        materials=tuple(_rules(node["materials"])),
        visibility=tuple(_rules(node["part_visibility"])),
        arrays=_Arrays(node["arrays"]).flattened(),
        color=_colour(node["color"]),
        overlay_color=_colour(node["overlay_color"]),
        hurt_color=_colour(node["is_hurt_color"]),
        fire_color=_colour(node["on_fire_color"]),
        uv_offset=_pair(node["uv_anim"]["offset"]),
        uv_scale=_pair(node["uv_anim"]["scale"]),
        ignores_lighting=node["ignore_lighting"].flag(),
        light_multiplier=node["light_color_multiplier"].molang(),
    )


def _rules(node: Node) -> Iterator[BoneRule]:
    for item in node.objects():
        yield from (BoneRule(pattern, value) for pattern, it in item.members() if (value := it.molang()))


def _colour(node: Node) -> Channels:
    return tuple(node[channel].molang() for channel in "rgba") if node.is_object() else ()


def _pair(node: Node) -> Channels:
    return tuple(item.molang() for item in node.items())[:2]


class _Arrays:
    def __init__(self, node: Node) -> None:
        self._written = {name.lower(): items for _, kind in node.members() for name, items in kind.members()}
        self._flat: dict[str, tuple[Expression, ...]] = {}

    def flattened(self) -> dict[str, tuple[Expression, ...]]:
        return {name: self._items(name, ()) for name in self._written}

    def _items(self, name: str, within: tuple[str, ...]) -> tuple[Expression, ...]:
        if name in self._flat:
            return self._flat[name]
        items: list[Expression] = []
        for item in self._written[name].items():
            inner = str(item.value).strip().lower()
            if inner not in self._written:
                items += filter(None, [item.molang()])
            elif inner == name or inner in within or len(within) >= DEEPEST_ARRAY:
                item.report(ARRAY_CYCLE, name=item.value)
            else:
                items += self._items(inner, (*within, name))
            if len(items) > LONGEST_ARRAY:
                item.report(ARRAY_TOO_LONG, name=name, limit=f"{LONGEST_ARRAY:,}")
                break
        self._flat[name] = tuple(items[:LONGEST_ARRAY])
        return self._flat[name]
