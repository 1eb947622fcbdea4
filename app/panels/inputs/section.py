"""One group of inputs, under a heading that folds it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from ....engine.runtime.inputs.controls import Control
from ...text import tr
from ...theme import icon, theme
from ..widgets import column
from .input_row import InputRow


class Section(QWidget):
    """Makes each row when it is first shown."""

    def __init__(
        self, title: str, controls: Sequence[Control], make_row: Callable[[Control], InputRow]
    ) -> None:
        super().__init__()
        self.controls, self._title, self._make_row = controls, title, make_row
        self._rows: dict[str, InputRow] = {}
        self.is_open = False
        self.heading = QToolButton(autoRaise=True)
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.heading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._body = column()
        self._body.setContentsMargins(6, 0, 0, 0)
        self._body.setSpacing(2)
        self.setLayout(column(self.heading, self._body))

    def show_only(self, wanted: set[str], changed: frozenset[str], is_open: bool) -> None:
        self.is_open = is_open
        count = sum(control.name in wanted for control in self.controls)
        pinned = sum(control.name in changed for control in self.controls)
        text = f"{self._title} ({count})"
        self.heading.setText(tr("{title}  ·  {count} changed", title=text, count=pinned) if pinned else text)
        self.heading.setIcon(icon("chevron-down" if is_open else "chevron-right", theme.muted).pixmap(32))
        ink = theme.pinned if pinned else theme.text
        style = f"QToolButton {{ color: {ink}; background: {theme.raised}; padding: 1px; }}"
        if style != self.heading.styleSheet():
            self.heading.setStyleSheet(style)
        place = 0
        for control in self.controls:
            is_shown = is_open and control.name in wanted
            if is_shown and control.name not in self._rows:
                self._rows[control.name] = self._make_row(control)
                self._body.insertWidget(place, self._rows[control.name])
            if made := self._rows.get(control.name):
                made.setVisible(is_shown)
                place += 1
        self.setVisible(count > 0)
