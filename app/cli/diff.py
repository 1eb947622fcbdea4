"""bonescope diff"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...engine.language import tr
from ..text import problem_line
from .options import json_option
from .sources import Sources, nothing_in, source_options
from .terminal import Refusal, progress_bar, say, say_json, warn

if TYPE_CHECKING:
    from ...engine.comparison import Difference


@click.command("diff")
@source_options()
@click.option(
    "--pictures", type=click.Path(path_type=Path), metavar="DIR", help="Draw each before and after."
)
@click.option("--exit-code", is_flag=True, help="Exit with 1 if anything differs.")
@json_option
def command(sources: Sources, pictures: Path | None, exit_code: bool, as_json: bool) -> None:
    """Compare two packs, OLD and NEW, by how they move and look."""
    if len(sources.paths) != 2:
        raise Refusal(tr("diff takes two paths: the old pack, then the new"))
    from ...engine.comparison import described, differences, fresh_errors, kind_name

    old, new = (replace(sources, paths=[path]).open() for path in sources.paths)
    for project, path in zip((old, new), sources.paths, strict=True):
        if project.is_empty:
            raise nothing_in(path)
    with progress_bar(tr("Comparing")) as progress:
        found = differences(old, new, progress)
    if as_json:
        say_json([_as_json(difference) for difference in found])
    else:
        for kind, identifier, change in found:
            say(f"{kind_name(kind)} {identifier}: {described(change)}")
    for problem in fresh_errors(old, new):
        warn(problem_line(problem))
    warn(tr("differences: {count}", count=len(found)) if found else tr("no difference"))
    if pictures is not None and found:
        from ..export.before_and_after import save_comparisons

        try:
            with progress_bar(tr("Drawing")) as progress:
                save_comparisons(old, new, found, pictures, progress)
        except OSError as error:
            raise Refusal(f"{pictures}: {error.strerror or error}") from None
    sys.exit(int(exit_code and bool(found)))


def _as_json(difference: "Difference") -> dict[str, Any]:
    change = difference.change
    return {
        "kind": difference.kind,
        "id": difference.id,
        **{
            name: getattr(change, name)
            for name in ("what", "where", "size", "unit", "before", "after", "time")
        },
        "inputs": {name: [list(key) for key in keys] for name, keys in change.pins.items()},
    }
