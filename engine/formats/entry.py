"""What a format hands to the project: definitions that are named but not yet built."""

import enum
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..diagnostics import Problems, Source
from ..molang import Rules, Version


class Kind(enum.Enum):
    ENTITY = "entity"
    ATTACHABLE = "attachable"
    GEOMETRY = "geometry"
    CLIP = "animation"
    CONTROLLER = "animation controller"
    RENDER_CONTROLLER = "render controller"
    MATERIAL = "material"
    PARTICLE = "particle effect"
    BEHAVIOUR = "behaviour"


class Reading(NamedTuple):
    """What a format needs besides the file."""

    rules: Rules
    problems: Problems


Find = Callable[[Kind, str], "Entry | None"]


@dataclass(frozen=True, eq=False)
class Entry:
    kind: Kind
    id: str
    source: Source
    build: Callable[[Find], Any] = field(repr=False)
    """Gives the model of its kind, or None when too little of it can be read."""
    legacy: bool = False
    """Loses to any other entry of its pack with the same identifier."""
    engine_version: Version = (0, 0, 0)
    """An entity's `min_engine_version`."""
    bone_names: Callable[[], frozenset[str]] = field(default=frozenset, repr=False)
    """In lower case. Lets clips be matched with geometries without building either."""
    raw: Any = field(default=None, repr=False)
    """For other entries of the same format, which may inherit from this one."""
