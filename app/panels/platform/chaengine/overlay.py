"""A project's animation as the editor plays it, drawn as a ghost beside the client's."""

import enum
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, QTimer

from .....engine.platforms.chaengine import ChaEngine
from .....engine.platforms.chaengine.server import Server
from .....engine.runtime.frame import Frame
from .....engine.runtime.preview import Preview
from ....workspace import Workspace

_GAP = 6.0
"""Model units between the two, side by side."""
_STEPS = 60
"""Replayed at a time, so that the window answers."""


class Mode(enum.Enum):
    OVERLAID = enum.auto()
    BESIDE = enum.auto()
    HIDDEN = enum.auto()


def open_server(workspace: Workspace) -> Server | None:
    project = workspace.shelf.project
    return project.platform.server if project and isinstance(project.platform, ChaEngine) else None


class Overlay(QObject):
    """It goes on while its page is behind another panel."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._chosen: Mode | None = None
        self._has_molang = False
        self.editor: Preview | None = None
        """None where the client plays it just as the editor does."""
        self._workspace, self._stage = workspace, workspace.stage
        self._ghost: Frame | None = None
        self._width = 0.0
        self._due = QTimer(self, singleShot=True, interval=0)
        self._due.timeout.connect(self._pose)
        self._stage.shown.connect(self._link)
        self._stage.frame_changed.connect(self._pose)
        workspace.closing.connect(self._due.stop)
        self._link()
        self._pose()

    @property
    def mode(self) -> Mode:
        """Resampling alone moves too little to see, and its ghost would only tint the model."""
        return self._chosen or (Mode.OVERLAID if self._has_molang else Mode.HIDDEN)

    def set_mode(self, mode: Mode) -> None:
        moves, self._chosen = Mode.BESIDE in (mode, self.mode), mode
        self._pose()
        if moves and (frame := self._stage.frame):
            others = self._ghost.draws if self._ghost else ()
            self._workspace.view.look_at(replace(frame, draws=frame.draws + others))

    def _link(self) -> None:
        server, preview, choice = open_server(self._workspace), self._stage.preview, self._stage.choice
        self.editor = None
        if server and preview and choice and (program := server.as_in_the_editor(preview.program)):
            self.editor = Preview.of(program, choice.seed, alone=choice.animation is not None)
            self._has_molang = any(True for node in program.clips for _ in node.clip.expressions())
            first = self.editor.frame(0.0)
            width = 0.0 if first.bounds is None else first.bounds[1, 0] - first.bounds[0, 0]
            self._width = width + _GAP

    def _pose(self) -> None:
        editor, preview, frame, ghost = self.editor, self._stage.preview, self._stage.frame, None
        if editor and preview and frame and self.mode is not Mode.HIDDEN:
            if editor.pins != preview.pins:
                editor.pins = preview.pins
            editor.viewpoint = preview.viewpoint
            if not editor.catch_up(frame.time, _STEPS):
                self._due.start()
                return
            ghost = editor.frame(frame.time)
            ghost = _moved(ghost, -self._width) if self.mode is Mode.BESIDE else ghost
        aids = self._workspace.aids
        if ghost is not None or (self._ghost is not None and aids.ghost is self._ghost):
            aids.set_ghost(ghost)
        self._ghost = ghost


def _moved(frame: Frame, x: float) -> Frame:
    aside = np.identity(4)
    aside[0, 3] = x
    draws = (it._replace(posed=replace(it.posed, matrices=aside @ it.posed.matrices)) for it in frame.draws)
    return replace(frame, draws=tuple(draws))
