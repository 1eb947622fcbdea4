"""What a row of the timeline is, and what it is made from."""

import math
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtGui import QPainter

from .....engine.analysis.history import EmitterSpan, Excerpt, Probe
from .....engine.runtime import Event, Preview
from ....theme import theme
from ....workspace import Workspace
from ....workspace.inspection import Selected
from ..drawing import Area, PlottedCurve


class LaneSource(NamedTuple):
    """A source is all that lanes are made from: the workspace, and the part of the run in view."""

    workspace: Workspace
    preview: Preview
    excerpt: Excerpt
    """The part of the run that is in view."""
    earlier: Sequence[Event]
    """What is known to have happened before it, as far back as a sound can ring."""
    emitters: Mapping[str, Sequence[EmitterSpan]]
    """Those in view, for each effect that has been seen in this run."""


class Lane:
    """A lane is one row of the timeline. It is made afresh whenever what it shows has changed."""

    icon = "minus"
    hue = "muted"
    """Which of the theme's colours it has."""
    height = 20
    remove: Callable[[], None] | None = None
    """For a lane that the user has added."""
    toggle: Callable[[], None] | None = None
    """For a heading that folds other lanes."""
    subject: Selected | None = None
    """What it stands for in the selection that all panels share."""
    probes: Sequence[Probe] = ()
    """What must be measured for its curves."""
    is_plot = False
    """Its probes are measured even while it is not selected."""

    def __init__(self, key: Hashable, title: str, about: str = "") -> None:
        self.key = key
        """The same for the lane that replaces it, also after a reload."""
        self.title, self.about, self.colour = title, about, theme.of(self.hue)

    def paint(self, painter: QPainter, area: Area) -> None:
        raise NotImplementedError

    def subject_at(self, time: float) -> Selected | None:
        """What a click on its title selects."""
        return self.subject

    def values_in_view(self) -> Collection[Hashable]:
        """One if it is steady, and two or more if not. A lane that has none is never folded."""
        return ()

    def is_idle(self) -> bool:
        """Whether it adds nothing to the pose anywhere in view."""
        return False

    def reading(self, time: float) -> str:
        """Its value, in a word."""
        return ""

    def describe(self, time: float, slack: float) -> Sequence[str]:
        """The lines of a tooltip for what lies within `slack` seconds."""
        return [f"{self.title} = {reading}"] if (reading := self.reading(time)) else []

    def stops(self) -> Sequence[float]:
        """The times that are worth jumping to."""
        return ()

    def curves(self) -> Sequence[PlottedCurve]:
        """What the curve view shows of it."""
        return ()


class KeyLane(Lane):
    """A key lane holds keys of the user's, which can be selected, dragged and deleted."""

    name: str
    """That of its keys' places."""

    def key_near(self, time: float, slack: float) -> float | None:
        nearest = min(self.stops(), key=lambda stop: abs(stop - time))
        return nearest if abs(nearest - time) <= slack else None


def number(value: float) -> str:
    if math.isnan(value):
        return ""
    return f"{round(value, 3) + 0.0:.5g}"
