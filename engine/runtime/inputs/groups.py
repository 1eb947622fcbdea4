"""Sorting a subject's inputs by what they are about."""

import enum
import fnmatch
import functools
from collections.abc import Iterable

from ....resources import read_table
from ...molang.queries import query_info
from ..particles.variables import supplied_variable
from .controls import Control
from .discovery import Role
from .tables import engine_variable


class Group(enum.Enum):
    """In the order in which they are listed."""

    OWN = "own"
    """Names that the game does not know."""
    PROPERTIES = "properties"
    APPEARANCE = "appearance"
    MOVEMENT = "movement"
    STATE = "state"
    LOOK = "look"
    ITEMS = "items"
    VIEW = "view"
    INITIALISED = "initialised"
    """The pack's own, which only `initialize` assigns."""
    AUTOMATIC = "automatic"
    """Simulated or computed, so seldom worth pinning."""


def grouped(controls: Iterable[Control]) -> dict[Group, list[Control]]:
    """Only the groups that have members."""
    members: dict[Group, list[Control]] = {group: [] for group in Group}
    for control in controls:
        members[group_of(control)].append(control)
    return {group: found for group, found in members.items() if found}


def group_of(control: Control) -> Group:
    if control.role in (Role.SIMULATED, Role.COMPUTED):
        return Group.AUTOMATIC
    name = control.name.partition("(")[0]
    # A variable of the same name in an entity is the pack's own, and has no description.
    if control.description and supplied_variable(name):
        return Group.STATE
    if not (query_info(name) or engine_variable(name)):
        return Group.INITIALISED if control.role is Role.INITIALISED else Group.OWN
    short = name.partition(".")[2]
    return next((group for group, glob in _patterns() if fnmatch.fnmatchcase(short, glob)), Group.STATE)


@functools.cache
def _patterns() -> list[tuple[Group, str]]:
    rows = read_table("input_groups.tsv")
    return [(Group(row["group"]), pattern) for row in rows for pattern in row["names"].split()]
