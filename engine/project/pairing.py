"""Which clips and which texture go with a geometry that is opened without an entity."""

import re
from functools import cached_property

from ..formats import Entry, Kind
from ..model.entity import Entity, Reference, default_of
from ..model.geometry import Geometry
from .library import Library
from .pack import Pack

LEAST_FIT = 0.6
"""The share of a clip's bones that a geometry must have, when nothing else ties the two."""


class Pairing:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._near = library.stack.own + library.stack.around

    def clips_for(self, entry: Entry) -> tuple[str, ...]:
        """Those stored in it, then those opened or named with it, then the rest by how well they fit."""
        geometry: Geometry = self._library.build(entry)
        bones = {bone.name.lower() for bone in geometry.bones}
        opened = self._library.entries(Kind.CLIP, self._library.stack.named)
        declared = {
            found.target.lower() for entity in self._wearers(entry) for found in entity.animations.values()
        }
        names = _names(entry)
        ranked = []
        for key, (clip, moved) in self._clips.items():
            fit = len(moved & bones) / len(moved) if moved else 0.0
            stored = clip.source.file is entry.source.file
            related = key in declared or not names.isdisjoint(_names(clip))
            if stored or key in opened or (related and (fit or not moved)) or fit >= LEAST_FIT:
                ranked.append(((stored, key in opened, related, fit, len(moved & bones)), clip.id))
        return tuple(identifier for _, identifier in sorted(ranked, key=lambda pair: pair[0], reverse=True))

    def texture_for(self, entry: Entry) -> Reference | None:
        """An image opened with it, then what an entity draws it with, then an image of its name."""
        named = self._library.stack.named
        opened = [path for pack in named for path, _ in pack.images.values()]
        if path := _image_named_like(entry, named) or next(iter(opened), None):
            return Reference(path, entry.source)
        for entity in self._wearers(entry):
            short_name = next(name for name, found in entity.geometries.items() if _is(found, entry))
            reference = entity.textures.get(short_name) or default_of(entity.textures)
            if reference and self._library.find_texture(reference.target):
                return reference
        path = _image_named_like(entry, self._near) or self._only_image_beside(entry)
        return Reference(path, entry.source) if path else None

    @cached_property
    def _clips(self) -> dict[str, tuple[Entry, frozenset[str]]]:
        entries = self._library.entries(Kind.CLIP, self._near)
        return {key: (entry, entry.bone_names()) for key, entry in entries.items()}

    @cached_property
    def _entities(self) -> list[Entity]:
        kinds = (Kind.ENTITY, Kind.ATTACHABLE)
        entries = (entry for kind in kinds for entry in self._library.entries(kind, self._near).values())
        return [self._library.build(entry) for entry in entries]

    def _wearers(self, geometry: Entry) -> list[Entity]:
        return [it for it in self._entities if any(_is(found, geometry) for found in it.geometries.values())]

    def _only_image_beside(self, entry: Entry) -> str | None:
        folder = entry.source.file.path.removesuffix(entry.source.file.name)
        images = [pair for pack in self._library.stack.opened for pair in pack.images.values()]
        beside = [path for path, file in images if file.path == folder + file.name]
        return beside[0] if len(beside) == 1 else None


def _is(reference: Reference, entry: Entry) -> bool:
    return reference.target.lower() == entry.id.lower()


def _stem(name: str) -> str:
    return name.rpartition("/")[2].partition(".")[0].lower()


def _names(entry: Entry) -> set[str]:
    """What a definition is called: by its file, and by its identifier (`animation.pig.walk` is a pig's)."""
    named = re.match(r"(?:geometry|animation)\.([^.]+)", entry.id.lower())
    return {_stem(entry.source.file.name), *(named.groups() if named else ())} - {"unknown"}


def _image_named_like(entry: Entry, layers: list[Pack]) -> str | None:
    by_file = _stem(entry.source.file.name)
    for name in (by_file, *sorted(_names(entry) - {by_file})):
        paths = [path for pack in layers for path, _ in pack.images.values() if _stem(path) == name]
        if paths:
            return min(paths, key=lambda path: ("entity" not in path, len(path)))
    return None
