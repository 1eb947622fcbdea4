"""Which lanes come first and which are folded, so that what changes is in view and no row jumps about."""

from collections.abc import Collection, Hashable, Sequence
from functools import partial

from PySide6.QtGui import QPainter

from ...text import marked, tr
from .drawing import Area
from .lanes.lane import Lane

MOST_UNFOLDED = 6
"""Lanes in which nothing changes. So few need no headings."""

_FOLDS = {
    "steady": (marked("Playing all along"), marked("States and clips that have not changed so far")),
    "idle": (
        marked("Playing nothing"),
        marked("Controllers that have played nothing so far, and clips with no weight"),
    ),
}
_ABSENT = "absent"


class FoldLane(Lane):
    """This heading opens and closes the lanes beneath it."""

    def __init__(self, name: str, count: int, is_open: bool) -> None:
        title, about = _FOLDS[name]
        super().__init__(("fold", name), f"{tr(title)} ({count})", tr(about))
        self.icon = "chevron-down" if is_open else "chevron-right"

    def paint(self, painter: QPainter, area: Area) -> None:
        """It has only its title."""


class BlankLane(Lane):
    """This keeps the row of a lane of which nothing is known at present."""

    def __init__(self, gone: Lane) -> None:
        super().__init__(gone.key, gone.title, gone.about)
        self.icon, self.colour, self.height, self.subject = gone.icon, gone.colour, gone.height, gone.subject

    def paint(self, painter: QPainter, area: Area) -> None:
        """It has only its title."""


class LaneOrder:
    """This puts the lanes that have changed first, in time or by an edit, and folds those that have not."""

    def __init__(self) -> None:
        self.open = {"steady"}
        self._lanes: list[Lane] = []
        self._shown: list[Lane] = []
        self._values: dict[Hashable, set[Hashable]] = {}
        """What each lane has been seen to hold. With more than one value, it has changed."""
        self._idle: set[Hashable] = set()
        self._has_baseline = self._starts_afresh = self._is_crowded = False

    @property
    def lanes(self) -> Sequence[Lane]:
        """All of them, also those that are folded away."""
        return self._lanes

    def forget_changes(self) -> None:
        """Once the run has been worked out again, only what changes within it counts."""
        self._starts_afresh = True

    def take(self, lanes: Sequence[Lane], is_complete: bool) -> None:
        """Until the run in view has been worked out, a lane that is missing keeps its row."""
        if is_complete and self._starts_afresh:
            self._values, self._has_baseline, self._starts_afresh = {}, False, False
        for lane in lanes:
            if values := lane.values_in_view():
                is_new = self._has_baseline and lane.key not in self._values
                seen = self._values.setdefault(lane.key, {_ABSENT} if is_new else set())
                seen.update(values if len(seen) < 2 else ())
                self._idle = self._idle | {lane.key} if lane.is_idle() else self._idle - {lane.key}
        self._lanes = list(lanes) if is_complete else _with_blanks(lanes, self._lanes)
        self._has_baseline |= is_complete

    def blank(self) -> None:
        self._lanes = [BlankLane(it) for it in self._lanes]

    def arranged(self, selected: Collection[Hashable], is_held: bool = False) -> list[Lane]:
        """While the rows are held, each stays where it is and new ones go last."""
        rows = self._folded(selected)
        if is_held:
            now, places = {it.key: it for it in (*self._lanes, *rows)}, {it.key for it in self._shown}
            kept = (now.get(it.key) or BlankLane(it) for it in self._shown if it.key in now or not it.remove)
            rows = [*kept, *(it for it in rows if it.key not in places)]
        self._shown = rows
        return rows

    def _folded(self, selected: Collection[Hashable]) -> list[Lane]:
        folds: dict[str, list[Lane]] = {name: [] for name in _FOLDS}
        rows = []
        for lane in self._lanes:
            if len(self._values.get(lane.key, ())) == 1:
                folds["idle" if lane.key in self._idle else "steady"].append(lane)
            else:
                rows.append(lane)
        self._is_crowded |= len(self._lanes) - len(rows) > MOST_UNFOLDED
        if not self._is_crowded:
            return list(self._lanes)
        for name, members in folds.items():
            if members:
                rows.append(heading := FoldLane(name, len(members), name in self.open))
                heading.toggle = partial(self.open.symmetric_difference_update, {name})
                rows += (it for it in members if name in self.open or it.key in selected)
        return rows


def _with_blanks(lanes: Sequence[Lane], before: Sequence[Lane]) -> list[Lane]:
    """Each that has gone follows the lane that it followed. One that the user removed stays gone."""
    keys = {it.key for it in lanes}
    after: dict[Hashable, list[Lane]] = {None: []}
    gap = after[None]
    for old in before:
        if old.key in keys:
            gap = after[old.key] = []
        elif not old.remove:
            gap.append(BlankLane(old))
    return [*after[None], *(it for lane in lanes for it in (lane, *after.get(lane.key, ())))]
