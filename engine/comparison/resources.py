"""Comparing what does not move: geometries, textures and materials."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..model.entity import Entity
from ..model.geometry import Geometry
from ..model.texture import Texture
from ..project.library import Library
from .fingerprints import fingerprint
from .measuring import Change


def geometry_changes(old: Geometry, new: Geometry) -> Iterator[Change]:
    """The order of the bones is no difference."""

    def bones(geometry: Geometry) -> dict[str, object]:
        names = [bone.name.lower() for bone in geometry.bones]
        return {
            name: (
                names[bone.parent] if bone.parent >= 0 else None,
                fingerprint(replace(bone, name=name, parent=0)),
            )
            for name, bone in zip(names, geometry.bones, strict=True)
        }

    before, after = bones(old), bones(new)
    for bone in (*new.bones, *old.bones):
        if before.get(bone.name.lower()) != after.get(bone.name.lower()):
            yield Change("shape", bone.name)
            return
    if old.texture_size != new.texture_size:
        yield Change("texture size", before=str(old.texture_size), after=str(new.texture_size))
    for was, now in zip(old.surfaces, new.surfaces, strict=False):
        yield from _texture_changes(was.texture, now.texture)


def declared_changes(old: Entity, new: Entity, old_side: Library, new_side: Library) -> Iterator[Change]:
    """In whatever both declare under one short name, whether or not a probe would come to draw it."""

    def both(field: str) -> Iterator[tuple]:
        was, now = getattr(old, field), getattr(new, field)
        return ((was[name], now[name]) for name in now if name in was)

    for was, now in both("geometries"):
        if (before := old_side.geometry(was)) and (after := new_side.geometry(now)):
            yield from itertools.islice(geometry_changes(before, after), 1)
    for was, now in both("textures"):
        yield from _texture_changes(old_side.texture(was), new_side.texture(now))
    for was, now in both("materials"):
        if replace(old_side.material(was), id="") != replace(new_side.material(now), id=""):
            yield Change("material", now.target)


def _texture_changes(old: Texture, new: Texture) -> Iterator[Change]:
    if old.size != new.size:
        before, after = ("x".join(map(str, it.size)) for it in (old, new))
        yield Change("texture", new.path, before=before, after=after)
    elif texels := int(np.any(old.pixels != new.pixels, axis=2).sum()):
        yield Change("texture", new.path, texels, "texels")
