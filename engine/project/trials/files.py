"""Which of a project's files a trial is about, and what it changes there."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ...diagnostics import Diagnostic, File, Problems, Source
from ...diagnostics.source import JsonPath, name_in
from ...formats import Entry
from ...formats.entry import ReadParts
from ...formats.tolerant_json import child, load_json, parse_json, value_at, with_document
from ...scene.spec import VANILLA, Trial
from ..library import Library
from ..packs.pack import Pack
from ..platform import Opened
from .documents import (
    followed_path,
    json_text,
    named_path,
    parse_trial,
    plain_path,
    says_the_same,
    step_name,
    with_child,
    with_trials,
)

TRIED_SUFFIXES = (".json", ".bbmodel", ".fmmodel")

Change = tuple[Source, Any]
"""A place in a file, and the JSON value to try there."""


class HeldFile(NamedTuple):
    """A held file is one that trials can lie over, with the name that they know it by."""

    file: File
    name: str
    pack: Pack | None
    """None where only a platform reads it."""

    @property
    def document(self) -> Any:
        return load_json(self.file, Problems(), keeps=False)


class TrialFiles:
    """This turns changes into trials, and finds the places of trials in the files as they are now."""

    def __init__(self, opened: Opened, library: Library) -> None:
        self._opened, self._library = opened, library
        self._named: dict[str, list[HeldFile]] = {}
        self._names: dict[tuple[Path, str], list[str]] = {}
        self._parts: dict[tuple[Pack, str], ReadParts] = {}
        self._places: dict[tuple[str, JsonPath], list[Source]] = {}

    def can_try(self, source: Source) -> bool:
        """False for a place that is not in a JSON file of the project, such as a script or a download."""
        return bool(source.path) and self._held(source.file) is not None

    def is_own(self, source: Source) -> bool:
        """False for a file of the vanilla pack, and for one of Bonescope's stand-ins."""
        held, stack = self._held(source.file), self._library.stack
        return held is not None and not held.name.startswith(VANILLA) and held.pack not in stack.built_in

    def named(self, name: str) -> list[HeldFile]:
        """The files that a trial's `file` stands for. The installed game has one name in many layers."""
        if name not in self._named:
            self._named[name] = [it for it in self._namesakes(name_in(name)) if _real(it.name) == _real(name)]
        return self._named[name]

    def names_in(self, root: Path, path: str) -> list[str]:
        """What a file is called in an opened folder. Each move of a drag asks."""
        if (root, path) not in self._names:
            self._names[root, path] = [
                name for name, it in self._opened.trees[root].items() if it.path == path
            ]
        return self._names[root, path]

    def place(self, trial: Trial) -> Source | None:
        """None once the file, or what holds the value, is gone."""
        return next(iter(self._places_of(trial)), None)

    def step_names(self, trial: Trial) -> list[str]:
        """The steps of its path as a user would call them."""
        place, ends = self.place(trial), range(1, len(trial.path) + 1)
        values = (place and value_at(Source(place.file, place.path[:end])) for end in ends)
        return [step_name(trial.path[:end], value) for end, value in zip(ends, values, strict=True)]

    def written(self, trial: Trial) -> Any:
        """What the file itself has in its place, or None."""
        place = self.place(trial)
        return place and value_at(place)

    def value(self, trials: Sequence[Trial], source: Source) -> Any:
        """What is at a place once the trials lie over the file, or None."""
        if (held := self._held(source.file)) is None:
            return value_at(source)
        return child(with_trials(held.document, self._on(held, trials)), *source.path)

    def at(self, trials: Sequence[Trial], source: Source) -> list[Trial]:
        """Those that change the value at a place, or something inside it."""
        places = ((trial, it) for trial in trials for it in self._places_of(trial))
        return [
            it for it, at in places if at.file.path == source.file.path and _overlap(at.path, source.path)
        ]

    def changed(self, trials: Sequence[Trial], changes: Iterable[Change]) -> tuple[Trial, ...]:
        """No trial ever lies inside another, and one that says what its file does is dropped."""
        for source, value in changes:
            if (held := self._held(source.file)) is None:
                continue
            document, replaced = held.document, self.at(trials, source)
            now = with_child(with_trials(document, replaced), source.path, parse_json(json_text(value)))
            # It starts at the first key that the file lacks, or at an earlier trial that holds it.
            absent = (at for at in range(1, len(source.path)) if child(document, *source.path[:at]) is None)
            path = source.path[: min([*absent, *(len(it.path) for it in replaced), len(source.path)])]
            new = Trial(held.name, named_path(document, path), json_text(child(now, *path)))
            is_new = not says_the_same(child(document, *path), child(now, *path))
            at = trials.index(replaced[0]) if replaced else len(trials)
            kept = [it for it in trials if it not in replaced]
            trials = (*kept[:at], *[new] * is_new, *kept[at:])
        return tuple(trials)

    def followed(self, trial: Trial, earlier: "TrialFiles") -> Trial:
        """It stays on its line of a script, or on its seat, when a save has put another before that."""
        for old, new in zip(earlier.named(trial.file), self.named(trial.file), strict=False):
            if old.file is not new.file and plain_path(old.document, trial.path):
                return trial._replace(path=followed_path(old.document, new.document, trial.path))
        return trial

    def unsettled(self, trials: Iterable[Trial]) -> tuple[Trial, ...]:
        """Without those whose files have come to say the same."""
        return tuple(it for it in trials if not says_the_same(self.written(it), parse_trial(it)))

    def mistake(self, trials: Sequence[Trial], source: Source) -> Diagnostic | None:
        """What a reader of the file would say against the value that the trials leave at a place."""
        held = self._held(source.file)
        if held is None or held.pack is None:
            return None
        tried = with_document(held.file, with_trials(held.document, self._on(held, trials)))
        entries = self.listed(held.pack, tried, problems := Problems())
        for entry in filter(None, [innermost(entries, source.path)]):
            entry.build(self._library.find)
        faults = (it for it in problems if it.severity != "note" and it.source.file is tried)
        return next((it for it in faults if it.source.path[: len(source.path)] == source.path), None)

    def listed(self, pack: Pack, version: File, problems: Problems) -> list[Entry]:
        """What a file defines with trials over it. Building them reads only what the last version lacked."""
        return pack.listed_anew(version, problems, self._parts.setdefault((pack, version.path), {}))

    def definition_at(self, source: Source) -> Entry | None:
        """The one that holds a place, as its file has it."""
        held = self._held(source.file)
        return innermost(held.pack.entries_in(held.file), source.path) if held and held.pack else None

    def _places_of(self, trial: Trial) -> list[Source]:
        """Every row of a panel asks, and so does every picture."""
        if (key := trial[:2]) not in self._places:
            paths = ((it.file, plain_path(it.document, trial.path)) for it in self.named(trial.file))
            self._places[key] = [Source(file, path) for file, path in paths if path]
        return self._places[key]

    def _on(self, held: HeldFile, trials: Sequence[Trial]) -> list[Trial]:
        return [it for it in trials if held in self.named(it.file)]

    def _held(self, file: File) -> HeldFile | None:
        return next((it for it in self._namesakes(file.name) if it.file.path == file.path), None)

    def _namesakes(self, name: str) -> Iterator[HeldFile]:
        for file, vanilla_name, pack in self._files.get(name.lower(), {}).values():
            yield HeldFile(file, vanilla_name or os.path.abspath(file.path), pack)

    @cached_property
    def _files(self) -> dict[str, dict[str, tuple[File, str, Pack | None]]]:
        """By name in lower case, and then by path."""
        opened, found = self._opened, defaultdict[str, dict[str, tuple[File, str, Pack | None]]](dict)
        vanilla = opened.stack.base + opened.servers.base
        packs = (*opened.stack.all, *opened.servers.all, *self._library.stack.all)
        for pack, tree in (*((it, it.files) for it in packs), *((None, it) for it in opened.trees.values())):
            is_vanilla = pack in vanilla
            for path, file in tree.items():
                if file.suffix in TRIED_SUFFIXES:
                    name = f"{VANILLA}/{path}" if is_vanilla else ""
                    found[file.name.lower()].setdefault(file.path, (file, name, pack))
        return found


def innermost(entries: Sequence[Entry], path: JsonPath) -> Entry | None:
    """The definition that holds a place: a model's own clip, rather than the model.

    An entity's source is its identifier, but the whole of its file is its own.
    """
    holders = (it for entry in entries for it in (entry, *entry.stored))
    own = (it for it in holders if path[: len(it.source.path)] == it.source.path)
    return max(own, key=lambda it: len(it.source.path), default=entries[0] if len(entries) == 1 else None)


def _real(name: str) -> str:
    """A scenario may reach a pack by another way than the user did."""
    return name if name.startswith(VANILLA) else os.path.normcase(os.path.realpath(name))


def _overlap(one: JsonPath, other: JsonPath) -> bool:
    return one[: len(other)] == other[: len(one)]
