"""Where the panels sit."""

import importlib

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QTabWidget, QWidget

from .. import panels
from ..panels import PANELS, PanelSpec
from ..panels.widgets import PanelWidget, column
from ..text import tr
from ..workspace import Workspace

_Area = Qt.DockWidgetArea
_AREAS = {"left": _Area.LeftDockWidgetArea, "bottom": _Area.BottomDockWidgetArea}
_WIDTHS = {"left": 240, "right": 400}
_HEIGHTS = {"right": 430, "lower right": 330, "bottom": 230}


class Dock(QDockWidget):
    """Makes its panel when it is first seen, so that start-up does not pay for it."""

    def __init__(self, spec: PanelSpec, workspace: Workspace) -> None:
        super().__init__(tr(spec.title))
        self.spec, self._workspace = spec, workspace
        self._panel: PanelWidget | None = None
        self._is_wanted = self._may_build = False
        self._content = column()
        self.setObjectName(spec.name)
        self.setWidget(holder := QWidget())
        holder.setLayout(self._content)
        self.visibilityChanged.connect(self._on_visibility)

    @property
    def panel(self) -> PanelWidget:
        if self._panel is None:
            self._panel = made = importlib.import_module(f".{self.spec.name}", panels.__name__).Panel(
                self._workspace
            )
            self._content.addWidget(made)
            return made
        return self._panel

    def allow_building(self) -> None:
        self._may_build = True
        QTimer.singleShot(0, self, self._catch_up)

    def _on_visibility(self, visible: bool) -> None:
        self._is_wanted = visible
        self._catch_up()

    def _catch_up(self) -> None:
        if self._is_wanted and self._may_build:
            self.panel.catch_up()


def add_docks(window: QMainWindow, workspace: Workspace) -> dict[str, Dock]:
    window.setDockNestingEnabled(True)
    window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.South)
    window.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
    docks = {spec.name: Dock(spec, workspace) for spec in PANELS}
    firsts: dict[str, Dock] = {}
    for dock in docks.values():
        if (first := firsts.setdefault(dock.spec.place, dock)) is dock:
            window.addDockWidget(_AREAS.get(dock.spec.place, _Area.RightDockWidgetArea), dock)
    for dock in docks.values():
        if (first := firsts[dock.spec.place]) is not dock:
            window.tabifyDockWidget(first, dock)
            first.raise_()
    for sizes, orientation in ((_WIDTHS, Qt.Orientation.Horizontal), (_HEIGHTS, Qt.Orientation.Vertical)):
        window.resizeDocks([firsts[place] for place in sizes], list(sizes.values()), orientation)
    for bar in window.findChildren(QTabBar):  # Qt leaves spare ones, and shows again those that it uses
        bar.hide()
    return docks
