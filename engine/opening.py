"""From the paths that a user names to a project."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from ..resources import resource_path
from .diagnostics import Problems
from .formats import FORMATS
from .formats.image import IMAGE_SUFFIXES
from .language import tr
from .platforms import PLATFORMS
from .project.arrangement import Arrangement
from .project.files.archives import ARCHIVE_SUFFIXES, LARGEST_ARCHIVE, archive_tree, with_archives_unpacked
from .project.files.brarchives import with_brarchives_unpacked, without_encrypted_packs
from .project.files.disk import OpenError, Tree, current_disk, disk_file
from .project.files.folders import MANIFEST_NAMES, folder_tree
from .project.library import Library
from .project.packs.finding import (
    FoundPacks,
    find_packs,
    home_of,
    manifest_of,
    report_wrong_endings,
    surroundings,
    without_copies,
)
from .project.packs.installed_game import DAMAGED_VANILLA, is_layered_vanilla, vanilla_of_game
from .project.packs.manifest import Manifest
from .project.packs.pack import LooseFiles, Pack
from .project.packs.stack import Stack
from .project.platform import Opened, Platform
from .project.project import Project

AnyPath = str | os.PathLike[str]

_KEPT_BEHAVIOURS = 24
"""Each takes ten times the memory of a resource pack's definition."""


def open_project(
    paths: AnyPath | Iterable[AnyPath],
    vanilla: AnyPath | None = None,
    platform: str | None = None,
    *,
    arrangement: Arrangement | None = None,
) -> Project:
    """Open folders, archives and files, the first on top, over an optional vanilla pack.

    Raises `OpenError` for a path that cannot be opened at all. Faults inside one become diagnostics.
    """
    if platform not in (None, *PLATFORMS):
        raise ValueError(
            tr(
                "the platform must be one of {names}, not {platform!r}",
                names=", ".join(PLATFORMS),
                platform=platform,
            )
        )
    named = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
    problems, arrangement = Problems(), arrangement or Arrangement()
    opened, behaviours, files, trees = [], [], [], {}
    for path in dict.fromkeys(named):
        if _is_lone_file(path):
            files.append(path)
            continue
        root = path.parent if path.name.lower() in MANIFEST_NAMES else path
        if not (found := is_layered_vanilla(root) and vanilla_of_game(root, problems, problems)):
            trees[root] = without_copies(_tree_at(root, problems), problems)
            report_wrong_endings(trees[root], problems)
            found = _packs_in(trees[root], root, problems)
        opened += found.resources
        behaviours += found.behaviours

    by_home: dict[Path, list[Path]] = {}
    for file in files:
        by_home.setdefault(home_of(file), []).append(file)
    base = _vanilla(Path(vanilla), problems) if vanilla is not None else FoundPacks([], [])
    stack = Stack(
        named=[_named_files(home, own, problems) for home, own in by_home.items()],
        opened=arrangement.applied_to(opened),
        around=[surroundings(home, set(files), problems) for home in by_home],
        base=base.resources,
        built_in=[_built_in(problems)],
    )
    servers = Stack(opened=behaviours, base=base.behaviours)
    plain = Opened(trees, files, stack, servers, problems, current_disk(), arrangement.downloads)
    recognised = (it for it in PLATFORMS.values() if it.recognises(plain))
    kind = PLATFORMS[platform] if platform else next(recognised, Platform)
    for pack in (*stack.all, *servers.all):
        pack.set_dialect(kind.added_queries, kind.any_fallback)
    chosen = kind(plain, arrangement.platform_options.get(kind.name, {}))
    library = Library(chosen.stack(), problems, chosen.refuses)
    return Project(library, Library(servers, problems, kept=_KEPT_BEHAVIOURS), chosen, found=opened)


def _built_in(problems: Problems) -> Pack:
    root = resource_path("built_in")
    return Pack(str(root), partial(folder_tree, root, problems), Manifest(tr("Built in")), problems)


def _is_lone_file(path: Path) -> bool:
    try:
        path.stat()
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise OpenError(f"{path}: {reason}") from None
    suffix = path.suffix.lower()
    if path.is_dir() or suffix in ARCHIVE_SUFFIXES or path.name.lower() in MANIFEST_NAMES:
        return False
    if suffix not in FORMATS and suffix not in IMAGE_SUFFIXES:
        if any(suffix in platform.lone_suffixes for platform in PLATFORMS.values()):
            return True
        known = ", ".join((*ARCHIVE_SUFFIXES, *FORMATS, *IMAGE_SUFFIXES))
        raise OpenError(
            tr("{path}: Bonescope opens folders and these kinds of file: {known}", path=path, known=known)
        )
    return True


def _tree_at(path: Path, problems: Problems) -> Tree:
    if not path.is_dir():
        tree = archive_tree(disk_file(path, LARGEST_ARCHIVE), problems)
    else:
        tree = folder_tree(path, problems)
        # Beside sources, an archive is most likely their build.
        if not any(file.suffix in FORMATS for file in tree.values()):
            tree = with_archives_unpacked(tree, problems)
    return with_brarchives_unpacked(without_encrypted_packs(tree, problems), problems)


def _packs_in(tree: Tree, path: Path, problems: Problems) -> FoundPacks:
    return find_packs(tree, str(path.resolve() if path.is_dir() else path.absolute()), problems)


def _named_files(home: Path, files: list[Path], problems: Problems) -> Pack:
    tree = {file.absolute().relative_to(home).as_posix(): disk_file(file) for file in files}
    return LooseFiles(str(home), tree.copy, manifest_of(home, problems), problems)


def _vanilla(path: Path, problems: Problems) -> FoundPacks:
    """What cannot be read of it is no fault of the user's pack, and must not fail its check."""
    found, unread = None, Problems()
    if not _is_lone_file(path):
        found = vanilla_of_game(path, problems, unread) or _vanilla_in(_tree_at(path, unread), path)
    problems.extend(DAMAGED_VANILLA.at(it.source, problem=it.message) for it in unread)
    packs = [pack for pack in found.resources if not isinstance(pack, LooseFiles)] if found else []
    if found is None or not packs:
        raise OpenError(tr("{path}: there is no resource pack here to use as the vanilla pack", path=path))
    return FoundPacks(packs, found.behaviours)


def _vanilla_in(tree: Tree, path: Path) -> FoundPacks:
    """The faults in its files are never shown, so a reload can take its packs as they are."""
    return current_disk().made_of(str(path), tree, lambda: _packs_in(tree, path, Problems()))
