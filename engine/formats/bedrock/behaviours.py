"""A behaviour pack's entity files. Only what reaches the client, or plays on the server, is read."""

from collections.abc import Iterator
from functools import partial

from ...model.behaviour import Behaviour, Property
from ...model.entity import Entity
from ...molang import MolangError, compile_expression, to_python
from ..entry import Entry, Find, Kind
from ..node import Node, as_number
from .actions import read_plays, read_script
from .entities import read_references

_LOOKS = {
    "query.variant": "minecraft:variant",
    "query.mark_variant": "minecraft:mark_variant",
    "query.skin_id": "minecraft:skin_id",
}


def list_behaviours(document: Node) -> Iterator[Entry]:
    node = document["minecraft:entity"]
    written = node["description"]["identifier"]
    if identifier := written.text():
        yield Entry(Kind.BEHAVIOUR, identifier, written.source, partial(_build, identifier, node))


def _build(identifier: str, node: Node, _: Find) -> Behaviour:
    description, base = node["description"], node["components"]
    named = {name: it for name, it in node["component_groups"].members() if isinstance(it.value, dict)}
    groups = list(named.values())
    grown = [group for name, group in named.items() if "adult" in name.lower()]
    babies = [group for group in groups if group["minecraft:is_baby"].present]
    adult = [base, *(group for group in groups if group not in babies)]
    source = description["identifier"].source
    values = {query: value for query, name in _LOOKS.items() if (value := _first([base], name)) is not None}
    if (health := _first(adult, "minecraft:health")) is not None:
        values |= {
            "query.health": health,
            "query.max_health": _first(adult, "minecraft:health", "max") or health,
        }
    box = [_first(adult, "minecraft:collision_box", side) for side in ("width", "height")]
    return Behaviour(
        id=identifier,
        source=source,
        server=Entity(
            id=identifier,
            source=source,
            animations=read_references(description["animations"]),
            initialize=read_script(description["scripts"]["initialize"]),
            animate=tuple(read_plays(description["scripts"]["animate"])),
        ),
        properties={
            name: _property(it) for name, it in description["properties"].members() if it.is_object()
        },
        values=values,
        choices={query: found for query, name in _LOOKS.items() if (found := _all([base, *groups], name))},
        scale=_first([*grown, base], "minecraft:scale") or 1.0,
        baby_scale=_first(babies, "minecraft:scale"),
        collision_box=(box[0] or 0.6, box[1] or 1.8) if any(box) else None,
        components=frozenset(name for group in (base, *groups) for name, _ in group.members()),
    )


def _numbers(groups: list[Node], component: str, field: str) -> Iterator[float]:
    """Of a range, its upper end."""
    for group in groups:
        value = group[component][field].value
        if isinstance(value, dict):
            value = value.get("range_max", value.get("max"))
        if (number := as_number(value[-1] if isinstance(value, list) and value else value)) is not None:
            yield number


def _first(groups: list[Node], component: str, field: str = "value") -> float | None:
    return next(_numbers(groups, component, field), None)


def _all(groups: list[Node], component: str) -> tuple[float, ...]:
    return tuple(sorted(set(_numbers(groups, component, "value"))))


def _property(node: Node) -> Property:
    kind = node["type"].text() or "float"
    values = tuple(filter(None, (item.text() for item in node["values"].items())))
    ends = node["range"].numbers(2)
    first = values[0] if values else ends[0] if ends else 0.0
    written = node["default"].value
    default = written if written in values else _fixed(written)
    is_usable = default in values if values else isinstance(default, float)
    return Property(
        kind,
        default if is_usable and default is not None else first,
        values,
        (ends[0], ends[1]) if ends else None,
    )


def _fixed(written: object) -> float | str | None:
    """A default may be Molang. One that is random or reads a query has no single value."""
    if isinstance(written, bool | float):
        return as_number(float(written))
    try:
        value = compile_expression(written).fixed_value if isinstance(written, str) else None
    except MolangError:
        return None
    return None if value is None else to_python(value)
