"""What a format hands to the project: definitions that are named but not yet built."""

import contextlib
import enum
import gc
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..diagnostics import File, Problems, Source
from ..diagnostics.source import JsonPath
from ..molang import Rules, Version


class Kind(enum.Enum):
    """These are the kinds of definition that a pack holds."""

    ENTITY = "entity"
    ATTACHABLE = "attachable"
    GEOMETRY = "geometry"
    CLIP = "animation"
    CONTROLLER = "animation controller"
    RENDER_CONTROLLER = "render controller"
    MATERIAL = "material"
    PARTICLE = "particle effect"
    BEHAVIOUR = "behaviour"
    ITEM = "item"
    BLOCK = "block"

    __hash__ = object.__hash__  # Every look-up hashes a kind, and an enum does that in Python.


class Neighbours:
    """This finds the files that a file names, whatever their case and slashes. By itself it finds none."""

    def at(self, origin: File, relative: str) -> File | None:
        """By a path from the folder of `origin`. An absolute path or a network share gives None."""

    def ending_in(self, origin: File, tail: str) -> File | None:
        """The nearest file whose path ends in these whole names, such as `textures/block/ore.png`."""

    def find(self, origin: File, written: str) -> File | None:
        """By a path as its author wrote it, or else by the file name at its end."""


ReadParts = dict[JsonPath, tuple[object, tuple[object, ...], Any]]
"""By place in one file: the JSON that was read there last, what else that depended on, and the result."""


class Reading(NamedTuple):
    """This holds what a format needs besides the file."""

    rules: Rules
    problems: Problems
    neighbours: Neighbours = Neighbours()
    has_manifest: bool = False
    """The file is known to lie in a pack that has one."""
    parts: ReadParts | None = None
    """For a file that is read again with each trial."""


Find = Callable[[Kind, str], "Entry | None"]


@dataclass(frozen=True, eq=False, slots=True, weakref_slot=True)
class Entry:
    """An entry is a definition that a file names, and that is built only when it is used."""

    kind: Kind
    id: str
    source: Source
    build: Callable[[Find], Any] = field(repr=False)
    """Gives the model of its kind, or None when too little of it can be read."""
    legacy: bool = False
    """Loses to any other entry of its pack with the same identifier."""
    engine_version: Version = (0, 0, 0)
    """An entity's `min_engine_version`."""
    bone_names: tuple[str, ...] = field(default=(), repr=False)
    """Each once, in lower case. Lets clips be matched with geometries without building either."""
    raw: Callable[[], Any] | None = field(default=None, repr=False)
    """Gives it as it is written, for entries of the same format that inherit from it or merge with it."""
    stored: tuple["Entry", ...] = field(default=(), repr=False)
    """The clips and controllers in a model's own file. Only that model knows them, so names never clash."""
    display_name: str = ""
    """An item's or a block's, as it is written: a key of the language files, or the name itself."""


@contextlib.contextmanager
def without_collecting() -> Iterator[None]:
    """All that a reader makes lives on, so looking for cycles meanwhile only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
