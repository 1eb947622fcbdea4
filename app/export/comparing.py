"""The process in which the window compares two versions, and draws their differences."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ...engine.comparison import Difference, differences, fresh_errors
from ...engine.language import tr
from ...engine.model.texture import Pixels
from ...engine.progress import Progress
from ...engine.project import OpenError, Project
from ..processes import Advanced, Opening
from ..render.errors import GraphicsError
from .before_and_after import Comparisons, save_comparisons
from .description import not_written


class Findings(NamedTuple):
    differences: list[Difference]
    errors: list[str]


class Picture(NamedTuple):
    pixels: Pixels | None


class Comparer:
    """Answers two openings with `Findings`, then an index with its `Picture`, and a folder by filling it.

    Any answer may be a sentence for the user instead.
    """

    def __init__(self) -> None:
        self._projects: list[Project] = []
        self._found: list[Difference] = []

    def __call__(
        self, request: tuple[Opening, Opening] | int | Path, tell: Callable[[Advanced], None]
    ) -> Findings | Picture | str:
        def progress(done: int, total: int) -> None:
            if done * 100 // total != (done - 1) * 100 // total:
                tell(Advanced(done, total))

        try:
            if isinstance(request, tuple):
                return self._compare(request, progress)
            old, new = self._projects
            if isinstance(request, int):
                return Picture(Comparisons(old, new).picture(self._found[request]))
            return self._save(old, new, request, progress)
        except (OpenError, GraphicsError) as error:
            return str(error)

    def _compare(self, openings: tuple[Opening, Opening], progress: Progress) -> Findings | str:
        self._projects = old, new = [opening.open() for opening in openings]
        for project, opening in zip(self._projects, openings, strict=True):
            if project.is_empty:
                return tr("{path}: there is no pack, model or animation here", path=opening.paths[0])
        self._found = differences(old, new, progress)
        return Findings(self._found, [f"{it.file}:{it.line}: {it.message}" for it in fresh_errors(old, new)])

    def _save(self, old: Project, new: Project, folder: Path, progress: Progress) -> str:
        try:
            save_comparisons(old, new, self._found, folder, progress)
        except OSError as error:
            return not_written(folder, error)
        return tr("Saved {path}", path=folder)
