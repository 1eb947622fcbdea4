"""What lies around a file that was opened on its own."""

from itertools import pairwise
from pathlib import Path

from ...diagnostics import Problems
from ..files.disk import OpenError, Tree, current_disk, disk_file
from ..files.folders import MANIFEST_NAMES, folder_tree
from ..files.neighbours import FARTHEST_ASSETS
from .manifest import Manifest, read_manifest
from .pack import FOLDERS, LooseFiles, Pack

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
