"""A problem is a code with arguments, at a source."""

import difflib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from .source import Source

Severity = Literal["error", "warning", "note"]

_LONGEST_ARGUMENT = 200
_MOST_SEARCHES = 40


@dataclass(frozen=True, slots=True)
class Code:
    """One kind of problem. Each is declared beside the code that finds it."""

    name: str
    severity: Severity
    template: str


@dataclass(frozen=True)
class Diagnostic:
    kind: Code
    source: Source
    arguments: tuple[tuple[str, str], ...] = ()
    suggestion: str | None = None
    """The nearest right name."""

    @property
    def severity(self) -> Severity:
        return self.kind.severity

    @property
    def code(self) -> str:
        return self.kind.name

    @property
    def message(self) -> str:
        text = self.kind.template.format_map(dict(self.arguments))
        return f"{text}; did you mean '{self.suggestion}'?" if self.suggestion else text

    @property
    def file(self) -> str:
        return self.source.file.path

    @property
    def line(self) -> int:
        return self._position[0]

    @property
    def column(self) -> int:
        return self._position[1]

    @cached_property
    def _position(self) -> tuple[int, int]:
        return self.source.locate()


class Problems:
    """Collects diagnostics in the order found, each once."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}

    def report(self, code: Code, at: Source, suggestion: str | None = None, **arguments: object) -> None:
        shown = tuple((name, _shortened(str(value))) for name, value in arguments.items())
        self._found[Diagnostic(code, at, shown, suggestion)] = None

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        self._found.update(dict.fromkeys(diagnostics))

    def __iter__(self) -> Iterator[Diagnostic]:
        return iter(list(self._found))

    def __len__(self) -> int:
        return len(self._found)


def nearest(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that was probably meant. A shared dotted or slashed prefix earns nothing."""
    wanted = name.lower()[:_LONGEST_ARGUMENT]
    cut = max(wanted.rfind("."), wanted.rfind("/")) + 1
    spelt = {other.lower(): other for other in names if other != name}
    siblings = [other[cut:] for other in spelt if other.startswith(wanted[:cut])]
    if close := difflib.get_close_matches(wanted[cut:], siblings, n=1, cutoff=0.65):
        return spelt[wanted[:cut] + close[0]]
    close = difflib.get_close_matches(wanted, list(spelt), n=1, cutoff=0.92)
    return spelt[close[0]] if close else None


class Speller:
    """`nearest`, for the first few names only: a large rig can have thousands wrong at once."""

    def __init__(self) -> None:
        self._searches = 0

    def nearest(self, name: str, names: Iterable[str]) -> str | None:
        self._searches += 1
        return nearest(name, names) if self._searches <= _MOST_SEARCHES else None


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_ARGUMENT else text[:_LONGEST_ARGUMENT] + "..."
