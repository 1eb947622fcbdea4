"""Drawing into memory, at any size."""

import itertools
from contextlib import closing

import numpy as np

from ...engine.model import Floats, Pixels
from ...engine.runtime import Frame
from .buffers import Framebuffer
from .camera import Camera
from .gl import GL
from .renderer import Renderer
from .style import Style

LARGEST_TILE = 2048
"""Larger pictures are drawn in pieces, so their size does not depend on the GPU."""


def capture(
    renderer: Renderer, frame: Frame | None, camera: Camera, style: Style, size: tuple[int, int], samples: int
) -> Pixels:
    """(height, width, 4), not premultiplied. The renderer's context must be current."""
    width, height = size
    tile = min(width, LARGEST_TILE), min(height, LARGEST_TILE)
    view_projection = camera.view_projection(width / height)
    picture = np.empty((height, width, 4), np.uint8)
    with closing(Framebuffer(tile, samples)) as drawn, closing(Framebuffer(tile)) as plain, plain.bound():
        GL.glViewport(0, 0, *tile)
        for left, bottom in itertools.product(range(0, width, tile[0]), range(0, height, tile[1])):
            with drawn.bound(copies_back=True):
                renderer.draw(frame, _cropping((left, bottom), tile, size) @ view_projection, style)
            part = picture[::-1][bottom : bottom + tile[1], left : left + tile[0]]
            part[:] = plain.pixels()[: part.shape[0], : part.shape[1]]
            _unpremultiply(part)
    return picture


def _cropping(corner: tuple[int, int], tile: tuple[int, int], size: tuple[int, int]) -> Floats:
    """Stretches one tile of the picture over the whole of clip space."""
    matrix = np.identity(4)
    for axis in range(2):
        matrix[axis, axis] = size[axis] / tile[axis]
        matrix[axis, 3] = (size[axis] - 2 * corner[axis] - tile[axis]) / tile[axis]
    return matrix


def _unpremultiply(pixels: Pixels) -> None:
    """Without this, soft edges on a transparent background get a dark fringe."""
    is_soft = pixels[..., 3] - np.uint8(1) < 254  # 0 wraps round to 255
    soft = np.divmod(np.flatnonzero(is_soft), is_soft.shape[1])
    colours = pixels[soft].astype(np.float32)
    colours[:, :3] *= 255 / colours[:, 3:]
    pixels[soft] = np.minimum(colours.round(), 255)
