"""A lane for each clip that an entity has played: its weight, and a tick where a lap begins."""

from collections.abc import Collection, Hashable, Iterator, Sequence

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from .....engine.analysis.history import Column, Excerpt
from .....engine.runtime.client import ClipNode
from ....text import tr
from ....workspace.inspection import AnimationRef
from ..drawing import Area, PlottedCurve, draw_line, fill_to, tinted
from .lane import Lane, LaneSource, number

_MOST_TICKS = 150


def lanes(source: LaneSource) -> Iterator[Lane]:
    if source.preview.clip:
        return
    for playing in (it.program for it in source.preview.parts):
        played = (node for node in playing.clips if Column("weight", node) in source.excerpt.columns)
        yield from (WeightLane(node, source.excerpt) for node in played)


class WeightLane(Lane):
    """This lane shows the weight with which one clip plays."""

    icon, hue = "movie-open-outline", "mint"

    def __init__(self, node: ClipNode, excerpt: Excerpt) -> None:
        super().__init__(("weight", node.name, node.clip.id), node.title, node.clip.id)
        self._excerpt, self._weight, self._clock = excerpt, Column("weight", node), Column("clock", node)
        self.subject = AnimationRef.of(node)

    def values_in_view(self) -> Collection[Hashable]:
        weights = np.nan_to_num(self._excerpt.settled_values(self._weight)).round(3)
        return {weights.min(), weights.max()} if len(weights) else ()

    def is_idle(self) -> bool:
        return not any(self.values_in_view())

    def paint(self, painter: QPainter, area: Area) -> None:
        weights, xs = self._excerpt.series(self._weight), area.x(self._excerpt.times)
        known = np.nan_to_num(weights, posinf=0.0, neginf=0.0)
        low, high = min(known.min(), 0.0), max(known.max(), 1.0)
        ys, level = area.y(weights, low, high), float(area.y(0.0, low, high))
        fill_to(painter, xs, ys, level, tinted(self.colour, 55))
        draw_line(painter, xs, ys, self.colour)
        laps = np.flatnonzero(np.diff(self._excerpt.series(self._clock)) < 0) + 1
        if 0 < len(laps) < _MOST_TICKS:
            painter.setPen(tinted(self.colour, 120))
            painter.drawLines([QLineF(xs[lap], ys[lap], xs[lap], level) for lap in laps.tolist()])

    def reading(self, time: float) -> str:
        return number(self._excerpt.at(self._weight, time))

    def describe(self, time: float, slack: float) -> Sequence[str]:
        if not (weight := self.reading(time)):
            return []
        clock = self._excerpt.at(self._clock, time)
        return [self.about, tr("Weight {weight}, at {time:.3f} s of the clip", weight=weight, time=clock)]

    def curves(self) -> Sequence[PlottedCurve]:
        return [
            PlottedCurve(self.title, self.colour, self._excerpt.times, self._excerpt.series(self._weight))
        ]
