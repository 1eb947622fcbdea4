"""The list of inputs, under the actions and the one slider that makes a mob walk."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QScrollArea, QToolButton, QWidget

from ....engine.analysis.explain import controller_uses, states_in
from ....engine.analysis.search import InputInfluences
from ....engine.molang import to_python
from ....engine.runtime import Frame
from ....engine.runtime.client import ControllerNode, clip_layers
from ....engine.runtime.inputs import (
    WALKING_SPEED,
    Control,
    Hint,
    InputGroup,
    Widget,
    grouped,
)
from ....engine.scene import STEP
from ...text import marked, tooltip, tr
from ...workspace import Workspace
from ...workspace.inspection import InputRef
from ..naming import short_name
from ..widgets import PanelWidget, column, hint, matches, row, search_box
from .action_bar import ActionBar
from .input_row import InputRow, Section

_TITLES = {
    InputGroup.OWN: marked("The pack's own"),
    InputGroup.PROPERTIES: marked("Properties"),
    InputGroup.APPEARANCE: marked("Appearance"),
    InputGroup.MOVEMENT: marked("Movement"),
    InputGroup.STATE: marked("State"),
    InputGroup.LOOK: marked("Look"),
    InputGroup.ITEMS: marked("Items"),
    InputGroup.VIEW: marked("First person and menus"),
    InputGroup.INITIALISED: marked("Set once by initialize"),
    InputGroup.AUTOMATIC: marked("Simulated and computed"),
}
EXITS, WEIGHTS = "exits", "weights"
_DECIDING = {
    EXITS: (marked("Can change a state now"), marked("The exits of the current states read these.")),
    WEIGHTS: (marked("Can start or stop a clip"), marked("The weights of what may play now read these.")),
}
"""The sections above the groups, with their tooltips. An input that is in one of them leaves its group."""
_NARROWEST = 310
"""Pixels, below which a slider squeezes out its number."""
_FARTHEST = 1e6
"""Of the ends that a placeholder may give a slider."""
_MOST_UNFOLDED = 24
"""Rows. Groups start open, in order, while they fit in this."""


class Panel(PanelWidget):
    """The Inputs panel lists all that the addressed actor senses, each with a control."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setMinimumWidth(_NARROWEST)
        self._workspace, self._stage, self._inputs = workspace, workspace.stage, workspace.inputs
        self.rows: dict[str, InputRow] = {}
        """Those that have been shown so far."""
        self.sections: dict[InputGroup | str, Section] = {}
        self._controls: Sequence[Control] | None = None
        self._opened_by_hand: dict[InputGroup | str, bool] = {}
        self._changed: frozenset[str] = frozenset()
        self._unfolded: set[str] = set()
        """The inputs that show even in a folded group: those that are pinned or selected, or just were."""
        self._influences: InputInfluences | None = None
        self._states: Mapping[ControllerNode, int] | None = None
        self._deciding: dict[str, str] = {}
        """For each input that is above the groups, its section, in the order shown."""
        self._hints: dict[str, Hint] = {}
        self.action_bar = ActionBar(workspace)
        self.search = search_box(tr("Search inputs"), workspace.loaded.opened)
        self.changed_only, self.reset_all = QToolButton(), QToolButton()
        self.changed_only.setText(tr("Changed"))
        self.changed_only.setToolTip(tooltip(tr("Show only the inputs that are pinned")))
        self.changed_only.setCheckable(True)
        self.reset_all.setText(tr("Reset all"))
        self._walking, self._nothing = column(), hint()
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        filters = row(self.search, self.changed_only, self.reset_all)
        parts = self.action_bar, self._walking, filters, self._nothing, self._scroll
        self.setLayout(column(*parts, stretch=4, margin=4))

        self.search.textChanged.connect(self._filter)
        self.changed_only.toggled.connect(self._filter)
        self.reset_all.clicked.connect(lambda: self._inputs.reset_all())
        self._scroll.verticalScrollBar().valueChanged.connect(self._show_values)
        self._scroll.verticalScrollBar().rangeChanged.connect(self._show_values)
        self.follow(self._list_inputs, self._stage.shown)
        self.follow(self._show_changes, self._inputs.changed)
        self.follow(self._follow_states, self._stage.frame_changed)
        self.follow(self._show_values, self._stage.frame_changed)
        self.follow(self._sort_afresh, workspace.playhead.mode_changed)
        self.follow(self._reveal_selection, workspace.inspection.selected)

    def leaveEvent(self, event: QEvent) -> None:
        # Qt also sends this while a widget under the pointer is being replaced, when the rows are half made.
        QTimer.singleShot(0, self, self._sort_afresh)

    def _list_inputs(self) -> None:
        self._hints = dict(self._inputs.hints)
        controls = [_as_hinted(it, self._hints.get(it.name)) for it in self._stage.controls]
        self._influences, self._states = self._stage.preview and InputInfluences(self._stage.preview), None
        if controls == self._controls:
            return
        self._controls, self._deciding, self._unfolded = controls, {}, set()
        if walking := self.rows.get(WALKING_SPEED):
            walking.setParent(None)
            walking.deleteLater()
        self.rows = {}
        self.action_bar.list_actions()
        if speed := next((it for it in controls if it.name == WALKING_SPEED), None):
            self._walking.addWidget(self._row_of(speed, tr("Walk speed (blocks/s)")))

        self.sections = {key: Section(tr(title), tr(about)) for key, (title, about) in _DECIDING.items()}
        self.sections |= {group: Section(tr(_TITLES[group])) for group in grouped(controls)}
        for key, section in self.sections.items():
            section.heading.clicked.connect(partial(self._fold, key))
        content = QWidget()
        content.setLayout(column(*self.sections.values(), None))
        self._scroll.setWidget(content)
        self._filter()

    def _row_of(self, control: Control, title: str = "") -> InputRow:
        """Each is made when it is first shown."""
        if control.name not in self.rows:
            self.rows[control.name] = made = InputRow(control, self._inputs, title)
            made.name_clicked.connect(partial(self._workspace.inspection.select, InputRef(control.name)))
            made.show_selected(self._workspace.inspection.latest == InputRef(control.name))
        return self.rows[control.name]

    def _fold(self, key: InputGroup | str, *_: object) -> None:
        self._opened_by_hand[key] = not self.sections[key].is_open
        self._filter()

    def _members(self) -> dict[InputGroup | str, list[Control]]:
        controls = {it.name: it for it in self._controls or () if it.name != WALKING_SPEED}
        members: dict[InputGroup | str, list[Control]] = {key: [] for key in self.sections}
        for name, key in self._deciding.items():
            members[key] += [controls.pop(name)] if name in controls else []
        return members | grouped(controls.values())

    @property
    def _is_in_use(self) -> bool:
        """The pointer is over the rows, or the user is typing in one, so none may move."""
        focus = QApplication.focusWidget()
        is_typing = isinstance(focus, QLineEdit | QAbstractSpinBox) and self._scroll.isAncestorOf(focus)
        return self._scroll.underMouse() or is_typing

    def _sort_afresh(self) -> None:
        self._states = None
        self._follow_states()

    def _follow_states(self) -> None:
        """During play an input only ever moves up, so that states which come and go shuffle nothing."""
        preview, frame = self._stage.preview, self._stage.frame
        if (
            preview is None
            or frame is None
            or self._influences is None
            or self._stage.is_frame_ahead
            or (self._deciding and self._is_in_use)
        ):
            return
        if (states := states_in(frame, controller_uses(preview))) == self._states:
            return
        self._states, found = states, self._influences.deciding(states)
        groups = grouped(self._controls or ())
        is_crowded = (
            sum(len(it) for key, it in groups.items() if key is not InputGroup.AUTOMATIC) > _MOST_UNFOLDED
        )
        now = dict.fromkeys(found.exits, EXITS) | dict.fromkeys(found.weights if is_crowded else (), WEIGHTS)
        is_playing = self._workspace.playhead.playing
        before = self._deciding.items()
        kept = {
            name: key
            for name, key in before
            if now.get(name) == key or (is_playing and now.get(name) != EXITS)
        }
        deciding = kept | {name: key for name, key in now.items() if name not in kept}
        if deciding != self._deciding or not self._unfolded <= self._changed:
            self._deciding, self._unfolded = deciding, set()
            self._filter()

    def _reveal_selection(self) -> None:
        latest = self._workspace.inspection.latest
        name = latest.name if isinstance(latest, InputRef) else None
        if name and any(it.name == name for it in self._controls or ()):
            if not matches(self.search.text(), f"{name} {short_name(name)}"):
                self.search.clear()
            self._filter()
            if name in self.rows and name != WALKING_SPEED:
                QTimer.singleShot(
                    0, self.rows[name], partial(self._scroll.ensureWidgetVisible, self.rows[name], 0, 0)
                )
        for own, input_row in self.rows.items():
            input_row.show_selected(own == name)

    def _filter(self) -> None:
        """What a filter finds is shown even in a folded group."""
        search, changed_only = self.search.text().strip(), self.changed_only.isChecked()
        self._changed, latest = frozenset(self._inputs.pins), self._workspace.inspection.latest
        self._unfolded |= self._changed | ({latest.name} if isinstance(latest, InputRef) else set())
        names = (control.name for control in self._controls or ())
        wanted = {
            name
            for name in names
            if matches(search, f"{name} {short_name(name)}") and (name in self._changed or not changed_only)
        }
        room = _MOST_UNFOLDED
        for key, members in self._members().items():
            fits = key == EXITS or (key is not InputGroup.AUTOMATIC and len(members) <= room)
            room -= len(members) * fits
            is_open = self._opened_by_hand.get(key, fits) or bool(search) or changed_only
            found = [it for it in members if it.name in wanted]
            rows = [self._row_of(it) for it in found if is_open or it.name in self._unfolded]
            self.sections[key].show_rows(
                rows, len(found), sum(it.name in self._changed for it in members), is_open
            )
        if content := self._scroll.widget():
            # Qt makes room only later, and would paint the new rows squeezed into the old height once.
            content.resize(content.width(), max(content.height(), content.sizeHint().height()))
        self._nothing.setText(self._why_nothing_shows())
        self._nothing.setVisible(not wanted)
        self._show_rows(
            [it for it in self.rows.values() if not it.isHidden() or it.control.name == WALKING_SPEED]
        )

    def _why_nothing_shows(self) -> str:
        if not self._controls:
            return tr("This reads no queries or variables.") if self._stage.preview else tr("Pick a subject.")
        return tr("No input matches.") if self.search.text().strip() else tr("No input has been changed.")

    def _show_changes(self) -> None:
        if self._hints != self._inputs.hints:
            self._list_inputs()
        if self._changed != frozenset(self._inputs.pins):
            self._filter()
        else:
            self._show_values()

    def _show_values(self) -> None:
        self._show_rows([it for it in self.rows.values() if not it.visibleRegion().isEmpty()])

    def _show_rows(self, rows: list[InputRow]) -> None:
        values = _shown_values(self._stage.frame) if self._stage.frame else {}
        for input_row in rows:
            name = input_row.control.name
            input_row.show_value(to_python(values[name]) if name in values else None)
        self.reset_all.setEnabled(bool(self._inputs.pins))
        self.action_bar.show_those_in_force()


def _as_hinted(control: Control, asked: Hint | None) -> Control:
    """The control that a pasted placeholder asks for."""
    if asked is None:
        return control
    if asked.kind != "slider":
        return replace(control, widget=Widget.SWITCH, low=0.0, high=1.0)
    low = control.low if asked.low is None else asked.low
    high = max(control.high, low + 1) if asked.high is None else asked.high
    fits = -_FARTHEST < low < high - 1 / _FARTHEST < _FARTHEST
    widget = Widget.INTEGER if asked.step == 1 else Widget.NUMBER
    return replace(control, widget=widget, low=low, high=high) if fits else control


def _shown_values(frame: Frame) -> dict[str, float]:
    """The first clip's `anim_time` stands for all of them, and a whole step for the short last one."""
    first_clip = next((layer.time for layer, _ in clip_layers(frame.layers)), 0.0)
    return {**frame.values, "query.anim_time": first_clip, "query.delta_time": STEP}
