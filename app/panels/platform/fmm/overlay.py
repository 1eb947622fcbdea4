"""The editor's playback, drawn as a ghost that keeps step with the server's."""

import enum
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject

from .....engine.platforms.fmm import FreeMinecraftModels
from .....engine.platforms.fmm.comparison import Editor
from .....engine.platforms.fmm.model import Model
from .....engine.runtime.frame import Frame
from ....workspace import Workspace

_GAP = 6.0
"""Model units between the two, side by side."""


class Mode(enum.Enum):
    BESIDE = enum.auto()
    OVERLAID = enum.auto()
    HIDDEN = enum.auto()


def shown_model(workspace: Workspace) -> Model | None:
    """None on another platform, and while the stage still shows the project from before a reload."""
    project, preview = workspace.shelf.project, workspace.stage.preview
    if project is None or preview is None or preview.program.definitions is not project.library:
        return None
    platform = project.platform
    is_ours = isinstance(platform, FreeMinecraftModels)
    return platform.catalogue.models.get(preview.program.entity.id) if is_ours else None


class Overlay(QObject):
    """It goes on while its page is behind another panel."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.mode = Mode.BESIDE
        self._workspace = workspace
        self._editor: Editor | None = None
        self._ghost: Frame | None = None
        self._framed: str | None = None
        """The ID of the model that the camera has made room for."""
        workspace.stage.frame_changed.connect(self.refresh)

    def set_mode(self, mode: Mode) -> None:
        was_beside, self.mode, self._framed = self.mode is Mode.BESIDE, mode, None
        self.refresh()
        if was_beside and mode is not Mode.BESIDE:
            self._workspace.view.look_at(self._workspace.stage.frame)

    def refresh(self) -> None:
        aids, ghost = self._workspace.aids, self._editors_frame()
        if ghost is not None or (self._ghost is not None and aids.ghost is self._ghost):
            aids.set_ghost(ghost)
        self._ghost = ghost

    def _editors_frame(self) -> Frame | None:
        frame, model = self._workspace.stage.frame, shown_model(self._workspace)
        if self.mode is Mode.HIDDEN or not (model and frame) or frame.body.geometry is not model.geometry:
            return None
        if self._editor is None or self._editor.model is not model:
            self._editor = Editor(model)
        ghost, rest = replace(self._editor.beside(frame), scale=frame.scale), self._editor.at_rest
        if self.mode is Mode.OVERLAID:
            return ghost
        if self._framed != model.id:
            self._framed = model.id
            self._workspace.view.look_at(replace(rest, draws=rest.draws + _aside(rest, rest).draws))
        return _aside(ghost, rest)


def _aside(frame: Frame, rest: Frame) -> Frame:
    """Moved by the model's width at rest, so that it does not drift as it plays."""
    shift = np.identity(4)
    if (bounds := rest.bounds) is not None:
        shift[0, 3] = bounds[0, 0] - bounds[1, 0] - _GAP
    moved = (it._replace(posed=replace(it.posed, matrices=shift @ it.posed.matrices)) for it in frame.draws)
    return replace(frame, draws=tuple(moved))
