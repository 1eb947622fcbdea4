"""A gizmo's handles on the screen, and the values that a drag of one leads to. Pixels run right and down."""

import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...model.clip import Channel
from ...model.space import Flags, Floats, short_way, unit_rows
from ...runtime.frame import Frame
from .gizmo import Gizmo
from .nudging import nudged
from .sketches import bone_outline
from .written import WrittenAxis

HANDLE_REACH = 84.0
"""Pixels from the middle of a gizmo to its rim."""
FREE = (0, 1, 2)
"""The axes of the handle that moves a bone across the screen."""

_RING_SIZES = (0.7, 0.82, 0.94)
"""Each ring has its own, so that all three can be taken when two axes fall together."""
_RING_ANGLES = np.linspace(0.0, math.tau, 65)
_PLANE = np.array([(0.3, 0.3), (0.52, 0.3), (0.52, 0.52), (0.3, 0.52), (0.3, 0.3)])
_FREE_PIXELS, _GRIP_PIXELS, _EDGE_PIXELS = 8.0, 7.0, 24.0
_EDGE_ON = 0.2
"""The sine of the angle to the line of sight below which an axis or a plane is too flat to point at."""
_FURTHEST = 1e4
"""Units that one drag can move a bone. Near the horizon a pixel is worth any distance."""


class Projection:
    """A projection leads from the scene to the pixels of a picture, and back."""

    def __init__(self, view_projection: Floats, width: float, height: float) -> None:
        self.size = np.array([width, height], float)
        to_pixels = np.diag([width / 2, -height / 2, 1.0, 1.0])
        to_pixels[:2, 3] = self.size / 2
        self._matrix = to_pixels @ view_projection
        self._inverse = np.linalg.inv(self._matrix)

    def pixels(self, points: Floats) -> Floats:
        """(..., 2) for (..., 3). NaN for a point behind the camera."""
        seen = points @ self._matrix[:, :3].T + self._matrix[:, 3]
        return seen[..., :2] / np.where(seen[..., 3:] > 1e-6, seen[..., 3:], np.nan)

    def shows(self, points: Floats, margin: float = 0.0) -> Flags:
        pixels = self.pixels(points)
        return np.asarray(((pixels >= margin) & (pixels <= self.size - margin)).all(axis=-1))

    def ray(self, pixel: ArrayLike) -> tuple[Floats, Floats]:
        """Where it starts, and its direction of length 1."""
        near, far = (it[:3] / it[3] for it in (self._inverse @ np.append(pixel, (z, 1)) for z in (-1, 1)))
        return near, unit_rows((far - near)[None])[0]

    def beside(self, point: Floats, pixels: ArrayLike) -> Floats:
        """The point that is so many pixels from another, and as far from the camera."""
        seen = self._matrix @ np.append(point, 1.0)
        moved = self._inverse @ (seen + np.append(pixels, (0, 0)) * seen[3])
        return moved[:3] / moved[3]


class Handle(NamedTuple):
    """A handle is an arrow, a square, a ring or the dot in the middle."""

    axes: tuple[int, ...]
    """Those of the file that it changes."""
    points: Floats
    """(n, 2) pixels along it."""
    is_near: Flags | None = None
    """For each point of a ring, whether it is on the camera's side."""

    def distance(self, pixel: Floats) -> float:
        """The inside of a square or of the dot counts as on it, and the far side of a ring as further off."""
        starts, steps = self.points[:-1], np.diff(self.points, axis=0)
        offsets = pixel - starts
        sides = steps[:, 0] * offsets[:, 1] - steps[:, 1] * offsets[:, 0]
        if len(self.axes) > 1 and ((sides >= 0).all() or (sides <= 0).all()):
            return 0.0
        along = np.clip((offsets * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-9), 0, 1)
        distances = np.linalg.norm(offsets - along[:, None] * steps, axis=1)
        return float((distances + (0 if self.is_near is None else 3 * ~self.is_near[:-1])).min())


def grip_of(gizmo: Gizmo, frame: Frame, projection: Projection) -> Floats | None:
    """Where the handles are: on the pivot, or if that is out of view, on what can be seen of the bone."""
    if projection.shows(gizmo.pivot, _EDGE_PIXELS):
        return gizmo.pivot
    edges = bone_outline(frame, gizmo.bone)
    points = np.linspace(edges[:, 0], edges[:, 1], 5).reshape(-1, 3)
    for margin in (HANDLE_REACH, _EDGE_PIXELS, 0.0):
        if len(seen := points[projection.shows(points, margin)]):
            return seen.mean(axis=0)
    return gizmo.pivot if projection.shows(gizmo.pivot) else None


def handles_of(gizmo: Gizmo, grip: Floats, projection: Projection) -> list[Handle]:
    """They have one size at any distance. An arrow or a square that is seen edge on is left out."""
    if not (live := gizmo.live_axes) or not np.isfinite(middle := projection.pixels(grip)).all():
        return []
    size, sight = _reach(grip, projection), projection.ray(middle)[1]
    if gizmo.target.channel is Channel.ROTATION:
        rings = {axis: _ring(gizmo, axis, _RING_ANGLES) * size for axis in live}
        found = [
            Handle((axis,), projection.pixels(grip + it), it @ sight <= 0.1 * size)
            for axis, it in rings.items()
        ]
    else:
        ways = unit_rows(gizmo.rates @ gizmo.basis.T)
        turns = _RING_ANGLES[::4]
        found = [Handle(FREE, middle + _FREE_PIXELS * np.column_stack([np.cos(turns), np.sin(turns)]))]
        for axis in (it for it in live if np.linalg.norm(np.cross(ways[it], sight)) > _EDGE_ON):
            found.append(Handle((axis,), projection.pixels(grip + np.outer((0.16, 1.0), ways[axis]) * size)))
        for pair in itertools.combinations(live, 2):
            if abs(np.cross(*ways[list(pair)]) @ sight) > _EDGE_ON:
                found.append(Handle(pair, projection.pixels(grip + _PLANE @ ways[list(pair)] * size)))
    return [it for it in found if np.isfinite(it.points).all()]


def handle_at(handles: list[Handle], pixel: ArrayLike) -> Handle | None:
    at = np.asarray(pixel, float)
    nearest = min(handles, key=lambda it: it.distance(at), default=None)
    return nearest if nearest and nearest.distance(at) <= _GRIP_PIXELS else None


class HandleDrag:
    """This turns the pointer's way into values, so that the point that was taken stays under it."""

    def __init__(
        self, gizmo: Gizmo, axes: tuple[int, ...], grip: Floats, projection: Projection, pixel: ArrayLike
    ) -> None:
        self.gizmo, self.axes, self.grip, self._projection = gizmo, axes, grip, projection
        self._start = np.asarray(pixel, float)
        self._changed = [it for it in axes if it in gizmo.live_axes]
        self._amounts = np.zeros(3)
        """What is added to each value so far, before snapping."""
        self._angle = 0.0
        """Degrees that a ring has been turned, with whole turns."""

    def values_at(self, pixel: ArrayLike, step: float = 0.0) -> tuple[WrittenAxis, ...]:
        """Where the pointer is on no point of the handle's line or plane, they stay as they were."""
        follow = self._turn if self.gizmo.target.channel is Channel.ROTATION else self._move
        with np.errstate(all="ignore"):
            amounts = follow(np.asarray(pixel, float))
        if np.isfinite(amounts).all():
            self._amounts[self._changed] = amounts
        axes = zip(self.gizmo.target.vector.axes, self._amounts.tolist(), strict=True)
        return tuple(nudged(axis, by, step) for axis, by in axes)

    def swept(self) -> Floats:
        """(n, 2) pixels around the slice of a ring that has been turned through."""
        (axis,), projection = self.axes, self._projection
        start = self._taken_angle()
        angles = start + np.radians(np.linspace(0.0, np.clip(self._angle, -360, 360), 48))
        rim = _ring(self.gizmo, axis, angles) * _reach(self.grip, projection)
        return projection.pixels(self.grip + np.vstack([np.zeros(3), rim]))

    def _move(self, pixel: Floats) -> Floats:
        ways = (self.gizmo.rates @ self.gizmo.basis.T)[self._changed]
        way = self._point_under(pixel, ways) - self._point_under(self._start, ways)
        if not np.linalg.norm(way) < _FURTHEST:
            return np.full(len(ways), np.nan)
        return way @ np.linalg.pinv(ways)

    def _point_under(self, pixel: Floats, ways: Floats) -> Floats:
        projection, grip = self._projection, self.grip
        middle = projection.pixels(grip)
        if self.axes == FREE:
            return projection.beside(grip, pixel - middle)
        if len(ways) == 2:
            return self._on_plane(pixel, np.cross(*ways))
        # The pointer is brought onto the axis as it is seen, and then its ray meets the axis itself.
        along = unit_rows(ways)[0]
        seen = projection.pixels(grip + along * _reach(grip, projection) / 10) - middle
        on_axis = middle + seen * ((pixel - middle) @ seen) / (seen @ seen)
        return self._on_plane(on_axis, np.cross(along, np.cross(along, projection.ray(middle)[1])))

    def _on_plane(self, pixel: Floats, normal: Floats) -> Floats:
        start, direction = self._projection.ray(pixel)
        distance = (self.grip - start) @ normal / (direction @ normal)
        return start + direction * (distance if distance > 0 else np.nan)

    def _turn(self, pixel: Floats) -> Floats:
        (axis,), projection = self.axes, self._projection
        if self._is_edge_on():  # Then the ring is rolled along its near side.
            start, size = self._taken_angle(), _reach(self.grip, projection)
            ends = projection.pixels(
                self.grip + _ring(self.gizmo, axis, start + np.array([-0.05, 0.05])) * size
            )
            along = unit_rows(np.diff(ends, axis=0))[0]
            self._angle = math.degrees((pixel - self._start) @ along / (HANDLE_REACH * _RING_SIZES[axis]))
        elif math.isfinite(turned := math.degrees(self._angle_under(pixel) - self._taken_angle())):
            self._angle += short_way(turned - self._angle)
        return self._angle / self.gizmo.effects[[axis]]

    def _spokes(self) -> Floats:
        """(2, 3): from the middle of the ring to its points at 0 and at 90 degrees."""
        return _ring(self.gizmo, self.axes[0], np.array([0.0, math.pi / 2]))

    def _sight(self) -> Floats:
        return self._projection.ray(self._projection.pixels(self.grip))[1]

    def _is_edge_on(self) -> bool:
        return abs(unit_rows(np.cross(*self._spokes())[None])[0] @ self._sight()) < _EDGE_ON

    def _taken_angle(self) -> float:
        if self._is_edge_on():
            x, y = self._spokes() @ -self._sight()
            return math.atan2(y, x)
        return self._angle_under(self._start)

    def _angle_under(self, pixel: Floats) -> float:
        spokes = self._spokes()
        x, y = (self._on_plane(pixel, np.cross(*spokes)) - self.grip) @ np.linalg.pinv(spokes)
        return math.atan2(y, x)


def _reach(grip: Floats, projection: Projection) -> float:
    """`HANDLE_REACH` in units of the scene."""
    return float(np.linalg.norm(projection.beside(grip, (HANDLE_REACH, 0.0)) - grip))


def _ring(gizmo: Gizmo, axis: int, radians: Floats) -> Floats:
    """(n, 3) from its middle, in the way that a greater value turns. An uneven scale above makes it oval."""
    normal = unit_rows(gizmo.rates)[axis]
    first = unit_rows(np.cross(normal, np.identity(3)[np.abs(normal).argmin()])[None])[0]
    spokes = np.array([first, np.cross(normal, first)]) @ gizmo.basis.T
    spokes *= _RING_SIZES[axis] / np.linalg.norm(spokes, 2)
    return np.column_stack([np.cos(radians), np.sin(radians)]) @ spokes
