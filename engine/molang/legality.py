"""Trees that parse, and that the game still refuses."""

from itertools import pairwise

from ..language import marked, tr
from . import tree
from .errors import MolangError
from .rules import Rules
from .tree import Node

DEEPEST = 256
TOO_DEEP = marked("the expression is nested more than {most} levels deep")


def check_legal(root: Node, rules: Rules) -> None:
    """Raises `MolangError`."""
    if not rules.open_names:  # Yes Steve Model files write `v.roaming.hat ?? 1`
        _check_top_level(root)
    pending = [(root, 1, False)]
    while pending:
        node, depth, in_loop = pending.pop()
        if depth > DEEPEST or (isinstance(node, tree.Assign) and node.name.count(".") > DEEPEST):
            raise MolangError(tr(TOO_DEEP, most=DEEPEST), node.start + 1)
        if isinstance(node, tree.Jump) and not in_loop:
            raise MolangError(tr("'{name}' must be inside a loop", name=node.word), node.start + 1)
        body = node.body if isinstance(node, tree.Loop | tree.ForEach) else None
        for part in tree.children(node):
            if _needs_numbers(node):
                _check_is_number(part, rules)
            pending.append((part, depth + 1, in_loop or part is body))


def _check_top_level(root: Node) -> None:
    """Nested deeper, the game logs these faults and carries on."""
    match root:
        case tree.Block(statements):
            for statement, following in pairwise(statements):
                if isinstance(statement, tree.Return):
                    raise MolangError(tr("nothing may follow a 'return'"), following.start + 1)
        case tree.Fallback(first, otherwise):
            if not isinstance(first, tree.Variable) or first.name.count(".") > 1:
                raise MolangError(tr("the left of '??' must be a plain variable"), first.start + 1)
            if isinstance(otherwise, tree.Fallback) and not otherwise.bracketed:
                raise MolangError(tr("a second '??' needs brackets"), otherwise.start + 1)


def _needs_numbers(node: Node) -> bool:
    match node:
        case tree.Binary(operator) | tree.Unary(operator):
            return operator in tree.ARITHMETIC
        case tree.Call(name):
            return name.startswith("math.")
    return False


def _check_is_number(operand: Node, rules: Rules) -> None:
    if isinstance(operand, tree.Assign):
        raise MolangError(tr("an assignment cannot be used in arithmetic"), operand.start + 1)
    if rules.strict_operands and isinstance(operand, tree.String | tree.Resource | tree.Element):
        what = tr("a string") if isinstance(operand, tree.String) else tr("a resource")
        raise MolangError(tr("{what} cannot be used in arithmetic", what=what), operand.start + 1)
