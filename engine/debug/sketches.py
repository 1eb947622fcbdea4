"""Lines and points that explain a frame. All are in model space, with the entity's scale.

Segments are (n, 2, 3), and points (n, 3).
"""

import functools
import itertools
from collections.abc import Iterable

import numpy as np

from ..model.mesh import Mesh, mesh_of
from ..model.space import UNITS_PER_BLOCK, Floats, Indices, unit_rows
from ..runtime.frame import Frame, Posed
from ..runtime.program import Program
from .rigs import BoneRef, Masking, branches, find_bone, rigged_draws, rigs_of

_CORNERS = np.array(list(itertools.product((-0.5, 0.5), (0.0, 1.0), (-0.5, 0.5))))
_BOX_EDGES = [(low, low | bit) for low in range(8) for bit in (1, 2, 4) if not low & bit]


def wireframe(frame: Frame) -> Floats:
    """The edges of all that is drawn."""
    shown: dict[Posed, np.ndarray] = {}
    for draw in frame.draws:
        shown[draw.posed] = draw.visible | shown.get(draw.posed, False)
    return _joined((_outline(posed, bones) for posed, bones in shown.items()), frame)


def bone_outline(frame: Frame, ref: BoneRef) -> Floats:
    """The edges of a bone's own cubes. A bone with none is outlined by those that it carries."""
    parts = []
    for posed in dict.fromkeys(rig.posed for rig, _ in rigged_draws(frame) if rig.actor == ref.actor):
        geometry = posed.geometry
        if (bone := geometry.find_bone(ref.name)) is not None:
            own = np.arange(len(geometry.bones)) == bone
            parts.append(
                _outline(posed, own if geometry.solid_bones[bone] else branches(geometry, [ref.name]))
            )
    return _joined(parts, frame)


def bone_axes(frame: Frame, ref: BoneRef, length: float) -> Floats:
    """Three segments from a bone's pivot, along the X, Y and Z of an animation file's `position`."""
    if (found := find_bone(frame, ref)) is None:
        return np.empty((0, 2, 3))
    matrix = found[0].matrices[found[1], :3] * np.reshape(frame.scale, (3, 1))
    axes = (matrix[:, :3] * (-1, 1, 1)).T
    tips = matrix[:, 3] + unit_rows(axes) * length
    return np.stack([np.broadcast_to(matrix[:, 3], (3, 3)), tips], axis=1)


def skeleton(frame: Frame, masking: Masking) -> Floats:
    """From each bone's pivot to its parent's."""
    parts = []
    for rig in rigs_of(frame):
        parents, origins = rig.posed.pose.skeleton.parents, rig.posed.matrices[:, :3, 3]
        children = np.flatnonzero((parents >= 0) & masking.shown(rig))
        parts.append(np.stack([origins[parents[children]], origins[children]], axis=1))
    return _joined(parts, frame)


def pivots(frame: Frame, masking: Masking) -> Floats:
    return (
        np.concatenate([rig.posed.matrices[masking.shown(rig), :3, 3] for rig in rigs_of(frame)])
        * frame.scale
    )


def locators(frame: Frame, masking: Masking) -> list[tuple[str, Floats]]:
    """Each one's name and place. Of an actor's geometries that share a name, the first."""
    found: dict[tuple[int, str], Floats] = {}
    for rig in rigs_of(frame):
        bones = zip(rig.posed.geometry.bones, rig.posed.matrices, masking.shown(rig), strict=True)
        for bone, matrix, is_shown in bones:
            for locator in bone.locators if is_shown else ():
                place = matrix[:3, :3] @ np.subtract(locator.position, bone.pivot) + matrix[:3, 3]
                found.setdefault((rig.actor, locator.name), place * frame.scale)
    return [(name, place) for (_, name), place in found.items()]


def collision_box(frame: Frame, program: Program) -> Floats | None:
    """The platform's, or else the behaviour pack's, which the client's scripts do not scale."""
    if program.collision_box is not None:
        return (_CORNERS * program.collision_box * frame.scale * UNITS_PER_BLOCK)[np.array(_BOX_EDGES)]
    behaviour = program.circumstances.behaviour
    if behaviour is None or behaviour.collision_box is None:
        return None
    width, height = behaviour.collision_box
    scale = frame.values.get("query.model_scale", behaviour.scale / UNITS_PER_BLOCK) * UNITS_PER_BLOCK
    return (_CORNERS * (width, height, width) * scale * UNITS_PER_BLOCK)[np.array(_BOX_EDGES)]


def _outline(posed: Posed, bones: np.ndarray) -> Floats:
    mesh = mesh_of(posed.geometry)
    edges = _edges(mesh)
    return posed.placed(mesh)[edges[bones[mesh.bones[edges[:, 0]]]]]


@functools.lru_cache(maxsize=16)
def _edges(mesh: Mesh) -> Indices:
    """(n, 2) vertices, each edge once. Only a face's diagonal is shared by index, and is left out."""
    pairs = np.sort(mesh.triangles[:, [(0, 1), (1, 2), (2, 0)]].reshape(-1, 2), axis=1)
    distinct, counts = np.unique(pairs, axis=0, return_counts=True)
    edges = distinct[counts == 1]
    _, corners = np.unique(
        np.column_stack([mesh.bones, mesh.positions.round(4)]), axis=0, return_inverse=True
    )
    _, firsts = np.unique(np.sort(corners.reshape(-1)[edges], axis=1), axis=0, return_index=True)
    return edges[firsts]


def _joined(parts: Iterable[Floats], frame: Frame) -> Floats:
    return np.concatenate([np.empty((0, 2, 3)), *parts]) * frame.scale
