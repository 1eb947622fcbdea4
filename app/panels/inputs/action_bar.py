"""The buttons above the inputs, each of which sets several of them."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from ....engine.runtime import DYING_TIME, IS_HURT
from ....engine.runtime.inputs import InputAction, actions_for
from ...text import marked, tooltip, tr
from ...theme import theme
from ...workspace import Workspace
from ..naming import ACTION_TITLES, short_name
from ..widgets import column, row

_MOST_COLUMNS, _WIDEST_BUTTON = 7, 110
_EXPLANATIONS = {"idle": marked("Stand still and look ahead"), "look": marked("Look at the camera")}


class ActionBar(QWidget):
    """Each button of this bar sets the inputs of one action, such as walking or attacking."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._actions: list[InputAction] = []
        self.buttons: dict[str, QToolButton] = {}
        self._lines = row(), row()
        self.setLayout(layout := column(*self._lines))
        for it in (layout, *self._lines):
            it.setSpacing(2)
        self.setStyleSheet(
            f"QToolButton:checked {{ background: {theme.selected}; color: palette(highlighted-text);"
            " border: none; border-radius: 2px; }"
        )

    def list_actions(self) -> None:
        for button in self.buttons.values():
            for line in self._lines:
                line.removeWidget(button)
            button.hide()
            button.deleteLater()
        self._actions = actions_for(self._input_names())
        self.buttons = {action.name: self._button(action) for action in self._actions}
        count = len(self.buttons)
        columns = count if count <= _MOST_COLUMNS else math.ceil(count / 2)
        for place, button in enumerate(self.buttons.values()):
            words = button.fontMetrics().horizontalAdvance(f" {button.text()} ")
            self._lines[place // columns].addWidget(button, words)
        self.setVisible(bool(self.buttons))

    def show_those_in_force(self) -> None:
        pins, time = self._workspace.inputs.pins, self._workspace.playhead.time
        for action in self._actions:
            self.buttons[action.name].setChecked(action.is_in_force(pins, time))

    def _input_names(self) -> set[str]:
        """The game neither reddens a projectile nor tips it over."""
        stage = self._workspace.stage
        names = {control.name for control in stage.controls}
        behaviour = stage.preview.program.entity_facts.behaviour if stage.preview else None
        is_projectile = behaviour is not None and "minecraft:projectile" in behaviour.components
        return names - {DYING_TIME, IS_HURT} if is_projectile else names

    def _button(self, action: InputAction) -> QToolButton:
        button = QToolButton()
        button.setText(tr(ACTION_TITLES[action.name]))
        button.setCheckable(True)
        button.setMaximumWidth(_WIDEST_BUTTON)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        names = ", ".join(dict.fromkeys(short_name(step.name) for step in action.steps))
        explanation = tr(_EXPLANATIONS.get(action.name, ""))
        button.setToolTip(tooltip(explanation, names and tr("Sets {names}", names=names)))
        button.clicked.connect(partial(self._perform, action))
        return button

    def _perform(self, action: InputAction, *_: object) -> None:
        inputs, playhead = self._workspace.inputs, self._workspace.playhead
        # In a running loop the playhead is anywhere, and the action would take up only the rest of each pass.
        start = playhead.loop_range[0] if playhead.playing and playhead.looping else playhead.step_time
        inputs.replace(action.performed(inputs.pins, start, self._workspace.view.camera.viewpoint()))
        self.show_those_in_force()
