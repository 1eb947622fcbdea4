"""How a bone answers to the three values that a gizmo changes.

A guess from the frame serves while the scene plays. For a drag the answer is measured: each value is tried
one unit further, and the frame is posed again. So weights, fades, `this`, the share of a key between two,
and what a platform makes of a clip all count without being known here.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...language import tr
from ...model.clip import Channel
from ...model.space import ANGLE_SIGNS, Floats, rotations
from ...runtime.client.layers import NodeKey, node_key
from ...runtime.client.skeleton import SMALLEST_SCALE
from ...runtime.frame import Frame, Posed
from ...runtime.interim import differs_only_in_poses
from ...runtime.preview import Preview
from ...scene.spec import Trial
from .nudging import nudged
from .rigs import BoneRef, find_bone
from .targets import MODEL, BoneValues, Changes, GizmoTarget, TriableFiles, is_placed_by_the_game

Probe = Callable[[Changes], Frame | None]
"""Gives the same frame with other values in the files, or None if that would need a replay."""

LEAST_EFFECT = 0.02
"""Units or degrees of the bone for one of the file. With less, a short drag would write a huge number."""
_LEAST_SIZE = 1e-3
_LEAST_SCALE = 1e-3
_MOST_CLIPS_MEASURED = 3
_WEAK_KEY = 0.3


class Gizmo(NamedTuple):
    """A gizmo is a bone in the scene, with the values that move or turn it and what each of them does."""

    bone: BoneRef
    target: GizmoTarget
    pivot: Floats
    """In the scene's space."""
    basis: Floats
    """(3, 3), from the space that the bone moves in to the scene's."""
    rates: Floats
    """A row for one unit of each value: the step in that space, or the axis of the turn times its degrees."""

    @property
    def effects(self) -> Floats:
        return np.linalg.norm(self.rates, axis=1)

    @property
    def live_axes(self) -> list[int]:
        """Those that do something."""
        sizes = np.linalg.norm(self.rates @ self.basis.T, axis=1)
        return np.flatnonzero((self.effects > LEAST_EFFECT) & (sizes > _LEAST_SIZE * self.effects)).tolist()


class GizmoOffer(NamedTuple):
    """An offer is what a user can do with one bone now."""

    gizmo: Gizmo | None
    remark: str = ""
    """Why there is no gizmo, or why it is not what might be expected."""
    clips: Sequence[NodeKey] = ()
    """All that could be chosen, the likeliest first, with `MODEL` if a file holds the bone."""


def offer_for(
    frame: Frame,
    ref: BoneRef,
    channel: Channel,
    files: TriableFiles,
    selected: NodeKey | None = None,
    chosen: NodeKey | None = None,
    probe: Probe | None = None,
) -> GizmoOffer:
    """A `selected` clip counts if it moves the bone, and a `chosen` one whenever it plays."""
    if (found := find_bone(frame, ref)) is None:
        return GizmoOffer(None, tr("That bone is not in the picture now."))
    posed, bone = found
    if is_placed_by_the_game(frame, posed):
        return GizmoOffer(None, tr("The game places this item itself. Only an attachable can be fitted."))
    values = BoneValues(frame, posed, bone, channel, files)
    in_model, ranked = values.in_model(), values.ranked(selected)
    clips = [*(node_key(it.node) for it in ranked), *[MODEL] * bool(in_model)]
    if chosen in clips:
        ranked = [it for it in ranked if node_key(it.node) == chosen]
    elif ranked and node_key(ranked[0].node) == selected:  # Then no other takes its place.
        ranked = ranked[:1]

    remark, first = "", values.in_clip(ranked[0]) if ranked else []
    if ranked and not first:
        remark = tr(
            "{clip} has no three values for this bone, so the model is changed.", clip=ranked[0].node.name
        )
    elif not values.clips:
        remark = tr("No clip of a file plays on it, so the model is changed.")
    if not (targets := first or in_model):
        return GizmoOffer(None, tr("No file holds a value that places this bone."), clips)
    gizmo = _guessed(ref, posed, bone, targets[0])
    is_gone = np.abs(posed.matrices[bone, :3, :3]).max() < _LEAST_SCALE
    if not np.isfinite(gizmo.basis).all() or not gizmo.live_axes or is_gone:
        return GizmoOffer(None, tr("The bone is scaled to nothing now."), clips)
    if probe is not None:
        others = map(values.in_clip, ranked[1:_MOST_CLIPS_MEASURED] if first else ())
        measured = _best_of_each(frame, ref, (targets, *others), probe)
        gizmo = (
            best
            if (best := next(measured)).live_axes
            else next((it for it in measured if it.live_axes), best)
        )
    return GizmoOffer(gizmo, remark, clips)


def probe_of(preview: Preview, time: float, files: TriableFiles, trials: tuple[Trial, ...]) -> Probe:
    """It leaves the preview as it is. `trials` are those that the frame shows."""

    def probe(changes: Changes) -> Frame | None:
        tried = preview.fork()
        tried.spec = replace(tried.spec, trials=files.changed(trials, changes))
        is_posed = differs_only_in_poses(preview.plan, tried.plan)
        return preview.carried_on_as(tried, time).frame(time) if is_posed else None

    return probe


def _best_of_each(
    frame: Frame, ref: BoneRef, choices: Sequence[list[GizmoTarget]], probe: Probe
) -> Iterator[Gizmo]:
    """For each clip its nearer key, unless another has more say: a held key lasts up to the next."""
    for nearer, *further in filter(None, choices):
        gizmo = _measured(frame, ref, nearer, probe)
        if nearer.layer and gizmo.effects.max() < _WEAK_KEY * abs(nearer.layer.weight):
            others = (_measured(frame, ref, it, probe) for it in further)
            gizmo = max((gizmo, *others), key=lambda it: it.effects.max())
        yield gizmo


def _guessed(ref: BoneRef, posed: Posed, bone: int, target: GizmoTarget) -> Gizmo:
    angles, _, scale = posed.pose.values[..., bone]
    about_x, about_y, about_z = rotations(np.diag(angles * ANGLE_SIGNS))
    matrix = posed.placement.matrix @ posed.matrices[bone]
    basis = matrix[:3, :3] / np.where(scale == 0, SMALLEST_SCALE, scale) @ (about_z @ about_y @ about_x).T
    axes = np.identity(3)
    if target.channel is Channel.ROTATION:  # X acts first, so the other two carry its axis.
        axes = np.array([about_z @ about_y @ axes[0], about_z @ axes[1], axes[2]])
    elif bone in posed.pose.turning_with_entity and (parent := posed.geometry.bones[bone].parent) >= 0:
        basis = (posed.placement.matrix @ posed.matrices[parent])[:3, :3]
    return Gizmo(ref, target, matrix[:3, 3], basis, axes * np.array(target.signs)[:, None])


def _measured(frame: Frame, ref: BoneRef, target: GizmoTarget, probe: Probe) -> Gizmo:
    found = find_bone(frame, ref)
    assert found is not None
    guess = _guessed(ref, *found, target)

    def matrix_in(tried: Frame | None) -> Floats | None:
        there = tried and find_bone(tried, ref)
        return there[0].placement.matrix @ there[0].matrices[there[1]] if there else None

    def matrix_with(amounts: Floats) -> Floats | None:
        return matrix_in(probe(target.changes([*map(nudged, target.vector.axes, amounts.tolist())])))

    # The mere presence of a channel can move a bone, in a clip that overrides those before it.
    start = np.full(3, 0.001 * target.is_new)
    before = matrix_with(start) if target.is_new else matrix_in(frame)
    after = [it for step in np.identity(3) if (it := matrix_with(start + step)) is not None]
    if before is None or len(after) < 3:
        return guess
    inwards = np.linalg.pinv(guess.basis)
    if target.channel is Channel.POSITION:
        rates = [inwards @ (it - before)[:3, 3] for it in after]
    else:
        undone = np.linalg.pinv(inwards @ before[:3, :3])
        rates = [_turn_of(inwards @ it[:3, :3] @ undone) for it in after]
    return guess._replace(rates=np.nan_to_num(rates, posinf=0.0, neginf=0.0))


def _turn_of(rotation: Floats) -> Floats:
    """Its axis times its degrees."""
    axis = (rotation - rotation.T)[(2, 0, 1), (1, 2, 0)] / 2
    sine = math.hypot(*axis)
    return axis * math.degrees(math.atan2(sine, (np.trace(rotation) - 1) / 2)) / (sine or 1.0)
