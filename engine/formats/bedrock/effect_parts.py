"""The values that the components of a particle effect are made of: vectors, colours, curves and events."""

import re
from collections.abc import Iterator, Sequence

from ...language import tr
from ...model.effect import ChainNode, Curve, EventNode, Names, Numbers, Spawn, Timeline, Tint
from ...model.entity import Reference
from ...molang import Expression, constant
from ..node import Node, as_number

_DEEPEST_EVENT = 32
_LEAST_NODES = {"linear": 1, "bezier": 4, "catmull_rom": 4, "bezier_chain": 1}
_SPAWN_KINDS = ("emitter", "emitter_bound", "particle", "particle_with_velocity")


def read_value(node: Node, default: float) -> Expression:
    return node.molang() or constant(default, node.source)


def read_numbers(node: Node, count: int) -> Numbers | None:
    if isinstance(node.value, list) and len(node.value) >= count:
        return tuple(read_value(item, 0.0) for item in node.items())[:count]
    node.reject(tr("a list of {count} numbers or Molang expressions", count=count))
    return None


def read_vector(node: Node, *default: float) -> Numbers:
    return read_numbers(node, len(default)) or tuple(constant(it, node.source) for it in default)


def read_choice(node: Node, choices: Sequence[str]) -> str:
    """The first is the default."""
    if isinstance(node.value, str) and node.value.lower() in choices:
        return node.value.lower()
    node.reject(tr("one of {choices}", choices=", ".join(choices)))
    return choices[0]


def by_number(node: Node) -> list[tuple[float, Node]]:
    """The members of an object whose keys are numbers, in their order."""
    found = []
    for key, member in node.members():
        if (number := as_number(key)) is None:
            member.reject(tr("under a key that is a number"))
        else:
            found.append((number, member))
    return sorted(found, key=lambda pair: pair[0])


def read_tint(node: Node) -> Tint | None:
    if not isinstance(node.value, dict):
        return Tint(((0.0, _colour(node)),), None) if node.present else None
    gradient = node["gradient"]
    if isinstance(gradient.value, list):
        last = max(len(gradient.value) - 1, 1)
        stops = [(place / last, item) for place, item in enumerate(gradient.items())]
    else:
        stops = by_number(gradient)
    colours = tuple((at, _colour(item)) for at, item in stops)
    return Tint(colours, node["interpolant"].molang()) if colours else None


def _colour(node: Node) -> Numbers:
    channels = [1.0] * 4
    if isinstance(node.value, list) and len(node.value) >= 3:
        return (*(read_value(item, 1.0) for item in node.items()), constant(1.0))[:4]
    if isinstance(node.value, str) and re.fullmatch(r"#?([0-9a-fA-F]{2}){3,4}", node.value):
        alpha, *rest = bytes.fromhex(node.value.lstrip("#").rjust(8, "f"))
        channels = [byte / 255 for byte in (*rest, alpha)]
    else:
        node.reject(tr('[r, g, b], [r, g, b, a], "#RRGGBB" or "#AARRGGBB"'))
    return tuple(constant(channel, node.source) for channel in channels)


def read_curve(node: Node) -> Curve | None:
    if not node.is_object():
        return None
    kind, nodes = read_choice(node["type"], tuple(_LEAST_NODES)), node["nodes"]
    curve = Curve(kind, read_value(node["input"], 0.0), node["horizontal_range"].molang())
    if kind == "bezier_chain":
        curve = curve._replace(chain=tuple(_chain_node(*pair) for pair in by_number(nodes)))
    else:
        curve = curve._replace(nodes=tuple(read_value(item, 0.0) for item in nodes.items()))
    if len(curve.nodes or curve.chain) < _LEAST_NODES[kind]:
        nodes.reject(tr("at least {count} nodes", count=_LEAST_NODES[kind]))
        return None
    return curve


def _chain_node(at: float, node: Node) -> ChainNode:
    sides = (
        node[f"{side}_{what}"].number(node[what].number())
        for what in ("value", "slope")
        for side in ("left", "right")
    )
    return ChainNode(at, *sides)


def read_names(node: Node) -> Names:
    return tuple(Reference(name, item.source) for item in node.one_or_many() if (name := item.text()))


def read_timeline(node: Node) -> Timeline:
    return tuple((at, read_names(names)) for at, names in by_number(node))


def read_event(node: Node, depth: int = 0) -> EventNode:
    if depth > _DEEPEST_EVENT:
        node.reject(tr("nested at most {count} deep", count=_DEEPEST_EVENT))
        return EventNode()

    def inner(key: str) -> Iterator[tuple[Node, EventNode]]:
        return ((item, read_event(item, depth + 1)) for item in node[key].objects())

    spawn, written = None, node["particle_effect"]
    if effect := written["effect"].text():
        reference = Reference(effect, written["effect"].source)
        kind = read_choice(written["type"], _SPAWN_KINDS)
        spawn = Spawn(reference, kind, written["pre_effect_expression"].molang())
    return EventNode(
        sequence=tuple(event for _, event in inner("sequence")),
        choices=tuple((max(item["weight"].number(1.0), 0.0), event) for item, event in inner("randomize")),
        script=node["expression"].molang(),
        spawn=spawn,
    )
