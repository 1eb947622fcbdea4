"""The user's pins for each subject, and what moving a control means at the playhead."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from ...engine.molang import Expression, compile_expression
from ...engine.runtime.inputs.controls import WALKING_SPEED
from ...engine.runtime.inputs.pins import Formula, Key, Pins, PinValue
from .playhead import Playhead
from .stage import Stage

PULSE = 0.1
"""Seconds of the run, not of the wall clock."""
STROLL = 2.5
"""Blocks per second, for a clip that only moves when its entity walks."""

_DISTANCES = frozenset(("query.modified_distance_moved", "query.walk_distance"))


class InputEditor(QObject):
    changed = Signal()

    def __init__(self, stage: Stage, playhead: Playhead, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._stage, self._playhead = stage, playhead
        self._by_subject: dict[tuple[str, str], Pins] = {}

    @property
    def pins(self) -> Pins:
        """The user's own, for the subject being shown."""
        choice = self._stage.choice
        return self._by_subject.get(choice.who, Pins()) if choice else Pins()

    def key_in_force(self, name: str) -> Key | None:
        return self.pins.key_at(name, self._playhead.time)

    def change(self, name: str, value: PinValue) -> None:
        """During unlooped play this happens now, as in the game. Otherwise it edits the value in force."""
        playhead = self._playhead
        if playhead.playing and not playhead.looping:
            time = playhead.step_time
        else:
            time = key.time if (key := self.key_in_force(name)) else 0.0
        self.replace(self.pins.keyed(name, time, value))

    def change_to_expression(self, name: str, text: str) -> None:
        """Raises `MolangError`."""
        compile_expression(text)
        self.change(name, Formula(text))

    def pulse(self, name: str) -> None:
        """Make an input true for a moment, from the playhead."""
        start = self._playhead.step_time
        after = self.pins.key_at(name, start + PULSE)
        self.replace(self.pins.keyed(name, start, 1.0).keyed(name, start + PULSE, after and after.value))

    def reset(self, name: str) -> None:
        self.replace(self.pins.held(name, None))

    def reset_all(self) -> None:
        self.replace(Pins())

    def replace(self, pins: Pins) -> None:
        if self._stage.choice is not None:
            self._by_subject[self._stage.choice.who] = pins
            self.apply()

    def apply(self) -> None:
        """Hand the subject's pins to the preview on stage."""
        pins = self.pins
        if self._needs_a_walk() and WALKING_SPEED not in pins:
            pins = pins.held(WALKING_SPEED, STROLL)
        self._stage.set_pins(pins)
        self.changed.emit()

    def _needs_a_walk(self) -> bool:
        preview = self._stage.preview
        if preview is None or preview.clip is None:
            return False
        return not _DISTANCES.isdisjoint(
            _read_by(preview.clip.expressions(), preview.program.entity.pre_animation)
        )


def _read_by(expressions: Iterable[Expression], scripts: Iterable[Expression]) -> set[str]:
    """What some expressions read, and what the scripts that feed them read."""
    readers = [shape.facts for shape in {expression.shape for expression in expressions}]
    variables = {name for facts in readers for name in facts.reads}
    readers += (script.facts for script in scripts if not variables.isdisjoint(script.facts.writes))
    return {name for facts in readers for name in facts.queries}
