"""A run over time, worked out in slices on a fork: each step's lanes and plots, and the nearby frames."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from ...model.clip import Channel
from ...model.geometry import Geometry
from ...model.space import Flags, Floats
from ...molang import Expression, Scope, Struct, Text, compile_expression
from ...molang.rules import NEWEST, Rules
from ...runtime.client.layers import ClipLayer, Layer, apply_layers, clip_layers
from ...runtime.client.nodes import ClipNode, ControllerNode
from ...runtime.client.skeleton import Pose, skeleton_of
from ...runtime.events import Event, Fired, Transitioned, lead_of
from ...runtime.frame import Frame
from ...runtime.plan import Plan
from ...runtime.preview import Preview
from ...runtime.server.happenings import ServerEvent
from ...runtime.server.state import ServerState
from ...scene.steps import INSTANT, STEP, STEPS_PER_SECOND, last_step_to, last_whole_step

AXES = "xyz"

_CHANNEL = re.compile(r"(.+)\.(rotation|position|scale)(?:\.([xyz]))?", re.IGNORECASE)


class AxisProbe(NamedTuple):
    """This probe reads one number of the pose, as one would type it in an animation file."""

    geometry: Geometry
    bone: int
    channel: Channel
    axis: int

    @property
    def text(self) -> str:
        return f"{self.geometry.bones[self.bone].name}.{self.channel.key}.{AXES[self.axis]}"


class MolangProbe(NamedTuple):
    """This probe reads the value of any Molang."""

    text: str
    rules: Rules = NEWEST


Probe = AxisProbe | MolangProbe


def probes_for(text: str, geometry: Geometry, rules: Rules = NEWEST) -> tuple[Probe, ...]:
    """A channel with no axis gives all three. Raises `MolangError`."""
    parts = _CHANNEL.fullmatch(text := text.strip())
    if parts and (bone := geometry.find_bone(parts[1])) is not None:
        axes = [AXES.index(parts[3].lower())] if parts[3] else range(3)
        return tuple(AxisProbe(geometry, bone, Channel[parts[2].upper()], axis) for axis in axes)
    compile_expression(text, rules)
    return (MolangProbe(text, rules),)


def channel_names(geometry: Geometry) -> list[str]:
    return [f"{bone.name}.{channel.key}" for bone in geometry.bones for channel in Channel]


class ProbeReader:
    """A probe reader reads some probes after a step, and changes nothing."""

    def __init__(self, probes: Sequence[Probe], alone: bool) -> None:
        self.expressions = {
            it: compile_expression(it.text, it.rules) for it in probes if isinstance(it, MolangProbe)
        }
        self._axes = [probe for probe in probes if isinstance(probe, AxisProbe)]
        self._alone = alone

    def read(self, scope: Scope, layers: Sequence[Layer], time: float) -> Iterator[tuple[Probe, float]]:
        offsets = {}
        for probe in self._axes:
            if probe.geometry not in offsets:
                pose = Pose(skeleton_of(probe.geometry))
                with np.errstate(all="ignore"):
                    apply_layers(layers, pose, probe.geometry)
                    offsets[probe.geometry] = pose.offsets()
            yield probe, offsets[probe.geometry][probe.channel, probe.axis, probe.bone]
        for probe, expression in self.expressions.items():
            yield probe, self._value(expression, scope.copy(), layers, time)

    def _value(self, expression: Expression, scope: Scope, layers: Sequence[Layer], time: float) -> float:
        """`query.anim_time` is a lone clip's own time, and otherwise the run's."""
        own = (layer.time for layer, _ in clip_layers(layers[-1:] if self._alone else ()))
        scope.supply("query.anim_time", next(own, time))
        value = expression.run(scope)
        return math.nan if isinstance(value, Text | Struct) else value


PAGE = STEPS_PER_SECOND
"""Steps that are kept, and forgotten, together."""
MOST_PAGES = 1500
SETTLING = 0.05
"""Seconds, by which an initial state has handed over to the one that stays."""


class Column(NamedTuple):
    """A column is a controller's `state` or its `share` of a blend, or a clip's `weight` or `clock`."""

    what: Literal["state", "share", "weight", "clock"]
    node: ClipNode | ControllerNode


class StateSpan(NamedTuple):
    """A state span is one stay of a controller in a state."""

    start: float
    end: float
    state: int


class ServerSpan(NamedTuple):
    """A server span is a stretch of time in which the server's state of an actor stays the same."""

    start: float
    end: float
    state: ServerState


@dataclass
class _Page:
    """A page holds the steps of one second, from its first to the last that is known."""

    first: int
    steps: int = 0
    table: Floats = field(default_factory=lambda: np.empty((PAGE, 0)))
    """(PAGE, the columns known when it was last written)"""
    events: list[Event] = field(default_factory=list)
    server_spans: list[ServerSpan] = field(default_factory=list)
    server_events: list[ServerEvent] = field(default_factory=list)

    def add_row(self, places: list[int], values: list[float], width: int) -> None:
        if missing := width - self.table.shape[1]:
            self.table = np.pad(self.table, ((0, 0), (0, missing)), constant_values=np.nan)
        self.table[self.steps, places] = values
        self.steps += 1

    def forget_from(self, step: int) -> None:
        self.steps = min(self.steps, step - self.first)
        self.table[self.steps :] = np.nan
        last = (self.first + self.steps - 1) / STEPS_PER_SECOND
        self.events = [it for it in self.events if it.time <= last + INSTANT]
        self.server_events = [it for it in self.server_events if it.time <= last + INSTANT]
        spans = (it for it in self.server_spans if it.start <= last + INSTANT)
        self.server_spans = [it._replace(end=min(it.end, last + STEP)) for it in spans]

    def filled(self) -> list[int]:
        """The columns that have a value in it."""
        return np.flatnonzero(~np.isnan(self.table).all(axis=0)).tolist()


@dataclass(frozen=True)
class Excerpt:
    """An excerpt is some consecutive steps. What is not playing, or not known yet, is NaN."""

    times: Floats
    known: Flags
    table: Floats
    columns: Mapping[Hashable, int]
    """A `Column` for all that has played so far, in this part of the run or another, and each `Probe`."""
    events: Sequence[Event]
    fired_kinds: frozenset[type]
    """The kinds of action that have been set off so far, here or elsewhere."""
    server_spans: Sequence[ServerSpan] = ()
    server_events: Sequence[ServerEvent] = ()

    def series(self, column: Hashable) -> Floats:
        place = self.columns.get(column)
        return np.full(len(self.times), np.nan) if place is None else self.table[:, place]

    def settled_values(self, column: Hashable) -> Floats:
        """The known ones, but for the first steps of a run, in which initial states hand over."""
        return self.series(column)[self.known & (self.times >= SETTLING)]

    def at(self, column: Hashable, time: float) -> float:
        row = math.floor((time - self.times[0]) * STEPS_PER_SECOND + 1e-4)
        return float(self.series(column)[row]) if 0 <= row < len(self.times) else math.nan

    def spans(self, node: ControllerNode) -> list[StateSpan]:
        """Each stay in a state. Entering the same state again begins another."""
        states = np.nan_to_num(self.series(Column("state", node)), nan=-1)
        begins = np.diff(states, prepend=-2) != 0
        entered = [it.time for it in self.events if isinstance(it, Transitioned) and it.node is node]
        begins[np.rint((np.array(entered) - self.times[0]) * STEPS_PER_SECOND).astype(int)] = True
        starts = self.times[begins].tolist()
        ends = [*starts[1:], float(self.times[-1]) + STEP]
        stays = zip(starts, ends, states[begins].astype(int).tolist(), strict=True)
        return [StateSpan(*stay) for stay in stays if stay[2] >= 0]

    def passings(self, node: ClipNode, clip_times: Sequence[float]) -> tuple[Floats, list[int]]:
        """When the clip's clock passes each of some times, lap after lap, and which of them it passes."""
        clock, wanted = self.series(Column("clock", node)), np.array(clip_times)
        rises = np.diff(clock) > 1e-9
        edges = np.flatnonzero(np.diff(rises, prepend=False, append=False)).reshape(-1, 2)
        found, which = [np.empty(0)], []
        for first, last in edges.tolist():
            # A lap begins and ends between steps, so it is drawn out by one at each end.
            lap, times = clock[first : last + 1], self.times[first : last + 1]
            lap = np.concatenate([[2 * lap[0] - lap[1]], lap, [2 * lap[-1] - lap[-2]]])
            times = np.concatenate([[times[0] - STEP], times, [times[-1] + STEP]])
            passed = np.flatnonzero((wanted > lap[0] + INSTANT) & (wanted <= lap[-1] + INSTANT))
            found.append(np.interp(wanted[passed], lap, times))
            which += passed.tolist()
        return np.concatenate(found), which


class History:
    """A history records the states, weights, events and probes of each step, for the timeline."""

    def __init__(self, preview: Preview) -> None:
        self.preview = preview
        self._replay, self._followed = preview.replay.fork(), preview.plan
        self._mixer = preview.mixer
        self._probes: tuple[Probe, ...] = ()
        self._reader = ProbeReader((), alone=False)
        self._columns: dict[Hashable, int] = {}
        self._fired_kinds: set[type] = set()
        self._pages: dict[int, _Page] = {}
        self._uses = Counter[int]()
        """For each column, the number of whole pages in which it has a value."""

    def follow(self, probes: Iterable[Probe] = ()) -> None:
        """Take up the preview's present description and mixer, and measure `probes` from now on."""
        probes, before = tuple(dict.fromkeys(probes)), self._replay.plan
        is_remixed = self._mixer != self.preview.mixer and any(isinstance(it, AxisProbe) for it in probes)
        has_new_probe, self._mixer = is_remixed or not set(probes) <= set(self._probes), self.preview.mixer
        if has_new_probe or len(probes) != len(self._probes):
            self._probes, self._reader = probes, ProbeReader(probes, alone=self.preview.clip is not None)
        elif self._followed is self.preview.plan:
            return
        self._followed = plan = self.preview.plan
        if watched := list(self._reader.expressions.values()):
            plan = Plan(plan.linker, plan.spec, {self.preview.name: watched})
        changed = 0.0 if has_new_probe else plan.first_difference(before)
        is_shared = plan.first_difference(self._followed) == math.inf
        self._replay = (self.preview.replay if is_shared else self._replay).of_plan(plan)
        if changed != math.inf:
            self.forget_from(changed)

    def forget_from(self, time: float) -> None:
        """What is outdated is unknown at once, so that it is never shown beside the edit that outdated it."""
        step = last_whole_step(time)
        for number, page in list(self._pages.items()):
            if page.first >= step:
                self._drop(number)
            elif page.first + page.steps > step:
                self._uses.subtract(page.filled() if page.steps == PAGE else ())
                page.forget_from(step)

    def work(self, start: float, end: float, most_steps: int) -> bool:
        """Do one slice of what an excerpt from `start` to `end` needs. True once nothing is left."""
        pages = self._pages
        wanted = _pages_of(start, end)
        number = next((it for it in wanted if it not in pages or pages[it].steps < PAGE), None)
        if number is None:
            return True
        page = pages.setdefault(number, _Page(number * PAGE))
        first = page.first + page.steps
        if self._replay.approach(first, most_steps):
            for step in range(first, min(first + most_steps, page.first + PAGE)):
                self._record(step, page)
        if page.steps == PAGE:
            self._uses.update(page.filled())
            if len(pages) > MOST_PAGES:
                self._drop(max(pages, key=lambda other: abs(other - number)))
        return False

    def knows(self, time: float) -> bool:
        """Whether the step at that time has been worked out."""
        number, row = divmod(last_whole_step(time), PAGE)
        return number in self._pages and row < self._pages[number].steps

    def excerpt(self, start: float, end: float) -> Excerpt:
        """What is known so far, of at least that stretch."""
        numbers = _pages_of(start, end)
        pages = [self._pages[number] for number in numbers if number in self._pages]
        table = np.full((len(numbers) * PAGE, len(self._columns)), np.nan)
        known = np.zeros(len(table), bool)
        for page in pages:
            top = page.first - numbers.start * PAGE
            table[top : top + PAGE, : page.table.shape[1]] = page.table
            known[top : top + page.steps] = True
        times = np.arange(numbers.start * PAGE, numbers.stop * PAGE) / STEPS_PER_SECOND
        # What only played under inputs that are gone has no column any more.
        begun = {place for page in pages if page.steps < PAGE for place in page.filled()}
        columns = {it: place for it, place in self._columns.items() if self._uses[place] or place in begun}
        events = [event for page in pages for event in page.events]
        spans = [span for page in pages for span in page.server_spans]
        served = [event for page in pages for event in page.server_events]
        return Excerpt(times, known, table, columns, events, frozenset(self._fired_kinds), spans, served)

    def transition_times(self) -> list[float]:
        """All that are known, anywhere in the run."""
        events = (event for page in self._pages.values() for event in page.events)
        return sorted({event.time for event in events if isinstance(event, Transitioned)})

    def _record(self, step: int, page: _Page) -> None:
        (world, stepped), name = self._replay.take(step), self.preview.name
        row: dict[Hashable, float] = {}
        for actor in world.group(name):
            _note(stepped.layers[actor.id], 1.0, row)
            for player in actor.server.playlist.controllers() if actor.server else ():
                row[Column("state", player.node)] = player.visit.state
        layers = stepped.layers[name]
        if self._mixer.is_active:  # a plotted channel is that of the pose on screen
            layers = self._mixer.applied(layers)
        row.update(self._reader.read(world.actors[name].client.scope, layers, stepped.time))
        places = [self._columns.setdefault(column, len(self._columns)) for column in row]
        page.add_row(places, list(row.values()), len(self._columns))
        events = [event for event in stepped.events if lead_of(event.actor) == name]
        self._fired_kinds |= {type(it.action) for it in events if isinstance(it, Fired)}
        page.events += events
        page.server_events += (event for event in stepped.server_events if event.actor == name)
        if state := world.actors[name].server_state:
            spans = page.server_spans
            start = spans.pop().start if spans and spans[-1].state is state else stepped.time
            spans.append(ServerSpan(start, stepped.time + STEP, state))

    def _drop(self, number: int) -> None:
        page = self._pages.pop(number)
        self._uses.subtract(page.filled() if page.steps == PAGE else ())


def _pages_of(start: float, end: float) -> range:
    first = math.floor(max(start, 0.0) * STEPS_PER_SECOND) // PAGE
    last = max(last_step_to(end) // PAGE, first)
    return range(first, min(last + 1, first + MOST_PAGES // 2))


def _note(layers: Iterable[Layer], share: float, row: dict[Hashable, float]) -> None:
    """The uses of one clip add up. Of the uses of one controller, the last is noted."""
    for layer in layers:
        if isinstance(layer, ClipLayer):
            weight = Column("weight", layer.node)
            row[weight] = row.get(weight, 0.0) + layer.weight * share
            row[Column("clock", layer.node)] = layer.time
        else:
            row[Column("state", layer.node)] = layer.branches[-1].state
            row[Column("share", layer.node)] = layer.branches[-1].share
            for branch in layer.branches:
                _note(branch.layers, share * branch.share, row)


REACH = STEPS_PER_SECOND
"""Steps to either side of the playhead."""


class NearbyFrames:
    """This takes frames from a fork and keeps them while they are near, so playing on costs one a step."""

    def __init__(self) -> None:
        self._frames: dict[int, Frame] = {}
        self._made_from: tuple[object, ...] = ()
        self._fork: Preview | None = None

    def follow(self, preview: Preview, step: int) -> None:
        """Centre on a step, and forget whatever no longer is what `preview` would give."""
        seen = preview.viewpoint if preview.inputs.camera_queries else None
        made_from = preview, preview.plan, preview.mixer, seen
        if is_other_run := made_from != self._made_from:
            self._fork = preview.fork()
            self._fork.mixer = preview.mixer
        kept = () if is_other_run else self._frames.items()
        self._frames = {at: frame for at, frame in kept if abs(at - step) <= REACH}
        self._made_from = made_from

    def take_one(self, steps: Iterable[int]) -> bool:
        """Work out the earliest of `steps` that is missing. False if none was."""
        missing = min((step for step in steps if step >= 0 and step not in self._frames), default=None)
        if missing is None or self._fork is None:
            return False
        self._frames[missing] = self._fork.frame(missing / STEPS_PER_SECOND)
        return True

    def frames(self, steps: Iterable[int]) -> list[Frame]:
        """Those that have been taken."""
        return [self._frames[step] for step in steps if step in self._frames]
