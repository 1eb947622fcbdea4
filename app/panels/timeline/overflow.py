"""A row of controls that keeps those for which it has no room in a pop-up."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from ...text import tr
from ..widgets import column, icon_button, row


class OverflowRow(QWidget):
    """This row moves controls into a pop-up until the rest fit. Its last control takes the spare room."""

    def __init__(self, controls: Sequence[QWidget], first_to_go: Sequence[QWidget]) -> None:
        super().__init__()
        self._controls, self._first_to_go = controls, first_to_go
        self.popup = QFrame(self, Qt.WindowType.Popup, frameShape=QFrame.Shape.StyledPanel)
        self._spare = column(margin=6)
        self.popup.setLayout(self._spare)
        self.more = icon_button("dots-vertical", tr("More controls"), self._open)
        self._row = row(*controls, self.more, stretch=len(controls) - 1)
        self._row.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(self.more.sizeHint().width())
        self.more.hide()
        self._moved = 0

    def sizeHint(self) -> QSize:
        return QSize(self.minimumWidth(), super().sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        widths = [
            (it.minimumWidth() or it.sizeHint().width()) + self._row.spacing() for it in self._first_to_go
        ]
        room = self.width() - (0 if sum(widths) <= self.width() else self.more.sizeHint().width())
        moved = next((at for at in range(len(widths)) if sum(widths[at:]) <= room), len(widths))
        if moved != self._moved:
            self._moved = moved
            for control in (*self._controls, self.more):
                (self._spare if control.parent() is self.popup else self._row).removeWidget(control)
                if control in self._first_to_go[:moved]:
                    self._spare.addWidget(control)
                else:
                    self._row.addWidget(control, int(control is self._controls[-1]))
            self.more.setVisible(moved > 0)

    def _open(self) -> None:
        self.popup.adjustSize()
        self.popup.move(self.more.mapToGlobal(self.more.rect().topLeft()) - self.popup.rect().bottomLeft())
        self.popup.show()
