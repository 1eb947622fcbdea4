"""The item and terrain atlases, `blocks.json` and flipbooks: from a key to a texture."""

import weakref
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..diagnostics import Code, nearest
from ..formats import Reading
from ..formats.bedrock.items import read_reference, short_form
from ..formats.mcmeta import Showing, as_flipbook
from ..formats.node import Node
from ..language import tr
from ..model.entity import Reference
from ..model.geometry import SIDES
from ..model.texture import Pixels, Texture, missing_pixels
from ..molang import NEWEST
from ..runtime.drawing.paint import Colour, hex_colour
from .library import Library

ITEM_ATLAS, TERRAIN_ATLAS = "textures/item_texture.json", "textures/terrain_texture.json"
_FLIPBOOKS, _BLOCKS = "textures/flipbook_textures.json", "blocks.json"

MOST_FRAMES = 1024
"""Of one flipbook."""

UNKNOWN_ATLAS_KEY = Code(
    "unknown-atlas-key", "warning", "{atlas} has no texture called '{key}'{hint}", cause=("atlas",)
)


class Atlases:
    """The atlases turn the keys that items and blocks name into textures. Packs are merged by key."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._keys: dict[str, dict[str, Node]] = {}
        self._textures = weakref.WeakValueDictionary[tuple[str, str], Texture]()

    def path(self, atlas: str, key: str) -> Reference | None:
        """Where a key's image lies. Of a list or of variations, the first."""
        entry = self._entry(atlas, key)
        return entry and read_reference(short_form(entry, "path"))

    def texture(self, atlas: str, key: Reference) -> Texture:
        """Tinted and animated as the packs say. One that is missing is reported, and gets a stand-in."""
        name = key.target.lower()
        if (path := self.path(atlas, name)) is None:
            meant = nearest(key.target, self._keys_of(atlas))
            hint = "" if self._library.stack.has_vanilla or meant else tr(" (no vanilla pack is loaded)")
            report = self._library.problems.report
            report(UNKNOWN_ATLAS_KEY, key.source, meant, atlas=atlas, key=key.target, hint=hint)
        if (texture := self._textures.get((atlas, name))) is None:
            made = self._load(atlas, name, path) if path else Texture(key.target, missing_pixels)
            texture = self._textures[atlas, name] = self._library.kept(made)
        return texture

    def sides_of(self, block: str, is_carried: bool) -> dict[str, Reference]:
        """The terrain key that `blocks.json` gives each side of a block. Empty for one that it lacks."""
        name = block.lower()
        if (node := self._blocks.get(name) or self._blocks.get(name.rpartition(":")[2])) is None:
            return {}
        keys = node["carried_textures" if is_carried and node["carried_textures"].present else "textures"]
        found = ((side, read_reference(short_form(keys, side, "side"))) for side in SIDES)
        return {side: key for side, key in found if key}

    @cached_property
    def _blocks(self) -> dict[str, Node]:
        """The blocks to which `blocks.json` gives textures. A namespace may be left out."""
        members = (pair for document in self._documents(_BLOCKS) for pair in document.members())
        return {name.lower().removeprefix("minecraft:"): it for name, it in members if it["textures"].present}

    def _documents(self, name: str) -> list[Node]:
        """The lowest pack's first, so that a higher one wins."""
        files = (pack.files.get(name) for pack in reversed(self._library.stack.all))
        return [Node.load(file, Reading(NEWEST, self._library.problems)) for file in files if file]

    def _keys_of(self, atlas: str) -> dict[str, Node]:
        if atlas not in self._keys:
            members = (pair for it in self._documents(atlas) for pair in it["texture_data"].members())
            self._keys[atlas] = {key.lower(): node for key, node in members}
        return self._keys[atlas]

    def _entry(self, atlas: str, key: str) -> Node | None:
        listed = self._keys_of(atlas).get(key.lower())
        entry = listed and next(listed["textures"].one_or_many(), None)
        return entry and next(entry["variations"].one_or_many(), entry)

    @cached_property
    def _flipbooks(self) -> dict[str, Node]:
        books = (book for document in self._documents(_FLIPBOOKS) for book in document.objects())
        firsts = (it for it in books if not it["atlas_index"].number() + it["atlas_tile_variant"].number())
        return {tile.lower(): book for book in firsts if (tile := book["atlas_tile"].text())}

    def _load(self, atlas: str, key: str, path: Reference) -> Texture:
        book = self._flipbooks.get(key) if atlas == TERRAIN_ATLAS else None
        texture = self._library.texture((book and read_reference(book["flipbook_texture"])) or path)
        entry = self._entry(atlas, key)
        for field in ("tint_color", "overlay_color"):
            if entry and (colour := hex_colour(entry[field].text() or "")):
                texture = tinted(texture, colour, is_masked=field == "overlay_color")
        return _animated(texture, book) if book else texture


def tinted(texture: Texture, colour: Colour, is_masked: bool = False) -> Texture:
    """With `is_masked`, a texel's alpha says how much it is tinted, and the result is opaque."""

    def decode() -> Pixels:
        pixels = texture.pixels.astype(float)
        share = pixels[..., 3:] / 255 if is_masked else 1.0
        pixels *= 1 + share * (np.array(colour) - 1)
        if is_masked:
            pixels[..., 3] = 255
        return np.rint(pixels).astype(np.uint8)

    return replace(texture, decode=decode)


def _animated(texture: Texture, book: Node) -> Texture:
    """The image is a column of square frames."""
    width, height = texture.size
    if (count := min(height // width, MOST_FRAMES)) < 2:
        return texture
    listed, ticks = book["frames"], max(book["ticks_per_frame"].number(1.0), 1.0)
    if isinstance(listed.value, list):
        order = [int(it.number()) % count for it in listed.items()]
    else:
        order = range(min(int(listed.number(count)), count))
    showings: list[Showing] = [(number, ticks) for number in order[:MOST_FRAMES] or range(count)]
    frames = texture.pixels[: count * width].reshape(count, width, width, 4)
    strip, flipbook = as_flipbook(texture, frames, showings, book["blend_frames"].flag(True))
    # A fade adds frames, which an emissive layer would not match.
    return (
        replace(strip, flipbook=flipbook)
        if flipbook.count == count
        else Texture(strip.path, strip.decode, flipbook)
    )
