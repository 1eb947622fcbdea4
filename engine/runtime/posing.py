"""From actors that have stepped to the frame that shows them, and to the bone queries of their next step."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ..diagnostics import Code, Problems
from ..model.entity import Entity
from ..model.geometry import Bone, Geometry
from ..model.space import UNITS_PER_BLOCK, Floats, Placement, Vec3, rotations, shifted, transformed
from ..molang import Expression, Scope, Text
from ..scene.spec import ARMOUR_SLOTS, SUBJECT
from .actor import Actor
from .client.bone_queries import orientation
from .client.ik import solve_ik
from .client.layers import Layer, apply_layers, clip_layers
from .client.program import Program
from .client.skeleton import ROOT_HEIGHT, Pose, skeleton_of
from .drawing.blocks import BlockAppearance
from .drawing.items import item_draws
from .drawing.paint import BODY_PITCH, DEATH_ROLL, DYING_TIME
from .drawing.passes import draws_of
from .events import ActorId, Stepped
from .frame import ActorFrame, Frame, Posed
from .inputs.discovery import FIRST_PERSON, MODEL_SCALE

HEIGHT = "context.height"

NOT_A_NUMBER = Code(
    "not-a-number", "warning", "the {channel} of bone '{bone}' became NaN or infinite, and is shown at rest"
)


def build_frame(
    actors: Mapping[ActorId, Actor], stepped: Stepped, time: float | None = None, addressed: ActorId = SUBJECT
) -> Frame:
    time = stepped.time if time is None else time
    frames: dict[ActorId, ActorFrame] = {}
    for actor in sorted(actors.values(), key=lambda it: _mounts_under(it, actors)):
        holder, moved = frames[actor.holder] if actor.holder else None, _moved(actor, actors, frames)
        frames[actor.id] = _frame_of(actor, stepped.layers[actor.id], time, holder, moved)
    if len(frames) > 1:  # An attachable that is the subject plays after its holder, and is listed before it.
        frames = {it: frames[it] for actor in actors.values() for it in (actor.lead, actor.id)}
    return Frame(time, frames, addressed, tuple([draw for it in frames.values() for draw in it.draws]))


def _mounts_under(actor: Actor, actors: Mapping[ActorId, Actor]) -> int:
    mount = actors[actor.lead].entity.mount
    return 1 + _mounts_under(actors[mount], actors) if mount else 0


def _moved(actor: Actor, actors: Mapping[ActorId, Actor], frames: Mapping[ActorId, ActorFrame]) -> Vec3:
    """Blocks from where the server has an actor: by its jump, by its mount's, and to a seat on a bone."""
    lead = actors[actor.lead]
    height = lead.client.scope.values.get(HEIGHT, 0.0)
    moved = (0.0, height if abs(height) < 1e6 else 0.0, 0.0)
    if not lead.entity.mount:
        return moved
    mount, body = actors[lead.entity.mount], frames[lead.entity.mount].body
    seats = mount.client.program.seats
    bone = (
        body.geometry.find_bone(seats[min(mount.entity.riders.index(lead.id), len(seats) - 1)])
        if seats
        else None
    )
    if bone is None:
        return shifted(moved, _moved(mount, actors, frames))
    seat = transformed(body.placement.matrix, body.matrices[bone, None, :3, 3])[0] / UNITS_PER_BLOCK
    x, y, z = np.nan_to_num(seat - mount.position).tolist()
    return shifted(moved, (x, y, z))


def _frame_of(
    actor: Actor, layers: Sequence[Layer], time: float, holder: ActorFrame | None, moved: Vec3
) -> ActorFrame:
    """An attachable has its holder's placement, so its own scale goes into its matrices."""
    program, scope = actor.client.program, actor.client.scope.copy()
    scale = _scale(program.entity, scope, scope.values.get(MODEL_SCALE) if holder is None else None)
    placement = (
        holder.body.placement if holder else Placement(shifted(actor.position, moved), actor.yaw, scale)
    )
    posed: dict[Geometry, Posed] = {}

    def pose(geometry: Geometry) -> Posed:
        if geometry not in posed:
            made_for = holder and _outgrown_body(program, geometry, holder)
            anchors = holder and anchors_on(holder.body, geometry, scope, scale, made_for)
            pose, matrices = pose_geometry(geometry, layers, scope.problems, anchors)
            if holder is None and any(
                turn := (-scope.values.get(BODY_PITCH, 0.0), 0.0, _death_roll(scope.values))
            ):
                matrices = _turn(turn) @ matrices
            posed[geometry] = Posed(actor.id, placement, geometry, pose, matrices)
        return posed[geometry]

    out_of_sight = program.item_slot in ARMOUR_SLOTS and scope.values.get(FIRST_PERSON)
    if isinstance(program.appearance, BlockAppearance):
        draws = tuple(program.appearance.draws(scope, pose, time))
    else:
        draws = () if out_of_sight else tuple(draws_of(program.appearance, scope, pose, time))
    body = draws[0].posed if draws else pose(program.geometry)
    items = program.entity_facts.equipment if holder is None else {}
    if items or program.entity_facts.cargo:
        draws += tuple(item_draws(program, body, scope, time))
    entity, states = actor.entity, (actor.client.states(), actor.server.states() if actor.server else {})
    spawned = entity.state if program.entity.id and holder is None else None
    served = actor.server_state, entity.mount, spawned, entity.seats_in_use()
    return ActorFrame(body, draws, actor.holder, *states, scope.values, layers, *served, items)


def answer_pose_queries(actor: Actor, root: Actor, layers: Mapping[ActorId, Sequence[Layer]]) -> None:
    """The next step reads this step's pose. It is kept among the actor's values, so rewinding is exact.

    `root` is the actor itself, or its holder. The turns of dying and gliding do not show.
    """
    scope, geometry = actor.client.scope, root.client.program.geometry
    pose, matrices = pose_geometry(geometry, layers[root.id], scope.problems)
    for use in actor.client.inputs.pose_queries:
        bone = geometry.find_bone(str(use.arguments[0])) if use.arguments else None
        scope.supply(use.key, orientation(pose, matrices, bone))


def _death_roll(values: Mapping[str, float]) -> float:
    seconds = values.get(DYING_TIME, 0.0)
    return values.get(DEATH_ROLL, 0.0) * min(math.sqrt(seconds * 1.6), 1.0) if seconds > 0 else 0.0


def _outgrown_body(armour: Program, geometry: Geometry, holder: ActorFrame) -> Geometry | None:
    """The adult's geometry, where a baby with one of its own wears armour that has no baby form."""
    adult = armour.entity_facts.geometry
    is_adult_armour = armour.item_slot in ARMOUR_SLOTS and geometry is armour.geometry
    is_other_body = holder.values.get("query.is_baby") and holder.body.geometry is not adult
    return adult if is_adult_armour and is_other_body else None


def pose_geometry(
    geometry: Geometry,
    layers: Sequence[Layer],
    problems: Problems,
    anchors: Mapping[int, Floats] | None = None,
) -> tuple[Pose, Floats]:
    """Also gives the matrices, (bones, 4, 4) in model space."""
    skeleton = skeleton_of(geometry)
    pose = Pose(skeleton)
    with np.errstate(all="ignore"):
        apply_layers(layers, pose, geometry)
        if not math.isfinite(np.add.reduce(pose.flat)):
            _report_non_finite(geometry, layers, problems)
            np.copyto(pose.values, skeleton.rest, where=~np.isfinite(pose.values))
        if geometry.ik_chains and layers:
            solve_ik(geometry, pose)
        return pose, skeleton.to_model_space(pose, anchors)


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

    overall = _factor(entity.scale, scope) if entity.scale else 1.0
    if entity.id and model_scale is not None and abs(model_scale) < 1e6:
        overall *= model_scale * UNITS_PER_BLOCK
    if not any(entity.axis_scales):
        return overall, overall, overall
    x, y, z = (overall * (_factor(it, scope) if it else 1.0) for it in entity.axis_scales)
    return x, y, z


def _factor(expression: Expression, scope: Scope) -> float:
    scope.this = 1.0
    value = float(expression.run(scope))
    return value if abs(value) < 1e15 else 1.0


_ITEM_BONES = ("rightitem", "leftitem")
_REFITTED_AS = {"hat": "head"}
"""Babies have no bone for a helmet's outer layer."""


def anchors_on(
    holder: Posed, geometry: Geometry, scope: Scope, scale: Vec3, made_for: Geometry | None = None
) -> dict[int, Floats]:
    """For each bone that hangs on the holder, the matrix of its pivot. `scale` is the attachable's own.

    With `made_for`, armour for that body is stretched to fit the holder's.
    """
    scaled = np.diag([*scale, 1.0])
    anchors = {}
    for index, bone in enumerate(geometry.bones):
        name = _REFITTED_AS.get(bone.name.lower(), bone.name) if made_for else bone.name
        bound = bone.binding and _bound_name(bone.binding, scope)
        target = holder.geometry.find_bone(bound.text) if isinstance(bound, Text) else None
        if target is not None:
            pivot = _bound_pivot(bone, holder.geometry.bones[target])
            anchors[index] = holder.matrices[target] @ scaled @ pivot
        elif (target := holder.geometry.find_bone(name)) is not None:
            anchors[index] = holder.matrices[target] @ scaled
            if any(bone.rotation) and any(holder.geometry.bones[target].rotation):
                anchors[index] @= _turn(bone.rotation).T  # It repeats the rest rotation that the holder has.
            if made_for and (model := made_for.find_bone(name)) is not None:
                anchors[index] @= _refitting(made_for.bones[model], holder.geometry.bones[target])
        elif bone.parent < 0 and scale != (1.0, 1.0, 1.0):
            anchors[index] = scaled @ _translation(bone.pivot)
    return anchors


def _refitting(old: Bone, new: Bone) -> Floats:
    """Takes one bone's largest cube onto the other's, each measured from its pivot."""
    if not old.cubes or not new.cubes:
        return np.identity(4)
    before, after = _largest_box(old), _largest_box(new)
    sizes = np.ptp(before, axis=0)
    stretch = np.divide(np.ptp(after, axis=0), sizes, out=np.ones(3), where=sizes > 0)
    matrix = np.diag([*stretch, 1.0])
    matrix[:3, 3] = after.mean(axis=0) - stretch * before.mean(axis=0)
    return matrix


def _largest_box(bone: Bone) -> Floats:
    boxes = np.subtract([(cube.low, cube.high) for cube in bone.cubes], bone.pivot)
    return boxes[np.ptp(boxes, axis=1).prod(axis=1).argmax()]


def _bound_name(binding: Expression, scope: Scope) -> float:
    scope.answer_missing(binding.facts.queries)  # geometries are loaded late
    return binding.run(scope)


def _bound_pivot(bone: Bone, target: Bone) -> Floats:
    """The point (0, 24, 0) sits on the target's pivot, unless the bone is also named like its target.

    A texture mesh is the exception to that: the crossbow lies in the hand only if it is lowered too.
    """
    if bone.name.lower() in (target.name.lower(), *_ITEM_BONES) and not bone.texture_meshes:
        return np.identity(4)
    x, y, z = bone.pivot
    return _translation((x, y - ROOT_HEIGHT, z))


def _turn(degrees: Vec3) -> Floats:
    matrix = np.identity(4)
    matrix[:3, :3] = rotations(np.nan_to_num(degrees, posinf=0, neginf=0))[0]
    return matrix


def _translation(offset: Vec3) -> Floats:
    matrix = np.identity(4)
    matrix[:3, 3] = offset
    return matrix
