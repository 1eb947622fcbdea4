"""Drawing a model whose file brings its own textures."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from ...model.material import Material
from ...model.texture import Flipbook
from ..frame import Draw


def by_surface(draw: Draw, time: float) -> Iterator[Draw]:
    """The draws of each surface that has faces. The draw itself, for a geometry with none."""
    surfaces = draw.posed.geometry.surfaces
    if not surfaces:
        yield at_its_frame(draw, time)
    for number, surface in enumerate(surfaces):
        paint = draw.paint._replace(own_light=surface.glows) if surface.glows else draw.paint
        part = draw._replace(
            textures=(surface.texture,), material=surface.material, paint=paint, surface=number
        )
        if part.mesh.triangles.size:
            part = at_its_frame(part, time, surface.flipbook)
            yield from (part._replace(material=material) for material in _coats(part.material))


def at_its_frame(draw: Draw, time: float, flipbook: Flipbook | None = None) -> Draw:
    """With an animated texture, the draw shows only the frame whose turn it is."""
    if (flipbook := flipbook or draw.textures[0].flipbook) is None:
        return draw
    height = 1 / flipbook.count
    paint = draw.paint._replace(uv_offset=(0.0, flipbook.frame_at(time) * height), uv_scale=(1.0, height))
    return draw._replace(material=_with_moving_uvs(draw.material), paint=paint)


@functools.cache
def _coats(material: Material) -> tuple[Material, ...]:
    """Where solid and clear texels share an image, the solid go first, so that the clear hide nothing."""
    if "SOLID_ONLY" not in material.defines:
        return (material,)
    states = material.states | {"Blending", "DisableDepthWrite"}
    defines = material.defines - {"SOLID_ONLY", "ALPHA_TEST"}
    # "Less" leaves out the solid texels, which are there already.
    return material, replace(material, defines=defines, states=states, depth_function="Less")


@functools.cache
def _with_moving_uvs(material: Material) -> Material:
    return replace(material, defines=material.defines | {"USE_UV_ANIM"})
