"""The scene being shown, and its frame at the playhead."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ...engine.progress import Progress
from ...engine.project import OpenError, Project, SubjectError
from ...engine.runtime import Frame, Preview, build, for_watching, frame_to_fit
from ...engine.runtime.inputs import Control, Viewpoint
from ...engine.scene import SUBJECT, ActorSpec, SceneSpec
from ..jobs.slices import SlicedTask
from ..jobs.threads import WorkerThread
from .playhead import Playhead

_FIRST_SLICE_MILLISECONDS = 40
"""Most replays end within it. If they gave way, the window would be painted once without their frame."""
_STEPS_BETWEEN_LOOKS = 20
_TRIAL_DELAY_MILLISECONDS = 250
"""A trial is in the picture at once. The panels get its run when the user has stopped changing it."""
_FIRST_PICTURE_MILLISECONDS = 30
"""After a trial, its replay from the start waits for so long, or it would hold up the first picture."""


class BuiltScene(NamedTuple):
    """A built scene is a description that is ready to be put on stage."""

    project: Project
    spec: SceneSpec
    preview: Preview
    controls: Sequence[Control]
    frame: Frame
    """The one to aim the camera by: that which was asked for, or of a new subject that grows, a later one."""


class Stage(QObject):
    """The stage plays one scene. Its preview, controls and frame are those of the addressed actor."""

    shown = Signal(object)
    """A new preview is in place, or none. Carries the actor that was addressed before."""
    edited = Signal()
    """The running preview has other keys."""
    building = Signal()
    """Another scene has been asked for. The frame may show its trials before the preview has them."""
    refused = Signal(str)
    frame_changed = Signal()
    _asked = Signal()

    def __init__(self, playhead: Playhead, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project: Project | None = None
        self.spec: SceneSpec | None = None
        """As the user made it. The preview's also has the walk of a lone clip, or the height of an effect."""
        self.preview: Preview | None = None
        self.actor: ActorSpec | None = None
        """The addressed one, at first the subject, without its keys."""
        self.controls: Sequence[Control] = ()
        self.frame: Frame | None = None
        """The last one that was finished. It lags the playhead while a long replay runs."""
        self.builder = WorkerThread(self)
        self._wanted: SceneSpec | None = None
        self._unstarted: Callable[[], None] | None = None
        """It starts building the scene of a trial, which is in the picture already."""
        self._is_dragging = False
        self._building_due = QTimer(self, singleShot=True, interval=_TRIAL_DELAY_MILLISECONDS)
        self._building_due.timeout.connect(self._start_building)
        self._interim: Preview | None = None
        """It gives the frames until the panels have been given a preview with its trials."""
        self._from_start: Preview | None = None
        """The same trials from the start of the run. It becomes the interim one once it has caught up."""
        self._replaying = SlicedTask(self._replay_from_start, self)
        self._replaying_due = QTimer(self, singleShot=True, interval=_FIRST_PICTURE_MILLISECONDS)
        self._replaying_due.timeout.connect(self._replaying.start)
        self._playhead = playhead
        self._viewpoint: Viewpoint | None = None
        self._replay = SlicedTask(self._catch_up, self, is_urgent=True)
        self._replay.finished.connect(self._take_frame)
        self._asked.connect(self._work_before_painting, Qt.ConnectionType.QueuedConnection)
        playhead.moved.connect(self.refresh)

    @property
    def subject(self) -> ActorSpec | None:
        """Without its keys."""
        return self.spec and self.spec.subject.without_keys()

    @property
    def played(self) -> Project | None:
        """The project that the preview is linked from: `project`, with the trials over its files."""
        source = self.preview and self.preview.plan.linker.source
        return source if isinstance(source, Project) else None

    @property
    def next_subject(self) -> ActorSpec | None:
        """That of the scene which is being built, or else the one on stage."""
        return self._wanted.subject.without_keys() if self._wanted and self.builder.busy else self.subject

    @property
    def settled(self) -> bool:
        """The frame is the one at the playhead."""
        is_building = self.builder.busy or self._building_due.isActive() or self._from_start is not None
        return not (is_building or self._replay.is_pending)

    @property
    def is_frame_ahead(self) -> bool:
        """The frame shows a trial, which the preview does not have yet."""
        return self._interim is not None

    def is_new_subject(self, before: ActorSpec | None) -> bool:
        """For the actor that `shown` carries. Another animation, or a reload, is the same subject."""
        return before is None or self.actor is None or before.who != self.actor.who

    def build(
        self, project: Project, spec: SceneSpec, time: float, done: Callable[[BuiltScene | str], None]
    ) -> None:
        """Returns at once. `done` is given the scene, or why it cannot be had."""
        self.cancel_building()  # First, so that its thread does not slow the linking below.
        is_same = self.spec is not None and self.spec.subject.who == spec.subject.who
        name = self._addressed_in(spec)
        tried = self._with_trials(spec) if project is self.project else None
        own = tried and tried.fork().of_actor(SUBJECT)  # The thread must not step what the window does.

        def prepare(time: float, progress: Progress) -> BuiltScene | str:
            try:
                preview = own or build(project, spec)
            except (OpenError, SubjectError) as error:
                return str(error)
            preview.spec = _for_watching(preview, spec)
            start = time or preview.program.entrance or 0.0
            while not preview.catch_up(start, _STEPS_BETWEEN_LOOKS):
                progress(2, 1000)
            for draw in (frame := preview.frame(start)).draws:  # the first use of each is the slow one
                _ = draw.mesh, [texture.pixels for texture in draw.textures]
            preview = preview.of_actor(name)
            return BuiltScene(
                project, spec, preview, preview.controls(), frame if is_same else frame_to_fit(preview, frame)
            )

        self._wanted = spec
        if tried and self.preview:
            self._interim = self.preview.carried_on_as(tried, self._playhead.time)
            self.refresh()
            if not self._is_dragging:
                self._from_start = tried
                self._replaying_due.start()
            # Particles are replayed on the thread too, or the window would stall when it gets the run.
            self._unstarted = lambda: self.builder.start(partial(prepare, self._playhead.time), done)
            self._building_due.start()
        else:
            self.builder.start(partial(prepare, time), done)
        self.building.emit()

    def cancel_building(self) -> None:
        self._building_due.stop()
        self._stop_replaying()
        self._unstarted = None
        self.builder.cancel()

    def set_dragging(self, is_dragging: bool) -> None:
        """The panels get a trial's run only after a drag, since rebuilding them would stall the pointer."""
        self._is_dragging = is_dragging
        if self._unstarted and not is_dragging:
            self._building_due.start()

    def put(self, built: BuiltScene) -> None:
        name, preview, controls = self._addressed_in(built.spec), built.preview, built.controls
        if name != preview.name:  # The user has gone to another actor meanwhile.
            controls = (preview := preview.of_actor(name)).controls()
        self.project, self.spec, self._interim = built.project, built.spec, None
        self._address(preview, controls)

    def edit_keys(self, spec: SceneSpec) -> bool:
        """Gives the running preview a description, if that differs in nothing but keys and places."""
        if self.preview is None or self.spec is None or _linked(self.spec) != _linked(spec):
            return False
        try:
            self.preview.spec = _for_watching(self.preview, spec)
        except (OpenError, SubjectError):
            return False  # Building it will say why.
        self.spec, self.actor = spec, self.preview.actor.without_keys()
        self._interim = None
        self.refresh()
        self.edited.emit()
        return True

    def address(self, name: str) -> None:
        """Has the inputs and the panels follow another actor of the scene."""
        if self.preview is not None and name != self.preview.name:
            self._interim = self._interim and self._interim.of_actor(name)
            preview = self.preview.of_actor(name)
            self._address(preview, preview.controls())

    def clear(self) -> None:
        self.cancel_building()
        self.project = self.spec = self.frame = self._interim = None
        self._address(None, ())
        self.frame_changed.emit()

    def set_viewpoint(self, viewpoint: Viewpoint) -> None:
        self._viewpoint = viewpoint
        if self.preview is not None and self.preview.inputs.camera_queries:
            self.refresh()

    def refresh(self) -> None:
        """Ask for the frame at the playhead. Many calls in a row make one frame."""
        if self.preview is not None and not self._replay.is_pending:
            self._replay.start()
            self._asked.emit()

    def close(self) -> None:
        self._replay.stop()
        self.cancel_building()
        self.builder.close()

    def _addressed_in(self, spec: SceneSpec) -> str:
        """The actor that is addressed now, if a scene of the same subject has it."""
        if self.spec is None or self.actor is None or self.spec.subject.who != spec.subject.who:
            return SUBJECT
        return self.actor.name if any(it.name == self.actor.name for it in spec.actors) else SUBJECT

    def _start_building(self) -> None:
        is_early = self._is_dragging or self._building_due.isActive() or self._from_start is not None
        if (start := self._unstarted) and not is_early:
            self._unstarted = None
            start()

    def _replay_from_start(self) -> bool:
        """It leaves the particles out, and so takes half as long as the builder will."""
        if self._from_start is None or self.preview is None:
            return True
        if is_there := self._from_start.replay.catch_up(self._playhead.time, _STEPS_BETWEEN_LOOKS):
            self._interim, self._from_start = self._from_start.of_actor(self.preview.name), None
            self.refresh()
            self._start_building()
        return is_there

    def _stop_replaying(self) -> None:
        self._replaying_due.stop()
        self._replaying.stop()
        self._from_start = None

    def _with_trials(self, spec: SceneSpec) -> Preview | None:
        """A fork of the running preview, if a description differs from it in its trials alone."""
        if self.preview is None or self.spec is None or replace(self.spec, trials=spec.trials) != spec:
            return None
        fork = self.preview.fork()
        try:
            fork.spec = replace(fork.spec, trials=spec.trials)
        except (OpenError, SubjectError):
            return None  # Building it will say why.
        return fork

    def _address(self, preview: Preview | None, controls: Sequence[Control]) -> None:
        before, self.actor = self.actor, preview and preview.actor.without_keys()
        self.preview, self.controls = preview, controls
        self.shown.emit(before)
        self.refresh()

    def _work_before_painting(self) -> None:
        """The scheduler's turn comes after Qt's painting, so the window would be composed twice."""
        if self._replay.is_pending:
            self._replay.run(_FIRST_SLICE_MILLISECONDS)

    def _catch_up(self) -> bool:
        replays, time = [it.replay for it in (self.preview, self._interim) if it], self._playhead.time
        is_there = all(it.catch_up(time, _STEPS_BETWEEN_LOOKS, it is replays[0]) for it in replays)
        self._playhead.is_waiting = not is_there
        return is_there

    def _take_frame(self) -> None:
        if self.preview is not None:
            self.preview.viewpoint = self._viewpoint
            self.frame = self._frame_of(self.preview, self._playhead.time)
            self.frame_changed.emit()

    def _frame_of(self, preview: Preview, time: float) -> Frame:
        """Particles are half of a replay, so they stay those of the old run until a trial's is built."""
        if (interim := self._interim) is None:
            return preview.frame(time)
        interim.viewpoint, interim.mixer = preview.viewpoint, preview.mixer
        old = self.frame if self.frame and self.frame.time == time else preview.frame(time)
        return replace(interim.frame(time), find_particles=old.find_particles)


def _linked(spec: SceneSpec) -> SceneSpec:
    """The part of it that takes long to build."""
    actors = (replace(it.without_keys(), position=(0.0, 0.0, 0.0), yaw=0.0) for it in spec.actors)
    return replace(spec, actors=tuple(actors))


def _for_watching(preview: Preview, spec: SceneSpec) -> SceneSpec:
    return spec.changed(pins=for_watching(preview.of_actor(SUBJECT), spec.subject.pins))
