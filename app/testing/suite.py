"""Testing scenario files, with no display. One that cannot be run does not stop the rest."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...engine.diagnostics import Source
from ...engine.language import tr
from ...engine.model import Pixels
from ...engine.opening import open_project
from ...engine.project import OpenError, Project, SubjectError, disk_file
from ...engine.runtime import build
from ...engine.scenario import (
    PICTURE_ENDING,
    ExpectationChecker,
    LooksLike,
    Scenario,
    ScenarioError,
    Verdict,
    described,
    errors_about,
    faults_of,
    read_scenario,
)
from ..export.picture import FileNames, encode_picture
from ..files import replacing
from ..outputs import guard_outputs
from ..render.errors import GraphicsError
from ..render.windowless import windowless_renderer
from ..text import problem_line
from .pictures import Shot, compared, shot_for, stored_picture


class ExpectationResult(NamedTuple):
    """A result is one line of a report: what a scenario wanted on a line of its file, and the verdict."""

    line: int
    wanted: str
    verdict: Verdict
    images: tuple[Path, ...] = ()
    seconds: float = 0.0


class ScenarioReport(NamedTuple):
    """A report holds the results of one scenario's file."""

    path: Path
    results: list[ExpectationResult]
    notes: list[str]
    """What may explain a failure, but is none."""


class Suite:
    """A suite tests scenarios. Images of failures go to `output`, or with `update` replace those stored."""

    def __init__(self, vanilla: Path | None, output: Path, update: bool) -> None:
        self._vanilla, self._output, self._update = vanilla, output, update
        self._names = FileNames()
        self._updated: set[Path] = set()
        self._open: tuple[object, Project] | None = None

    def test(self, path: Path, may_be_empty: bool) -> ScenarioReport:
        notes: list[str] = []
        return ScenarioReport(path, list(self._results(path, may_be_empty, notes)), notes)

    def _results(self, path: Path, may_be_empty: bool, notes: list[str]) -> Iterator[ExpectationResult]:
        opens, source = tr("The scenario opens"), Source(disk_file(path))
        try:
            scenario = read_scenario(path).with_files_present()
        except ScenarioError as error:
            yield ExpectationResult(1, opens, Verdict("error", str(error)))
            return
        for loose in scenario.loose:
            yield ExpectationResult(source.child(*loose.at).locate()[0], opens, Verdict("error", loose.note))
        if not scenario.expectations:
            verdict = Verdict("skipped" if may_be_empty else "error", tr('It has no "expect" list.'))
            yield ExpectationResult(1, tr("The scenario has something to test"), verdict)
        # Without one of its parts it is another run, whose pictures must not be stored.
        if scenario.loose or not scenario.expectations:
            return
        if scenario.needs_vanilla and self._vanilla is None:
            notes.append(tr("It was saved with a vanilla pack: name yours with --vanilla."))
        if scenario.spec.trials:
            notes.append(tr("Its trials are left out, since a test judges the files as they are."))
        project = None
        try:
            preview = build(project := self._project_of(scenario), replace(scenario.spec, trials=()))
        except (OpenError, SubjectError) as error:
            verdict = Verdict("failed" if isinstance(error, SubjectError) else "error", str(error))
            yield ExpectationResult(source.child("subject").locate()[0], opens, verdict)
            errors = (it for it in (project.problems() if project else ()) if it.severity == "error")
            notes += map(problem_line, errors)
            return
        if not (faults := faults_of(scenario, project, preview, problem_line)):
            checker = ExpectationChecker(preview, scenario.range)
            for index, wanted in enumerate(scenario.expectations):
                started, line = time.perf_counter(), source.child("expect", index).locate()[0]
                if isinstance(wanted, LooksLike):
                    verdict, images = self._picture(wanted, checker, scenario)
                else:
                    verdict, images = checker.verdict(wanted), ()
                yield ExpectationResult(
                    line, described(wanted), verdict, images, time.perf_counter() - started
                )
            # Some files, such as another geometry, are first read during play.
            faults = faults_of(scenario, project, preview, problem_line)
        for at, note in faults:
            yield ExpectationResult(source.child(*at).locate()[0], opens, Verdict("error", note))

    def _project_of(self, it: Scenario) -> Project:
        if not it.packs:
            raise OpenError(tr('It has no "packs".'))
        key = it.packs, it.platform, it.arrangement
        # The errors that one scenario has met must not count against the next.
        if self._open is None or self._open[0] != key or errors_about(self._open[1], ()):
            self._open = key, open_project(it.packs, self._vanilla, it.platform, arrangement=it.arrangement)
        return self._open[1]

    def _picture(
        self, wanted: LooksLike, checker: ExpectationChecker, scenario: Scenario
    ) -> tuple[Verdict, tuple[Path, ...]]:
        name = self._names.new(wanted.picture.name.removesuffix(PICTURE_ENDING))
        paths = self._output / f"{name}.actual.png", self._output / f"{name}.diff.png"
        try:
            outputs = [*paths, wanted.picture] if self._update else paths
            guard_outputs(outputs, scenario.spec.images)
            for stale in paths:
                with contextlib.suppress(OSError):
                    stale.unlink()
            drawn = shot_for(wanted, checker).drawn(windowless_renderer())
            verdict, difference = compared(wanted, stored_picture(wanted.picture), drawn)
            is_first = wanted.picture not in self._updated  # two that share a file must agree
            self._updated.add(wanted.picture)
            if verdict.outcome == "passed":
                return verdict, ()
            if self._update and is_first:
                return _store(shot_for(wanted, checker, anew=True), wanted.picture), ()
            images = {path: it for path, it in zip(paths, (drawn, difference), strict=True) if it is not None}
            for path, pixels in images.items():
                _write(pixels, path)
            return verdict, tuple(images)
        except GraphicsError as error:
            return Verdict("error", str(error)), ()
        except OSError as error:
            reason = f"{error.filename or wanted.picture}: {error.strerror or error}"
            return Verdict("error", tr("A picture could not be written. {reason}", reason=reason)), ()


def _store(shot: Shot, path: Path) -> Verdict:
    drawn = shot.drawn(windowless_renderer())
    if not drawn[..., 3].any():
        return Verdict("failed", tr("The camera sees nothing, so no picture was stored."))
    _write(drawn, path, shot.remark)
    return Verdict("updated", tr("Stored {path}", path=path))


def _write(pixels: Pixels, path: Path, remark: str = "") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        encode_picture(pixels, draft, remark)
