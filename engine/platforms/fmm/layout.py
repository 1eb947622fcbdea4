"""Where the plug-in's folders are, judged by names alone."""

import os
import re
from pathlib import Path

from ...project.files.disk import Tree

MODEL_SUFFIXES = (".bbmodel", ".fmmodel")
IMPORTS, MODELS, OLD_MODELS, DISABLED = "imports", "models", "Models", "models_disabled"

_OWN_FOLDER = f"(?:{IMPORTS}|{MODELS}|{OLD_MODELS}|{DISABLED})/"
# The resource pack that the plug-in writes has `assets/freeminecraftmodels/models` in it.
_IN_PLUGIN = re.compile(rf"(?<!/assets)/(?i:freeminecraftmodels)/(?={_OWN_FOLDER})")


def full_path(path: Path | str) -> str:
    return os.path.abspath(path).replace("\\", "/").rstrip("/")


def plugin_folder_of(path: str) -> tuple[str, str] | None:
    """For a full path: the plug-in's folder, and the path from there."""
    match = _IN_PLUGIN.search(path)
    return match and (path[: match.end() - 1], path[match.end() :])


def plugin_folders(root: Path, tree: Tree) -> dict[str, Tree]:
    """Each installation in, at or above `root`, with its files by their path from it."""
    prefix, found = full_path(root), dict[str, Tree]()
    names = "\n".join((prefix, *tree)).lower()  # one search rules out nearly every other folder
    for name, file in tree.items() if "freeminecraftmodels" in names else ():
        if place := plugin_folder_of(f"{prefix}/{name}"):
            found.setdefault(place[0], {})[place[1]] = file
    if found or not (f"\n{DISABLED}/" in names or f"\n{IMPORTS}/" in names):
        return found
    # A copy of the plug-in's folder under another name.
    tops = {name.partition("/")[0] for name in tree if name.lower().endswith(MODEL_SUFFIXES)}
    is_a_copy = DISABLED in tops or (IMPORTS in tops and not tops.isdisjoint((MODELS, OLD_MODELS)))
    return {prefix: tree} if is_a_copy else {}
