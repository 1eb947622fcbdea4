"""Bringing forward the panel that the user needs next."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject, Qt

from ..panels.transport import Transport
from ..text import tr
from ..workspace import Workspace
from .docks import Dock


class Usher(QObject):
    def __init__(
        self,
        workspace: Workspace,
        docks: Mapping[str, Dock],
        show_panel: Callable[[str], None],
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._workspace, self._docks, self._show_panel = workspace, docks, show_panel
        workspace.plot_wanted.connect(lambda: show_panel("timeline"))
        workspace.inspection.picked.connect(lambda: show_panel("inspector"))
        Transport.of(workspace).timeline_wanted.connect(self._build_timeline)
        # A pack may open just before the window is shown, when no tab is in front or can be raised.
        workspace.shelf.opened.connect(self._leave_the_start, Qt.ConnectionType.QueuedConnection)
        workspace.shelf.opened.connect(self._lead_to_the_platform, Qt.ConnectionType.QueuedConnection)
        workspace.shelf.problems_changed.connect(self._point_to_problems)

    def _build_timeline(self) -> None:
        self._show_panel("timeline")
        self._docks["timeline"].panel.catch_up()

    def _leave_the_start(self, again: bool) -> None:
        if (
            not again
            and not self._workspace.shows_demo
            and not self._docks["start"].visibleRegion().isEmpty()
        ):
            self._show_panel("browser")

    def _lead_to_the_platform(self, again: bool) -> None:
        """Its panel says what differs from the game, and marks it in the viewport."""
        project = self._workspace.shelf.project
        if not again and project and project.platform.differs_from_the_game:
            self._show_panel("platform")

    def _point_to_problems(self) -> None:
        """An empty viewport should never be a riddle."""
        problems, frame = self._workspace.shelf.problems, self._workspace.stage.frame
        title = tr("Problems ({count})", count=len(problems)) if problems else tr("Problems")
        self._docks["problems"].setWindowTitle(title)
        is_empty = frame is None or (frame.bounds is None and not frame.effect_reach)
        if is_empty and problems and problems[0].severity == "error":
            self._show_panel("problems")
