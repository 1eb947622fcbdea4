"""The page's two tabs."""

from PySide6.QtWidgets import QTabWidget

from ....text import tr
from ....workspace import Workspace
from .calls import Calls
from .player import PlayerModel


class Page(QTabWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(documentMode=True)
        self.setAccessibleName(tr("NetEase add-on"))
        self.calls, self.player = Calls(workspace), PlayerModel(workspace)
        self.addTab(self.calls, tr("Script calls"))
        self.addTab(self.player, tr("Player model"))
