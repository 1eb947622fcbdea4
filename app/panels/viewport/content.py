"""What the viewport draws: the frame, its ghosts, and the lines of the aids that are on."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QColor

from ....engine.analysis.bones import (
    BoneRef,
    bone_axes,
    bone_outline,
    collision_box,
    feet_of,
    locators,
    marker_on,
    over_the_ground,
    path_of,
    pivots,
    skeleton,
    tried_bones,
    wireframe,
)
from ....engine.model import Floats, Material
from ....engine.runtime import Draw, Frame, Paint, lead_of
from ...render.camera import first_person_spaces, viewer_of
from ...render.strokes import Stroke
from ...render.style import Colour
from ...theme import theme
from ...workspace import Workspace
from ...workspace.aids import Aid, Ghost
from .actor_aids import reach_strokes, seat_strokes

_EARLIER, _LATER = (0.35, 0.65, 1.0), (0.45, 0.95, 0.5)
_GHOSTS = (0.85, 0.5, 1.0), (1.0, 0.7, 0.3), (0.3, 0.9, 0.9)
_SELECTED: Colour = (0.55, 0.85, 1.0, 1.0)
_BONE: Colour = (0.95, 0.95, 0.95, 1.0)
_PIVOT: Colour = (1.0, 0.85, 0.3, 1.0)
_LOCATOR: Colour = (1.0, 0.5, 0.9, 1.0)
_WIRE: Colour = (1.0, 1.0, 1.0, 0.6)
_RIM: Colour = (0.05, 0.05, 0.08, 0.8)
_AXES: tuple[Colour, ...] = ((1.0, 0.3, 0.35, 1.0), (0.35, 0.9, 0.3, 1.0), (0.3, 0.5, 1.0, 1.0))
_AXIS_LENGTH = 0.06
"""Of the picture's height."""
_MOST_TRAILS = 8
# "Less" keeps a ghost off the parts that have not moved.
_SEE_THROUGH = Material(
    "ghost", frozenset(("USE_OVERLAY",)), frozenset(("Blending", "DisableDepthWrite")), depth_function="Less"
)


def masked_frame(workspace: Workspace) -> Frame | None:
    """The stage's, without the bones that the user has hidden."""
    frame = workspace.stage.frame
    return frame and workspace.inspection.masking.applied(frame)


def marked_frame(frame: Frame) -> Frame:
    """What aids and clicks apply to. In first person that is the viewer alone, as the rest is turned."""
    if (viewer := viewer_of(frame)) is None:
        return frame
    actors = {name: it for name, it in frame.actors.items() if lead_of(name) == viewer}
    draws = tuple(it for it in frame.draws if lead_of(it.posed.actor) == viewer)
    return replace(frame, actors=actors, draws=draws, addressed=viewer)


def aid_projection(workspace: Workspace) -> Floats:
    """From the space of `marked_frame` to OpenGL's clip space."""
    frame, view_projection = workspace.stage.frame, workspace.view.view_projection()
    viewer = frame and viewer_of(frame)
    return view_projection @ first_person_spaces(frame, viewer)[0] if frame and viewer else view_projection


def content_of(workspace: Workspace, strength: float = 1.0) -> tuple[Frame | None, list[Stroke]]:
    """`strength` is that of the selection's outline. Its axes show only at the full one."""
    if (frame := masked_frame(workspace)) is None:
        return None, []
    with np.errstate(all="ignore"):
        marked = marked_frame(frame)
        strokes = [*_shapes(workspace, marked), *_bone_marks(workspace, marked, strength)]
        strokes += [*_trails(workspace, marked), *_joints(workspace, marked)]
        if strength == 1 and (bone := workspace.inspection.bone) is not None:
            strokes += _axes(marked, bone, workspace.view.camera.extent * _AXIS_LENGTH)
        ghosts = tuple(_ghosts(workspace, frame))
    return replace(frame, draws=frame.draws + ghosts) if ghosts else frame, strokes


def _ghosts(workspace: Workspace, frame: Frame) -> Iterator[Draw]:
    aids, masking = workspace.aids, workspace.inspection.masking
    ghosts = []
    for (owner, ghost), tint in zip(aids.ghosts.items(), itertools.cycle(_GHOSTS)):
        if isinstance(owner, Ghost) and owner.is_solid:
            yield from masking.applied(ghost).draws
        else:
            ghosts.append((ghost, tint, 0.4))
    for skin in aids.onion_frames():
        later = skin.time - frame.time
        ghosts.append((skin, _LATER if later > 0 else _EARLIER, max(0.38 - abs(later), 0.1)))
    for ghost, tint, opacity in ghosts:
        paint = Paint(color=(1.0, 1.0, 1.0, opacity), overlay=(*tint, 0.75), ignores_lighting=True)
        for draw in masking.applied(ghost).draws:
            yield draw._replace(material=_SEE_THROUGH, paint=paint, textures=draw.textures[:1])


def _bone_marks(workspace: Workspace, frame: Frame, strength: float) -> Iterator[Stroke]:
    """Outlines the selection, and in the colour of trials each bone that has one."""
    trials, selected, violet = workspace.trials, workspace.inspection.bone, QColor(theme.violet)
    tried = tried_bones(frame, [place for it in trials.all if (place := trials.files.place(it))])
    of_trials = violet.redF(), violet.greenF(), violet.blueF(), 1.0
    for moved in workspace.inspection.moved_bones() - tried:
        yield Stroke(bone_outline(frame, moved, only_drawn=True), (*_SELECTED[:3], 0.4), 1.0, on_top=False)
    for bone in tried - {selected}:
        yield Stroke(bone_outline(frame, bone), of_trials, 1.5, on_top=False)
    if selected is not None and strength:
        edges, colour = bone_outline(frame, selected), of_trials if selected in tried else _SELECTED
        yield Stroke(edges, (*colour[:3], 0.35 * strength**2), 1.2)
        yield Stroke(edges, colour, 2.2 * strength, on_top=False)
    for bone in tried:
        yield from _rimmed(Stroke.dots(bone_axes(frame, bone, 0.0)[:1, 0], of_trials, 7))


def _shapes(workspace: Workspace, frame: Frame) -> Iterator[Stroke]:
    on, preview = workspace.aids.on, workspace.stage.preview
    if Aid.WIREFRAME in on:
        edges = wireframe(frame)
        yield Stroke(edges, (*_WIRE[:3], 0.12), 1.0)
        yield Stroke(edges, _WIRE, 1.2, on_top=False)
    box = collision_box(frame, preview.program) if preview and Aid.COLLISION_BOX in on else None
    if box is not None:
        teal = QColor(theme.teal)
        colour = teal.redF(), teal.greenF(), teal.blueF()
        yield Stroke(box, (*colour, 0.25), 1.0)
        yield Stroke(box, (*colour, 1.0), on_top=False)
    if Aid.REACH in on:
        yield from reach_strokes(frame)
    if Aid.SEATS in on:
        yield from (it for stroke in seat_strokes(frame) for it in _rimmed(stroke))


def _trails(workspace: Workspace, frame: Frame) -> Iterator[Stroke]:
    """Of the selected bone, or else of the feet. On a moving floor they stay where they were left."""
    aids, bone, preview = workspace.aids, workspace.inspection.bone, workspace.stage.preview
    if preview is None or len(frames := aids.trail_frames()) < 2:
        return
    markers = feet_of(frame)[:_MOST_TRAILS] if bone is None else [marker_on(frame, bone)]
    is_past = np.array([it.time <= frame.time for it in frames])
    for marker in filter(None, markers):
        path = path_of(marker, frames)
        if Aid.MOVING_FLOOR in aids.on:
            path = over_the_ground(path, frames, frame.time)
        segments = np.stack([path[:-1], path[1:]], axis=1)
        for part, colour in ((~is_past, _LATER), (is_past, _EARLIER)):
            yield Stroke(segments[part[1:]], (*colour, 0.9))
            yield Stroke.dots(path[part], (*colour, 1.0), 3.5)
        yield from _rimmed(Stroke.dots(path_of(marker, [frame]), _BONE, 6))


def _joints(workspace: Workspace, frame: Frame) -> Iterator[Stroke]:
    on, masking = workspace.aids.on, workspace.inspection.masking
    if Aid.SKELETON in on:
        links = skeleton(frame, masking)
        yield from _rimmed(Stroke(links, _BONE))
        yield Stroke.dots(links[:, 1], _BONE, 4)
    if Aid.PIVOTS in on:
        yield from _rimmed(Stroke.dots(pivots(frame, masking), _PIVOT, 6))
    if Aid.LOCATORS in on:
        places = np.reshape([place for _, place in locators(frame, masking)], (-1, 3))
        yield from _rimmed(Stroke.dots(places, _LOCATOR, 7))


def _axes(frame: Frame, bone: BoneRef, length: float) -> Iterator[Stroke]:
    axes = bone_axes(frame, bone, length)
    yield from (Stroke(axis[None], colour, 2.0) for axis, colour in zip(axes, _AXES, strict=False))
    yield from _rimmed(Stroke.dots(axes[:1, 0], _SELECTED, 6))


def _rimmed(stroke: Stroke) -> tuple[Stroke, Stroke]:
    """With a dark edge, so that it shows on any texture."""
    return stroke._replace(colour=_RIM, width=stroke.width + 2), stroke
