"""What was opened, as trials leave it. Only the definitions that they touch are listed and built again."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from pathlib import Path

from ...diagnostics import File, Problems
from ...formats import Entry
from ...formats.tolerant_json import with_document
from ...scene.spec import Trial
from ..files.disk import LARGEST_FILE, Disk, FolderEntry, Tree
from ..packs.pack import Pack
from ..packs.stack import Stack
from ..platform import Opened
from .documents import plain_path, with_trials
from .files import HeldFile, TrialFiles, innermost

TriedEntries = dict[tuple[Entry, tuple[Trial, ...]], Entry]
"""For a definition and the trials inside it: the definition that they make of it."""


class Overlay:
    """An overlay gives the packs and files of one set of trials, which share all else with the real ones."""

    def __init__(self, files: TrialFiles, trials: Iterable[Trial], earlier: "Overlay | None") -> None:
        """What `earlier` made is used again, so a drag builds only the definition that it changes."""
        self._files, self.problems = files, Problems()
        self._earlier = earlier._entries if earlier else {}
        self._entries: TriedEntries = {}
        self._trials = defaultdict[HeldFile, list[Trial]](list)
        for trial in trials:
            for held in files.named(trial.file):
                self._trials[held].append(trial)
        self._versions = {
            held.file.path: with_document(held.file, with_trials(held.document, own))
            for held, own in self._trials.items()
        }

    def over(self, opened: Opened) -> Opened:
        trees = {root: self._tree(root, tree) for root, tree in opened.trees.items()}
        stack, servers = self._stack(opened.stack), self._stack(opened.servers)
        disk = _TriedDisk(opened.disk, self._version)
        return opened._replace(trees=trees, stack=stack, servers=servers, problems=self.problems, disk=disk)

    def _version(self, file: File) -> File:
        return self._versions.get(file.path, file)

    def _tree(self, root: Path, tree: Tree) -> Tree:
        tried = {
            name: version
            for path, version in self._versions.items()
            for name in self._files.names_in(root, path)
        }
        return tree | tried if tried else tree

    def _stack(self, stack: Stack) -> Stack:
        return Stack(*([self._pack(pack) for pack in getattr(stack, it.name)] for it in fields(stack)))

    def _pack(self, pack: Pack) -> Pack:
        tried = pack
        for held in (it for it in self._trials if it.pack is pack):
            made = self._made(pack, held, listed := pack.entries_in(held.file))
            entries = [made.get(it) or _with_stored(it, made) for it in listed]
            versions = held.file, *(it.source.file for it in made.values())
            tried = tried.with_entries(dict.fromkeys(versions, entries), made)
        return tried

    def _made(self, pack: Pack, held: HeldFile, listed: list[Entry]) -> dict[Entry, Entry]:
        """By the definition that each replaces."""
        touched = defaultdict[Entry, list[Trial]](list)
        for trial in self._trials[held]:
            if (path := plain_path(held.document, trial.path)) and (entry := innermost(listed, path)):
                touched[entry].append(trial)
        made, version = {}, self._version(held.file)
        for old in touched:
            # A model holds its clips, so it is listed again when they change too.
            key = old, tuple(trial for it in (old, *old.stored) for trial in touched.get(it, ()))
            new = self._earlier.get(key) or _counterpart(
                old, self._files.listed(pack, version, self.problems)
            )
            made[old] = self._entries[key] = new
        return made


class _TriedDisk(Disk):
    """For a platform that looks for files itself."""

    def __init__(self, disk: Disk, version: Callable[[File], File]) -> None:
        self._disk, self._version = disk, version

    def file(self, path: str, limit: int = LARGEST_FILE) -> File:
        return self._version(self._disk.file(path, limit))

    def listing(self, folder: str, root: str | None = None) -> list[FolderEntry]:
        return self._disk.listing(folder, root)


def _with_stored(entry: Entry, made: dict[Entry, Entry]) -> Entry:
    stored = tuple(made.get(it, it) for it in entry.stored)
    return entry if stored == entry.stored else replace(entry, stored=stored)


def _counterpart(old: Entry, listed: list[Entry]) -> Entry:
    entries = (it for entry in listed for it in (entry, *entry.stored))
    return next((it for it in entries if (it.kind, it.source.path) == (old.kind, old.source.path)), old)
