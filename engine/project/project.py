"""What `open_project` gives: subjects to preview, and the problems in their files."""

import gc
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from ..diagnostics import SEVERITIES, Diagnostic, Problems, Source, UnreadableFile
from ..diagnostics.source import forget_syntax_trees
from ..formats import Entry, Kind
from ..formats.entry import without_collecting
from ..formats.image import decode_image
from ..language import tr
from ..model.effect import ITSELF
from ..model.entity import Entity, Reference
from ..model.geometry import Geometry
from ..model.texture import Texture
from ..molang import compile_expression
from ..progress import Progress, counted
from ..runtime.base_pose import with_base_pose
from ..runtime.drawing.blocks import BlockModelAppearance
from ..runtime.linking import OWN, Programs
from ..runtime.preview import Preview, build
from ..scene.spec import SUBJECT, ActorSpec, SceneSpec, SubjectError, Trial, no_such
from .checking import check_work, without_strays
from .command_source import ProjectCommands
from .files.disk import OpenError, disk_file
from .library import Library
from .outfits import OutfitLinker
from .packs.pack import Pack, is_modellers_file
from .pairing import Pairing
from .platform import Platform
from .scripts import ScriptCalls
from .subjects import SUBJECT_KINDS, Subject, choose_subject
from .trials.files import TrialFiles
from .trials.overlay import Overlay


class Project:
    """A project is what the user opened, stacked over the vanilla pack."""

    def __init__(
        self, library: Library, servers: Library, platform: Platform, found: Sequence[Pack] = ()
    ) -> None:
        self.library = library
        self.servers = servers
        """The behaviour packs, whose identifiers are apart from the resource packs'."""
        self.platform = platform
        self.found = found
        """Every resource pack that was opened, before any was moved or switched off."""
        self.command_source = ProjectCommands(library, servers)
        self._pairing = Pairing(library)
        self._outfits = OutfitLinker(library, servers)
        self.items, self.slot_for = self._outfits.items, self._outfits.slot_for
        self.scripts = ScriptCalls(library, servers)
        self.trial_files = TrialFiles(platform.opened, library)
        self._subjects: dict[Entry, Subject] = {}
        self._untried: Project | None = None
        self._trials: tuple[Trial, ...] = ()
        self._last_tried: tuple[tuple[Trial, ...], Overlay, Project] | None = None

    @cached_property
    def subjects(self) -> tuple[Subject, ...]:
        """Entities, attachables, models, effects, then blocks, each by identifier. Vanilla adds none."""
        entries = ((kind, sorted(self._subject_entries(kind).items())) for kind in SUBJECT_KINDS)
        return tuple(self._subject(kind, entry) for kind, own in entries for _, entry in own)

    @cached_property
    def vanilla_subjects(self) -> tuple[Subject, ...]:
        """The entities that only the vanilla pack has, in order of identifier."""
        library = self.library
        own = library.entries(Kind.ENTITY, library.stack.own)
        entries = sorted(library.entries(Kind.ENTITY, library.stack.base).items())
        return tuple(self._subject("entity", it) for key, it in entries if key not in own)

    @property
    def is_empty(self) -> bool:
        """Nothing that was opened is a pack, or defines anything."""
        stack = self.library.stack
        has_manifest = any(pack.manifest.version for pack in stack.opened + self.servers.stack.opened)
        return not has_manifest and not any(self.library.entries(kind, stack.own) for kind in Kind)

    def subject(self, identifier: str | None = None, kind: str | None = None) -> Subject:
        """One of `subjects`, or else of `vanilla_subjects`. Raises `SubjectError`."""
        # Each trial makes a project to play one subject, and need not list the others.
        if identifier and kind in SUBJECT_KINDS:
            entry = self._subject_entries(kind).get(key := identifier.lower())
            if kind == "entity" and entry is None:
                entry = self.library.entries(Kind.ENTITY, self.library.stack.base).get(key)
            if entry:
                return self._subject(kind, entry)
        try:
            return choose_subject(self.subjects, identifier or None, kind or None)
        except SubjectError:
            borrowed = (it for it in self.vanilla_subjects if it.id.lower() == (identifier or "").lower())
            if kind in (None, "", "entity") and (subject := next(borrowed, None)):
                return subject
            raise

    def preview(
        self,
        subject: str | None = None,
        kind: str | None = None,
        animation: str | None = None,
        texture: str | os.PathLike[str] | None = None,
        seed: int = 0,
        spawn_event: str | None = None,
        server: bool = True,
        base_pose: bool = False,
    ) -> Preview:
        """Start a subject: whole, or with one `animation` alone, and with any image file as its `texture`.

        With `base_pose`, that animation keeps the still clips that set the entity up.
        Raises `SubjectError`, and `OpenError` for a texture that cannot be had.
        """
        image = None if texture is None else Path(texture)
        actor = ActorSpec(
            subject or "", kind or "", animation, image, spawn_event=spawn_event, base_pose=base_pose
        )
        return build(self, SceneSpec((actor,), seed, server, self._trials))

    def tried(self, trials: tuple[Trial, ...]) -> "Project":
        """The same project with these trials over its files, and no others. It only serves to play."""
        if self._untried or not trials:
            return self._untried.tried(trials) if self._untried else self
        if (last := self._last_tried) is None or last[0] != trials:
            overlay = Overlay(self.trial_files, trials, last and last[1])
            opened = overlay.over(self.platform.opened)
            with opened.disk.in_use():
                platform = self.platform.over(opened)
                library = self.library.over(platform.stack(), opened.problems, platform.refuses)
            servers = self.servers.over(opened.servers, opened.problems, lambda _: False)
            project = Project(library, servers, platform, self.found)
            project._untried, project._trials, project.command_source = self, trials, self.command_source
            project._outfits.earlier = (last and last[2]._outfits.earlier) or {}
            last = self._last_tried = trials, overlay, project
        return last[2]

    def mistake(self, trials: tuple[Trial, ...], source: Source) -> Diagnostic | None:
        """What the file's reader or the platform would say against the value that trials leave at a place."""
        if found := self.trial_files.mistake(trials, source):
            return found
        entry, tried = self.trial_files.definition_at(source), self.tried(trials)
        if entry is None or self.platform.refuses(entry) or not tried.platform.refuses(entry):
            return None
        errors = (it for it in tried.library.problems if it.severity == "error")
        return next((it for it in errors if it.file == source.file.path), None)

    def apart(self) -> "Project":
        """A project on the same files, which keeps what it builds and its problems to itself."""
        library = Library(self.library.stack, problems := Problems(), self.platform.refuses, kept=24)
        return Project(library, Library(self.servers.stack, problems, kept=0), self.platform, self.found)

    def as_played(self, actor: ActorSpec) -> ActorSpec:
        return self.platform.as_played(actor)

    def animations(self, actor: ActorSpec) -> Sequence[str]:
        return (self._unseen(actor) or self.subject(actor.subject, actor.kind)).animations

    def equipment(self, table: Reference, seed: int, values: Mapping[str, float]) -> dict[str, str]:
        """By slot, the items that an equipment table gives."""
        return self.items.equipment(table, seed, values)

    def programs(self, actor: ActorSpec) -> Programs:
        """Link what one actor of a description names. Raises `SubjectError` and `OpenError`."""
        chosen, outfit = self._unseen(actor) or self.subject(actor.subject, actor.kind), actor.outfit
        texture, skin = (file and self._chosen_texture(file) for file in (actor.texture, outfit.skin))
        if chosen.kind == "block":
            if actor.animation is not None:
                raise no_such(tr("animation"), actor.animation, ())
            return {OWN: self.items.blocks.program(chosen.entry, texture)}
        on_block = None if texture or skin else self._on_its_block(chosen)
        entity = self._entity(chosen, needs_texture=actor.texture is None and on_block is None)
        alone = None if actor.animation is None else self._alone(chosen, entity, actor.animation)
        if chosen.kind == "attachable":
            programs = self._outfits.on_holder(entity, alone, outfit, texture, skin)
        else:
            texture = texture or skin or self._texture_opened_with(chosen)
            programs = self._outfits.dressed(entity, alone, outfit, texture)
        if alone and actor.base_pose:
            programs[OWN] = with_base_pose(programs[OWN])
        if on_block:
            appearance = BlockModelAppearance(entity, self.library, on_block)
            programs[OWN] = replace(programs[OWN], appearance=appearance)
        return {key: self.platform.adapted(program, actor) for key, program in programs.items()}

    def read_ahead(self, progress: Progress | None = None) -> None:
        """Read now what listing subjects needs and what showing any one does. Otherwise first use does."""
        with without_collecting():
            work = {
                file: pack
                for pack in self.library.stack.own
                for kind in SUBJECT_KINDS.values()
                for file in pack.sources(kind).values()
            }
            for file, pack in counted(list(work.items()), progress):
                pack.entries_in(file)
            for kind in Kind:
                self.library.entries(kind, self.library.stack.all)
                self.servers.entries(kind, self.servers.stack.all)
            self.library.find_texture("")  # indexes the images of every pack
            self.items.names.of("entity", "")  # reads the language files
            compile_expression("query.life_time + 1")  # builds the parser
        if gc.isenabled():
            gc.collect()  # or the first subject would pay for a look through all that was read

    def check(self, progress: Progress | None = None) -> list[Diagnostic]:
        """Read everything that was opened, and return all that is wrong with it, worst first."""
        work = check_work(self.library, self.servers, self._outfits, self.command_source)
        for piece in counted([*work, *self.platform.checks(self.library)], progress):
            piece()
        return self.problems()

    def problems(self) -> list[Diagnostic]:
        """What has been found so far, by loading and by playing. Vanilla's own faults are left out."""
        stack = self.library.stack
        others = stack.base + stack.built_in + self.servers.stack.base
        borrowed = {file for pack in others for file in pack.files.values()}
        own = (it for it in self.library.problems if it.source.file not in borrowed)
        found = list(filter(None, map(self.platform.reviewed, own)))
        found = without_strays(found, self.library, self.servers)
        found.sort(key=lambda it: it.file)  # so that each file is parsed once to find its lines
        found.sort(
            key=lambda it: (SEVERITIES.index(it.severity), it.file, it.line, it.column, it.code, it.message),
        )
        forget_syntax_trees()
        return found

    def _subject(self, kind: str, entry: Entry) -> Subject:
        made = Subject(entry.id, kind, entry, partial(self._animations_of, entry))
        return self._subjects.setdefault(entry, made)

    def _subject_entries(self, kind: str) -> dict[str, Entry]:
        if kind == "block":
            return self.items.blocks.entries()
        return self.library.entries(SUBJECT_KINDS[kind], self._subject_layers)

    @cached_property
    def _subject_layers(self) -> list[Pack]:
        stack = self.library.stack
        if any(is_modellers_file(file) for pack in stack.named for file in pack.files.values()):
            return stack.own  # if it is broken, a neighbour must not pass for it
        found = (self.library.entries(kind, stack.own) for kind in SUBJECT_KINDS.values())
        has_own = any(found) or self.items.blocks.entries()
        # Someone who opens just an animation or a texture wants to see it on the models around it.
        return stack.own if has_own else stack.around

    def _on_its_block(self, subject: Subject) -> Geometry | None:
        """A model with the textures of a block that uses it, unless an image was opened along with it."""
        if subject.kind != "model" or any(pack.images for pack in self.library.stack.named):
            return None
        textured = self.items.blocks.on_its_block(subject.id)
        return None if textured is None or self._pairing.is_for_an_entity(subject.entry) else textured

    def _animations_of(self, entry: Entry) -> tuple[str, ...]:
        if entry.kind is Kind.GEOMETRY:
            return (*(stored.id for stored in entry.stored), *self._pairing.clips_for(entry))
        if entry.kind in (Kind.PARTICLE, Kind.BLOCK):
            return ()
        return tuple(str(found.source.path[-1]) for found in self.library.build(entry).animations.values())

    def _unseen(self, actor: ActorSpec) -> Subject | None:
        """An entity that only a behaviour pack defines, such as a hitbox. It plays, but is no subject."""
        if actor.name == SUBJECT or actor.kind != "entity" or self.library.find(Kind.ENTITY, actor.subject):
            return None
        entry = self.servers.find(Kind.BEHAVIOUR, actor.subject)
        return entry and Subject(entry.id, "entity", entry, tuple)

    def _entity(self, subject: Subject, needs_texture: bool) -> Entity:
        """A model plays as an entity that has nothing but that geometry."""
        entry = subject.entry
        if entry.kind is Kind.PARTICLE:
            return Entity("", entry.source, particle_effects={ITSELF: Reference(entry.id, entry.source)})
        if entry.kind is Kind.BEHAVIOUR:
            return Entity(entry.id, entry.source)
        if entry.kind is not Kind.GEOMETRY:
            return self.library.build(entry)
        geometry = self.library.build(entry)
        brings_textures = geometry and geometry.surfaces
        texture = self._pairing.texture_for(entry) if needs_texture and not brings_textures else None
        stored = {it.id.lower(): Reference(it.id, it.source) for it in entry.stored}
        geometries = {"default": Reference(entry.id, entry.source)}
        return Entity(
            "", entry.source, geometries, textures={"default": texture} if texture else {}, animations=stored
        )

    def _alone(self, subject: Subject, entity: Entity, name: str) -> tuple[str, Reference]:
        """A short name, an identifier, or the end of the identifier of one of a model's clips."""
        if reference := entity.animations.get(name.lower()):
            return name.lower(), reference
        if subject.kind == "model" and not name.lower().startswith(("animation.", "controller.")):
            # In a mod every file has an `idle`, and all but the first go by `path#idle`.
            for identifier in subject.animations:
                if identifier.lower().rpartition("#")[2] == name.lower():
                    return identifier, Reference(identifier, subject.entry.source)
        if entry := self.library.find(Kind.CLIP, name) or self.library.find(Kind.CONTROLLER, name):
            short_names = (
                short for short, it in entity.animations.items() if it.target.lower() == name.lower()
            )
            return next(short_names, entry.id), Reference(entry.id, entry.source)
        for identifier in subject.animations if subject.kind == "model" else ():
            if identifier.lower().endswith(f".{name.lower()}"):
                return identifier, Reference(identifier, subject.entry.source)
        raise no_such(tr("animation"), name, subject.animations)

    def _texture_opened_with(self, subject: Subject) -> Texture | None:
        """An image that was named along with a model replaces the model's own, unless it is one of them."""
        opened = [path for pack in self.library.stack.named for path, _ in pack.images.values()]
        geometry = self.library.build(subject.entry) if opened and subject.kind == "model" else None
        if not (geometry and geometry.surfaces):
            return None
        own = {Path(surface.texture.path).stem.lower() for surface in geometry.surfaces}
        others = (path for path in opened if Path(path).stem.lower() not in own)
        return next(map(self.library.find_texture, others), None)

    def _chosen_texture(self, texture: str | os.PathLike[str]) -> Texture:
        path = Path(texture)
        if not path.exists() and (in_pack := self.library.find_texture(str(texture))):
            return in_pack
        try:
            pixels = decode_image(disk_file(path).read())
        except UnreadableFile as error:
            raise OpenError(f"{path}: {error}") from None
        mcmeta = Path(f"{path}.mcmeta")
        return self.library.animated(
            Texture(path.stem, lambda: pixels), disk_file(mcmeta) if os.path.isfile(mcmeta) else None
        )
