"""Particles: one instanced draw for each texture and material."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

import numpy as np

from ...engine.model.effect import Billboard, Blending
from ...engine.model.material import CUT_OUT, Material
from ...engine.model.space import UNITS_PER_BLOCK, Floats
from ...engine.model.texture import Texture
from ...engine.runtime.sprites import Sprites
from .billboards import Eye, quad_axes
from .buffers import Image, Quads, Uploads, WeakUploads
from .gl import GL
from .materials import apply_states
from .shader import Shader

_WIDTHS = (3, 3, 3, 4, 4)
"""Centre, half width, half height, UV rectangle, colour."""
_SEE_THROUGH = frozenset(("Blending", "DisableCulling", "DisableDepthWrite"))
_MATERIALS = {
    Blending.OPAQUE: Material("opaque"),
    Blending.ALPHA: Material("alpha", frozenset(("ALPHA_TEST",))),
    Blending.BLEND: Material("blend", frozenset(("BLENDED",)), _SEE_THROUGH, "One"),
    Blending.ADD: Material("add", frozenset(("BLENDED", "ADDITIVE")), _SEE_THROUGH, "One", "One"),
}


class ParticlePainter:
    """Every method needs its OpenGL context to be current."""

    def __init__(self, images: WeakUploads[Texture, Image]) -> None:
        self._images = images
        self._shaders = Uploads(partial(Shader, "particles"))
        self._quads = Quads(_WIDTHS)

    def draw(
        self, particles: Iterable[Sprites], view_projection: Floats, light: float, blended: bool
    ) -> None:
        eye = Eye.of(view_projection)
        batches: defaultdict[tuple[Texture, Material], list[np.ndarray]] = defaultdict(list)
        for sprites in particles:
            material = _MATERIALS[sprites.effect.blending]
            if material.is_blended == blended and (board := sprites.effect.billboard):
                batches[sprites.texture, material].append(_instances(sprites, board, eye, light))
        GL.glActiveTexture(GL.GL_TEXTURE0)
        for (texture, material), parts in batches.items():
            if not len(rows := np.concatenate(parts)):
                continue
            if blended:
                rows = rows[np.argsort(rows[:, :3] @ eye.back[:, 0], kind="stable")]
            self._shaders[material.defines].use(view_projection=view_projection, image=0)
            apply_states(material)
            self._images[texture].bind()
            self._quads.draw(rows)
        apply_states(CUT_OUT)

    def release(self) -> None:
        self._shaders.release()
        self._quads.release()


def _instances(sprites: Sprites, board: Billboard, eye: Eye, light: float) -> np.ndarray:
    """A row for each particle that has a size."""
    rows = np.empty((len(sprites.ages), sum(_WIDTHS)), np.float32)
    columns = rows.T
    with np.errstate(all="ignore"):
        right, up = quad_axes(sprites, board.facing, eye)
        columns[0:3] = sprites.positions
        columns[3:6] = right * sprites.sizes[0]
        columns[6:9] = up * sprites.sizes[1]
        columns[:9] *= UNITS_PER_BLOCK
        columns[9:13] = sprites.uvs / np.tile(board.texture_size, 2)[:, None]
        columns[13:] = sprites.colours
        if sprites.effect.is_lit:
            columns[13:16] *= light
        return rows[(sprites.sizes > 0).all(axis=0) & np.isfinite(rows.sum(axis=1))]
