"""The pane that says why, for the chosen state or arrow at the playhead."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from ....engine.analysis.explain import Blend, OnEntering, explain
from ....engine.analysis.search import Obstacle, StateTarget, Way
from ...text import tooltip, tr
from ...theme import icon, theme
from ...workspace import Workspace
from ...workspace.state_search import SearchOutcome
from ..linked_text import LinkedText, TextLine, TextSpan
from ..naming import title_of
from ..widgets import ElidedLabel, column, icon_button, row
from .explanation import LinkActions, StateExplanation

_WHILE_PLAYING = 150
"""Milliseconds between explanations. Each replays a few steps, and nobody reads faster."""
_MOST_STEPS = 60


def on_entering(target: StateTarget) -> OnEntering:
    controller = target.machine.node.controller
    return OnEntering(controller.id, controller.states[target.state].name)


class Details(QWidget):
    """This pane explains the chosen state or arrow at the playhead, and offers to go there."""

    chosen = Signal(object)
    """A link or the close button asks for another `StateTarget`, or for none."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._state_search = workspace, workspace.state_search
        self._target: StateTarget | None = None
        self._outcome: SearchOutcome | None = None
        self._due = QTimer(self, singleShot=True, interval=_WHILE_PLAYING)
        self._due.timeout.connect(self._write)
        self._title = ElidedLabel()
        self.page = LinkedText()
        self.page.setAccessibleName(tr("Why"))
        self.go_button = icon_button("map-marker-path", tr("Take me there"), self._go)
        self.go_button.setText(tr("Take me there"))
        self.go_button.setToolTip(tooltip(tr("Set the inputs that lead here, and go to that moment")))
        self.go_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.loop_button = icon_button("repeat", tr("Replay this blend in a loop"), self._loop)
        self.pause_button = icon_button(
            "pause-circle-outline", tr("Pause on entering this state"), self._pause
        )
        self.pause_button.setCheckable(True)
        close = icon_button("close", tr("Close"), lambda: self.chosen.emit(None))
        heading = row(self._title, self.go_button, self.loop_button, self.pause_button, close, stretch=0)
        heading.setContentsMargins(6, 0, 2, 0)
        self.setLayout(layout := column(heading, self.page))
        layout.setSpacing(0)
        self._state_search.answered.connect(self._on_answer)
        self._state_search.worker.busy_changed.connect(self.refresh)
        workspace.inputs.changed.connect(self._forget_outcome)
        workspace.breakpoints.changed.connect(self.refresh)
        workspace.playhead.mode_changed.connect(self.refresh)

    def show_target(self, target: StateTarget | None) -> None:
        if target != self._target:
            self._target, self._outcome = target, None
            self.page.verticalScrollBar().setValue(0)
        self._write()

    def refresh(self) -> None:
        if self._target is None or not self._workspace.playhead.playing:
            self._write()
        elif not self._due.isActive():
            self._due.start()

    def _write(self) -> None:
        self._due.stop()
        stage, target = self._workspace.stage, self._target
        if target is None or stage.preview is None or stage.frame is None or not self.isVisible():
            return
        machine, states = target.machine, target.machine.node.controller.states
        if machine.part not in stage.preview.parts:
            return  # another subject has arrived, and the panel is about to hear of it
        names = (states[at].name for at in (target.left, target.state) if at is not None)
        self._title.setText(f"{title_of(machine)}: {' → '.join(names)}")
        pauses = on_entering(target) in self._workspace.breakpoints.all
        self.pause_button.setChecked(pauses)
        self.pause_button.setIcon(icon("pause-circle-outline", theme.error if pauses else theme.muted))
        self.loop_button.setVisible(target.left is not None)

        time = stage.frame.time
        if not stage.settled and not stage.preview.fork().catch_up(time, _MOST_STEPS):
            return  # the stage is replaying in slices, and its frame will call again
        links = LinkActions(
            seek=self._workspace.playhead.pause_at,
            choose=self.chosen.emit,
            open=self._workspace.source_wanted.emit,
            force=lambda: self._state_search.go_to(target, forced=True),
            release=self._state_search.release,
        )
        story = StateExplanation(target, links)
        why = explain(stage.preview, machine, target.state if target.left is None else target.left, time)
        self.page.write([*self._news(story), *story.lines(why, time)])

    def _news(self, story: StateExplanation) -> list[TextLine]:
        if self._state_search.worker.busy:
            return [TextLine([TextSpan(tr("Looking for a way…"), theme.muted)])]
        match self._outcome and self._outcome.result:
            case Way() as way:
                return list(story.way(way))
            case Obstacle() as obstacle:
                return list(story.obstacle(obstacle))
            case Blend(start, seconds) if self._workspace.playhead.looping:
                if seconds:
                    text = tr(
                        "Looping the {seconds:g} s blend at {start:.2f} s.", seconds=seconds, start=start
                    )
                else:
                    text = tr("Looping the cut at {start:.2f} s: it has no blend_transition.", start=start)
                return [TextLine([TextSpan(text, theme.muted)])]
        return []

    def _on_answer(self, outcome: SearchOutcome) -> None:
        if outcome.target == self._target:
            self._outcome = outcome
            self.page.verticalScrollBar().setValue(0)
            self.refresh()

    def _forget_outcome(self) -> None:
        self._outcome = None

    def _go(self) -> None:
        if self._target:
            self._state_search.go_to(self._target)

    def _loop(self) -> None:
        if self._target:
            self._state_search.loop_blend(self._target)

    def _pause(self) -> None:
        if self._target:
            self._workspace.breakpoints.switch(on_entering(self._target), self.pause_button.isChecked())
