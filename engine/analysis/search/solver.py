"""Working backwards from conditions to inputs that could meet them.

What it finds are guesses: it hopes that clocks will come round. Only playing them tells.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ...molang import Expression, Rules, Scope, Struct, Text, from_python, tree
from ...molang.facts import name_read_by
from ...molang.functions import RANDOM
from ...molang.values import single
from ...runtime.inputs.controls import controls_of
from ...runtime.inputs.discovery import CLOCK_QUERIES, Inputs, Role
from ..explain.conditions import operands, quiet_copy, runner


class Goal(NamedTuple):
    """A goal is a comparison that a value has to meet."""

    operator: str
    limit: float

    def met_by(self, value: float) -> bool:
        return tree.COMPARISONS[self.operator](value, self.limit)


TRUE = Goal("!=", 0.0)
FALSE = Goal("==", 0.0)


class Demand(NamedTuple):
    """A demand is a goal for one part of an expression."""

    node: tree.Node
    rules: Rules
    goal: Goal


def demand(expression: Expression, holds: bool) -> Demand:
    return Demand(expression.root, expression.shape.rules, TRUE if holds else FALSE)


class _Assignment(NamedTuple):
    value: tree.Node
    rules: Rules
    guards: tuple[Demand, ...]
    """The tests that it stands behind."""


def name_of(node: tree.Node) -> str | None:
    """Also of what is read from a holder."""
    return name_read_by(node.target if isinstance(node, tree.Arrow) else node)


class Dependencies:
    """This says how one actor's variables and simulated inputs follow from the rest."""

    def __init__(self, inputs: Inputs, subject: Inputs) -> None:
        program = inputs.program
        self.inputs = inputs
        shared = inputs.by_name if inputs is subject else dict(subject.shared_with).get(inputs, ())
        self.free = {
            name
            for name, item in subject.by_name.items()
            if name not in CLOCK_QUERIES
            and not isinstance(item.idle, Struct)
            and (item.role is not Role.COMPUTED or name.startswith("query."))
            and name in shared
        }
        """What may be keyed. A variable that scripts compute is not: it has to come about."""
        self.simulations = subject.simulation_order(subject.by_name.values())
        self.scripts = (*program.entity.pre_animation, *program.parent_setups)
        self.assignments: defaultdict[str, list[_Assignment]] = defaultdict(list)
        for script in self.scripts:
            rules = script.shape.rules
            for node, tests in tree.assignments_in(script.root):
                guards = tuple(Demand(test, rules, TRUE if holds else FALSE) for test, holds in tests)
                self.assignments[node.name].append(_Assignment(node.value, rules, guards))
        variables = (it for state in program.states() for it in state.variables)
        for name, expression in (*self.simulations, *((it.name, it.input) for it in variables)):
            self.assignments[name].append(_Assignment(expression.root, expression.shape.rules, ()))

    @cached_property
    def strings(self) -> dict[str, tuple[str, ...]]:
        """For each input, those that the files compare it with."""
        return {control.name: control.choices for control in controls_of(self.inputs)}

    def behind(self, node: tree.Node) -> tuple[list[str], list[float]]:
        """Every name that a node's value can depend on, nearest first, and the numbers met on the way."""
        names: dict[str, None] = {}
        numbers: dict[float, None] = {}
        pending = [node]
        for root in pending:
            for part in tree.walk(root):
                if isinstance(part, tree.Number):
                    numbers[part.value] = None
                elif isinstance(part, tree.Call) and part.name in RANDOM:
                    names[part.name] = None
                elif (name := name_of(part)) and name not in names:
                    names[name] = None
                    for value, _, guards in self.assignments.get(name, ()):
                        pending += (value, *(guard.node for guard in guards))
        return list(names), list(numbers)


InputChoice = Mapping[str, float]
"""Input -> value. It also lists those that must stay as they are."""

_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}

_BUDGET = 4000
"""Nodes looked at for one set of demands. Backtracking could otherwise take for ever."""
_DEEPEST = 40
_MOST_PAIRED = 5
_USUAL_VALUES = (1.0, 0.0, 0.5, 2.0, 5.0, -1.0, 20.0, 100.0, -100.0)
_TRIAL_STEPS, _TRIAL_STEP = 12, 0.1


class Solver:
    """A solver proposes inputs for one instant of one actor. `pinned` names may be keyed again."""

    def __init__(self, dependencies: Dependencies, scope: Scope, pinned: frozenset[str]) -> None:
        self._dependencies, self._scope, self._pinned = dependencies, quiet_copy(scope), pinned
        self._budget = 0

    def choices(self, demands: Sequence[Demand]) -> Iterator[InputChoice]:
        """The inputs to change, for each way that it sees. Ways that change less tend to come first."""
        self._budget, values = _BUDGET, self._scope.values
        for chosen in self._all(demands, {}, ()):
            yield {name: value for name, value in chosen.items() if values.get(name) != value}

    def _all(
        self, demands: Sequence[Demand], chosen: InputChoice, above: tuple[object, ...]
    ) -> Iterator[InputChoice]:
        open_ways = [iter([chosen])]
        while open_ways:
            if (way := next(open_ways[-1], None)) is None:
                open_ways.pop()
            elif len(open_ways) > len(demands):
                yield way
            else:
                open_ways.append(self._ways(demands[len(open_ways) - 1], way, above))

    def _any(
        self, options: Sequence[Sequence[Demand]], chosen: InputChoice, above: tuple[object, ...]
    ) -> Iterator[InputChoice]:
        """An option that is met already goes first."""
        scope = self._with(chosen)

        def is_unmet(option: Sequence[Demand]) -> bool:
            return not all(goal.met_by(runner(node, rules)(scope)) for node, rules, goal in option)

        for option in sorted(options, key=is_unmet):
            yield from self._all(option, chosen, above)

    def _ways(self, wanted: Demand, chosen: InputChoice, above: tuple[object, ...]) -> Iterator[InputChoice]:
        """`above` has an item for each level so far: the name, where one is being followed."""
        node, _, goal = wanted
        self._budget -= 1
        if self._budget < 0 or len(above) > _DEEPEST:
            return
        if (literal := tree.literal(node)) is not None:
            yield from [chosen] if goal.met_by(from_python(literal)) else []
        elif name := name_of(node):
            yield from self._named(name, wanted, chosen, above)
        elif (options := self._options(wanted, chosen)) is not None:
            yield from self._any(options, chosen, (*above, None))
        else:
            yield from self._by_trying(wanted, chosen)

    def _options(self, wanted: Demand, chosen: InputChoice) -> list[list[Demand]] | None:
        """Any one of these lists of demands meets it. None for a sum, which cannot be turned round."""
        node, rules, goal = wanted
        truths = [truth for truth in (True, False) if goal.met_by(float(truth))]

        def that(part: tree.Node, holds: bool) -> Demand:
            return Demand(part, rules, TRUE if holds else FALSE)

        options: list[list[Demand]] = []
        match node:
            case tree.Unary("!", operand):
                return [[that(operand, not truth)] for truth in truths]
            case tree.Binary("&&" | "||" as sign):
                for truth in truths:
                    parts = [that(part, truth) for part in operands(node, sign)]
                    options += [parts] if truth == (sign == "&&") else [[part] for part in parts]
                return options
            case tree.Binary(sign, left, right) if sign in tree.COMPARISONS:
                for turned in (sign if truth else _OPPOSITE[sign] for truth in truths):
                    for side, other, asked in ((left, right, turned), (right, left, _MIRRORED[turned])):
                        if tree.literal(side) is None or tree.literal(other) is not None:
                            limit = runner(other, rules)(self._with(chosen))
                            options.append([Demand(side, rules, Goal(asked, limit))])
                return options
            case tree.Conditional(test, yes, no):
                otherwise = [Demand(no, rules, goal)] if no else []
                options = [[that(test, False), *otherwise]] if no or goal.met_by(0.0) else []
                return [[that(test, True), Demand(yes, rules, goal)], *options]
            case tree.Fallback(first, otherwise):
                return [[Demand(first, rules, goal)], [Demand(otherwise, rules, goal)]]
        return None

    def _named(
        self, name: str, wanted: Demand, chosen: InputChoice, above: tuple[object, ...]
    ) -> Iterator[InputChoice]:
        goal, dependencies = wanted.goal, self._dependencies
        if name in chosen:
            yield from [chosen] if goal.met_by(chosen[name]) else []
            return
        if name in CLOCK_QUERIES or name in above:
            yield chosen
            return
        now = self._scope.values.get(name)
        assignments = () if name in self._pinned else dependencies.assignments.get(name, ())
        for value, rules, guards in assignments:
            accumulates = any(isinstance(it, tree.This) for it in tree.walk(value))
            if accumulates or isinstance(value, tree.Block):
                yield from self._by_trying(wanted, chosen, hopes=False)
            else:
                yield from self._all([*guards, Demand(value, rules, goal)], chosen, (*above, name))
        if name in dependencies.free or name in self._pinned:
            values = [now] if now is not None and goal.met_by(now) else []
            for value in dict.fromkeys([*values, *self._values_for(name, goal)]):
                yield {**chosen, name: value}
        elif not any(not guards for _, _, guards in assignments):
            # It keeps its value unless something sets it, and that may be a state or a clip.
            yield from [chosen] if not assignments or goal.met_by(now or 0.0) else []

    def _values_for(self, name: str, goal: Goal) -> list[float]:
        limit, item = goal.limit, self._dependencies.inputs.by_name.get(name)
        if isinstance(limit, Text):
            strings = (limit.text, *self._dependencies.strings.get(name, ()), "", "other")
            return [it for it in map(Text, dict.fromkeys(strings)) if goal.met_by(it)]
        kind = item.info.type if item and item.info else "any"
        if kind == "bool":
            return [it for it in (1.0, 0.0) if goal.met_by(it)]
        near = [] if kind == "int" else [limit + step for step in (0.25, -0.25, 0.01, -0.01)]
        values = [0.0, 1.0, limit, limit + 1, limit - 1, *near, limit * 2]
        if item and item.info and item.info.low is not None and item.info.high is not None:
            low, high = item.info.low, item.info.high
            values.sort(key=lambda value: not low <= value <= high)
        return [it for it in dict.fromkeys(map(single, values)) if goal.met_by(it)][:5]

    def _by_trying(self, wanted: Demand, chosen: InputChoice, hopes: bool = True) -> Iterator[InputChoice]:
        """Move an input or two, and run the scripts between them and the node for a moment."""
        dependencies = self._dependencies
        names, numbers = dependencies.behind(wanted.node)
        simulations = [pair for pair in dependencies.simulations if pair[0] in names]
        scripts = [script for script in dependencies.scripts if not script.facts.writes.isdisjoint(names)]
        run = runner(wanted.node, wanted.rules)

        def works(choice: InputChoice) -> bool:
            scope = self._with(choice)
            scope.values["query.delta_time"] = _TRIAL_STEP
            for _ in range(_TRIAL_STEPS if simulations or scripts else 1):
                self._budget -= 1
                scope.values["query.life_time"] += _TRIAL_STEP
                for name, simulation in simulations:
                    scope.this = scope.values.get(name, 0.0)
                    scope.supply(name, simulation.run(scope))
                for script in scripts:
                    script.run(scope)
            return wanted.goal.met_by(run(scope))

        if works(chosen):
            yield chosen
        limit = wanted.goal.limit
        near = (it + step for it in (limit, *numbers[:6]) for step in (0.0, 1.0, -1.0))
        values = list(dict.fromkeys(map(single, (*_USUAL_VALUES, *near))))
        free = [
            name
            for name in names
            if (name in dependencies.free or name in self._pinned) and name not in chosen
        ]
        for name in sorted(free, key=lambda name: name in dependencies.assignments):
            tries = ({**chosen, name: value} for value in values if self._budget > 0)
            if found := next(filter(works, tries), None):
                yield found
        pairs = itertools.combinations(free[:_MOST_PAIRED], 2)  # a product or a quotient needs both
        yield from filter(works, ({**chosen, a: 1.0, b: 1.0} for a, b in pairs if self._budget > 0))
        if hopes and any(name not in dependencies.free for name in names):
            yield chosen

    def _with(self, chosen: InputChoice) -> Scope:
        scope = self._scope.copy()
        scope.values.update(chosen)
        scope.pinned = self._pinned.union(chosen)
        return scope
