"""Every action, with its shortcut."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFileDialog, QMenu

from ...engine.formats import FORMATS
from ...engine.formats.image import IMAGE_SUFFIXES
from ...engine.project.sources import ARCHIVE_SUFFIXES
from ..panels.transport import Transport
from ..panels.widgets import action
from ..render.camera import Camera
from ..scenario_files import SCENARIO_SUFFIX
from ..text import tr
from ..workspace import Workspace
from .aid_menus import add_aid_menus
from .installed import add_installed_packs
from .scenario_menus import edit_actions, scenario_actions

if TYPE_CHECKING:
    from .main_window import MainWindow


def add_menus(window: "MainWindow") -> dict[str, QMenu]:
    workspace, bar = window.workspace, window.menuBar()
    view, stage = workspace.view, workspace.stage
    open_folder = action(
        window, tr("Open folder…"), partial(_open_folder, window), "folder-open-outline", "Ctrl+O"
    )
    open_files = action(
        window, tr("Open files…"), partial(_open_files, window), "file-outline", "Ctrl+Shift+O"
    )
    reload = action(window, tr("Reload"), workspace.shelf.reload, "refresh", "F5")
    screenshot = action(window, tr("Screenshot…"), window.ask_for_screenshot, "camera-outline", "Ctrl+P")
    frame = action(
        window, tr("Frame the subject"), lambda: view.look_at(stage.frame), "fit-to-screen-outline", "A"
    )
    grid = action(
        window, tr("Grid"), lambda on: view.set_style(replace(view.style, grid=on)), "grid", "G", True
    )

    file_menu = bar.addMenu(tr("&File"))
    file_menu.addActions([open_folder, open_files])
    add_installed_packs(file_menu, workspace)
    recent = file_menu.addMenu(tr("Open recent"))
    recent.aboutToShow.connect(partial(_list_recent, recent, workspace))
    file_menu.addActions([action(window, tr("Open the demo pack"), workspace.open_demo), reload])
    file_menu.addSeparator()
    file_menu.addActions(scenario_actions(window))
    file_menu.addSeparator()
    file_menu.addAction(action(window, tr("Choose the vanilla pack…"), partial(choose_vanilla, window)))
    file_menu.addAction(action(window, tr("Forget the vanilla pack"), partial(workspace.use_vanilla, None)))
    file_menu.addSeparator()
    copy = action(window, tr("Copy a screenshot"), window.copy_screenshot, "content-copy", "Ctrl+Shift+C")
    file_menu.addActions([screenshot, copy])
    file_menu.addSeparator()
    file_menu.addAction(action(window, tr("Quit"), window.close, keys="Ctrl+Q"))

    def reset_camera() -> None:
        view.set_camera(Camera())
        view.look_at(stage.frame)

    bar.addMenu(tr("&Edit")).addActions(edit_actions(window))
    view_menu = bar.addMenu(tr("&View"))
    view_menu.addActions([frame, action(window, tr("Reset the camera"), reset_camera, keys="Num+1"), grid])
    add_aid_menus(window, view_menu)
    view_menu.addSeparator()
    view_menu.addActions([dock.toggleViewAction() for dock in window.docks.values()])
    playback_menu = bar.addMenu(tr("&Playback"))
    playback_menu.addActions(Transport.of(workspace).actions + Transport.of(workspace).range_actions)

    tools = window.addToolBar(tr("Tools"))
    tools.setObjectName("tools")
    tools.setMovable(False)
    tools.setIconSize(QSize(18, 18))
    tools.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    for group in ((open_folder, open_files, reload), (frame, grid), (screenshot,)):
        tools.addActions(group)
        tools.addSeparator()
    return {"file": file_menu, "view": view_menu, "playback": playback_menu}


def choose_vanilla(window: "MainWindow") -> None:
    title = tr("Choose the vanilla resource pack, such as Mojang's bedrock-samples")
    if folder := QFileDialog.getExistingDirectory(window, title, str(window.workspace.shelf.vanilla or "")):
        window.workspace.use_vanilla(Path(folder))


def _last_folder(workspace: Workspace) -> str:
    return next((str(paths[0].parent) for paths in workspace.recent()), str(Path.home()))


def _open_folder(window: "MainWindow") -> None:
    if folder := QFileDialog.getExistingDirectory(window, tr("Open a pack"), _last_folder(window.workspace)):
        window.workspace.open([Path(folder)])


def _open_files(window: "MainWindow") -> None:
    patterns = " ".join(
        f"*{suffix}" for suffix in (*ARCHIVE_SUFFIXES, *FORMATS, *IMAGE_SUFFIXES, SCENARIO_SUFFIX)
    )
    filters = f"{tr('Packs, models and textures')} ({patterns});;{tr('All files')} (*)"
    files, _ = QFileDialog.getOpenFileNames(window, tr("Open files"), _last_folder(window.workspace), filters)
    if files:
        window.workspace.open([Path(file) for file in files])


def _list_recent(menu: QMenu, workspace: Workspace) -> None:
    menu.clear()
    for paths in workspace.recent():
        text = ", ".join([str(paths[0]), *(path.name for path in paths[1:])]).replace("&", "&&")
        menu.addAction(action(menu, text, partial(workspace.open, paths)))
    if menu.isEmpty():
        menu.addAction(tr("Nothing yet")).setEnabled(False)
