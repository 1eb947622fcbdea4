"""Every item that can be held or worn: the add-on's own and vanilla's, each with its icon or its block."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ...resources import read_table
from ..diagnostics import Code, File, Source
from ..formats import Entry, Kind
from ..language import spoken_language
from ..model.block import CROSS, FULL_BLOCK
from ..model.entity import Reference
from ..model.geometry import Bone, Display, Geometry, Surface, Triangles
from ..model.item import Cargo, Item, ItemModel
from ..model.mesh import extruded
from ..model.space import UNITS_PER_BLOCK
from ..model.texture import Pixels, Texture
from ..molang import compile_expression
from ..runtime.drawing.paint import dyes
from ..runtime.inputs.item_queries import item_fact, item_tags
from .atlases import ITEM_ATLAS, TERRAIN_ATLAS, Atlases, tinted
from .blocks import BlockModels
from .equipment import LootRoll
from .library import Library
from .names import DisplayNames
from .packs.pack import Pack

OFFSETS_IGNORED = Code(
    "render-offsets-ignored", "note", "the render_offsets of {id} are not applied, so it is held as any item"
)

_VANILLA = "minecraft:"


class ListedItem(NamedTuple):
    """A listed item is one row of a list to choose an item from."""

    id: str
    name: str
    slot: str
    is_own: bool


class ItemCatalogue:
    """The item catalogue says what any identifier stands for in a hand or in an armour slot."""

    def __init__(self, library: Library, servers: Library) -> None:
        self._library, self._servers = library, servers
        self._atlases = Atlases(library)
        self.blocks = BlockModels(library, servers, self._atlases)
        self.names = DisplayNames(library, servers)
        self._items: dict[str, Item] = {}
        self._listed: dict[str, list[ListedItem]] = {}

    def find(self, identifier: str) -> Item:
        """The namespace of a vanilla item may be left out. An unknown item has no model."""
        identifier = identifier if ":" in identifier else _VANILLA + identifier
        if (key := identifier.lower()) not in self._items:
            item = self._defined(identifier)
            self._items[key] = replace(item, find_model=partial(self._model, item))
        return self._items[key]

    def entries(self) -> dict[str, Entry]:
        """The items that the add-on's behaviour packs define."""
        return self._servers.entries(Kind.ITEM, self._servers.stack.own)

    def listed(self, language: str | None = None) -> list[ListedItem]:
        """The add-on's own first. `language` is the name of a `.lang` file, and the user's by default."""
        language = language or spoken_language()
        if language not in self._listed:
            library = self._library
            own = {*self.entries(), *self.blocks.entries(), *self._attachable_items(library.stack.own)}
            vanilla = {*self._attachable_items(library.stack.base)}
            if library.stack.has_vanilla:
                vanilla |= {_VANILLA + row["item"] for row in read_table("vanilla_items.tsv")}
            found = ((self.find(it), it in own) for it in (*sorted(own), *sorted(vanilla - own)))
            self._listed[language] = [
                ListedItem(it.id, self._name_of(it.id, language), it.slot or "main_hand", is_own)
                for it, is_own in found
            ]
        return self._listed[language]

    def icon(self, identifier: str) -> Pixels | None:
        """Its icon, or else one face of its block. Of an animated one, the first frame."""
        item = self.find(identifier)
        texture = self._icon(item)
        if texture is None and item.model and item.model.geometry.surfaces:
            texture = item.model.geometry.surfaces[0].texture
        return texture and _first_frame(texture)

    def equipment(self, table: Reference, seed: int, values: Mapping[str, float]) -> dict[str, str]:
        """Slot -> what an equipment table puts into it. Of two items for one slot, the first."""
        given: dict[str, str] = {}
        for item in map(self.find, LootRoll(self._servers, seed, values).items(table)):
            given.setdefault(item.slot or "main_hand", item.id)
        return given

    def cargo(self, entity: str) -> tuple[Cargo, ...]:
        """The blocks that the game's code draws on an entity."""
        rows = [row for row in read_table("carried_blocks.tsv") if row["entity"] == entity.lower()]
        blocks = {it["block"]: Item(it["block"], find_model=partial(self._block, it["block"])) for it in rows}
        return tuple(
            Cargo(blocks[it["block"]], compile_expression(it["when"]), tuple(it["bones"].split()), _place(it))
            for it in rows
        )

    def checks(self) -> Iterator[Callable[[], object]]:
        """One piece of work for each of the add-on's items and blocks, if its resource pack is open too."""
        if any(pack.is_for_the_game for pack in self._library.stack.opened):
            yield from (partial(self._icon, self.find(entry.id)) for entry in self.entries().values())
            yield from (partial(self.blocks.check, entry) for entry in self.blocks.entries().values())

    def _defined(self, identifier: str) -> Item:
        """What the behaviour pack says, with what an old resource pack adds, or else what the table says."""
        entries = ((side, side.find(Kind.ITEM, identifier)) for side in (self._servers, self._library))
        found: list[Item] = [side.build(entry) for side, entry in entries if entry]
        if not found:
            return Item(
                identifier,
                slot=item_fact(identifier, "slot"),
                is_tool=bool(item_fact(identifier, "held_as")),
                tags=item_tags(identifier),
                use_ticks=float(item_fact(identifier, "use_ticks") or 0),
            )
        item, old = found[0], found[-1]
        offsets = item.render_offsets or old.render_offsets
        return replace(item, icon=item.icon or old.icon, render_offsets=offsets)

    def _model(self, item: Item) -> ItemModel | None:
        if item.render_offsets:
            self._library.problems.report(OFFSETS_IGNORED, item.render_offsets, id=item.id)
        if icon := self._icon(item):
            return _sprite(item.id, icon, item.source or Source(File(icon.path, bytes)))
        return self._block(item.block.target if item.block else item.id)

    def _block(self, identifier: str) -> ItemModel | None:
        row = _vanilla_row(identifier)
        shape = CROSS if row.get("flat") else FULL_BLOCK
        return self.blocks.as_item(row.get("block") or identifier, shape)

    def _icon(self, item: Item) -> Texture | None:
        row = _vanilla_row(item.id)
        if item.icon and (not row or self._atlases.path(ITEM_ATLAS, item.icon.target)):
            return self._atlases.texture(ITEM_ATLAS, item.icon)
        if row.get("flat"):
            key = self._atlases.sides_of(row["block"] or item.id, is_carried=True).get("south")
            return key and self._atlases.texture(TERRAIN_ATLAS, key)
        texture = self._library.find_texture(f"textures/items/{row['icon']}") if row.get("icon") else None
        if texture and (dye := item_fact(item.id, "dye")):
            return _dyed(texture, dyes()[dye])
        return texture

    def _name_of(self, item: str, language: str) -> str:
        return self.names.of("item", item, language) or item.rpartition(":")[2].replace("_", " ").title()

    def _attachable_items(self, layers: list[Pack]) -> set[str]:
        entries = self._library.entries(Kind.ATTACHABLE, layers).values()
        return {it.lower() for entry in entries for it in self._library.build(entry).items or [entry.id]}


@cache
def _vanilla_rows() -> dict[str, Mapping[str, str]]:
    return {_VANILLA + row["item"]: row for row in read_table("vanilla_items.tsv")}


def _vanilla_row(identifier: str) -> Mapping[str, str]:
    return _vanilla_rows().get(identifier.lower(), {})


def _place(row: Mapping[str, str]) -> Display:
    x, y, z = map(float, row["offset"].split())
    scale = float(row["scale"])
    return Display((x, y, z), (0.0, float(row["turn"]), 0.0), (scale, scale, scale))


def _first_frame(texture: Texture) -> Pixels:
    return texture.pixels[: len(texture.pixels) // (texture.flipbook.count if texture.flipbook else 1)]


def _dyed(texture: Texture, colour: tuple[float, ...]) -> Texture:
    """In a leather icon, texels that are barely opaque take no dye."""
    pixels = tinted(texture, colour, is_masked=True).pixels
    pixels[..., 3] = np.where(texture.pixels[..., 3], 255, 0)
    return replace(texture, decode=lambda: pixels)


def _sprite(identifier: str, texture: Texture, source: Source) -> ItemModel:
    """The image's longer side is one block, and it runs along -X. The slab reaches one unit back."""
    pixels = _first_frame(texture)
    positions, uvs, *_ = extruded(pixels)
    height, width = np.multiply(pixels.shape[:2], UNITS_PER_BLOCK / max(pixels.shape[:2]))
    placed = positions * (-width, -height, -1.0) + (0.0, UNITS_PER_BLOCK, 0.0)
    if item_fact(identifier, "held_as") == "rod":  # It turns about its shaft, so that the line hangs down.
        placed = -placed[..., [1, 0, 2]] - (0.0, 0.0, 1.0)
    # Negating all three axes mirrored it, which turned every triangle over.
    bone = Bone("item", -1, source, meshes=(Triangles(placed[:, ::-1], uvs[:, ::-1]),))
    return ItemModel("sprite", Geometry(identifier, source, (bone,), (1.0, 1.0), (Surface(texture),)))
