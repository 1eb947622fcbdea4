"""The progress of an export, with its cancel button. It shows only while one is under way."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QProgressBar, QWidget

from ....panels.widgets import row, text_button
from ....text import tr

if TYPE_CHECKING:
    from .desk import Desk


class Meter(QWidget):
    def __init__(self, desk: "Desk") -> None:
        super().__init__()
        self.bar = QProgressBar()
        self.bar.setAccessibleName(tr("Progress of the export"))
        self.bar.setRange(0, 0)
        tip = tr("Nothing is written, and an existing file stays as it is.")
        self.cancel_button = text_button(tr("Cancel the export"), desk.cancel, tip)
        self.setLayout(row(self.bar, self.cancel_button, stretch=0))
        if not desk.busy:
            self.hide()
        desk.busy_changed.connect(self.setVisible)
        desk.advanced.connect(self._show_progress)

    def _show_progress(self, done: int, total: int) -> None:
        """Before the first frame there is no telling, and the bar only moves."""
        self.bar.setRange(0, total if done else 0)
        self.bar.setValue(done)
