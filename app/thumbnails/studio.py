"""The process that draws thumbnails. PyOpenGL picks its platform at import, so the window's cannot."""

from collections.abc import Callable
from pathlib import Path

from ...engine.project import OpenError, Project, SubjectError
from ...engine.runtime.frame import Frame
from ...engine.runtime.preview import Preview
from ..export.description import View
from ..export.footage import draw
from ..export.picture import save_picture
from ..processes import Opening
from ..render.camera import Camera, outline
from ..render.errors import GraphicsError
from .cache import file_for, folder_for

SIZE = 128

_POSED_AT = 0.5
"""Seconds, by which most entities have blended into their first state."""
_EFFECT_TIMES = (0.05, 0.15, 0.3, 0.5, 1.0)


class Studio:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._open: tuple[Opening, Project, Path] | None = None

    def __call__(self, request: tuple[Opening, str, str], _: Callable[..., None]) -> Path | None:
        """A subject's thumbnail. None if there is nothing to see: the window says why when it is picked."""
        opening, kind, subject = request
        try:
            project, folder = self._opened(opening)
            file = file_for(folder, kind, subject)
            if not file.exists():
                if (frame := _telling_frame(project.preview(subject, kind))) is None:
                    return None
                self._draw(frame, file)
        except (OpenError, SubjectError, GraphicsError, OSError):
            return None
        return file

    def _opened(self, opening: Opening) -> tuple[Project, Path]:
        if self._open is None or self._open[0] != opening:
            project = opening.open()
            self._open = opening, project, folder_for(project, self._root)
        return self._open[1:]

    def _draw(self, frame: Frame, file: Path) -> None:
        camera = Camera(ortho=True).framing(outline(frame), 1.0, margin=1.02)
        save_picture(draw(frame, camera, View((SIZE, SIZE), samples=1)), file)


def _telling_frame(preview: Preview) -> Frame | None:
    """An effect is caught at the last of the moments at which it has most particles."""
    if not preview.is_effect:
        frame = preview.frame(_POSED_AT)
        return None if frame.bounds is None else frame
    preview.raise_emitter(1.0)
    count, time = max((preview.frame(time).particle_count, time) for time in _EFFECT_TIMES)
    return preview.frame(time) if count else None
