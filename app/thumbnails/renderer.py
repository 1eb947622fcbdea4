"""Posing and drawing thumbnails, and the folders in which they are kept."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...engine.model import UNITS_PER_BLOCK, Floats, Pixels
from ...engine.project import Project
from ...engine.runtime import Frame, Preview, for_watching
from ..render.camera import Camera, outline
from ..render.capture import capture
from ..render.qt_context import offscreen_context
from ..render.renderer import Renderer
from ..render.style import TRANSPARENT, Style
from ..settings import cache_folder

SIZE = 128

_POSED_AT = 0.5
"""Seconds, by which most entities have blended into their first state."""
_EFFECT_TIMES = (0.05, 0.2, 0.5, 1.0)
_LEAST_COVERAGE = 0.004
"""Of a picture. With less, the icon for effects says more."""


Shot = tuple[Frame, Floats]
"""A frame, and the points of it that must be in the picture."""


def shots_of(preview: Preview) -> Iterator[Shot]:
    """Those to choose a thumbnail from. This is the slow part, and any thread can do it."""
    if preview.is_effect:
        preview.pins = for_watching(preview, preview.pins)
        frames = (preview.frame(time) for time in _EFFECT_TIMES)
        yield from ((it, _around_particles(it)) for it in frames if it.particle_count)
    elif (frame := preview.frame(_POSED_AT)).bounds is not None:
        # Simulating and decoding are done here, or they would hold up the window's thread.
        _ = frame.particles, [texture.pixels for draw in frame.draws for texture in draw.textures]
        yield frame, outline(frame)


class ThumbnailRenderer:
    """This draws thumbnails on the window's thread, in an OpenGL context of its own."""

    def __init__(self) -> None:
        """Raises `GraphicsError`."""
        self._context, self._surface = offscreen_context()
        self._renderer = Renderer()

    def fullest(self, shots: list[Shot]) -> Pixels | None:
        """The picture that shows the most. None for an effect that shows next to nothing."""
        self._context.makeCurrent(self._surface)
        best = max((self._drawn(*it) for it in shots), key=_coverage)
        self._context.doneCurrent()
        return best if shots[0][0].draws or _coverage(best) >= _LEAST_COVERAGE else None

    def _drawn(self, frame: Frame, points: Floats) -> Pixels:
        camera = Camera(ortho=True).framing(points, 1.0, margin=1.02)
        return capture(self._renderer, frame, camera, Style(TRANSPARENT), (SIZE, SIZE), samples=1)


def _around_particles(frame: Frame) -> Floats:
    """(n, 3), in model units."""
    centres = np.hstack([it.positions for it in frame.particles]).T
    radii = np.hstack([np.abs(it.sizes).max(axis=0) for it in frame.particles])
    corners = np.concatenate([centres + side * radii[:, None] for side in (*np.eye(3), *-np.eye(3))])
    return np.nan_to_num(corners * UNITS_PER_BLOCK)


def _coverage(picture: Pixels) -> float:
    return float(picture[..., 3].mean()) / 255


_EDITION = 3
"""Raise it when the same files are to give other pictures."""
_MOST_FOLDERS = 24


def cache_root() -> Path:
    return cache_folder() / "thumbnails"


def folder_for(project: Project, root: Path) -> Path:
    """Makes it, and removes those that have gone unused for longest. Raises OSError."""
    packs = project.library.stack.all + project.servers.stack.all
    state = [(it.path, it.subpack, [_stamp(file.path) for file in it.files.values()]) for it in packs]
    folder = root / _digest((_EDITION, state))
    folder.mkdir(parents=True, exist_ok=True)
    os.utime(folder)
    with contextlib.suppress(OSError):  # another window may be tidying too
        for stale in sorted(root.iterdir(), key=os.path.getmtime)[:-_MOST_FOLDERS]:
            shutil.rmtree(stale)
    return folder


def file_for(folder: Path, kind: str, subject: str) -> Path:
    return folder / f"{_digest((kind, subject))}.png"


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:24]


def _stamp(path: str) -> tuple[str, int, int]:
    """A member of an archive changes when the archive does."""
    place = path
    while place != os.path.dirname(place):
        with contextlib.suppress(OSError, ValueError):
            status = os.stat(place)
            return path, status.st_size, status.st_mtime_ns
        place = os.path.dirname(place)
    return path, 0, 0
