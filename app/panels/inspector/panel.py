"""The inspector's pages. Only the one in front does any work."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QTabWidget

from ...text import tr
from ...workspace import Workspace
from ..widgets import PanelWidget, column
from .bones import BonesPage
from .clips import ClipsPage
from .console import ConsolePage
from .values import ValuesPage
from .variables import VariablesPage

_MILLISECONDS_BETWEEN_UPDATES = 100
"""During play, and while a value is being tried. Nobody reads numbers faster."""


class Panel(PanelWidget):
    """The inspector holds the pages on bones, clips, values and variables, and the console."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._playhead, self._stage = workspace.playhead, workspace.stage
        self.bones, self.clips = BonesPage(workspace), ClipsPage(workspace)
        self.variables, self.console = VariablesPage(workspace), ConsolePage(workspace)
        self.values = ValuesPage(workspace)
        self._unrevealed = set[ClipsPage | ValuesPage]()
        self._pages = self.bones, self.clips, self.values, self.variables, self.console
        self.tabs = QTabWidget(documentMode=True)
        titles = tr("Bones"), tr("Clips"), tr("Values"), tr("Variables"), tr("Console")
        for page, title in zip(self._pages, titles, strict=True):
            self.tabs.addTab(page, title)
        self.setLayout(column(self.tabs))

        self._due = QTimer(self, singleShot=True, interval=_MILLISECONDS_BETWEEN_UPDATES)
        self._due.timeout.connect(self._refresh)
        self.tabs.currentChanged.connect(self._refresh)
        self.tabs.currentChanged.connect(self._focus_prompt)
        workspace.inspection.picked.connect(self._show_bones)
        self.follow(self._refresh, workspace.inspection.changed)
        self.follow(self._on_selected, workspace.inspection.selected)
        self.follow(self._due.start, workspace.trials.changed)
        self.follow(self._on_frame, workspace.stage.frame_changed)

    def _show_bones(self) -> None:
        self.tabs.setCurrentWidget(self.bones)

    def show_trials(self) -> None:
        self.tabs.setCurrentWidget(self.values)
        self.values.show_trials()

    def _on_selected(self) -> None:
        self._unrevealed = {self.clips, self.values}
        self._refresh()

    def _focus_prompt(self) -> None:
        """Only the console takes the timeline's single keys. Qt would hand them to a page's search box."""
        if self.tabs.currentWidget() is self.console:
            self.console.setFocus()
        elif isinstance(box := self.window().focusWidget(), QLineEdit) and self.isAncestorOf(box):
            self.tabs.tabBar().setFocus()

    def _on_frame(self) -> None:
        if not (self._playhead.playing or self._stage.is_frame_ahead):
            self._refresh()
        elif not self._due.isActive():
            self._due.start()

    def _refresh(self) -> None:
        self._due.stop()
        (page := self._pages[self.tabs.currentIndex()]).refresh()
        for own in self._unrevealed & {page}:
            self._unrevealed.remove(own)
            own.reveal()
