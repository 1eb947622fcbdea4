"""A folder as a flat table of files, and the rules for links in it."""

import os
from pathlib import Path
from typing import NamedTuple

from ...diagnostics import Code, File, Problems, Source
from ...formats.tolerant_json import UNREADABLE_FILE
from ...language import marked, tr
from .disk import MOST_FILES, FolderEntry, OpenError, Tree, current_disk

MANIFEST_NAMES = ("manifest.json", "pack_manifest.json")
"""The second is NetEase's."""

UNREADABLE_FOLDER = Code("unreadable-folder", "error", "the folder cannot be read: {reason}")

_LEADS_OUT = marked("it is a link that leads out of what was opened")


class _Branch(NamedTuple):
    folder: str
    prefix: str
    root: str
    """The nearest folder above that was named or linked to."""
    bounds: Path
    """What no link may lead out of."""
    in_pack: bool


def folder_tree(root: Path, problems: Problems, deep: bool = True, within: Path | None = None) -> Tree:
    """Raises `OpenError`. Hidden files and folders are left out, and a linked folder is read once.

    A link may not lead out of `within`, or else `root`, unless it lies in no pack and leads to one.
    """
    disk, tree, linked = current_disk(), Tree(), {os.path.realpath(root)}
    bounds = Path(os.path.realpath(within or root))
    pending = [_Branch(str(root), "", str(root), bounds, within is not None)]
    if within and not Path(os.path.realpath(root)).is_relative_to(bounds):
        _refuse_link(FolderEntry(str(root), True, True), problems)
        return tree
    while pending:
        branch = pending.pop()
        try:
            items = disk.listing(branch.folder, branch.root if deep else None)
        except OSError as error:
            if not branch.prefix:
                raise OpenError(f"{root}: {error.strerror}") from None
            problems.report(UNREADABLE_FOLDER, Source(disk.file(branch.folder)), reason=error.strerror)
            continue
        if not branch.in_pack and any(item.name in MANIFEST_NAMES for item in items):
            branch = branch._replace(in_pack=True)
        for item in items:
            if item.is_folder and not deep:
                continue
            there = _past_link(item, branch, linked, problems) if item.is_link else branch
            if there and item.is_folder:
                pending.append(there._replace(folder=item.path, prefix=f"{branch.prefix}{item.name}/"))
            elif there:
                tree[branch.prefix + item.name] = disk.file(item.path)
        if len(tree) + len(pending) > MOST_FILES:
            raise OpenError(
                tr(
                    "{path}: it holds more than {most:,} files; open the pack's own folder",
                    path=root,
                    most=MOST_FILES,
                )
            )
    return dict(sorted(tree.items()))


def _past_link(link: FolderEntry, branch: _Branch, linked: set[str], problems: Problems) -> _Branch | None:
    """The branch as it goes on beyond a link, if it does."""
    target = Path(os.path.realpath(link.path))
    if link.is_folder and (
        str(target) in linked or Path(os.path.realpath(branch.folder)).is_relative_to(target)
    ):
        return None
    if not target.is_relative_to(branch.bounds):
        if branch.in_pack or not link.is_folder or not _holds_a_pack(target):
            _refuse_link(link, problems)
            return None
        branch = branch._replace(bounds=target)
    linked.add(str(target))
    return branch._replace(root=link.path)


def _holds_a_pack(folder: Path) -> bool:
    try:
        return any(any(folder.glob(above + name)) for above in ("", "*/") for name in MANIFEST_NAMES)
    except OSError:
        return False


def _refuse_link(link: FolderEntry, problems: Problems) -> None:
    code = UNREADABLE_FOLDER if link.is_folder else UNREADABLE_FILE
    problems.report(code, Source(File(link.path, bytes)), reason=tr(_LEADS_OUT))
