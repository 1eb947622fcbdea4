"""Posing and drawing thumbnails, and the folders in which they are kept."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from ...engine.model import UNITS_PER_BLOCK, Floats, Pixels
from ...engine.project import Project
from ...engine.runtime import Frame, Preview, for_watching
from ...engine.scene import HANDS
from ..render.camera import Camera, outline
from ..render.style import TRANSPARENT, Style
from ..settings import cache_folder
from ..workspace.view import Capture

SIZE = 128

_POSED_AT = 0.5
"""Seconds, by which most entities have blended into their first state."""
_EFFECT_TIMES = (0.05, 0.2, 0.5, 1.0)
_LEAST_COVERAGE = 0.004
"""Of a picture. With less, an icon says more."""
_LEAST_ZOOM, _MOST_ZOOM = 1.25, 4.0
"""Cubes with clear texels are framed too, so a hat on a whole body's model is drawn again, larger."""
_USUAL = Camera(ortho=True)
_AROUND_A_HAND = (_USUAL, _USUAL.orbited(40, 0), _USUAL.orbited(-110, 0), _USUAL.orbited(40, 55))
"""A blade or a barrel points wherever the hand does, and shows little from most sides."""


class ThumbnailShot(NamedTuple):
    """A shot is a frame and a camera that has all of it in the picture."""

    frame: Frame
    camera: Camera


def shots_of(preview: Preview) -> Iterator[ThumbnailShot]:
    """Those to choose a thumbnail from. This is the slow part, and any thread can do it."""
    if preview.is_effect:
        preview.pins = for_watching(preview, preview.pins)
        frames = (preview.frame(time) for time in _EFFECT_TIMES)
        yield from (_shot(it, _around_particles(it)) for it in frames if it.particle_count)
        return
    frame, slot = preview.frame(_POSED_AT), preview.program.item_slot
    if slot:  # An attachable is shown without its holder.
        frame = replace(frame, draws=frame.own.draws, find_particles=tuple)
    if frame.bounds is not None:
        # The library would keep its textures, and so their pixels and their copies on the GPU.
        copies = {it: replace(it) for draw in frame.draws for it in draw.textures}
        draws = (it._replace(textures=tuple(copies[own] for own in it.textures)) for it in frame.draws)
        frame = replace(frame, draws=tuple(draws))
        # Simulating and decoding are done here, or they would hold up the window's thread.
        _ = frame.particles, [it.pixels for it in copies.values()]
        cameras = _AROUND_A_HAND if slot in HANDS else (_USUAL,)
        yield from (_shot(frame, outline(frame), it) for it in cameras)


def _shot(frame: Frame, points: Floats, camera: Camera = _USUAL) -> ThumbnailShot:
    return ThumbnailShot(frame, camera.framing(points, 1.0, margin=1.02))


def icon_picture(icon: Pixels) -> Pixels:
    """An item's icon as a thumbnail, with its texels kept square."""
    image = ImageOps.pad(Image.fromarray(icon), (SIZE, SIZE), Image.Resampling.NEAREST)
    return np.asarray(image)


def fullest(shots: list[ThumbnailShot], capture: Capture) -> Pixels | None:
    """The picture that shows the most. None if that is next to nothing. Raises `GraphicsError`."""

    def drawn(shot: ThumbnailShot, side: int) -> Pixels:
        return capture(*shot, Style(TRANSPARENT), (side, side), 1)

    shot, best = max(((it, drawn(it, SIZE)) for it in shots), key=lambda it: _coverage(it[1]))
    left, top, right, bottom = Image.fromarray(best).getbbox() or (0, 0, SIZE, SIZE)
    if (zoom := min(SIZE / (max(right - left, bottom - top) + 2), _MOST_ZOOM)) >= _LEAST_ZOOM:
        larger = Image.fromarray(drawn(shot, round(SIZE * zoom)))
        x, y = (round((it * zoom - SIZE) / 2) for it in (left + right, top + bottom))
        best = np.asarray(larger.crop((x, y, x + SIZE, y + SIZE)))
    return best if _coverage(best) >= _LEAST_COVERAGE else None


def _around_particles(frame: Frame) -> Floats:
    """(n, 3), in model units."""
    centres = np.hstack([it.positions for it in frame.particles]).T
    radii = np.hstack([np.abs(it.sizes).max(axis=0) for it in frame.particles])
    corners = np.concatenate([centres + side * radii[:, None] for side in (*np.eye(3), *-np.eye(3))])
    return np.nan_to_num(corners * UNITS_PER_BLOCK)


def _coverage(picture: Pixels) -> float:
    return float(picture[..., 3].mean()) / 255


_EDITION = 5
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
