"""Finding the packs in a tree of files."""

import sys
from bisect import bisect_left
from typing import NamedTuple

from ...diagnostics import Problems
from ...formats.tolerant_json import load_json
from ..files.disk import Tree
from ..files.folders import MANIFEST_NAMES
from .manifest import Manifest, read_manifest
from .pack import FOLDERS, LooseFiles, Pack

# A pack without a manifest is known by one of these folders, holding a file with that root key.
_TELLTALES = {
    "entity": ("minecraft:client_entity", "resources"),
    "attachables": ("minecraft:attachable", "resources"),
    "entities": ("minecraft:entity", "data"),
}
_PACK_FOLDERS = frozenset((*FOLDERS.values(), "textures"))


class Found(NamedTuple):
    resources: list[Pack]
    """Resource packs in order of path, then any files that lie in no pack."""
    behaviours: list[Pack]


def find_packs(tree: Tree, path: str, problems: Problems) -> Found:
    """`path` is that of the folder or archive."""
    manifests = _manifests(tree, problems)
    manifests |= _unmarked_packs(_split(tree, manifests)[None], problems)
    members = _split(tree, manifests)
    found = Found([], [])
    for root, manifest in sorted(manifests.items()):
        files = members.get(root, {})
        pack = Pack(f"{path}/{root}".rstrip("/"), files.copy, manifest, problems)
        has_entities = any(name.lower().startswith("entities/") for name in files)
        is_behaviour = manifest.is_behaviour or (has_entities and not manifest.is_resources)
        (found.behaviours if is_behaviour else found.resources).append(pack)
    if members[None]:
        found.resources.append(LooseFiles(path, members[None].copy, Manifest(), problems))
    return found


def _manifests(tree: Tree, problems: Problems) -> dict[str, Manifest]:
    """By root: "" or a path that ends in "/". Other programs have manifests too, and so do worlds."""
    manifests: dict[str, Manifest] = {}
    paths = sorted(tree)
    for path, file in tree.items():
        if file.name.lower() in MANIFEST_NAMES and (root := path.removesuffix(file.name)) not in manifests:
            manifest = read_manifest(file, problems)
            if manifest.is_resources or manifest.is_behaviour or _holds_pack_folders(paths, root):
                manifests[root] = manifest
    return manifests


def _holds_pack_folders(paths: list[str], root: str) -> bool:
    below = paths[bisect_left(paths, root) : bisect_left(paths, root + chr(sys.maxunicode))]
    inside = (path[len(root) :].partition("/")[0].lower() for path in below)
    return any(folder in _PACK_FOLDERS or folder in _TELLTALES for folder in inside)


def _unmarked_packs(tree: Tree, problems: Problems) -> dict[str, Manifest]:
    roots: dict[str, Manifest] = {}
    for path, file in tree.items():
        folders = path.split("/")[:-1]
        for depth, folder in enumerate(folders if file.suffix == ".json" else ()):
            root = "".join(f"{above}/" for above in folders[:depth])
            if folder.lower() in _TELLTALES and not (root in roots and roots[root].is_resources):
                key, module_type = _TELLTALES[folder.lower()]
                if isinstance(document := load_json(file, problems), dict) and key in document:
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
