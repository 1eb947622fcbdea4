"""Who is in a preview besides its subject: what it wears, who holds it, and its server side."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ..diagnostics import Code
from ..formats import Entry, Kind
from ..language import tr
from ..model.behaviour import Behaviour
from ..model.entity import Entity, Reference, default_of
from ..model.texture import Texture
from ..molang import Expression, Scope, Text
from ..runtime.client.program import EntityFacts, Program, link, relinked
from ..runtime.drawing.appearance import Appearance
from ..runtime.inputs.item_queries import item_fact
from ..runtime.linking import HOLDER, OWN, SERVER, Programs
from ..scene.spec import ARMOUR_SLOTS, HANDS, SLOTS, Outfit, SubjectError, no_such
from .items import ItemCatalogue
from .library import Library

PLAYER = "minecraft:player"
STAND_IN = "bonescope:stand_in"
WIDE, SLIM = "geometry.humanoid.custom", "geometry.humanoid.customSlim"

ATTACHABLES_DISABLED = Code(
    "attachables-disabled", "warning", "{entity} lacks enable_attachables, so the game draws no {item} on it"
)

Alone = tuple[str, Reference] | None
EarlierLinks = dict[tuple[str, bool, Alone], Program]
"""By entity, by whether it is the server's side, and by the clip that plays alone."""

_STRING = re.compile("'([^']+)'")


class OutfitLinker:
    """An outfit linker links an actor together with its holder, its attachables and its server side."""

    def __init__(self, library: Library, servers: Library) -> None:
        self._library, self._servers = library, servers
        self.items = ItemCatalogue(library, servers)
        self.earlier: EarlierLinks | None = None
        """The projects of one series of trials share it, as most trials change no clip or controller."""

    def bare(self, entity: Entity, is_attachable: bool = False) -> Program:
        """Link an entity with no holder, attachable or server side."""
        program = link(entity, self._library)
        if is_attachable:
            return replace(program, item_slot=self.slot_for(item_of(entity)))
        return replace(program, entity_facts=EntityFacts(entity.id, self._behaviour(entity.id)))

    def dressed(self, entity: Entity, alone: Alone, outfit: Outfit, texture: Texture | None) -> Programs:
        """An entity or a model, with what it wears. A clip that plays alone has no server side."""
        program, worn = self._wearing(entity, alone, outfit, texture, {})
        return {OWN: program, **worn, **self._server_side(program, alone)}

    def _link(self, entity: Entity, side: Library, alone: Alone = None) -> Program:
        if self.earlier is None:
            return link(entity, side, alone)
        known = self.earlier.get(key := (entity.id, side is self._servers, alone))
        again = relinked(known, side) if known and known.entity is entity else None
        program = self.earlier[key] = again or link(entity, side, alone)
        return program

    def _server_side(self, client: Program, alone: Alone) -> Programs:
        facts = client.entity_facts
        if not (facts.behaviour and facts.behaviour.server.animate) or alone:
            return {}
        return {SERVER: replace(self._link(facts.behaviour.server, self._servers), entity_facts=facts)}

    def on_holder(
        self, attachable: Entity, alone: Alone, outfit: Outfit, texture: Texture | None, skin: Texture | None
    ) -> Programs:
        slot = outfit.slot or self.slot_for(item_of(attachable))
        own = link(attachable, self._library, alone)
        own = replace(own, appearance=Appearance(attachable, self._library, texture))
        holder, worn = self._wearing(self._holder(attachable, outfit.holder), None, outfit, skin, {slot: own})
        return {OWN: worn.pop(slot), HOLDER: holder, **worn, **self._server_side(holder, alone)}

    def slot_for(self, item: str) -> str:
        """Where an item goes when nobody says: where its file puts it, or else where its name does."""
        return self.items.find(item).slot or default_slot(item)

    def _wearing(
        self,
        entity: Entity,
        alone: Alone,
        outfit: Outfit,
        texture: Texture | None,
        given: Mapping[str, Program],
    ) -> tuple[Program, dict[str, Program]]:
        """The wearer, and its attachables by slot. Those in `given` are always worn."""
        items, worn = {}, {}
        for slot, name in outfit.items.items():
            items[slot], attachable = self._item(name, entity.id)
            if attachable and slot not in given and self._shows(entity, slot, items[slot]):
                worn[slot] = link(attachable, self._library)
        items |= {slot: item_of(program.entity) for slot, program in given.items()}
        worn |= given

        appearance = Appearance(entity, self._library, texture, self._arms(entity, outfit.slim, texture))
        equipment = {
            slot: replace(item, has_attachable=True) if slot in worn else item
            for slot, item in ((slot, self.items.find(items[slot])) for slot in SLOTS if slot in items)
        }
        behaviour, cargo = self._behaviour(entity.id), self.items.cargo(entity.id)
        entity_facts = EntityFacts(entity.id, behaviour, items, equipment=equipment, cargo=cargo)
        setups = tuple(script for program in worn.values() for script in program.entity.parent_setup)
        wearer = self._link(entity, self._library, alone)
        wearer = replace(wearer, appearance=appearance, entity_facts=entity_facts, parent_setups=setups)
        if not worn:
            return wearer, {}
        as_worn = replace(entity_facts, geometry=wearer.geometry, cargo=())
        return wearer, {
            slot: replace(worn[slot], entity_facts=as_worn, item_slot=slot) for slot in SLOTS if slot in worn
        }

    def _shows(self, entity: Entity, slot: str, item: str) -> bool:
        """Armour in a hand is drawn as its icon."""
        if slot in HANDS and self.items.find(item).slot in ARMOUR_SLOTS:
            return False
        if entity.id and not entity.enables_attachables:
            self._library.problems.report(ATTACHABLES_DISABLED, entity.source, entity=entity.id, item=item)
            return False
        return not (entity.hides_armor and slot in ARMOUR_SLOTS)

    def _item(self, name: str, owner: str) -> tuple[str, Entity | None]:
        """An item's identifier, and its attachable. A true `item` condition beats a plain identifier."""
        library = self._library
        name = name if ":" in name or library.find(Kind.ATTACHABLE, name) else f"minecraft:{name}"
        for entry in library.entries(Kind.ATTACHABLE, library.stack.all).values():
            attachable: Entity = library.build(entry)
            if name.lower() in attachable.items and _holds(attachable.items[name.lower()], owner):
                return name, attachable
        entry = library.find(Kind.ATTACHABLE, name)
        if not (entry and (named := library.build(entry))):
            return name, None
        # Our own attachables only stand in for files that vanilla omits, and need its geometry.
        is_ours = library.origins(Kind.ATTACHABLE, name)[0][0] in library.stack.built_in
        return item_of(named), None if is_ours and not self._has_a_body(named) else named

    def _holder(self, attachable: Entity, named: str | None) -> Entity:
        """The one that is named, else the one that the item is for, else the player, else our stand-in."""
        library = self._library
        if named and library.find(Kind.ENTITY, named) is None:
            known = [it.id for it in library.entries(Kind.ENTITY, library.stack.all).values()]
            raise no_such(tr("holder"), named, known)
        for identifier in (named, *_intended_holders(attachable), PLAYER, STAND_IN):
            entry: Entry | None = library.find(Kind.ENTITY, identifier) if identifier else None
            if entry and (identifier in (named, STAND_IN) or self._has_a_body(library.build(entry))):
                return library.build(entry)
        raise SubjectError(tr("the built-in stand-in for a holder is missing; install Bonescope again"))

    def _has_a_body(self, entity: Entity) -> bool:
        """A pack may replace the player's file and borrow its geometry from a vanilla pack that is absent."""
        default = default_of(entity.geometries)
        return default is not None and self._library.find(Kind.GEOMETRY, default.target) is not None

    def _behaviour(self, identifier: str) -> Behaviour | None:
        entry = self._servers.find(Kind.BEHAVIOUR, identifier) if identifier else None
        return entry and self._servers.build(entry)

    def _arms(self, entity: Entity, slim: bool | None, skin: Texture | None) -> dict[str, Reference]:
        default = entity.geometries.get("default")
        if default is None or default.target != WIDE or self._library.find(Kind.GEOMETRY, SLIM) is None:
            return {}
        is_slim = slim if slim is not None else skin is not None and _is_slim(skin)
        return {"default": default._replace(target=SLIM)} if is_slim else {}


def item_of(attachable: Entity) -> str:
    return next(iter(attachable.items), attachable.id)


def default_slot(item: str) -> str:
    return item_fact(item, "slot") or "main_hand"


def _intended_holders(attachable: Entity) -> list[str]:
    """The entities for which its `item` condition holds, then the one that such items are for."""
    conditions = filter(None, attachable.items.values())
    named = [name for it in conditions for name in _STRING.findall(it.text) if _holds(it, name)]
    return [*named, item_fact(item_of(attachable), "holder")]


def _holds(condition: Expression | None, owner: str) -> bool:
    if condition is None:
        return True
    values = dict.fromkeys(condition.facts.queries, 0.0) | {"query.owner_identifier": Text(owner)}
    for key, use in condition.facts.queries.items():
        if use.name == "query.is_owner_identifier_any":
            values[key] = float(owner in use.arguments)
    return bool(condition.run(Scope(values)))


def _is_slim(skin: Texture) -> bool:
    """A slim skin leaves the last column of the right arm's back unpainted."""
    width, height = skin.size
    return width == height and not skin.pixels[20 * height // 64, 55 * width // 64, 3]
