"""Finding the packs in a tree of files."""

import posixpath
import re
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ...diagnostics import Code, File, Problems, Source
from ...formats import FORMATS
from ...formats.image import IMAGE_SUFFIXES
from ...formats.tolerant_json import load_json, member, members, peek_json
from ..files.archives import ARCHIVE_SUFFIXES
from ..files.disk import OpenError, Tree, current_disk, disk_file
from ..files.folders import MANIFEST_NAMES, folder_tree
from ..files.neighbours import FARTHEST_ASSETS
from .manifest import Manifest, read_manifest
from .pack import FOLDERS, FilesBesidePacks, LooseFiles, Pack

# A pack without a manifest is known by one of these folders, holding a file with that root key.
_TELLTALES = {
    "entity": ("minecraft:client_entity", "resources"),
    "attachables": ("minecraft:attachable", "resources"),
    "entities": ("minecraft:entity", "data"),
}
_PACK_FOLDERS = frozenset((*FOLDERS.values(), "textures"))
WORLD_LISTS = ("world_resource_packs.json", "world_behavior_packs.json")


class FoundPacks(NamedTuple):
    """These are the resource packs and behaviour packs in a tree of files."""

    resources: list[Pack]
    """Resource packs from the top down, then any files that lie in no pack."""
    behaviours: list[Pack]


def find_packs(tree: Tree, path: str, problems: Problems) -> FoundPacks:
    """`path` is that of the folder or archive."""
    manifests = _manifests(tree, problems)
    members = _split(tree, manifests)
    if unmarked := _unmarked_packs(members[None]):
        members = _split(tree, manifests := manifests | unmarked)
    found = FoundPacks([], [])
    for root, manifest in _top_first(manifests, tree):
        files = members.get(root, {})
        pack = Pack(f"{path}/{root}".rstrip("/"), files.copy, manifest, problems)
        has_entities = any(name.lower().startswith("entities/") for name in files)
        is_behaviour = manifest.is_behaviour or (has_entities and not manifest.is_resources)
        (found.behaviours if is_behaviour else found.resources).append(pack)
    if members[None]:
        layer = FilesBesidePacks if manifests else LooseFiles
        found.resources.append(layer(path, members[None].copy, Manifest(), problems))
    return found


def _top_first(manifests: dict[str, Manifest], tree: Tree) -> list[tuple[str, Manifest]]:
    """The packs that a world has switched on, in its order, and then the rest in order of path."""
    ranks = switched_on(tree[name] for name in WORLD_LISTS if name in tree)
    return sorted(manifests.items(), key=lambda it: (ranks.get(it[1].uuid, len(ranks)), it[0]))


def switched_on(lists: Iterable[File]) -> dict[str, int]:
    """From a world's `WORLD_LISTS`, the UUID of each pack that it uses, in lower case, and its place."""
    ranks: dict[str, int] = {}
    for file in lists:
        listed = load_json(file, Problems())
        for entry in listed if isinstance(listed, list) else ():
            if isinstance(uuid := member(entry, "pack_id"), str):
                ranks.setdefault(uuid.lower(), len(ranks))
    return ranks


def _manifests(tree: Tree, problems: Problems) -> dict[str, Manifest]:
    """By root: "" or a path that ends in "/". Other programs have manifests too, and so do worlds."""
    manifests: dict[str, Manifest] = {}
    paths = sorted(tree)
    for path, file in tree.items():
        if _is_manifest(file) and (root := path.removesuffix(file.name)) not in manifests:
            manifest = read_manifest(file, problems)
            if manifest.is_resources or manifest.is_behaviour or _holds_pack_folders(paths, root):
                manifests[root] = manifest
    return manifests


def _is_manifest(file: File) -> bool:
    return file.suffix == ".json" and file.name.lower() in MANIFEST_NAMES


def _holds_pack_folders(paths: list[str], root: str) -> bool:
    below = paths[bisect_left(paths, root) : bisect_left(paths, root + chr(sys.maxunicode))]
    inside = (path[len(root) :].partition("/")[0].lower() for path in below)
    return any(folder in _PACK_FOLDERS or folder in _TELLTALES for folder in inside)


def _unmarked_packs(tree: Tree) -> dict[str, Manifest]:
    roots: dict[str, Manifest] = {}
    for path, file in tree.items():
        folders = path.split("/")[:-1]
        for depth, folder in enumerate(folders if file.suffix == ".json" else ()):
            root = "".join(f"{above}/" for above in folders[:depth])
            if folder.lower() in _TELLTALES and not (root in roots and roots[root].is_resources):
                key, module_type = _TELLTALES[folder.lower()]
                if isinstance(document := peek_json(file), dict) and key in document:
                    roots[root] = Manifest(module_types=frozenset([module_type]))
    return roots


def _split(tree: Tree, roots: dict[str, Manifest]) -> dict[str | None, Tree]:
    """Each file goes to the nearest root above it, under its path from there. None gets the rest."""
    nearest: dict[str, str | None] = {"": None, **{root: root for root in roots}}
    members: dict[str | None, Tree] = {None: {}}
    for path, file in tree.items():
        folder = above = path[: path.rfind("/") + 1]
        while above not in nearest:
            above = above[: above.rfind("/", 0, -1) + 1]
        root = nearest[folder] = nearest[above]
        members.setdefault(root, {})[path[len(root or "") :]] = file
    return members


FARTHEST_ROOT = 5
"""How many folders up a pack's root is looked for."""

_KIND_FOLDERS = frozenset((*FOLDERS.values(), "geo", "geckolib", "sounds", "textures"))


def home_of(file: Path) -> Path:
    """The root of the pack or of the mod's namespace that a file lies in, or else its own folder."""
    above = file.absolute().parents[:FARTHEST_ROOT]
    for folder in above:
        if _manifest_in(folder) and file.absolute().relative_to(folder).parts[0].lower() in _KIND_FOLDERS:
            return folder
    for inner, namespace in pairwise(file.absolute().parents[:FARTHEST_ASSETS]):
        if namespace.parent.name.lower() == "assets" and inner.name.lower() in _KIND_FOLDERS:
            return namespace
    named_for_kind = [folder for folder in above[:3] if folder.name.lower() in _KIND_FOLDERS]
    return named_for_kind[-1].parent if named_for_kind else above[0]


def manifest_of(home: Path, problems: Problems) -> Manifest:
    path = _manifest_in(home)
    return read_manifest(disk_file(path), problems) if path else Manifest()


def surroundings(home: Path, named: set[Path], problems: Problems) -> Pack:
    """The files of `home` but the `named` ones. It is not even listed until something is looked up."""
    disk = current_disk()

    def files() -> Tree:
        try:
            with disk.in_use():
                tree = folder_tree(home, problems, deep=False)
                for folder in disk.listing(str(home)):
                    if folder.is_folder and folder.name.lower() in _KIND_FOLDERS:
                        inside = folder_tree(Path(folder.path), problems, within=home)
                        tree |= {f"{folder.name}/{name}": it for name, it in inside.items()}
        except (OpenError, OSError):
            return {}
        skipped = {str(path.absolute()) for path in named}
        return {name: file for name, file in tree.items() if file.path not in skipped}

    layer = Pack if _manifest_in(home) else LooseFiles
    return layer(str(home), files, manifest_of(home, problems), problems)


def _manifest_in(folder: Path) -> Path | None:
    return next((folder / name for name in MANIFEST_NAMES if (folder / name).is_file()), None)


COPY_LEFT_OUT = Code(
    "copy-left-out",
    "note",
    "{copy} is left out, because it has the UUID of its source, {source}",
    "open it by itself to check it",
)
REPEATED_UUID = Code(
    "repeated-uuid",
    "error",
    "{copy} has the UUID of {source}; the game takes only one, and here one may hide the faults of the other",
    "open only the one that you mean, or give each its own UUID",
)
WRONG_ENDING = Code(
    "wrong-ending",
    "warning",
    "the file is not read, because of how its name ends",
    "rename it to {name}; Windows may hide the last ending",
)

_COPY_FOLDER = re.compile(r"(?:^|/)_?(?:builds?|dist|out|output|exports?|releases?|backups?|te?mp)/", re.I)
"""Regolith exports to build/, and bridge. to builds/dev/ and builds/dist/."""

_ENDINGS = (*FORMATS, *IMAGE_SUFFIXES, *ARCHIVE_SUFFIXES, ".mcmeta", ".mtl", ".yml", ".yaml", ".py")
_ENDINGS += (".ogg", ".wav", ".bonescope")
_ADDED_BY_AN_EDITOR = re.compile(
    rf"(.+(?:{'|'.join(map(re.escape, _ENDINGS))}))(?: *\.(?:txt|text|rtf|docx?)|[ .])+", re.I
)
_MEANT_AS_JSON = re.compile(
    r"(.+\.(?:entity|attachable|geo|animation|(?:animation|render)_controllers?|particle))"
    r"(?:\.(?:txt|jsonc|json5))?",
    re.I,
)


def without_copies(tree: Tree, problems: Problems) -> Tree:
    """Of packs that share a UUID, only the sources stay. Each copy is reported."""
    by_uuid: defaultdict[tuple[str, bool], dict[str, Source]] = defaultdict(dict)
    for path, file in tree.items():
        if _is_manifest(file) and (manifest := read_manifest(file, Problems())).uuid:
            root = path.removesuffix(file.name)
            by_uuid[manifest.uuid, manifest.is_behaviour][root] = Source(file, ("header", "uuid"))
    groups = [group for group in by_uuid.values() if len(group) > 1]
    declared = _declared_sources(tree) if groups else set()

    def distance(root: str) -> tuple[bool, bool]:
        return root.lower() not in declared, _COPY_FOLDER.search(root) is not None

    copies = []
    for group in groups:
        source, *others = sorted(group, key=distance)
        for root in others:
            code = REPEATED_UUID
            if distance(root) > distance(source) and not source.startswith(root):
                code = COPY_LEFT_OUT
                copies.append(root)
            problems.report(code, group[root], copy=root or "./", source=source or "./")
    left_out = tuple(copies)
    return {path: file for path, file in tree.items() if not path.startswith(left_out)} if copies else tree


def report_wrong_endings(tree: Tree, problems: Problems) -> None:
    """Endings that switch a file off on purpose, such as `.bak`, pass."""
    for file in tree.values():
        if file.suffix in _ENDINGS:
            continue
        if match := _ADDED_BY_AN_EDITOR.fullmatch(file.name):
            problems.report(WRONG_ENDING, Source(file), name=match[1])
        elif match := _MEANT_AS_JSON.fullmatch(file.name):
            problems.report(WRONG_ENDING, Source(file), name=f"{match[1]}.json")


def _declared_sources(tree: Tree) -> set[str]:
    """The roots, in lower case, that a `config.json` of Regolith or bridge. lists under `packs`."""
    configs = ((path, file) for path, file in tree.items() if file.name == "config.json")
    return {
        posixpath.normpath(posixpath.join(posixpath.dirname(path), root.replace("\\", "/"))).lower() + "/"
        for path, file in configs
        for _, root in members(member(load_json(file, Problems()), "packs"))
        if isinstance(root, str)
    }
