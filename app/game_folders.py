"""What an installed game has on this computer. It is only ever read."""

import ctypes
import glob
import os
import re
import string
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..engine.diagnostics import Problems, UnreadableFile
from ..engine.formats import Node, Reading
from ..engine.language import marked, tr
from ..engine.molang import NEWEST
from ..engine.project import MANIFEST_NAMES, WORLD_LISTS, disk_file, switched_on
from ..resources import read_table

_PACK_FOLDERS = (
    (marked("{game}: development"), "development_resource_packs", "development_behavior_packs"),
    (marked("{game}: installed"), "resource_packs", "behavior_packs"),
)
_LOCAL_DRIVE_TYPES = (2, 3)
"""Removable and fixed. Looking at a network drive that is away can take half a minute."""


class InstalledPack(NamedTuple):
    """This is a resource pack, or a whole add-on, in one of the game's folders."""

    name: str
    path: Path
    behaviours: Path | None = None
    """The folder in which its behaviour pack would be."""
    world: Path | None = None

    def paths(self) -> list[Path]:
        """Its own, and those of the behaviour packs that depend on it or that it depends on.

        The packs that a world has switched on run together, and never with one that is off.
        """
        own, needed = _identity(self.path)
        others = {it: _identity(it) for it in (_packs_in(self.behaviours) if self.behaviours else ())}
        paired = [it for it, (its_own, it_needs) in others.items() if own in it_needs or its_own in needed]
        ranks = switched_on(disk_file(self.world / it) for it in WORLD_LISTS) if self.world else {}
        running = sorted((it for it in others if others[it][0] in ranks), key=lambda it: ranks[others[it][0]])
        tied = [it for it in running if it in paired]
        return [self.path, *(tied or (running if own in ranks else paired))]


class PackFolder(NamedTuple):
    """This is a folder in which a game, a world or an editor keeps packs."""

    title: str
    path: Path
    packs: list[InstalledPack]


def pack_folders() -> list[PackFolder]:
    """Those that hold some pack: the games' own, then MC Studio's, then the worlds', latest first."""
    folders, worlds = [], []
    for game, data in _places("data"):
        for title, name, behaviours in _PACK_FOLDERS:
            packs = [InstalledPack(it.name, it, data / behaviours) for it in _packs_in(data / name)]
            folders.append(PackFolder(tr(title, game=game), data / name, packs))
        worlds += [(game, it) for it in _matches(data, "minecraftWorlds/*/")]
    for game, folder in _places("projects"):
        packs = [InstalledPack(_project_name(it), it) for it in _matches(folder, "*/")]
        folders.append(PackFolder(tr("{game}: projects", game=game), folder, packs))
    worlds += [(game, it) for game, folder in _places("worlds") for it in _matches(folder, "*/")]
    worlds.sort(key=lambda it: _last_changed(it[1]), reverse=True)
    return [it for it in (*folders, *(_world(*it) for it in worlds)) if it.packs]


def installed_vanilla() -> Path | None:
    """The vanilla pack of the first kind of game that is installed, and of its newest version."""
    return next((path for _, path in _places("vanilla") if _has_entities(path)), None)


def _has_entities(pack: Path) -> bool:
    return bool(_matches(pack, "entity/*.json") or _matches(pack, "__brarchive/entity.brarchive"))


def _world(game: str, world: Path) -> PackFolder:
    folder = world / "resource_packs"
    packs = [InstalledPack(it.name, it, world / "behavior_packs", world) for it in _packs_in(folder)]
    try:
        name = re.sub("§.", "", disk_file(world / "levelname.txt").text).strip().partition("\n")[0]
    except UnreadableFile:
        name = ""
    return PackFolder(tr("{game}: the world {name}", game=game, name=name or world.name), folder, packs)


def _project_name(project: Path) -> str:
    """MC Studio names a project's folder by a hash."""
    return _document(project / "work.mcscfg")["Name"].text() or project.name


def _last_changed(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0


def _places(what: str) -> Iterator[tuple[str, Path]]:
    """In the order of the table. Of the folders that one row matches, the newest version is first."""
    for row in read_table("game_folders.tsv"):
        if row["what"] == what:
            found = [it for root in _roots(row["root"]) for it in _matches(root, row["pattern"])]
            found.sort(key=lambda it: [*map(int, re.findall(r"(?<=[/.])\d+(?=[/.])", it.as_posix()))])
            yield from ((row["game"], path) for path in reversed(found))


def _roots(name: str) -> list[Path]:
    if (chosen := os.environ.get("BONESCOPE_GAME_ROOTS")) is not None:
        return [Path(it).absolute() for it in chosen.split(os.pathsep) if it]
    if name == "DRIVE":
        return _drives()
    root = os.path.expanduser("~") if name == "~" else os.environ.get(name)
    return [Path(root)] if root else []


def _drives() -> list[Path]:
    if sys.platform != "win32":
        return []
    roots = (f"{letter}:\\" for letter in string.ascii_uppercase)
    return [Path(it) for it in roots if ctypes.windll.kernel32.GetDriveTypeW(it) in _LOCAL_DRIVE_TYPES]


def _packs_in(folder: Path) -> list[Path]:
    return sorted({it.parent for name in MANIFEST_NAMES for it in _matches(folder, f"*/{name}")})


def _matches(folder: Path, pattern: str) -> list[Path]:
    """Unlike `Path.glob`, this passes over a folder that cannot be read, as every drive has."""
    return sorted(folder / it for it in glob.glob(pattern, root_dir=folder))


def _identity(pack: Path) -> tuple[str, set[str]]:
    """Its UUID, and those of its dependencies."""
    path = next((pack / name for name in MANIFEST_NAMES if (pack / name).is_file()), pack)
    manifest = _document(path)
    needed = {uuid.lower() for it in manifest["dependencies"].objects() if (uuid := it["uuid"].text())}
    return (manifest["header"]["uuid"].text() or "").lower(), needed


def _document(path: Path) -> Node:
    """One that is broken reads as empty, and is reported when its pack is opened."""
    return Node.load(disk_file(path), Reading(NEWEST, Problems()))
