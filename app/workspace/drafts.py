"""What the user has set up for each subject, with its history and its file. It is plain data, without Qt."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ...engine.model import Pixels
from ...engine.project import SUBJECT_KINDS, Project
from ...engine.runtime.inputs import Hint
from ...engine.scenario import Expectation, Scenario
from ...engine.scene import ActorSpec, Pins, SceneSpec, Trial
from ..scenario_files import InputsOwner, recall_pins

MOST_UNDOS = 200


class Edits(NamedTuple):
    """Edits are a scene's description, with those that Undo and Redo lead to."""

    current: SceneSpec
    undoable: tuple[SceneSpec, ...] = ()
    redoable: tuple[SceneSpec, ...] = ()

    def made(self, spec: SceneSpec, continues: bool = False) -> "Edits":
        """With `continues`, this and the last edit are undone as one."""
        if spec == self.current:
            return self
        if continues and self.undoable[-1:] == (spec,):  # It has ended where it began.
            return Edits(spec, self.undoable[:-1])
        earlier = self.undoable if continues and self.undoable else (*self.undoable, self.current)
        return Edits(spec, earlier[-MOST_UNDOS:])

    def undone(self) -> "Edits":
        if not self.undoable:
            return self
        return Edits(self.undoable[-1], self.undoable[:-1], (*self.redoable, self.current))

    def redone(self) -> "Edits":
        if not self.redoable:
            return self
        return Edits(self.redoable[-1], (*self.undoable, self.current), self.redoable[:-1])

    def with_trials(self, change: Callable[[tuple[Trial, ...]], tuple[Trial, ...]]) -> "Edits":
        """The trials of every step are changed, and a step that then makes no difference is left out."""

        def changed(steps: tuple[SceneSpec, ...]) -> list[SceneSpec]:
            specs = (replace(it, trials=change(it.trials)) for it in (*steps, self.current))
            return [spec for spec, _ in itertools.groupby(specs)]

        *undoable, current = changed(self.undoable)
        return Edits(current, tuple(undoable), tuple(changed(self.redoable)[:-1]))


class SavedFile(NamedTuple):
    """A saved file is a scenario as it was last opened or saved, which later edits are measured against."""

    path: Path
    scenario: Scenario
    """What the file leaves open, such as the camera, is filled in from the window."""
    spec: SceneSpec
    """The draft's description then. The file may hold more: a walk, or the height of an effect."""


@dataclass(eq=False)
class Draft:
    """A draft is all that the user has set up for one subject."""

    edits: Edits
    owner: InputsOwner | None = None
    """Whose inputs are remembered for after a restart. Those of a scenario never are."""
    recalled: Pins = field(default_factory=Pins)
    """The inputs that came back from before a restart, until the user next changes any."""
    hints: dict[str, Hint] = field(default_factory=dict)
    """The controls that placeholders asked for."""
    plots: tuple[str, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    file: SavedFile | None = None

    @property
    def spec(self) -> SceneSpec:
        return self.edits.current

    @property
    def has_unsaved_expectations(self) -> bool:
        return self.expectations != (self.file.scenario.expectations if self.file else ())

    @property
    def is_unsaved(self) -> bool:
        """It has edits that only saving a scenario would keep."""
        file = self.file
        is_edited = file is not None and (self.spec, self.plots) != (file.spec, file.scenario.plots)
        return is_edited or self.has_unsaved_expectations


class Drafts:
    """Every subject's draft is kept here. That of an open scenario hides its subject's own."""

    def __init__(self) -> None:
        self.shown = Draft(Edits(SceneSpec()))
        self.last_file: SavedFile | None = None
        """The one that was opened or saved last, for as long as its packs are the open ones."""
        self.pictures: dict[Path, Pixels] = {}
        """Those that are expected and not yet saved, by a bare name that no file has."""
        self.platform_before: tuple[str | None] | None = None
        """The user's own choice, while a scenario's is in force."""
        self.without_subject: Draft | None = None
        """That of a scenario whose subject is gone. It goes with whichever subject is chosen."""
        self.packs: tuple[Path, ...] = ()
        self.trials: tuple[Trial, ...] = ()
        """Those of the open `packs`, which all subjects share. A scenario has its own."""
        self._own: dict[InputsOwner, Draft] = {}
        self._of_scenarios: list[Draft] = []

    @property
    def all(self) -> list[Draft]:
        return [*self._of_scenarios, *self._own.values()]

    @property
    def all_trials(self) -> set[Trial]:
        """With those that Undo and Redo would bring back."""
        steps = (step for it in self.all for step in (it.spec, *it.edits.undoable, *it.edits.redoable))
        return {*self.trials, *(trial for step in steps for trial in step.trials)}

    def open_packs(self, packs: tuple[Path, ...], trials: tuple[Trial, ...]) -> None:
        self.packs, self.trials = packs, trials
        for draft in self._own.values():
            draft.edits = draft.edits.with_trials(lambda _: trials)

    def revise_trials(self, revised: Mapping[Trial, Trial | None]) -> None:
        """None drops one. This is no edit: it cannot be undone, and leaves nothing to save."""

        def revise(trials: tuple[Trial, ...]) -> tuple[Trial, ...]:
            return tuple(filter(None, (revised.get(it, it) for it in trials)))

        self.trials = revise(self.trials)
        for draft in self.all if revised else ():
            draft.edits = draft.edits.with_trials(revise)
            if file := draft.file:
                draft.file = file._replace(spec=replace(file.spec, trials=revise(file.spec.trials)))

    def edit(self, draft: Draft, edits: Edits) -> None:
        """Gives a draft its history. Its trials reach the other subjects, unless it is a scenario's."""
        draft.edits = edits
        if draft.owner is not None:
            self.trials = edits.current.trials

    def of(self, project: Project, subject: ActorSpec) -> Draft:
        """A new one starts with the subject's clip and outfit, and the inputs from before a restart."""
        saved = (it for it in self._of_scenarios if it.spec.subject.who == subject.who)
        if draft := self.without_subject or next(saved, None):
            return draft
        origins = project.library.origins(SUBJECT_KINDS[subject.kind], subject.subject)
        owner = InputsOwner(origins[0][0].path if origins else "", *subject.who)
        if owner not in self._own:
            pins = recall_pins(owner)
            spec = SceneSpec((replace(subject.without_keys(), pins=pins),), trials=self.trials)
            self._own[owner] = Draft(Edits(spec), owner, pins)
        if (draft := self._own[owner]).spec.trials != self.trials:
            draft.edits = draft.edits.with_trials(lambda _: self.trials)
        return draft

    def attach(self, draft: Draft, file: SavedFile) -> None:
        """Makes the draft that of a file. A subject's own stays behind as it is, but for what is expected."""
        if draft.owner is not None:
            self._own[draft.owner] = replace(draft, recalled=Pins(), expectations=())
        others = (
            it for it in self._of_scenarios if it is not draft and it.file and it.file.path != file.path
        )
        self._of_scenarios = [draft, *others]
        draft.owner, draft.recalled, draft.file = None, Pins(), file
        self.last_file, self.without_subject = file, None

    def leave_scenarios(self) -> None:
        self._of_scenarios, self.pictures = [], {}
        self.last_file = self.without_subject = self.shown.file = None
        for draft in (self.shown, *self._own.values()):
            draft.expectations = ()
