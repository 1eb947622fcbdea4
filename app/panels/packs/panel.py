"""The stack above, and the subject's origins below."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from ...text import tr
from ...workspace import Workspace
from ..widgets import PanelWidget, column, label
from .origins import Origins
from .stack import StackEditor


class Panel(PanelWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.stack, self.origins = StackEditor(workspace), Origins(workspace)
        lower = QWidget()
        lower.setLayout(column(label(tr("Where the subject comes from"), muted=True), self.origins))
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.stack)
        splitter.addWidget(lower)
        splitter.setSizes([350, 550])
        self.setLayout(column(splitter, margin=4))
        self.follow(self.stack.list_packs, workspace.shelf.opened, workspace.shelf.refused)
        self.follow(self.origins.list_parts, workspace.stage.shown)
