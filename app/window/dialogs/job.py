"""A dialog whose work goes on in other processes, with a progress bar and a way to stop."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QFileDialog, QProgressBar, QWidget

from ...panels.widgets import paragraph, row, text_button
from ...text import tr
from ...workspace import Workspace


class JobDialog(QDialog):
    """Closing it, or the window, stops the work."""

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
