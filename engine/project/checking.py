"""The work of `Project.check`: every file, definition and entity that was opened."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property, partial

from ..checks import check_definition, check_program
from ..checks.behaviour import check_against_behaviour, check_behaviour
from ..checks.blocks import check_resources_of
from ..checks.commands import CommandChecker
from ..checks.documents import check_document
from ..checks.effects import Defined, check_declarations, check_effect, check_linked_files
from ..checks.java import check_java_file
from ..checks.names import check_override
from ..checks.playback import check_controllers_played
from ..diagnostics import Diagnostic, File
from ..formats import Entry, Kind
from ..model.action import Command
from ..model.behaviour import Behaviour
from ..model.effect import Effect
from ..model.entity import Entity
from ..runtime.client.program import link
from ..runtime.server.reach import CommandSource
from .library import Library
from .outfits import OutfitLinker

_SERVER_KINDS = (Kind.BEHAVIOUR, Kind.CLIP, Kind.CONTROLLER)
_JSON_FAULTS = ("broken-json", "text-after-end", "keys-after-end", "not-unicode")
_KEY_OF_A_MODEL = re.compile(r"format_version|minecraft:|geometry|animation|bones|elements|parent|textures")
_ACTORS = (Kind.ENTITY, Kind.ATTACHABLE, Kind.BEHAVIOUR)


def check_work(
    library: Library, servers: Library, outfits: OutfitLinker, commands: CommandSource
) -> list[Callable[[], object]]:
    """Small pieces, to be done in order: each keeps quiet about what those before it have found."""
    checker = _Checker(library, servers, outfits, commands)
    work: list[Callable[[], object]] = []
    documents: list[Callable[[], object]] = []
    actors = defaultdict[str, list[Callable[[], object]]](list)
    for side, kinds in ((library, tuple(Kind)), (servers, _SERVER_KINDS)):
        packs = [pack for pack in side.stack.own if pack.is_for_the_game]
        # A behaviour pack's file that is opened by itself lies among the resources.
        on_server = {
            it: side is servers or pack.manifest.is_behaviour for pack in packs for it in pack.files.values()
        }
        files = (pair for pack in packs for pair in pack.files.items() if pair[1].suffix == ".json")
        documents += (
            partial(check_document, name, file, side.problems, on_server[file]) for name, file in files
        )
        for kind in kinds:
            for entry in side.entries(kind, side.stack.own).values():
                piece = partial(checker.check, side, entry, on_server.get(entry.source.file))
                (actors[entry.id.lower()] if kind in _ACTORS else work).append(piece)
    documents += _resource_checks(library, servers)
    others = (pack for pack in library.stack.own if not pack.is_for_the_game)
    loose = (file for pack in others for file in pack.sources(Kind.GEOMETRY).values())
    documents += (partial(check_java_file, it, library.problems) for it in loose if it.suffix == ".json")
    # An entity's behaviour comes right after it, so it is built once and soon let go of.
    by_entity = (piece for own in actors.values() for piece in own)
    return [*work, *documents, *outfits.items.checks(), *by_entity, checker.check_functions]


def without_strays(problems: list[Diagnostic], library: Library, servers: Library) -> list[Diagnostic]:
    """Leave out faults in JSON of other kinds that lies beside packs, such as a build tool's."""
    opened = library.stack.opened + servers.stack.opened
    if not any(pack.is_for_the_game for pack in opened):
        return problems
    loose = {file for pack in opened if not pack.is_for_the_game for file in pack.files.values()}

    def is_stray(file: File) -> bool:
        return file in loose and file.suffix == ".json" and not _KEY_OF_A_MODEL.search(file.text)

    return [it for it in problems if not (it.code in _JSON_FAULTS and is_stray(it.source.file))]


def _resource_checks(library: Library, servers: Library) -> Iterator[Callable[[], object]]:
    own = servers.stack.own
    # NetEase defines items and blocks in folders of its own, so nothing is known to be absent there.
    if not own or any(name.startswith("netease_") for pack in own for name in pack.files):
        return
    defined = {key for kind in (Kind.ITEM, Kind.BLOCK) for key in servers.entries(kind, servers.stack.all)}
    for pack in (it for it in library.stack.opened if it.is_for_the_game):
        for name, file in pack.files.items():
            if file.suffix == ".json" and name.startswith(("blocks.json", "items/")):
                yield partial(check_resources_of, name, file, defined, library.problems)


class _Checker:
    def __init__(
        self, library: Library, servers: Library, outfits: OutfitLinker, commands: CommandSource
    ) -> None:
        self._library, self._servers, self._outfits = library, servers, outfits
        self._own_controllers = {it: it.entries(Kind.CONTROLLER, it.stack.own) for it in (library, servers)}
        knows_all_clips = library.stack.has_vanilla and any(it.is_for_the_game for it in library.stack.own)
        self._commands = CommandChecker(commands, self._short_names, knows_all_clips, servers.problems)
        self.check_functions = self._commands.check_functions
        self._own_behaviours = servers.entries(Kind.BEHAVIOUR, servers.stack.own)

    def check(self, side: Library, entry: Entry, on_server: bool | None) -> None:
        """`on_server` is None for a file in no pack, which may be for another engine."""
        for stored in entry.stored:
            check_linked_files(side.build(stored), side)
            check_definition(side.build(stored), side.problems, is_bedrock=False)
        match built := side.build(entry):
            case Entity():
                rivals = (it for _, it in side.origins(entry.kind, entry.id))
                check_override(entry, rivals, side.engine_version, side.problems)
                self._check_entity(built, is_attachable=entry.kind is Kind.ATTACHABLE)
            case Behaviour():
                self._check_behaviour(built, side)
            case Effect():
                check_effect(built, side, has_vanilla=side.stack.has_vanilla)
            case _:
                check_definition(built, side.problems, on_server is not None, bool(on_server))

    def _check_behaviour(self, behaviour: Behaviour, side: Library) -> None:
        check_behaviour(behaviour, side.problems)
        if side is not self._servers:  # It was opened without its pack.
            return
        commands = [
            it for node in behaviour.responses() if node.command_target == "self" for it in node.commands
        ]
        if behaviour.server.animations:
            check_program(program := link(behaviour.server, side), on_server=True)
            check_controllers_played(program, self._own_controllers[side])
            check_against_behaviour(program, behaviour, on_server=True)
            commands += (it for _, it in program.actions() if isinstance(it, Command))
        self._commands.check(commands, behaviour)

    def _short_names(self) -> set[str]:
        library = self._library
        entries = library.entries(Kind.ENTITY, library.stack.all).values()
        return {name for entry in entries for name in library.build(entry).animations}

    def _check_entity(self, entity: Entity, is_attachable: bool) -> None:
        check_program(program := self._outfits.bare(entity, is_attachable=is_attachable))
        check_controllers_played(program, self._own_controllers[self._library])
        # A Blockbench project holds its own clips, which no other file can name.
        stored = (it for pack in self._library.stack.all for it in pack.stored_in(entity.source.file))
        animations = {**self._defined.animations, **{it.id.lower(): it.id for it in stored}}
        check_declarations(entity, self._defined._replace(animations=animations), self._library.problems)
        # Vanilla's behaviour file proves nothing: the author's own may just not be open.
        behaviour = program.entity_facts.behaviour
        if behaviour and behaviour.id.lower() in self._own_behaviours:
            check_against_behaviour(program, behaviour)

    @cached_property
    def _defined(self) -> Defined:
        library, stack = self._library, self._library.stack

        def identifiers(*kinds: Kind) -> dict[str, str]:
            return {key: it.id for kind in kinds for key, it in library.entries(kind, stack.all).items()}

        sounds = library.sounds.names
        animations, particles = identifiers(Kind.CLIP, Kind.CONTROLLER), identifiers(Kind.PARTICLE)
        return Defined(animations, particles, sounds, has_vanilla=stack.has_vanilla)
