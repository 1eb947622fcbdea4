"""Which files of a Yes Steve Model folder go together."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..diagnostics import File, Problems
from ..formats.tolerant_json import load_json
from .packs.pack import Pack

_INDEX = "ysm.json"
_OLD_MODELS = ("main.json", "arm.json")
"""Before there was an index, these lay in one folder with their animations and textures."""


class Kit(NamedTuple):
    animations: frozenset[str] = frozenset()
    """Each file's `path`."""
    textures: Sequence[str] = ()
    """Paths in their pack, the default first."""


def kit_of(model: File, layers: Sequence[Pack], problems: Problems) -> Kit:
    """What is listed with a model's file. Empty for any other model."""
    home = next((pack for pack in layers if model in pack.files.values()), None)
    if home is None:
        return Kit()
    own = next(name for name, file in home.files.items() if file is model)
    folders = own.split("/")[:-1]
    files = {name: file for pack in layers if pack.path == home.path for name, file in pack.files.items()}
    for depth in range(len(folders), -1, -1):
        root = "".join(f"{folder}/" for folder in folders[:depth])
        if index := files.get(root + _INDEX):
            listed = _listed_with(own.removeprefix(root), load_json(index, problems))
            return _kit([root + name for name in listed], files)
    root = own.removesuffix(model.name)
    if model.name in _OLD_MODELS and all(root + name in files for name in _OLD_MODELS):
        return _kit([name for name, file in files.items() if name == root + file.name], files)
    return Kit()


def _kit(names: list[str], files: dict[str, File]) -> Kit:
    present = [name for name in names if name in files]
    return Kit(
        frozenset(files[name].path for name in present if name.endswith(".json")),
        [name.removesuffix(".png") for name in present if name.endswith(".png")],
    )


def _listed_with(model: str, index: Any) -> list[str]:
    """The player, each projectile and each vehicle is an object with `model`, `animation` and `texture`."""
    objects = [value for value in _within(index) if isinstance(value, dict)]
    default = next((f"/{it['default_texture']}.png" for it in objects if "default_texture" in it), "/")
    for group in objects:
        if model in _within(group.get("model")):
            named = _within([group.get("animation"), group.get("texture")])
            return sorted(
                (it for it in named if isinstance(it, str)), key=lambda it: not it.endswith(default)
            )
    return []


def _within(value: Any) -> Iterator[Any]:
    """A JSON value and all that it holds, in the order written."""
    pending = [value]
    while pending:
        yield (value := pending.pop())
        if isinstance(value, dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)
