"""What the game's own code supplies, from the tables under `resources/`."""

import fnmatch
import functools
from collections.abc import Mapping

from ....resources import read_table
from ...molang import Expression, compile_expression
from ...molang.queries import QueryInfo, info_from_row


def engine_variable(name: str) -> QueryInfo | None:
    """A variable or context value that the game sets, if `name` is one."""
    exact, patterns = _engine_variables()
    return exact.get(name) or next((info for info in patterns if fnmatch.fnmatchcase(name, info.name)), None)


@functools.cache
def _engine_variables() -> tuple[Mapping[str, QueryInfo], list[QueryInfo]]:
    rows = [info_from_row(row) for row in read_table("variables.tsv")]
    return {info.name: info for info in rows}, [info for info in rows if "*" in info.name]


@functools.cache
def _supplied() -> list[tuple[list[str], str, str]]:
    return [(row["entities"].split(), row["name"], row["value"]) for row in read_table("supplied.tsv")]


def supplied_to(entity: str) -> tuple[dict[str, str], dict[str, str]]:
    """Name -> Molang: from the rows that match an entity by a wildcard, and from those that name it."""
    entity = entity.lower()
    common, particular = {}, {}
    for patterns, name, value in _supplied():
        if entity in patterns:
            particular[name] = value
        elif any(fnmatch.fnmatchcase(entity, pattern) for pattern in patterns):
            common[name] = value
    return common, particular


@functools.lru_cache(maxsize=1024)
def supplied_expression(text: str) -> Expression:
    return compile_expression(text)
