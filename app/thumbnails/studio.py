"""The process that draws thumbnails. PyOpenGL picks its platform at import, so the window's cannot."""

import contextlib
import os
import signal
import sys
from functools import cached_property
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...engine.project import OpenError, Project, SubjectError, open_project
from ...engine.project.arrangement import Arrangement
from ...engine.runtime.frame import Frame
from ..files import replacing
from ..render.camera import Camera, outline
from ..render.errors import GraphicsError
from ..render.style import TRANSPARENT, Style
from .cache import file_for, folder_for

if TYPE_CHECKING:
    from ..render.renderer import Renderer

SIZE = 128

_POSED_AT = 0.5
"""Seconds, by which most entities have blended into their first state."""
_IDLE_PRIORITY_CLASS = 0x40


class Opening(NamedTuple):
    paths: tuple[Path, ...]
    vanilla: Path | None
    platform: str | None
    arrangement: Arrangement
    number: int
    """Counts up, so that the same paths are read again after a reload."""


def serve(connection: Connection, root: Path) -> None:
    """Answers each (opening, kind, subject) with a file or None, until the other end closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _give_way()
    studio = _Studio(root)
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            connection.send(studio.thumbnail(*connection.recv()))


def _give_way() -> None:
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _IDLE_PRIORITY_CLASS)
    else:
        os.nice(10)


class _Studio:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._open: tuple[Opening, Project, Path] | None = None

    def thumbnail(self, opening: Opening, kind: str, subject: str) -> Path | None:
        """None if there is nothing to see. The window says why when the subject is picked."""
        try:
            project, folder = self._opened(opening)
            file = file_for(folder, kind, subject)
            if not file.exists():
                frame = project.preview(subject, kind).frame(_POSED_AT)
                if frame.bounds is None:
                    return None
                self._draw(frame, file)
        except (OpenError, SubjectError, GraphicsError, OSError):
            return None
        return file

    def _opened(self, opening: Opening) -> tuple[Project, Path]:
        if self._open is None or self._open[0] != opening:
            paths, vanilla, platform, arrangement, _ = opening
            project = open_project(paths, vanilla, platform, arrangement=arrangement)
            self._open = opening, project, folder_for(project, self._root)
        return self._open[1:]

    @cached_property
    def _renderer(self) -> "Renderer":
        from ..render.windowless import make_context_current

        make_context_current()
        from ..render.renderer import Renderer

        return Renderer()

    def _draw(self, frame: Frame, file: Path) -> None:
        renderer = self._renderer
        from PIL import Image

        from ..render.capture import capture

        camera = Camera(ortho=True).framing(outline(frame), 1.0, margin=1.02)
        pixels = capture(renderer, frame, camera, Style(TRANSPARENT), (SIZE, SIZE), samples=1)
        with replacing(file) as draft:
            Image.fromarray(pixels).save(draft)
