"""Opening packs and showing scenes, and the parts of the window's state that those two tie together."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from ...engine.formats import IMAGE_SUFFIXES
from ...engine.project import Arrangement, OpenError, Project, SubjectError
from ...engine.runtime import Preview, pass_seconds
from ...engine.scenario import Scenario, ScenarioError, read_scenario
from ...engine.scene import SUBJECT, ActorSpec, SceneSpec
from ...resources import resource_path
from ..scenario_files import is_scenario
from ..settings import Settings
from ..text import tr
from .aids import Aids
from .audio import Audio
from .breakpoints import Breakpoints
from .drafts import Drafts
from .input_editor import InputEditor, Plots
from .inspection import Inspection
from .live_reload import LiveReload
from .open_project import OpenProject, first_subject
from .playhead import Playhead
from .scenarios import MOST_NOTES, Scenarios
from .stage import BuiltScene, Stage
from .state_search import StateSearch
from .trials import Trials
from .view import ViewState

MOST_RECENT = 10


class OpenRequest(NamedTuple):
    """An open request is all that is wanted of one opening, from the packs to the camera."""

    packs: tuple[Path, ...]
    platform: str | None
    arrangement: Arrangement
    vanilla: Path | None = None
    """It is remembered once it has opened. With None, the one in use stays."""
    scenario: Scenario | None = None
    """Gives the scene, the time, the loop and the camera. Without one, the subject stays if it can."""
    file: Path | None = None
    """Where the scenario was read from. None for the state of a window that this one replaces."""
    amend: Callable[[Project, SceneSpec], SceneSpec] | None = None
    """Lays the user's options over the scene. It may raise `SubjectError` and `OpenError`."""
    time: float | None = None
    """Pauses there, whatever the scenario says."""
    plays: bool = False
    """Plays on from the scenario's time."""


class Workspace(QObject):
    """A workspace is the state of one window: what is open, the scene, the playhead, inputs and camera."""

    refused = Signal(str)
    """Something that the user asked for could not be done, and why."""
    source_wanted = Signal(object)
    """The user asked to see a `Source` in their editor."""
    closing = Signal()
    """Whatever works in the background must stop."""
    plot_wanted = Signal(str)
    """The user asked to plot a Molang expression over the run."""
    recent_changed = Signal()

    def __init__(self, settings: Settings, drafts: Drafts | None = None) -> None:
        super().__init__()
        self.settings, self.drafts = settings, drafts or Drafts()
        self.loaded = OpenProject(self)
        self.loaded.silence(frozenset(map(str, settings.get("silenced", []))))
        self.playhead = Playhead(self)
        self.stage = Stage(self.playhead, self)
        self.inputs = InputEditor(self.stage, self.playhead, self.drafts, self.show, self)
        self.plots = Plots(self.drafts, self)
        self.trials = Trials(self.loaded, self.stage, self.drafts, self.show, self)
        self.view = ViewState(self)
        self.breakpoints = Breakpoints(self.stage, self.playhead, self)
        self.state_search = StateSearch(self.stage, self.playhead, self.inputs, self)
        self.inspection = Inspection(self.stage, self)
        self.aids = Aids(self.stage, self)
        self.audio = Audio(self.stage, self.playhead, settings, self)
        self.scenarios = Scenarios(self.loaded, self.stage, self.playhead, self.view, self.drafts, self)
        self.live = LiveReload(self.loaded, self.stage, self.aids, settings)
        self.makes_thumbnails = self.seeks_vanilla = False
        """Both reach beyond what was opened, so only the real application switches them on."""
        self.confirm_leaving: Callable[[Callable[[], object]], object] = lambda leave: leave()
        """Is given what would lose unsaved edits. A window asks its user before it calls that."""

        for part in (self.loaded, self.stage, self.trials, self.scenarios, self.scenarios.expectations):
            part.refused.connect(self.refused)
        self.loaded.opened.connect(lambda again: again or self.inspection.forget())
        self.loaded.read_again.connect(self._show_again)
        self.stage.frame_changed.connect(self._on_frame)
        self.stage.edited.connect(self._fit_loop_to_pace)
        self.view.changed.connect(lambda: self.stage.set_viewpoint(self.view.camera.viewpoint()))
        self.plot_wanted.connect(self.plots.add)
        self.scenarios.used.connect(lambda path: self._add_recent([path]))
        self.scenarios.saved.connect(self.inputs.recalled_accepted)
        self.scenarios.outdated.connect(self._open_scenario)

    # Opening

    def open(self, paths: Sequence[Path]) -> None:
        """Returns at once. A lone image is not opened, but put on the actor that is addressed."""
        actor, packs = self.stage.actor, tuple(path.absolute() for path in paths if not is_scenario(path))
        if file := next(filter(is_scenario, paths), None):
            self.confirm_leaving(partial(self._open_scenario, file, packs))
        elif actor and len(paths) == 1 and paths[0].suffix.lower() in IMAGE_SUFFIXES:
            self.choose(replace(actor, texture=paths[0]))
        elif packs == self.loaded.paths:
            self.request(OpenRequest(packs, self.loaded.platform, self.loaded.arrangement))
        else:
            self.confirm_leaving(lambda: self.request(OpenRequest(packs, *self.scenarios.own_setup())))

    def open_demo(self) -> None:
        self.open([resource_path("demo")])

    @property
    def shows_demo(self) -> bool:
        return self.loaded.paths == (resource_path("demo"),)

    def use_vanilla(self, path: Path | None) -> None:
        """None forgets the one in use."""
        loaded = self.loaded
        if path is None:
            self.settings.set("vanilla", "")
            loaded.vanilla = None
        packs = loaded.paths or (resource_path("demo"),)
        self.request(OpenRequest(packs, loaded.platform, loaded.arrangement, path and path.absolute()))

    def successor(self) -> "Workspace":
        """A workspace for a new window, which opens what this one shows and has all that is unsaved."""
        new, now = Workspace(Settings(self.settings.path), self.drafts), self.scenarios.current()
        self.trials.save()
        new.makes_thumbnails, new.seeks_vanilla = self.makes_thumbnails, self.seeks_vanilla
        new.audio.open_output, new.loaded.vanilla = self.audio.open_output, self.loaded.vanilla
        new.view.set_style(self.view.style)
        for aid in self.aids.on:
            new.aids.switch(aid, True)
        self.scenarios.may_be_lost = True
        if now.packs:
            plays, now = self.playhead.playing, replace(now, spec=self.drafts.shown.spec)
            new.request(OpenRequest(now.packs, now.platform, now.arrangement, scenario=now, plays=plays))
        return new

    def request(self, wanted: OpenRequest) -> None:
        """Returns at once. If the packs cannot be opened, all stays as it is."""
        done = partial(self._carry_out, wanted, self.loaded.paths, self.loaded.platform)
        self.loaded.open(wanted.packs, wanted.vanilla, wanted.platform, wanted.arrangement, done)

    def _open_scenario(self, file: Path, beside: Sequence[Path] = ()) -> None:
        try:
            it = read_scenario(file).with_files_present()
        except ScenarioError as error:
            self.refused.emit(str(error))
            return
        if packs := (*it.packs, *beside):
            self.request(OpenRequest(packs, it.platform, it.arrangement, scenario=it, file=file.absolute()))
        else:
            notes = tr("{file} names no pack that is there.", file=file.name), *(x.note for x in it.loose)
            self.refused.emit(" ".join(notes[:MOST_NOTES]))

    def _carry_out(
        self,
        wanted: OpenRequest,
        packs_before: tuple[Path, ...],
        platform_before: str | None,
        project: Project,
    ) -> None:
        """The packs are open. Chooses the scene and builds it, then sets the playhead and the camera."""
        scenario, is_again = wanted.scenario, wanted.packs == packs_before
        if not self.shows_demo:
            self._add_recent(list(wanted.packs))
        if wanted.vanilla is not None:
            self.settings.set("vanilla", str(wanted.vanilla))
        if scenario is None and is_again:
            self._show_again()
            return
        if scenario is None:
            self.drafts.leave_scenarios()
            self.drafts.platform_before = None
        if (first := first_subject(project)) is None:
            self._show_nothing()
            return

        if scenario is None:
            spec = self.scene_of(first).changed(animation=first.animation)
        elif wanted.file is None:
            spec = scenario.spec if scenario.spec.subject.subject else self.scene_of(first)
        else:
            self.drafts.platform_before = self.drafts.platform_before or (platform_before,)
            spec = self.scenarios.adopt(wanted.file, scenario, project)
        try:
            spec = wanted.amend(project, spec) if wanted.amend else spec
        except (OpenError, SubjectError) as error:
            self.refused.emit(str(error))
        time = wanted.time if wanted.time is not None or scenario is None else scenario.time

        def put(built: BuiltScene) -> None:
            self._start_run(built, aims=True)
            if scenario is not None:
                self.playhead.show_range(scenario.range)
                self.view.set_camera(replace(self.view.camera, **scenario.camera))
            if time is not None:
                self.playhead.pause_at(time)
                self.playhead.set_playing(wanted.plays)
            self.stage.put(built)
            if wanted.file or wanted.amend:
                self.scenarios.finish_opening(wanted.file)

        self._show(spec, put, time=time or 0.0)

    def _show_again(self) -> None:
        """The same packs have been read anew. The scene stays, as far as the files still have it."""
        project, subject = self.loaded.project, self.stage.next_subject
        assert project is not None
        if subject and _is_still_there(project, subject):
            self.live.wait_for(None)
            self._show(self.scene_of(subject), self._put)
        elif subject and self.loaded.is_update:
            self.live.wait_for(self.stage.subject)
            self.loaded.look_for_problems()
        elif first := first_subject(project):
            self.choose(first)
        else:
            self._show_nothing()

    # Showing

    def show(self, spec: SceneSpec, continues: bool = False) -> None:
        """Plays a description, as an edit that can be undone: with `continues`, together with the last.

        Keys take effect at once. For any other change, what is showing stays until the new scene is built.
        """
        self._show(spec, self._put, continues)

    def choose(self, actor: ActorSpec) -> None:
        """Shows another subject, or another clip or outfit of an actor. Its keys and the others stay."""
        if self.loaded.project is None:
            return
        spec = self.scene_of(actor) if actor.name == SUBJECT else self.drafts.shown.spec
        new, old = vars(actor), vars(spec.actor(actor.name).without_keys())
        self.show(
            spec.changed(actor.name, **{field: new[field] for field in new if new[field] != old[field]})
        )

    def scene_of(self, subject: ActorSpec) -> SceneSpec:
        """The scene as the user left it for a subject, without what the files no longer have."""
        project = self.loaded.project
        assert project is not None
        spec = self.drafts.of(project, subject).spec.changed(kind=subject.kind, subject=subject.subject)
        fitted = Scenario(spec=spec).with_files_present().fitted_to(project).spec
        return fitted if fitted.subject.subject else spec  # Building it will say that the subject is gone.

    def _show(
        self, spec: SceneSpec, put: Callable[[BuiltScene], None], continues: bool = False, time: float = 0.0
    ) -> None:
        stage, project = self.stage, self.loaded.project
        if project is None:
            return
        is_lost = self.live.lost is not None and self.live.lost == spec.subject.without_keys()
        draft = self.drafts.shown if is_lost else self.drafts.of(project, spec.subject)
        before = draft.edits
        self.drafts.edit(draft, before.made(spec, continues))
        if draft is self.drafts.shown and stage.edit_keys(spec) and (is_lost or stage.project is project):
            stage.cancel_building()
            return

        def done(built: BuiltScene | str) -> None:
            if isinstance(built, BuiltScene):
                self.drafts.shown = draft
                put(built)
                return
            restored = before
            if draft is self.drafts.shown and stage.spec is not None:
                with_trials = replace(stage.spec, trials=before.current.trials)
                restored = before._replace(current=stage.spec if with_trials == spec else with_trials)
            self.drafts.edit(draft, restored)
            if stage.is_frame_ahead:  # This edit has taken the place of a trial whose run was not built yet.
                self.show(self.drafts.shown.spec)
            stage.refused.emit(built)
            self.loaded.look_for_problems()

        stage.build(project, spec, time, done)

    def _put(self, built: BuiltScene) -> None:
        """Another subject or clip starts a new run. Any other change keeps the playhead and the camera."""
        old, new, playhead = self.stage.spec, built.spec.subject, self.playhead
        if old is None or self.stage.preview is None or old.subject.who != new.who:
            self._start_run(built, aims=True)
        elif old.subject.animation != new.animation:
            self._start_run(built, aims=False)
        else:
            was, now = (it.of_actor(new.name) for it in (self.stage.preview, built.preview))
            if playhead.loop_range == (0.0, pass_seconds(was)) and (seconds := pass_seconds(now)):
                playhead.fit_loop(seconds)  # a save has changed the clip's length
            has_downloads = bool(self.loaded.downloads.agreed_hosts)
            has_new_shape = has_downloads and now.program.geometry.bones and not was.program.geometry.bones
            if has_new_shape or len(built.spec.actors) > len(old.actors):
                self.view.look_at(built.frame)
            if has_downloads and _moves(now) and not _moves(was):
                playhead.set_playing(True)
        self.stage.put(built)

    def _start_run(self, built: BuiltScene, aims: bool) -> None:
        self.playhead.start_run(pass_seconds(built.preview.of_actor(built.spec.subject.name)))
        self.playhead.set_playing(_moves(built.preview))
        if aims:
            self.view.follow(built.frame)
            self.view.look_at(built.frame)

    def _show_nothing(self) -> None:
        self.playhead.start_run(None)
        self.playhead.set_playing(False)
        self.stage.clear()

    def _fit_loop_to_pace(self) -> None:
        """A lone clip that is driven by an input takes another time when that changes."""
        preview, playhead = self.stage.preview, self.playhead
        if preview and preview.clip and preview.clip.time_update and playhead.looping:
            playhead.fit_loop(pass_seconds(preview) or playhead.loop_range[1])

    def _on_frame(self) -> None:
        self.view.follow(self.stage.frame)
        if not self.stage.builder.busy:  # A check would delay the first picture.
            self.loaded.look_for_problems()

    # The rest

    def recent(self) -> list[list[Path]]:
        """What was opened before, latest first."""
        stored = (paths for paths in self.settings.get("recent", []) if isinstance(paths, list) and paths)
        return [[Path(str(path)) for path in paths] for paths in stored]

    def close(self) -> None:
        self.closing.emit()
        self.playhead.set_playing(False)
        self.inputs.save()
        self.trials.save()
        self.scenarios.expectations.worker.close()
        self.state_search.worker.close()
        self.stage.close()
        self.aids.close()
        self.live.close()
        self.audio.close()
        self.loaded.close()

    def _add_recent(self, paths: list[Path]) -> None:
        new = [str(path) for path in paths]
        self.settings.change("recent", [], lambda old: [new, *(it for it in old if it != new)][:MOST_RECENT])
        self.recent_changed.emit()


def _moves(preview: Preview) -> bool:
    parts = (part for actor in preview.spec.actors for part in preview.plan.parts(actor.name))
    return preview.is_effect or any(it.program.slots for it in parts)


def _is_still_there(project: Project, actor: ActorSpec) -> bool:
    bare = SceneSpec((ActorSpec(actor.subject, actor.kind, actor.animation),))
    return not Scenario(spec=bare).fitted_to(project).loose
