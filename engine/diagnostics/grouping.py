"""Repeats of one cause, brought together."""

from collections.abc import Iterable

from .diagnostic import Diagnostic


def grouped(problems: Iterable[Diagnostic]) -> list[list[Diagnostic]]:
    """In the order in which each cause first appears."""
    groups: dict[object, list[Diagnostic]] = {}
    for problem in problems:
        groups.setdefault(_cause(problem), []).append(problem)
    return list(groups.values())


def _cause(problem: Diagnostic) -> object:
    arguments, names = dict(problem.arguments), problem.kind.cause
    if hint := arguments.get("hint"):
        return problem.code, hint  # it names the cause, such as there being no vanilla pack
    if names is None:
        # A file that several entities share is wrong once.
        arguments.pop("entity", None)
        return problem.code, tuple(arguments.items())
    arguments["file"] = problem.file
    # What has its own right name has its own cause.
    return problem.code, problem.suggestion, tuple(arguments[name] for name in names)
