"""Making a gallery. The command and the dialog both call `make_gallery`."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...engine.language import tr
from ...engine.progress import Progress
from ...engine.project import Project
from ...engine.scene import FORCED
from ..export.description import ExportError
from ..export.formats import format_of
from ..export.picture import FileNames
from ..files import move_over
from ..jobs.processes import ProcessPool, ProjectSources, TaskFailure, usable_cores
from ..outputs import files_read, guard_outputs, not_written
from .cards import CardAnswer, CardRenderer, CardTask
from .page import PAGE, page
from .request import Card, CardResult, GalleryRequest
from .sheet import ContactSheet

_NOT_FOLDERS = (".gif", ".webp", ".apng", ".mp4", ".webm", ".html", ".pdf")
"""Whoever writes one of these expects a file."""


class GalleryResult(NamedTuple):
    """A result lists what a gallery holds, and what went wrong in it."""

    file: Path
    """The sheet, or the page."""
    results: list[CardResult]
    notes: list[str]
    errors: list[str]
    """Those in the packs that drawing met."""

    @property
    def remarks(self) -> list[str]:
        """What is missing or wrong, a line for each."""
        lacking = (it for it in self.results if it.file is None)
        lines = (f"{it.card.subject} {it.card.detail}".rstrip() + f": {it.remark}" for it in lacking)
        return [*self.errors, *self.notes, *lines]

    @property
    def summary(self) -> str:
        drawn, failed = sum(bool(it.file) for it in self.results), sum(it.failed for it in self.results)
        blank = len(self.results) - drawn - failed
        return tr(
            "Drawn: {drawn}. Nothing to show: {blank}. Failed: {failed}.",
            drawn=drawn,
            blank=blank,
            failed=failed,
        )


def make_gallery(
    opening: ProjectSources,
    project: Project,
    request: GalleryRequest,
    progress: Progress | None = None,
    gives_way: bool = False,
) -> GalleryResult:
    """`project` is what `opening` opens. It may run in the process that shows a window.

    Raises `ExportError`. After that, or anything that `progress` raises, existing files are as they were.
    """
    _check(request, subjects := request.chosen(project.subjects))
    subjects = [it._replace(name=project.items.names.of(it.kind, it.subject)) for it in subjects]
    pool = ProcessPool(
        CardRenderer(opening, request), request.jobs or usable_cores(), request.patience, gives_way
    )
    reads = files_read(project, request.spec)
    try:
        guard_outputs([request.output if request.is_sheet else request.output / PAGE], reads)
        with _drafts_for(request) as drafts, pool:
            making = _Making(request, reads, pool, drafts, progress or (lambda done, total: None))
            return making.run(opening, subjects)
    except OSError as error:
        raise ExportError(not_written(request.output, error)) from None


def _check(request: GalleryRequest, subjects: Sequence[Card]) -> None:
    is_film, output = format_of(request.ending).is_film, request.output
    if not subjects:
        raise ExportError(tr("No subject matches."))
    if request.is_sheet and is_film:
        raise ExportError(tr("A contact sheet holds still pictures. For films, name a folder."))
    if request.turntable and not is_film:
        raise ExportError(tr("A turntable needs a film's format, such as gif or webp."))
    if request.is_sheet:
        if os.path.isdir(output):
            raise ExportError(tr("{path} is a folder.", path=output))
    elif os.path.isfile(output) or (not os.path.isdir(output) and output.suffix.lower() in _NOT_FOLDERS):
        raise ExportError(tr("Name a folder, or a contact sheet that ends in .png or .jpg."))


@contextlib.contextmanager
def _drafts_for(request: GalleryRequest) -> Iterator[Path]:
    """A folder on the output's own disk. It goes, with whatever a killed process left in it."""
    home = request.output.parent if request.is_sheet else request.output
    is_new = not home.is_dir()
    home.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=".drafts-", dir=home, ignore_cleanup_errors=True) as drafts:
            yield Path(drafts)
    finally:
        if is_new:
            with contextlib.suppress(OSError):
                home.rmdir()  # only if nothing came of it


class _Making:
    def __init__(
        self,
        request: GalleryRequest,
        reads: Sequence[Path],
        pool: ProcessPool,
        drafts: Path,
        progress: Progress,
    ) -> None:
        self._reads = reads
        self._request, self._pool, self._drafts, self._progress = request, pool, drafts, progress
        self._notes: list[str] = []
        self._errors: set[str] = set()
        self._unread = set(request.spec.subject.pins)

    def run(self, opening: ProjectSources, subjects: Sequence[Card]) -> GalleryResult:
        request = self._request
        listed = list(map(CardResult, subjects)) if request.each == "subject" else self._listed(subjects)
        if not listed:
            raise ExportError(tr("No animation matches."))
        sheet = (
            ContactSheet([it.card for it in listed], request.view.size, request.columns)
            if request.is_sheet
            else None
        )
        results = self._drawn(listed)
        failures = sorted(self._errors) + [it.remark for it in results if it.failed]
        if failures and not any(it.file for it in results):
            raise ExportError(failures[0])
        if unread := sorted(it for it in self._unread if not it.startswith(FORCED)):
            raise ExportError(tr("Nothing here reads {name}.", name=unread[0]))
        if sheet:
            self._notes += sheet.save(results, self._drafts, request.output)
        else:
            self._publish(results, ", ".join(Path(os.path.abspath(it)).name for it in opening.paths))
        return GalleryResult(
            request.output if sheet else request.output / PAGE, results, self._notes, sorted(self._errors)
        )

    def _listed(self, subjects: Sequence[Card]) -> list[CardResult]:
        most = self._request.most
        lists = self._answers(list(map(CardTask, subjects)), lambda _: self._progress(0, 1))
        self._notes += [
            tr(
                "Only the first {count} pictures of {subject} are shown.",
                count=most,
                subject=it[0].card.subject,
            )
            for it in lists
            if len(it) > most
        ]
        return [result for own in lists for result in own[:most]]

    def _drawn(self, listed: list[CardResult]) -> list[CardResult]:
        names, ending = FileNames(), ".png" if self._request.is_sheet else self._request.ending
        tasks = [
            CardTask(card, self._drafts / (names.new(*filter(None, (card.subject, card.detail))) + ending))
            for card in (it.card for it in listed if not it.failed)
        ]
        if not self._request.is_sheet:
            guard_outputs([self._request.output / it.file.name for it in tasks if it.file], self._reads)
        drawn = iter(self._answers(tasks, lambda done: self._progress(done, len(tasks) + 1)))
        self._progress(len(tasks), len(tasks) + 1)
        return [it if it.failed else next(drawn)[0] for it in listed]

    def _answers(self, tasks: list[CardTask], tick: Callable[[int], None]) -> list[list[CardResult]]:
        answers: list[list[CardResult]] = [[] for _ in tasks]
        for index, outcome in self._pool.work(tasks, tick):
            answer = (
                self._in_place_of(outcome, tasks[index].card) if isinstance(outcome, TaskFailure) else outcome
            )
            if answer.stop:
                raise ExportError(answer.stop)
            answers[index] = answer.results
            self._errors.update(answer.errors)
            self._unread -= answer.read
        return answers

    def _in_place_of(self, lost: TaskFailure, card: Card) -> CardAnswer:
        if lost is TaskFailure.HUNG:
            remark = tr("It was given up after {seconds:g} seconds.", seconds=self._request.patience)
        else:
            remark = tr("The process that drew it crashed.")
        return CardAnswer([CardResult(card, remark=remark, failed=True)])

    def _publish(self, results: list[CardResult], title: str) -> None:
        text = page(title, results, self._request.view.size, self._notes)
        (self._drafts / PAGE).write_text(text, "utf-8", errors="replace")
        for name in (*(it.file for it in results if it.file), PAGE):
            move_over(self._drafts / name, self._request.output / name)
