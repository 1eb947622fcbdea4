"""Asking the user what to open, and where to save."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from ...engine.formats import FORMATS, IMAGE_SUFFIXES
from ...engine.project import ARCHIVE_SUFFIXES
from ..scenario_files import SCENARIO_SUFFIX
from ..text import tr
from ..workspace import Workspace


def ask_for_folder(parent: QWidget, workspace: Workspace) -> None:
    if folder := QFileDialog.getExistingDirectory(parent, tr("Open a pack"), _last_folder(workspace)):
        workspace.open([Path(folder)])


def ask_for_files(parent: QWidget, workspace: Workspace) -> None:
    suffixes = (*ARCHIVE_SUFFIXES, *FORMATS, *IMAGE_SUFFIXES, SCENARIO_SUFFIX)
    known = name_filter(tr("Packs, models and textures"), suffixes)
    filters = f"{known};;{tr('All files')} (*)"
    files, _ = QFileDialog.getOpenFileNames(parent, tr("Open files"), _last_folder(workspace), filters)
    if files:
        workspace.open([Path(file) for file in files])


def ask_for_vanilla(parent: QWidget, workspace: Workspace) -> None:
    title = tr("Choose the vanilla resource pack, such as Mojang's bedrock-samples")
    if folder := QFileDialog.getExistingDirectory(parent, title, str(workspace.loaded.vanilla or "")):
        workspace.use_vanilla(Path(folder))


def ask_for_skin(parent: QWidget, wear: Callable[[Path], None], worn: Path | None = None) -> None:
    images = name_filter(tr("Images"), IMAGE_SUFFIXES)
    if file := QFileDialog.getOpenFileName(parent, tr("Choose a skin"), str(worn or ""), images)[0]:
        wear(Path(file))


def ask_where_to_save(parent: QWidget, title: str, offered: Path, save: Callable[[Path], None]) -> None:
    """Returns at once."""
    dialog = QFileDialog(parent, title, str(offered.parent), f"*{offered.suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(offered.suffix[1:])
    dialog.selectFile(offered.name)
    dialog.fileSelected.connect(lambda file: save(Path(file)))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def name_filter(title: str, suffixes: Iterable[str]) -> str:
    return f"{title} ({' '.join(f'*{suffix}' for suffix in suffixes)})"


def _last_folder(workspace: Workspace) -> str:
    return next((str(paths[0].parent) for paths in workspace.recent()), str(Path.home()))
