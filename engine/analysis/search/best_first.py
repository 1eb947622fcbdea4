"""Playing guesses at inputs, best first and within a budget of steps, until one arrives in a state."""

import heapq
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...progress import Progress
from ...runtime.client.nodes import ControllerNode
from ...runtime.inputs.discovery import Inputs
from ...runtime.preview import Preview
from ...runtime.world import World
from ...scene.steps import STEPS_PER_SECOND
from ..explain.conditions import ConditionPart, take_apart
from ..explain.explain import (
    ControllerUse,
    RouteStep,
    controller_uses,
    level_of,
    situation_of,
)
from .moves import Move, Moves, NewKeys, with_keys
from .routes import (
    StateTarget,
    arrived,
    distance_to,
    scripts_of,
    tests_of,
    to_keep_playing,
    to_settle,
    to_stay,
    useful_exits,
)
from .solver import Demand, Dependencies, InputChoice, Solver, demand

_FIRST_WAIT = 12
_LONGEST_WAIT = 30 * STEPS_PER_SECOND
_CHOICES_PER_EXIT = 4
_VISITS_PER_SITUATION = 3
_STEPS_PER_PLAN = 15
"""What working out the moves from one situation is charged."""


class Obstacle(NamedTuple):
    """An obstacle is where a search that failed came closest."""

    node: ControllerNode
    state: int | None
    """The state that it could not leave. None when the controller's weight stayed 0."""
    wanted: int
    exit: int | None
    """None when no chain of transitions leads to `wanted`."""
    condition: ConditionPart | None
    beaten_by: int | None = None
    """An earlier exit that held as well."""


@dataclass
class Attempt:
    """An attempt is a world that plays on with the keys that have been tried so far."""

    world: World
    keys: NewKeys
    route: tuple[RouteStep, ...] = ()
    situation: tuple[int, ...] = ()
    """The states along the route when it set out."""
    waited: int = 0


class BestFirstSearch:
    """This search plays each attempt until a controller on its route moves, waiting longer at each turn."""

    def __init__(self, preview: Preview, steps: int, progress: Progress | None, moves: Moves | None) -> None:
        """With `moves`, nothing that they can bring about is pinned."""
        self._preview, self._progress, self._instead = preview, progress, moves
        self._steps = self._steps_left = steps
        self._dependencies: dict[Inputs, Dependencies] = {}
        self.wanted_inputs: set[str] = set()
        """All that its guesses have asked for."""
        self._closest: tuple[int, Attempt] | None = None

    def arrivals(self, start: Attempt, target: StateTarget, is_detour: bool = False) -> Iterator[Attempt]:
        queue: list[tuple[float, int, Attempt]] = []
        order, visits = itertools.count(), dict[object, int]()
        give_up = self._steps_left * 3 // 4 if is_detour else 0

        def branch(at: Attempt, route: tuple[RouteStep, ...]) -> None:
            situation = situation_of(route, target.machine.animator_in(at.world))
            seen = visits[id(route), situation] = visits.get((id(route), situation), 0) + 1
            if seen > _VISITS_PER_SITUATION:
                return
            self._spend(_STEPS_PER_PLAN)
            distance = distance_to(target, route, situation)
            is_closer = self._closest is None or distance < self._closest[0]
            if is_closer and not is_detour and at.world.last_step >= 0:
                self._closest = distance, Attempt(at.world.copy(), at.keys, route, situation)
            for rank, move in enumerate(self._moves(at, self._choices(at, target, route, situation))):
                keys = move.keys_at((at.world.last_step + 1) / STEPS_PER_SECOND)
                attempt = Attempt(at.world.copy(), at.keys + keys, route, situation)
                if keys:
                    plan, name = at.world.plan, self._preview.name
                    attempt.world.plan = plan.changed(with_keys(plan.spec, name, keys, plan.pins[name]))
                heapq.heappush(queue, (distance + seen + rank / 2, next(order), attempt))

        routes = target.machine.routes(target.state)
        if start.world.last_step >= 0 and any(arrived(target, route, start.world) for route in routes):
            yield start
        for route in routes:
            branch(start, route)
        detours = iter(()) if is_detour else self._detours(start, target, routes)
        while self._steps_left > give_up:
            if not queue or self._steps_left < self._steps * 2 // 3:
                if done := next(detours, None):
                    visits.clear()
                    for route in routes:
                        branch(done, route)
                if not queue:
                    return
            cost, _, attempt = heapq.heappop(queue)
            if self._play(attempt, target):
                if arrived(target, attempt.route, attempt.world):
                    yield attempt
                else:
                    branch(attempt, attempt.route)
                continue
            if attempt.waited == _FIRST_WAIT:  # a variable may need two keys, one after the other
                branch(attempt, attempt.route)
            if attempt.waited < _LONGEST_WAIT:
                heapq.heappush(queue, (cost + 1.5, next(order), attempt))

    def obstacle(self, target: StateTarget) -> Obstacle:
        if self._closest is None:
            return Obstacle(target.machine.node, None, target.state, None, None)
        at = self._closest[1]
        level, is_playing = level_of(at.route, at.situation)
        leg, scope = at.route[level], target.machine.animator_in(at.world).scope
        if not is_playing:
            return Obstacle(
                leg.node, None, leg.state, None, leg.slot.weight and take_apart(leg.slot.weight, scope)
            )
        state = at.situation[level]
        place = next(iter(useful_exits(target, at.route, level, state)), None)
        if place is None:
            return Obstacle(leg.node, state, leg.state, None, None)
        exits = leg.node.controller.states[state].transitions
        condition = take_apart(exits[place].condition, scope)
        solver = self._solver(at, target.machine)
        wanted = demand(exits[place].condition, True)

        def can_meet(*demands: Demand) -> bool:
            return next(solver.choices(demands), None) is not None

        earlier = range(place) if can_meet(wanted) else ()
        rivals = (it for it in earlier if not can_meet(wanted, demand(exits[it].condition, False)))
        return Obstacle(leg.node, state, exits[place].target, place, condition, next(rivals, None))

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._progress:
            self._progress(min(self._steps - self._steps_left, self._steps), self._steps)

    def _play(self, attempt: Attempt, target: StateTarget) -> bool:
        """True once something has changed."""
        world, route = attempt.world, attempt.route
        for _ in range(min(max(attempt.waited * 2, _FIRST_WAIT), 4 * STEPS_PER_SECOND)):
            world.step()
            attempt.waited += 1
            self._spend(1)
            if situation_of(route, target.machine.animator_in(world)) != attempt.situation or arrived(
                target, route, world
            ):
                return True
        return False

    def _solver(self, at: Attempt, machine: ControllerUse) -> Solver:
        own, lead = machine.animator_in(at.world), at.world.actors[machine.actor].client
        if own.inputs not in self._dependencies:
            self._dependencies[own.inputs] = Dependencies(own.inputs, lead.inputs)
        scope = own.scope.copy()
        scope.values = lead.scope.values | scope.values
        return Solver(self._dependencies[own.inputs], scope, lead.scope.pinned)

    def _moves(self, at: Attempt, choices: list[InputChoice]) -> list[Move]:
        self.wanted_inputs.update(*choices)
        if self._instead is None:
            return [Move(choice) for choice in choices]
        actor, moves = at.world.actors[self._preview.name], list[Move]()
        for choice in choices:
            own = self._instead.instead_of(choice, actor.server_state, actor.client.scope.pinned)
            moves += (move for move in own if move not in moves)
        return moves

    def _choices(
        self, at: Attempt, target: StateTarget, route: tuple[RouteStep, ...], situation: tuple[int, ...]
    ) -> list[InputChoice]:
        if at.world.last_step < 0:
            return self._opening_choices(at, target, route)
        level, is_playing = level_of(route, situation)
        leg, solver = route[level], self._solver(at, target.machine)
        states = leg.node.controller.states
        keep = to_keep_playing(route, level)
        # A controller tests its exits in the very step in which it starts.
        state = situation[level] if is_playing else leg.node.controller.initial
        plans: list[tuple[list[Demand], list[Demand]]] = []
        for place in useful_exits(target, route, level, state):
            exits = states[state].transitions
            needed = [
                demand(exits[place].condition, True),
                *(demand(it.condition, False) for it in exits[:place]),
            ]
            plans.append(([*needed, *keep], to_settle(route, level, exits[place].target)))
        if not is_playing:
            plans.append((keep, to_settle(route, level, state)))
        found: list[InputChoice] = []
        for needed, staying in plans:
            own = list(itertools.islice(solver.choices([*needed, *staying]), 1 if staying else 0))
            for choice in itertools.islice(solver.choices(needed), 10 * _CHOICES_PER_EXIT):
                if choice not in own and len(own) < _CHOICES_PER_EXIT:
                    own.append(choice)
            found += (choice for choice in own if choice not in found)
        return found if {} in found else [*found, {}]

    def _opening_choices(
        self, at: Attempt, target: StateTarget, route: tuple[RouteStep, ...]
    ) -> list[InputChoice]:
        """An initial state may be left in the very first step, so keys at 0 keep it or choose its exit."""
        after = Attempt(at.world.copy(), at.keys)
        after.world.step()
        depth = sum(1 for _ in itertools.takewhile(lambda it: it.state == it.node.controller.initial, route))
        keep = to_keep_playing(route, min(depth, len(route) - 1))
        if depth == len(route):
            keep += to_stay(route[-1])
        choices = itertools.islice(self._solver(after, target.machine).choices(keep), _CHOICES_PER_EXIT)
        initial = tuple(leg.node.controller.initial for leg in route[: depth + 1])
        return [{}, *filter(None, (*choices, *self._choices(after, target, route, initial)))]

    def _detours(
        self, start: Attempt, target: StateTarget, routes: list[tuple[RouteStep, ...]]
    ) -> Iterator[Attempt]:
        """Visits to states that set a variable which the way to the target reads."""
        dependencies = self._dependencies.get(target.machine.part.inputs)
        tests = [it for route in routes for leg in route for it in tests_of(leg)]
        behind = (dependencies.behind(it.root)[0] for it in tests if dependencies)
        read = set[str]().union(*behind)
        for machine in controller_uses(self._preview):
            if machine.program is target.machine.program:
                for state in range(len(machine.node.slots)):
                    if any(not it.facts.writes.isdisjoint(read) for it in scripts_of(machine.node, state)):
                        detour = self.arrivals(start, StateTarget(machine, state), is_detour=True)
                        yield from itertools.islice(detour, 1)
