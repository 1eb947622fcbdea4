"""A lane for each controller: the state that it is in, and the one that is fading out."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from .....engine.analysis.explain import ControllerUse, controller_uses, is_at_rest, states_in
from .....engine.analysis.history import SETTLING, Column, Excerpt, StateSpan
from .....engine.runtime import Transitioned
from .....engine.runtime.client import ControllerNode, node_key
from .....engine.scene import INSTANT
from ....text import tr
from ....theme import theme
from ....workspace.inspection import AnimationRef
from ...naming import title_of
from ..drawing import Area, draw_text, fill_to
from .lane import Lane, LaneSource

_NARROWEST_LABEL, _NARROWEST_BLEND = 22, 4
_FRAME_LAG = 0.25
"""Seconds by which the frame on screen may trail the playhead during play."""


def lanes(source: LaneSource) -> Iterator[Lane]:
    """Those that have run. One with a single state has nothing to tell, unless it is the only kind."""
    machines, stage = controller_uses(source.preview), source.workspace.stage
    have_run = [it for it in machines if Column("state", it.node) in source.excerpt.columns]
    states_of = lru_cache(maxsize=1)(lambda frame: states_in(frame, machines))

    def on_screen(time: float) -> Mapping[ControllerNode, int]:
        frame, is_current = stage.frame, stage.settled or source.workspace.playhead.playing
        return states_of(frame) if frame and is_current and abs(frame.time - time) < _FRAME_LAG else {}

    for machine in [it for it in have_run if len(it.node.controller.states) > 1] or have_run:
        yield StateLane(machine, source.excerpt, on_screen)


class StateLane(Lane):
    """This lane shows which state one controller is in, with its blends."""

    icon, hue = "state-machine", "accent"

    def __init__(
        self,
        machine: ControllerUse,
        excerpt: Excerpt,
        on_screen: Callable[[float], Mapping[ControllerNode, int]],
    ) -> None:
        """`on_screen` gives the states of the viewport's frame, which is ahead of the lanes after an edit."""
        node = machine.node
        super().__init__(("states", machine.part.key, *node_key(node)), title_of(machine), node.controller.id)
        self._machine, self._node, self._excerpt, self._on_screen = machine, node, excerpt, on_screen
        self.subject = AnimationRef.of_controller(machine)

    @cached_property
    def _states(self) -> set[int | None]:
        states = np.nan_to_num(self._excerpt.settled_values(Column("state", self._node)), nan=-1)
        return {None if it < 0 else int(it) for it in np.unique(states).tolist()}

    def values_in_view(self) -> Collection[Hashable]:
        """Entering the same state again is a change too."""
        entries = {it.time for it in self._transitions() if it.time >= SETTLING}
        return {None if it is None else self._name(it) for it in self._states} | entries

    def is_idle(self) -> bool:
        return all(is_at_rest(self._node, it) for it in self._states)

    def subject_at(self, time: float) -> AnimationRef:
        return AnimationRef.of_controller(self._machine, self._state_at(time))

    @cached_property
    def spans(self) -> list[StateSpan]:
        return self._excerpt.spans(self._node)

    def paint(self, painter: QPainter, area: Area) -> None:
        if not (spans := self.spans):
            return
        band = area.rect.adjusted(0, 2, 0, -2)
        lefts, rights = area.x([it[:2] for it in spans]).T
        wide = np.flatnonzero(rights - lefts >= _NARROWEST_BLEND).tolist()
        by_colour = defaultdict(list)
        for place in np.unique(lefts.round(), return_index=True)[1].tolist() + wide:
            width = max(rights[place] - lefts[place], 1.0)
            by_colour[_colour(spans[place])].append(QRectF(lefts[place], band.top(), width, band.height()))
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, rects in by_colour.items():
            painter.setBrush(QColor(colour))
            painter.drawRects(rects)
        for place in filter(None, wide):
            self._paint_blend(painter, area._replace(rect=band), spans[place - 1], spans[place])
        painter.setPen(QColor(theme.base))
        painter.drawLines([QLineF(lefts[it], band.top(), lefts[it], band.bottom()) for it in wide])
        for place in wide:
            left = max(lefts[place], band.left()) + 4
            if (room := rights[place] - left - 2) > _NARROWEST_LABEL:
                draw_text(
                    painter,
                    QRectF(left, band.top(), room, band.height()),
                    self._name(spans[place].state),
                    theme.text,
                )

    def reading(self, time: float) -> str:
        return "" if (state := self._state_at(time)) is None else self._name(state)

    def describe(self, time: float, slack: float) -> Sequence[str]:
        stay = next((it for it in reversed(self.spans) if it.start - slack <= time < it.end), None)
        if stay is None:
            return []
        lines = [self._name(stay.state)]
        if (share := self._excerpt.at(Column("share", self._node), max(time, stay.start))) < 1:
            lines.append(tr("{share:.0%} blended in", share=share))
        for event in self._transitions():
            if abs(event.time - stay.start) <= INSTANT:
                left = self._node.controller.states[event.left]
                lines.append(tr("From {state} at {time:.3f} s", state=left.name, time=event.time))
                lines.append(left.transitions[event.exit].condition.text if event.exit >= 0 else tr("Forced"))
        return lines

    def stops(self) -> Sequence[float]:
        return [event.time for event in self._transitions()]

    def _state_at(self, time: float) -> int | None:
        state = self._excerpt.at(Column("state", self._node), time)
        return self._on_screen(time).get(self._node) if np.isnan(state) else int(state)

    def _transitions(self) -> list[Transitioned]:
        return [it for it in self._excerpt.events if isinstance(it, Transitioned) and it.node is self._node]

    def _name(self, state: int) -> str:
        return self._node.controller.states[state].name

    def _paint_blend(self, painter: QPainter, area: Area, left: StateSpan, entered: StateSpan) -> None:
        """The state that was left keeps the upper part of the lane, as high as its share."""
        times = self._excerpt.times
        first, last = np.searchsorted(times, (entered.start - INSTANT, entered.end - INSTANT))
        shares = self._excerpt.series(Column("share", self._node))[first:last]
        if len(blending := np.flatnonzero(shares < 1)):
            shares = shares[: blending[-1] + 2].clip(0, 1)
            xs, ys = area.x(times[first : first + len(shares)]), area.y(shares, 0, 1, margin=0)
            fill_to(painter, xs, ys, area.rect.top(), QColor(_colour(left)))


def _colour(span: StateSpan) -> str:
    return theme.states[span.state % len(theme.states)]
