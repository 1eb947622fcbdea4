"""The frames that hold the panels."""

import importlib

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QDockWidget, QFrame, QWidget

from .. import panels
from ..panels import PanelSpec
from ..panels.widgets import PanelWidget, column, icon_button, label, row
from ..text import tr
from ..workspace import Workspace

_MOST_DEMANDED = 200
"""Pixels of height."""


class _Holder(QFrame):
    """This squeezes a panel whose least height could push the window off the screen."""

    def minimumSizeHint(self) -> QSize:
        least = super().minimumSizeHint()
        return QSize(least.width(), min(least.height(), _MOST_DEMANDED))


class Dock(QDockWidget):
    """A dock frames one panel, and makes it when it is first seen, so that start-up does not pay for it."""

    def __init__(self, spec: PanelSpec, workspace: Workspace) -> None:
        super().__init__(tr(spec.title))
        self.spec, self._workspace = spec, workspace
        self._panel: PanelWidget | None = None
        self._is_wanted = self._may_build = False
        self._content = column()
        self.setObjectName(spec.name)
        self.setTitleBarWidget(self._title_bar())
        self.setWidget(holder := _Holder())
        shapes = {True: QFrame.Shape.StyledPanel, False: QFrame.Shape.NoFrame}
        self.topLevelChanged.connect(lambda is_floating: holder.setFrameShape(shapes[is_floating]))
        holder.setLayout(self._content)
        self.visibilityChanged.connect(self._on_visibility)

    @property
    def panel(self) -> PanelWidget:
        if self._panel is None:
            module = importlib.import_module(f".{self.spec.name}", panels.__name__)
            self._panel = made = module.Panel(self._workspace)
            self._content.addWidget(made)
            made.show()
            return made
        return self._panel

    def allow_building(self) -> None:
        self._may_build = True
        QTimer.singleShot(0, self, self._catch_up)

    def _title_bar(self) -> QWidget:
        """Qt's own buttons can hardly be seen on a dark window. Drags still reach the dock."""
        title, close = (
            label(self.windowTitle(), muted=True),
            icon_button("close", tr("Close the panel"), self.close),
        )
        title.setIndent(6)
        close.setIconSize(QSize(12, 12))
        close.setFocusPolicy(title.focusPolicy())
        self.windowTitleChanged.connect(title.setText)
        put_back = icon_button("dock-window", tr("Put the panel back"), lambda: self.setFloating(False))
        put_back.setIconSize(close.iconSize())
        put_back.setFocusPolicy(title.focusPolicy())
        put_back.hide()
        (bar := QWidget()).setLayout(row(title, put_back, close, stretch=0, margin=1))
        # A panel that floats where it was docked would look no different.
        bar.setBackgroundRole(QPalette.ColorRole.Button)
        self.topLevelChanged.connect(bar.setAutoFillBackground)
        self.topLevelChanged.connect(put_back.setVisible)
        return bar

    def _on_visibility(self, visible: bool) -> None:
        self._is_wanted = visible
        self._catch_up()

    def _catch_up(self) -> None:
        if self._is_wanted and self._may_build:
            self.panel.catch_up()
