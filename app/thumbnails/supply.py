"""Making thumbnails from the window's own project. Another process would take half as much memory again."""

import contextlib
import functools
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ...engine.project import OpenError, Project, SubjectError
from ..export.picture import save_picture
from ..jobs.threads import WorkerThread
from ..render.errors import GraphicsError
from ..workspace import Workspace
from .renderer import Shot, ThumbnailRenderer, cache_root, file_for, folder_for, shots_of

Who = tuple[str, str]
"""A subject's kind and identifier."""


class Thumbnails(QObject):
    """This makes one thumbnail at a time, so that what has just been scrolled into view is next."""

    made = Signal(str, str, object)
    """Kind, identifier, and the picture's path. That is None if there is nothing to see."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._loaded = workspace.loaded
        self._wanted: list[Who] = []
        self._worker = WorkerThread(self)
        self._renderer = functools.cache(ThumbnailRenderer)
        workspace.loaded.opened.connect(self._start_over)
        workspace.closing.connect(self.close)
        self._start_over()

    def want(self, subjects: Iterable[Who]) -> None:
        """Most urgent first, in place of those wanted before."""
        self._wanted = list(subjects)
        self._make_next()

    def close(self) -> None:
        self._wanted = []
        self._worker.close()
        self._renderer.cache_clear()

    def _start_over(self) -> None:
        self._worker.cancel()
        self._begun: set[Who] = set()
        self._folder = functools.cache(functools.partial(folder_for, root=cache_root()))

    def _make_next(self) -> None:
        who = next((it for it in self._wanted if it not in self._begun), None)
        if who and (project := self._loaded.project) and not self._worker.busy:
            self._begun.add(who)
            self._worker.start(lambda _: self._posed(project, who), lambda posed: self._draw(who, *posed))

    def _posed(self, project: Project, who: Who) -> tuple[Path | None, list[Shot]]:
        """The thumbnail's file, and what to draw into it. The window says what is wrong when it is picked."""
        try:
            file = file_for(self._folder(project), *who)
            return file, [] if file.exists() else list(shots_of(project.preview(who[1], who[0])))
        except (OpenError, SubjectError, OSError):
            return None, []

    def _draw(self, who: Who, file: Path | None, shots: list[Shot]) -> None:
        with contextlib.suppress(GraphicsError, OSError):
            if file and shots and (picture := self._renderer().fullest(shots)) is not None:
                save_picture(picture, file)
        self.made.emit(*who, file if file and file.exists() else None)
        self._make_next()
