"""A geometry's bones as flat arrays, and the pose that animations accumulate on them."""

import weakref
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from ..model.clip import Channel
from ..model.geometry import Geometry
from ..model.space import ANGLE_SIGNS, POINT_SIGNS, Floats, fill_rotations

ROOT_HEIGHT = 24.0
"""The game measures a root bone's position from this height, which shows in `this`."""
SMALLEST_SCALE = 0.00001

_TO_RADIANS = np.radians(ANGLE_SIGNS)[:, None]
_POINT_SIGNS = np.array(POINT_SIGNS)[:, None]


class Skeleton:
    def __init__(self, geometry: Geometry) -> None:
        bones = geometry.bones
        self.size = len(bones)
        self.parents = np.array([bone.parent for bone in bones], np.intp)

        pivots = np.array([*(bone.pivot for bone in bones), (0.0, ROOT_HEIGHT, 0.0)])
        self.rest = np.ones((3, 3, self.size))
        """(channel, axis, bone), with a file's signs: what `this` is before any animation."""
        self.rest[Channel.ROTATION] = (np.reshape([bone.rotation for bone in bones], (-1, 3)) * ANGLE_SIGNS).T
        self.rest[Channel.POSITION] = ((pivots[:-1] - pivots[self.parents]) * POINT_SIGNS).T
        self._lift = np.outer((0.0, ROOT_HEIGHT, 0.0), self.parents < 0)

        self._depths: list[int] = []
        by_depth = defaultdict(list)
        for index, bone in enumerate(bones):
            self._depths.append(self._depths[bone.parent] + 1 if bone.parent >= 0 else 0)
            by_depth[self._depths[-1]].append(index)
        levels = [np.array(by_depth[depth]) for depth in range(1, len(by_depth))]
        self._levels = [(level, self.parents[level]) for level in levels]

    def cell(self, channel: Channel, axis: int, bone: int) -> int:
        """Where one number of a pose lies in its flat form."""
        return (channel * 3 + axis) * self.size + bone

    def to_model_space(self, pose: "Pose", anchors: Mapping[int, Floats] | None = None) -> Floats:
        """(bones, 4, 4). A bone's origin is its pivot.

        A bone in `anchors` leaves its parent: at rest, its pivot has that matrix instead.
        """
        rotation, position, scale = pose.values
        local = np.zeros((4, 4, self.size))
        fill_rotations(rotation * _TO_RADIANS, local)
        local[:3, :3] *= scale if scale.all() else np.where(scale == 0, SMALLEST_SCALE, scale)
        local[:3, 3] = position * _POINT_SIGNS + self._lift
        local[3, 3] = 1.0

        world = local.transpose(2, 0, 1).copy()
        anchored = {
            bone: anchor @ self._offset(world[bone], bone) for bone, anchor in (anchors or {}).items()
        }
        for bone, matrix in anchored.items():
            world[bone] = matrix
        for depth, (level, parents) in enumerate(self._levels, 1):
            world[level] = world.take(parents, 0) @ world.take(level, 0)
            for bone, matrix in anchored.items():
                world[bone] = matrix
            for bone in pose.turning_with_entity:
                if self._depths[bone] == depth and bone not in anchored:
                    world[bone, :3, :3] = _unturned(world[self.parents[bone], :3, :3]) @ local[:3, :3, bone]
        return world

    def _offset(self, local: Floats, bone: int) -> Floats:
        """A bone's local matrix without the step from its parent's pivot to its own."""
        offset = local.copy()
        offset[:3, 3] -= self.rest[Channel.POSITION, :, bone] * POINT_SIGNS + self._lift[:, bone]
        return offset


class Pose:
    """Rest values plus all that animations have added so far."""

    __slots__ = ("cells", "flat", "skeleton", "turning_with_entity", "values")

    def __init__(self, skeleton: Skeleton, values: Floats | None = None) -> None:
        self.skeleton = skeleton
        self.values = (skeleton.rest if values is None else values).copy()
        """Shaped like `Skeleton.rest`."""
        self.flat = self.values.reshape(-1)
        self.cells: memoryview[float] = self.flat.data.cast("B").cast("d") if skeleton.size else _NO_CELLS
        """The same numbers again, for reading one at a time, which numpy is slow at."""
        self.turning_with_entity: frozenset[int] = frozenset()

    def copy(self) -> "Pose":
        twin = Pose(self.skeleton, self.values)
        twin.turning_with_entity = self.turning_with_entity
        return twin

    def offsets(self) -> Floats:
        """(channel, axis, bone): the pose as one would type it in an animation file."""
        offsets = self.values - self.skeleton.rest
        offsets[Channel.SCALE] = self.values[Channel.SCALE]
        return offsets


_NO_CELLS = memoryview(b"").cast("d")
_skeletons: weakref.WeakKeyDictionary[Geometry, Skeleton] = weakref.WeakKeyDictionary()


def skeleton_of(geometry: Geometry) -> Skeleton:
    if geometry not in _skeletons:
        _skeletons[geometry] = Skeleton(geometry)
    return _skeletons[geometry]


def _unturned(basis: Floats) -> Floats:
    """A (3, 3) basis with its rotation taken out and its scale kept."""
    return basis @ (basis / np.sqrt((basis * basis).sum(axis=0))).T
