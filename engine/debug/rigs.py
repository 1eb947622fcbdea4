"""The bones of a frame, across its geometries and its companions."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..model.geometry import Geometry
from ..model.space import Flags
from ..runtime.frame import Draw, Frame, Posed


class BoneRef(NamedTuple):
    """A bone as clips address it: by name, in every geometry of one actor. It outlasts a reload."""

    name: str
    """In lower case."""
    actor: int = 0
    """0 is the subject, and the frame's companions follow."""


class Rig(NamedTuple):
    actor: int
    posed: Posed

    def ref(self, bone: int) -> BoneRef:
        return BoneRef(self.posed.geometry.bones[bone].name.lower(), self.actor)


def actor_frame(frame: Frame, actor: int) -> Frame:
    return frame.companions[actor - 1] if actor else frame


def rigged_draws(frame: Frame) -> Iterator[tuple[Rig, Draw]]:
    actors = {draw.posed: actor for actor, it in enumerate(frame.companions, 1) for draw in it.draws}
    return ((Rig(actors.get(draw.posed, 0), draw.posed), draw) for draw in frame.draws)


def rigs_of(frame: Frame) -> list[Rig]:
    """Each posed geometry once, the subject's first."""
    return list(dict.fromkeys([Rig(0, frame.body), *(rig for rig, _ in rigged_draws(frame))]))


def find_bone(frame: Frame, ref: BoneRef) -> tuple[Posed, int] | None:
    """In the first of its actor's geometries that has it."""
    for actor, posed in rigs_of(frame):
        if actor == ref.actor and (bone := posed.geometry.find_bone(ref.name)) is not None:
            return posed, bone
    return None


def spelt_name(frame: Frame, ref: BoneRef) -> str:
    """In the case that its geometry gives it."""
    found = find_bone(frame, ref)
    return found[0].geometry.bones[found[1]].name if found else ref.name


def branches(geometry: Geometry, names: Collection[str]) -> Flags:
    """For each bone, whether it or a bone above it has one of the lower-case `names`."""
    inside = np.zeros(len(geometry.bones), bool)
    for index, bone in enumerate(geometry.bones):
        inside[index] = bone.name.lower() in names or (bone.parent >= 0 and inside[bone.parent])
    return inside


class Masking(NamedTuple):
    """Bones that the user has put out of sight. Each takes its children with it."""

    hidden: frozenset[BoneRef] = frozenset()
    isolated: BoneRef | None = None

    @property
    def is_active(self) -> bool:
        return bool(self.hidden or self.isolated)

    def shown(self, rig: Rig) -> Flags:
        geometry = rig.posed.geometry
        shown = ~branches(geometry, {ref.name for ref in self.hidden if ref.actor == rig.actor})
        if self.isolated is not None:
            shown &= branches(geometry, [self.isolated.name] if self.isolated.actor == rig.actor else [])
        return shown

    def applied(self, frame: Frame) -> Frame:
        if not self.is_active:
            return frame
        draws = (draw._replace(visible=draw.visible & self.shown(rig)) for rig, draw in rigged_draws(frame))
        return replace(frame, draws=tuple(draws))
