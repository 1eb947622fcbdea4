"""Inputs and pins together: what a step starts from."""

import bisect
import functools
import graphlib
import itertools
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...molang import Expression, Scope, Text, compile_expression, from_python
from ...molang.rules import OPEN
from ...molang.values import single
from ...scene.pins import FORCED, Formula, Pins
from ...scene.steps import INSTANT
from .discovery import Inputs, Role

_RESTLESS = frozenset(("query.life_time", "query.modified_move_speed", "query.ground_speed"))
"""What reads one of these changes in most steps."""


@dataclass(frozen=True, eq=False, slots=True)
class Setting:
    """A setting holds the pins that are in force between one key and the next."""

    schedule: "Schedule"
    pinned: frozenset[str]
    values: dict[str, float]
    formulas: list[tuple[str, Expression]]
    simulations: list[tuple[str, Expression]]


@dataclass(frozen=True, eq=False, slots=True)
class Answered:
    """This records what the server gave an actor under one setting, and what that left to simulate."""

    setting: Setting
    given: Mapping[str, float | Expression]
    batches: "tuple[_Batch, ...]"
    formulas: list[tuple[str, Expression]]


class Schedule:
    """A schedule gives one actor's inputs their values: pinned, from the server, simulated or idle."""

    def __init__(self, inputs: Inputs, pins: Pins, watched: Sequence[Expression] = ()) -> None:
        """What `watched` reads is supplied too, whether or not the subject reads it."""
        self.inputs = inputs
        self.pins = pins
        values = (key.value for keys in pins.values() for key in keys)
        formulas = [_compiled(value.text) for value in values if isinstance(value, Formula)]
        needed = inputs.read_by(formula.facts for formula in (*formulas, *watched)) | inputs.in_scope
        self._first_scope = inputs.first_scope(needed.values())
        self._idle = self._first_scope.values
        self._simulations = inputs.simulation_order(needed.values())
        self._key_times = sorted({key.time for keys in pins.values() for key in keys})
        self._settings: dict[int, Setting] = {}

        lets_go = any(key.value is None for keys in pins.values() for key in keys)
        accumulates = any(expression.facts.uses_this for _, expression in self._simulations)
        self.has_memory = bool(formulas) or lets_go or accumulates
        """Whether an input's value can depend on its earlier ones."""

    def first_difference(self, other: "Schedule") -> float:
        """The earliest time from which a run under `other` cannot be reused."""
        return self.pins.first_difference(other.pins) if self._idle.keys() == other._idle.keys() else 0.0

    def first_scope(self) -> Scope:
        return self._first_scope.copy()

    def pin(self, scope: Scope, before: Setting | None, time: float, delta_time: float) -> Setting:
        """Bring a scope's clocks and pins to `time`. Returns what to pass as `before` in the next step."""
        passed = bisect.bisect_right(self._key_times, time + INSTANT)
        if (setting := self._settings.get(passed) or self._new_setting(passed, time)) is not before:
            for name in scope.pinned - setting.pinned:
                self._let_go(name, scope)
            scope.pinned = setting.pinned
            scope.values.update(setting.values)
        scope.supply("query.life_time", single(time))
        scope.supply("query.delta_time", single(delta_time))
        if setting.formulas:
            # No clip is playing here, and authors are used to `anim_time` being the playhead.
            scope.supply("query.anim_time", single(time))
            _run_each(setting.formulas, scope)
            scope.supply("query.anim_time", 0.0)
        return setting

    def simulate(
        self, scope: Scope, setting: Setting, before: Answered | None, given: Mapping[str, float | Expression]
    ) -> Answered:
        """Follow `pin` with what the server has `given`, and with the simulations of all the rest."""
        if before is None or before.setting is not setting or before.given is not given:
            before = self._answer(scope, setting, before.given if before else {}, given)
        for batch in before.batches:
            batch.run(scope)
        if before.formulas:
            _run_each(before.formulas, scope)
        return before

    def _answer(
        self,
        scope: Scope,
        setting: Setting,
        old: Mapping[str, object],
        given: Mapping[str, float | Expression],
    ) -> Answered:
        values, idle, formulas = scope.values, self._idle, []
        simulations = [pair for pair in setting.simulations if pair[0] not in given]
        for name in old.keys() - given.keys() - setting.pinned - dict(simulations).keys():
            if name in idle:
                values[name] = idle[name]
            elif not name.startswith("variable."):
                values.pop(name, None)
        for name, value in given.items():
            # A variable that no file reads stays out of the entity's own.
            if name not in setting.pinned and (name in idle or not name.startswith("variable.")):
                if not isinstance(value, Expression):
                    values[name] = value
                elif name in idle:
                    formulas.append((name, value))
        return Answered(setting, given, _batches(tuple(simulations)), formulas)

    def _let_go(self, name: str, scope: Scope) -> None:
        """What scripts or a simulation compute carries on from its pinned value."""
        if self.inputs.is_assigned(name) or any(name == simulated for simulated, _ in self._simulations):
            return
        if name in self._idle:
            scope.values[name] = self._idle[name]
        else:
            scope.values.pop(name, None)

    def _new_setting(self, passed: int, time: float) -> Setting:
        """The one in force once so many of the keys' times have passed."""
        keys = {name: self.pins.key_at(name, time) for name in self.pins}
        pinned = {name: key.value for name, key in keys.items() if key and key.value is not None}
        formulas = {name: _compiled(it.text) for name, it in pinned.items() if isinstance(it, Formula)}
        values = {name: from_python(it) for name, it in pinned.items() if not isinstance(it, Formula)}
        simulations = [pair for pair in self._simulations if pair[0] not in pinned]
        setting = Setting(self, frozenset(pinned), values, _readers_last(formulas), simulations)
        return self._settings.setdefault(passed, setting)


class SharedInputs:
    """This brings a holder, an attachable or a server the inputs of the actor that it belongs to.

    Queries are that actor's, and are copied. Variables are each program's own, but for their pins.
    """

    def __init__(self, own: Inputs, lead: Inputs) -> None:
        """`lead` is given the inputs that it has to hold and to offer for `own`."""
        cameras = {use.key for use in own.camera_queries}
        sensed = {
            name: it
            for name, it in own.in_scope.items()
            if it.role in (Role.SENSED, Role.SIMULATED) or name in cameras
        }
        queries = {name: it for name, it in sensed.items() if name.startswith("query.")}
        # A variable that the lead's scripts assign is another one, unless the game knows the name.
        variables = {
            name: it
            for name, it in sensed.items()
            if name not in queries and (it.info or not lead.is_assigned(name))
        }
        lead.add(
            lead.read_by(it.simulation.facts for it in queries.values() if it.simulation) | queries, variables
        )
        lead.camera_queries += own.camera_queries
        lead.shared_with.append((own, frozenset((*queries, *variables))))
        self._queries = list(dict.fromkeys([*queries, "query.life_time", "query.delta_time"]))
        self._idle = {name: it.idle or 0.0 for name, it in variables.items()}
        self._simulations = own.simulation_order(it for name, it in sensed.items() if name not in queries)

    def refresh(self, scope: Scope, lead: Scope) -> None:
        values, shared, simulations = scope.values, lead.values, self._simulations
        for name in self._queries:
            values[name] = shared[name]
        scope.lent_pins = lead.pinned
        if lead.pinned or scope.pinned:
            pinned = frozenset(name for name in lead.pinned if name in self._idle or name.startswith(FORCED))
            simulations = [pair for pair in simulations if pair[0] not in pinned]
            for name in scope.pinned - pinned - {name for name, _ in simulations}:
                values[name] = self._idle.get(name, 0.0)
            scope.pinned = pinned
            values.update({name: shared[name] for name in pinned})
        _run_each(simulations, scope)


class _Batch:
    """Simulations that run one after another. Most of a player's are at rest, and are then skipped."""

    def __init__(self, simulations: list[tuple[str, Expression]], can_rest: bool) -> None:
        self._simulations = simulations
        read = {it for name, own in simulations for it in (name, *own.facts.queries, *own.facts.all_reads)}
        self._read = operator.itemgetter(*read) if can_rest else None
        self._at_rest: object = None
        """Values that a run was seen to leave as they were. That holds in any world, so all share it."""

    def run(self, scope: Scope) -> None:
        try:
            found = self._read and self._read(scope.values)
        except KeyError:
            found = None
        if found is None or found != self._at_rest:
            _run_each(self._simulations, scope)
            if self._read and found is not None and found == self._read(scope.values):
                self._at_rest = found


@functools.lru_cache(maxsize=512)
def _batches(simulations: tuple[tuple[str, Expression], ...]) -> tuple[_Batch, ...]:
    def can_rest(simulation: tuple[str, Expression]) -> bool:
        return _RESTLESS.isdisjoint(simulation[1].facts.queries)

    return tuple(_Batch(list(own), rests) for rests, own in itertools.groupby(simulations, can_rest))


@functools.lru_cache(maxsize=256)
def _compiled(text: str) -> Expression:
    return compile_expression(text, OPEN)


def _readers_last(formulas: dict[str, Expression]) -> list[tuple[str, Expression]]:
    """So that one which reads another sees this step's value. In a circle, the order is by name."""
    sorter = graphlib.TopologicalSorter[str]()
    for name, formula in formulas.items():
        facts = formula.facts
        read = {*facts.queries, *facts.all_reads} & formulas.keys()
        sorter.add(name, *sorted(read - {name}))
    try:
        return [(name, formulas[name]) for name in sorter.static_order()]
    except graphlib.CycleError:
        return list(formulas.items())


def _run_each(expressions: list[tuple[str, Expression]], scope: Scope) -> None:
    values = scope.values
    for name, expression in expressions:
        scope.this = values.get(name, 0.0)
        if (value := expression.run(scope)) and not isinstance(value, Text):  # most rest at 0
            value = single(value)
        values[name] = value
    scope.this = 0.0
