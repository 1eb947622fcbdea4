"""The window."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QColor, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from ..editor import serve_sources
from ..panels import PANELS
from ..panels.download_offer import DownloadOffer
from ..panels.opening import ask_for_vanilla
from ..panels.viewport import Viewport
from ..panels.widgets import column
from ..theme import theme
from ..workspace import Workspace
from .dialogs.export import Exports
from .docks import Dock
from .installed import VanillaOffer
from .keyboard import Keyboard
from .layouts import Layouts, PanelRaiser
from .menus import Menus, WindowParts
from .reload_banner import ReloadBanner
from .status import Banner, StatusBar, tell

_PREFERRED_SIZE = (1760, 990)
"""The browser then shows some thirty mobs."""
_TITLE_BAR = 40


class MainWindow(QMainWindow):
    """The main window lays the viewport, the panels and the menus out around one workspace."""

    renewal_wanted = Signal()
    """The theme or the language has changed, or the user no longer trusts this window."""
    panels_built = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        studio = QColor(theme.studio)
        background = studio.redF(), studio.greenF(), studio.blueF(), 1.0
        workspace.view.set_style(replace(workspace.view.style, background=background))
        choose_vanilla = partial(ask_for_vanilla, self, workspace)
        self.viewport, self.banner = Viewport(workspace), Banner()
        self.reload_banner = ReloadBanner(workspace, self.viewport)
        self.vanilla_offer = VanillaOffer(workspace, choose_vanilla)
        self.setCentralWidget(centre := QWidget())
        self.download_offer = DownloadOffer(workspace)
        bars = self.banner, self.vanilla_offer, self.download_offer
        centre.setLayout(column(*bars, self.viewport, stretch=len(bars)))
        room = self.screen().availableSize()
        self.resize(min(_PREFERRED_SIZE[0], room.width()), min(_PREFERRED_SIZE[1], room.height()))
        self.docks = {spec.name: Dock(spec, workspace) for spec in PANELS}
        self.layouts = Layouts(self, self.docks, workspace.settings)
        self.exports = Exports(self, workspace)
        parts = self.viewport, self.docks, self.layouts, self.exports
        self.menus = Menus(self, workspace, WindowParts(*parts, self.focus_panel, self.renewal_wanted.emit))
        self.setStatusBar(StatusBar(workspace, self.show_panel, choose_vanilla))
        self.setAcceptDrops(True)
        self.keyboard = Keyboard(self)
        self.viewport.setFocus()

        serve_sources(workspace)
        PanelRaiser(workspace, self.docks, self.layouts)
        workspace.confirm_leaving = self.menus.scenarios.confirm_leaving
        workspace.refused.connect(self.banner.say)
        for part in (workspace.audio, workspace.trials):
            part.noticed.connect(lambda text: tell(self, text, seconds=12))
        workspace.refused.connect(self.viewport.canvas.redraw)
        workspace.loaded.loader.busy_changed.connect(lambda busy: busy and self.banner.hide())
        workspace.loaded.updater.busy_changed.connect(lambda busy: busy and self.banner.hide())
        workspace.stage.builder.busy_changed.connect(lambda busy: busy and self.banner.outdate())
        workspace.stage.shown.connect(self._show_title)
        self.viewport.failed.connect(self._say_why_nothing_is_drawn, Qt.ConnectionType.QueuedConnection)
        self.viewport.canvas.frameSwapped.connect(self._build_panels_once_shown)
        self._show_title()

    def show_on_screen(self) -> None:
        """Maximised where its preferred size leaves no room for the title bar."""
        fits = self.height() + _TITLE_BAR <= self.screen().availableSize().height()
        floating = [it for it in self.docks.values() if it.isFloating() and not it.isHidden()]
        for dock in floating:  # shown before this window, it would stay behind it
            dock.hide()
        if fits or self.layouts.has_geometry:
            self.show()
        else:
            self.showMaximized()
        for dock in floating:
            dock.show()

    def show_panel(self, name: str) -> None:
        self.layouts.reveal(self.docks[name])

    def focus_panel(self, name: str) -> None:
        self.show_panel(name)
        panel = self.docks[name].panel
        panel.activateWindow()
        self.keyboard.enter(panel)

    def greet(self) -> None:
        """Nothing has been opened yet. Whoever has closed the Start panel does not want it."""
        if not self.docks["start"].isHidden():
            self.show_panel("start")

    def createPopupMenu(self) -> QMenu:
        """Without Qt's switch for the tool bar."""
        menu = QMenu(self)
        menu.addActions([dock.toggleViewAction() for dock in self.docks.values()])
        return menu

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.workspace.open([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
        # Never a move, after which the sender deletes its files.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape leaves any text box, so that Space and the other single keys reach the timeline again."""
        if event.key() == Qt.Key.Key_Escape:
            self.viewport.setFocus()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.exports.busy:
            event.ignore()
            self.exports.confirm_stopping(self.close)
        elif self.workspace.scenarios.unsaved_subjects:
            event.ignore()
            self.workspace.confirm_leaving(self._close_regardless)
        else:
            self.layouts.remember()
            self.workspace.close()
            super().closeEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.menus.fit_tools(self.width())
        super().resizeEvent(event)

    def _say_why_nothing_is_drawn(self, reason: str) -> None:
        self.banner.say(reason, lasts=True)

    def _close_regardless(self) -> None:
        self.workspace.scenarios.may_be_lost = True
        self.close()

    def _build_panels_once_shown(self) -> None:
        """The subject comes first: the panels' libraries take longer to import than it takes to load."""
        workspace = self.workspace
        if workspace.stage.frame is not None or (
            workspace.stage.settled and not workspace.loaded.loader.busy
        ):
            self.viewport.canvas.frameSwapped.disconnect(self._build_panels_once_shown)
            for dock in self.docks.values():
                dock.allow_building()
            QTimer.singleShot(0, self, self.panels_built.emit)

    def _show_title(self) -> None:
        choice, paths = self.workspace.stage.subject, self.workspace.loaded.paths
        parts = (choice and choice.subject, paths[0].name if paths else None, "Bonescope")
        self.setWindowTitle(" — ".join(dict.fromkeys(filter(None, parts))).replace("[*]", "[*][*]"))
