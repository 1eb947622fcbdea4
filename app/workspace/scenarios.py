"""The window's state as a scenario: taking up a file, knowing what is unsaved, and saving."""

import contextlib
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ...engine.project import Arrangement, Project
from ...engine.scenario import (
    Scenario,
    ScenarioError,
    command_mistakes,
    lost_trials,
    parse_scenario,
    pin_mistakes,
    read_scenario,
    revised_content,
    shared_options,
)
from ...engine.scene import SceneSpec
from ..outputs import guard_outputs
from ..scenario_files import SCENARIO_SUFFIX, save_scenario, write_scenario
from ..text import tr
from .drafts import Draft, Drafts, Edits, SavedFile
from .expectations import Expectations
from .open_project import OpenProject
from .playhead import Playhead
from .stage import Stage
from .view import ViewState

MOST_NOTES = 6
_SETUP = ("platform", "arrangement", "range")
"""With the draft, the fields whose change is worth a question before it is lost. A look around is not."""


class Scenarios(QObject):
    """This part of the workspace keeps track of the scenario files that are open, and saves to them."""

    saved = Signal(str)
    used = Signal(object)
    """Carries the path of one that has been opened or saved."""
    outdated = Signal(object)
    """Carries the path of one that has been saved, and now holds more than the window shows."""
    refused = Signal(str)

    def __init__(
        self,
        loaded: OpenProject,
        stage: Stage,
        playhead: Playhead,
        view: ViewState,
        drafts: Drafts,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._loaded, self._stage, self._playhead = loaded, stage, playhead
        self._view, self._drafts = view, drafts
        self.expectations = Expectations(loaded, stage, view, drafts, self.current, self)
        self.may_be_lost = False
        """What is unsaved has been discarded or handed to another window, so closing need not ask."""

    @property
    def file(self) -> SavedFile | None:
        """Where Save writes: the file of the subject on stage, or else the last one."""
        return self._drafts.shown.file or self._drafts.last_file

    @property
    def path(self) -> Path | None:
        return self.file and self.file.path

    @property
    def has_unsaved_expectations(self) -> bool:
        """Of the subject that is showing."""
        return self._drafts.shown.has_unsaved_expectations

    @property
    def unsaved_subjects(self) -> list[tuple[str, str]]:
        """The kind and identifier of each that has edits which only saving a scenario would keep."""
        shown, now = self._drafts.shown, self.current()
        is_set_up_anew = shown.file and any(
            getattr(now, it) != getattr(shown.file.scenario, it) for it in _SETUP
        )
        unsaved = (it for it in self._drafts.all if it.is_unsaved or (it is shown and is_set_up_anew))
        return [] if self.may_be_lost else [it.spec.subject.who for it in unsaved]

    @property
    def would_become_another(self) -> bool:
        """Saving to `path` would give it another subject or other packs."""
        return self.file is not None and not self.current().is_about(self.file.scenario)

    @property
    def has_changed_on_disk(self) -> bool:
        """The file at `path` is not as it was opened or saved. One that is gone has nothing to lose."""
        with contextlib.suppress(OSError):
            return self.file is not None and self.file.path.read_bytes() != self.file.scenario.content
        return False

    def current(self) -> Scenario:
        loaded, playhead, camera, draft = self._loaded, self._playhead, self._view.camera, self._drafts.shown
        rounded = {name: round(float(getattr(camera, name)), 4) for name in ("yaw", "pitch", "extent")}
        preview = self._stage.preview
        target = tuple(round(float(axis), 4) + 0.0 for axis in camera.target)
        return Scenario(
            packs=loaded.paths,
            needs_vanilla=loaded.vanilla is not None,
            platform=loaded.platform,
            arrangement=loaded.arrangement,
            time=playhead.step_time if playhead.playing else playhead.time,
            range=playhead.loop_range if playhead.looping else None,
            camera=rounded | {"target": target, "ortho": camera.ortho},
            plots=draft.plots,
            spec=replace(preview.spec, trials=draft.spec.trials) if preview else SceneSpec(),
            expectations=draft.expectations,
        )

    def own_setup(self) -> tuple[str | None, Arrangement]:
        """For other packs, which a scenario's platform and its options were not meant for."""
        loaded, before = self._loaded, self._drafts.platform_before
        lasting = {
            platform: {name: it for name, it in own.items() if name not in shared_options(platform, own)}
            for platform, own in loaded.arrangement.platform_options.items()
        }
        return before[0] if before else loaded.platform, replace(loaded.arrangement, platform_options=lasting)

    def adopt(self, path: Path, stored: Scenario, project: Project) -> SceneSpec:
        """Starts the draft of a file that is being opened, and gives as much of its scene as can play."""
        fitted, named = stored.fitted_to(project), stored.spec.subject
        own, offered = fitted.spec.subject, (*project.subjects, *project.vanilla_subjects)
        subject = (
            project.subject(own.subject, own.kind)
            if own.subject
            else next((it for it in offered if it.kind == named.kind), offered[0])
        )
        spec = fitted.spec.changed(subject=subject.id, kind=subject.kind)
        is_gone = bool(named.subject) and not own.subject
        in_file = spec.changed(subject=named.subject, kind=named.kind) if is_gone else spec
        spec = replace(spec, trials=project.trial_files.unsettled(spec.trials))
        draft = Draft(Edits(spec), plots=stored.plots, expectations=stored.expectations)
        self._drafts.leave_scenarios()
        self._drafts.attach(draft, SavedFile(path, replace(fitted, spec=in_file), spec))
        self._drafts.without_subject = draft if is_gone else None
        return spec

    def finish_opening(self, path: Path | None) -> None:
        """Says what is amiss with the scene that a file, or else the command line, has put on stage."""
        project, preview, file = self._loaded.project, self._stage.preview, self._drafts.last_file
        assert project is not None and preview is not None
        notes = [*lost_trials(project, preview.spec), *(it.note for it in pin_mistakes(project, preview))]
        notes = [*notes, *(note for _, note in command_mistakes(preview))][:MOST_NOTES]
        if path and file:
            now, it = self.current(), file.scenario
            filled = replace(it, camera=now.camera, range=now.range, needs_vanilla=now.needs_vanilla)
            self._drafts.last_file = file._replace(scenario=filled)
            for draft in (draft for draft in self._drafts.all if draft.file is file):
                draft.file = self._drafts.last_file
            self.used.emit(path)
            notes = [*(one.note for one in it.loose), *notes][:MOST_NOTES]
            notes += [tr("Saving keeps these entries.")] if notes else []
            if it.needs_vanilla and not now.needs_vanilla:
                notes.append(tr("It was saved with a vanilla pack: choose yours in the Settings menu."))
        if notes:
            self.refused.emit(f"{path.name}: {' '.join(notes)}" if path else " ".join(notes))

    def save(self, path: Path) -> bool:
        """Writes the user's changes into the open scenario's text as it is now. Says why if it fails."""
        path, draft = path.absolute(), self._drafts.shown
        gains_entries = self.has_changed_on_disk or draft is self._drafts.without_subject
        try:
            guard_outputs([path], ending=SCENARIO_SUFFIX)
            if path.exists():
                read_scenario(path)  # what this version cannot read, it does not overwrite
            self._write(path)
            stored = read_scenario(path).with_files_present()
        except (ScenarioError, OSError) as error:
            reason = f"{path}: {error.strerror or error}" if isinstance(error, OSError) else error
            self.refused.emit(tr("The scenario was not saved. {reason}", reason=reason))
            return False
        self.expectations.replace(stored.expectations)
        now = replace(self.current(), content=stored.content, loose=stored.loose)
        self._drafts.attach(draft, SavedFile(path, now, draft.spec))
        self.saved.emit(str(path))
        self.used.emit(path)
        if gains_entries:
            self.outdated.emit(path)
        return True

    def _write(self, path: Path) -> None:
        now, file = self.current(), self.file
        is_another = self.would_become_another and self._drafts.without_subject is None
        if file is None or (is_another and path != file.path):
            items = self.expectations.with_pictures_beside(path, None, now.expectations)
            save_scenario(replace(now, expectations=items), path)
            return
        try:
            on_disk = read_scenario(file.path)
        except ScenarioError:  # it is gone, or broken and being saved under another name
            on_disk = parse_scenario(file.scenario.content, file.path)
        before = on_disk if is_another else file.scenario
        if not on_disk.camera and not is_another:  # It was written by hand, and keeps no view.
            now = replace(now, time=before.time, camera=before.camera)

        items = [*now.expectations, *(it for it in on_disk.expectations if it not in before.expectations)]
        stored = self.expectations.with_pictures_beside(path, file.path, items)

        def with_stored_pictures(it: Scenario) -> Scenario:
            own = (stored[items.index(one)] if one in items else one for one in it.expectations)
            return replace(it, expectations=tuple(own))

        # First the paths in the text are made to suit the new place, and then the user's changes go in.
        folders = file.path.parent, path.parent
        moved = revised_content(on_disk.content, on_disk, with_stored_pictures(on_disk), *folders)
        edited = revised_content(moved, with_stored_pictures(before), with_stored_pictures(now), path.parent)
        write_scenario(edited, path)
