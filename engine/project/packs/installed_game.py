"""The vanilla packs of an installed game, which keeps what each release changed in a layer of its own."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from ...diagnostics import Code, File, Problems, Source
from ...formats import Entry, Kind
from ...molang import Version
from ..files.brarchives import CompiledMember, with_brarchives_unpacked, without_encrypted_packs
from ..files.disk import current_disk
from ..files.folders import folder_tree
from .finding import FoundPacks, manifest_of
from .pack import Pack
from .stack import VANILLA_NAME

COMPILED_VANILLA = Code(
    "compiled-vanilla",
    "note",
    "the game keeps {count} of its files in a binary form, such as {name}, so what they define is missing",
    "if you need those, use Mojang's samples as the vanilla pack",
)
DAMAGED_VANILLA = Code(
    "damaged-vanilla",
    "note",
    "the vanilla pack is not whole, so what it defines here is missing or older: {problem}",
    "repair the game, or use Mojang's samples as the vanilla pack",
    cause=(),
)

_LAYER = re.compile(r"vanilla(?:_base|_(\d+(?:\.\d+)*))?")
_PACKS = "resource_packs"
_WAYS_IN = ("", _PACKS, f"data/{_PACKS}", f"Content/data/{_PACKS}", f"assets/{_PACKS}")
"""From each folder that someone may take for the game's, to its resource packs."""
_UNUSED = re.compile(r"(?:__brarchive/)?(?:ui|font|biomes|worldgen|structures|recipes|trading)[/.]")
"""These are large, and no entity's look depends on them."""


class GameLayer(Pack):
    """This is one layer of an installed game's vanilla pack."""

    below: Sequence[Pack] = ()

    @property
    def name(self) -> str:
        """The folder's, since the manifests of the layers do not tell them apart."""
        return Path(self.path).name

    def _winners(self, listed: list[tuple[str, Entry]], engine_version: Version | None) -> dict[str, Entry]:
        """The game keeps old forms of its entities for old packs. The fittest wins, in whichever layer."""

        def fitness(entry: Entry) -> tuple[bool, Version]:
            return engine_version is None or entry.engine_version <= engine_version, entry.engine_version

        def is_beaten(key: str, entry: Entry) -> bool:
            rivals = (layer.index(Kind.ENTITY, engine_version).get(key) for layer in self.below)
            return entry.kind is Kind.ENTITY and any(it and fitness(it) > fitness(entry) for it in rivals)

        own = super()._winners(listed, engine_version)
        return {key: entry for key, entry in own.items() if not is_beaten(key, entry)}


def is_layered_vanilla(path: Path) -> bool:
    """Whether it is the `vanilla` of a game that has several layers, or one of the folders above that."""
    folder = _folder_of_layers(path)
    return folder is not None and len(_layers(folder)) > 1


def vanilla_of_game(path: Path, problems: Problems, unread: Problems) -> FoundPacks | None:
    """All the layers, newest first, if `path` is a game's `vanilla` or one of the folders above that.

    The folders and archives that cannot be read are reported to `unread`.
    """
    folder = _folder_of_layers(path)
    if folder is None:
        return None
    resources, behaviours = (
        _read_layers(it, problems, unread) for it in (folder, folder.with_name("behavior_packs"))
    )
    files = (item for pack in (*resources, *behaviours) for item in pack.files.items())
    if compiled := sorted({name for name, file in files if isinstance(file, CompiledMember)}):
        game = Source(File(str(folder.parent), bytes))
        problems.report(COMPILED_VANILLA, game, count=len(compiled), name=compiled[0])
    return FoundPacks(resources, behaviours)


def _folder_of_layers(path: Path) -> Path | None:
    path = path.resolve()
    places = (path.parent,) if path.name == "vanilla" else (path / way for way in _WAYS_IN)
    return next((it for it in places if it.name == _PACKS and _layers(it)), None)


def _layers(folder: Path) -> list[Path]:
    """From the top down: the releases, newest first, then `vanilla`, then `vanilla_base`."""
    if not os.path.isdir(folder):  # `Path.is_dir` raises below a folder that may not be entered
        return []
    try:
        items = current_disk().listing(str(folder))
    except OSError:
        return []
    ranks = {
        Path(item.path): (tuple(map(int, match[1].split("."))) if match[1] else (), item.name == "vanilla")
        for item in items
        if item.is_folder and (match := _LAYER.fullmatch(item.name))
    }
    return sorted(ranks, key=ranks.__getitem__, reverse=True)


def _read_layers(folder: Path, problems: Problems, unread: Problems) -> list[Pack]:
    layers: list[Pack] = []
    for root in reversed(_layers(folder)):
        used = {name: file for name, file in folder_tree(root, unread).items() if not _UNUSED.match(name)}
        tree = with_brarchives_unpacked(without_encrypted_packs(used, unread), unread)
        manifest = manifest_of(root, Problems())._replace(name=VANILLA_NAME)
        layer = GameLayer(str(root), tree.copy, manifest, problems)
        layer.below, layers = layers, [layer, *layers]
    return layers
