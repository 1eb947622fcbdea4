"""Lines and points that explain a frame. All are in the scene's space.

Segments are (n, 2, 3), and points (n, 3).
"""

import functools
import itertools
from collections.abc import Iterable

import numpy as np

from ...model.mesh import Mesh, mesh_of
from ...model.space import UNITS_PER_BLOCK, Flags, Floats, Indices, Vec3, transformed, unit_rows
from ...runtime.client.program import Program
from ...runtime.frame import Frame, Posed
from .rigs import BoneRef, Masking, branches, find_bone, rigs_of

_CORNERS = np.array(list(itertools.product((-0.5, 0.5), (0.0, 1.0), (-0.5, 0.5))))
_BOX_EDGES = [(low, low | bit) for low in range(8) for bit in (1, 2, 4) if not low & bit]


def wireframe(frame: Frame) -> Floats:
    """The edges of all that is drawn."""
    return _joined(_outline(posed, bones) for posed, bones in _drawn_bones(frame).items())


def bone_outline(frame: Frame, ref: BoneRef, only_drawn: bool = False) -> Floats:
    """The edges of a bone's own cubes. A bone with none is outlined by those that it carries."""
    parts = []
    for posed, drawn in _drawn_bones(frame).items():
        geometry = posed.geometry
        if posed.actor == ref.actor and (bone := geometry.find_bone(ref.name)) is not None:
            own = np.arange(len(geometry.bones)) == bone
            bones = own if geometry.solid_bones[bone] else branches(geometry, [ref.name])
            parts.append(_outline(posed, bones & drawn if only_drawn else bones))
    return _joined(parts)


def _drawn_bones(frame: Frame) -> dict[Posed, Flags]:
    drawn: dict[Posed, Flags] = {}
    for draw in frame.draws:
        drawn[draw.posed] = draw.visible | drawn.get(draw.posed, False)
    return drawn


def bone_axes(frame: Frame, ref: BoneRef, length: float) -> Floats:
    """Three segments from a bone's pivot, along the X, Y and Z of an animation file's `position`."""
    if (found := find_bone(frame, ref)) is None:
        return np.empty((0, 2, 3))
    matrix = (found[0].placement.matrix @ found[0].matrices[found[1]])[:3]
    axes = (matrix[:, :3] * (-1, 1, 1)).T
    tips = matrix[:, 3] + unit_rows(axes) * length
    return np.stack([np.broadcast_to(matrix[:, 3], (3, 3)), tips], axis=1)


def skeleton(frame: Frame, masking: Masking) -> Floats:
    """From each bone's pivot to its parent's."""
    parts = []
    for rig in rigs_of(frame):
        parents, origins = rig.pose.skeleton.parents, _pivots(rig)
        children = np.flatnonzero((parents >= 0) & masking.shown(rig))
        parts.append(np.stack([origins[parents[children]], origins[children]], axis=1))
    return _joined(parts)


def pivots(frame: Frame, masking: Masking) -> Floats:
    return np.concatenate([_pivots(rig)[masking.shown(rig)] for rig in rigs_of(frame)])


def locators(frame: Frame, masking: Masking) -> list[tuple[str, Floats]]:
    """Each one's name and place. Of an actor's geometries that share a name, the first."""
    found: dict[tuple[str, str], Floats] = {}
    for rig in rigs_of(frame):
        bones = zip(rig.geometry.bones, rig.placement.matrix @ rig.matrices, masking.shown(rig), strict=True)
        for bone, matrix, is_shown in bones:
            for locator in bone.locators if is_shown else ():
                place = matrix[:3, :3] @ np.subtract(locator.position, bone.pivot) + matrix[:3, 3]
                found.setdefault((rig.actor, locator.name), place)
    return [(name, place) for (_, name), place in found.items()]


def collision_box(frame: Frame, program: Program) -> Floats | None:
    """The platform's, or else the behaviour pack's, which the client's scripts do not scale."""
    size, scale, behaviour = program.collision_box, frame.scale, program.entity_facts.behaviour
    if size is None and behaviour and behaviour.collision_box:
        width, height = behaviour.collision_box
        size = width, height, width
        scale = frame.values.get("query.model_scale", behaviour.scale / UNITS_PER_BLOCK) * UNITS_PER_BLOCK
    return size and box_edges(np.multiply(size, scale), frame.body.placement.position)


def box_edges(size: Vec3 | Floats, feet: Vec3) -> Floats:
    """Both are in blocks. A collision box does not turn with its entity."""
    return ((_CORNERS * size + feet) * UNITS_PER_BLOCK)[np.array(_BOX_EDGES)]


def _pivots(posed: Posed) -> Floats:
    return transformed(posed.placement.matrix, posed.matrices[:, :3, 3])


def _outline(posed: Posed, bones: np.ndarray) -> Floats:
    mesh = mesh_of(posed.geometry)
    edges, wanted = _edges(mesh), bones[mesh.bones]
    among_wanted = np.cumsum(wanted) - 1
    return transformed(
        posed.placement.matrix, posed.placed(mesh, wanted)[among_wanted[edges[wanted[edges[:, 0]]]]]
    )


@functools.lru_cache(maxsize=16)
def _edges(mesh: Mesh) -> Indices:
    """(n, 2) vertices, each edge once. Only a face's diagonal is shared by index, and is left out."""
    pairs = mesh.triangles[:, [(0, 1), (1, 2), (2, 0)]].reshape(-1, 2)
    _, firsts, counts = np.unique(_numbered(pairs), return_index=True, return_counts=True)
    edges = np.sort(pairs[firsts[counts == 1]], axis=1)
    places = np.column_stack([mesh.bones, mesh.positions.round(4)])
    order = np.lexsort(places.T)
    corners = np.zeros(len(places), np.intp)
    corners[order[1:]] = np.cumsum(np.diff(places[order], axis=0).any(axis=1))
    return edges[np.unique(_numbered(corners[edges]), return_index=True)[1]]


def _numbered(pairs: Indices) -> Indices:
    """One number for each pair, in either order. `np.unique` is many times slower on rows."""
    return pairs.min(axis=1).astype(np.int64) << 32 | pairs.max(axis=1)


def _joined(parts: Iterable[Floats]) -> Floats:
    return np.concatenate([np.empty((0, 2, 3)), *parts])
