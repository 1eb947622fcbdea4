"""bonescope diff"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .options import Sources, json_option, source_options
from .terminal import Refusal, progress_bar, say, say_json, warn

if TYPE_CHECKING:
    from ...engine.comparison import Change, Difference
    from ...engine.runtime.inputs.pins import Pins

_MOST_INPUTS_SHOWN = 3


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
        raise Refusal("diff takes two paths: the old pack, then the new")
    from ...engine.comparison import differences

    old, new = (replace(sources, paths=[path]).open() for path in sources.paths)
    for project, path in zip((old, new), sources.paths, strict=True):
        if project.is_empty:
            raise Refusal(f"{path}: there is no pack, model or animation here")
    with progress_bar("Comparing") as progress:
        found = differences(old, new, progress)
    if as_json:
        say_json([_as_json(difference) for difference in found])
    else:
        for kind, identifier, change in found:
            say(f"{kind} {identifier}: {_described(change)}")
    warn(f"{len(found)} difference{'s' * (len(found) != 1)}" if found else "no difference")
    if pictures is not None:
        from ..export.before_and_after import save_comparisons

        try:
            save_comparisons(old, new, found, pictures)
        except OSError as error:
            raise Refusal(f"{pictures}: {error.strerror or error}") from None
    sys.exit(int(exit_code and bool(found)))


def _described(change: "Change") -> str:
    if change.what in ("added", "removed"):
        return change.what
    if change.what == "plays":
        return f"plays {change.where}, though not with any inputs that were tried"
    text = f"{change.what} of {change.where}" if change.where else change.what
    if change.size is not None:
        text += f" differs by {change.size:.4g} {change.unit}".rstrip()
    else:
        text += f" was {change.before}, is {change.after}" if change.before else " differs"
    if change.time is not None and change.what != "event":
        text += f" at {change.time:.4g} s"
    inputs = _assignments(change.pins)
    if len(inputs) > _MOST_INPUTS_SHOWN:
        return f"{text}, with {len(inputs)} input keys (see --json)"
    return f"{text}, with {', '.join(inputs)}" if inputs else text


def _assignments(pins: "Pins") -> list[str]:
    def written(value: object) -> str:
        return "idle" if value is None else f"{value:.6g}" if isinstance(value, float) else f"'{value}'"

    keys = ((name, key) for name, own in pins.items() for key in own)
    return [f"{name}={written(key.value)}" + (f"@{key.time:.4g}" if key.time else "") for name, key in keys]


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
