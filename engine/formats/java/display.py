"""`display` transforms. Each is a still clip that places the model's root bone."""

import numpy as np

from ...diagnostics import Source
from ...model.clip import Channel, Clip, ClipBone, Loop, Track
from ...model.space import ANGLE_SIGNS, ORIGIN, POINT_SIGNS, Vec3, euler_angles, rotation_z_first, rotations
from ..node import Node
from .lineage import Lineage

ROOT = "model"
HALF_TURN: Vec3 = (0.0, 180.0, 0.0)

_FARTHEST, _LARGEST = 80, 4
"""The game clamps translation and scale to these."""


def views_of(lineage: Lineage) -> dict[str, Node]:
    """A left hand with no transform takes the right hand's."""
    views: dict[str, Node] = {}
    for model in lineage.models:
        own = {name: view for name, view in model["display"].members() if view.is_object()}
        for name in list(own):
            own.setdefault(name.replace("righthand", "lefthand"), own[name])
        views = own | views
    return dict(sorted(views.items()))


def rest_turn(lineage: Lineage) -> Vec3:
    """A flat item reads the right way round from the south, so at rest it is turned to face the front."""
    return HALF_TURN if lineage.is_flat and not lineage.field("elements").present else ORIGIN


def view_clip(identifier: str, name: str, view: Node, rest: Vec3, source: Source) -> Clip:
    angles = np.array(view["rotation"].vector(ORIGIN))
    position = np.clip(view["translation"].vector(ORIGIN), -_FARTHEST, _FARTHEST)
    scale = np.clip(view["scale"].vector((1.0, 1.0, 1.0)), -_LARGEST, _LARGEST)
    if name.endswith("lefthand"):
        angles, position = angles * (1, -1, -1), position * (-1, 1, 1)
    turn = rotation_z_first(angles)
    if name == "gui":  # the inventory looks from the south, and our front view from the north
        about_face = rotations(HALF_TURN)[0]
        turn, position = about_face @ turn, about_face @ position
    values = {
        Channel.ROTATION: (euler_angles(turn, rest) - rest) * ANGLE_SIGNS,
        Channel.POSITION: position * POINT_SIGNS,
        Channel.SCALE: scale,
    }
    tracks = tuple(Track(ROOT, channel, tuple(it.tolist()), view.source) for channel, it in values.items())
    return Clip(identifier, source, 0.0, Loop.LOOP, (ClipBone(ROOT, view.source),), tracks)
