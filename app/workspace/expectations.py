"""What is expected of each subject's run, and how that fared when it was last tested."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from ...engine.model import Pixels
from ...engine.opening import open_project
from ...engine.progress import Progress
from ...engine.project import OpenError, Project, SubjectError
from ...engine.runtime import build
from ...engine.scenario import (
    PICTURE_ENDING,
    Expectation,
    ExpectationChecker,
    LooksLike,
    Scenario,
    Verdict,
    faults_of,
)
from ..files import replacing
from ..jobs.threads import WorkerThread
from ..render.errors import GraphicsError
from ..text import problem_line, tr
from .drafts import Drafts
from .open_project import OpenProject
from .stage import Stage
from .view import ViewState

if TYPE_CHECKING:
    from ..render.renderer import Renderer
    from ..testing.pictures import Shot


class ExpectationOutcome(NamedTuple):
    """An outcome is how one expectation fared, with the pixels in which a picture differed."""

    verdict: Verdict
    difference: Pixels | None = None


class ExpectationOffer(NamedTuple):
    """An offer is all that holds at the playhead, from which the user picks what to expect."""

    truths: Sequence[Expectation]
    picture: LooksLike
    pixels: Pixels | None
    """None where nothing is seen."""


class Expectations(QObject):
    """Expectations are tested on a run of their own, as by the command line, which muting does not reach."""

    changed = Signal()
    refused = Signal(str)

    def __init__(
        self,
        loaded: OpenProject,
        stage: Stage,
        view: ViewState,
        drafts: Drafts,
        current: Callable[[], Scenario],
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self.outcomes: Sequence[ExpectationOutcome] = ()
        """One for each item, or none once anything has changed."""
        self.worker = WorkerThread(self)
        self._loaded, self._view, self._drafts, self._current = loaded, view, drafts, current
        stage.shown.connect(self._forget_outcomes)
        stage.edited.connect(self._forget_outcomes)

    @property
    def items(self) -> tuple[Expectation, ...]:
        return self._drafts.shown.expectations

    def replace(self, items: Sequence[Expectation]) -> None:
        if tuple(items) != self.items:
            self._drafts.shown.expectations = tuple(items)
            self._forget_outcomes()

    def offer(self, done: Callable[[ExpectationOffer], None]) -> None:
        """Returns at once. States are followed over the loop, or else from the start to the playhead."""
        from ..testing.pictures import shot_for

        it = self._current()
        width = min(max(round(256 * self._view.aspect), 128), 512)
        name = Path(f"{len(self._drafts.pictures) + 1}{PICTURE_ENDING}")
        picture = LooksLike(it.time, name, (width, 256), it.camera)

        def finish(found: "tuple[list[Expectation], Shot]") -> None:
            with _painter() as draw:
                pixels = draw(found[1])
            done(ExpectationOffer(found[0], picture, pixels if pixels[..., 3].any() else None))

        span = it.range or ((0.0, it.time) if it.time else None)
        self._examine(it, span, lambda run, _: (run.truths(it.time), shot_for(picture, run)), finish)

    def accept(self, offer: ExpectationOffer, chosen: Sequence[Expectation]) -> None:
        if offer.pixels is not None and offer.picture in chosen:
            self._drafts.pictures[offer.picture.picture] = offer.pixels
        self.replace([*self.items, *(it for it in chosen if it not in self.items)])

    def run(self) -> None:
        """Returns at once."""
        from ..testing.pictures import compared, shot_for, stored_picture

        scenario, items, file = self._current(), self.items, self._drafts.shown.file
        unusable = [it.note for it in file.scenario.loose] if file else []

        def judge(run: ExpectationChecker, project: Project) -> "list[Verdict | Shot]":
            found = [shot_for(it, run) if isinstance(it, LooksLike) else run.verdict(it) for it in items]
            faults = [
                *(note for _, note in faults_of(scenario, project, run.preview, problem_line)),
                *unusable,
            ]
            return [Verdict("error", "\n".join(faults)) for _ in items] if faults else found

        def finish(found: "list[Verdict | Shot]") -> None:
            outcomes = []
            with _painter() as draw:
                for it, result in zip(items, found, strict=True):
                    if isinstance(result, Verdict):
                        outcomes.append(ExpectationOutcome(result))
                    elif isinstance(it, LooksLike):
                        unsaved = self._drafts.pictures.get(it.picture)
                        stored = stored_picture(it.picture) if unsaved is None else unsaved
                        outcomes.append(ExpectationOutcome(*compared(it, stored, draw(result))))
            self.outcomes = outcomes
            self.changed.emit()

        if scenario.spec.trials:
            self.refused.emit(tr("Its trials are left out, since a test judges the files as they are."))
        self._examine(
            replace(scenario, spec=replace(scenario.spec, trials=())), scenario.range, judge, finish
        )

    def with_pictures_beside(
        self, path: Path, before: Path | None, items: Sequence[Expectation]
    ) -> tuple[Expectation, ...]:
        """Writes new pictures, and copies the others if `path` is not `before`. Raises OSError."""
        from ..export.picture import FileNames, save_picture

        stem, taken = FileNames().new(path.stem), [it.picture for it in items if isinstance(it, LooksLike)]
        names = (path.with_name(f"{stem}-{number}{PICTURE_ENDING}") for number in itertools.count(1))
        free = (name for name in names if name not in taken and not name.exists())

        def stored(it: Expectation) -> Expectation:
            if not isinstance(it, LooksLike) or (path == before and it.picture not in self._drafts.pictures):
                return it
            file = next(free)
            if it.picture in self._drafts.pictures:
                save_picture(self._drafts.pictures[it.picture], file)
            elif it.picture.is_file():
                with replacing(file) as draft:
                    draft.write_bytes(it.picture.read_bytes())
            return replace(it, picture=file)

        return tuple(map(stored, items))

    def _forget_outcomes(self) -> None:
        self.worker.cancel()
        self.outcomes = ()
        self.changed.emit()

    def _examine(
        self,
        it: Scenario,
        span: tuple[float, float] | None,
        work: Callable[[ExpectationChecker, Project], Any],
        finish: Callable[[Any], None],
    ) -> None:
        loaded = self._loaded
        if not it.spec.subject.subject:
            return
        vanilla, arrangement = loaded.vanilla, replace(it.arrangement, downloads=loaded.downloads)

        def job(progress: Progress) -> Any:
            try:
                # The window's project hides a broken file behind its last good version.
                project = open_project(it.packs, vanilla, it.platform, arrangement=arrangement)
                return work(
                    ExpectationChecker(build(project, it.spec), span, partial(progress, 2, 1000)), project
                )
            except (OpenError, SubjectError) as error:
                return error

        def done(result: Any) -> None:
            if isinstance(result, OpenError | SubjectError):
                self.refused.emit(str(result))
                return
            try:
                finish(result)
            except GraphicsError as error:
                self.refused.emit(str(error))

        self.worker.start(job, done)


@contextlib.contextmanager
def _painter() -> "Iterator[Callable[[Shot], Pixels]]":
    """Draws in a context of its own, which is made only if a picture is asked for."""
    with contextlib.ExitStack() as undo:

        @cache
        def renderer() -> "Renderer":
            from ..render.qt_context import offscreen_context
            from ..render.renderer import Renderer

            context, surface = offscreen_context()
            undo.callback(surface.destroy)
            undo.callback(context.doneCurrent)
            return Renderer()

        yield lambda shot: shot.drawn(renderer())
