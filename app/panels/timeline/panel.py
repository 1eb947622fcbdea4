"""Puts the transport controls beside the ruler."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QComboBox, QToolBar

from ....engine.runtime.tick import STEPS_PER_SECOND
from ...text import tr
from ...workspace import Workspace
from ..transport import Transport
from ..widgets import PanelWidget, column, label, row
from .marks import mark_rows
from .ruler import OPEN_ENDED_SPAN, Ruler

SPEEDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0)


class Panel(PanelWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._playhead = workspace, workspace.playhead
        self.ruler = Ruler(self._playhead)
        self.buttons = QToolBar(iconSize=QSize(20, 20))
        self.buttons.addActions(Transport.of(workspace).actions)
        self.speed = QComboBox()
        self.speed.setAccessibleName(tr("Playback speed"))
        self.speed.setToolTip(tr("Playback speed"))
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.addItems([f"{speed:.0%}" for speed in SPEEDS])
        self.clock = label()
        self.clock.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setLayout(
            column(row(self.buttons, self.speed, None, self.clock), self.ruler, stretch=1, margin=4)
        )

        stage = workspace.stage
        self.speed.activated.connect(lambda place: self._playhead.set_speed(SPEEDS[place]))
        self.follow(self._show_new_run, self._playhead.restaged)
        self.follow(self._show_mode, self._playhead.mode_changed)
        self.follow(self._show_time, self._playhead.moved)
        self.follow(
            self._show_marks, stage.frame_changed, workspace.inputs.changed, self.ruler.sigXRangeChanged
        )

    def sizeHint(self) -> QSize:
        return QSize(600, 130)

    def _show_new_run(self) -> None:
        self.ruler.show_span(*self._playhead.loop_range if self._playhead.looping else (0.0, OPEN_ENDED_SPAN))

    def _show_mode(self) -> None:
        self.ruler.show_loop()
        with QSignalBlocker(self.speed):
            self.speed.setCurrentText(f"{self._playhead.speed:.0%}")

    def _show_time(self) -> None:
        self.ruler.show_playhead()
        frame = round(self._playhead.step_time * STEPS_PER_SECOND)
        self.clock.setText(
            tr("{seconds:7.3f} s   frame {frame:<5}", seconds=self._playhead.time, frame=frame)
        )

    def _show_marks(self) -> None:
        stage = self._workspace.stage
        self.ruler.show_marks(
            mark_rows(stage.preview, stage.frame, self._workspace.inputs.pins, self.ruler.span)
        )
