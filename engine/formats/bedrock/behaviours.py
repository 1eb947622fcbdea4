"""A behaviour pack's entity files: components, groups, events, filters and properties."""

from collections.abc import Iterator, Mapping
from functools import partial

from ...language import tr
from ...model.action import Command
from ...model.behaviour import (
    Behaviour,
    Component,
    ComponentGroup,
    Filter,
    FilterGroup,
    FilterTest,
    Property,
    PropertyAssignment,
    Response,
    Scalar,
    Trigger,
)
from ...model.entity import Entity, Reference
from ...molang import MolangError, compile_expression, parse_version, to_python
from ..entry import Entry, Find, Kind
from ..node import Node, as_number
from .actions import read_plays, read_script
from .entities import read_references

DEEPEST = 64
"""Keys and list places from the top of the file."""

_ROOT_FILTERS_SINCE = (1, 19, 20)
_OPERATORS = {"=": "==", "equals": "==", "<>": "!=", "not": "!="} | {
    it: it for it in ("==", "!=", "<", "<=", ">", ">=")
}
_MODES = {"all_of": "all_of", "any_of": "any_of", "none_of": "none_of"} | {
    "AND": "all_of",
    "OR": "any_of",
    "NOT": "none_of",
}
_FILTER_KEYS = ("filters", "event_filters")
_BRANCHING = ("sequence", "randomize", "first_valid")
_QUEUES = ("queue_command", "run_command")
_SIMULATED_NODES = {"filters", "weight", "add", "remove", "set_property", "trigger", *_BRANCHING, *_QUEUES}


def list_behaviours(document: Node) -> Iterator[Entry]:
    written = document["minecraft:entity"]["description"]["identifier"]
    if identifier := written.text():
        yield Entry(Kind.BEHAVIOUR, identifier, written.source, partial(_build, identifier, document))


def _build(identifier: str, document: Node, _: Find) -> Behaviour:
    node = document["minecraft:entity"]
    description = node["description"]
    source = description["identifier"].source
    declared = ((name, it) for name, it in description["properties"].members() if it.is_object())
    properties = {name: it.reused(partial(_property, it)) for name, it in declared}
    version = parse_version(document["format_version"].value) or _ROOT_FILTERS_SINCE
    is_filtered = version >= _ROOT_FILTERS_SINCE
    return Behaviour(
        id=identifier,
        source=source,
        server=description.reused(partial(_server_side, identifier, description)),
        properties=properties,
        base=_components(node["components"]),
        groups={
            name: ComponentGroup(name, it.source, _components(it))
            for name, it in node["component_groups"].members()
        },
        events={
            name: it.reused(partial(_response, it, properties, is_filtered), properties, is_filtered)
            for name, it in node["events"].members()
        },
    )


def _server_side(identifier: str, description: Node) -> Entity:
    return Entity(
        id=identifier,
        source=description["identifier"].source,
        animations=read_references(description["animations"]),
        initialize=read_script(description["scripts"]["initialize"]),
        animate=tuple(read_plays(description["scripts"]["animate"])),
    )


def _is_too_deep(node: Node) -> bool:
    if is_too_deep := len(node.source.path) > DEEPEST:
        node.reject(tr("nested at most {most} deep", most=DEEPEST))
    return is_too_deep


# Components


def _components(node: Node) -> dict[str, Component]:
    return {name: it.reused(partial(_component, name, it)) for name, it in node.members()}


def _component(name: str, node: Node) -> Component:
    """Some old components are a bare list, which is held as the field `value`."""
    if _is_too_deep(node):
        return Component(name, node.source)
    if not isinstance(node.value, dict):
        return Component(name, node.source, {"value": tuple(_values(name, node))}, None)
    filters = [node[key] for key in _FILTER_KEYS if key in node.value]
    fields = {
        key: (value,) if (value := _scalar(written)) is not None else tuple(_values(name, node[key]))
        for key, written in node.value.items()
        if key not in _FILTER_KEYS
    }
    return Component(name, node.source, fields, _filter(filters[0]) if filters else None)


def _values(name: str, node: Node) -> Iterator[Scalar | Component]:
    for item in node.one_or_many():
        if isinstance(item.value, dict):
            yield _component(name, item)
        elif (value := _scalar(item.value)) is not None:
            yield value


def _scalar(written: object) -> Scalar | None:
    """Numbers and flags are often written as strings."""
    if isinstance(written, bool) or written in ("true", "false"):
        return written in (True, "true")
    number = as_number(written)
    return written if number is None and isinstance(written, str) else number


# Filters


def _filter(node: Node) -> Filter | None:
    """A bare list, and an object with several groups, must pass as a whole."""
    members: list[Filter] = []
    for item in () if _is_too_deep(node) else node.one_or_many():
        if isinstance(item.value, list):
            members += filter(None, [_filter(item)])
        elif item.is_object():
            members += [_test(item, name)] if (name := item["test"].text()) else ()
            for key in (it for it in _MODES if it in item.value):
                members.append(
                    FilterGroup(_MODES[key], tuple(filter(None, map(_filter, item[key].one_or_many()))))
                )
    return FilterGroup("all_of", tuple(members)) if members[1:] else next(iter(members), None)


def _word(node: Node, numbered: tuple[str, ...]) -> str:
    """In lower case. Mojang's newest files give the first two as 0 and 1, and the first is the default."""
    if node.value in (0, 1):
        return numbered[int(node.value)]
    return (node.text() or numbered[0]).lower()


def _test(node: Node, name: str) -> FilterTest:
    if (operator := _OPERATORS.get(_word(node["operator"], ("==", "!=")))) is None:
        node["operator"].reject(tr("one of {names}", names=", ".join(_OPERATORS)))
    value, subject = _scalar(node["value"].value), _word(node["subject"], ("self", "other"))
    domain = node["domain"].text() or ""
    return FilterTest(name, subject, operator or "==", True if value is None else value, domain, node.source)


# Events


def _response(node: Node, properties: Mapping[str, Property], is_filtered: bool = True) -> Response:
    if not node.is_object() or _is_too_deep(node):
        return Response(node.source)
    sequence, randomize, first_valid = (
        tuple(_response(it, properties) for it in node[key].objects()) for key in _BRANCHING
    )
    queues = [node[key] for key in _QUEUES if node[key].is_object()]
    lines = (line for queue in queues for line in queue["command"].one_or_many())
    return Response(
        source=node.source,
        filter=_filter(node["filters"]) if is_filtered else None,
        weight=max(node["weight"].number(1.0), 0.0),
        remove=_group_names(node["remove"]),
        add=_group_names(node["add"]),
        properties=tuple(_assignments(node["set_property"], properties)),
        sequence=sequence,
        randomize=randomize,
        first_valid=first_valid,
        triggers=tuple(_triggers(node["trigger"])),
        commands=tuple(Command(text, it.source) for it in lines if (text := (it.text() or "").strip())),
        command_target=next((it["target"].text() for it in queues), None) or "self",
        others=tuple(_component(key, it) for key, it in node.members() if key not in _SIMULATED_NODES),
    )


def _group_names(node: Node) -> tuple[Reference, ...]:
    items = (item for own in node.objects() for item in own["component_groups"].one_or_many())
    return tuple(Reference(name, it.source) for it in items if (name := it.text()))


def _triggers(node: Node) -> Iterator[Trigger]:
    for item in node.one_or_many():
        if isinstance(item.value, dict):
            yield from filter(None, [_component("trigger", item).trigger])
        elif event := item.text():
            yield Trigger(event, "self", None, item.source)


def _assignments(node: Node, properties: Mapping[str, Property]) -> Iterator[PropertyAssignment]:
    """A bare word is no Molang, so for an enum it is taken as a value, right or wrong."""
    for name, written in node.members():
        values, text = properties[name].values if name in properties else (), written.value
        if isinstance(text, str) and (
            text in values or (text.isidentifier() and text not in ("true", "false"))
        ):
            yield PropertyAssignment(name, text, written.source)
        elif expression := written.molang():
            yield PropertyAssignment(name, expression, written.source)


# Properties


def _property(node: Node) -> Property:
    kind = node["type"].text() or "float"
    values = tuple(filter(None, (item.text() for item in node["values"].items())))
    ends = node["range"].numbers(2)
    first = values[0] if values else ends[0] if ends else 0.0
    default, drawn = node["default"].value, None
    if isinstance(default, bool | float):
        default = as_number(float(default))
    elif isinstance(default, str) and default not in values:
        try:
            expression = compile_expression(default)
        except MolangError:
            default = None
        else:
            fixed = expression.fixed_value
            default, drawn = (None, expression) if fixed is None else (to_python(fixed), None)
    is_usable = default in values if values else isinstance(default, float)
    return Property(
        kind,
        default if is_usable and default is not None else first,
        values,
        (ends[0], ends[1]) if ends else None,
        node["client_sync"].flag(),
        drawn,
        node.source,
    )
