"""Asking the user what to open."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from ...engine.formats import FORMATS
from ...engine.formats.image import IMAGE_SUFFIXES
from ...engine.project.files.archives import ARCHIVE_SUFFIXES
from ..scenario_files import SCENARIO_SUFFIX
from ..text import tr
from ..workspace import Workspace


def ask_for_folder(parent: QWidget, workspace: Workspace) -> None:
    if folder := QFileDialog.getExistingDirectory(parent, tr("Open a pack"), _last_folder(workspace)):
        workspace.open([Path(folder)])


def ask_for_files(parent: QWidget, workspace: Workspace) -> None:
    suffixes = (*ARCHIVE_SUFFIXES, *FORMATS, *IMAGE_SUFFIXES, SCENARIO_SUFFIX)
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    filters = f"{tr('Packs, models and textures')} ({patterns});;{tr('All files')} (*)"
    files, _ = QFileDialog.getOpenFileNames(parent, tr("Open files"), _last_folder(workspace), filters)
    if files:
        workspace.open([Path(file) for file in files])


def ask_for_vanilla(parent: QWidget, workspace: Workspace) -> None:
    title = tr("Choose the vanilla resource pack, such as Mojang's bedrock-samples")
    if folder := QFileDialog.getExistingDirectory(parent, title, str(workspace.shelf.vanilla or "")):
        workspace.use_vanilla(Path(folder))


def _last_folder(workspace: Workspace) -> str:
    return next((str(paths[0].parent) for paths in workspace.recent()), str(Path.home()))
