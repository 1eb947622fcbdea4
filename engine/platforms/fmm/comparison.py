"""The editor's playback beside the server's, and where they differ most."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...diagnostics import Problems
from ...model.clip import TICKS_PER_SECOND
from ...model.geometry import Geometry
from ...model.mesh import mesh_of
from ...model.space import Floats, Indices
from ...progress import Progress
from ...project.files.disk import Disk
from ...project.library import Library
from ...project.packs.manifest import Manifest
from ...project.packs.pack import LooseFiles
from ...project.packs.stack import Stack
from ...project.platform import Opened, Platform
from ...project.project import Project
from ...runtime.client.layers import clip_layers
from ...runtime.frame import Frame
from ...runtime.preview import Preview
from .baking import tick_of
from .entities import LOOK
from .layout import HITBOX
from .model import Model

LEAST_DISTANCE = 0.05
"""Model units. Less cannot be seen."""
MOST_SAMPLES = 400
"""Of one animation. A longer one is not sampled in every tick."""


class PlaybackDifference(NamedTuple):
    """This says how far one bone is from where the editor has it, at its worst in one animation."""

    animation: str
    bone: str
    time: float
    """When they are farthest apart."""
    distance: float
    """Model units, of the bone's pivot or of the corner that is farthest off."""
    angle: float
    """Degrees between the two orientations then."""


class EditorPlayback:
    """This plays a model as Blockbench does, and reports no problems."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._previews: dict[str | None, Preview] = {}

    def preview(self, animation: str | None) -> Preview:
        if animation not in self._previews:
            self._previews[animation] = self._project.preview(animation=animation)
        return self._previews[animation]

    def beside(self, frame: Frame) -> Frame:
        """At the same moment of the animation that the server's frame shows."""
        playing = next((it for it, _ in clip_layers(frame.layers) if it.node.name != LOOK), None)
        if playing is None:
            return self.at_rest
        clip = playing.node.clip
        return _without_hitbox(self.preview(clip.id).frame(min(playing.time, clip.length)))

    @cached_property
    def at_rest(self) -> Frame:
        return _without_hitbox(self.preview(None).frame(0.0))

    @cached_property
    def _project(self) -> Project:
        file, problems = self.model.file, Problems()
        stack = Stack(named=[LooseFiles(file.path, lambda: {file.name: file}, Manifest(), problems)])
        plain = Platform(Opened({}, (), stack, Stack(), problems, Disk()), {})
        return Project(Library(stack, problems), Library(Stack(), problems), plain)


def differences(project: Project, model: Model, progress: Progress | None = None) -> list[PlaybackDifference]:
    """For each animation and bone that differs, its worst tick. The farthest come first."""
    editor, found = EditorPlayback(model), []
    for done, name in enumerate(model.animations):
        ours, theirs = project.preview(model.id, "entity", name), editor.preview(name)
        bones = theirs.program.geometry.bones
        # The server's bones are the editor's after the generated root, which holds what is in no group.
        shared = (np.arange(len(bones)) + 1) % len(ours.program.geometry.bones)
        owners, points = _probes(theirs.program.geometry)
        worst = np.zeros((len(bones), 3))
        count = max(tick_of(model.clip(name).length), 1)
        for tick in range(0, count, -(-count // MOST_SAMPLES)):
            if progress:
                progress(done + 1, len(model.animations))
            time = tick / TICKS_PER_SECOND
            server, edited = ours.frame(time).matrices[shared], theirs.frame(time).matrices
            distances = np.zeros(len(bones))
            with np.errstate(all="ignore"):
                gaps = np.einsum("nij,nj->ni", (server - edited)[owners, :3], points)
                np.fmax.at(distances, owners, np.linalg.norm(gaps, axis=1))
                rows = np.column_stack([np.full(len(bones), time), distances, _angles(server, edited)])
            np.copyto(worst, rows, where=(distances > worst[:, 1] + 1e-6)[:, None])
        found += (
            PlaybackDifference(name, bone.name, *row)
            for bone, row in zip(bones, worst.tolist(), strict=True)
            if row[1] >= LEAST_DISTANCE and bone.name.lower() != HITBOX
        )
    return sorted(found, key=lambda it: -it.distance)


def _without_hitbox(frame: Frame) -> Frame:
    """The editor draws its cube, which would hide the model."""
    shown = np.array([bone.name.lower() != HITBOX for bone in frame.body.geometry.bones], bool)
    return replace(frame, draws=tuple(it._replace(visible=it.visible & shown) for it in frame.draws))


def _probes(geometry: Geometry) -> tuple[Indices, Floats]:
    """Every pivot and corner: its bone, and its place (n, 4) in that bone's space."""
    mesh, count = mesh_of(geometry), len(geometry.bones)
    corners = np.column_stack([mesh.bones, mesh.positions])
    rows = np.unique(np.vstack([corners, np.outer(np.arange(count), (1, 0, 0, 0))]), axis=0)
    return rows[:, 0].astype(np.intp), np.column_stack([rows[:, 1:], np.ones(len(rows))]).astype(float)


def _angles(first: Floats, second: Floats) -> Floats:
    a, b = (it[:, :3, :3] / np.linalg.norm(it[:, :3, :3], axis=1, keepdims=True) for it in (first, second))
    return np.nan_to_num(np.degrees(np.arccos(np.clip(((a * b).sum(axis=(1, 2)) - 1) / 2, -1, 1))))
