"""One input: its name, its control or its Molang expression, and a reset."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QSizePolicy, QToolButton, QWidget

from ....engine.language import translated
from ....engine.molang import MolangError
from ....engine.runtime.inputs import Control, Widget
from ....engine.scene import Formula
from ...text import tooltip, tr
from ...theme import icon, theme
from ...workspace.input_editor import InputEditor
from ..naming import short_name
from ..widgets import ElidedLabel, column, icon_button, paragraph, row
from .editors import editor_for

_LONGEST_BESIDE = 40


class InputRow(QWidget):
    """A row shows one input's name and value, with the control that pins it."""

    name_clicked = Signal()

    def __init__(self, control: Control, inputs: InputEditor, title: str = "") -> None:
        super().__init__()
        self.control, self._inputs = control, inputs
        self._shown: tuple[object, ...] = ()
        self._name = (
            ElidedLabel(title, Qt.TextElideMode.ElideRight)
            if title
            else WrappedName(short_name(control.name))
        )
        self._name.setToolTip(tooltip(control.name, translated(control.description)))
        self.editor = editor_for(control)
        self.molang_button = icon_button(
            "function-variant", tr("Pin to a Molang expression"), self._open_formula
        )
        self.reset_button = icon_button("restore", tr("Reset"), self._reset)
        self.formula = QLineEdit(placeholderText=tr("Molang, such as math.sin(q.life_time * 90)"))
        self.formula.setAccessibleName(tr("Expression for {name}", name=control.name))
        self._error = paragraph()
        _colour(self._error, theme.error)

        # Beside its control, a long name would wrap into a tall and narrow block.
        above = [self._name] if len(short_name(control.name)) > _LONGEST_BESIDE and not title else []
        line = row(None if above else self._name, self.editor, self.molang_button, self.reset_button)
        line.setStretch(0, 10 if title else 1)
        if control.widget is Widget.SWITCH:
            self.pulse_button = icon_button(
                "flash-outline", tr("Switch on for a moment"), lambda: inputs.pulse(control.name)
            )
            self.pulse_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            line.insertWidget(2, self.pulse_button)
        else:
            self.editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            line.setStretch(1, 1)
        if title:  # it has room for itself in bold, and gives way before the number does
            (bold := self.font()).setBold(True)
            self._name.setMaximumWidth(QFontMetrics(bold).horizontalAdvance(title) + 1)
            self.editor.setMinimumWidth(self.editor.minimumSizeHint().width())
        self.setLayout(column(*above, line, self.formula, self._error))
        self.formula.hide()
        self._error.hide()
        for button in (self.molang_button, self.reset_button):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        self.editor.edited.connect(lambda value: inputs.change(control.name, value))
        self.formula.returnPressed.connect(self._pin_formula)

    def show_value(self, live: float | str | None) -> None:
        """`live` is its value in the frame on screen, if it has one."""
        name = self.control.name
        key = self._inputs.key_in_force(name)
        pinned = key.value if key else None
        value = pinned if isinstance(pinned, float | str) else self.control.idle if live is None else live
        formula = pinned if isinstance(pinned, Formula) else None
        before, self._shown = self._shown, (value, name in self._inputs.pins, formula)
        if before[:1] != self._shown[:1]:
            self.editor.show_value(value)
        if before[1:] != self._shown[1:]:
            self._show_pin(name in self._inputs.pins, formula)

    def show_selected(self, is_selected: bool) -> None:
        self.setBackgroundRole(QPalette.ColorRole.Button if is_selected else QPalette.ColorRole.Window)
        self.setAutoFillBackground(is_selected)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.name_clicked.emit()

    def _show_pin(self, is_pinned: bool, formula: Formula | None) -> None:
        font = self._name.font()
        font.setBold(is_pinned)
        self._name.setFont(font)
        _colour(self._name, theme.pinned if is_pinned else theme.text)
        self.reset_button.setEnabled(is_pinned)
        if not self.formula.hasFocus():
            self.formula.setText(formula.text if formula else "")
            self.formula.setVisible(formula is not None)
            self._error.hide()

    def _open_formula(self) -> None:
        self.formula.setVisible(self.formula.isHidden() or bool(self._shown and self._shown[2]))
        self.formula.setFocus()
        self._error.hide()

    def _pin_formula(self) -> None:
        if not self.formula.text().strip():
            self._reset()
            return
        try:
            self._inputs.change_to_expression(self.control.name, self.formula.text())
        except MolangError as error:
            self._error.setText(str(error))
            self._error.show()
            self.formula.setCursorPosition(error.column - 1)
        else:
            self._error.hide()
            self.formula.clearFocus()

    def _reset(self) -> None:
        self.formula.clearFocus()
        self._inputs.reset(self.control.name)
        self._show_pin(False, None)


def _colour(widget: QWidget, colour: str) -> None:
    palette = widget.palette()
    palette.setColor(QPalette.ColorRole.WindowText, QColor(colour))
    widget.setPalette(palette)


_BREAK = "\N{ZERO WIDTH SPACE}"


class WrappedName(QLabel):
    """This label wraps a long name, since names differ at their ends, and shortens only a word too wide."""

    def __init__(self, name: str) -> None:
        words = re.split(r"(?<=[_(:])|(?<=\w\w\.)", name)
        super().__init__(_BREAK.join(words))
        self._words = words
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        wrapping = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        wrapping.setHeightForWidth(True)
        self.setSizePolicy(wrapping)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self._fit()

    def _fit(self) -> None:
        metrics, middle = self.fontMetrics(), Qt.TextElideMode.ElideMiddle
        self.setText(_BREAK.join(metrics.elidedText(word, middle, self.width()) for word in self._words))


class Section(QWidget):
    """A section is a folding group of inputs. Folded, it still shows those that are pinned."""

    def __init__(self, title: str, about: str = "") -> None:
        super().__init__()
        self._title = title
        self._rows: Sequence[InputRow] = ()
        self.is_open = False
        self.heading = QToolButton(autoRaise=True)
        self.heading.setToolTip(tooltip(about))
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.heading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._body = column()
        self._body.setContentsMargins(6, 0, 0, 0)
        self._body.setSpacing(2)
        self.setLayout(column(self.heading, self._body))

    def show_rows(self, rows: Sequence[InputRow], count: int, pinned: int, is_open: bool) -> None:
        """`count` includes those that are folded away. A row may come from another section."""
        self.is_open = is_open
        text = f"{self._title} ({count})"
        self.heading.setText(tr("{title}  ·  {count} changed", title=text, count=pinned) if pinned else text)
        self.heading.setIcon(icon("chevron-down" if is_open else "chevron-right", theme.muted).pixmap(32))
        ink = theme.pinned if pinned else theme.text
        style = f"QToolButton {{ color: {ink}; background: {theme.raised}; padding: 1px; }}"
        if style != self.heading.styleSheet():
            self.heading.setStyleSheet(style)
        for old in self._rows:
            if old not in rows and old.parent() is self:
                self._body.removeWidget(old)
                old.hide()
        for place, input_row in enumerate(rows):
            if self._body.indexOf(input_row) != place:
                self._body.removeWidget(input_row)
                self._body.insertWidget(place, input_row)
                input_row.show()
        self._rows = rows
        self.setVisible(count > 0)
