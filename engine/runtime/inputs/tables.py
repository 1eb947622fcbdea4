"""What the game's own code supplies, from the tables under `resources/`."""

import fnmatch
import functools
import re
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
    rows = read_table("supplied.tsv")
    return [(row["entities"].split(), *it) for row in rows for it in _counted(row["name"], row["value"])]


def _counted(name: str, value: str) -> list[tuple[str, str]]:
    """A name with `{0..23}` stands for 24 rows, with `{n}` in the value as the number."""
    if not (span := re.search(r"\{(\d+)\.\.(\d+)\}", name)):
        return [(name, value)]
    numbers = map(str, range(int(span[1]), int(span[2]) + 1))
    return [(name.replace(span[0], number), value.replace("{n}", number)) for number in numbers]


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
