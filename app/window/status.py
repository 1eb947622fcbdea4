"""The status bar, and the banner that says why something could not be done."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import (
    QMainWindow,
    QProgressBar,
    QSizePolicy,
    QSlider,
    QStatusBar,
    QToolButton,
    QWidget,
)

from ...engine.diagnostics import count_causes
from ..panels.widgets import Notice, icon_button, label, row
from ..text import tooltip, tr
from ..theme import icon, theme
from ..workspace import Workspace
from ..workspace.view import ViewState

_PROGRESS_MILLISECONDS = 250
"""Each change of the bar composes the whole window again, which would delay the picture after a save."""


def tell(window: QMainWindow, text: str, seconds: int = 6) -> None:
    """For a while, in its status bar."""
    window.statusBar().showMessage(text, 1000 * seconds)


class Banner(Notice):
    """The banner above the viewport says why something could not be done."""

    def __init__(self) -> None:
        super().__init__(theme.error, theme.alarm)
        self.setLayout(row(self.message, icon_button("close", tr("Dismiss"), self.hide), stretch=0, margin=6))
        self._just_said = QTimer(self, singleShot=True, interval=0)
        self._lasts = False

    def say(self, message: str, lasts: bool = False) -> None:
        """One that `lasts` is no answer to a request, so a later request does not outdate it."""
        self.message.setText(message)
        self._lasts = lasts
        self._just_said.start()
        self.show()

    def outdate(self) -> None:
        """Another scene is asked for. What was said in the same breath is about that scene, and stays."""
        if not self._lasts and not self._just_said.isActive():
            self.hide()


class StatusBar(QStatusBar):
    """The status bar shows the work under way, the platform, the vanilla pack and the count of problems."""

    def __init__(
        self, workspace: Workspace, show_panel: Callable[[str], None], choose_vanilla: Callable[[], None]
    ) -> None:
        super().__init__(sizeGripEnabled=False)
        self._loaded, self._stage = workspace.loaded, workspace.stage
        self._doing = label(muted=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedSize(140, 8)
        self.platform, self.vanilla, self.problems = (QToolButton(autoRaise=True) for _ in range(3))
        self.platform.setToolTip(tooltip(tr("The platform whose rules it plays by. Click to change it.")))
        self.problems.setToolTip(tooltip(tr("Show the problems")))
        self.problems.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.light = LightSlider(workspace.view)
        keeps_room = self.problems.sizePolicy()
        keeps_room.setRetainSizeWhenHidden(True)
        self.problems.setSizePolicy(keeps_room)
        for widget in (self._doing, self.progress, self.light, self.platform, self.vanilla, self.problems):
            self.addPermanentWidget(widget)

        self._steps = 0, 0
        self._tick = QTimer(self, interval=_PROGRESS_MILLISECONDS)
        self._tick.timeout.connect(self._show_work)
        self.vanilla.clicked.connect(lambda: choose_vanilla())
        self.platform.clicked.connect(lambda: show_panel("platform"))
        self.problems.clicked.connect(lambda: show_panel("problems"))
        for worker in (self._loaded.loader, self._stage.builder, self._loaded.checker):
            worker.busy_changed.connect(lambda: self._note_progress(0, 0))
            worker.progressed.connect(self._note_progress)
        self._loaded.opened.connect(self._show_project)
        self._loaded.problems_changed.connect(self._show_project)
        self._show_project()

    def _show_work(self) -> None:
        jobs = (
            (self._loaded.loader, tr("Opening…")),
            (self._stage.builder, tr("Preparing…")),
            (self._loaded.checker, tr("Checking…")),
        )
        doing = next((text for worker, text in jobs if worker.busy), "")
        self._doing.setText(doing)
        self.progress.setVisible(bool(doing))
        self.progress.setRange(0, self._steps[1])
        self.progress.setValue(self._steps[0])
        if doing:
            self._tick.start()
        else:
            self._tick.stop()
        # "No problems" would be a guess until the check has ended.
        self.problems.setVisible(bool(self._loaded.problems) or not doing)

    def _note_progress(self, done: int, total: int) -> None:
        self._steps = done, total
        if not self._tick.isActive():
            self._tick.start()

    def _show_project(self) -> None:
        project, vanilla = self._loaded.project, self._loaded.vanilla
        self.platform.setText(tr(project.platform.title) if project else "")
        is_set = vanilla or (project and project.library.stack.has_vanilla)
        self.vanilla.setText(tr("Vanilla pack: set") if is_set else tr("Choose a vanilla pack…"))
        self.vanilla.setToolTip(
            tooltip(str(vanilla or tr("Packs borrow models, animations and textures from the game.")))
        )
        counts = count_causes(self._loaded.problems)
        worst = next((severity for severity in ("error", "warning") if counts[severity]), None)
        self.problems.setIcon(icon("alert", theme.of(worst)) if worst else icon("check", theme.muted))
        summary = tr(
            "Errors: {errors}   Warnings: {warnings}", errors=counts["error"], warnings=counts["warning"]
        )
        calm = tr("Notes: {count}", count=counts["note"]) if counts["note"] else tr("No problems")
        self.problems.setText(summary if worst else calm)
        self._show_work()


_DAY = 100


class LightSlider(QWidget):
    """This slider sets the viewport's light, from night to day."""

    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self._view = view
        self.slider = slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(0, _DAY)
        slider.setFixedWidth(100)
        slider.setAccessibleName(tr("Light"))
        slider.setToolTip(tooltip(tr("From night to day. What glows does not dim.")))
        self.night = icon_button("weather-night", tr("Night"), lambda: slider.setValue(0))
        self.day = icon_button("white-balance-sunny", tr("Day"), lambda: slider.setValue(_DAY))
        self.setLayout(row(label(tr("Light")), self.night, slider, self.day))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._show_light()
        slider.valueChanged.connect(lambda value: view.set_style(replace(view.style, light=value / _DAY)))
        view.changed.connect(self._show_light)

    def _show_light(self) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(self._view.style.light * _DAY))
