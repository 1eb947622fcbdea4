"""Compiled expressions.

Packs repeat a few shapes of expression with other numbers, so the numbers are lifted out and each
shape is parsed and compiled once.
"""

import functools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from ..diagnostics import Source
from .compiler import Factory, Run, compile_tree
from .facts import Facts, facts_of, query_use
from .names import read_number
from .parser import parse
from .queries import refused_queries
from .rules import NEWEST, Rules
from .scope import Scope
from .tree import Node, Number, Query, Unary, children, literal, walk

# Strings stay whole, and so do a query's literal arguments, since they name its input.
_KEPT_OR_NUMBER = re.compile(
    r"""('[^']*' | (?<![\w.])q(?:uery)?\.[\w.]++\s*+\( (?:'[^']*'|[^()']|\([^()']*\))* \))
      | (?<![\w.]) ((?>\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?f?) (?![\w.])""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_MOST_SHAPES = 20_000
_SURELY_SHALLOW = 16
"""Braces and branches. Python allows 20 nested blocks."""


@dataclass(frozen=True, eq=False, slots=True)
class Shape:
    """A shape is what expressions that differ only in their numbers have in common."""

    text: str
    root: Node
    """The first text seen, and its tree."""
    lifted: dict[int, int]
    """For each lifted number of that text: its offset, and its place among an expression's `numbers`."""
    rules: Rules
    facts: Facts
    compiled: Callable[[], Factory]
    """Compiles it on the first call."""
    refused_queries: frozenset[str]
    """Unless each of these is pinned, the whole expression is worth 0."""


@dataclass(frozen=True, eq=False, slots=True)
class Expression:
    """An expression is compiled Molang, with its text and the place where it is written."""

    text: str
    shape: Shape
    numbers: tuple[float, ...]
    source: Source | None
    run: Run
    masked: Any = field(init=False, repr=False)
    """Set by `compile_masked`. In a cache of its own it would keep the files of every reload."""

    @property
    def facts(self) -> Facts:
        return self.shape.facts

    @property
    def root(self) -> Node:
        """The tree of this very text, with its own numbers and spans."""
        return self.shape.root if self.text == self.shape.text else parse(self.text, self.shape.rules)

    def literal(self, node: Node) -> float | str | None:
        """`tree.literal` for a node of the shape's tree, with this text's number in its place."""
        match node:
            case Number(offset=offset) if offset in self.shape.lifted:
                return self.numbers[self.shape.lifted[offset]]
            case Unary("-", Number(offset=offset)) if offset in self.shape.lifted:
                return -self.numbers[self.shape.lifted[offset]]
        return literal(node)

    @property
    def fixed_value(self) -> float | None:
        """Its value, if that can never change."""
        return self.run(Scope({})) if self.facts.self_contained else None

    def __repr__(self) -> str:
        return f"Expression({self.text!r})"


class _NotYetRun(Expression):
    """Most expressions of a pack never run, so each is compiled when `run` is first read.

    It then becomes a plain `Expression`, whose `run` is a slot: a step reads thousands of them.
    """

    __slots__ = ()

    def __init__(self, text: str, shape: Shape, numbers: tuple[float, ...], source: Source | None) -> None:
        for name, value in (("text", text), ("shape", shape), ("numbers", numbers), ("source", source)):
            object.__setattr__(self, name, value)

    def __getattr__(self, name: str) -> Run:
        if name != "run":
            raise AttributeError(name)
        object.__setattr__(self, name, run := self.shape.compiled()(self.source, *self.numbers))
        object.__setattr__(self, "__class__", Expression)
        return run


_shapes: dict[tuple[object, ...], Shape] = {}


def compile_expression(text: str, rules: Rules = NEWEST, source: Source | None = None) -> Expression:
    """Raises `MolangError`. Faults that only show when it runs are reported at `source`."""
    parts = _KEPT_OR_NUMBER.split(text)
    key = (rules, *parts[0::3], *parts[1::3])
    if (shape := _shapes.get(key)) is None:
        if len(_shapes) >= _MOST_SHAPES:
            _shapes.clear()
        shape = _shape_of(text, rules)
        if not _names_an_input_by_a_lifted_number(shape):
            _shapes[key] = shape
    numbers = tuple([read_number(digits) for digits in parts[2::3] if digits])
    return _NotYetRun(text, shape, numbers, source)


def constant(value: float, source: Source | None = None) -> Expression:
    """A number that stands where an expression may."""
    return _NotYetRun(f"{value:g}", _number_shape(), (value,), source)


@functools.cache
def _number_shape() -> Shape:
    return compile_expression("0").shape


def distinct_facts(expressions: Iterable[Expression]) -> list[Facts]:
    """Once for each shape, since a clip may hold thousands of one."""
    return [shape.facts for shape in dict.fromkeys(expression.shape for expression in expressions)]


def queries_of(expressions: Iterable[Expression]) -> frozenset[str]:
    return frozenset(name for facts in distinct_facts(expressions) for name in facts.queries)


def _shape_of(text: str, rules: Rules) -> Shape:
    root = parse(text, rules)
    offsets = [match.start() for match in _KEPT_OR_NUMBER.finditer(text) if match[2]]
    lifted = {offset: place for place, offset in enumerate(offsets)}
    factory: Factory | None = None

    def make() -> Factory:  # `functools.cache` takes longer to set up than a short text takes to parse.
        nonlocal factory
        factory = factory or compile_tree(root, rules, lifted)
        return factory

    if sum(map(text.count, "{?")) > _SURELY_SHALLOW or _depth_of(root) > 2 * _SURELY_SHALLOW:
        make()  # One that is too deep for Python must be refused when it is read.
    return Shape(text, root, lifted, rules, facts_of(root), make, refused_queries(root, rules))


def _depth_of(root: Node) -> int:
    depth, level = 0, [root]
    while level:
        depth, level = depth + 1, [part for node in level for part in children(node)]
    return depth


def _names_an_input_by_a_lifted_number(shape: Shape) -> bool:
    """`q.position(((1)))` has too many brackets to be kept whole, so its shape fits no other text."""
    if not shape.lifted or not any(use.arguments for use in shape.facts.queries.values()):
        return False
    inputs = (node for node in walk(shape.root) if isinstance(node, Query) and query_use(node))
    parts = (part for node in inputs for part in walk(node))
    return any(isinstance(part, Number) and part.offset in shape.lifted for part in parts)
