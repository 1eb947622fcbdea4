"""Working the window without a mouse: the order of Tab, a ring round the focus, and who gets Space."""

from collections.abc import Iterator
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QFileDialog,
    QFrame,
    QMenu,
    QScrollArea,
    QWidget,
)
from shiboken6 import isValid

from ..theme import theme

_Key, _Event = Qt.Key, QEvent.Type


class Keyboard(QObject):
    """A control that was reached by Tab has a ring, and gets Space, Home and End if it has a use for them.

    After a click those keys stay with playback, so that ticking a box never takes Space away.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._is_leading = window, False
        self._ring: QFrame | None = None
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._follow)

    def enter(self, part: QWidget) -> None:
        """Give the focus to its first control."""
        if stops := tab_stops(part):
            self._lead_to(stops[0], Qt.FocusReason.TabFocusReason)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Only the control with the focus is watched: a filter on the application would slow every event."""
        kind = event.type()
        if kind == _Event.Resize and self._ring and isinstance(watched, QWidget):
            self._ring.setGeometry(watched.rect())
        elif kind == _Event.MouseButtonPress:
            self._is_leading = False
            self._show_ring(None)
        elif isinstance(event, QKeyEvent) and isinstance(watched, QWidget):
            if event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier:
                return False
            if kind == _Event.ShortcutOverride and self._is_leading and _has_use_for(watched, event.key()):
                event.accept()
                return True
            if kind == _Event.KeyPress and event.key() in (_Key.Key_Tab, _Key.Key_Backtab):
                return self._move_on(watched, bool(event.modifiers()) or event.key() == _Key.Key_Backtab)
        return False

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is not None and isValid(old):
            old.removeEventFilter(self)
        if QApplication.mouseButtons():
            self._is_leading = False
        is_ours = new is not None and self._owns(new)
        if new is not None and is_ours:
            new.installEventFilter(self)
        self._show_ring(new if is_ours and self._is_leading else None)

    def _owns(self, widget: QWidget) -> bool:
        top = widget.window()
        if isinstance(top, QFileDialog | QMenu) or top.windowType() == Qt.WindowType.Popup:
            return False
        while top is not self._window and (above := top.parentWidget()):
            top = above.window()
        return top is self._window

    def _move_on(self, start: QWidget, is_back: bool) -> bool:
        """Qt's own order is that of creation, and leads through panels that lie behind other tabs."""
        stops = tab_stops(start.window(), including=start)
        if start not in stops:
            return False
        reason = Qt.FocusReason.BacktabFocusReason if is_back else Qt.FocusReason.TabFocusReason
        self._lead_to(stops[(stops.index(start) + (-1 if is_back else 1)) % len(stops)], reason)
        return True

    def _lead_to(self, control: QWidget, reason: Qt.FocusReason) -> None:
        self._is_leading = True
        control.setFocus(reason)
        self._show_ring(control)
        above = control.parentWidget()
        while above is not None and not above.isWindow():
            if isinstance(above, QScrollArea):
                above.ensureWidgetVisible(control, 0, 16)
            above = above.parentWidget()

    def _show_ring(self, control: QWidget | None) -> None:
        if self._ring is not None and isValid(self._ring):
            self._ring.hide()
            self._ring.deleteLater()
        self._ring = None
        if control is not None:
            self._ring = ring = QFrame(control)
            ring.setObjectName("ring")
            ring.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            ring.setStyleSheet(f"#ring {{ border: 2px solid {theme.pinned}; border-radius: 3px; }}")
            ring.setGeometry(control.rect())
            ring.show()


def tab_stops(part: QWidget, including: QWidget | None = None) -> list[QWidget]:
    """The controls in it that Tab visits, in reading order."""
    stops = (it for it in _shown_in(part) if it is including or _is_stop(it))
    return list(dict.fromkeys(_focused_for(it) for it in stops))


def _is_stop(widget: QWidget) -> bool:
    takes_tab = bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)
    return takes_tab and not isinstance(widget, QScrollArea) and _focused_for(widget).isVisible()


def _focused_for(widget: QWidget) -> QWidget:
    proxy = widget.focusProxy()
    return widget if proxy is None else _focused_for(proxy)


def _shown_in(parent: QWidget) -> Iterator[QWidget]:
    children = [
        it
        for it in parent.children()
        if isinstance(it, QWidget) and it.isVisible() and it.isEnabled() and not it.isWindow()
    ]
    # Qt moves a panel that is behind another tab out of the window.
    for child in _reading_order([it for it in children if it.geometry().right() >= 0]):
        yield child
        yield from _shown_in(child)


def _reading_order(widgets: list[QWidget]) -> list[QWidget]:
    """Cut into rows where a gap runs right across, or else into columns, and so on."""
    for span in (lambda it: (it.y(), it.height()), lambda it: (it.x(), it.width())):
        bands: list[list[QWidget]] = []
        end = 0
        for widget in sorted(widgets, key=span):
            start, length = span(widget)
            if not bands or start >= end:
                bands.append([])
                end = start
            bands[-1].append(widget)
            end = max(end, start + length)
        if len(bands) > 1:
            return [it for band in bands for it in _reading_order(band)]
    return widgets


def _has_use_for(control: QWidget, key: int) -> bool:
    if key in (_Key.Key_Home, _Key.Key_End):
        return isinstance(control, QAbstractItemView | QAbstractSlider | QComboBox)
    if key == _Key.Key_Space and isinstance(control, QAbstractItemView):
        return control.currentIndex().data(Qt.ItemDataRole.CheckStateRole) is not None
    return key == _Key.Key_Space and isinstance(control, QAbstractButton | QComboBox)
