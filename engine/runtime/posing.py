"""From an actor that has stepped to the frame that shows it. Nothing here changes the actor."""

import math
from collections.abc import Sequence

import numpy as np

from ..diagnostics import Code, Problems
from ..model.clip import Channel
from ..model.entity import Entity
from ..model.geometry import Geometry
from ..model.space import Vec3
from ..molang import Expression, Scope
from .actor import Actor, Stepped
from .frame import Draw, Frame, Posed
from .layers import Layer, apply_layers, clip_layers
from .skeleton import Pose, skeleton_of

NOT_A_NUMBER = Code(
    "not-a-number", "warning", "the {channel} of bone '{bone}' became NaN or infinite, and is shown at rest"
)


def build_frame(actor: Actor, stepped: Stepped, time: float) -> Frame:
    program, scope = actor.program, actor.scope.copy()
    body = pose_geometry(program.geometry, stepped.layers, scope.problems)
    draw = Draw(body, np.ones(len(body.geometry.bones), bool), (program.texture,))
    return Frame(
        time, body, (draw,), _scale(program.entity, scope), actor.states(), scope.values, stepped.layers
    )


def pose_geometry(geometry: Geometry, layers: Sequence[Layer], problems: Problems) -> Posed:
    skeleton = skeleton_of(geometry)
    pose = Pose(skeleton)
    with np.errstate(all="ignore"):
        apply_layers(layers, pose, geometry)
        if not math.isfinite(pose.flat.sum()):
            _report_non_finite(geometry, layers, problems)
            np.copyto(pose.values, skeleton.rest, where=~np.isfinite(pose.values))
        return Posed(geometry, pose, skeleton.to_model_space(pose))


def _report_non_finite(geometry: Geometry, layers: Sequence[Layer], problems: Problems) -> None:
    """Pose again clip by clip, to name the track that did it."""
    pose = Pose(skeleton_of(geometry))
    for layer, _ in clip_layers(layers):
        apply_layers([layer], pose, geometry)
        broken = ~np.isfinite(pose.values)
        for track in layer.node.clip.tracks if broken.any() else ():
            bone = geometry.find_bone(track.bone)
            if bone is not None and broken[track.channel, :, bone].any():
                problems.report(
                    NOT_A_NUMBER, track.source, channel=Channel(track.channel).key, bone=track.bone
                )
        np.copyto(pose.values, pose.skeleton.rest, where=broken)


def _scale(entity: Entity, scope: Scope) -> Vec3:
    def factor(expression: Expression | None) -> float:
        scope.this = 1.0
        value = 1.0 if expression is None else float(expression.run(scope))
        return value if abs(value) < 1e15 else 1.0

    overall = factor(entity.scale)
    x, y, z = (overall * factor(expression) for expression in entity.axis_scales)
    return x, y, z
