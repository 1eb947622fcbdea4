"""Every action, with its shortcut."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QSizePolicy, QWidget

from ..editor import choose_editor
from ..panels.opening import ask_for_files, ask_for_folder, ask_for_vanilla
from ..panels.transport import Transport
from ..panels.viewport import Viewport
from ..panels.widgets import action, bring_up
from ..render.camera import Camera
from ..text import literal, tr
from ..workspace import Workspace
from .appearance import add_appearance_menus
from .dialogs.export import Exports
from .dialogs.help import CommandSearch, show_about, show_keys
from .dialogs.screenshot import screenshot_actions
from .docks import Dock
from .installed import add_installed_packs
from .layouts import LAYOUTS, Layouts
from .scenario_menus import ScenarioMenus


class WindowParts(NamedTuple):
    """These are the parts of the window that its menus act on."""

    viewport: Viewport
    docks: Mapping[str, Dock]
    layouts: Layouts
    exports: Exports
    focus_panel: Callable[[str], None]
    renew: Callable[[], None]


class Menus:
    """The menus hold every action with its shortcut, and the tool bar repeats a few of them."""

    def __init__(self, window: QMainWindow, workspace: Workspace, parts: WindowParts) -> None:
        self._window, self._workspace, self._parts = window, workspace, parts
        self.scenarios = ScenarioMenus(window, workspace)
        self.all: list[QMenu] = []
        self._tools = tools = window.addToolBar(tr("Tools"))
        tools.setObjectName("tools")
        tools.setMovable(False)
        tools.setIconSize(QSize(18, 18))
        tools.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._fill_file(self._add(tr("&File")))
        self._add(tr("&Edit")).addActions(self.scenarios.edit_actions)
        self._fill_view(self._add(tr("&View")))
        self._add_scene()
        self._fill_playback(self._add(tr("&Playback")))
        self._fill_export(self._add(tr("E&xport")))
        self._worded = [it for it in tools.actions() if it.priority() == QAction.Priority.NormalPriority]
        self._fill_window(self._add(tr("&Window")))
        self._fill_settings(self._add(tr("&Settings")))
        self._fill_help(self._add(tr("&Help")))

    def fit_tools(self, width: int) -> None:
        """In a narrow window the tools lose their words, last first, so that the layouts stay in reach."""
        for tool in self._worded:
            tool.setPriority(QAction.Priority.NormalPriority)
        for tool in reversed(self._worded):
            if self._tools.sizeHint().width() > width:
                tool.setPriority(QAction.Priority.LowPriority)

    def _add(self, title: str) -> QMenu:
        self.all.append(menu := self._window.menuBar().addMenu(title))
        return menu

    def _add_tools(self, *actions: QAction) -> None:
        self._tools.addActions(actions)
        self._tools.addSeparator()

    def _fill_file(self, menu: QMenu) -> None:
        window, workspace = self._window, self._workspace
        folder, files = (partial(ask, window, workspace) for ask in (ask_for_folder, ask_for_files))
        opening = [
            action(window, tr("Open folder…"), folder, "folder-open-outline", "Ctrl+O"),
            action(window, tr("Open files…"), files, "file-outline", "Ctrl+Shift+O"),
        ]
        menu.addActions(opening)
        add_installed_packs(menu, workspace)
        recent = menu.addMenu(tr("Open recent"))
        recent.aboutToShow.connect(partial(_list_recent, recent, workspace))
        menu.addAction(action(window, tr("Open the demo pack"), workspace.open_demo))
        menu.addAction(action(window, tr("Reload"), workspace.loaded.reload, "refresh", "F5"))
        menu.addSeparator()
        menu.addActions(self.scenarios.file_actions)
        menu.addSeparator()
        menu.addAction(action(window, tr("Quit"), window.close, keys="Ctrl+Q"))
        self._add_tools(*opening)

    def _fill_view(self, menu: QMenu) -> None:
        window, view, stage = self._window, self._workspace.view, self._workspace.stage

        def frame_subject() -> None:
            view.look_at(stage.frame)

        def reset_camera() -> None:
            view.set_camera(Camera())
            frame_subject()

        def show_grid(is_on: bool) -> None:
            view.set_style(replace(view.style, grid=is_on))

        frame = action(window, tr("Frame the subject"), frame_subject, "fit-to-screen-outline", "A")
        grid = action(window, tr("Grid"), show_grid, "grid", "G", view.style.grid)
        menu.addActions([frame, action(window, tr("Reset the camera"), reset_camera, keys="1"), grid])
        own = self._parts.viewport.captions.actions
        menu.addMenu(tr("Standard views")).addActions(own.views)
        menu.addMenu(tr("Aids")).addActions(list(own.aids.values()))
        menu.addSeparator()
        menu.addActions(list(self._parts.viewport.gizmo.actions.values()))
        menu.addSeparator()
        live = self._workspace.live
        menu.addActions([action(window, tr("Reload on save"), live.set_on, checked=live.is_on), own.ghost])
        for it in (frame, grid):
            it.setPriority(QAction.Priority.LowPriority)
        self._add_tools(frame, grid)

    def _add_scene(self) -> None:
        captions = self._parts.viewport.captions
        self._add(tr("Sce&ne")).addActions(captions.scene_menu.actions())
        self._add_tools(captions.scene_menu.player, captions.actions.drive)

    def _fill_playback(self, menu: QMenu) -> None:
        transport = Transport.of(self._workspace)
        for group in (
            transport.actions,
            transport.range_actions,
            transport.timeline_actions,
            [transport.mute],
        ):
            menu.addSeparator()
            menu.addActions(group)
        menu.addMenu(tr("Playback speed")).addActions(list(transport.speeds.values()))

    def _fill_export(self, menu: QMenu) -> None:
        window = self._window
        screenshot, copy = screenshot_actions(window, self._workspace, self._parts.viewport)
        exports = self._parts.exports.actions
        menu.addActions([*exports, screenshot, copy])
        menu.addSeparator()
        menu.addActions(batch_actions(window, self._workspace))
        self._tools.addActions([screenshot, *exports])

    def _fill_window(self, menu: QMenu) -> None:
        window, layouts, group = self._window, self._parts.layouts, QActionGroup(menu)
        for number, (name, layout) in enumerate(LAYOUTS.items(), 1):
            keys, is_current = f"Ctrl+{number}", name == layouts.current
            choice = action(
                window,
                tr(layout.title),
                lambda _, name=name: layouts.switch(name),
                layout.icon,
                keys,
                is_current,
            )
            choice.setToolTip(f"{tr(layout.about)}  ({keys})")
            layouts.switched.connect(lambda it=choice, name=name: it.setChecked(name == layouts.current))
            menu.addAction(group.addAction(choice))
        menu.addAction(action(window, tr("Reset this layout"), layouts.reset))
        menu.addSeparator()
        for number, (name, dock) in enumerate(self._parts.docks.items(), 1):
            keys = f"Alt+{number % 10}" if number <= 10 else "Alt+B" if name == "behaviour" else ""
            menu.addAction(_PanelSwitch(dock, partial(self._parts.focus_panel, name), keys, window))
        menu.addSeparator()
        menu.addAction(action(window, tr("Full screen"), self._toggle_full_screen, keys="F11"))
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._tools.addWidget(gap)
        self._add_tools(*group.actions())

    def _toggle_full_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _fill_settings(self, menu: QMenu) -> None:
        window, workspace = self._window, self._workspace
        add_appearance_menus(menu, workspace.settings, self._parts.renew)
        menu.addSeparator()
        for text, run in (
            (tr("Choose the vanilla pack…"), partial(ask_for_vanilla, window, workspace)),
            (tr("Forget the vanilla pack"), partial(workspace.use_vanilla, None)),
            (tr("Choose the editor…"), partial(choose_editor, window, workspace.settings)),
        ):
            menu.addAction(action(window, text, run))

    def _fill_help(self, menu: QMenu) -> None:
        window = self._window
        search = action(
            window, tr("Search commands…"), lambda: CommandSearch(window, self.all).open(), "magnify", "F"
        )
        search.setShortcuts([QKeySequence("F"), QKeySequence("Ctrl+K")])
        keys = action(window, tr("Mouse and keys"), partial(show_keys, window, self.all), keys="F1")
        menu.addActions([search, keys, action(window, tr("About Bonescope"), partial(show_about, window))])
        self._tools.addAction(search)
        search.setPriority(QAction.Priority.LowPriority)  # Without its text, the bar fits a laptop.


class _PanelSwitch(QAction):
    """Ticked while its panel is in view. Its key never closes the panel, but gives it the keyboard."""

    def __init__(self, dock: Dock, focus: Callable[[], None], keys: str, parent: QWidget) -> None:
        super().__init__(tr(dock.spec.title), parent)
        self._focus = focus
        self.setCheckable(True)
        self.setShortcut(QKeySequence(keys))
        dock.visibilityChanged.connect(self.setChecked)
        self.triggered.connect(lambda is_wanted: self._focus() if is_wanted else dock.close())

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Shortcut:
            return super().event(event)
        self._focus()
        return True


def _list_recent(menu: QMenu, workspace: Workspace) -> None:
    menu.clear()
    for paths in workspace.recent():
        text = literal(", ".join([str(paths[0]), *(path.name for path in paths[1:])]))
        menu.addAction(action(menu, text, partial(workspace.open, paths)))
    if menu.isEmpty():
        menu.addAction(tr("Nothing yet")).setEnabled(False)


def batch_actions(window: QWidget, workspace: Workspace) -> list[QAction]:
    @cache
    def gallery() -> QDialog:
        from .dialogs.gallery import GalleryDialog

        return GalleryDialog(workspace, window)

    @cache
    def comparison() -> QDialog:
        from .dialogs.comparison import ComparisonDialog

        return ComparisonDialog(workspace, window)

    return [
        action(window, tr("Make a gallery…"), lambda: bring_up(gallery()), "view-grid-outline"),
        action(
            window, tr("Compare with another version…"), lambda: bring_up(comparison()), "compare-horizontal"
        ),
    ]
