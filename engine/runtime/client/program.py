"""Linking: an entity with every name resolved, ready to run and shared by all its previews."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...diagnostics import Code, nearest
from ...model.action import Action
from ...model.behaviour import Behaviour
from ...model.block import StateValues
from ...model.clip import Clip
from ...model.controller import Controller, Play, State
from ...model.entity import Entity, Reference
from ...model.geometry import Geometry
from ...model.item import Cargo, Item
from ...molang import Expression
from ...molang.compiler import Run
from ..drawing.appearance import Appearance
from .definitions import Definitions
from .nodes import ClipNode, ControllerNode, Slot


@dataclass(frozen=True, eq=False)
class EntityFacts:
    """These are the facts about an entity that its queries are answered from."""

    owner: str = ""
    """Its identifier. A model with no entity has none."""
    behaviour: Behaviour | None = None
    items: Mapping[str, str] = field(default_factory=dict)
    """Slot -> the identifier of the item in it."""
    geometry: Geometry | None = None
    """Its default geometry, when that is not the program's own."""
    idle_values: Mapping[str, float | str] = field(default_factory=dict)
    """What the platform answers to queries, by the input's name."""
    equipment: Mapping[str, Item] = field(default_factory=dict)
    """What each of `items` is, with the main hand first."""
    cargo: tuple[Cargo, ...] = ()
    block_states: Mapping[str, StateValues] = field(default_factory=dict)
    """The values that a block's states can take, by the input's name."""


DEEPEST_NESTING = 100
MOST_PLAYERS = 10_000

UNDECLARED_ANIMATION = Code(
    "undeclared-animation",
    "warning",
    "{entity} declares no animation called '{name}', so it is skipped",
    "add it to the entity's 'animations'",
    cause=("file", "entity"),
)
CONTROLLER_CYCLE = Code("controller-cycle", "error", "{id} plays itself; this use is skipped")
CONTROLLERS_TOO_LARGE = Code(
    "controllers-too-large", "error", "controllers nest too deeply or too widely here; '{name}' is skipped"
)


@dataclass(frozen=True, eq=False)
class Program:
    """A program is an entity with every short name resolved. Playing never changes it."""

    entity: Entity
    slots: tuple[Slot, ...]
    clips: tuple[ClipNode, ...]
    controllers: tuple[ControllerNode, ...]
    """Both list all that can be reached from `slots`. A controller precedes those that it plays."""
    definitions: Definitions
    appearance: Appearance
    entity_facts: EntityFacts = field(default_factory=EntityFacts)
    item_slot: str | None = None
    """Where an attachable is worn."""
    parent_setups: tuple[Expression, ...] = ()
    """The scripts that its attachables run among its variables."""
    collision_box: tuple[float, float, float] | None = None
    """Blocks along x, y and z, before the entity's scale, where a platform sets it."""
    seats: tuple[str, ...] = ()
    """The bones that carry riders, where a platform names them."""
    entrance: float = 0.0
    """Seconds in which it may still be growing out of nothing, where a platform knows."""
    resolved: Mapping[Reference, Clip | Controller | None] = field(default_factory=dict, repr=False)
    """What `link` looked up for its nodes."""

    @cached_property
    def geometry(self) -> Geometry:
        """The default one. Without any, one with no bones."""
        return self.appearance.default_geometry

    @cached_property
    def needs_pose(self) -> bool:
        """Some channel stores `this` in a variable, so even a replay must know the pose so far."""
        return any(node.needs_pose for node in self.clips)

    @cached_property
    def scripts(self) -> list[Run]:
        """Those that run in every step, before its animations."""
        return [it.run for it in (*self.entity.pre_animation, *self.parent_setups)]

    def states(self) -> Iterator[State]:
        return (state for node in self.controllers for state in node.controller.states)

    def actions(self) -> Iterator[tuple[ClipNode | ControllerNode, Action]]:
        """All that its clips and controllers can set off, each with what does so."""
        yield from ((node, action) for node in self.clips for action in node.clip.actions())
        yield from ((node, action) for node in self.controllers for action in node.controller.actions())

    def frame_expressions(self) -> Iterator[Expression]:
        """All that can run after `initialize`."""
        entity = self.entity
        yield from entity.pre_animation
        yield from self.parent_setups
        yield from self.appearance.expressions
        yield from (block.when for block in self.entity_facts.cargo)
        yield from filter(None, (entity.hides_held_items, entity.held_item_scale))
        yield from filter(None, (entity.scale, *entity.axis_scales, *(slot.weight for slot in self.slots)))
        for node in self.controllers:
            yield from node.controller.expressions
        for node in self.clips:
            yield from node.clip.expressions()


def link(entity: Entity, definitions: Definitions, alone: tuple[str, Reference] | None = None) -> Program:
    """With `alone`, a short name and what it stands for, that plays in place of the entity's own list."""
    linker = _Linker(entity, definitions)
    always = [alone] if alone else entity.legacy_controllers
    slots = [Slot(node, None, found.source) for name, found in always if (node := linker.node(name, found))]
    if not alone:
        slots += linker.slots(entity.animate)
    nodes = [node for node in linker.nodes.values() if node]
    return Program(
        entity=entity,
        slots=tuple(slots),
        clips=tuple(node for node in nodes if isinstance(node, ClipNode)),
        controllers=tuple(node for node in nodes if isinstance(node, ControllerNode)),
        definitions=definitions,
        appearance=Appearance(entity, definitions),
        entity_facts=EntityFacts(entity.id),
        resolved=linker.resolved,
    )


def relinked(program: Program, definitions: Definitions) -> Program | None:
    """What `link` gave, among other definitions. None unless its clips and controllers are the same there."""
    if any(definitions.animation(reference) is not it for reference, it in program.resolved.items()):
        return None
    return replace(program, definitions=definitions, appearance=Appearance(program.entity, definitions))


class _Linker:
    def __init__(self, entity: Entity, definitions: Definitions) -> None:
        self.nodes: dict[tuple[str, str], ClipNode | ControllerNode | None] = {}
        self.resolved: dict[Reference, Clip | Controller | None] = {}
        self._entity = entity
        self._definitions = definitions
        self._open: list[str] = []

    def slots(self, plays: Iterable[Play]) -> tuple[Slot, ...]:
        slots, size, report = [], 0, self._definitions.problems.report
        for name, weight, source in plays:
            if (reference := self._entity.animations.get(name.lower())) is None:
                meant = nearest(name, self._entity.animations)
                report(UNDECLARED_ANIMATION, source, meant, entity=self._entity.id, name=name)
            elif reference.target.lower() in self._open:
                report(CONTROLLER_CYCLE, source, id=reference.target)
            elif len(self._open) >= DEEPEST_NESTING:
                report(CONTROLLERS_TOO_LARGE, source, name=name)
            elif node := self.node(name.lower(), reference):
                if size + node.size > MOST_PLAYERS or len(self._open) + node.depth > DEEPEST_NESTING:
                    report(CONTROLLERS_TOO_LARGE, source, name=name)
                else:
                    size += node.size
                    slots.append(Slot(node, weight, source))
        return tuple(slots)

    def _plays_of(self, controller: Controller, reference: Reference) -> list[Sequence[Play]]:
        """By state. An entity that lacks all of several names is at fault itself, so they are placed in it.

        It has most likely borrowed a vanilla controller, in whose file nothing is reported.
        """
        names = {name.lower() for state in controller.states for name, *_ in state.plays}
        if len(names) < 2 or not names.isdisjoint(self._entity.animations):
            return [state.plays for state in controller.states]
        return [[it._replace(source=reference.source) for it in state.plays] for state in controller.states]

    def node(self, name: str, reference: Reference) -> ClipNode | ControllerNode | None:
        key = name, reference.target.lower()
        if key not in self.nodes:
            self.nodes[key] = None  # holds its place ahead of what it plays
            title = reference.spelling_of(name)
            match self.resolved.setdefault(reference, self._definitions.animation(reference)):
                case Clip() as clip:
                    self.nodes[key] = ClipNode(name, clip, title)
                case Controller() as controller:
                    self._open.append(reference.target.lower())
                    slots = tuple([self.slots(plays) for plays in self._plays_of(controller, reference)])
                    self._open.pop()
                    size = 1 + max(sum(slot.node.size for slot in state) for state in slots)
                    depth = 1 + max((slot.node.depth for state in slots for slot in state), default=0)
                    self.nodes[key] = ControllerNode(name, title, controller, slots, size, depth)
        return self.nodes[key]
