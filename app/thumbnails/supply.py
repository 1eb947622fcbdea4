"""Making thumbnails from the window's own project. Another process would take half as much memory again."""

import contextlib
import functools
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ...engine.model import Pixels
from ...engine.project import OpenError, Project, SubjectError, item_of
from ..export.picture import save_picture
from ..jobs.threads import WorkerThread
from ..render.errors import GraphicsError
from ..workspace import Workspace
from .renderer import (
    ThumbnailShot,
    cache_root,
    file_for,
    folder_for,
    fullest,
    icon_picture,
    shots_of,
)

Who = tuple[str, str]
"""A subject's kind and identifier."""


class Thumbnails(QObject):
    """This makes one thumbnail at a time, so that what has just been scrolled into view is next."""

    made = Signal(str, str, object)
    """Kind, identifier, and the picture's path. That is None if there is nothing to see."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._loaded, self._view = workspace.loaded, workspace.view
        self._wanted: list[Who] = []
        self._worker = WorkerThread(self)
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

    def _start_over(self) -> None:
        self._worker.cancel()
        self._begun: set[Who] = set()
        self._project: Project | None = None
        """Apart from the window's, whose problems must not depend on what was scrolled past."""
        self._folder = functools.cache(functools.partial(folder_for, root=cache_root()))

    def _make_next(self) -> None:
        who = next((it for it in self._wanted if it not in self._begun), None)
        if who and self._loaded.project and not self._worker.busy:
            self._begun.add(who)
            project = self._project = self._project or self._loaded.project.apart()
            self._worker.start(lambda _: self._posed(project, who), lambda posed: self._draw(who, *posed))

    def _posed(self, project: Project, who: Who) -> tuple[Path | None, list[ThumbnailShot], Pixels | None]:
        """The thumbnail's file, what to draw into it, and the icon for an attachable that shows nothing.

        The window says what is wrong with a subject when it is picked.
        """
        try:
            if (file := file_for(self._folder(project), *who)).exists():
                return file, [], None
            preview = project.preview(who[1], who[0])
            icon = project.items.icon(item_of(preview.program.entity)) if preview.program.item_slot else None
            return file, list(shots_of(preview)), icon
        except (OpenError, SubjectError, OSError):
            return None, [], None

    def _draw(self, who: Who, file: Path | None, shots: list[ThumbnailShot], icon: Pixels | None) -> None:
        with contextlib.suppress(GraphicsError, OSError):
            picture = fullest(shots, self._view.capture) if shots and self._view.capture else None
            picture = icon_picture(icon) if picture is None and icon is not None else picture
            if file and picture is not None:
                save_picture(picture, file)
        self.made.emit(*who, file if file and file.exists() else None)
        self._make_next()
