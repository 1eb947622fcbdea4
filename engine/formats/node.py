"""A cursor over parsed JSON. A value of the wrong type is reported on its line and read as absent."""

import json
import math
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from ..diagnostics import Code, File, Loss, Source
from ..diagnostics.source import JsonPath
from ..language import tr
from ..model.space import ORIGIN, Vec3
from ..molang import Expression, MolangError, compile_expression, constant
from ..molang.queries import nearest_query
from ..molang.scope import reading_of
from ..molang.values import LARGEST, single
from .entry import Reading
from .fields import UNDESCRIBED, Field, kind_of
from .tolerant_json import load_json

WRONG_VALUE = Code("wrong-value", "error", "'{key}' must be {wanted}, not {found}", cause=("key", "wanted"))
BAD_MOLANG = Code(
    "bad-molang",
    "error",
    '{reason} (column {column} of "{text}")',
    cause=("reason", "file"),
    loses=Loss("value"),
)
UNKNOWN_QUERY = Code(
    "unknown-query",
    "error",
    "the game has no {name}, so the whole expression is worth 0",
    "an add-on's own queries start with 'query.mod.'",
)


_QUOTED_AROUND = 40

Result = TypeVar("Result")


class Node:
    """A node is a JSON value that knows its place in its file, and reports a wrong type there."""

    __slots__ = ("field", "reading", "source", "value")

    def __init__(self, value: Any, source: Source, reading: Reading, field: Field = UNDESCRIBED) -> None:
        self.value = value
        """None where the key is absent."""
        self.source = source
        self.reading = reading
        self.field = field
        """Its description, which gives the defaults that a reader does not."""

    @classmethod
    def load(cls, file: File, reading: Reading, keeps: bool = True) -> "Node":
        """A whole file. One that is not JSON is reported, and read as absent. `keeps` is `load_json`'s."""
        return cls(load_json(file, reading.problems, keeps), Source(file), reading)

    def described_by(self, field: Field) -> "Node":
        return Node(self.value, self.source, self.reading, field)

    @property
    def present(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Node":
        value = self.value.get(key) if isinstance(self.value, dict) else None
        return Node(value, self.source.child(key), self.reading, self.field.member(key))

    def report(self, code: Code, suggestion: str | None = None, **arguments: object) -> None:
        self.reading.problems.report(code, self.source, suggestion, **arguments)

    def reject(self, wanted: str) -> None:
        """Report that this value, if there is one, is not what is `wanted`."""
        if self.present:
            code, key = WRONG_VALUE.losing(self._loss()), key_of(self.source.path)
            self.report(code, key=key, wanted=wanted, found=described_value(self.value))

    def _loss(self) -> Loss | None:
        """What a fault in the structure of this file costs, if it is in a pack for the game."""
        kind = kind_of(str(self.source.path[0])) if self.source.path else None
        return kind.field.loses if kind and self.reading.rules.added_queries is not None else None

    def reused(self, read: Callable[[], Result], *context: object) -> Result:
        """What `read` makes of this object and of `context`.

        A trial shares all objects with its file but those that hold it, so only those are read again.
        """
        if (parts := self.reading.parts) is None or not isinstance(self.value, dict):
            return read()
        known = parts.get(self.source.path)
        if known is None or known[0] is not self.value or known[1] != context:
            known = parts[self.source.path] = self.value, context, read()
        return known[2]

    # Containers

    def is_object(self) -> bool:
        if isinstance(self.value, dict):
            return True
        if self.value is not None:
            self.reject(tr("an object"))
        return False

    def members(self) -> Iterator[tuple[str, "Node"]]:
        if self.is_object():
            for key, value in self.value.items():
                yield key, Node(value, self.source.child(key), self.reading, self.field.member(key))

    def items(self) -> Iterator["Node"]:
        if not isinstance(self.value, list):
            self.reject(tr("a list"))
            return
        field = self.field.item
        for index, value in enumerate(self.value):
            yield Node(value, self.source.child(index), self.reading, field)

    def one_or_many(self) -> Iterator["Node"]:
        """The items of a list, or a lone value as if it were in one."""
        if isinstance(self.value, list):
            yield from self.items()
        elif self.present:
            yield self if self.field.members else self.described_by(self.field.item)

    def objects(self) -> Iterator["Node"]:
        return (item for item in self.one_or_many() if item.is_object())

    # Plain values

    def text(self) -> str | None:
        if isinstance(self.value, str):
            return self.value
        if self.value is not None:
            self.reject(tr("a string"))
        return None

    def number(self, default: float | None = None) -> float:
        if (number := as_number(self.value)) is None:
            self.reject(tr("a number"))
            return next(iter(self.field.default), 0.0) if default is None else default
        return number

    def flag(self, default: bool | None = None) -> bool:
        if isinstance(self.value, bool | float):
            return bool(self.value)
        if self.value in ("true", "false"):
            return self.value == "true"
        self.reject(tr("true or false"))
        return any(self.field.default) if default is None else default

    def word(self) -> str:
        """One of those that its description lists."""
        words = self.field.words
        if isinstance(self.value, str) and self.value.lower() in words:
            return self.value.lower()
        self.reject(tr("one of {choices}", choices=", ".join(words)))
        return next(iter(words), "")

    def numbers(self, count: int) -> tuple[float, ...] | None:
        if isinstance(self.value, list) and len(self.value) >= count:
            numbers = [number for item in self.value[:count] if (number := as_number(item)) is not None]
            if len(numbers) == count:
                return tuple(numbers)
        self.reject(tr("a list of {count} numbers", count=count))
        return None

    def vector(self, default: Vec3 | None = None) -> Vec3:
        numbers = self.numbers(3) or default or self.field.default or ORIGIN
        return (numbers[0], numbers[1], numbers[2])

    # Molang

    def molang(self) -> Expression | None:
        """None where it is absent. One that the game would refuse is worth 0."""
        if not self.present:
            return None
        if isinstance(self.value, str):
            try:
                return self.compiled(self.value if self.value.strip() else "0")
            except MolangError as error:
                self.report_molang(error.reason, error.column)
                return constant(0.0, self.source)
        if isinstance(self.value, bool | float) and abs(self.value) < LARGEST:
            return constant(single(self.value), self.source)
        self.reject(tr("a number or a Molang expression"))
        return constant(0.0, self.source)

    def expression(self) -> Expression:
        """With its described default where it is absent."""
        return self.molang() or constant(next(iter(self.field.default), 0.0), self.source)

    def expressions(self) -> tuple[Expression, ...]:
        """A list of the described length, or else the described default, which may be empty."""
        for _, count, _ in self.field.lists:
            if isinstance(self.value, list) and len(self.value) >= count:
                return tuple(item.expression() for item in self.items())[:count]
            self.reject(tr("a list of {count} numbers or Molang expressions", count=count))
        return tuple(constant(it, self.source) for it in self.field.default)

    def compiled(self, text: str) -> Expression:
        """Molang that starts at this value. Raises `MolangError`, and reports unknown queries."""
        expression = compile_expression(text, self.reading.rules, self.source)
        for name in sorted(expression.shape.refused_queries):
            at = self.source.inside(reading_of(name))
            self.reading.problems.report(UNKNOWN_QUERY, at, nearest_query(name), name=name)
        return expression

    def report_molang(self, reason: str, column: int) -> None:
        start, end = max(column - _QUOTED_AROUND, 0), column + _QUOTED_AROUND
        quoted = "..." * (start > 0) + self.value[start:end] + "..." * (end < len(self.value))
        at, text = self.source.inside(column - 1), " ".join(quoted.split())
        self.reading.problems.report(BAD_MOLANG, at, reason=reason, column=column, text=text)


def key_of(path: JsonPath) -> str:
    """What a message calls the value at a path."""
    return next((step for step in reversed(path) if isinstance(step, str)), tr("the file"))


def as_number(value: object) -> float | None:
    """A finite number, also one that is written as a string."""
    if isinstance(value, str):
        try:
            value = float(value.strip().removesuffix("f"))
        except ValueError:
            return None
    return value if isinstance(value, float) and -LARGEST < value < LARGEST else None


def described_value(value: object) -> str:
    if isinstance(value, dict):
        return tr("an object")
    if isinstance(value, list):
        flat = len(value) <= 4 and not any(isinstance(item, list | dict) for item in value)
        return (
            f"[{', '.join(map(described_value, value))}]"
            if flat
            else tr("a list of {count}", count=len(value))
        )
    if isinstance(value, float) and math.isfinite(value):
        return f"{value:g}"
    return json.dumps(value, ensure_ascii=False)
