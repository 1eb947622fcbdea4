"""A camera that sees a whole motion without moving."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...engine.model.space import Floats
from ...engine.runtime.frame import Frame
from ..render.camera import Camera, outline
from .description import View

_DIRECTIONS = np.indices((5, 5, 5)).reshape(3, -1) - 2.0
_BEARINGS = range(0, 360, 5)


def outline_of_all(frames: Iterable[Frame]) -> Floats:
    """(n, 3): the outermost points of all frames. There are few, however long the film."""
    outermost, blank = np.empty((0, 3)), np.zeros((1, 3))
    for frame in frames:
        if frame.bounds is not None or frame.effect_reach:
            points = np.concatenate([outermost, outline(frame)])
            outermost = points[np.unique((points @ _DIRECTIONS).argmax(axis=0))]
        else:
            blank = outline(frame)
    return outermost if len(outermost) else blank


def camera_all_round(view: View, points: Floats) -> Camera:
    """At one distance from which `points` show from every side."""
    cameras = (replace(view, yaw=view.yaw + bearing).camera(points) for bearing in _BEARINGS)
    return replace(max(cameras, key=lambda camera: camera.extent), yaw=view.yaw)
