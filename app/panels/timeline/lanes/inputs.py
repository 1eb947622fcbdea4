"""A lane for each pinned input, with its keys."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from .....engine.runtime.inputs import action_behind, spelt_value
from .....engine.scene import Pins, PinValue
from ....text import tr
from ....theme import theme
from ....workspace.inspection import InputRef
from ...naming import ACTION_TITLES, brief_name
from ..drawing import Area, PlottedCurve, draw_marks, draw_text, fill_to, limits, tinted
from .lane import KeyLane, Lane, LaneSource, number

_NARROWEST_LABEL = 34


def lanes(source: LaneSource) -> Iterator[Lane]:
    inputs = source.workspace.inputs
    for name in (pins := inputs.pins):
        lane = InputLane(name, pins, float(source.excerpt.times[-1]) + 1)
        lane.remove = partial(inputs.reset, name)
        yield lane


class InputLane(KeyLane):
    """This lane shows the keys of one pinned input."""

    icon, hue = "tune-variant", "pinned"

    def __init__(self, name: str, pins: Pins, until: float) -> None:
        super().__init__(("input", name), brief_name(name), name)
        self.name, self.keys, self.subject = name, pins[name], InputRef(name)
        self._pins, self._until = pins, max(until, self.keys[-1].time)

    def paint(self, painter: QPainter, area: Area) -> None:
        rect, (curve,) = area.rect, self.curves()
        low, high = limits(curve.values, np.array([0.0, 1.0]))
        level = float(area.y(0.0, low, high))
        fill_to(
            painter, area.x(curve.times), area.y(curve.values, low, high), level, tinted(theme.pinned, 60)
        )
        xs = area.x(self.stops()).tolist()
        for key, x, next_x in zip(self.keys, xs, [*xs[1:], rect.right()], strict=True):
            left = max(x, rect.left())
            if next_x - left > _NARROWEST_LABEL and key.value is not None:
                room = QRectF(left, rect.top(), next_x - left, rect.height())
                if not isinstance(key.value, float):
                    painter.fillRect(room.adjusted(0, 3, 0, -3), tinted(theme.pinned, 35))
                draw_text(painter, room.adjusted(9, 0, -6, 0), self._shown(key.value), theme.text)
        draw_marks(painter, xs, rect.center().y(), theme.pinned, size=5.5)

    def reading(self, time: float) -> str:
        return self._shown(key.value) if (key := self._pins.key_at(self.name, time)) else ""

    def describe(self, time: float, slack: float) -> Sequence[str]:
        if (at := self.key_near(time, slack)) is None:
            return [*super().describe(time, slack), tr("Double-click to add a key.")]
        value = self.reading(at) or tr("let go")
        lines = [f"{at:.3f} s  {self.title} = {value}"]
        if (key := self._pins.key_at(self.name, at)) and action_behind(self.name, key.value):
            lines.append(spelt_value(key.value))
        return [*lines, tr("Drag to move it, double-click to change it.")]

    def stops(self) -> Sequence[float]:
        return [key.time for key in self.keys]

    def curves(self) -> Sequence[PlottedCurve]:
        values = [key.value if isinstance(key.value, float | int) else np.nan for key in self.keys]
        times = np.repeat([*self.stops(), self._until], 2)[1:-1]
        return [
            PlottedCurve(self.title, theme.pinned, times, np.repeat(np.array(values, float), 2), self.stops())
        ]

    def _shown(self, value: PinValue) -> str:
        if action := action_behind(self.name, value):
            return tr(ACTION_TITLES[action])
        return number(value) if isinstance(value, float) else spelt_value(value)
