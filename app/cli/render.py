"""bonescope render"""

from pathlib import Path

import click

from ..export.picture import PICTURE_SUFFIXES, save_picture
from ..render.camera import first_person_camera, outline
from ..render.windowless import make_context_current
from .options import Scene, Sources, report_problems, scene_options, source_options
from .terminal import Refusal, warn
from .view_options import View, view_options


@click.command("render")
@source_options()
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), metavar="FILE", help="A .png file."
)
@scene_options
@view_options
def command(sources: Sources, output: Path, scene: Scene, view: View) -> None:
    """Draw a subject into a picture. Needs no display."""
    if output.suffix.lower() not in PICTURE_SUFFIXES:
        raise Refusal(f"{output}: the name must end in {' or '.join(PICTURE_SUFFIXES)}")
    project = sources.open()
    preview = scene.preview(project)
    camera = first_person_camera() if scene.first_person else view.camera(outline(preview.frame(scene.time)))
    preview.viewpoint = camera.viewpoint()
    frame = preview.frame(scene.time)

    make_context_current()
    from ..render.capture import capture
    from ..render.renderer import Renderer

    pixels = capture(Renderer(), frame, camera, view.style, view.size, view.samples)
    report_problems(project)
    if frame.bounds is None and not frame.particles:
        warn("note: nothing is drawn at this moment")
    try:
        save_picture(pixels, output)
    except OSError as error:
        raise Refusal(f"{output}: {error.strerror or error}") from None
