"""The syntax tree. Names are full and in lower case: `v.X` is `variable.x`."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from operator import eq, ge, gt, le, lt, ne
from typing import Any

ARITHMETIC = frozenset("+-*/")
LOGIC = frozenset(("&&", "||"))
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": eq,
    "!=": ne,
    "<": lt,
    "<=": le,
    ">": gt,
    ">=": ge,
}
RESOURCES = frozenset(("geometry", "texture", "material"))


@dataclass(eq=False, slots=True)
class Node:
    """Every node of the tree knows its span in the text."""

    start: int = field(default=0, kw_only=True)
    end: int = field(default=0, kw_only=True)
    """`text[start:end]` is what the author wrote, with any brackets around it."""
    bracketed: bool = field(default=False, kw_only=True)


@dataclass(eq=False, slots=True)
class Number(Node):
    """This is a number, `true`, `false` or `math.pi`."""

    value: float
    offset: int = -1
    """Where its digits start; -1 for `true`, `false` and `math.pi`."""


@dataclass(eq=False, slots=True)
class String(Node):
    """This is text in single quotes."""

    value: str


@dataclass(eq=False, slots=True)
class Resource(Node):
    """This is `Geometry.default`, `Texture.x` or `Material.x`. Its value is its own name, as a string."""

    name: str


@dataclass(eq=False, slots=True)
class This(Node):
    """This is the keyword `this`."""


@dataclass(eq=False, slots=True)
class Variable(Node):
    """This is a `variable.`, `temp.` or `context.` name, with any struct members."""

    name: str


@dataclass(eq=False, slots=True)
class Query(Node):
    """This asks the game for a value."""

    name: str
    arguments: tuple[Node, ...] = ()
    members: tuple[str, ...] = ()


@dataclass(eq=False, slots=True)
class Call(Node):
    """This calls a math function, or a query that depends on its arguments alone."""

    name: str
    arguments: tuple[Node, ...]


@dataclass(eq=False, slots=True)
class Element(Node):
    """This is `array.name[index]`."""

    array: str
    index: Node


@dataclass(eq=False, slots=True)
class Unary(Node):
    """This is `-operand` or `!operand`."""

    operator: str
    operand: Node


@dataclass(eq=False, slots=True)
class Binary(Node):
    """This is arithmetic, a comparison, `&&` or `||`."""

    operator: str
    left: Node
    right: Node


@dataclass(eq=False, slots=True)
class Conditional(Node):
    """This is `test ? yes : no`, where `: no` may be left out."""

    test: Node
    yes: Node
    no: Node | None


@dataclass(eq=False, slots=True)
class Fallback(Node):
    """This is `first ?? otherwise`."""

    first: Node
    otherwise: Node


@dataclass(eq=False, slots=True)
class Arrow(Node):
    """This is `entity -> target`."""

    entity: Node
    target: Variable | Query


@dataclass(eq=False, slots=True)
class Assign(Node):
    """This is `name = value`."""

    name: str
    value: Node


@dataclass(eq=False, slots=True)
class Block(Node):
    """This is a run of statements."""

    statements: tuple[Node, ...]


@dataclass(eq=False, slots=True)
class Return(Node):
    """This is `return value`."""

    value: Node


@dataclass(eq=False, slots=True)
class Loop(Node):
    """This is `loop(count, body)`."""

    count: Node
    body: Block


@dataclass(eq=False, slots=True)
class ForEach(Node):
    """This is `for_each(name, entities, body)`."""

    name: str
    entities: Node
    body: Block


@dataclass(eq=False, slots=True)
class Jump(Node):
    """This is `break` or `continue`."""

    word: str


# A table, since `match` tries each class in turn, and every tree is walked several times.
_CHILDREN: dict[type[Node], Callable[[Any], tuple[Node, ...]]] = {
    Query: lambda it: it.arguments,
    Call: lambda it: it.arguments,
    Block: lambda it: it.statements,
    Element: lambda it: (it.index,),
    Unary: lambda it: (it.operand,),
    Assign: lambda it: (it.value,),
    Return: lambda it: (it.value,),
    Binary: lambda it: (it.left, it.right),
    Fallback: lambda it: (it.first, it.otherwise),
    Arrow: lambda it: (it.entity, it.target),
    Loop: lambda it: (it.count, it.body),
    ForEach: lambda it: (it.entities, it.body),
    Conditional: lambda it: (it.test, it.yes) if it.no is None else (it.test, it.yes, it.no),
}


def children(node: Node) -> tuple[Node, ...]:
    """The direct parts, in the order written."""
    parts_of = _CHILDREN.get(type(node))
    return parts_of(node) if parts_of else ()


def walk(node: Node) -> Iterator[Node]:
    """Every node, each before its parts, in the order written."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if parts_of := _CHILDREN.get(type(node)):
            pending += parts_of(node)[::-1]


def literal(node: Node) -> float | str | None:
    """The value of a string, a number or a negated number; None for anything else."""
    match node:
        case Number(value) | String(value):
            return value
        case Unary("-", Number(value)):
            return -value
    return None


def outline(root: Node) -> Hashable:
    """Equal for trees that differ only in spaces, brackets and short names.

    It is flat, since a tree may be nested deeper than a comparison of tuples can go.
    """
    return tuple(map(_own_fields, walk(root)))


def _own_fields(node: Node) -> Hashable:
    value = node.value if isinstance(node, Number | String) else None
    named = (getattr(node, it, None) for it in ("name", "operator", "array", "word", "members"))
    return type(node), len(children(node)), value, *named


def assignments_in(root: Node) -> Iterator[tuple[Assign, tuple[tuple[Node, bool], ...]]]:
    """Each with the tests that it stands behind, and whether they must hold."""
    pending: list[tuple[Node, tuple[tuple[Node, bool], ...]]] = [(root, ())]
    for node, guards in pending:
        if isinstance(node, Conditional):
            pending.append((node.yes, (*guards, (node.test, True))))
            pending += [(node.no, (*guards, (node.test, False)))] if node.no else []
            continue
        if isinstance(node, Assign):
            yield node, guards
        pending += ((part, guards) for part in children(node))
