"""One pass over an entity: which geometry, textures and materials, and which bones."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..diagnostics import Source
from ..molang import Expression

Channels = tuple[Expression | None, ...]
"""One for each part of a colour or a vector. None keeps the game's own value, which is also `this`."""


class BoneRule(NamedTuple):
    """A rule gives a material or a visibility to the bones that match its pattern."""

    pattern: str
    """A bone's name in any case, where `*` matches anything."""
    value: Expression


@dataclass(frozen=True, eq=False)
class RenderController:
    """A render controller picks the geometry, textures and materials of one pass."""

    id: str
    source: Source
    geometry: Expression | None = None
    textures: tuple[Expression, ...] = ()
    """The sampler slots of one draw, not layers."""
    materials: tuple[BoneRule, ...] = ()
    visibility: tuple[BoneRule, ...] = ()
    """In both, a later match wins, and a bone's children do not inherit it."""
    arrays: Mapping[str, tuple[Expression, ...]] = field(default_factory=dict)
    """By full name in lower case. Arrays within arrays are already flattened."""
    color: Channels = ()
    overlay_color: Channels = ()
    hurt_color: Channels = ()
    fire_color: Channels = ()
    uv_offset: Channels = ()
    uv_scale: Channels = ()
    ignores_lighting: bool = False
    light_multiplier: Expression | None = None

    @cached_property
    def paints(self) -> bool:
        """Whether it changes the colours, the light or the UVs of an entity at ease."""
        changes = self.color, self.overlay_color, self.uv_offset, self.uv_scale
        return any((*changes, self.ignores_lighting, self.light_multiplier))

    def expressions(self) -> Iterator[Expression]:
        colours = (*self.color, *self.overlay_color, *self.hurt_color, *self.fire_color)
        yield from filter(
            None, (self.geometry, self.light_multiplier, *colours, *self.uv_offset, *self.uv_scale)
        )
        yield from self.textures
        yield from (rule.value for rule in (*self.materials, *self.visibility))
        yield from dict.fromkeys(item for items in self.arrays.values() for item in items)
