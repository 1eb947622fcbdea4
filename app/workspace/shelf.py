"""What is open, and what is wrong with it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ...engine.diagnostics import Diagnostic
from ...engine.project import OpenError, Project, open_project
from ...engine.project.arrangement import Arrangement
from ..text import tr
from .worker import Progress, Worker


class Shelf(QObject):
    opened = Signal(bool)
    """Whether these are the same paths as before."""
    refused = Signal(str)
    """Why something could not be opened. What was open stays."""
    problems_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project: Project | None = None
        self.paths: tuple[Path, ...] = ()
        self.vanilla: Path | None = None
        self.platform: str | None = None
        self.arrangement = Arrangement()
        self.problems: Sequence[Diagnostic] = ()
        self.silenced: frozenset[str] = frozenset()
        """Codes that are left out of `problems`."""
        self._found: Sequence[Diagnostic] = ()
        self.loader, self.checker = Worker(self), Worker(self)
        self._problems_seen = 0

    def open(self, paths: Sequence[Path], vanilla: Path | None = None) -> None:
        """Returns at once. Without `vanilla`, the one in use stays."""
        named, base, platform = tuple(paths), vanilla or self.vanilla, self.platform
        arrangement = self.arrangement

        def load(progress: Progress) -> Project | str:
            try:
                project = open_project(named, vanilla=base, platform=platform, arrangement=arrangement)
            except OpenError as error:
                return str(error)
            project.read_ahead(progress)
            if project.subjects or project.problems():
                return project
            return tr("There is no entity or model in {paths}.", paths=", ".join(map(str, named)))

        self.loader.start(load, lambda result: self._loaded(result, named, base))

    def reload(self) -> None:
        if self.paths:
            self.open(self.paths)

    def check(self) -> None:
        """Look through every file, in the background."""
        if self.project is not None:
            self.checker.start(self.project.check, self._show_problems)

    def silence(self, codes: frozenset[str]) -> None:
        self.silenced = codes
        self._show_problems(self._found)

    def notice_new_problems(self) -> None:
        """Some faults only show while playing. Cheap enough to call on every frame."""
        project = self.project
        if project and not self.checker.busy and len(project.library.problems) != self._problems_seen:
            self._problems_seen = len(project.library.problems)
            self.checker.start(lambda _: project.problems(), self._show_problems)

    def close(self) -> None:
        self.loader.close()
        self.checker.close()

    def _loaded(self, result: Project | str, paths: tuple[Path, ...], vanilla: Path | None) -> None:
        if isinstance(result, str):
            self.refused.emit(result)
            return
        again = paths == self.paths
        self.checker.cancel()
        self.project, self.paths, self.vanilla, self._problems_seen = result, paths, vanilla, 0
        self._show_problems(())
        self.opened.emit(again)

    def _show_problems(self, problems: Sequence[Diagnostic]) -> None:
        self._found = problems
        self.problems = [problem for problem in problems if problem.code not in self.silenced]
        self.problems_changed.emit()
