"""Finding a subject's inputs in its files, and what each is worth until it is pinned."""

import enum
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...molang import Expression, from_python
from ...molang.facts import Facts, QueryUse
from ...molang.queries import QueryInfo, query_info
from ..nodes import ClipNode
from ..program import Program
from .camera import CAMERA_QUERIES
from .shape_queries import SHAPE_QUERIES
from .tables import engine_variable, supplied_expression, supplied_to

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
    name: str
    role: Role
    idle: float | None
    """None where it starts unset."""
    info: QueryInfo | None
    """None for a name that the game does not know."""
    simulation: Expression | None = None
    """Run in every step, with the last value as `this`."""


class Inputs:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._supplied = supplied_to(program.entity.id)
        self.expressions = (*program.entity.initialize, *program.frame_expressions())
        every_frame = _distinct_facts(self.expressions[len(program.entity.initialize) :])
        at_start = _distinct_facts(program.entity.initialize)

        states = (state for node in program.controllers for state in node.controller.states)
        self._changing = {name for facts in every_frame for name in facts.writes}
        self._changing |= {variable.name for state in states for variable in state.variables}
        self._assigned = self._changing | {name for facts in at_start for name in facts.writes}
        self._struct_prefixes = {prefix for name in self._assigned for prefix in _prefixes(name)}

        self.by_name = self.read_by(at_start + every_frame)
        for name in sorted(self._assigned - self._changing):
            known = self.by_name.get(name)
            self.by_name[name] = Input(name, Role.INITIALISED, known and known.idle, engine_variable(name))
        uses = {use for facts in at_start + every_frame for use in facts.queries.values()}
        self.camera_queries = tuple(use for use in uses if use.name in CAMERA_QUERIES)

    def read_by(self, readers: Iterable[Facts]) -> dict[str, Input]:
        """The inputs that some expressions need, with those that their simulations need in turn."""
        found: dict[str, Input] = {}
        optional: set[str] = set()
        pending = list(readers)
        while pending:
            facts = pending.pop()
            optional |= facts.optional_reads
            new = [self._query(use) for key, use in facts.queries.items() if key not in found]
            new += filter(None, (self._variable(name) for name in facts.reads if name not in found))
            found |= {item.name: item for item in new}
            pending += (item.simulation.facts for item in new if item.simulation)
        for name in optional - found.keys():
            if not self.is_assigned(name):
                known = self._variable(name) if engine_variable(name) else None
                found[name] = (
                    known if known and not known.simulation else Input(name, Role.OPTIONAL, None, None)
                )
        return dict(sorted(found.items()))

    def is_assigned(self, name: str) -> bool:
        """Whether some script writes it, a struct that holds it, or a member of it."""
        return name in self._struct_prefixes or not self._assigned.isdisjoint(_prefixes(name))

    def simulation_order(self, inputs: Iterable[Input]) -> list[tuple[str, Expression]]:
        simulated = {item.name: item.simulation for item in inputs if item.simulation}
        return [(name, simulated[name]) for name in self._supplied if name in simulated]

    def answer(self, name: str, arguments: Sequence[float | str]) -> float:
        """The idle value of a query whose arguments were only known at run time."""
        return self._query(QueryUse(name, tuple(arguments))).idle or 0.0

    @cached_property
    def stateless(self) -> bool:
        """Nothing but plain clocks carries over from one step to the next."""
        program = self.program
        if self._changing or program.controllers or any(slot.weight for slot in program.slots):
            return False
        return all(_has_plain_clock(node) for node in program.clips)

    def _query(self, use: QueryUse) -> Input:
        info = query_info(use.name)
        if use.name in SHAPE_QUERIES:
            return Input(
                use.key, Role.COMPUTED, SHAPE_QUERIES[use.name](self.program.geometry, use.arguments), info
            )
        if use.name in CLOCK_QUERIES or use.name in CAMERA_QUERIES:
            return Input(use.key, Role.COMPUTED, 0.0, info)
        return self._sensed(use.key, info)

    def _variable(self, name: str) -> Input | None:
        """None for one that the files compute and the game does not set."""
        info = engine_variable(name)
        if not self.is_assigned(name):
            return self._sensed(name, info)
        if info is None or name not in self._assigned:
            return None
        # The game has set it before any script reads it.
        return Input(name, Role.COMPUTED, self._sensed(name, info).idle, info)

    def _sensed(self, name: str, info: QueryInfo | None) -> Input:
        idle = from_python(info.idle) if info else 0.0
        if name not in self._supplied:
            return Input(name, Role.SENSED, idle, info)
        expression = supplied_expression(self._supplied[name])
        if (fixed := expression.fixed_value) is not None:
            return Input(name, Role.SENSED, fixed, info)
        return Input(name, Role.SIMULATED, idle, info, expression)


def _distinct_facts(expressions: Iterable[Expression]) -> list[Facts]:
    return [shape.facts for shape in dict.fromkeys(expression.shape for expression in expressions)]


def _prefixes(name: str) -> list[str]:
    """`variable.a.b` -> `variable.a`, `variable.a.b`"""
    parts = name.split(".")
    return [".".join(parts[:end]) for end in range(2, len(parts) + 1)]


def _has_plain_clock(node: ClipNode) -> bool:
    clip = node.clip
    return not (clip.start_delay or clip.loop_delay or clip.time_update)
