"""An image as a sheet of voxels, as the game draws a flat item."""

import numpy as np

from .geometry import Triangles
from .space import Floats
from .texture import Pixels

MOST_TEXELS_A_SIDE = 128
"""A larger image keeps its front and back, and gets a coarser rim."""

_QUAD = np.array([0, 1, 2, 0, 2, 3])
_SQUARE = np.array([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)])


def extruded(pixels: Pixels) -> Triangles:
    """In a unit cube: x to the right and y down the image, z from its front to its back. UVs are 0 to 1."""
    stride = -(-max(pixels.shape[:2]) // MOST_TEXELS_A_SIDE)
    solid = pixels[::stride, ::stride, 3] > 0
    size = np.array(solid.shape[::-1], float)
    front, back = (np.hstack([_SQUARE, np.full((4, 1), depth)]) for depth in (0.0, 1.0))
    corners, uvs = [front[None, ::-1], back[None]], [_SQUARE[None, ::-1], _SQUARE[None]]

    around = np.pad(solid, 1)
    neighbours = (around[:-2, 1:-1], around[1:-1, 2:], around[2:, 1:-1], around[1:-1, :-2])
    for side, neighbour in enumerate(neighbours):
        texels = np.argwhere(solid & ~neighbour)[:, None, ::-1]
        start, end = _SQUARE[side], _SQUARE[(side + 1) % 4]
        flat = (texels + np.array([start, end, end, start])) / size
        depths = np.broadcast_to(np.array([0.0, 0.0, 1.0, 1.0])[:, None], (len(flat), 4, 1))
        corners.append(np.concatenate([flat, depths], axis=2))
        uvs.append(np.broadcast_to((texels + 0.5) / size, flat.shape))
    return Triangles(_as_triangles(corners), _as_triangles(uvs))


def _as_triangles(quads: list[Floats]) -> Floats:
    joined = np.concatenate(quads)
    return joined[:, _QUAD].reshape(-1, 3, joined.shape[2])
