"""Changing a value where it is shown. The run follows each keystroke that leaves a valid value."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from ....engine.diagnostics import Source
from ....engine.project import Change, json_text, typed_value
from ...text import tr
from ...theme import theme
from ...workspace import Workspace

_NUMBER = re.compile(r"(?:(?:^|(?<=[^\w)\s]))\s*-)?(?<![\w.])\d+(?:\.\d+)?")
"""A minus belongs to it only where it cannot be a subtraction."""
_NOTCH = 120
_LOOKALIKES = str.maketrans("\N{IDEOGRAPHIC FULL STOP}\N{MINUS SIGN}", ".-")


class EditableValue(NamedTuple):
    """An editable value can be changed in the cell that shows it."""

    value: Any
    mistake: Callable[[Any], str | None]
    """Says why a typed value will not do."""
    change: Callable[[Any, bool], None]
    """Is given the value, and whether it goes on with the last edit."""


def trial_field(
    workspace: Workspace,
    source: Source,
    value: Any,
    changes: Callable[[Any], Sequence[Change]] | None = None,
    takes_molang: bool = True,
) -> EditableValue | None:
    """`changes` gives the JSON to try for a value, if more than that at `source`. None with no file."""
    trials, written = workspace.trials, changes or (lambda it: [(source, it)])

    def mistake(new: Any) -> str | None:
        if isinstance(value, list) and not (isinstance(new, list) and len(new) == len(value)):
            return tr("This takes a list of {count}.", count=len(value))
        items = new if isinstance(new, list) else [new]
        if isinstance(value, bool) and not takes_molang and not isinstance(new, bool):
            return tr("This takes true or false.")
        if _is_numeric(value) and not all(isinstance(it, float | str) for it in items):
            return tr("This takes numbers.")
        if not takes_molang and any(isinstance(it, str) for it in items) != isinstance(value, str):
            return tr("This takes text.") if isinstance(value, str) else tr("This takes no text or Molang.")
        return trials.mistake(written(new))

    def change(new: Any, continues: bool) -> None:
        trials.change(written(new), continues)

    return EditableValue(value, mistake, change) if trials.can_try(source) else None


def pin_field(workspace: Workspace, name: str, value: float) -> EditableValue:
    """For a variable, which no file gives a value of its own."""

    def change(new: Any, continues: bool) -> None:
        workspace.inputs.change(name, float(new), continues)

    def mistake(new: Any) -> str | None:
        return None if isinstance(new, float | bool) else tr("This takes no text or Molang.")

    return EditableValue(round(value, 4), mistake, change)


def _is_numeric(value: Any) -> bool:
    return all(isinstance(it, float) for it in (value if isinstance(value, list) else [value]))


def text_of(value: Any) -> str:
    """As one types it, on one line and without quotes."""
    if isinstance(value, str):
        return re.sub(r"\s*\n\s*", " ", value)
    return "" if value is None else json_text(value)


def stepped(text: str, cursor: int, steps: Decimal) -> tuple[str, int] | None:
    """With the number nearest the cursor moved by steps of its last digit, and where that number now ends."""
    found = min(
        _NUMBER.finditer(text), key=lambda it: max(it.start() - cursor, cursor - it.end()), default=None
    )
    if found is None:
        return None
    old = Decimal(written := found[0].lstrip())
    digit = Decimal(1).scaleb(-len(written.partition(".")[2]))
    start = text[: found.end() - len(written)] + f"{old + steps * digit + 0:f}"
    return start + text[found.end() :], len(start)


class FieldEditor(QLineEdit):
    """This lies over the cell that is being changed. Esc, or leaving it unfinished, undoes the change."""

    judged = Signal(str)
    """Carries what is wrong with the text, or nothing."""
    ended = Signal(int)
    """Carries 1 after Tab and -1 after Shift+Tab, which go on to a neighbouring cell."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.field: EditableValue | None = None
        self.value: Any = None
        """What the field has come to, also once the editor has closed."""
        self._workspace = workspace
        self._edits = workspace.inputs.edits
        self._mistake, self._turned = "", 0
        self.setAccessibleName(tr("Value to try"))
        self.hide()
        self.textEdited.connect(self._try)

    def begin(self, field: EditableValue) -> None:
        self.field, self._edits = field, self._workspace.inputs.edits
        self.value = field.value
        self.setText(text_of(field.value))
        self._judge("")
        self.show()
        self.setFocus()
        self.installEventFilter(self)  # The last filter comes first, and the window has one for Tab.
        if not isinstance(field.value, str):
            self.selectAll()

    def end(self, keeps: bool = True, onward: int = 0) -> None:
        if (field := self.field) is None:
            return
        self.field = None
        if self._mistake or not keeps:
            self.value = field.value
            self._workspace.inputs.go_to(self._edits)
        self._judge("")
        if self.hasFocus() and (parent := self.parentWidget()):
            parent.setFocus()
        self.hide()
        self.ended.emit(onward)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _OWN_KEYS:
            if event.type() == QEvent.Type.ShortcutOverride:
                event.accept()
            elif event.type() == QEvent.Type.KeyPress:
                self._on_key(event)
            return True
        return False

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._turned += event.angleDelta().y() or event.angleDelta().x()
        if notches := int(self._turned / _NOTCH):
            self._turned -= notches * _NOTCH
            self._step(notches, event.modifiers())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.end()

    def _on_key(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._step(1 if key == Qt.Key.Key_Up else -1, event.modifiers())
        elif key == Qt.Key.Key_Escape:
            self.end(keeps=False)
        elif not self._mistake:
            self.end(onward=(key == Qt.Key.Key_Tab) - (key == Qt.Key.Key_Backtab))

    def _step(self, count: int, modifiers: Qt.KeyboardModifier) -> None:
        is_coarse = modifiers & Qt.KeyboardModifier.ShiftModifier
        is_fine = modifiers & Qt.KeyboardModifier.ControlModifier
        steps = Decimal(count) * (10 if is_coarse else Decimal("0.1") if is_fine else 1)
        if moved := stepped(self.text() or "0", self.cursorPosition(), steps):
            self.setText(moved[0])
            self.setCursorPosition(moved[1])
            self._try()

    def _try(self) -> None:
        if (field := self.field) is None:
            return
        # A Chinese keyboard gives full-width digits and commas, which belong only inside Molang's strings.
        parts = enumerate(self.text().split("'"))
        text = "'".join(
            it if at % 2 else unicodedata.normalize("NFKC", it).translate(_LOOKALIKES) for at, it in parts
        )
        if isinstance(field.value, list) and "[" not in text and "]" not in text:
            text = f"[{text}]"
        try:
            value = typed_value(text)
        except ValueError as error:
            self._judge(str(error))
            return
        self._judge(field.mistake(value) or "")
        if not self._mistake:
            self.value = value
            field.change(value, self._workspace.inputs.edits.undoable != self._edits.undoable)

    def _judge(self, mistake: str) -> None:
        self._mistake = mistake
        style = f"padding: 0; border: 1px solid {theme.error if mistake else theme.accent};"
        if style != self.styleSheet():
            self.setStyleSheet(style)
        self.judged.emit(mistake)


_OWN_KEYS = frozenset(
    getattr(Qt.Key, f"Key_{it}") for it in ("Up", "Down", "Escape", "Return", "Enter", "Tab", "Backtab")
)
