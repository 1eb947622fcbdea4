"""The export dialog. It is not modal: its preview follows the camera, the subject and the inputs."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from .....engine.model import Pixels
from ....export.service import ExportEnded, ExportJob, ExportOutline, News, PercentDone
from ....panels.opening import ask_where_to_save
from ....panels.widgets import column, paragraph, row
from ....text import tr
from ....theme import theme
from ....workspace import Workspace
from ..common import FOLDER_SETTING, as_image, chequer, free_path
from .choices import KINDS, ExportChoices
from .controller import ExportController, ExportProgress, ExportRunner
from .form import ExportForm

_QUIET_MILLISECONDS = 200


class ExportDialog(QDialog):
    """The dialog shows an export's choices beside a live preview of it."""

    def __init__(self, controller: ExportController, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._controller, self._workspace = controller, workspace
        self._time = 0.0
        self._rehearsed: ExportJob | None = None
        self._is_possible = True
        self.setWindowTitle(tr("Export"))
        self.form, self.preview = ExportForm(ExportChoices.recalled(workspace.settings)), FilmPreview()
        self.summary, self.outcome = paragraph(selectable=True), paragraph(selectable=True)
        self.meter = ExportProgress(controller)
        buttons = QDialogButtonBox()
        self.save_button = buttons.addButton(tr("Save…"), QDialogButtonBox.ButtonRole.ActionRole)
        buttons.addButton(tr("Close"), QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        buttons.rejected.connect(self.reject)
        self.save_button.clicked.connect(self._ask_where)
        self.form.setMinimumWidth(380)
        top = row(column(self.preview, None), column(self.form, None), stretch=1)
        top.setSpacing(16)
        self.setLayout(
            column(top, self.summary, self.outcome, row(self.meter, buttons), stretch=0, margin=12)
        )
        self.save_button.setDefault(True)

        self.rehearser = ExportRunner(self)
        self.rehearser.told.connect(self._on_news)
        self.rehearser.ended.connect(self._on_rehearsed)
        self._due = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._due.timeout.connect(self._rehearse)
        playhead = workspace.playhead
        changes = (workspace.stage.shown, workspace.inputs.changed, workspace.view.changed)
        for signal in (self.form.changed, playhead.mode_changed, *changes):
            signal.connect(self._rehearse_soon)
        playhead.moved.connect(self._on_moved)
        workspace.closing.connect(self.close)
        controller.said.connect(self.outcome.setText)
        controller.busy_changed.connect(self._allow_saving)

    @property
    def settled(self) -> bool:
        """The preview shows what would be saved."""
        return not self._due.isActive() and not self.rehearser.busy

    def save(self, path: Path) -> None:
        """Returns at once."""
        choices, settings = self.form.choices, self._workspace.settings
        choices.remember(settings)
        settings.set(FOLDER_SETTING, str(path.parent))
        self._controller.write(choices.export_of(self._workspace, path, self._time, self.form.span))

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._time, self._controller.is_watched = self._workspace.playhead.time, True
            self.outcome.clear()
            self._rehearse()
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        """An export under way goes on, in the status bar."""
        if not event.spontaneous():
            self.form.choices.remember(self._workspace.settings)
            self._due.stop()
            self.rehearser.stop(tidily=False)
            self._rehearsed, self._controller.is_watched = None, False
            self.preview.clear(tr("Preparing the preview…"))
        super().hideEvent(event)

    def _on_moved(self) -> None:
        if not self._workspace.playhead.playing:
            self._rehearse_soon()

    def _rehearse_soon(self) -> None:
        if self.isVisible():
            if not self._workspace.playhead.playing:  # during play, a still stays at the moment it shows
                self._time = self._workspace.playhead.time
            self._due.start()

    def _rehearse(self) -> None:
        choices = self.form.choices
        wanted = choices.export_of(
            self._workspace, Path("preview" + KINDS[choices.kind][0]), self._time, self.form.span
        )
        if self._workspace.stage.actor is None:
            self._rehearsed = None
            self.rehearser.cancel()
            self._on_rehearsed(ExportEnded(refusal=tr("Pick a subject to export.")))
        elif (job := self._controller.job(replace(wanted, most_bytes=None), ROOM)) != self._rehearsed:
            self._rehearsed, self._is_possible = job, True
            self._allow_saving()
            self.rehearser.start(job)

    def _on_news(self, news: News) -> None:
        if isinstance(news, ExportOutline):
            self.preview.expect(news.pictures, news.timing.seconds)
            self.summary.setText(" ".join([self._described(news), *news.notes]))
            if self.form.choices.format.is_film:
                self.form.show_loop(news.timing.span.start, news.timing.span.end)
        elif not isinstance(news, PercentDone):
            self.preview.add(news)

    def _described(self, planned: ExportOutline) -> str:
        format, timing, (width, height) = self.form.choices.format, planned.timing, planned.size
        if format.is_model:
            return tr("Bones, meshes, textures and baked motion. The preview shows the rest pose.")
        if not format.is_film:
            return tr(
                "{width}x{height} pixels, at {time:.2f} s.",
                width=width,
                height=height,
                time=timing.span.start,
            )
        return tr(
            "{width}x{height} pixels, {seconds:.2f} s, frames: {count}.",
            width=width,
            height=height,
            seconds=timing.seconds,
            count=timing.frames,
        )

    def _on_rehearsed(self, ended: ExportEnded) -> None:
        if ended.refusal:
            self._is_possible = False
            self._allow_saving()
            self.summary.setText(ended.refusal)
            self.preview.clear(tr("No preview"))

    def _allow_saving(self) -> None:
        self.save_button.setEnabled(self._is_possible and not self._controller.busy)

    def _ask_where(self) -> None:
        offered = free_path(self._workspace, KINDS[self.form.choices.kind][0])
        ask_where_to_save(self, tr("Save the export"), offered, self.save)


ROOM = (400, 400)


class FilmPreview(QWidget):
    """The widget plays the pictures of a previewed export in a loop."""

    def __init__(self) -> None:
        super().__init__()
        self.pictures: list[QImage] = []
        self._expected = self._index = 0
        self._shown: QImage | None = None
        self._message = tr("Preparing the preview…")
        self._clock = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._advance)
        self.setFixedSize(*ROOM)
        self.setAccessibleName(tr("Preview of the export"))

    def expect(self, count: int, seconds: float) -> None:
        """The last picture stays until the first new one comes."""
        self.pictures, self._expected, self._index = [], count, 0
        self._clock.stop()
        self._clock.setInterval(max(round(1000 * seconds / count), 1))

    def add(self, pixels: Pixels) -> None:
        """Each shows as it comes. With the last, the loop starts."""
        self.pictures.append(as_image(pixels))
        self._show(len(self.pictures) - 1)
        if len(self.pictures) == self._expected > 1:
            self._clock.start()

    def clear(self, message: str) -> None:
        self.pictures, self._shown, self._message = [], None, message
        self._clock.stop()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.base))
            if self._shown is None:
                painter.setPen(QColor(theme.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._message)
                return
            place = QRect(QPoint(), self._shown.size())
            place.moveCenter(self.rect().center())
            painter.fillRect(place, chequer())
            painter.drawImage(place, self._shown)

    def _advance(self) -> None:
        self._show((self._index + 1) % len(self.pictures))

    def _show(self, index: int) -> None:
        self._index, self._shown = index, self.pictures[index]
        self.update()
