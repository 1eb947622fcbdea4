"""Taking a picture of the viewport, for a file or the clipboard."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication, QPainter, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QLabel, QMainWindow, QSpinBox, QWidget

from ....engine.model import Pixels
from ...export.picture import LONGEST_SIDE, save_picture
from ...outputs import files_read, guard_outputs, not_written
from ...panels.opening import ask_where_to_save
from ...panels.viewport import Viewport
from ...panels.widgets import action, column, label, paragraph, row
from ...render.errors import GraphicsError
from ...render.style import TRANSPARENT
from ...text import tr
from ...workspace import Workspace
from ..status import tell
from .common import FOLDER_SETTING, as_image, chequer, free_path

_PREVIEW = (480, 300)
_ENDING = ".png"


def screenshot_actions(window: QMainWindow, workspace: Workspace, viewport: Viewport) -> list[QAction]:
    """The dialog's, then the one that copies at once."""

    def new_dialog() -> ScreenshotDialog:
        dialog = ScreenshotDialog(workspace, viewport, window)
        dialog.accepted.connect(lambda: tell(window, dialog.outcome))
        dialog.finished.connect(dialog.deleteLater)
        return dialog

    def ask() -> None:
        """Play pauses meanwhile, so that the picture is the one that was previewed."""
        playhead = workspace.playhead
        dialog, was_playing = new_dialog(), playhead.playing
        dialog.finished.connect(lambda: playhead.set_playing(was_playing))
        playhead.set_playing(False)
        dialog.open()

    return [
        action(window, tr("Screenshot…"), ask, "camera-outline", "Ctrl+P"),
        action(window, tr("Copy a screenshot"), lambda: new_dialog().copy(), "content-copy", "Ctrl+Shift+C"),
    ]


class ScreenshotDialog(QDialog):
    """The dialog saves or copies what the camera sees, without the grid, at any size."""

    def __init__(self, workspace: Workspace, viewport: Viewport, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._viewport = workspace, viewport
        self.outcome = ""
        """What was done, once the dialog is accepted."""
        self.setWindowTitle(tr("Screenshot"))
        self.width_box, self.height_box = (QSpinBox(minimum=1, maximum=LONGEST_SIDE) for _ in range(2))
        sides = (
            (self.width_box, viewport.width(), tr("Width")),
            (self.height_box, viewport.height(), tr("Height")),
        )
        for box, side, name in sides:
            box.setValue(round(side * viewport.devicePixelRatio()))
            box.setAccessibleName(name)
            box.valueChanged.connect(self._show_preview)
        self.transparent = QCheckBox(tr("Transparent background"))
        self.transparent.setChecked(workspace.settings.get("screenshot_transparent", False))
        self.transparent.toggled.connect(self._show_preview)
        self._preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self._preview.setFixedSize(*_PREVIEW)
        self.error = paragraph()

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.copy_button = buttons.addButton(tr("Copy"), QDialogButtonBox.ButtonRole.ActionRole)
        self.save_button = buttons.addButton(tr("Save…"), QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.clicked.connect(self.copy)
        self.save_button.clicked.connect(self._ask_where)
        buttons.rejected.connect(self.reject)
        size = row(label(tr("Size")), self.width_box, label("x"), self.height_box, None, self.transparent)
        self.setLayout(column(self._preview, size, self.error, buttons, margin=12))
        self.copy_button.setAutoDefault(False)
        self.save_button.setDefault(True)
        self._show_preview()

    def copy(self) -> None:
        if (pixels := self._picture(self._size)) is not None:
            QGuiApplication.clipboard().setImage(as_image(pixels))
            self._finish(tr("The screenshot is on the clipboard."))

    def save(self, path: Path) -> None:
        if path.suffix.lower() != _ENDING:
            self.error.setText(tr("The name must end in {endings}.", endings=_ENDING))
            return
        project, preview = self._workspace.loaded.project, self._workspace.stage.preview
        try:
            guard_outputs([path], files_read(project, preview and preview.spec) if project else ())
            if (pixels := self._picture(self._size)) is None:
                return
            save_picture(pixels, path)
        except OSError as error:
            self.error.setText(not_written(path, error))
        else:
            self._workspace.settings.set(FOLDER_SETTING, str(path.parent))
            self._finish(tr("Saved {path}", path=path))

    @property
    def _size(self) -> tuple[int, int]:
        return self.width_box.value(), self.height_box.value()

    def _picture(self, size: tuple[int, int]) -> Pixels | None:
        view = self._workspace.view
        background = TRANSPARENT if self.transparent.isChecked() else view.style.background
        try:
            return self._viewport.picture(
                view.camera, replace(view.style, background=background, grid=False), size
            )
        except GraphicsError as error:
            self.error.setText(str(error))
            return None

    def _show_preview(self) -> None:
        shrink = min(_PREVIEW[0] / self._size[0], _PREVIEW[1] / self._size[1])
        width, height = (max(round(side * shrink), 1) for side in self._size)
        if (pixels := self._picture((width, height))) is not None:
            shown = QPixmap(width, height)
            with QPainter(shown) as painter:
                painter.fillRect(shown.rect(), chequer())
                painter.drawImage(0, 0, as_image(pixels))
            self._preview.setPixmap(shown)

    def _ask_where(self) -> None:
        ask_where_to_save(self, tr("Save the screenshot"), free_path(self._workspace, _ENDING), self.save)

    def _finish(self, outcome: str) -> None:
        self._workspace.settings.set("screenshot_transparent", self.transparent.isChecked())
        self.outcome = outcome
        self.accept()
