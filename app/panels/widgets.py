"""Small pieces that several panels use."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, SignalInstance
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent, QPalette, QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ..text import tooltip
from ..theme import icon, theme


class PanelWidget(QWidget):
    """A panel does no work while it is hidden, and catches up when it is shown."""

    def __init__(self) -> None:
        super().__init__()
        self._updates: list[Callable[[], None]] = []
        self._stale: set[Callable[[], None]] = set()

    @property
    def is_seen(self) -> bool:
        """A tab that is behind another counts as visible: Qt only moves it out of the window."""
        return self.isVisible() and self.mapTo(self.window(), self.rect().bottomRight()).x() >= 0

    def follow(self, update: Callable[[], None], *signals: SignalInstance) -> None:
        """Call `update` on first showing, and after each of `signals`. Updates catch up in this order."""

        def on_signal() -> None:
            if self.is_seen:
                self.catch_up()
                update()
            else:
                self._stale.add(update)

        self._updates.append(update)
        self._stale.add(update)
        for signal in signals:
            signal.connect(on_signal)

    def catch_up(self) -> None:
        stale, self._stale = self._stale, set()
        for update in self._updates if stale else ():
            if update in stale:
                update()

    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()


def label(text: str = "", muted: bool = False) -> QLabel:
    """Shows its text as it is, even if that looks like markup."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    if muted:
        made.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return made


def paragraph(text: str = "", muted: bool = False, selectable: bool = False) -> QLabel:
    """A `label` that wraps."""
    made = label(text, muted)
    made.setWordWrap(True)
    if selectable:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


class Notice(QFrame):
    """A notice is a message beside a coloured stripe. It starts hidden, and a subclass lays it out."""

    def __init__(self, stripe: str, behind: str = "", parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.message = paragraph()
        self.setObjectName("notice")
        self.setStyleSheet(
            f"#notice {{ background: {behind or theme.raised}; border-left: 4px solid {stripe}; }}"
        )
        self.hide()


def hint(text: str = "") -> QLabel:
    """What an empty panel says."""
    made = paragraph(text, muted=True)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    made.setMargin(12)
    return made


class EmptyHint(QObject):
    """Writes a hint across a list for as long as it shows no row."""

    def __init__(self, view: QAbstractItemView, text: str) -> None:
        super().__init__(view.viewport())
        self.text = text
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and isinstance(watched, QWidget):
            view = watched.parent()
            if isinstance(view, QAbstractItemView) and not view.indexAt(QPoint(8, 8)).isValid():
                with QPainter(watched) as painter:
                    painter.setPen(theme.muted)
                    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                    painter.drawText(watched.rect().adjusted(12, 0, -12, 0), flags, self.text)
        return False


def search_box(placeholder: str, opened: SignalInstance | None = None) -> QLineEdit:
    """With the open project's `opened`, it is cleared when another pack opens, but not by a reload."""
    box = QLineEdit(placeholderText=placeholder, clearButtonEnabled=True)
    if opened is not None:
        opened.connect(lambda again: again or box.clear())
    box.setAccessibleName(placeholder)
    box.addAction(icon("magnify", theme.muted), QLineEdit.ActionPosition.LeadingPosition)
    return box


def choice_box(name: str) -> QComboBox:
    """A long item does not widen its panel."""
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


def matches(search: str, text: str) -> bool:
    """Every word of the search is in the text, in any case and order."""
    return all(word in text.casefold() for word in search.casefold().split())


def action(
    parent: QObject,
    text: str,
    run: Callable[..., object],
    icon_name: str = "",
    keys: str = "",
    checked: bool | None = None,
) -> QAction:
    """With `checked` it is a switch, and `run` is given its new state."""
    made = QAction(text, parent)
    if icon_name:
        made.setIcon(icon(icon_name))
    if keys:
        made.setShortcut(QKeySequence(keys))
        made.setToolTip(
            f"{made.toolTip()}  ({made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
        )
    made.setCheckable(checked is not None)
    made.setIconVisibleInMenu(checked is None)  # it would take the place of the tick
    made.setChecked(bool(checked))
    made.triggered.connect(lambda: run() if checked is None else run(made.isChecked()))
    return made


def text_button(text: str, run: Callable[[], object], tip: str = "") -> QPushButton:
    """In a dialog, Enter does not press it."""
    button = QPushButton(text, autoDefault=False)
    button.setToolTip(tooltip(tip))
    button.clicked.connect(lambda: run())
    return button


def bring_up(dialog: QWidget) -> None:
    """Not modal, so that the window stays usable."""
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()


def icon_button(icon_name: str, name: str, run: Callable[[], object]) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setIcon(icon(icon_name, theme.muted))
    button.setToolTip(tooltip(name))
    button.setAccessibleName(name)
    button.clicked.connect(lambda: run())
    return button


def row(*parts: QWidget | QBoxLayout | None, stretch: int | None = None, margin: int = 0) -> QHBoxLayout:
    """None is a gap that grows. `stretch` is the index of a part that does."""
    layout = QHBoxLayout()
    _fill(layout, parts, stretch, margin)
    return layout


def column(*parts: QWidget | QBoxLayout | None, stretch: int | None = None, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, stretch, margin)
    return layout


def _fill(
    layout: QBoxLayout, parts: tuple[QWidget | QBoxLayout | None, ...], stretch: int | None, margin: int
) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(4)
    for index, part in enumerate(parts):
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, int(index == stretch))
        else:
            layout.addLayout(part, int(index == stretch))


class ElidedLabel(QLabel):
    """Shows one line of plain text, and shortens it where there is no room."""

    def __init__(self, text: str = "", where: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle) -> None:
        super().__init__(text)
        self._where = where
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), self._where, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)
