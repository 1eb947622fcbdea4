"""One renderer, with or without a window. Every method needs its OpenGL context to be current."""

import numpy as np

from ...engine.model.space import Floats
from ...engine.runtime.frame import Draw, Frame
from .buffers import BoneBuffer, Image, Uploads, VertexArray
from .gl import GL
from .grid import Grid
from .shader import Shader
from .style import Style


class Renderer:
    """Holds nothing that it cannot upload again: after a lost context, make a new one."""

    def __init__(self) -> None:
        self._shader = Shader("entity")
        self._bones = BoneBuffer()
        self._grid = Grid()
        self._meshes = Uploads(VertexArray.of_mesh)
        self._images = Uploads(Image)

    def draw(self, frame: Frame | None, view_projection: Floats, style: Style) -> None:
        """Fill the bound framebuffer's viewport. What it writes is premultiplied by alpha."""
        red, green, blue, alpha = style.background
        GL.glClearColor(red * alpha, green * alpha, blue * alpha, alpha)
        GL.glDepthMask(True)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glDepthFunc(GL.GL_LEQUAL)
        GL.glDisable(GL.GL_BLEND)
        if frame is not None:
            scaled = view_projection @ np.diag([*frame.scale, 1.0])
            self._shader.use(view_projection=scaled, shaded=style.shaded, image=0, bones=1)
            for draw in frame.draws:
                self._draw(draw)
        if style.grid:
            self._grid.draw(view_projection, style.background)

    def _draw(self, draw: Draw) -> None:
        if not draw.mesh.triangles.size:
            return
        self._shader.use(uv_size=tuple(map(float, draw.uv_size)))
        GL.glActiveTexture(GL.GL_TEXTURE1)
        self._bones.bind(draw.posed.matrices, draw.visible)
        GL.glActiveTexture(GL.GL_TEXTURE0)
        self._images[draw.textures[0]].bind()
        self._meshes[draw.mesh].draw(GL.GL_TRIANGLES)

    def release(self) -> None:
        for resource in (self._shader, self._bones, self._grid, self._meshes, self._images):
            resource.release()
