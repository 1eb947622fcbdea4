"""Finding a subject's inputs in its files, and what each is worth until it is pinned."""

import enum
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...molang import Expression, Scope, Text, compile_expression, from_python
from ...molang.expression import distinct_facts
from ...molang.facts import Facts, QueryUse
from ...molang.names import with_holders
from ...molang.queries import QueryInfo, query_info
from ..client.bone_queries import POSE_QUERIES
from ..client.nodes import ClipNode
from ..client.program import Program
from .camera import CAMERA_QUERIES
from .resting import ATTACK_TIME, resting_attack_time
from .shape_queries import SHAPE_QUERIES
from .supplies import MODEL_SCALE, SuppliedValues, engine_variable

FIRST_PERSON = "context.is_first_person"
EMITTER_HEIGHT = "context.emitter_height"
OWNING_ENTITY = "context.owning_entity"
_SLOT_CONTEXTS = {"chest": "torso", "legs": "", "feet": ""}
"""What `context.item_slot` says in armour."""
ALWAYS_SET = ("query.anim_time", "query.delta_time", "query.life_time")
CLOCK_QUERIES = frozenset(
    (
        "query.all_animations_finished",
        "query.anim_time",
        "query.any_animation_finished",
        "query.delta_time",
        "query.key_frame_lerp_time",
        "query.life_time",
        "query.state_time",
    )
)


class Role(enum.Enum):
    """A role says where an input's value comes from while it is not pinned."""

    SENSED = "sensed"
    """Keeps its idle value."""
    SIMULATED = "simulated"
    """Follows time or other inputs, as the distance walked follows the speed."""
    COMPUTED = "computed"
    """Comes from a clock, the geometry or the camera."""
    INITIALISED = "initialised"
    """A variable that only `initialize` assigns."""
    OPTIONAL = "optional"
    """A variable that is read only through `??`, and stays unset."""


@dataclass(frozen=True, slots=True)
class Input:
    """An input is a query or variable that a program reads and that the user can pin."""

    name: str
    role: Role
    idle: float | None
    """None where it starts unset."""
    info: QueryInfo | None
    """None for a name that the game does not know."""
    simulation: Expression | None = None
    """Run in every step, with the last value as `this`."""
    choices: tuple[str, ...] = ()
    """The strings that the behaviour pack's filters compare it with."""


class Inputs:
    """The inputs of one program are found in its expressions, each with its role and idle value."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._supplies = SuppliedValues(program.entity_facts)
        self.expressions = (*program.entity.initialize, *program.frame_expressions())
        every_frame = distinct_facts(self.expressions[len(program.entity.initialize) :])
        every_frame += distinct_facts(_read_by_the_game(program))
        at_start = distinct_facts(program.entity.initialize)
        self.reads_others = any(facts.remote for facts in at_start + every_frame)

        self._changing = {name for facts in every_frame for name in facts.writes}
        self._changing |= {variable.name for state in program.states() for variable in state.variables}
        self._assigned = self._changing | {name for facts in at_start for name in facts.writes}
        self._struct_prefixes = {prefix for name in self._assigned for prefix in with_holders(name)}

        self.in_scope = self.by_name = self.read_by(at_start + every_frame)
        """`by_name` is all that can be pinned. It also has the variables that only an attachable holds."""
        self.refreshed = [name for name in self._assigned if self._is_simulated(name)]
        """Variables that scripts assign and the game sets again in every frame."""
        for name in sorted(self._assigned - self._changing - set(self.refreshed)):
            known = self.by_name.get(name)
            self.by_name[name] = Input(name, Role.INITIALISED, known and known.idle, engine_variable(name))
        uses = {use for facts in at_start + every_frame for use in facts.queries.values()}
        self.camera_queries = tuple(use for use in uses if use.name in CAMERA_QUERIES)
        self.pose_queries = [use for use in uses if use.name in POSE_QUERIES]
        for name in {it for facts in every_frame for it in facts.open_queries} & POSE_QUERIES:
            bones = (program.entity_facts.geometry or program.geometry).bones
            self.pose_queries += (
                QueryUse(name, (it,)) for own in bones for it in {own.name, own.name.lower()}
            )
        self.shared_with: list[tuple[Inputs, frozenset[str]]] = []
        """Those of its holder, attachables and server, each with the names that it takes from here."""

    def add(self, held: Mapping[str, Input], offered: Mapping[str, Input] | None = None) -> None:
        """Take on inputs that others read. Its scope gets those that are `held`. Its own ones stay."""
        self.in_scope = dict(sorted({**held, **self.in_scope}.items()))
        self.by_name = dict(sorted({**(offered or {}), **held, **self.by_name}.items()))

    def first_scope(self, more: Iterable[Input] = ()) -> Scope:
        """Every input at its idle value."""
        idle = {item.name: item.idle for item in (*more, *self.in_scope.values()) if item.idle is not None}
        scope = Scope(dict.fromkeys(ALWAYS_SET, 0.0) | idle, self.program.definitions.problems)
        scope.answer = self.answer
        return scope

    def read_by(self, readers: Iterable[Facts]) -> dict[str, Input]:
        """The inputs that some expressions need, with those that their simulations need in turn."""
        found: dict[str, Input] = {}
        seen, optional = set[str](), set[str]()
        pending = list(readers)
        while pending:
            facts = pending.pop()
            optional |= facts.optional_reads
            if seen.issuperset(facts.queries) and seen.issuperset(facts.reads):
                continue
            new = [self._query(use) for key, use in facts.queries.items() if key not in seen]
            new += filter(None, (self._variable(name) for name in facts.reads if name not in seen))
            seen.update(facts.queries, facts.reads)
            found |= {item.name: item for item in new}
            pending += (item.simulation.facts for item in new if item.simulation)
        for name in optional - found.keys():
            if not self.is_assigned(name):
                known = self._variable(name) if engine_variable(name) else None
                found[name] = (
                    known if known and not known.simulation else Input(name, Role.OPTIONAL, None, None)
                )
        return dict(sorted(found.items()))

    def uses_of(self, query: str) -> Sequence[QueryUse]:
        """Each list of arguments with which it, or a program that shares its inputs, asks a query."""
        return self._uses.get(query, ())

    @cached_property
    def _uses(self) -> dict[str, list[QueryUse]]:
        expressions = (it for own in (self, *dict(self.shared_with)) for it in own.expressions)
        found: dict[str, list[QueryUse]] = {}
        for use in dict.fromkeys(
            it for facts in distinct_facts(expressions) for it in facts.queries.values()
        ):
            found.setdefault(use.name, []).append(use)
        return found

    def is_assigned(self, name: str) -> bool:
        """Whether some script writes it, a struct that holds it, or a member of it."""
        return name in self._struct_prefixes or not self._assigned.isdisjoint(with_holders(name))

    def simulation_order(self, inputs: Iterable[Input]) -> list[tuple[str, Expression]]:
        simulated = {item.name: item.simulation for item in inputs if item.simulation}
        return [(name, simulated[name]) for name in self._supplies.order if name in simulated]

    def answer(self, name: str, arguments: Sequence[float | str]) -> float:
        """The idle value of a query whose arguments were only known at run time."""
        idle = self._query(QueryUse(name, tuple(arguments))).idle
        return 0.0 if idle is None else idle

    @cached_property
    def stateless(self) -> bool:
        """Nothing but plain clocks carries over from one step to the next."""
        program = self.program
        has_weights = any(slot.weight for slot in program.slots)
        if self._changing or program.controllers or has_weights or self.pose_queries:
            return False
        return all(_has_plain_clock(node) for node in program.clips)

    def _is_simulated(self, name: str) -> bool:
        return name in self.by_name and self.by_name[name].role is Role.SIMULATED

    def _query(self, use: QueryUse) -> Input:
        info = query_info(use.name)
        if use.name in SHAPE_QUERIES:
            geometry = self.program.entity_facts.geometry or self.program.geometry
            return Input(use.key, Role.COMPUTED, SHAPE_QUERIES[use.name](geometry, use.arguments), info)
        if (idle := self._supplies.idle(use)) is not None:
            return Input(use.key, Role.SENSED, idle, info)
        if use.name in CLOCK_QUERIES or use.name in CAMERA_QUERIES:
            return Input(use.key, Role.COMPUTED, 0.0, info)
        return self._sensed(use.key, info)

    def _variable(self, name: str) -> Input | None:
        """None for one that the files compute and the game does not set."""
        info = engine_variable(name)
        if (slot := self.program.item_slot) and name in ("context.item_slot", OWNING_ENTITY):
            slot = _SLOT_CONTEXTS.get(slot, slot)
            return Input(name, Role.COMPUTED, Text(slot) if name == "context.item_slot" else 0.0, info)
        if not self.is_assigned(name):
            return self._sensed(name, info)
        if info is None or name not in self._assigned:
            return None
        # The game has set it before any script reads it.
        supplied = self._sensed(name, info)
        if supplied.simulation and self.program.item_slot is None and self._supplies.overwrites(name):
            return supplied
        return Input(name, Role.COMPUTED, supplied.idle, info)

    def _sensed(self, name: str, info: QueryInfo | None) -> Input:
        idle = from_python(self.program.entity_facts.idle_values.get(name, info.idle if info else 0.0))
        if (expression := self._supplies.row(name)) is None:
            if name == ATTACK_TIME and self.program.entity.id:
                idle = resting_attack_time(self.program, self.expressions)
            return Input(name, Role.SENSED, idle, info)
        if (fixed := expression.fixed_value) is not None:
            return Input(name, Role.SENSED, fixed, info)
        return Input(name, Role.SIMULATED, idle, info, expression)


def _read_by_the_game(program: Program) -> list[Expression]:
    """What posing reads besides the files. Bindings lie in geometries that are not loaded yet."""
    if program.item_slot is not None:
        return [compile_expression(name) for name in (FIRST_PERSON, "context.item_slot")]
    return [compile_expression(MODEL_SCALE)] if program.entity.geometries and program.entity.id else []


def _has_plain_clock(node: ClipNode) -> bool:
    clip = node.clip
    return not (clip.start_delay or clip.loop_delay or clip.time_update)
