"""The files that the China edition refuses whole, and those of its own that Bonescope does not read."""

import copy
import re
from collections.abc import Iterator
from functools import cache

from ...diagnostics import Code, File, Source
from ...formats import Entry, Kind
from ...formats.tolerant_json import member, value_at
from ...language import marked, tr
from ...project.library import Library

REFUSED_FILE = Code(
    "netease-refused-file",
    "error",
    "NetEase refuses this whole file, so nothing in it plays: {reason}",
    cause=("file",),
)
NOT_READ = Code("netease-not-read", "note", "Bonescope does not read {what}; files: {count}")

_OWN_FORMATS = {
    marked("NetEase's skeletal models"): re.compile(
        r"models/(?:netease_models\.json|(?:skeleton|mesh|animation)/)"
    ),
    marked("NetEase's particle and frame effects"): re.compile(r"(?:models/effect|effects)/.*\.json"),
}
_EASING = re.compile(r"math\.ease_\w+", re.IGNORECASE)
_ODD_CHARACTER = re.compile(r"[$:#]|[^\x00-\x7f]")
_FATAL = ("bad-molang", "unknown-query")


class Refusals:
    """This judges each of an add-on's animation files when something in it is first used."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._is_refused = cache(self._judge)
        self._refused_for_trials: set[str] = set()
        self.unread: set[File] = set()
        """The files in NetEase's own formats."""
        for what, pattern in _OWN_FORMATS.items():
            for pack in (it for it in library.stack.own if it.is_for_the_game):
                named = [file for name, file in pack.files.items() if pattern.match(name)]
                if files := [it for it in named if not it.name.endswith(".geo.json")]:
                    self.unread.update(files)
                    library.problems.report(NOT_READ, Source(files[-1]), what=tr(what), count=len(files))

    def over(self, library: Library) -> "Refusals":
        """For files that trials have changed. Only the clips that they have changed are judged again."""
        twin, version = copy.copy(self), library.engine_version
        packs = zip(self._library.stack.own, library.stack.own, strict=True)
        changed = (
            entry
            for old, new in packs
            if new is not old and new.is_for_the_game
            for entry in {*new.index(Kind.CLIP, version).values()} - {*old.index(Kind.CLIP, version).values()}
        )
        faults = [fault for entry in changed for fault in _written_faults(entry)]
        for source, reason in faults:
            library.problems.report(REFUSED_FILE, source, reason=reason)
        twin._refused_for_trials = {source.file.path for source, _ in faults}
        return twin

    def refuses(self, entry: Entry) -> bool:
        path = entry.source.file.path
        return entry.kind is Kind.CLIP and (path in self._refused_for_trials or self._is_refused(path))

    def _judge(self, path: str) -> bool:
        library, kind = self._library, Kind.CLIP
        packs = (it for it in library.stack.own if it.is_for_the_game)
        files = ((pack, it) for pack in packs for it in pack.sources(kind).values() if it.path == path)
        entries = [it for pack, file in files for it in pack.entries_in(file) if it.kind is kind]
        faults = [fault for entry in entries for fault in self._faults(entry)]
        for source, reason in faults:
            library.problems.report(REFUSED_FILE, source, reason=reason)
        return bool(faults)

    def _faults(self, entry: Entry) -> Iterator[tuple[Source, str]]:
        self._library.build(entry)  # which reports the Molang that cannot be read
        if self._library.problems.any_within(entry.source, _FATAL):
            yield entry.source, tr("{id} has Molang that it cannot read", id=entry.id)
        yield from _written_faults(entry)


def _written_faults(entry: Entry) -> Iterator[tuple[Source, str]]:
    written = value_at(entry.source)
    if odd := _ODD_CHARACTER.search(entry.id):
        yield entry.source, tr("an animation's identifier has '{character}'", character=odd[0])
    if member(written, "bones") == {}:
        yield entry.source.child("bones"), tr("'{key}' is empty", key="bones")
    waiting = [(entry.source, written)]
    while waiting:
        source, value = waiting.pop()
        if isinstance(value, str) and (eased := _EASING.search(value)):
            yield source, tr("version 3.9 has no {name}", name=eased[0])
            return
        if isinstance(value, dict | list):
            members = value.items() if isinstance(value, dict) else enumerate(value)
            waiting += ((source.child(key), it) for key, it in members if not isinstance(it, float))
