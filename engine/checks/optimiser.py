"""Expressions that the game simplifies wrongly at load. Bonescope computes them as written."""

from collections.abc import Iterator

from ..diagnostics import Code, Problems
from ..language import tr
from ..molang import Expression, tree
from ..molang.tree import Binary, Call, Node, Number, Query, Variable

OPTIMISER_BUG = Code(
    "optimiser-bug",
    "warning",
    "the game's optimiser {fault}, so the game will differ from this preview",
    "store '{part}' in a temp variable first",
    cause=("fault", "file"),
)
LOST_ADDEND = Code(
    "lost-addend",
    "note",
    "while {divisor} is 0, the game drops the number that is added to this quotient",
    "if it can be 0, store the quotient in a temp variable first",
    cause=("divisor",),
)

_TWIN_CALLS = ("math.pow", "math.max", "math.min")
_LONGEST_PART = 400


def is_suspect(root: Node) -> bool:
    """Whether any expression of this shape, whatever its numbers, can meet one of the bugs."""
    return any(True for node in tree.walk(root) for _ in _faults(node, any_numbers=True))


def check_optimiser(expression: Expression, problems: Problems) -> None:
    text, source = expression.text, expression.source
    if source is None:
        return
    for node in tree.walk(expression.root):
        for fault, part in _faults(node, any_numbers=False):
            at, written = source.inside(part.start), text[part.start : part.end]
            if fault:
                problems.report(OPTIMISER_BUG, at, fault=fault, part=written)
            else:
                problems.report(LOST_ADDEND, at, divisor=written)


def _faults(node: Node, any_numbers: bool) -> Iterator[tuple[str, Node]]:
    """What goes wrong and in which part. No words are given for a divisor that may be 0."""
    match node:
        case Binary("+" | "-", Call("math.sign", (argument,)) as part, Number()) if _varies(argument):
            yield tr("gets math.sign(x) plus a number wrong for negative x"), part
        case Binary("+", Binary("/", _, Variable() | Query() as divisor), Number()):
            yield "", divisor
        case Binary("-", Binary("+", Variable() as first, Number()) as part, Variable() as second):
            if first.name == second.name:
                yield tr("takes (x + a) - x to be 0"), part
        case Binary("&&", _, Binary("-", Number(), Binary("&&")) as part):
            yield tr("drops the subtraction in a && (1 - (b && c))"), part
        case Binary("+", left, right) if _are_twins(left, right, any_numbers):
            yield tr("takes two terms that differ only in a number as twice the first"), right


def _are_twins(left: Node, right: Node, any_numbers: bool) -> bool:
    match left, right:
        case Call(name, (a, Number(x))), Call(other, (b, Number(y))) if name in _TWIN_CALLS:
            pass
        case Binary(name, a, Number(x)), Binary(other, b, Number(y)) if name in tree.COMPARISONS:
            pass
        case _:
            return False
    if name != other or not _varies(a) or max(a.end - a.start, b.end - b.start) > _LONGEST_PART:
        return False
    return any_numbers or (x != y and tree.outline(a) == tree.outline(b))


def _varies(node: Node) -> bool:
    return any(isinstance(part, Variable | Query | tree.This) for part in tree.walk(node))
