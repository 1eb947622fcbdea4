"""Which control suits each input, judged by the catalogue and by how the files use it."""

import enum
import fnmatch
import functools
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ....resources import read_table
from ...model.behaviour import Behaviour, Property
from ...model.block import StateValues
from ...molang import Expression, Struct, Text, to_python, tree
from ...molang.expression import Shape
from ...molang.facts import name_read_by
from ...molang.names import query_key
from ...molang.queries import query_info
from ..client.program import Program
from ..drawing.paint import DYE, SECOND_DYE, dyes
from ..particles.variables import supplied_variable
from .discovery import Input, Inputs, Role
from .supplies import engine_variable

WALKING_SPEED = "query.ground_speed"
"""Blocks per second. The walk queries are simulated from this one input."""

_FLAG_NAME = re.compile(r"\.(is|has|can|should)_[^.]*$")
_ANGLE_NAME = re.compile(r"rot|angle|pitch|yaw")


class Widget(enum.Enum):
    """A widget is the kind of field in which an input is edited."""

    SWITCH = "switch"
    INTEGER = "integer"
    NUMBER = "number"
    TEXT = "text"


@dataclass(frozen=True, slots=True)
class Control:
    """A control describes how one input is offered: its widget, its range and its choices."""

    name: str
    role: Role
    widget: Widget
    idle: float | str
    low: float = 0.0
    high: float = 1.0
    """A slider's ends. A typed number may lie beyond them."""
    choices: tuple[str, ...] = ()
    """The strings that the files compare it with, an enum's values, or the dyes."""
    description: str = ""
    stops: tuple[float, ...] = ()
    """The numbers that mean something: an array's places, a behaviour pack's, those it is compared with."""


@dataclass
class _Usage:
    as_condition: bool = False
    as_quantity: bool = False
    strings: dict[str, None] = field(default_factory=dict)
    equals: set[float] = field(default_factory=set)
    limits: set[float] = field(default_factory=set)
    array_length: int = 0
    given: tuple[float, ...] = ()
    """By the behaviour pack's component groups."""


def controls_of(inputs: Inputs) -> list[Control]:
    usages: defaultdict[str, _Usage] = defaultdict(_Usage)
    for other, shared in inputs.shared_with:
        # What only a holder or an item reads is judged by its files.
        usages |= {name: usage for name, usage in _usages_in(other).items() if name in shared}
    usages |= _usages_in(inputs)
    for name, length in Influence(inputs.program).array_lengths().items():
        usages[name].array_length = length
    for name in (DYE, SECOND_DYE):
        usages[name].strings |= dict.fromkeys(dyes())
    behaviour = inputs.program.entity_facts.behaviour
    for name, given in behaviour.choices.items() if behaviour else ():
        usages[name].given = given
    states = inputs.program.entity_facts.block_states
    properties = _properties(behaviour) | {name: _as_property(values) for name, values in states.items()}
    offered = (item for item in inputs.by_name.values() if not isinstance(item.idle, Struct))
    return [_as_declared(_control(it, usages[it.name]), properties.get(it.name)) for it in offered]


def _usages_in(inputs: Inputs) -> dict[str, _Usage]:
    usages: defaultdict[str, _Usage] = defaultdict(_Usage)
    conditions = set(_conditions(inputs))
    # Conditions differ in the very numbers that matter here. Of the rest, one of each shape will do.
    others = {
        expression.shape: expression for expression in inputs.expressions if expression not in conditions
    }
    for expression in dict.fromkeys(e for e in inputs.expressions if e in conditions or others[e.shape] is e):
        for name, part, parent in _reads_in(expression.shape):
            if parent:
                _note_use(usages[name], part, parent, expression)
            elif expression in conditions:
                usages[name].as_condition = True
            else:
                usages[name].as_quantity = True
    return usages


def _properties(behaviour: Behaviour | None) -> dict[str, Property]:
    declared = behaviour.properties if behaviour else {}
    return {query_key("query.property", [name]): it for name, it in declared.items()}


def _as_property(values: StateValues) -> Property:
    """A block's state gets the control of a property with the same values."""
    numbers = [value for value in values if not isinstance(value, str)]
    if len(numbers) < len(values):
        return Property("enum", str(values[0]), tuple(map(str, values)))
    kind = "bool" if isinstance(values[0], bool) else "int"
    return Property(kind, float(numbers[0]), range=(min(numbers), max(numbers)))


def _as_declared(control: Control, declared: Property | None) -> Control:
    """What the behaviour pack says of a property beats every guess."""
    match declared:
        case Property("enum", _, values):
            return replace(control, widget=Widget.TEXT, choices=values, stops=())
        case Property("bool"):
            return replace(control, widget=Widget.SWITCH, low=0.0, high=1.0, stops=())
        case Property("int" | "float" as kind, _, _, (low, high)) if 0 < high - low < math.inf:
            widget = Widget.INTEGER if kind == "int" else Widget.NUMBER
            stops = tuple(stop for stop in control.stops if low <= stop <= high)
            return replace(control, widget=widget, low=low, high=high, stops=stops)
    return control


def _conditions(inputs: Inputs) -> Iterable[Expression]:
    program = inputs.program
    yield from (slot.weight for slot in program.slots if slot.weight)
    yield from (node.condition for node in program.appearance.passes if node.condition)
    for state in program.states():
        yield from (transition.condition for transition in state.transitions)
        yield from (play.weight for play in state.plays if play.weight)


@functools.lru_cache(maxsize=2048)
def _reads_in(shape: Shape) -> list[tuple[str, tree.Node, tree.Node | None]]:
    """Each name that is read, with its node and the one that holds it. Every relink asks again."""
    parts = [(part, parent) for parent in tree.walk(shape.root) for part in tree.children(parent)]
    every = (shape.root, None), *parts
    return [(name, part, parent) for part, parent in every if (name := name_read_by(part))]


def _note_use(usage: _Usage, part: tree.Node, parent: tree.Node, expression: Expression) -> None:
    match parent:
        case tree.Unary("!") | tree.Binary("&&" | "||"):
            usage.as_condition = True
        case tree.Conditional(test) if test is part:
            usage.as_condition = True
        case tree.Binary(operator, left, right) if operator not in tree.ARITHMETIC:
            other = expression.literal(right if left is part else left)
            if isinstance(other, str):
                usage.strings[other] = None
            elif other is not None and math.isfinite(other):
                (usage.equals if operator in ("==", "!=") else usage.limits).add(other)
            else:
                usage.as_quantity = True
        case tree.Call("query.any", (first, *others)) if first is part:
            literals = [expression.literal(other) for other in others]
            usage.strings |= {value: None for value in literals if isinstance(value, str)}
            usage.equals |= {value for value in literals if isinstance(value, float)}
        case _:
            usage.as_quantity = True


def _control(item: Input, usage: _Usage) -> Control:
    info, idle = item.info, item.idle or 0.0
    description = info.description if info else ""
    if usage.strings or isinstance(item.idle, Text):
        text = item.idle.text if isinstance(item.idle, Text) else ""
        choices = (*item.choices, *usage.strings)
        return Control(item.name, item.role, Widget.TEXT, text, choices=choices, description=description)

    compared = usage.equals | usage.limits
    if info and info.type != "any":
        widget = {"bool": Widget.SWITCH, "int": Widget.INTEGER}.get(info.type, Widget.NUMBER)
    else:
        widget = _guessed_widget(item.name, usage)
    is_counted = widget is Widget.INTEGER and (usage.array_length > 1 or len(usage.given) > 1)
    stops = {*map(float, range(usage.array_length)), *filter(math.isfinite, usage.given), *usage.equals}
    if is_counted:
        low, high = min(0.0, *stops), max(0.0, *stops)
    elif info and info.low is not None and info.high is not None:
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
    meant = tuple(sorted(stops)) if widget is Widget.INTEGER else ()
    return Control(item.name, item.role, widget, to_python(idle), low, high, (), description, meant)


def _guessed_widget(name: str, usage: _Usage) -> Widget:
    compared = usage.equals | usage.limits
    is_tested = usage.as_condition or bool(compared)
    if usage.array_length > 2 or (usage.array_length == 2 and not _FLAG_NAME.search(name)):
        return Widget.INTEGER
    is_only_tested = is_tested and not usage.as_quantity and usage.limits <= {0.0}
    if compared <= {0.0, 1.0} and (is_only_tested or _FLAG_NAME.search(name)):
        return Widget.SWITCH
    if usage.equals and all(number.is_integer() for number in compared):
        return Widget.INTEGER
    return Widget.NUMBER


class Influence:
    """This finds the names that decide which textures and geometries a program draws."""

    def __init__(self, program: Program) -> None:
        self._passes = program.appearance.passes
        self._assigned: defaultdict[str, list[tree.Node]] = defaultdict(list)
        for script in (*program.entity.initialize, *program.entity.pre_animation):
            self._note_assignments(script)

    def array_lengths(self) -> dict[str, int]:
        """For each name that counts through an array one by one, the length of the longest."""
        lengths: dict[str, int] = {}
        for controller in (node.controller for node in self._passes):
            roots = (it.shape.root for it in controller.expressions() if not it.facts.self_contained)
            for element in (it for root in roots for it in tree.walk(root) if isinstance(it, tree.Element)):
                for name in self._reached([element.index], counting=True):
                    lengths[name] = max(lengths.get(name, 0), len(controller.arrays.get(element.array, ())))
        return lengths

    def selectors(self) -> list[str]:
        """The names that have a say in which geometries and textures are drawn."""
        choosing: list[Expression | None] = []
        for node in self._passes:
            controller = node.controller
            choosing += (*controller.textures, controller.geometry, node.condition)
            choosing += (item for items in controller.arrays.values() for item in items)
        roots = [it.shape.root for it in choosing if it and not it.facts.self_contained]
        return list(self._reached(roots, counting=False))

    def _note_assignments(self, script: Expression) -> None:
        for node in tree.walk(script.shape.root) if script.facts.writes else ():
            if isinstance(node, tree.Assign):
                self._assigned[node.name].append(node.value)

    def _reached(self, roots: Iterable[tree.Node], counting: bool) -> Iterator[str]:
        pending, seen = list(roots)[::-1], set()
        while pending:
            node = pending.pop()
            if (name := name_read_by(node)) is None:
                pending += reversed(_counted_parts(node) if counting else tree.children(node))
            elif name not in seen:
                seen.add(name)
                pending += self._assigned.get(name, ())
                yield name


def _counted_parts(node: tree.Node) -> tuple[tree.Node, ...]:
    """Those of which one step is one step of the whole: not a test, and not a factor."""
    match node:
        case tree.Conditional():
            return tree.children(node)[1:]
        case tree.Binary("+" | "-") | tree.Fallback():
            return tree.children(node)
        case tree.Call("math.min" | "math.max", arguments):
            return arguments
        case tree.Call("math.clamp" | "math.mod" | "math.floor" | "math.round" | "math.trunc", arguments):
            return arguments[:1]
    return ()


class InputGroup(enum.Enum):
    """An input group is a heading under which inputs are listed, in this order."""

    OWN = "own"
    """Names that the game does not know."""
    PROPERTIES = "properties"
    APPEARANCE = "appearance"
    MOVEMENT = "movement"
    STATE = "state"
    LOOK = "look"
    ITEMS = "items"
    VIEW = "view"
    INITIALISED = "initialised"
    """The pack's own, which only `initialize` assigns."""
    AUTOMATIC = "automatic"
    """Simulated or computed, so seldom worth pinning."""


def grouped(controls: Iterable[Control]) -> dict[InputGroup, list[Control]]:
    """Only the groups that have members."""
    members: dict[InputGroup, list[Control]] = {group: [] for group in InputGroup}
    for control in controls:
        members[group_of(control)].append(control)
    return {group: found for group, found in members.items() if found}


def group_of(control: Control) -> InputGroup:
    if control.role in (Role.SIMULATED, Role.COMPUTED):
        return InputGroup.AUTOMATIC
    name = control.name.partition("(")[0]
    # A variable of the same name in an entity is the pack's own, and has no description.
    is_for_a_filter = name.startswith("context.") and not engine_variable(name)
    if control.description and (supplied_variable(name) or is_for_a_filter):
        return InputGroup.STATE
    if not (query_info(name) or engine_variable(name)):
        return InputGroup.INITIALISED if control.role is Role.INITIALISED else InputGroup.OWN
    short = name.partition(".")[2]
    return next((group for group, glob in _patterns() if fnmatch.fnmatchcase(short, glob)), InputGroup.STATE)


@functools.cache
def _patterns() -> list[tuple[InputGroup, str]]:
    rows = read_table("input_groups.tsv")
    return [(InputGroup(row["group"]), pattern) for row in rows for pattern in row["names"].split()]
