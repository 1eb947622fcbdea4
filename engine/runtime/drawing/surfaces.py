"""Drawing a model whose file brings its own textures."""

from collections.abc import Iterator

from ..frame import Draw


def by_surface(draw: Draw, time: float) -> Iterator[Draw]:
    """One draw for each surface that has faces. The draw itself, for a geometry with none."""
    surfaces = draw.posed.geometry.surfaces
    if not surfaces:
        yield draw
    for number, surface in enumerate(surfaces):
        part = draw._replace(textures=(surface.texture,), material=surface.material, surface=number)
        if part.mesh.triangles.size:
            yield part
