"""The hitbox, the reserved names, and the cubes that a Java model cannot hold."""

import numpy as np

from ....diagnostics import Code
from ....formats.bbmodel.document import Document, Element
from ....language import tr
from ....model.space import ORIGIN
from ..names import HEAD, HIDDEN, HITBOX, PREFIXES, ROOT_BONE, TAG
from ..rig import Rig

NESTED_HITBOX = Code(
    "fmm-nested-hitbox",
    "warning",
    "a hitbox inside another group is hidden and defines nothing",
    "move it to the top",
)
EMPTY_HITBOX = Code("fmm-empty-hitbox", "warning", "the hitbox has no size, since {reason}")
EXTRA_HITBOX = Code(
    "fmm-extra-hitbox",
    "warning",
    "more than one cube or group defines the hitbox; only the first is used",
    cause=("file",),
)
MOVED_HITBOX = Code(
    "fmm-moved-hitbox",
    "note",
    "the hitbox cube is turned or off the origin, but the server takes only its size",
)
PREFIX_CASE = Code(
    "fmm-prefix-case", "warning", "{name} is an ordinary bone, since prefixes are case-sensitive"
)
HIDDEN_CUBES = Code(
    "fmm-hidden-cubes",
    "warning",
    "the cubes of {name} are hidden on Java, but Bedrock clients may see them",
    "keep b_ bones empty",
    cause=("file",),
)
UNUSED_TAG = Code(
    "fmm-unused-tag", "note", "{name} shows no name tag, since {first} comes first in the alphabet"
)
HEAD_ROTATION = Code(
    "fmm-head-rotation",
    "note",
    "the look direction replaces this rotation of {name}",
    cause=("file", "name"),
)
UNGROUPED_CUBE = Code(
    "fmm-ungrouped-cube", "note", "{name} is in no group, so no animation can move it", cause=("file",)
)
SEVERAL_AXES = Code(
    "fmm-cube-axes",
    "warning",
    "{name} is turned about several axes, and the server keeps only {axis}",
    "turn a group instead",
    cause=("file",),
)
ODD_ANGLE = Code(
    "fmm-cube-angle",
    "note",
    "{name} is turned by {angle} degrees, but before Minecraft 1.21.6 only multiples of 22.5 work",
    cause=("file",),
)
TOO_LARGE = Code(
    "fmm-bone-too-large",
    "warning",
    "the cubes of {name} span {size} units, and one Java model holds 120",
    "split them among several groups",
)

LARGEST_SPAN = 48 / 0.4
_VISIBLY_OFF = 1.0
"""Model units."""


def check_bones(written: Document, rig: Rig) -> None:
    _check_hitbox(rig)
    for at, group in enumerate(rig.groups):
        name, prefix = group.node["name"], group.name[: group.name.find("_") + 1]
        if prefix not in PREFIXES and prefix.lower() in PREFIXES:
            name.report(PREFIX_CASE, prefix.lower() + group.name[len(prefix) :], name=group.name)
        elif prefix == HIDDEN and rig.cubes_in(at):
            name.report(HIDDEN_CUBES, name=group.name)
        elif prefix == TAG and rig.names[at] != rig.tag:
            name.report(UNUSED_TAG, name=group.name, first=rig.tag)
        elif prefix == HEAD and any(group.node["rotation"].vector(ORIGIN)):
            group.node["rotation"].report(HEAD_ROTATION, name=group.name)
        if not rig.is_hidden(at) and (span := _span(rig.cubes_in(at))) > LARGEST_SPAN + 1e-6:
            name.report(TOO_LARGE, name=group.name, size=f"{span:g}")
    if (span := _span(rig.cubes_in(-1))) > LARGEST_SPAN + 1e-6:
        written.root["outliner"].report(TOO_LARGE, name=ROOT_BONE, size=f"{span:g}")
    for cube in shown_cubes(written, rig):
        if cube.group < 0:
            cube.node.report(UNGROUPED_CUBE, name=cube.name)
        turns = [
            (axis, it) for axis, it in zip("xyz", cube.node["rotation"].vector(ORIGIN), strict=True) if it
        ]
        if len(turns) > 1:
            cube.node["rotation"].report(SEVERAL_AXES, name=rig.path_of(cube), axis=turns[0][0])
        elif turns and turns[0][1] % 22.5:
            cube.node["rotation"].report(ODD_ANGLE, name=rig.path_of(cube), angle=f"{turns[0][1]:g}")


def shown_cubes(written: Document, rig: Rig) -> list[Element]:
    cubes = (it for it in written.outliner.elements if it.type == "cube")
    return [it for it in cubes if it.group < 0 or not rig.is_hidden(it.group)]


def _check_hitbox(rig: Rig) -> None:
    for at, group in enumerate(rig.groups):
        if group.name.lower() != HITBOX:
            continue
        cubes = rig.cubes_in(at)
        if group.parent >= 0:
            group.node["name"].report(NESTED_HITBOX)
        elif at != rig.hitbox_group:
            group.node["name"].report(EXTRA_HITBOX)
        elif rig.hitbox_cube is None:
            reason = tr("its first child is not a cube") if cubes else tr("its group holds no cube")
            group.node["name"].report(EMPTY_HITBOX, reason=reason)
        else:
            for extra in cubes[1:]:
                extra.node.report(EXTRA_HITBOX)
            node = cubes[0].node
            low, high = np.sort([node["from"].vector(ORIGIN), node["to"].vector(ORIGIN)], axis=0)
            off = np.abs([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2]).max()
            if off >= _VISIBLY_OFF or any(node["rotation"].vector(ORIGIN)):
                node["from"].report(MOVED_HITBOX)


def _span(cubes: list[Element]) -> float:
    """Along the longest axis, before any cube is turned."""
    corners = [
        np.add(it.node[end].vector(ORIGIN), sign * it.node["inflate"].number())
        for it in cubes
        for end, sign in (("from", -1), ("to", 1))
    ]
    return float(np.ptp(corners, axis=0).max()) if corners else 0.0
