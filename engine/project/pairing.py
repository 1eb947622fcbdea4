"""Which clips and which texture go with a geometry that is opened without an entity."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from ..diagnostics import File, Problems, UnreadableFile
from ..formats import Entry, Kind
from ..formats.tolerant_json import load_json
from ..model.entity import Entity, Reference, default_of
from ..model.geometry import Geometry
from .library import Library
from .packs.pack import Pack

SIGNATURE = "Made by Bonescope"
"""The comment in each PNG and JPEG that we write. It tells an earlier export from a texture."""

LEAST_FIT = 0.6
"""The share of a clip's bones that a geometry must have, when nothing else ties the two."""

_OVERLAY_ENDINGS = ("_glowmask", "_glow", "_emissive", "_e", "_n", "_s", "_mer", "_normal")
"""Images that go over a texture, and are none themselves."""
_YSM_INDEX = "ysm.json"
_OLD_YSM_MODELS = ("main.json", "arm.json")
"""Before Yes Steve Model had an index, these lay in one folder with their animations and textures."""


class Pairing:
    """A pairing finds the clips and the texture that suit a geometry which is opened without an entity."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._near = library.stack.own + library.stack.around

    def clips_for(self, entry: Entry) -> tuple[str, ...]:
        """Those stored in it, then those opened or named with it, then the rest by how well they fit."""
        geometry: Geometry = self._library.build(entry)
        bones = {bone.name.lower() for bone in geometry.bones}
        opened = self._library.entries(Kind.CLIP, self._library.stack.named)
        declared = {it.target.lower() for user, _ in self._users(entry) for it in user.animations.values()}
        names, listed = _names(entry), _ysm_files(entry.source.file, self._near, self._library.problems)
        ranked = []
        for key, (clip, moved) in self._clips.items():
            fit = len(moved & bones) / len(moved) if moved else 0.0
            stored = clip.source.file is entry.source.file
            related = key in declared or clip.source.file in listed.values()
            related = related or not names.isdisjoint(_names(clip))
            closeness = _closeness(entry, clip.source.file) if related else (False, 0)
            if stored or key in opened or (related and (fit or not moved)) or fit >= LEAST_FIT:
                ranked.append(((stored, key in opened, related, closeness, fit, len(moved & bones)), clip.id))
        return tuple(identifier for _, identifier in sorted(ranked, key=lambda pair: pair[0], reverse=True))

    def is_for_an_entity(self, entry: Entry) -> bool:
        """An entity draws it, and it does not lie among the blocks' models."""
        return "/blocks/" not in entry.source.file.posix_path and any(self._users(entry))

    def texture_for(self, entry: Entry) -> Reference | None:
        """An image opened with it, then what an entity draws it with, then an image of its name."""
        named = self._library.stack.named
        opened = [path for pack in named for path, _ in pack.images.values()]
        if path := _image_named_like(entry, named) or next(iter(opened), None):
            return Reference(path, entry.source)
        for entity, short_name in self._users(entry):
            reference = entity.textures.get(short_name) or default_of(entity.textures)
            if reference and (found := self._library.find_texture(reference.target)) and not found.is_empty:
                return reference
        listed = _ysm_files(entry.source.file, self._near, self._library.problems)
        path = (
            next((name.removesuffix(".png") for name in listed if name.endswith(".png")), None)
            or _image_named_like(entry, self._near)
            or self._only_image_beside(entry)
            or _variant_image(entry, self._near)
        )
        return Reference(path, entry.source) if path else None

    @cached_property
    def _clips(self) -> dict[str, tuple[Entry, frozenset[str]]]:
        entries = self._library.entries(Kind.CLIP, self._near)
        return {key: (entry, frozenset(entry.bone_names)) for key, entry in entries.items()}

    @cached_property
    def _entities(self) -> list[Entity]:
        kinds = (Kind.ENTITY, Kind.ATTACHABLE)
        entries = (entry for kind in kinds for entry in self._library.entries(kind, self._near).values())
        return [self._library.build(entry) for entry in entries]

    def _users(self, geometry: Entry) -> Iterator[tuple[Entity, str]]:
        """Each entity that declares a geometry, with its short name for it."""
        for entity in self._entities:
            for name, reference in entity.geometries.items():
                if reference.target.lower() == geometry.id.lower():
                    yield entity, name

    def _only_image_beside(self, entry: Entry) -> str | None:
        folder = entry.source.file.path.removesuffix(entry.source.file.name)
        images = [pair for pack in self._library.stack.opened for pair in pack.images.values()]
        beside = [path for path, file in images if file.path == folder + file.name and _is_art(file)]
        return beside[0] if len(beside) == 1 else None


def _is_art(image: File) -> bool:
    """A picture that we have rendered beside a model is not its texture."""
    with contextlib.suppress(UnreadableFile):
        return SIGNATURE.encode() not in image.read()[:1024]
    return True


def _stem(name: str) -> str:
    return name.rpartition("/")[2].partition(".")[0].lower()


def _names(entry: Entry) -> set[str]:
    """What a definition is called: by its file, and by its identifier (`animation.pig.walk` is a pig's)."""
    named = re.match(r"(?:geometry|animation)\.([^.]+)", entry.id.lower())
    return {_stem(entry.source.file.name), *(named.groups() if named else ())} - {"unknown"}


def _image_named_like(entry: Entry, layers: list[Pack]) -> str | None:
    by_file = _stem(entry.source.file.name)
    for name in (by_file, *sorted(_names(entry) - {by_file})):
        named = (it for pack in layers for it in pack.images.values() if _stem(it[0]) == name)
        if images := [it for it in named if _is_art(it[1])]:
            return _likeliest(entry, images)
    return None


def _variant_image(entry: Entry, layers: list[Pack]) -> str | None:
    """`rat/brown` or `rat_brown`, for a rat that comes in several colours."""
    name = re.escape(_stem(entry.source.file.name))
    variant = re.compile(rf"(?:^|/){name}[_/][^/]+$")
    images = [
        image
        for pack in layers
        for key, image in pack.images.items()
        if variant.search(key) and not key.endswith(_OVERLAY_ENDINGS) and _is_art(image[1])
    ]
    return _likeliest(entry, images) if images else None


def _likeliest(entry: Entry, images: list[tuple[str, File]]) -> str:
    return max(images, key=lambda it: (_closeness(entry, it[1])[1], "entity" in it[0], -len(it[0])))[0]


def _closeness(entry: Entry, other: File) -> tuple[bool, int]:
    """Whether a file has the entry's name, and how many folders' names they share.

    Mods mirror their folders: `geo/item/bat` goes with `textures/item/bat`, not `textures/entity/bat`.
    """
    own, theirs = (set(re.split(r"[/\\]", file.path.lower())[:-1]) for file in (entry.source.file, other))
    return _stem(other.name) == _stem(entry.source.file.name), len(own & theirs)


def _ysm_files(model: File, layers: Sequence[Pack], problems: Problems) -> dict[str, File]:
    """The files that Yes Steve Model lists with a model, by name, with the default texture first."""
    home = next((pack for pack in layers if model in pack.files.values()), None)
    if home is None:
        return {}
    own = next(name for name, file in home.files.items() if file is model)
    folders = own.split("/")[:-1]
    files = {name: file for pack in layers if pack.path == home.path for name, file in pack.files.items()}
    for depth in range(len(folders), -1, -1):
        root = "".join(f"{folder}/" for folder in folders[:depth])
        if index := files.get(root + _YSM_INDEX):
            listed = _listed_with(own.removeprefix(root), load_json(index, problems))
            return {root + name: files[root + name] for name in listed if root + name in files}
    root = own.removesuffix(model.name)
    if model.name in _OLD_YSM_MODELS and all(root + name in files for name in _OLD_YSM_MODELS):
        return {name: file for name, file in files.items() if name == root + file.name}
    return {}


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
