"""Previous and next among the looks of the subject."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ....engine.runtime.inputs.variants import Variants
from ...text import tooltip, tr
from ...workspace import Workspace
from ..widgets import ElidedLabel, icon_button, row


class VariantStepper(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._variants: Variants | None = None
        self._shown: int | None = None
        self.previous = icon_button("chevron-left", tr("Previous variant"), lambda: self._step(-1))
        self.next = icon_button("chevron-right", tr("Next variant"), lambda: self._step(1))
        self.caption = ElidedLabel()
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(row(self.previous, self.caption, self.next, stretch=1))

    def find_variants(self) -> None:
        stage = self._workspace.stage
        found = stage.preview and Variants(stage.preview, stage.controls)
        self._variants, self._shown = found if found and found.axes else None, None
        self.setVisible(self._variants is not None)
        self.show_place()

    def show_place(self) -> None:
        if (variants := self._variants) is None:
            return
        place = variants.place(self._workspace.inputs.pins, self._workspace.playhead.time)
        if place != self._shown:
            self._shown = place
            self.caption.setText(tr("Variant {place} of {count}", place=place + 1, count=variants.count))
            lines = (
                f"{name} = {value if isinstance(value, str) else format(value, 'g')}"
                for name, value in variants.values_at(place).items()
            )
            self.caption.setToolTip(tooltip(*lines))

    def _step(self, direction: int) -> None:
        if self._variants is not None:
            inputs = self._workspace.inputs
            inputs.replace(self._variants.stepped(inputs.pins, self._workspace.playhead.time, direction))
