"""From an actor that has stepped to the frame that shows it. Nothing here changes the actor."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..diagnostics import Code, Problems
from ..model.entity import Entity
from ..model.geometry import Geometry
from ..model.space import UNITS_PER_BLOCK, Floats, Vec3
from ..molang import Expression, Scope
from .actor import Actor, Stepped
from .circumstances import ARMOUR_SLOTS
from .drawing.attaching import anchors_on
from .drawing.paint import DEATH_ROLL, DYING_TIME
from .drawing.passes import draws_of
from .frame import Frame, Posed
from .ik import solve_ik
from .inputs.discovery import FIRST_PERSON, MODEL_SCALE
from .layers import Layer, apply_layers, clip_layers
from .program import Program, Relation
from .skeleton import Pose, skeleton_of

NOT_A_NUMBER = Code(
    "not-a-number", "warning", "the {channel} of bone '{bone}' became NaN or infinite, and is shown at rest"
)


def build_frame(actor: Actor, stepped: Stepped, time: float) -> Frame:
    if not actor.companions:
        return _frame_of(actor, stepped.layers, time, None)
    relations = [companion.relation for companion in actor.program.companions]
    others = list(zip(relations, actor.companions, stepped.companions, strict=True))
    held_by = [_frame_of(it, layers, time, None) for how, it, layers in others if how is Relation.HOLDER]
    holder = held_by[0] if held_by else None
    subject = _frame_of(actor, stepped.layers, time, holder)
    worn = [
        _frame_of(it, layers, time, holder or subject) for how, it, layers in others if how is Relation.WORN
    ]
    return replace(
        subject,
        draws=tuple(draw for frame in (subject, *held_by, *worn) for draw in frame.draws),
        scale=(holder or subject).scale,
        companions=(*held_by, *worn),
        server_states=next((it.states() for how, it, _ in others if how is Relation.SERVER), {}),
    )


def _frame_of(actor: Actor, layers: Sequence[Layer], time: float, holder: Frame | None) -> Frame:
    """One actor without its companions. An attachable's own scale goes into its matrices."""
    program, scope = actor.program, actor.scope.copy()
    scale = _scale(program.entity, scope, scope.values.get(MODEL_SCALE) if holder is None else None)
    posed: dict[Geometry, Posed] = {}

    def pose(geometry: Geometry) -> Posed:
        if geometry not in posed:
            made_for = holder and _outgrown_body(program, geometry, holder)
            anchors = holder and anchors_on(holder.body, geometry, scope, scale, made_for)
            posed[geometry] = pose_geometry(geometry, layers, scope.problems, anchors)
            if holder is None and (roll := _death_roll(scope.values)):
                posed[geometry] = _rolled(posed[geometry], roll)
        return posed[geometry]

    out_of_sight = program.item_slot in ARMOUR_SLOTS and scope.values.get(FIRST_PERSON)
    draws = () if out_of_sight else tuple(draws_of(program.wardrobe, scope, pose, time))
    body = draws[0].posed if draws else pose(program.geometry)
    return Frame(time, body, draws, scale, actor.states(), scope.values, layers)


def _death_roll(values: Mapping[str, float]) -> float:
    seconds = values.get(DYING_TIME, 0.0)
    return values.get(DEATH_ROLL, 0.0) * min(math.sqrt(seconds * 1.6), 1.0) if seconds > 0 else 0.0


def _rolled(posed: Posed, degrees: float) -> Posed:
    """About the entity's origin, the way that a positive Z rotation turns a bone."""
    angle = math.radians(degrees) if math.isfinite(degrees) else 0.0
    turn = np.identity(4)
    turn[:2, :2] = (math.cos(angle), -math.sin(angle)), (math.sin(angle), math.cos(angle))
    return replace(posed, matrices=turn @ posed.matrices)


def _outgrown_body(armour: Program, geometry: Geometry, holder: Frame) -> Geometry | None:
    """The adult's geometry, where a baby with one of its own wears armour that has no baby form."""
    adult = armour.circumstances.geometry
    is_adult_armour = armour.item_slot in ARMOUR_SLOTS and geometry is armour.geometry
    is_other_body = holder.values.get("query.is_baby") and holder.body.geometry is not adult
    return adult if is_adult_armour and is_other_body else None


def pose_geometry(
    geometry: Geometry,
    layers: Sequence[Layer],
    problems: Problems,
    anchors: Mapping[int, Floats] | None = None,
) -> Posed:
    skeleton = skeleton_of(geometry)
    pose = Pose(skeleton)
    with np.errstate(all="ignore"):
        apply_layers(layers, pose, geometry)
        if not math.isfinite(np.add.reduce(pose.flat)):
            _report_non_finite(geometry, layers, problems)
            np.copyto(pose.values, skeleton.rest, where=~np.isfinite(pose.values))
        if geometry.ik_chains and layers:
            solve_ik(geometry, pose)
        return Posed(geometry, pose, skeleton.to_model_space(pose, anchors))


def _report_non_finite(geometry: Geometry, layers: Sequence[Layer], problems: Problems) -> None:
    """Pose again clip by clip, to name the track that did it."""
    pose = Pose(skeleton_of(geometry))
    for layer, _ in clip_layers(layers):
        apply_layers([layer], pose, geometry)
        broken = ~np.isfinite(pose.values)
        for track in layer.node.clip.tracks if broken.any() else ():
            bone = geometry.find_bone(track.bone)
            if bone is not None and broken[track.channel, :, bone].any():
                problems.report(NOT_A_NUMBER, track.source, channel=track.channel.key, bone=track.bone)
        np.copyto(pose.values, pose.skeleton.rest, where=broken)


def _scale(entity: Entity, scope: Scope, model_scale: float | None) -> Vec3:
    """The scripts' scale, times the behaviour pack's, which reaches the client as `query.model_scale`."""

    def factor(expression: Expression | None) -> float:
        scope.this = 1.0
        value = 1.0 if expression is None else float(expression.run(scope))
        return value if abs(value) < 1e15 else 1.0

    overall = factor(entity.scale)
    if entity.id and model_scale is not None and abs(model_scale) < 1e6:
        overall *= model_scale * UNITS_PER_BLOCK
    x, y, z = (overall * factor(expression) for expression in entity.axis_scales)
    return x, y, z
