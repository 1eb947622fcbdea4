"""Reasoning about conditions without running them.

Whatever is not logic, or a comparison with a literal, is an *unknown*. Conditions are tried with each
unknown at, between and beyond the literals that it is compared with, which covers every case.
"""

import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..molang import Expression, tree
from ..molang.queries import query_info

MOST_CASES = 512

Case = Mapping[Hashable, float | str]
Test = Callable[[Case], bool]

_LONGEST = 1000


class Condition(NamedTuple):
    holds: Test
    unknowns: Mapping[Hashable, set[float | str]]
    """The literals that each is compared with."""


def condition_of(expression: Expression) -> Condition | None:
    """None for one that has effects or random numbers, or is very long."""
    if not expression.facts.pure or len(expression.text) > _LONGEST:
        return None
    if (fixed := expression.fixed_value) is not None:
        return Condition(lambda _: bool(fixed), {})
    unknowns: dict[Hashable, set[float | str]] = {}
    root = expression.root if expression.numbers else expression.shape.root
    return Condition(_test(root, unknowns), unknowns)


def cases(conditions: Sequence[Condition]) -> list[Case]:
    """Every way in which the conditions can come out. None at all, where there are too many."""
    literals: dict[Hashable, set[float | str]] = {}
    for condition in conditions:
        for unknown, compared in condition.unknowns.items():
            literals.setdefault(unknown, set()).update(compared)
    choices = [list(_values(compared)) for compared in literals.values()]
    if math.prod(map(len, choices)) > MOST_CASES:
        return []
    return [dict(zip(literals, values, strict=True)) for values in itertools.product(*choices)]


def _values(literals: set[float | str]) -> Iterator[float | str]:
    if not literals:
        yield from (0.0, 1.0)
        return
    numbers = sorted(it for it in literals if not isinstance(it, str)) or [0.0]
    yield from literals
    yield from (numbers[0] - 1, numbers[-1] + 1)
    yield from ((low + high) / 2 for low, high in itertools.pairwise(numbers))


def _test(node: tree.Node, unknowns: dict[Hashable, set[float | str]]) -> Test:
    match node:
        case tree.Number(value):
            return lambda _: bool(value)
        case tree.Unary("!", operand):
            inner = _test(operand, unknowns)
            return lambda case: not inner(case)
        case tree.Binary("&&" | "||" as word, left, right):
            first, second = _test(left, unknowns), _test(right, unknowns)
            if word == "&&":
                return lambda case: first(case) and second(case)
            return lambda case: first(case) or second(case)
        case tree.Binary(sign, left, right) if sign in tree.COMPARISONS and tree.literal(right) is not None:
            return _compared(left, sign, tree.literal(right) or 0.0, unknowns)
    return _compared(node, "!=", 0.0, unknowns)


def _compared(
    node: tree.Node, sign: str, literal: float | str, unknowns: dict[Hashable, set[float | str]]
) -> Test:
    unknown, compare = tree.outline(node), tree.COMPARISONS[sign]
    info = query_info(node.name) if isinstance(node, tree.Query) else None
    is_flag = info is not None and info.type == "bool"
    unknowns.setdefault(unknown, set()).update(() if is_flag else [literal])

    def holds(case: Case) -> bool:
        value = case[unknown]
        return compare(value, literal) if isinstance(value, str) == isinstance(literal, str) else sign == "!="

    return holds
