"""Trees that parse, and that the game still refuses."""

from itertools import pairwise

from . import tree
from .errors import MolangError
from .rules import Rules
from .tree import Node

DEEPEST = 256
TOO_DEEP = f"the expression is nested more than {DEEPEST} levels deep"


def check_legal(root: Node, rules: Rules) -> None:
    """Raises `MolangError`."""
    if not rules.open_names:  # Yes Steve Model files write `v.roaming.hat ?? 1`
        _check_top_level(root)
    pending = [(root, 1, False)]
    while pending:
        node, depth, in_loop = pending.pop()
        if depth > DEEPEST or (isinstance(node, tree.Assign) and node.name.count(".") > DEEPEST):
            raise MolangError(TOO_DEEP, node.start + 1)
        if isinstance(node, tree.Jump) and not in_loop:
            raise MolangError(f"'{node.word}' must be inside a loop", node.start + 1)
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
                    raise MolangError("nothing may follow a 'return'", following.start + 1)
        case tree.Fallback(first, otherwise):
            if not isinstance(first, tree.Variable) or first.name.count(".") > 1:
                raise MolangError("the left of '??' must be a plain variable", first.start + 1)
            if isinstance(otherwise, tree.Fallback) and not otherwise.bracketed:
                raise MolangError("a second '??' needs brackets", otherwise.start + 1)


def _needs_numbers(node: Node) -> bool:
    match node:
        case tree.Binary(operator) | tree.Unary(operator):
            return operator in tree.ARITHMETIC
        case tree.Call(name):
            return name.startswith("math.")
    return False


def _check_is_number(operand: Node, rules: Rules) -> None:
    if isinstance(operand, tree.Assign):
        raise MolangError("an assignment cannot be used in arithmetic", operand.start + 1)
    if rules.strict_operands and isinstance(operand, tree.String | tree.Resource | tree.Element):
        what = "a string" if isinstance(operand, tree.String) else "a resource"
        raise MolangError(f"{what} cannot be used in arithmetic", operand.start + 1)
