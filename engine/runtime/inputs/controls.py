"""Which control suits each input, judged by the catalogue and by how the files use it."""

import enum
import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...molang import Expression, Struct, Text, to_python, tree
from ...molang.facts import query_use
from .discovery import Input, Inputs, Role

WALKING_SPEED = "query.ground_speed"
"""Blocks per second. The walk queries are simulated from this one input."""

_FLAG_NAME = re.compile(r"\.(is|has|can|should)_[^.]*$")
_ANGLE_NAME = re.compile(r"rot|angle|pitch|yaw")


class Widget(enum.Enum):
    SWITCH = "switch"
    INTEGER = "integer"
    NUMBER = "number"
    TEXT = "text"


@dataclass(frozen=True, slots=True)
class Control:
    name: str
    role: Role
    widget: Widget
    idle: float | str
    low: float = 0.0
    high: float = 1.0
    """A slider's ends. A typed number may lie beyond them."""
    choices: tuple[str, ...] = ()
    """The strings that the files compare it with."""
    description: str = ""


@dataclass
class _Usage:
    as_condition: bool = False
    as_quantity: bool = False
    strings: dict[str, None] = field(default_factory=dict)
    equals: set[float] = field(default_factory=set)
    limits: set[float] = field(default_factory=set)


def controls_of(inputs: Inputs) -> list[Control]:
    usages: defaultdict[str, _Usage] = defaultdict(_Usage)
    conditions = set(_conditions(inputs))
    # Conditions differ in the very numbers that matter here. Of the rest, one of each shape will do.
    others = {
        expression.shape: expression for expression in inputs.expressions if expression not in conditions
    }
    for expression in dict.fromkeys(e for e in inputs.expressions if e in conditions or others[e.shape] is e):
        if not expression.facts.self_contained:
            _note_uses(expression.root, expression in conditions, usages)
    offered = (item for item in inputs.by_name.values() if not isinstance(item.idle, Struct))
    return [_control(item, usages[item.name]) for item in offered]


def _conditions(inputs: Inputs) -> Iterable[Expression]:
    program = inputs.program
    yield from (slot.weight for slot in program.slots if slot.weight)
    for state in (state for node in program.controllers for state in node.controller.states):
        yield from (transition.condition for transition in state.transitions)
        yield from (play.weight for play in state.plays if play.weight)


def _input_name(node: tree.Node) -> str | None:
    if isinstance(node, tree.Query):
        return use.key if (use := query_use(node)) else None
    return node.name if isinstance(node, tree.Variable) else None


def _note_uses(root: tree.Node, is_condition: bool, usages: defaultdict[str, _Usage]) -> None:
    if name := _input_name(root):
        usages[name].as_condition |= is_condition
        usages[name].as_quantity |= not is_condition
    for parent in tree.walk(root):
        for part in tree.children(parent):
            if name := _input_name(part):
                _note_use(usages[name], part, parent)


def _note_use(usage: _Usage, part: tree.Node, parent: tree.Node) -> None:
    match parent:
        case tree.Unary("!") | tree.Binary("&&" | "||"):
            usage.as_condition = True
        case tree.Conditional(test) if test is part:
            usage.as_condition = True
        case tree.Binary(operator, left, right) if operator not in tree.ARITHMETIC:
            other = tree.literal(right if left is part else left)
            if isinstance(other, str):
                usage.strings[other] = None
            elif other is not None and math.isfinite(other):
                (usage.equals if operator in ("==", "!=") else usage.limits).add(other)
            else:
                usage.as_quantity = True
        case tree.Call("query.any", (first, *others)) if first is part:
            literals = [tree.literal(other) for other in others]
            usage.strings |= {value: None for value in literals if isinstance(value, str)}
            usage.equals |= {value for value in literals if isinstance(value, float)}
        case _:
            usage.as_quantity = True


def _control(item: Input, usage: _Usage) -> Control:
    info, idle = item.info, item.idle or 0.0
    description = info.description if info else ""
    if usage.strings or isinstance(item.idle, Text):
        text = item.idle.text if isinstance(item.idle, Text) else ""
        return Control(
            item.name, item.role, Widget.TEXT, text, choices=tuple(usage.strings), description=description
        )

    compared = usage.equals | usage.limits
    if info and info.type != "any":
        widget = {"bool": Widget.SWITCH, "int": Widget.INTEGER}.get(info.type, Widget.NUMBER)
    else:
        widget = _guessed_widget(item.name, usage)
    if info and info.low is not None and info.high is not None:
        low, high = info.low, info.high
    elif widget is Widget.NUMBER and not compared and _ANGLE_NAME.search(item.name):
        low, high = -180.0, 180.0
    elif widget is Widget.NUMBER and not compared and not usage.as_condition:
        low, high = -10.0, 10.0
    else:
        low, high = 0.0, 1.0
    if widget is not Widget.SWITCH:
        # A limit must be passed, not just reached.
        outside = (limit for limit in usage.limits if not low <= limit < high)
        reach = [idle, *usage.equals, *(end + math.copysign(max(abs(end) / 4, 1), end) for end in outside)]
        low, high = min(low, *reach), max(high, low + 1, *reach)
    return Control(item.name, item.role, widget, to_python(idle), low, high, description=description)


def _guessed_widget(name: str, usage: _Usage) -> Widget:
    compared = usage.equals | usage.limits
    is_tested = usage.as_condition or bool(compared)
    if compared <= {0.0, 1.0} and (
        _FLAG_NAME.search(name) or (is_tested and not usage.as_quantity and not usage.limits - {0.0})
    ):
        return Widget.SWITCH
    if usage.equals and all(number.is_integer() for number in compared):
        return Widget.INTEGER
    return Widget.NUMBER
