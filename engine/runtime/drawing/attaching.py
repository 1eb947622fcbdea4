"""Hanging an attachable's bones on its holder's."""

import numpy as np

from ...model.geometry import Bone, Geometry
from ...model.space import Floats, Vec3
from ...molang import Expression, Scope, Text
from ..frame import Posed
from ..skeleton import ROOT_HEIGHT

_ITEM_BONES = ("rightitem", "leftitem")


def anchors_on(holder: Posed, geometry: Geometry, scope: Scope, scale: Vec3) -> dict[int, Floats]:
    """For each bone that hangs on the holder, the matrix of its pivot. `scale` is the attachable's own."""
    scaled = np.diag([*scale, 1.0])
    anchors = {}
    for index, bone in enumerate(geometry.bones):
        bound = bone.binding and _bound_name(bone.binding, scope)
        target = holder.geometry.find_bone(bound.text) if isinstance(bound, Text) else None
        if target is not None:
            anchors[index] = (
                holder.matrices[target] @ scaled @ _bound_pivot(bone, holder.geometry.bones[target])
            )
        elif (target := holder.geometry.find_bone(bone.name)) is not None:
            anchors[index] = holder.matrices[target] @ scaled
        elif bone.parent < 0 and scale != (1.0, 1.0, 1.0):
            anchors[index] = scaled @ _translation(bone.pivot)
    return anchors


def _bound_name(binding: Expression, scope: Scope) -> float:
    for key, use in binding.facts.queries.items():
        if key not in scope.values:  # the geometry was not loaded when the inputs were found
            scope.values[key] = scope.answer(*use)
    return binding.run(scope)


def _bound_pivot(bone: Bone, target: Bone) -> Floats:
    """The point (0, 24, 0) sits on the target's pivot, unless the bone is also named like its target."""
    if bone.name.lower() in (target.name.lower(), *_ITEM_BONES):
        return np.identity(4)
    x, y, z = bone.pivot
    return _translation((x, y - ROOT_HEIGHT, z))


def _translation(offset: Vec3) -> Floats:
    matrix = np.identity(4)
    matrix[:3, 3] = offset
    return matrix
