"""What dialogs share: showing and saving pictures, and long work with a progress bar and a way to stop."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QDialog, QFileDialog, QProgressBar, QWidget

from ....engine.model import Pixels
from ...export.picture import FileNames
from ...panels.widgets import paragraph, row, text_button
from ...text import tr
from ...theme import theme
from ...workspace import Workspace

FOLDER_SETTING = "export_folder"


def as_image(pixels: Pixels) -> QImage:
    height, width, _ = pixels.shape
    return QImage(pixels.tobytes(), width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()


def chequer() -> QBrush:
    tile = QPixmap(16, 16)
    tile.fill(QColor(theme.base))
    with QPainter(tile) as painter:
        for corner in (0, 8):
            painter.fillRect(corner, corner, 8, 8, QColor(theme.raised))
    return QBrush(tile)


def free_path(workspace: Workspace, ending: str) -> Path:
    """Named after what is showing, in the folder of the last export. No file has it yet."""
    pictures = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
    named = (Path(it) for it in (workspace.settings.get(FOLDER_SETTING, ""), pictures) if it)
    folder = next((folder for folder in named if folder.is_dir()), Path.home())
    choice, names = workspace.stage.actor, FileNames()
    parts = [choice.subject.rpartition(":")[2], (choice.animation or "").rpartition(".")[2]] if choice else []
    while (path := folder / (names.new(*filter(None, parts)) + ending)).exists():
        pass
    return path


class JobDialog(QDialog):
    """This is the base of dialogs with long work, which stops when the dialog or the window closes."""

    def __init__(self, workspace: Workspace, parent: QWidget, title: str, start_text: str) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.setWindowTitle(title)
        self.form = QWidget()
        """What cannot be changed during the work."""
        self.status = paragraph(selectable=True)
        self.bar = QProgressBar()
        self.bar.setAccessibleName(tr("Progress"))
        self.start_button = text_button(start_text, self.start)
        self.start_button.setDefault(True)
        self.stop_button = text_button(
            tr("Stop"), self._stopped, tr("Files that are there stay as they are.")
        )
        self.buttons = row(None, self.start_button, self.stop_button, text_button(tr("Close"), self.reject))
        self.finished.connect(self._stopped)
        workspace.closing.connect(self._stopped)
        self.set_busy(False)

    @property
    def busy(self) -> bool:
        return not self.bar.isHidden()

    def start(self) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        """Leaves no process or thread behind."""
        raise NotImplementedError

    def set_busy(self, busy: bool, status: str = "") -> None:
        self.status.setText(status)
        self.bar.setRange(0, 0)
        self.bar.setVisible(busy)
        self.stop_button.setVisible(busy)
        self.start_button.setVisible(not busy)
        self.form.setEnabled(not busy)

    def show_progress(self, done: int, total: int) -> None:
        self.bar.setRange(0, total if done else 0)
        self.bar.setValue(done)

    def file_dialog(
        self, title: str, near: str, mode: QFileDialog.FileMode, chosen: Callable[[str], None]
    ) -> None:
        dialog = QFileDialog(self, title, near)
        dialog.setFileMode(mode)
        if mode is QFileDialog.FileMode.AnyFile:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.fileSelected.connect(chosen)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _stopped(self) -> None:
        self.stop()
        if self.busy:
            self.set_busy(False, tr("Stopped."))
