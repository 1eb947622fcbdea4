"""What the subject holds and wears, who holds it, and from where it is seen."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QGridLayout,
    QPushButton,
    QRadioButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from ...engine.formats import Kind
from ...engine.project import WIDE
from ...engine.runtime import HOLDER, Preview
from ...engine.runtime.client import Program
from ...engine.runtime.inputs import FIRST_PERSON_SWITCH
from ...engine.scene import HANDS, INSTANT, ActorSpec, ItemKey
from ..text import literal, marked, tooltip, tr
from ..theme import icon, theme
from ..workspace import Workspace
from .item_list import NameBox, item_icon
from .opening import ask_for_skin
from .widgets import PanelWidget, choice_box, column, hint, icon_button, label, row

_SLOT_TITLES = {
    "main_hand": marked("Main hand"),
    "off_hand": marked("Off hand"),
    "head": marked("Head"),
    "chest": marked("Chest"),
    "legs": marked("Legs"),
    "feet": marked("Feet"),
    "body": marked("Animal armour"),
}
_TWO_COLUMNS_LETTERS = 60


class Panel(PanelWidget):
    """Edits the subject's items, skin and holder, and switches to first person."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._stage = workspace, workspace.stage
        self._skin: Path | None = None
        self.third_person = QRadioButton(tr("Third person"))
        self.first_person = QRadioButton(tr("First person"))
        self.holder = NameBox(tr("Holder"), tr("Automatic"))
        self.slot, self.arms = choice_box(tr("Slot")), choice_box(tr("Arms"))
        for slot, title in {None: marked("Automatic"), **_SLOT_TITLES}.items():
            self.slot.addItem(tr(title), slot)
        for slim, title in ((None, tr("As the skin has them")), (False, tr("Wide")), (True, tr("Slim"))):
            self.arms.addItem(title, slim)
        self.items = {slot: NameBox(tr(title), tr("Nothing")) for slot, title in _SLOT_TITLES.items()}
        self.keys = {
            slot: icon_button(
                "rhombus-outline",
                tr("{slot}: add or remove a key at the playhead", slot=tr(title)),
                partial(self._toggle_key, slot),
            )
            for slot, title in _SLOT_TITLES.items()
        }
        self._shown: dict[str, tuple[str, bool, bool]] = {}
        """By slot: its item, whether it has keys, and whether one is at the playhead."""
        self.skin = QPushButton()
        self.skin.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clear_skin = icon_button("restore", tr("Use its own skin"), lambda: self.wear_skin(None))
        views = row(self.third_person, self.first_person, None)
        views.setSpacing(12)

        self._form = QGridLayout(content := QWidget())
        self._form.setContentsMargins(4, 0, 4, 0)
        self._form.setVerticalSpacing(3)
        self._views, self._columns = _as_widget(views), 0
        fields = {tr(_SLOT_TITLES[slot]): (box, self.keys[slot]) for slot, box in self.items.items()}
        fields |= {tr("Holder"): (self.holder,), tr("Slot"): (self.slot,)}
        fields |= {tr("Skin"): (self.skin, self.clear_skin), tr("Arms"): (self.arms,)}
        self._fields = [(label(title), _as_widget(row(*parts, stretch=0))) for title, parts in fields.items()]
        self._arrange(1)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(content)
        self._note = hint()
        self._note.setMargin(4)
        self.setLayout(column(self._scroll, self._note, stretch=0, margin=4))

        self.holder.chosen.connect(self._dress)
        for choice in (self.slot, self.arms):
            choice.activated.connect(self._dress)
        for slot, box in self.items.items():
            box.chosen.connect(partial(self._equip, slot))
        self.skin.clicked.connect(lambda: ask_for_skin(self, self.wear_skin, self._skin))
        self.first_person.clicked.connect(lambda: self._see(first_person=True))
        self.third_person.clicked.connect(lambda: self._see(first_person=False))
        self.follow(self._list_choices, workspace.loaded.opened)
        self.follow(self._show_outfit, self._stage.shown, self._stage.refused, workspace.loaded.opened)
        self.follow(self._show_items, workspace.inputs.changed, workspace.playhead.moved)
        self.follow(self._show_note, self._stage.frame_changed)
        self.follow(self._show_view, workspace.view.changed, self._stage.shown)

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= _TWO_COLUMNS_LETTERS * self.fontMetrics().averageCharWidth()
        is_low = self.height() < len(self._fields) * self.holder.sizeHint().height()
        self._arrange(2 if is_wide and is_low else 1)

    def _arrange(self, columns: int) -> None:
        """Two columns show more in a low panel. One has more room for names, and the hands on top."""
        form = self._form
        if columns == self._columns:
            return
        self._columns = columns
        while form.takeAt(0):
            pass
        form.addWidget(self._views, 0, 0, 1, 2 * columns)
        place = 0
        for title, field in self._fields:
            span = 1 if field.findChild(NameBox) else columns  # The words of the others need a whole row.
            line, left = 1 + place // columns, place % columns * 2
            form.addWidget(title, line, left)
            form.addWidget(field, line, left + 1, 1, 2 * span - 1)
            place += span
        form.setColumnStretch(1, 1)
        form.setColumnStretch(3, columns - 1)
        form.setRowStretch(len(self._fields) + 1, 1)

    def wear_skin(self, skin: Path | None) -> None:
        self._skin = skin
        self._dress()

    def _list_choices(self) -> None:
        project = self._workspace.loaded.project
        if project is None:
            return
        items, icon_of = project.items.listed(), cache(partial(item_icon, project))
        for slot, box in self.items.items():
            fitting = HANDS if slot in HANDS else (slot,)
            # Anything can go anywhere, but what is made for the slot comes first.
            box.offer(
                {it.id: it.name for it in sorted(items, key=lambda it: it.slot not in fitting)}, icon_of
            )
        entities = sorted(
            it.id for it in project.library.entries(Kind.ENTITY, project.library.stack.all).values()
        )
        self.holder.offer({it: project.items.names.of("entity", it) for it in entities})

    def _show_outfit(self) -> None:
        choice, preview = self._stage.actor, self._stage.preview
        if choice is None or preview is None or choice.kind in ("particle", "block"):
            self._scroll.hide()
            self._say(tr("Pick an entity, an attachable or a model."))
            return
        outfit, program, wearer = choice.outfit, preview.program, _wearer(preview)
        self._scroll.show()
        self._skin = outfit.skin
        self.skin.setText(literal(outfit.skin.name) if outfit.skin else tr("Choose an image…"))
        self.skin.setToolTip(tooltip(str(outfit.skin or "")))
        self.clear_skin.setEnabled(outfit.skin is not None)
        self.slot.setCurrentIndex(max(self.slot.findData(outfit.slot), 0))
        self.arms.setCurrentIndex((None, False, True).index(outfit.slim))
        for slot, box in self.items.items():
            for field in (box, self.keys[slot]):
                field.setEnabled(slot != program.item_slot)
        for box in (self.holder, self.slot):
            box.setEnabled(choice.kind == "attachable")
        self.holder.show_identifier(outfit.holder or "")
        self.holder.line.setPlaceholderText(tr("Automatic"))
        self.slot.setItemText(0, tr("Automatic"))
        self._shown.clear()
        self._show_items()
        if program.item_slot:
            self.holder.line.setPlaceholderText(self.holder.label_of(wearer.entity.id))
            if outfit.slot is None:
                self.slot.setItemText(0, tr("Automatic: {slot}", slot=tr(_SLOT_TITLES[program.item_slot])))
        self.arms.setEnabled(any(it.target == WIDE for it in wearer.entity.geometries.values()))
        for view in (self.third_person, self.first_person):
            view.setEnabled(FIRST_PERSON_SWITCH in preview.inputs.by_name)

    def _show_note(self) -> None:
        frame, preview = self._stage.frame, self._stage.preview
        if frame is None or preview is None or self._scroll.isHidden():
            return
        program, items = preview.program, frame.actors[frame.own.holder or frame.addressed].items
        for slot, box in self.items.items():  # what its equipment table or a command has given it
            box.line.setPlaceholderText(box.label_of(items[slot].id) if slot in items else tr("Nothing"))
        worn = {it.item_slot for it in preview.programs}
        if unseen := ", ".join(it.id for slot, it in items.items() if slot not in worn and not it.model):
            self._say(tr("Sensed by its queries, but not drawn: {items}", items=unseen))
        elif program.item_slot == "off_hand" and not any(bone.binding for bone in program.geometry.bones):
            self._say(tr("No bone of its geometry has a binding, so it does not follow the slot."))
        else:
            self._say("")

    def _say(self, note: str) -> None:
        self._note.setText(note)
        self._note.setVisible(bool(note))

    def _show_view(self) -> None:
        (self.first_person if self._workspace.view.is_first_person else self.third_person).setChecked(True)

    def _see(self, first_person: bool) -> None:
        """Only one actor at a time is seen through."""
        inputs = self._workspace.inputs
        spec = inputs.edits.current
        for actor in spec.actors:
            value = 1.0 if first_person and actor.name == inputs.actor.name else None
            spec = spec.changed(actor.name, pins=actor.pins.held(FIRST_PERSON_SWITCH, value))
        self._workspace.show(spec)
        inputs.remember()

    def _dress(self) -> None:
        if (choice := self._stage.actor) is not None:
            holder = self.holder.identifier or None
            changes = {"skin": self._skin, "slim": self.arms.currentData(), "slot": self.slot.currentData()}
            if (outfit := replace(choice.outfit, holder=holder, **changes)) != choice.outfit:
                self._workspace.inputs.edit(outfit=outfit)

    def _show_items(self) -> None:
        """Those at the playhead. A box is left alone until its item changes, as the user may be typing."""
        actor, time = self._workspace.inputs.actor, self._workspace.playhead.step_time
        items = actor.outfit_at(time).items
        for slot, box in self.items.items():
            times = [key.time for key in actor.item_keys if key.slot == slot]
            now = items.get(slot, ""), bool(times), any(abs(it - time) <= INSTANT for it in times)
            if self._shown.get(slot) != now:
                self._shown[slot] = item, has_keys, is_on_key = now
                box.show_identifier(item)
                shape = "rhombus" if is_on_key else "rhombus-outline"
                self.keys[slot].setIcon(icon(shape, theme.pinned if has_keys else theme.muted))

    def _equip(self, slot: str) -> None:
        """Changes the key in force, or with none what it starts with. While recording, it makes a key."""
        inputs, time = self._workspace.inputs, self._workspace.playhead.step_time
        actor, item = inputs.actor, self.items[slot].identifier or None
        if slot not in self._shown or (item or "") == self._shown[slot][0]:
            return
        passed = [key.time for key in actor.item_keys if key.slot == slot and key.time <= time + INSTANT]
        if inputs.armed or passed:
            at = time if inputs.armed else passed[-1]
            inputs.edit(item_keys=(*_other_keys(actor, slot, at), ItemKey(at, slot, item)))
        else:
            inputs.edit(outfit=actor.outfit.with_item(slot, item))

    def _toggle_key(self, slot: str) -> None:
        """It pauses, so that the item that is chosen next belongs to the new key."""
        inputs, time = self._workspace.inputs, self._workspace.playhead.step_time
        actor = inputs.actor
        self._workspace.playhead.pause_at(time)
        keys, added = (
            _other_keys(actor, slot, time),
            ItemKey(time, slot, actor.outfit_at(time).items.get(slot)),
        )
        inputs.edit(item_keys=keys if keys != actor.item_keys else (*keys, added))


def _other_keys(actor: ActorSpec, slot: str, time: float) -> tuple[ItemKey, ...]:
    return tuple(key for key in actor.item_keys if key.slot != slot or abs(key.time - time) > INSTANT)


def _as_widget(layout: QBoxLayout) -> QWidget:
    (widget := QWidget()).setLayout(layout)
    return widget


def _wearer(preview: Preview) -> Program:
    return next((it.program for it in preview.parts if it.key == HOLDER), preview.program)
