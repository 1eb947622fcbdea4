"""Items, as far as they show in a hand or answer a query."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from ..diagnostics import Source
from ..molang import Expression
from .entity import Reference
from .geometry import Display, Geometry

SWING_SECONDS = 0.3
ITEM_BONES = {"main_hand": "rightItem", "off_hand": "leftItem", "head": "head"}
"""By slot: the holder's bone that an item follows."""
SLOT_NAMES = {
    "slot.weapon.mainhand": "main_hand",
    "slot.weapon": "main_hand",
    "slot.weapon.offhand": "off_hand",
    **{f"slot.armor.{slot}": slot for slot in ("head", "chest", "legs", "feet", "body")},
}
"""The slots, by the names that the game's files use."""


@dataclass(frozen=True, eq=False)
class ItemModel:
    """An item model is what the game draws for an item that has no attachable."""

    drawn_as: Literal["sprite", "block"]
    geometry: Geometry
    """It brings its own surfaces. A block stands on the origin; a sprite's bottom left corner lies there."""
    displays: Mapping[str, Display] = field(default_factory=dict)
    """A block's own placings, by context, such as `thirdperson_righthand`."""


@dataclass(frozen=True, eq=False)
class Item:
    """An item is anything that an entity can hold or wear."""

    id: str
    source: Source | None = None
    """None where no pack defines it."""
    slot: str = ""
    """Where it is worn. It is empty for one that is only held."""
    icon: Reference | None = None
    """A key of the item atlas."""
    block: Reference | None = None
    """The block that it places."""
    is_tool: bool = False
    """It is held upright by its handle, not flat."""
    tags: frozenset[str] = frozenset()
    use_ticks: float = 0.0
    swing_seconds: float = SWING_SECONDS
    render_offsets: Source | None = None
    has_attachable: bool = False
    """An attachable is drawn for it, in the slot that it is in."""
    find_model: Callable[[], ItemModel | None] = field(default=lambda: None, repr=False)

    @cached_property
    def model(self) -> ItemModel | None:
        """It is loaded when it is first drawn."""
        return None if self.has_attachable else self.find_model()


class Cargo(NamedTuple):
    """Cargo is a block that the game's code draws on an entity, such as the chest in a minecart."""

    item: Item
    when: Expression
    bones: tuple[str, ...]
    """It follows the first of these that the geometry has."""
    display: Display
    """From that bone's pivot to the block's centre."""
