"""Diagnostics that look across files. Each check takes a linked entity and reports to its problems."""

from ..runtime.program import Program
from .names import check_bones, check_queries, check_resources, check_variables

_CHECKS = (check_resources, check_bones, check_queries, check_variables)


def check_program(program: Program) -> None:
    for check in _CHECKS:
        check(program)
