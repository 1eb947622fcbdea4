"""Java Edition's resource locations: `create:block/axis` is `assets/create/textures/block/axis.png`."""

import re

from ..diagnostics import File
from .entry import Neighbours

_IN_ASSETS = re.compile(r"(?:^|/)assets/[^/]+/models/")


def split_location(written: str) -> tuple[str, str]:
    """Namespace and path."""
    namespace, _, path = written.strip().lower().rpartition(":")
    return namespace or "minecraft", path


def in_namespace(neighbours: Neighbours, origin: File, written: str, folder: str, ending: str) -> File | None:
    """The file where the game would look for it. `folder` is empty, or ends in a slash."""
    namespace, path = split_location(written)
    return neighbours.ending_in(origin, f"{namespace}/{folder}{path.removesuffix(ending)}{ending}")


def lying_loose(neighbours: Neighbours, origin: File, written: str, ending: str) -> File | None:
    """For a model that was taken out of its `assets` folder: by the end of the path, then by the name."""
    if _IN_ASSETS.search(origin.posix_path):
        return None
    path = split_location(written)[1].removesuffix(ending) + ending
    found = (neighbours.ending_in(origin, tail) for tail in (path, path.rpartition("/")[2]))
    return next((file for file in found if file and file.path != origin.path), None)


def texture_at(neighbours: Neighbours, origin: File, written: str) -> File | None:
    exact = in_namespace(neighbours, origin, written, "textures/", ".png")
    return exact or lying_loose(neighbours, origin, written, ".png")
