"""`NAME=VALUE` and `NAME=VALUE@SECONDS`."""

import math
import re
from typing import NamedTuple

import click

from ...engine.language import tr
from ...engine.molang import MolangError
from ...engine.molang.evaluation import input_name
from ...engine.molang.rules import OPEN

_PARTS = re.compile(r"((?:'[^']*'|[^='])+)=(.*?)(?:@([-+.\deE]+))?", re.DOTALL)
_WORDS = {"true": 1.0, "false": 0.0}


class Assignment(NamedTuple):
    name: str
    text: str
    at: float | None

    @property
    def value(self) -> float | str:
        """A number, or else a string. Single quotes make a string of anything."""
        if len(self.text) > 1 and self.text[0] == self.text[-1] == "'":
            return self.text[1:-1]
        number = _WORDS.get(self.text.lower(), finite_number(self.text))
        return self.text if number is None else number


class AssignmentType(click.ParamType):
    name = "assignment"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> Assignment:
        if (parts := _PARTS.fullmatch(value)) is None:
            self.fail(tr("{value!r} is not NAME=VALUE", value=value), param, ctx)
        at = None if parts[3] is None else finite_number(parts[3])
        if parts[3] is not None and (at is None or at < 0):
            self.fail(tr("the time in {value!r} must be 0 or more seconds", value=value), param, ctx)
        try:
            return Assignment(input_name(parts[1], OPEN), parts[2].strip(), at)
        except MolangError:
            self.fail(
                tr("{name!r} is not a name such as query.is_baby or variable.x", name=parts[1]), param, ctx
            )


def finite_number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
