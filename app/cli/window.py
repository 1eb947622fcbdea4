"""bonescope [PATH...]"""

import sys
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import click

from ...engine.language import tr
from ..render.errors import GraphicsError
from ..window.qt_import import import_qt
from .scenarios import scenario_path
from .scene import Scene, scene_options
from .sources import Sources, source_options
from .terminal import Refusal

if TYPE_CHECKING:
    from ...engine.project import Project
    from ..workspace import Choice, Workspace


@click.command("open")
@source_options(required=False)
@scene_options
def command(sources: Sources, scene: Scene) -> None:
    """Open the window. This is what `bonescope PATH...` does."""
    for path in (*sources.paths, sources.vanilla, scene.texture):
        if path is not None and not path.exists():
            raise Refusal(_no_such_path(str(path)))
    try:
        import_qt()
        from ..window.launch import run_window
    except ImportError as error:
        if ".so" not in str(error):
            raise
        raise GraphicsError(tr("the window needs {library}", library=str(error).partition(":")[0])) from None
    sys.exit(run_window(sources.paths, partial(_prepare, sources, scene)))


def _no_such_path(word: str) -> str:
    from ...engine.diagnostics import nearest
    from . import COMMANDS

    problem = tr("{path}: there is no such file or folder", path=word)
    if word in COMMANDS:
        return tr("{problem}; the command '{name}' must come before any option", problem=problem, name=word)
    if meant := nearest(word, COMMANDS):
        return tr("{problem}; did you mean the command '{name}'?", problem=problem, name=meant)
    return problem


def _prepare(sources: Sources, scene: Scene, workspace: "Workspace") -> None:
    """Have the first thing that is shown follow the options."""
    from ...engine.project import SubjectError
    from ..workspace.workspace import first_subject

    outfit = scene.outfit

    def first_choice(project: "Project") -> "Choice | None":
        workspace.first_choice = first_subject
        choice = first_subject(project)
        try:
            if choice and (scene.subject or scene.kind):
                of_kind = next((it.id for it in project.subjects if it.kind == scene.kind), None)
                subject = project.subject(scene.subject or of_kind, scene.kind)
                choice = choice._replace(subject=subject.id, kind=subject.kind, animation=None)
            if choice and scene.animation:
                project.preview(choice.subject, choice.kind, scene.animation)
                choice = choice._replace(animation=scene.animation)
        except SubjectError as error:
            workspace.refused.emit(str(error))
        return choice and choice._replace(texture=scene.texture, seed=scene.seed, outfit=outfit)

    def on_first_shown() -> None:
        workspace.stage.shown.disconnect(on_first_shown)
        if preview := workspace.stage.preview:
            pinned = preview.fork()
            pinned.pins = workspace.inputs.pins
            scene.pin(pinned)
            workspace.inputs.replace(pinned.pins, remember=False)
        if scene.time:
            workspace.playhead.pause_at(scene.time)

    workspace.shelf.vanilla, workspace.shelf.platform = sources.vanilla_pack, sources.platform
    workspace.shelf.arrangement = replace(sources.arrangement, downloads=None)  # the shelf has its own
    workspace.shelf.downloads.any_host = sources.allow_network
    workspace.makes_thumbnails, workspace.seeks_vanilla = True, not sources.no_vanilla
    if scene.scenario and (path := scenario_path()):
        wanted = replace(
            scene.scenario,
            subject=scene.subject,
            kind=scene.kind,
            animation=scene.animation,
            texture=scene.texture and scene.texture.absolute(),
            outfit=outfit,
            seed=scene.seed,
            time=scene.time,
        )
        workspace.scenarios.expect(path, wanted, sources.paths)
    else:
        workspace.first_choice = first_choice
    workspace.stage.shown.connect(on_first_shown)
