"""Bones and what hangs on them, at rest, in model space. Pivots and corners are absolute."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..diagnostics import Source
from .space import ORIGIN, Vec3

SIDES = ("north", "south", "east", "west", "up", "down")


class Face(NamedTuple):
    uv: tuple[float, float, float, float]
    """u1, v1, u2, v2 in the geometry's texture units; v runs down."""
    quarter_turns: int = 0
    """Clockwise, seen from outside."""


class BoxUV(NamedTuple):
    """All six faces, unfolded from one corner of the texture."""

    u: float
    v: float
    mirror: bool = False


class Cube(NamedTuple):
    low: Vec3
    high: Vec3
    """Not sorted against `low`: a negative size turns the box inside out."""
    uv: BoxUV | tuple[Face | None, ...]
    """Faces are in the order of `SIDES`; None is not drawn."""
    inflate: float = 0.0
    pivot: Vec3 = ORIGIN
    rotation: Vec3 = ORIGIN


class Locator(NamedTuple):
    name: str
    position: Vec3
    rotation: Vec3 = ORIGIN
    ignores_scale: bool = False


@dataclass(frozen=True, slots=True)
class Bone:
    name: str
    parent: int
    """An earlier bone's index, or -1."""
    source: Source
    pivot: Vec3 = ORIGIN
    rotation: Vec3 = ORIGIN
    cubes: tuple[Cube, ...] = ()
    locators: tuple[Locator, ...] = ()
    bind_pose: Vec3 = ORIGIN
    """Turns this bone's own cubes about its pivot. Children do not inherit it."""
    never_render: bool = False
    """Hides this bone's own cubes, not its children."""


@dataclass(frozen=True, eq=False)
class Geometry:
    id: str
    source: Source
    bones: tuple[Bone, ...]
    """Parents precede their children."""
    texture_size: tuple[float, float] | None = None
    """What UVs are divided by. None means the image's own size."""

    def find_bone(self, name: str) -> int | None:
        """The game ignores case in bone names. Of two with one name, the first."""
        return self._bone_indices.get(name.lower())

    def find_locator(self, name: str) -> tuple[int, Locator] | None:
        """A locator and its bone's index."""
        return self._locators.get(name.lower())

    @cached_property
    def _bone_indices(self) -> dict[str, int]:
        return {bone.name.lower(): index for index, bone in reversed(list(enumerate(self.bones)))}

    @cached_property
    def _locators(self) -> dict[str, tuple[int, Locator]]:
        bones = reversed(list(enumerate(self.bones)))
        return {locator.name.lower(): (index, locator) for index, bone in bones for locator in bone.locators}
