"""The list of inputs, under the one slider that makes a mob walk."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QScrollArea, QToolButton, QWidget

from ....engine.molang import to_python
from ....engine.runtime.frame import Frame
from ....engine.runtime.inputs.controls import WALKING_SPEED, Control
from ....engine.runtime.inputs.discovery import Role
from ....engine.runtime.layers import clip_layers
from ....engine.runtime.tick import STEP
from ...text import tr
from ...workspace import Workspace
from ..widgets import PanelWidget, column, hint, label, matches, row, search_box
from .input_row import InputRow

_SECTIONS = (
    ("Queries and variables", (Role.SENSED, Role.OPTIONAL)),
    ("Set once by initialize", (Role.INITIALISED,)),
    ("Simulated and computed", (Role.SIMULATED, Role.COMPUTED)),
)


class Panel(PanelWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._stage, self._inputs = workspace.stage, workspace.inputs
        self.rows: dict[str, InputRow] = {}
        self._controls: Sequence[Control] | None = None
        self._sections: list[tuple[QLabel, list[InputRow]]] = []
        self.search = search_box(tr("Search inputs"))
        self.reset_all = QToolButton()
        self.reset_all.setText(tr("Reset all"))
        self._walking = column()
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self._walking, row(self.search, self.reset_all), self._scroll, margin=4))

        self.search.textChanged.connect(self._filter)
        self.reset_all.clicked.connect(self._inputs.reset_all)
        self.follow(self._list_inputs, self._stage.shown)
        self.follow(self._show_values, self._stage.frame_changed, self._inputs.changed)

    def _list_inputs(self) -> None:
        if self._stage.controls == self._controls:
            return
        self._controls = controls = self._stage.controls
        if walking := self.rows.get(WALKING_SPEED):
            walking.setParent(None)
            walking.deleteLater()
        self.rows, self._sections = {}, []
        for control in controls:
            title = tr("Walk speed (blocks/s)") if control.name == WALKING_SPEED else ""
            self.rows[control.name] = InputRow(control, self._inputs, title)
        if walking := self.rows.get(WALKING_SPEED):
            self._walking.addWidget(walking)

        listed = [it for it in self.rows.values() if it is not walking]
        for title, roles in _SECTIONS:
            if members := [it for it in listed if it.control.role in roles]:
                heading = label(tr(title), muted=True)
                heading.setContentsMargins(0, 8, 0, 2)
                self._sections.append((heading, members))
        parts = [part for heading, members in self._sections for part in (heading, *members)]
        content = QWidget()
        content.setLayout(column(*parts, None) if controls else column(hint(self._nothing_to_show())))
        self._scroll.setWidget(content)
        self._filter()

    def _nothing_to_show(self) -> str:
        return tr("This reads no queries or variables.") if self._stage.preview else tr("Pick a subject.")

    def _filter(self) -> None:
        for heading, members in self._sections:
            for member in members:
                member.setVisible(matches(self.search.text(), member.control.name))
            heading.setVisible(not all(member.isHidden() for member in members))

    def _show_values(self) -> None:
        values = _shown_values(self._stage.frame) if self._stage.frame else {}
        for name, input_row in self.rows.items():
            input_row.show_value(to_python(values[name]) if name in values else None)
        self.reset_all.setEnabled(bool(self._inputs.pins))


def _shown_values(frame: Frame) -> dict[str, float]:
    """The first clip's `anim_time` stands for all of them, and a whole step for the short last one."""
    first_clip = next((layer.time for layer, _ in clip_layers(frame.layers)), 0.0)
    return {**frame.values, "query.anim_time": first_clip, "query.delta_time": STEP}
