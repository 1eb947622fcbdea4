"""Cutting polygons into triangles, concave ones too."""

from collections.abc import Sequence

import numpy as np

from ...model.space import Floats, Indices

MOST_CORNERS_CLIPPED = 256
"""A polygon with more is taken to be convex."""

Corner = tuple[int, int, int]
"""The indices of a position, a UV and a normal."""

_DIAGONALS = np.array([[(0, 1, 2), (0, 2, 3)], [(1, 2, 3), (1, 3, 0)]])


def triangulated(polygons: Sequence[Sequence[Corner]], positions: Floats) -> Indices:
    """(triangles, 3 corners, 3 indices), wound as the polygons are."""
    triangles = [polygon for polygon in polygons if len(polygon) == 3]
    for polygon in (polygon for polygon in polygons if len(polygon) > 4):
        outline = positions[[corner[0] for corner in polygon]]
        triangles += ([polygon[at] for at in ear] for ear in _ears(outline))
    quads = np.array([polygon for polygon in polygons if len(polygon) == 4], np.intp).reshape(-1, 4, 3)
    return np.concatenate([np.array(triangles, np.intp).reshape(-1, 3, 3), _halves(quads, positions)])


def _halves(quads: Indices, positions: Floats) -> Indices:
    """Where the first diagonal lies outside the quad, its halves face opposite ways."""
    a, b, c, d = positions[quads[..., 0]].swapaxes(0, 1)
    folded = (np.cross(b - a, c - a) * np.cross(c - a, d - a)).sum(axis=1) < 0
    return quads[np.arange(len(quads))[:, None, None], _DIAGONALS[folded.astype(np.intp)]].reshape(-1, 3, 3)


def _ears(outline: Floats) -> list[tuple[int, int, int]]:
    normal = np.cross(outline, np.roll(outline, -1, axis=0)).sum(axis=0)
    axis = int(np.abs(normal).argmax())
    flat = outline[:, (axis + 1) % 3] + 1j * outline[:, (axis + 2) % 3] * np.sign(normal[axis])
    left, ears = list(range(len(outline))), []
    while 3 < len(left) <= MOST_CORNERS_CLIPPED and (at := _ear_among(flat[left])) is not None:
        ears.append((left[at - 1], left[at], left[(at + 1) % len(left)]))
        del left[at]
    return ears + [(left[0], left[at], left[at + 1]) for at in range(1, len(left) - 1)]


def _ear_among(points: np.ndarray) -> int | None:
    """A corner that can be cut off an anticlockwise outline of complex points. None if it is convex."""
    before, after = np.roll(points, 1), np.roll(points, -1)
    turns = _leftness(before, points, after)
    if not len(dents := points[turns < 0]):
        return None
    a, b, c = before[:, None], points[:, None], after[:, None]
    inside = (_leftness(a, b, dents) >= 0) & (_leftness(b, c, dents) >= 0) & (_leftness(c, a, dents) >= 0)
    free = (turns > 0) & ~(inside & (dents != a) & (dents != b) & (dents != c)).any(axis=1)
    return int(free.argmax()) if free.any() else None


def _leftness(start: np.ndarray, end: np.ndarray, point: np.ndarray) -> np.ndarray:
    return np.imag((end - start).conjugate() * (point - start))
