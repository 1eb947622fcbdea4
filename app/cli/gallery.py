"""bonescope gallery"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from ...engine.language import tr
from ...engine.scene import SceneSpec
from ..export.description import FASTEST_RATE, SLOWEST_RATE, ExportError, PictureSetup
from ..gallery.request import PICTURE_ENDINGS, GalleryRequest
from .options import (
    KIND,
    SECONDS,
    Assignment,
    NumberType,
    json_option,
    output_option,
    seed_option,
    set_option,
)
from .scenarios import was_given
from .sources import Sources, source_options
from .terminal import Refusal, progress_bar, say, say_json, warn
from .view_options import view_options

if TYPE_CHECKING:
    from ..gallery.making import GalleryResult


@click.command("gallery")
@source_options()
@output_option("FOLDER|SHEET.png", help="A folder for the pictures and their web page, or one contact sheet.")
@click.option(
    "--each",
    type=click.Choice(("subject", "animation", "variant", "spawn")),
    help="What gets a picture.  [default: subject]",
)
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=KIND,
    help="Only subjects of this kind. Repeatable.",
)
@click.option(
    "--subject", "subjects", multiple=True, metavar="PATTERN", help="Only these; * matches anything."
)
@click.option("--exclude", "without", multiple=True, metavar="PATTERN", help="Not these subjects.")
@click.option(
    "--animation", "animations", multiple=True, metavar="PATTERN", help="A picture of each of these clips."
)
@click.option("--base-pose", is_flag=True, help="Keep each entity's still set-up clips under those clips.")
@click.option(
    "--most",
    type=click.IntRange(1),
    default=GalleryRequest.most,
    show_default=True,
    help="Pictures of one subject.",
)
@click.option(
    "--format",
    "ending",
    type=click.Choice([ending[1:] for ending in PICTURE_ENDINGS], case_sensitive=False),
    default="png",
    show_default=True,
    help="Of the pictures in a folder. All but png and jpg are loops.",
)
@click.option("--turntable", is_flag=True, help="Each loop goes once round its subject.")
@click.option("--fps", "rate", type=NumberType(SLOWEST_RATE, FASTEST_RATE), help="Frames a second in a loop.")
@click.option("--time", type=SECONDS, metavar="SECONDS", help="The moment of each still.")
@seed_option
@set_option
@view_options(GalleryRequest.view.size)
@click.option("--columns", type=click.IntRange(1), help="Of a contact sheet.")
@click.option("-j", "--jobs", type=click.IntRange(1), help="Processes; otherwise one for each core.")
@click.option(
    "--timeout",
    "patience",
    type=NumberType(0.001),
    default=GalleryRequest.patience,
    show_default=True,
    metavar="SECONDS",
    help="Give a picture up after this long.",
)
@json_option
def command(
    sources: Sources,
    view: PictureSetup,
    each: Any,
    ending: str,
    values: Sequence[Assignment],
    seed: int,
    base_pose: bool,
    as_json: bool,
    **rest: Any,
) -> None:
    """Draw every subject, animation or variant, on all cores. Needs no display."""
    if rest["animations"] and each not in (None, "animation"):
        raise Refusal(tr("--animation goes only with --each animation"))
    spec = SceneSpec(seed=seed)
    if scenario := sources.scenario:
        own = scenario.spec.subject
        spec = SceneSpec(seed=seed if was_given("seed") else scenario.spec.seed).changed(pins=own.pins)
        if own.subject and not rest["subjects"]:
            spec, rest["subjects"] = replace(scenario.spec, seed=spec.seed), [own.subject]
            if own.kind and not rest["kinds"]:
                rest["kinds"] = [own.kind]
            if own.animation and not (each or rest["animations"]):
                rest["animations"] = [own.animation]
    each = each or ("animation" if rest["animations"] else "subject")
    # A value for the whole run replaces keys, so those go first.
    for it in sorted(values, key=lambda it: it.at is not None):
        pins = spec.subject.pins
        pins = pins.held(it.name, it.value) if it.at is None else pins.keyed(it.name, it.at, it.value)
        spec = spec.changed(pins=pins)
    spec = spec.changed(base_pose=True) if base_pose else spec
    request = GalleryRequest(each=each, view=view, ending=f".{ending}", spec=spec, **rest)
    from ..gallery.making import make_gallery
    from ..jobs.processes import ProjectSources

    if not (project := sources.open()).subjects:
        raise Refusal(tr("there is no subject to preview in what was opened"))
    opening = ProjectSources.of(
        tuple(sources.paths), sources.vanilla_pack, sources.platform, sources.arrangement
    )
    try:
        with progress_bar(tr("Drawing")) as progress:
            made = make_gallery(opening, project, request, progress)
    except ExportError as error:
        raise Refusal(str(error)) from None
    for line in (*made.remarks, made.summary):
        warn(line)
    if as_json:
        say_json(_as_json(made, request))
    else:
        say(str(made.file))
    sys.exit(int(any(it.failed for it in made.results)))


def _as_json(made: "GalleryResult", request: GalleryRequest) -> list[dict[str, Any]]:
    return [
        {
            "kind": card.kind,
            "id": card.subject,
            "animation": card.animation,
            "inputs": dict(card.variant),
            "spawn": card.spawn and {"event": card.spawn.event, "branches": card.spawn.branches},
            "file": file and str(request.output if request.is_sheet else request.output / file),
            "remark": remark,
            "failed": failed,
        }
        for card, file, remark, failed in made.results
    ]
