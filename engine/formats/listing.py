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
from . import FORMATS
from .bedrock import list_bedrock
from .entry import Entry, Find, Kind, Reading

_FILES_AT_HAND = 8
"""Of each pack. Building the definitions of a file one after another then lists it only once."""


class _Name(NamedTuple):
    """A name is what an entry says of itself before it is built."""

    kind: Kind
    id: str
    path: JsonPath
    legacy: bool
    engine_version: Version
    bone_names: tuple[str, ...]
    has_raw: bool
    display_name: str


_names: weakref.WeakKeyDictionary[File, tuple[Rules, bool, list[_Name]]] = weakref.WeakKeyDictionary()
"""They outlast a reload, which then parses only what was saved."""


@dataclass(frozen=True, slots=True)
class _Unlisted:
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
        """As `list_file` gives them."""
        for lister in FORMATS[file.suffix]:
            if lister is list_bedrock:
                listed = [self._entry(file, place, name) for place, name in enumerate(self._names_in(file))]
            else:
                listed = list(lister(file, self._reading))
            if listed:
                return listed
        return []

    def _entry(self, file: File, place: int, name: _Name) -> Entry:
        unlisted = _Unlisted(self._listed, file, place)
        return Entry(
            name.kind,
            name.id,
            Source(file, name.path),
            unlisted,
            name.legacy,
            name.engine_version,
            name.bone_names,
            unlisted.raw if name.has_raw else None,
            display_name=name.display_name,
        )

    def _names_in(self, file: File) -> list[_Name]:
        """A file with a fault is listed anew by each project, which must be told of that."""
        reading, known = self._reading, _names.get(file)
        if known and known[:2] == (reading.rules, reading.has_manifest):
            return known[2]
        listed = list_bedrock(file, reading._replace(problems=(faults := Problems())))
        names = [_name_of(entry) for entry in listed]
        reading.problems.extend(faults)
        if not faults:
            _names[file] = reading.rules, reading.has_manifest, names
        return names


def _name_of(entry: Entry) -> _Name:
    return _Name(
        entry.kind,
        entry.id,
        entry.source.path,
        entry.legacy,
        entry.engine_version,
        tuple(map(sys.intern, entry.bone_names)),
        entry.raw is not None,
        entry.display_name,
    )
