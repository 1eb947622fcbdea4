"""One layer of the stack: a pack, or loose files. Its files are read when their kind is first asked for."""

import copy
import re
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from ...diagnostics import Code, File, Problems
from ...diagnostics.source import name_in
from ...formats import FORMATS, Entry, Kind, Reading, list_file
from ...formats.entry import ReadParts
from ...formats.fields import kind_of
from ...formats.image import IMAGE_SUFFIXES
from ...formats.listing import PackLister
from ...formats.node import Node
from ...formats.tolerant_json import peek_json
from ...molang import Rules, Version
from ...molang.queries import queries_lost_at
from ..files.disk import Tree
from ..files.neighbours import Nearby
from .manifest import Manifest

REPEATED_IDENTIFIER = Code("repeated-identifier", "warning", "{id} is defined again in {other}, which wins")

FOLDERS = {
    Kind.ENTITY: "entity",
    Kind.ATTACHABLE: "attachables",
    Kind.GEOMETRY: "models",
    Kind.CLIP: "animations",
    Kind.CONTROLLER: "animation_controllers",
    Kind.RENDER_CONTROLLER: "render_controllers",
    Kind.MATERIAL: "materials",
    Kind.PARTICLE: "particles",
    Kind.BEHAVIOUR: "entities",
    Kind.ITEM: "items",
    Kind.BLOCK: "blocks",
}
"""Where the game looks for each kind, at any depth."""

_GAME_SUFFIXES = (".json", ".material")
_JAVA_KEYS = ("parent", "elements", "loader")
_TEXTURE_SET = ".texture_set.json"


def is_modellers_file(file: File) -> bool:
    """Of a format that the game does not read. It is one model, wherever it lies."""
    return file.suffix in FORMATS and file.suffix not in _GAME_SUFFIXES


def path_key(written: str, suffixes: tuple[str, ...]) -> str:
    """How the game compares a texture's or a sound's path: in lower case, and without its ending."""
    key = written.replace("\\", "/").strip("/").lower()
    return key.rpartition(".")[0] if key.endswith(suffixes) else key


class Pack:
    """A pack is one layer of the stack. Its files are read when their kind is first asked for."""

    def __init__(self, path: str, files: Callable[[], Tree], manifest: Manifest, problems: Problems) -> None:
        self.path = path
        """Its root, as the user would open it. This tells packs apart."""
        self.manifest = manifest
        self.subpack = manifest.default_subpack
        """The folder that lies over the root. Choose it before anything is read."""
        self._list_files = files
        self.added_queries: frozenset[str] = frozenset()
        self.any_fallback = False
        self._problems = problems
        self._listed: dict[File, list[Entry]] = {}
        self._replaced: Mapping[File, list[Entry]] = {}
        """What trials make of some files. All else that is listed is shared with the real pack."""
        self._indices: dict[tuple[Kind, Version | None], dict[str, Entry]] = {}

    def set_dialect(self, added_queries: frozenset[str], any_fallback: bool) -> None:
        """Read Molang as a platform does. What was listed for another platform is listed again."""
        if (added_queries, any_fallback) != (self.added_queries, self.any_fallback):
            self.added_queries, self.any_fallback = added_queries, any_fallback
            self._listed, self._indices = {}, {}
            for name in ("_reading", "_lister"):
                vars(self).pop(name, None)

    @property
    def name(self) -> str:
        """The manifest's, without colour codes, unless that is only a key into its translations."""
        name = re.sub("§.", "", self.manifest.name or "").strip()
        return name if name and not name.startswith("pack.") else name_in(self.path)

    @property
    def is_for_the_game(self) -> bool:
        return True

    @cached_property
    def _reading(self) -> Reading:
        rules = Rules.of(self.manifest.version)
        if self.is_for_the_game:
            lost = queries_lost_at(self.manifest.version)
            rules = rules._replace(
                added_queries=self.added_queries, lost_queries=lost, any_fallback=self.any_fallback
            )
        return Reading(rules, self._problems, Nearby(lambda: self.files), bool(self.manifest.uuid))

    @cached_property
    def _lister(self) -> PackLister:
        return PackLister(self._reading)

    @cached_property
    def files(self) -> Tree:
        files, overlay = self._list_files(), f"subpacks/{self.subpack}/"
        lifted = {
            name.removeprefix(overlay): file for name, file in files.items() if name.startswith(overlay)
        }
        return dict(sorted((files | lifted).items())) if self.subpack and lifted else files

    def image(self, key: str) -> tuple[str, File] | None:
        """An item of `images`. A texture set at that path stands for its colour layer."""
        layers = self.texture_set(key)
        return (layers and self.layer_image(key, layers["color"])) or self.images.get(key)

    def texture_set(self, key: str) -> Node | None:
        """The layers of the texture set at an image's path."""
        file = self._texture_sets.get(key)
        return file and Node.load(file, self._reading)["minecraft:texture_set"]

    def layer_image(self, key: str, layer: Node) -> tuple[str, File] | None:
        """The item of `images` that a layer of the texture set at `key` names."""
        folder = key[: key.rfind("/") + 1]
        return self.images.get(folder + layer.value.lower()) if isinstance(layer.value, str) else None

    @cached_property
    def _texture_sets(self) -> dict[str, File]:
        lowered = ((name.lower(), file) for name, file in self.files.items())
        return {
            name.removesuffix(_TEXTURE_SET): file for name, file in lowered if name.endswith(_TEXTURE_SET)
        }

    @cached_property
    def images(self) -> dict[str, tuple[str, File]]:
        """By path without extension, in lower case: that path as it is spelt, and the file."""
        found = [
            (name.rpartition(".")[0], file)
            for name, file in self.files.items()
            if file.suffix in IMAGE_SUFFIXES
        ]
        found.sort(key=lambda pair: -IMAGE_SUFFIXES.index(pair[1].suffix))
        # Most are spelt in lower case, and then one string serves for both.
        return dict(sorted({it if it.islower() else it.lower(): (it, file) for it, file in found}.items()))

    def sources(self, kind: Kind) -> dict[str, File]:
        """The files that may define something of a kind."""
        return self._sources.get(FOLDERS[kind], {})

    @cached_property
    def _sources(self) -> dict[str, Tree]:
        """By the folder of their kind. A modeller's file counts as a geometry wherever it lies."""
        found = defaultdict[str, Tree](dict)
        for name, file in self.files.items():
            if file.suffix in _GAME_SUFFIXES:
                found[name.partition("/")[0].lower()][name] = file
            elif file.suffix in FORMATS:
                found[FOLDERS[Kind.GEOMETRY]][name] = file
        return found

    def entries_in(self, file: File) -> list[Entry]:
        if file in self._replaced:
            return self._replaced[file]
        if file not in self._listed:
            self._listed[file] = self._lister.entries_in(file)
        return self._listed[file]

    def listed_anew(self, file: File, problems: Problems, parts: ReadParts) -> list[Entry]:
        """For another version of one of its files. Nothing is kept but in `parts`."""
        return list_file(file, self._reading._replace(problems=problems, parts=parts))

    def with_entries(self, listed: Mapping[File, list[Entry]], made: Mapping[Entry, Entry]) -> "Pack":
        """A twin in which some files define other things. `made` is by the entry that each replaces."""
        twin, by_source = copy.copy(self), {old.source: new for old, new in made.items()}
        twin._replaced, twin._indices = {**self._replaced, **listed}, self._indices.copy()
        for key in (it for it in list(twin._indices) if any(old.kind is it[0] for old in made)):
            twin._indices[key] = index = twin._indices[key].copy()
            for name, old in index.items():
                if new := by_source.get(old.source):
                    index[name] = new if new.id == old.id else replace(new, id=old.id)
        return twin

    def stored_in(self, file: File) -> list[Entry]:
        """The clips and controllers of the models in a file, if this layer has read it."""
        listed = self._replaced.get(file) or self._listed.get(file, ())
        return [stored for entry in listed for stored in entry.stored]

    def index(self, kind: Kind, engine_version: Version | None) -> dict[str, Entry]:
        """The definitions that win within this layer, by identifier in lower case."""
        if (kind, engine_version) not in self._indices:
            listed = [
                (name, entry)
                for name, file in self.sources(kind).items()
                for entry in self.entries_in(file)
                if entry.kind is kind
            ]
            self._indices[kind, engine_version] = self._winners(listed, engine_version)
        return self._indices[kind, engine_version]

    def _winners(self, listed: list[tuple[str, Entry]], engine_version: Version | None) -> dict[str, Entry]:
        rivals: defaultdict[str, list[tuple[str, Entry]]] = defaultdict(list)
        for name, entry in listed:
            rivals[(entry.id or name).lower()].append((name, entry if entry.id else replace(entry, id=name)))
        return {key: self._winner(group, engine_version) for key, group in rivals.items()}

    def _winner(self, rivals: list[tuple[str, Entry]], engine_version: Version | None) -> Entry:
        """The newest that the engine version allows, then modern over legacy, then the last path."""
        allowed = [
            pair for pair in rivals if engine_version is None or pair[1].engine_version <= engine_version
        ]
        allowed = allowed or [min(rivals, key=lambda pair: pair[1].engine_version)]
        name, winner = max(reversed(allowed), key=lambda pair: (pair[1].engine_version, not pair[1].legacy))
        for _, entry in allowed:
            if entry is not winner and entry.engine_version == winner.engine_version:
                self._problems.report(REPEATED_IDENTIFIER, entry.source, id=entry.id, other=name)
        return winner


class LooseFiles(Pack):
    """This is a layer of files in no pack. Any of them may define anything, and none hides another."""

    @property
    def is_for_the_game(self) -> bool:
        """True of a pack's files that were opened one by one."""
        return self.manifest.is_resources or self.manifest.is_behaviour

    def sources(self, kind: Kind) -> dict[str, File]:
        suffixes = FORMATS if kind is Kind.GEOMETRY else _GAME_SUFFIXES
        return {name: file for name, file in self.files.items() if file.suffix in suffixes}

    def _winners(self, listed: list[tuple[str, Entry]], engine_version: Version | None) -> dict[str, Entry]:
        """The first keeps a repeated identifier. A later one goes by its path."""
        index: dict[str, Entry] = {}
        for name, entry in listed:
            spellings = (entry.id, *([name] if entry.kind is Kind.GEOMETRY else []), f"{name}#{entry.id}")
            if identifier := _first_free(spellings, index):
                index[identifier.lower()] = entry if identifier == entry.id else replace(entry, id=identifier)
        return index


class FilesBesidePacks(LooseFiles):
    """These files lie beside packs. Most are schemas and tools: those of Mojang's samples parse to 170 MB."""

    def sources(self, kind: Kind) -> dict[str, File]:
        return {name: it for name, it in super().sources(kind).items() if not _is_other_json(it)}


_other_json: weakref.WeakKeyDictionary[File, bool] = weakref.WeakKeyDictionary()


def _is_other_json(file: File) -> bool:
    """Whether it is sound JSON with no key that makes a file of Bedrock or a model of Java."""
    if file not in _other_json:
        keys = file.suffix == ".json" and peek_json(file)
        _other_json[file] = isinstance(keys, dict) and not any(kind_of(it) or it in _JAVA_KEYS for it in keys)
    return _other_json[file]


def _first_free(identifiers: Iterable[str], taken: dict[str, Entry]) -> str | None:
    return next(
        (identifier for identifier in identifiers if identifier and identifier.lower() not in taken), None
    )
