"""Entries that hold no JSON. A pack's parsed files take several times their size, and few are ever shown."""

import functools
import sys
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..diagnostics import File, Problems, Source
from ..diagnostics.source import JsonPath
from ..molang import Rules, Version
from . import list_file
from .bedrock import list_bedrock
from .entry import Entry, Find, Kind, Reading

_FILES_AT_HAND = 8
"""Of each pack. Building the definitions of a file one after another then lists it only once."""


class _Summary(NamedTuple):
    """A summary is what an entry says of itself before it is built."""

    kind: Kind
    id: str
    path: JsonPath
    legacy: bool
    engine_version: Version
    bone_names: tuple[str, ...]
    has_raw: bool
    display_name: str


_summaries: weakref.WeakKeyDictionary[File, tuple[Rules, bool, list[_Summary]]] = weakref.WeakKeyDictionary()
"""They outlast a reload, which then parses only what was saved."""


@dataclass(frozen=True, slots=True)
class _LazyDefinition:
    """This is one definition of a file, which is listed again when it is needed."""

    listed: Callable[[File], list[Entry]]
    file: File
    place: int

    def __call__(self, find: Find) -> Any:
        return self.listed(self.file)[self.place].build(find)

    def raw(self) -> Any:
        own = self.listed(self.file)[self.place].raw
        return own and own()


class PackLister:
    """This lists the files of one pack. A Bedrock file is listed again when something in it is built."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._listed = functools.lru_cache(_FILES_AT_HAND)(lambda file: list(list_bedrock(file, reading)))

    def entries_in(self, file: File) -> list[Entry]:
        return list_file(file, self._reading, self._bedrock_entries)

    def _bedrock_entries(self, file: File, reading: Reading) -> list[Entry]:
        return [self._entry(file, place, it) for place, it in enumerate(_summaries_of(file, reading))]

    def _entry(self, file: File, place: int, summary: _Summary) -> Entry:
        lazy = _LazyDefinition(self._listed, file, place)
        return Entry(
            summary.kind,
            summary.id,
            Source(file, summary.path),
            lazy,
            summary.legacy,
            summary.engine_version,
            summary.bone_names,
            lazy.raw if summary.has_raw else None,
            display_name=summary.display_name,
        )


def _summaries_of(file: File, reading: Reading) -> list[_Summary]:
    """A file with a fault is listed anew by each project, which must be told of that."""
    if (known := _summaries.get(file)) and known[:2] == (reading.rules, reading.has_manifest):
        return known[2]
    listed = list_bedrock(file, reading._replace(problems=(faults := Problems())))
    summaries = [_summary_of(entry) for entry in listed]
    reading.problems.extend(faults)
    if not faults:
        _summaries[file] = reading.rules, reading.has_manifest, summaries
    return summaries


def _summary_of(entry: Entry) -> _Summary:
    return _Summary(
        entry.kind,
        entry.id,
        entry.source.path,
        entry.legacy,
        entry.engine_version,
        tuple(map(sys.intern, entry.bone_names)),
        entry.raw is not None,
        entry.display_name,
    )
