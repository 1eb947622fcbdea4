"""Molang: text -> tree -> Python function."""

from .errors import MolangError
from .evaluation import evaluate
from .expression import Expression, compile_expression, constant
from .rules import NEWEST, Rules, Version, parse_version
from .scope import Scope
from .values import Struct, Text, from_python, to_python

__all__ = [
    "NEWEST",
    "Expression",
    "MolangError",
    "Rules",
    "Scope",
    "Struct",
    "Text",
    "Version",
    "compile_expression",
    "constant",
    "evaluate",
    "from_python",
    "parse_version",
    "to_python",
]
