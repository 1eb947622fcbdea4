"""The user's edits of the scene: what moving a control means at the playhead, undo, and plots."""

import math
from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from ...engine.molang import NEWEST, Rules, compile_expression
from ...engine.runtime.inputs import Hint, Skipped, read_placeholders, recorded
from ...engine.scene import SUBJECT, ActorSpec, CommandKey, Formula, Key, Pins, PinValue, SceneSpec
from ..scenario_files import InputsOwner, remember_pins
from .drafts import Drafts, Edits
from .playhead import Playhead
from .stage import Stage

PULSE = 0.1
"""Seconds of the run, not of the wall clock."""


class _Drag(QObject):
    """Knows which edits belong to one press of the mouse, so that no control has to say so."""

    ended = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_on = False

    def goes_on(self) -> bool:
        """Call it for each edit. True for all but the first of a drag."""
        was_on = self.is_on
        self._set(bool(QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton))
        return was_on and self.is_on

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonRelease:
            self._set(False)
            self.ended.emit()
        return False

    def _set(self, is_on: bool) -> None:
        if is_on != self.is_on and (application := QGuiApplication.instance()):
            self.is_on = is_on
            if is_on:
                application.installEventFilter(self)
            else:
                application.removeEventFilter(self)


class InputEditor(QObject):
    """The input editor changes the keys of the addressed actor, and takes any edit of the scene back."""

    changed = Signal()
    armed_changed = Signal()
    recalled_accepted = Signal()

    def __init__(
        self,
        stage: Stage,
        playhead: Playhead,
        drafts: Drafts,
        show: Callable[[SceneSpec, bool], None],
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._stage, self._playhead, self._drafts, self._show = stage, playhead, drafts, show
        self.armed = False
        """Every change becomes a key at the playhead, also while paused or looping."""
        self._unsaved: dict[InputsOwner, Pins] = {}
        self._saving = QTimer(self, singleShot=True, interval=0)  # so the new picture comes before the disk
        self._saving.timeout.connect(self.save)
        self._drag = _Drag(self)
        self._drag.ended.connect(self.remember)
        self._recorded_until = 0.0
        stage.shown.connect(self._on_shown)
        stage.edited.connect(self.changed)

    @property
    def edits(self) -> Edits:
        return self._drafts.shown.edits

    @property
    def actor(self) -> ActorSpec:
        """The addressed one, with the user's own keys."""
        spec, name = self.edits.current, self._stage.actor and self._stage.actor.name
        return next((it for it in spec.actors if it.name == name), spec.subject) if name else ActorSpec()

    @property
    def pins(self) -> Pins:
        return self.actor.pins

    @property
    def pins_in_effect(self) -> Pins:
        """With the walk that a lone clip may need, or the height of an effect."""
        return self._stage.preview.actor.pins if self._stage.preview else self.pins

    @property
    def recalled(self) -> list[str]:
        """The inputs that came back from before a restart, until the user next changes any."""
        pins = self.pins if self.actor.name == SUBJECT else Pins()
        return [name for name, keys in self._drafts.shown.recalled.items() if pins.get(name) == keys]

    @property
    def hints(self) -> dict[str, Hint]:
        return self._drafts.shown.hints

    def accept_recalled(self) -> None:
        """They are no longer a surprise."""
        if self._drafts.shown.recalled:
            self._drafts.shown.recalled = Pins()
            self.recalled_accepted.emit()

    def set_armed(self, armed: bool) -> None:
        self.armed = armed
        self.armed_changed.emit()

    def key_in_force(self, name: str) -> Key | None:
        return self.pins.key_at(name, self._playhead.time)

    def change(self, name: str, value: PinValue, continues: bool = False) -> None:
        """During unlooped play this happens now, as in the game. Otherwise it edits the value in force."""
        playhead = self._playhead
        if self.armed or (playhead.playing and not playhead.looping):
            since = self._recorded_until if self._drag.is_on else playhead.step_time
            self._recorded_until = playhead.step_time
            self.edit(continues, pins=recorded(self.pins, name, since, playhead.step_time, value))
        else:
            time = key.time if (key := self.key_in_force(name)) else 0.0
            self._recorded_until = math.inf
            self.edit(continues, pins=self.pins.keyed(name, time, value))

    @property
    def rules(self) -> Rules:
        """For the Molang that the user types."""
        return preview.rules if (preview := self._stage.preview) else NEWEST

    def change_to_expression(self, name: str, text: str) -> None:
        """Raises `MolangError`."""
        compile_expression(text, self.rules)
        self.change(name, Formula(text))

    def pulse(self, name: str) -> None:
        """Make an input true for a moment, from the playhead."""
        start = self._playhead.step_time
        end = start + ((hint.seconds if (hint := self.hints.get(name)) else None) or PULSE)
        after = self.pins.key_at(name, end)
        self.replace(recorded(self.pins.keyed(name, start, 1.0), name, start, end, after and after.value))

    def fire(self, command: str, actor: str | None = None) -> None:
        """Runs a command at the playhead, as the addressed actor or another, and plays on unless recording.

        A clip that plays alone gives way to the whole entity.
        """
        if self._stage.actor is None:
            return
        spec, playhead = self.edits.current, self._playhead
        own = spec.actor(actor) if actor else self.actor
        is_alone = own.animation is not None and own.kind == "entity"
        time = 0.0 if is_alone and own.name == SUBJECT else playhead.step_time  # That starts a new run.
        commands = (*own.commands, CommandKey(time, command))
        self._show(
            spec.changed(own.name, commands=commands, animation=None if is_alone else own.animation), False
        )
        playhead.set_playing(playhead.playing or not self.armed)

    def paste_placeholders(self, text: str) -> tuple[int, tuple[Skipped, ...]]:
        """Blockbench's text. Returns how many inputs it set, and the lines that could not be read."""
        read = read_placeholders(text)
        pasted = read.pins_for(self._stage.preview.inputs) if self._stage.preview else Pins()
        self.hints.update(read.hints)
        self.replace(self.pins | pasted)
        return len(pasted), read.skipped

    def reset(self, name: str) -> None:
        self.replace(self.pins.held(name, None))

    def reset_all(self) -> None:
        self.replace(Pins())

    def replace(self, pins: Pins) -> None:
        self.edit(pins=pins)

    def edit(self, continues: bool = False, /, **changes: object) -> None:
        """Replaces fields of the addressed actor. All that one drag of the mouse changes is undone as one."""
        spec = self.edits.current.changed(self.actor.name, **changes)
        if self._stage.actor is None or spec == self.edits.current:
            self.changed.emit()
            return
        self._show(spec, self._drag.goes_on() or continues)
        if not self._drag.is_on:
            self.remember()

    def undo(self) -> None:
        self.go_to(self.edits.undone())

    def redo(self) -> None:
        self.go_to(self.edits.redone())

    def save(self) -> None:
        """Write what must come back after a restart, if any of it is still waiting."""
        while self._unsaved:
            remember_pins(*self._unsaved.popitem())

    def go_to(self, edits: Edits) -> None:
        """Puts the scene and its history back as they were."""
        if edits is not self.edits:
            self._drafts.edit(self._drafts.shown, edits)
            self._show(edits.current, False)
            self.remember()

    def _on_shown(self) -> None:
        if (preview := self._stage.preview) and (text := preview.program.geometry.placeholders):
            self.hints.update(read_placeholders(text).hints)
        self.changed.emit()

    def remember(self) -> None:
        """Has the subject's pins come back after a restart."""
        if owner := self._drafts.shown.owner:
            self._unsaved[owner] = self.edits.current.subject.pins
            self._saving.start()
            self.accept_recalled()


class Plots(QObject):
    """Plots are the curves that the user has asked to see for the subject on stage."""

    changed = Signal()

    def __init__(self, drafts: Drafts, parent: QObject) -> None:
        super().__init__(parent)
        self._drafts = drafts

    @property
    def texts(self) -> tuple[str, ...]:
        """Molang, or channels such as `head.rotation`."""
        return self._drafts.shown.plots

    def add(self, text: str) -> None:
        self.replace([text.strip(), *self.texts])

    def remove(self, text: str) -> None:
        self.replace(other for other in self.texts if other != text)

    def replace(self, texts: Iterable[str]) -> None:
        self._drafts.shown.plots = tuple(dict.fromkeys(texts))
        self.changed.emit()
