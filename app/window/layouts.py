"""Ready arrangements of the panels. Each remembers what the user has changed in it."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtWidgets import QMainWindow, QTabBar, QTabWidget

from ...engine.diagnostics import grouped
from ..panels.transport import Transport
from ..settings import Settings
from ..text import marked, tr
from ..workspace import Workspace
from .docks import Dock


class WindowLayout(NamedTuple):
    """A layout says which panels are open, where they are, and how much room they get."""

    title: str
    about: str
    icon: str
    panels: tuple[str, ...]
    """Those that are open. The first of each place is in front."""
    widths: Mapping[str, float]
    """Of the sides, as shares of the window."""
    heights: Mapping[str, float]
    """By place, as shares of the window."""
    moved: Mapping[str, str] = {}
    """The panels that are not in their usual place, and where they are."""
    tall_sides: tuple[str, ...] = ("right",)
    """These have the window's whole height, and the timeline runs beneath the others."""
    stacks_from: int = 0
    """In a window with less height, the two places of a side are one row of tabs."""


LAYOUTS = {
    "preview": WindowLayout(
        marked("Preview"),
        marked("Watch a subject and try what it can do"),
        "eye-outline",
        ("browser", "start", "packs", "inputs", "behaviour", "outfit", "timeline"),
        {"left": 0.21, "right": 0.24},
        {"right": 0.48, "lower right": 0.4, "bottom": 0.27},
        {"behaviour": "lower right", "outfit": "lower right", "platform": "lower right"},
        tall_sides=("left", "right"),
        stacks_from=620,
    ),
    "debug": WindowLayout(
        marked("Debug"),
        marked("Follow states, bones and variables"),
        "bug-outline",
        ("inputs", "behaviour", "browser", "outfit", "states", "inspector", "problems", "timeline"),
        {"left": 0.25, "right": 0.32},
        {"right": 0.54, "lower right": 0.36, "bottom": 0.3},
        {"inputs": "left", "behaviour": "left", "outfit": "left", "platform": "left", "states": "right"},
        stacks_from=950,
    ),
    "check": WindowLayout(
        marked("Check"),
        marked("Read the problems, and see what the platform makes of it"),
        "clipboard-check-outline",
        ("browser", "packs", "start", "problems", "platform", "inputs", "timeline"),
        {"left": 0.21, "right": 0.33},
        {"right": 0.42, "lower right": 0.46, "bottom": 0.17},
        {"inputs": "left"},
        tall_sides=("left", "right"),
        stacks_from=620,
    ),
    "fit": WindowLayout(
        marked("Fit"),
        marked("Put an item in the hand, move, and adjust its numbers"),
        "sword",
        ("outfit", "inputs", "browser", "inspector", "states", "timeline"),
        {"left": 0.23, "right": 0.29},
        {"left": 0.24, "lower left": 0.66, "bottom": 0.22},
        {"outfit": "left", "inspector": "right", "states": "right", "problems": "right"}
        | dict.fromkeys(("inputs", "browser", "behaviour", "packs", "start", "platform"), "lower left"),
        tall_sides=("left", "right"),
    ),
}

_Area = Qt.DockWidgetArea
_AREAS = {
    "left": _Area.LeftDockWidgetArea,
    "right": _Area.RightDockWidgetArea,
    "bottom": _Area.BottomDockWidgetArea,
}
_CORNERS = {"left": Qt.Corner.BottomLeftCorner, "right": Qt.Corner.BottomRightCorner}
_PLACES = ("left", "lower left", "right", "lower right", "bottom")
_NARROWEST_SIDE = 290
"""Pixels, for three thumbnails in a row."""
_LOWEST_PLACE = 155
"""Pixels, for three lanes, or for both hands of an outfit."""
_REVEALED = 0.52
_CURRENT, _CHANGED, _GEOMETRY = "layout", "layouts", "window"


class Layouts(QObject):
    """This switches the window between its layouts, and stores what the user changes in each."""

    switched = Signal()

    def __init__(self, window: QMainWindow, docks: Mapping[str, Dock], settings: Settings) -> None:
        super().__init__(window)
        self._window, self._docks, self._settings = window, docks, settings
        window.setDockNestingEnabled(True)
        window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.South)
        self._is_stacked, self._has_platform_page = True, False
        self.has_geometry = window.restoreGeometry(_decoded(settings.get(_GEOMETRY, "")))
        stored = settings.get(_CURRENT, "")
        self.current = stored if stored in LAYOUTS else next(iter(LAYOUTS))
        self._recall()

    def switch(self, name: str) -> None:
        if name != self.current:
            self._store(self._window.saveState())
            self.current = name
            self._recall()
        self.switched.emit()

    def reset(self) -> None:
        layout, window = LAYOUTS[self.current], self._window
        self._is_stacked = window.height() >= layout.stacks_from
        order = dict.fromkeys([*layout.panels, *self._docks])
        fronts = {self._place(self._docks[name]): self._docks[name] for name in reversed(order)}
        for dock in self._docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        for side, corner in _CORNERS.items():
            window.setCorner(corner, _AREAS[side if side in layout.tall_sides else "bottom"])
        for place in sorted(fronts, key=_PLACES.index):
            window.addDockWidget(_AREAS[_side_of(place)], fronts[place])
        for name in order:
            if (dock := self._docks[name]) is not (front := fronts[self._place(dock)]):
                window.tabifyDockWidget(front, dock)
            dock.setVisible(name in layout.panels)
        for dock in fronts.values():
            dock.raise_()
        widths = [max(round(share * window.width()), _NARROWEST_SIDE) for share in layout.widths.values()]
        window.resizeDocks([fronts[side] for side in layout.widths], widths, Qt.Orientation.Horizontal)
        self._share_height({fronts[place]: it for place, it in layout.heights.items() if place in fronts})
        self._hide_spare_tab_bars()
        self._fit_platform()

    def show_platform_page(self, has_page: bool) -> None:
        """With the game's own rules the Platform panel has only its choice, and needs no more room."""
        if has_page != self._has_platform_page:
            self._has_platform_page = has_page
            self._fit_platform()

    def reveal(self, dock: Dock) -> None:
        """A panel that was closed gets the larger part of its side, where Qt would give it the least."""
        was_closed = dock.isHidden()
        dock.show()
        dock.raise_()
        if was_closed and self._place(dock) == "lower right" and dock.height() < self._window.height() / 2:
            self._share_height({dock: _REVEALED} | dict.fromkeys(self._open_in("right"), 0.9 - _REVEALED))

    def remember(self) -> None:
        self._store(self._window.saveState())
        self._settings.set(_CURRENT, self.current)
        self._settings.set(_GEOMETRY, _encoded(self._window.saveGeometry()))

    def _place(self, dock: Dock) -> str:
        place = LAYOUTS[self.current].moved.get(dock.spec.name, dock.spec.place)
        return place if self._is_stacked else _side_of(place)

    def _fit_platform(self) -> None:
        """In the Check layout, Problems gets the room that an empty Platform panel would take."""
        platform, problems = self._docks["platform"], self._docks["problems"]
        if self.current != "check" or self._open_in("right") != [platform]:
            return
        ready = LAYOUTS["check"].heights  # Until the window is shown, its panels have no height to go by.
        if not self._has_platform_page:
            self._share_height({platform: 0.0, problems: 1.0})
        elif not self._window.isVisible() or platform.height() < problems.height() / 2:
            self._share_height({platform: ready["right"], problems: ready["lower right"]})

    def _share_height(self, shares: Mapping[Dock, float]) -> None:
        heights = [max(round(share * self._window.height()), _LOWEST_PLACE) for share in shares.values()]
        self._window.resizeDocks(list(shares), heights, Qt.Orientation.Vertical)

    def _open_in(self, place: str) -> list[Dock]:
        return [it for it in self._docks.values() if self._place(it) == place and not it.isHidden()]

    def _store(self, state: QByteArray) -> None:
        self._settings.change(_CHANGED, {}, lambda states: states | {self.current: _encoded(state)})

    def _recall(self) -> None:
        """A panel that the stored state does not know keeps its ready place."""
        self.reset()
        if state := self._settings.get(_CHANGED, {}).get(self.current):
            self._window.restoreState(_decoded(str(state)))
            self._hide_spare_tab_bars()
            self._fit_platform()

    def _hide_spare_tab_bars(self) -> None:
        """Qt leaves spare ones, and shows again those that it uses."""
        for bar in self._window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            bar.hide()


def _side_of(place: str) -> str:
    return place.removeprefix("lower ")


def _encoded(state: QByteArray) -> str:
    return state.toBase64().toStdString()


def _decoded(text: str) -> QByteArray:
    return QByteArray.fromBase64(text.encode(errors="ignore"))


class PanelRaiser(QObject):
    """This brings a panel to the front when something happens that only it shows."""

    def __init__(self, workspace: Workspace, docks: Mapping[str, Dock], layouts: Layouts) -> None:
        super().__init__(layouts)
        self._workspace, self._docks, self._layouts = workspace, docks, layouts
        workspace.plot_wanted.connect(lambda: self._show_panel("timeline"))
        workspace.inspection.picked.connect(lambda: self._show_panel("inspector"))
        workspace.trials.list_wanted.connect(self._show_trials)
        Transport.of(workspace).timeline_wanted.connect(self._build_timeline)
        # A pack may open just before the window is shown, when no tab is in front or can be raised.
        workspace.loaded.opened.connect(self._leave_the_start, Qt.ConnectionType.QueuedConnection)
        workspace.loaded.opened.connect(self._lead_to_the_platform, Qt.ConnectionType.QueuedConnection)
        workspace.loaded.problems_changed.connect(self._point_to_problems)
        self._lead_to_the_platform(again=True)

    def _show_panel(self, name: str) -> None:
        self._layouts.reveal(self._docks[name])

    def _build_timeline(self) -> None:
        self._show_panel("timeline")
        self._docks["timeline"].panel.catch_up()

    def _show_trials(self) -> None:
        """A panel that is only built now has missed the signal."""
        from ..panels.inspector import Panel

        self._show_panel("inspector")
        if isinstance(inspector := self._docks["inspector"].panel, Panel):
            inspector.show_trials()

    def _leave_the_start(self, again: bool) -> None:
        if (
            not again
            and not self._workspace.shows_demo
            and not self._docks["start"].visibleRegion().isEmpty()
        ):
            self._show_panel("browser")

    def _lead_to_the_platform(self, again: bool) -> None:
        """Its panel says what differs from the game, and marks it in the viewport."""
        project = self._workspace.loaded.project
        differs = project is not None and project.platform.differs_from_the_game
        self._layouts.show_platform_page(differs)
        if differs and not again:
            self._show_panel("platform")

    def _point_to_problems(self) -> None:
        """An empty viewport should never be a riddle."""
        problems, frame = self._workspace.loaded.problems, self._workspace.stage.frame
        title = tr("Problems ({count})", count=len(grouped(problems))) if problems else tr("Problems")
        self._docks["problems"].setWindowTitle(title)
        is_empty = frame is None or (frame.bounds is None and not frame.effect_reach)
        if is_empty and problems and problems[0].severity == "error":
            self._show_panel("problems")
