"""A picture for each difference: the old version on the left, the new on the right, through one camera."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ...engine.comparison import Difference
from ...engine.project import Project, SubjectError
from ...engine.runtime.frame import Frame
from ..render.camera import Camera, outline
from ..render.style import Style
from ..render.windowless import make_context_current
from .names import FileNames
from .picture import save_picture

SIDE = 384


def save_comparisons(old: Project, new: Project, found: Iterable[Difference], folder: Path) -> None:
    """What only one side has, or nothing can show, gets none. Raises OSError and `GraphicsError`."""
    make_context_current()
    from ..render.capture import capture
    from ..render.renderer import Renderer

    folder.mkdir(parents=True, exist_ok=True)
    renderer, names = Renderer(), FileNames()
    for difference in found:
        try:
            frames = [_frame(project, difference) for project in (old, new)]
        except SubjectError:
            continue
        camera = Camera().framing(np.concatenate([outline(frame) for frame in frames]), aspect=1.0)
        halves = [capture(renderer, frame, camera, Style(), (SIDE, SIDE), samples=4) for frame in frames]
        save_picture(np.hstack(halves), folder / f"{names.new(difference.kind, difference.id)}.png")


def _frame(project: Project, difference: Difference) -> Frame:
    kind, identifier, change = difference
    if kind != "clip":
        preview = project.preview(identifier, kind)
    else:
        model, _, name = identifier.rpartition("#")
        models = (it.id for it in project.subjects if it.kind == "model" and name in it.animations)
        preview = project.preview(model or next(models, identifier), "model", name)
    preview.pins = change.pins
    return preview.frame(change.time or 0.0)
