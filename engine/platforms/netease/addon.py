"""An opened add-on: its calls, the entities that they change, and our own multi-joint player."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from ....resources import resource_path
from ...diagnostics import Code, File, Problems, Source
from ...formats import Entry, Kind
from ...language import tr
from ...model.entity import Entity, Reference
from ...project.files.folders import folder_tree
from ...project.library import Library
from ...project.outfits import SLIM, WIDE
from ...project.packs.made_layer import MadeLayer
from ...project.packs.manifest import Manifest
from ...project.packs.pack import Pack
from ...project.packs.stack import Stack
from ...project.platform import Opened
from ...runtime.drawing.appearance import Appearance
from ...runtime.linking import HOLDER
from ...runtime.preview import Preview, preview_of
from .api import ANY_MOB, PLAYER, ApiCall
from .holes import fill_holes
from .injections import Injections, Options, Patcher
from .refusals import Refusals

UNREADABLE_INJECTION = Code(
    "unreadable-injection",
    "warning",
    "'{text}' is not one SDK call with literal arguments, so it is left out",
    "remove it in the Platform panel",
)


class AddOn:
    """An add-on holds the calls of its scripts, and the entities as those calls leave them."""

    def __init__(self, opened: Opened, scripts: Mapping[str, File], options: Mapping[str, Any]) -> None:
        self.options, self.problems = Options.read(options), opened.problems
        self.scripts = frozenset(scripts.values())
        self.by_hand = File(tr("(added by hand)"), bytes)
        self.reference = reference_pack(self.problems)
        self.library = Library(
            replace(opened.stack, built_in=[*opened.stack.built_in, self.reference]), self.problems
        )
        """What the files alone define."""
        self.unreadable: list[str] = []
        """What was added by hand, and is no call."""
        calls, self.is_whole = [], True
        if scripts or self.options.added:
            from .scripts import read_by_hand, read_scripts

            calls, self.is_whole = read_scripts(scripts, self.problems, dict(self.options.answers))
            for text in self.options.added:
                if call := read_by_hand(text, self.by_hand):
                    calls.append(call)
                else:
                    self.unreadable.append(text)
                    self.problems.report(UNREADABLE_INJECTION, Source(self.by_hand), text=text)
        calls, self.filled, self.questions = fill_holes(calls, self.library)
        """What the packs have filled holes with, and the holes that are left, with values that would fit."""
        self.refusals = Refusals(self.library)
        self.injections = Injections(calls, self.options)
        self.fired: dict[str, ApiCall] = {}
        """The calls that runs have fired, by their text, which is all that an outfit keeps of them."""
        self._patcher = Patcher(self.library)
        self._layer: MadeLayer | None = None
        self.conditions = self._patcher.conditions
        """Those that the calls carry, once their entities are built."""

    def over(self, opened: Opened) -> "AddOn":
        """For files that trials have changed. Scripts take no trials, so they are not read again."""
        twin, old = copy.copy(self), self.library
        stack = replace(opened.stack, built_in=old.stack.built_in)
        twin.problems, twin.library = opened.problems, old.over(stack, opened.problems, lambda _: False)
        twin.refusals = self.refusals.over(twin.library)
        patched = Kind.ENTITY, Kind.CONTROLLER
        if any(twin.library.entries(it, stack.all) != old.entries(it, old.stack.all) for it in patched):
            twin._patcher, twin._layer = Patcher(twin.library), None
        return twin

    def stack(self) -> Stack:
        plain = self.library.stack
        if not self._targets:
            return plain
        manifest, stored = plain.own[0].manifest if plain.own else None, self._patcher.controllers.get
        if self._layer is None:
            self._layer = MadeLayer(
                tr("NetEase scripts"), self._entries, self.problems, dict, manifest, stored
            )
        return replace(plain, named=[self._layer, *plain.named])

    @cached_property
    def overrides(self) -> list[Entry]:
        """The add-on's own versions of the player's two geometries."""
        own = self.library.entries(Kind.GEOMETRY, self.library.stack.own)
        return [own[name.lower()] for name in (WIDE, SLIM) if name.lower() in own]

    @property
    def lacks_the_player(self) -> bool:
        """No vanilla pack is loaded, so ours stands in."""
        return self.library.origins(Kind.ENTITY, PLAYER)[0][0] is self.reference

    @cached_property
    def player(self) -> Entity:
        """As the add-on leaves it."""
        return self._patched(self.library.origins(Kind.ENTITY, PLAYER)[0][1], ())

    def entity(self, identifier: str, fired: Sequence[ApiCall] = ()) -> Entity | None:
        """After the calls that hold from the start, and then after `fired`."""
        if (entry := self.library.find(Kind.ENTITY, identifier)) is None:
            return None
        entity, model = self._patched(entry, fired), self.library.find(Kind.GEOMETRY, self.options.model)
        if model is None or entry.id.lower() != PLAYER:
            return entity
        dressed = _wearing(entity, Reference(model.id, model.source))
        # The reference player has the layout of a skin, which the add-on's own texture may not.
        if model.id in REFERENCES and (skin := self.library.build(entry).textures.get("default")):
            return replace(dressed, textures={**dressed.textures, "default": skin})
        return dressed

    def is_own(self, entry: Entry) -> bool:
        found = self.library.origins(entry.kind, entry.id)
        return bool(found) and found[0][0] in self.library.stack.own

    @cached_property
    def _targets(self) -> set[str]:
        """The entities that calls change, now or when they are fired."""
        later = (call.target for calls in self.injections.to_fire.values() for call in calls)
        found = {*self.injections.by_target, *filter(None, later)}
        found |= {PLAYER} if self.options.model or self.overrides else set()
        return found | (
            {*self.library.entries(Kind.ENTITY, self.library.stack.own)} if ANY_MOB in found else set()
        )

    def _entries(self, kind: Kind) -> Iterator[Entry]:
        for target in self._targets if kind is Kind.ENTITY else ():
            if entry := self.library.find(Kind.ENTITY, target):
                yield replace(entry, build=lambda _, target=target: self.entity(target), raw=None)

    def _patched(self, entry: Entry, fired: Sequence[ApiCall]) -> Entity:
        entity, name, by_target = self.library.build(entry), entry.id.lower(), self.injections.by_target
        if name == PLAYER and self.lacks_the_player and self.overrides:
            entity = _wearing(entity, Reference(self.overrides[0].id, self.overrides[0].source))
        for_any = by_target.get(ANY_MOB, []) if name != PLAYER else []
        patched = self._patcher.patched(entity, [*by_target.get(name, []), *for_any, *fired])
        return _with_own_looks(patched, entity) if name == PLAYER and self.lacks_the_player else patched


def _with_own_looks(player: Entity, stand_in: Entity) -> Entity:
    """A script changes the player back by naming the game's files, which only a vanilla pack has."""

    def restored(table: Mapping[str, Reference], own: Mapping[str, Reference]) -> dict[str, Reference]:
        is_vanilla = "default" in table and table["default"].target in (WIDE, "textures/entity/steve")
        return {**table, "default": own["default"]} if is_vanilla else {**table}

    geometries = restored(player.geometries, stand_in.geometries)
    return replace(player, geometries=geometries, textures=restored(player.textures, stand_in.textures))


def _wearing(entity: Entity, geometry: Reference) -> Entity:
    return replace(entity, geometries={**entity.geometries, "default": geometry})


REFERENCES = ("geometry.bonescope.multi_joint", "geometry.bonescope.multi_joint_slim")


def reference_pack(problems: Problems) -> Pack:
    root = resource_path("examples") / "netease" / "reference_player"
    return Pack(
        str(root), partial(folder_tree, root, problems), Manifest(tr("NetEase reference player")), problems
    )


def reference_twin(preview: Preview, library: Library) -> Preview:
    """The same run on the reference player, to overlay. Of an attachable it takes the holder's.

    `library` is an add-on's, which always has the reference player.
    """
    holders = (it.program for it in preview.parts if it.key == HOLDER)
    program = next(holders, preview.program)
    source = program.entity.source
    body = Entity("", source, {"default": Reference(REFERENCES[0], source)})
    return preview_of(
        replace(program, appearance=Appearance(body, library)), preview.actor, preview.spec.seed
    )
