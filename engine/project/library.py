"""Looking definitions up through the stack, and building each once."""

import copy
import itertools
import weakref
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from ..checks.names import is_omitted
from ..diagnostics import Code, File, Problems, nearest
from ..formats import Entry, Kind
from ..formats.bedrock.entities import merged_entity
from ..formats.bedrock.materials import find_material
from ..formats.entry import without_collecting
from ..formats.image import IMAGE_SUFFIXES, texture_from
from ..formats.mcmeta import with_frames
from ..language import tr
from ..model.action import Sound
from ..model.clip import Clip
from ..model.controller import Controller
from ..model.effect import Effect
from ..model.entity import Reference
from ..model.geometry import Geometry
from ..model.material import CUT_OUT, Material
from ..model.render_controller import RenderController
from ..model.sound import SoundDefinition
from ..model.texture import Texture, missing_pixels
from ..molang import Version
from .packs.pack import Pack, path_key
from .packs.stack import Stack
from .sounds import SoundBank
from .texture_sets import emission_of

MISSING_ANIMATION = Code(
    "missing-animation", "error", "{id} is played but not defined{hint}", cause=("file",)
)
MISSING_GEOMETRY = Code("missing-geometry", "error", "{id} is not defined{hint}")
MISSING_TEXTURE = Code(
    "missing-texture", "error", "there is no image for the texture {id}{hint}", cause=("file",)
)
MISSING_RENDER_CONTROLLER = Code("missing-render-controller", "error", "{id} is not defined{hint}")
NOT_IN_SAMPLES = Code(
    "not-in-samples",
    "note",
    "{id} is the game's own, but Mojang's samples leave it out, so it is missing only here",
    cause=("file",),
)
UNKNOWN_MATERIAL = Code("unknown-material", "warning", "the material {id} is unknown, and is drawn cut-out")

MOST_IDLE_PIXELS = 2 * 2**20
"""Bytes, of the textures that are kept although nothing may use them."""

Made = TypeVar("Made")


class Library:
    """The library looks definitions up through the stack of packs, and builds each once."""

    def __init__(
        self,
        stack: Stack,
        problems: Problems,
        refuses: Callable[[Entry], bool] = lambda _: False,
        kept: int = 200,
    ) -> None:
        """The last definitions and textures, so many as `kept`, stay although nothing uses them."""
        self._refuses = refuses
        self.stack = stack
        self.problems = problems
        self.sounds = SoundBank(stack, problems)
        self._built: weakref.WeakValueDictionary[tuple[Entry | None, ...], Any] = (
            weakref.WeakValueDictionary()
        )
        """For as long as something uses them. Checking a large pack builds far more than is ever shown.

        A key also has the entries that the definition is made of, so libraries with trials can share this.
        """
        self._lookups: weakref.WeakKeyDictionary[Entry, list[tuple[Kind, str]]] = weakref.WeakKeyDictionary()
        self._latest: deque[object] = deque(maxlen=kept)
        self._latest_textures: list[Texture] = []
        """The newest first."""
        self._unbuildable: set[Entry] = set()
        self._textures: weakref.WeakValueDictionary[str, Texture] = weakref.WeakValueDictionary()
        self._missing: set[tuple[Code, Reference]] = set()
        """Those that were reported. Every link meets them again, and guessing what was meant is slow."""

    def over(self, stack: Stack, problems: Problems, refuses: Callable[[Entry], bool]) -> "Library":
        """A library of packs that trials have changed, which shares all that they have not."""
        twin = copy.copy(self)
        twin.stack, twin.problems, twin._refuses = stack, problems, refuses
        twin._latest, twin._unbuildable = deque(maxlen=self._latest.maxlen), set()
        twin._missing = self._missing.copy()
        return twin

    @cached_property
    def engine_version(self) -> Version | None:
        """The top pack's, which picks among entities that share an identifier."""
        return next((pack.manifest.version for pack in self.stack.own), None)

    def entries(self, kind: Kind, layers: Iterable[Pack]) -> dict[str, Entry]:
        """Those that win among some layers, by identifier in lower case."""
        found: dict[str, Entry] = {}
        for pack in layers:
            for key, entry in pack.index(kind, self.engine_version).items():
                found.setdefault(key, entry)
        return found

    def find(self, kind: Kind, identifier: str) -> Entry | None:
        for pack in self.stack.all:
            if entry := pack.index(kind, self.engine_version).get(identifier.lower()):
                return entry
        return None

    def origins(self, kind: Kind, identifier: str) -> list[tuple[Pack, Entry]]:
        """The definition that wins, then each that it overrides."""
        found = (
            (pack, pack.index(kind, self.engine_version).get(identifier.lower())) for pack in self.stack.all
        )
        return [(pack, entry) for pack, entry in found if entry]

    def merging(self, entry: Entry) -> list[Entry]:
        """A client entity's file, then those of lower packs that the game merges it with."""
        if entry.kind is not Kind.ENTITY or entry.raw is None:
            return [entry]
        found = [it for pack, it in self.origins(entry.kind, entry.id) if pack not in self.stack.built_in]
        lower = found[found.index(entry) + 1 :] if entry in found else ()
        return [entry, *(it for it in lower if it.raw and it.source.file.path != entry.source.file.path)]

    def texture_origins(self, path: str) -> list[tuple[Pack, File]]:
        """The image that wins, then each that it overrides."""
        return [
            (pack, found[1])
            for pack in self.stack.all
            if (found := pack.image(path_key(path, IMAGE_SUFFIXES)))
        ]

    def build(self, entry: Entry) -> Any:
        """The model of the entry's kind, or None."""
        if entry in self._unbuildable:
            return None
        if (built := self._built.get(self._made_of(entry))) is not None and not self._refuses(entry):
            return built
        lookups: list[tuple[Kind, str]] = []

        def find(kind: Kind, identifier: str) -> Entry | None:
            lookups.append((kind, identifier))
            return self.find(kind, identifier)

        with without_collecting():
            files = [it.raw for it in self.merging(entry) if it.raw]
            built = (
                None
                if self._refuses(entry)
                else merged_entity(entry.id, [raw() for raw in files])
                if files[1:]
                else entry.build(find)
            )
        if built is None:
            self._unbuildable.add(entry)
            return None
        if lookups:
            self._lookups[entry] = lookups.copy()
        built = built if built.id == entry.id else replace(built, id=entry.id)
        return self.kept(self._built.setdefault(self._made_of(entry), built))

    def kept(self, made: Made) -> Made:
        """Has a definition or a texture stay for a while, although nothing may use it."""
        if isinstance(made, Texture):
            # Each is decoded later, if at all, so it is the earlier ones that are weighed.
            earlier = self._latest_textures[: self._latest.maxlen]
            totals = itertools.accumulate(it.decoded_bytes for it in earlier)
            self._latest_textures = [made, *earlier[: sum(it <= MOST_IDLE_PIXELS for it in totals)]]
        else:
            self._latest.append(made)
        return made

    def _made_of(self, entry: Entry) -> tuple[Entry | None, ...]:
        """An entry with those that it merges with or inherits from."""
        return *self.merging(entry), *(self.find(*it) for it in self._lookups.get(entry, ()))

    def animation(self, reference: Reference) -> Clip | Controller | None:
        stored = (entry for pack in self.stack.all for entry in pack.stored_in(reference.source.file))
        if own := next((entry for entry in stored if entry.id == reference.target), None):
            return self.build(own)
        kinds = (Kind.CLIP, Kind.CONTROLLER)
        likeliest_first = kinds[::-1] if reference.target.lower().startswith("controller.") else kinds
        return self._resolve(reference, likeliest_first, MISSING_ANIMATION)

    def geometry(self, reference: Reference) -> Geometry | None:
        return self._resolve(reference, (Kind.GEOMETRY,), MISSING_GEOMETRY)

    def render_controller(self, reference: Reference) -> RenderController | None:
        return self._resolve(reference, (Kind.RENDER_CONTROLLER,), MISSING_RENDER_CONTROLLER)

    def find_effect(self, identifier: str) -> Effect | None:
        entry = self.find(Kind.PARTICLE, identifier)
        return entry and self.build(entry)

    def effect_files(self) -> dict[str, File]:
        return {it.id: it.source.file for it in self.entries(Kind.PARTICLE, self.stack.all).values()}

    def material(self, reference: Reference) -> Material:
        if entry := find_material(self.find, reference.target):
            return self.build(entry)
        known = (entry.id for entry in self.entries(Kind.MATERIAL, self.stack.all).values())
        self._report_missing(UNKNOWN_MATERIAL, reference, known)
        return CUT_OUT

    def texture(self, reference: Reference) -> Texture:
        """The highest pack wins, then the game's order of extensions. A missing one gets a stand-in."""
        if texture := self.find_texture(reference.target):
            return texture
        known = (path for pack in self.stack.all for path, _ in pack.images.values())
        parts = path_key(reference.target, IMAGE_SUFFIXES).split("/")
        own = (it for pack in self.stack.own for it in pack.images.items())
        namesakes = {path: key.split("/") for key, (path, _) in own if key.endswith(f"/{parts[-1]}")}
        moved = min(namesakes, key=lambda it: len({*namesakes[it]} ^ {*parts}), default=None)
        self._report_missing(MISSING_TEXTURE, reference, known, moved)
        return Texture(reference.target, missing_pixels)

    def find_texture(self, path: str) -> Texture | None:
        key = path_key(path, IMAGE_SUFFIXES)
        if (texture := self._textures.get(key)) is None:
            found = next((image for pack in self.stack.all if (image := pack.image(key))), None)
            if found is None:
                return None
            spelt, file = found
            name, near = f"{spelt}{file.suffix}.mcmeta", self.stack.own + self.stack.around
            mcmeta = next((pack.files[name] for pack in near if name in pack.files), None)
            emission = emission_of(self.stack.all, key, self.problems)
            texture = replace(texture_from(file, spelt, self.problems), emission=emission)
            texture = self.kept(self._textures.setdefault(key, self.animated(texture, mcmeta)))
        return texture

    def sound(self, name: str) -> SoundDefinition | None:
        return self.sounds.named(name)

    def sound_beside(self, sound: Sound) -> SoundDefinition | None:
        return self.sounds.beside(sound)

    def animated(self, texture: Texture, mcmeta: File | None) -> Texture:
        """With the frames that the `.mcmeta` file beside it describes, if there is one."""
        texture, flipbook = with_frames(texture, mcmeta, self.problems)
        return replace(texture, flipbook=flipbook) if flipbook else texture

    def _resolve(self, reference: Reference, kinds: tuple[Kind, ...], missing: Code) -> Any:
        for kind in kinds:
            if entry := self.find(kind, reference.target):
                return self.build(entry)
        known = (entry.id for entry in self.entries(kinds[0], self.stack.all).values())
        self._report_missing(missing, reference, known)
        return None

    def _report_missing(
        self, code: Code, reference: Reference, known: Iterable[str], moved: str | None = None
    ) -> None:
        """`moved` has the same name in another folder."""
        if (code, reference) in self._missing:
            return
        self._missing.add((code, reference))
        if not reference.target.strip():
            self.problems.report(code, reference.source, id=f'"{reference.target}"', hint="")
            return
        if is_omitted(reference.target):
            self.problems.report(NOT_IN_SAMPLES, reference.source, id=reference.target)
            return
        # Without vanilla, a namesake says little: the game may have the path as it is written.
        meant = nearest(reference.target, known) or (moved if self.stack.has_vanilla else None)
        hint = "" if self.stack.has_vanilla or meant else tr(" (no vanilla pack is loaded)")
        self.problems.report(code, reference.source, meant, id=reference.target, hint=hint)
