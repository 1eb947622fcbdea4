"""The kinds of value, and the single options, that several commands share."""

import functools
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from ...engine.language import tr
from .assignments import AssignmentType, finite_number
from .scenarios import scenario_values

_LATEST_TIME = 86_400.0


Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class Number(click.ParamType):
    """A finite number within limits. click's own lets NaN through."""

    name = "number"

    def __init__(self, low: float = -1e9, high: float = 1e9) -> None:
        self._low, self._high = low, high

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number = finite_number(str(value))
        if number is None or not self._low <= number <= self._high:
            self.fail(
                tr(
                    "{value!r} is not a number from {low:g} to {high:g}",
                    value=value,
                    low=self._low,
                    high=self._high,
                ),
                param,
                ctx,
            )
        return number


SECONDS = Number(0, _LATEST_TIME)
PATH = click.Path(path_type=Path, readable=False)
"""Whoever opens it says what is wrong with it."""
KIND = click.Choice(("entity", "attachable", "model", "particle"))


def option_group(name: str, group: type, *options: Decorator) -> Decorator:
    """Add options to a command, which gets them as one dataclass under `name`.

    A scenario among the paths fills in those that were left out.
    """

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def gathered(**given: Any) -> Any:
            own = {it.name: given.pop(it.name) for it in fields(group) if it.name in given}
            own |= scenario_values(own)
            return command(**given, **{name: group(**own)})

        decorated: Callable[..., Any] = gathered
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


kind_option = click.option("--kind", type=KIND, help="Only subjects of this kind.")
seed_option = click.option("--seed", type=int, default=0, help="For Molang's random numbers.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
set_option = click.option(
    "--set",
    "values",
    type=AssignmentType(),
    multiple=True,
    metavar="NAME=VALUE",
    help="Pin a query or variable. Repeatable; NAME=VALUE@SECONDS makes a key.",
)


def output_option(metavar: str, help: str) -> Decorator:
    return click.option(
        "-o", "--output", required=True, type=click.Path(path_type=Path), metavar=metavar, help=help
    )
