"""The timeline: the transport, and the lanes of the run, kept up to date in slices."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import QElapsedTimer, QSignalBlocker, QSize, QStringListModel, Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QMenu, QSizePolicy, QToolBar, QToolTip

from ....engine.analysis.history import EmitterSpan, EmitterSpans, History, Probe, channel_names, probes_for
from ....engine.molang import MolangError
from ....engine.scene import STEPS_PER_SECOND
from ...jobs.slices import SlicedTask
from ...text import literal, tooltip, tr
from ...theme import icon, theme
from ...workspace import Workspace
from ...workspace.inspection import AnimationRef
from ..transport import SPEEDS, Transport, VolumeControl
from ..widgets import PanelWidget, action, column, label, row
from .canvas import OPEN_ENDED_SPAN
from .lane_order import LaneOrder
from .lanes import Lane, LaneSource, lanes_of
from .lanes.lane import KeyLane
from .overflow import OverflowRow
from .ruler import Ruler

SNAPS = (60, 30, 24, 20, 10, 4)
"""In a second."""

_REDRAW_MILLISECONDS, _LONGEST_KEEP_UP_MILLISECONDS = 120, 150
_STEPS_BETWEEN_LOOKS, _MOST_TAKE_STEPS = 6, 30
_SAME_STOP = 1e-4
_ROOM_FOR_FRAMES = 840
"""Pixels of width, from which the clock also counts frames."""


class Panel(PanelWidget):
    """The Timeline panel shows the transport above the lanes of the part of the run that is in view."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._playhead = workspace, workspace.playhead
        self._spans: EmitterSpans | None = None
        self._history: History | None = None
        self._emitters: dict[str, list[EmitterSpan]] = {}
        self._playing: object = None
        self._order = LaneOrder()
        self._probes: list[Probe] = []
        self._take: tuple[float, int] | None = None
        """During a take, the time up to which the lanes are being worked out, and the steps of a slice."""
        self._is_outdated = True
        self._wants_revealing = False
        self._task = SlicedTask(self._work, self)
        self._drawn, self._since_frame = QElapsedTimer(), QElapsedTimer()
        self._drawn.start()
        self._since_frame.start()

        self.ruler = Ruler(workspace)
        self.buttons, self.key_buttons = (QToolBar(iconSize=QSize(18, 18)) for _ in range(2))
        transport = Transport.of(workspace)
        self.buttons.addActions(transport.actions)
        self.key_buttons.addActions(transport.timeline_actions)
        for bar in (self.buttons, self.key_buttons):
            bar.setContentsMargins(0, 0, 0, 0)
            bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.speed = _choices(tr("Playback speed"), [f"{speed:.0%}" for speed in SPEEDS])
        self.snap = _choices(tr("Snapping; Ctrl turns it off"), [tr("1/{count} s", count=it) for it in SNAPS])
        self.plot_box = self._make_plot_box()
        self.clock = label()
        self.clock.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.volume = VolumeControl(workspace)
        controls = self.key_buttons, self.volume, self.speed, self.snap, self.plot_box
        first_to_go = self.volume, self.snap, self.plot_box, self.key_buttons, self.speed
        self.controls = OverflowRow(controls, first_to_go)
        top = row(self.buttons, self.controls, self.clock, stretch=1)
        self.setLayout(column(top, row(self.ruler, self.ruler.scroll_bar), stretch=1, margin=4))

        transport.jump_wanted.connect(self.jump)
        transport.key_wanted.connect(self._add_key)
        transport.whole_run_wanted.connect(self._show_all)
        transport.curves_wanted.connect(self._show_curves)
        workspace.closing.connect(self._task.stop)
        self.speed.activated.connect(lambda place: self._playhead.set_speed(SPEEDS[place]))
        self.snap.activated.connect(lambda place: setattr(self.ruler, "snaps_per_second", SNAPS[place]))
        workspace.plot_wanted.connect(self._show_first_lanes)
        self.follow(self._show_new_run, self._playhead.restaged)
        self.follow(self._show_mode, self._playhead.mode_changed)
        self.follow(self._show_time, self._playhead.moved)
        self.follow(self._take_edit, workspace.inputs.changed, workspace.stage.builder.busy_changed)
        others = workspace.plots.changed, workspace.audio.lane_changed, workspace.inspection.changed
        self.follow(self._outdate, *others, self.ruler.span_changed, self.ruler.lanes_selected)
        self.follow(self._select_lanes, workspace.inspection.selected)
        self.ruler.lane_chosen.connect(self._share_selection)
        self.ruler.fold_toggled.connect(lambda: self._arrange(may_hold=False))
        self.ruler.let_go.connect(self._arrange)
        workspace.loaded.opened.connect(self._on_opened)

    @property
    def settled(self) -> bool:
        """The lanes show the run as it is now."""
        return not (self._task.is_pending or self._workspace.audio.loader.busy)

    def sizeHint(self) -> QSize:
        return QSize(600, 200)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.ruler.fit_header(self.width())
        self._show_clock()

    def jump(self, direction: int) -> None:
        """To the next key, event or transition: of the selected lanes, or of all."""
        sheet, now = self.ruler.sheet, self._playhead.time
        stops = [stop for lane in sheet.lanes if lane.key in sheet.selected for stop in lane.stops()]
        if not stops:
            stops = [stop for lane in sheet.lanes for stop in lane.stops()]
            stops += self._history.transition_times() if self._history else ()
        if ahead := [stop for stop in stops if (stop - now) * direction > _SAME_STOP]:
            self._playhead.pause_at(min(ahead, key=lambda stop: abs(stop - now)))

    def _make_plot_box(self) -> QLineEdit:
        box = QLineEdit(placeholderText=tr("Add a plot"))
        box.setAccessibleName(tr("Plot a channel or Molang"))
        box.setToolTip(
            tooltip(box.accessibleName(), tr("Such as head.rotation.x, v.attack_time or q.ground_speed > 1"))
        )
        box.addAction(icon("plus", theme.muted), QLineEdit.ActionPosition.LeadingPosition)
        box.setMinimumWidth(100)
        self._names = QStringListModel(self)
        box.setCompleter(completer := QCompleter(self._names, box))
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        box.textEdited.connect(self._offer_names)
        box.returnPressed.connect(self._add_plot, Qt.ConnectionType.QueuedConnection)
        return box

    def _offer_names(self) -> None:
        if frame := self._workspace.stage.frame:
            names = [*sorted(frame.values), *channel_names(frame.body.geometry)]
            if names != self._names.stringList():
                self._names.setStringList(names)

    def _add_plot(self) -> None:
        box, frame = self.plot_box, self._workspace.stage.frame
        if frame is None or not box.text().strip():
            return
        try:
            probes_for(box.text(), frame.body.geometry, self._workspace.inputs.rules)
        except MolangError as error:
            QToolTip.showText(box.mapToGlobal(box.rect().bottomLeft()), tooltip(str(error)), box)
            return
        self._workspace.plot_wanted.emit(box.text())
        box.clear()
        self.ruler.setFocus()

    def _show_first_lanes(self) -> None:
        self.ruler.sheet.selected = set()
        self.ruler.scroll_bar.setValue(0)

    def _add_key(self) -> None:
        """On the selected inputs. With none, it asks which."""
        sheet = self.ruler.sheet
        if any(isinstance(lane, KeyLane) and lane.key in sheet.selected for lane in sheet.lanes):
            self.ruler.add_keys()
            return
        menu = QMenu(self)
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        for control in self._workspace.stage.controls:
            menu.addAction(action(menu, literal(control.name), partial(self._start_lane, control.name)))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(self.controls.mapToGlobal(self.controls.rect().bottomLeft()))

    def _start_lane(self, name: str) -> None:
        self.ruler.sheet.selected = {("input", name)}
        self.ruler.editing.add([name], self._playhead.step_time)
        self.ruler.reveal(("input", name))

    def _show_curves(self, shows: bool) -> None:
        self.ruler.sheet.shows_curves = shows
        self._outdate()

    def _show_all(self) -> None:
        playhead = self._playhead
        keys = (place.time + 1 for place in self.ruler.editing.places())
        whole = 0.0, max(playhead.reached, 1.0, *keys)
        self.ruler.show_span(*playhead.loop_range if playhead.looping else whole)

    def _show_new_run(self) -> None:
        self.ruler.show_span(*self._playhead.loop_range if self._playhead.looping else (0.0, OPEN_ENDED_SPAN))

    def _show_mode(self) -> None:
        self.ruler.show_loop()
        self._arrange()
        with QSignalBlocker(self.speed):
            self.speed.setCurrentText(f"{self._playhead.speed:.0%}")

    def _show_time(self) -> None:
        self.ruler.show_playhead()
        if self._workspace.aids.is_driven:
            self._outdate()
        else:
            self._keep_up()
        self._show_clock()

    def _keep_up(self) -> None:
        """Slow frames leave no time for slices, so lanes that trail the playhead get as long as a frame."""
        history, playhead = self._history, self._playhead
        if playhead.playing and self._task.is_pending and not (history and history.knows(playhead.time)):
            self._task.run(min(self._since_frame.elapsed(), _LONGEST_KEEP_UP_MILLISECONDS))
        self._since_frame.start()

    def _show_clock(self) -> None:
        frame = round(self._playhead.step_time * STEPS_PER_SECOND)
        whole = tr("{seconds:7.3f} s  frame {frame:<5}", seconds=self._playhead.time, frame=frame)
        is_wide = self.width() >= _ROOM_FOR_FRAMES
        self.clock.setText(whole if is_wide else tr("{time:.3f} s", time=self._playhead.time).rjust(9))

    def _on_opened(self, again: bool) -> None:
        if not again:
            self._playing = None
            self.plot_box.clear()

    def _share_selection(self, lane: Lane) -> None:
        if subject := lane.subject_at(self._playhead.time):
            self._workspace.inspection.select(subject)

    def _keys_of_selection(self) -> set[Hashable]:
        """A bone has the lanes of its channels, or of the clips that move it."""
        inspection = self._workspace.inspection
        subject = inspection.latest
        if isinstance(subject, AnimationRef):
            subject = subject._replace(state=None)
        clips = set(map(AnimationRef.of, inspection.related_clips()))
        own = {it.key for it in self._order.lanes if subject and it.subject == subject}
        return own or {it.key for it in self._order.lanes if it.subject in clips}

    def _select_lanes(self) -> None:
        """What has not played yet has no lane, and is revealed once it gets one."""
        sheet, keys = self.ruler.sheet, self._keys_of_selection()
        self._wants_revealing = not keys
        if sheet.selected.isdisjoint(keys) or not self.ruler.hasFocus():
            sheet.selected = keys
            self._arrange()
            self._outdate()
            for lane in reversed(sheet.lanes):
                if lane.key in keys:
                    self.ruler.reveal(lane.key)

    def _take_edit(self) -> None:
        """What an edit has outdated leaves the screen at once, and does not wait for the next slice."""
        stage, inputs, history = self._workspace.stage, self._workspace.inputs, self._history
        self._outdate()
        if self._workspace.aids.is_driven:
            return  # Every frame of a take brings an edit, which changes only what has not been shown yet.
        self.ruler.sheet.is_complete = False
        if not inputs.pins and not inputs.actor.commands and not self._awaits_scene():
            self._order.forget_changes()
        if history and history.preview is stage.preview and not self._awaits_scene():
            self._show_lanes(history)
        else:
            self._order.blank()
            self._arrange()

    def _awaits_scene(self) -> bool:
        """The user has made an edit that the running preview does not have yet."""
        stage = self._workspace.stage
        return stage.builder.busy and self._workspace.inputs.edits.current != stage.spec

    def _outdate(self) -> None:
        self._is_outdated = True
        self._task.start()

    def _work(self) -> bool:
        """A short piece of work. True once there is none left: a hidden timeline costs nothing."""
        stage, sheet = self._workspace.stage, self.ruler.sheet
        sheet.is_complete = stage.preview is None and not stage.builder.busy
        if stage.preview is None:
            self._history, self._order = None, LaneOrder()
            self._arrange()
            return True
        if not self.is_seen:
            self._stale.add(self._outdate)
            return True
        if self._awaits_scene():
            return True
        if self._history is None or self._history.preview is not stage.preview:
            self._history, self._emitters, self._is_outdated = History(stage.preview), {}, True
            self._spans, self._probes = None, []
        if (playing := stage.actor and (stage.actor.who, stage.actor.animation)) != self._playing:
            self._playing, self._order = playing, LaneOrder()
            self._show_first_lanes()
            self._wants_revealing = True
        history, (start, end) = self._history, self.ruler.span
        start = max(start - self._workspace.audio.longest, 0.0)
        if self._workspace.aids.is_driven:
            return self._follow_take(history, start)
        if self._is_outdated:
            self._is_outdated = False
            self._show_lanes(history)
        sheet.is_complete = history.work(start, end, _STEPS_BETWEEN_LOOKS) and self._find_emitters(history)
        if sheet.is_complete or self._drawn.hasExpired(_REDRAW_MILLISECONDS):
            self._show_lanes(history)
        if sheet.is_complete and self._wants_revealing and not sheet.selected and self._keys_of_selection():
            self._select_lanes()
        # The new lanes may have asked for more.
        return sheet.is_complete and not self._is_outdated and history.work(start, end, 1)

    def _follow_take(self, history: History, start: float) -> bool:
        """The lanes are drawn up to the playhead, a few times a second. What lies ahead is still open."""
        if self._take is None:
            if not self._drawn.hasExpired(_REDRAW_MILLISECONDS):
                return True
            # Where frames are slow it gets few slices, and must still keep up.
            behind = self._drawn.elapsed() * STEPS_PER_SECOND // 1000
            self._take = self._playhead.step_time, min(behind, _MOST_TAKE_STEPS)
            history.follow(self._probes)
        time, steps = self._take
        if not (history.work(start, time, steps) or history.knows(time)):
            return False
        self._take = None
        self._show_lanes(history)
        return True

    def _find_emitters(self, history: History) -> bool:
        """One slice. True once the spans in view are known."""
        start, end = (max(time, 0.0) for time in self.ruler.span)
        if not (preview := history.preview).plan.has_effects:
            return True
        if self._spans is None or self._spans.plan is not preview.plan:
            self._spans = EmitterSpans(preview.plan, preview.name)
            self._emitters = {name: [] for name in self._emitters}
        if is_done := self._spans.catch_up(end, _STEPS_BETWEEN_LOOKS):
            self._emitters = {name: [] for name in self._emitters}
            for span in self._spans.between(start, end):
                self._emitters.setdefault(span.name.lower(), []).append(span)
        return is_done

    def _show_lanes(self, history: History) -> None:
        sheet = self.ruler.sheet
        history.follow(self._probes)
        excerpt, earlier = history.excerpt(*self.ruler.span), []
        if reach := self._workspace.audio.longest:
            first = excerpt.times[0]
            earlier = [it for it in history.excerpt(first - reach, first).events if it.time < first]
        is_current = self._spans is not None and self._spans.plan is history.preview.plan
        emitters = self._emitters if is_current else dict.fromkeys(self._emitters, ())
        lanes = lanes_of(LaneSource(self._workspace, history.preview, excerpt, earlier, emitters))
        self._order.take(lanes, sheet.is_complete)
        self._arrange()
        measured = [it for it in lanes if it.is_plot] + (sheet.curved_lanes() if sheet.shows_curves else [])
        self._probes = [probe for lane in measured for probe in lane.probes]
        history.follow(self._probes)
        self._drawn.start()

    def _arrange(self, may_hold: bool = True) -> None:
        """No row moves from under the pointer during play, or while a button is down."""
        is_pressed = QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
        is_held = may_hold and self.ruler.underMouse() and (self._playhead.playing or is_pressed)
        self.ruler.show_lanes(self._order.arranged(self.ruler.sheet.selected, is_held))


def _choices(name: str, items: list[str]) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setToolTip(name)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.addItems(items)
    box.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return box
