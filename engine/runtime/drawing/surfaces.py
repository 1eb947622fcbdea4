"""Drawing a model whose file brings its own textures."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from ...model.material import Material
from ..frame import Draw


def by_surface(draw: Draw, time: float) -> Iterator[Draw]:
    """One draw for each surface that has faces. The draw itself, for a geometry with none."""
    surfaces = draw.posed.geometry.surfaces
    if not surfaces:
        yield draw
    for number, surface in enumerate(surfaces):
        material, paint = surface.material, draw.paint
        if surface.glows:
            paint = paint._replace(ignores_lighting=True)
        if flipbook := surface.flipbook:
            height = 1 / flipbook.count
            material = _with_moving_uvs(material)
            paint = paint._replace(uv_offset=(0.0, flipbook.frame_at(time) * height), uv_scale=(1.0, height))
        part = draw._replace(textures=(surface.texture,), material=material, paint=paint, surface=number)
        if part.mesh.triangles.size:
            yield part


@functools.cache
def _with_moving_uvs(material: Material) -> Material:
    return replace(material, defines=material.defines | {"USE_UV_ANIM"})
