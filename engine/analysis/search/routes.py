"""What the route down to a state asks for: the exits that lead there, and what must hold on the way."""

import weakref
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...model.action import scripts_among
from ...molang import Expression
from ...runtime.client.controller_player import ControllerPlayer
from ...runtime.client.nodes import ClipNode, ControllerNode
from ...runtime.world import World
from ..explain.explain import (
    ControllerUse,
    RouteStep,
    level_of,
    players_along,
)
from .solver import Demand, demand


class StateTarget(NamedTuple):
    """A target is the state that a search is for."""

    machine: ControllerUse
    state: int
    left: int | None = None
    """The state that it must be entered from, to take one arrow."""


def arrived(target: StateTarget, route: tuple[RouteStep, ...], world: World) -> ControllerPlayer | None:
    players = players_along(route, target.machine.animator_in(world))
    if len(players) < len(route) or (visit := players[-1].visit).state != target.state:
        return None
    return players[-1] if target.left is None or (visit.cause and visit.cause.left == target.left) else None


def tests_of(leg: RouteStep) -> Iterator[Expression]:
    yield from [leg.slot.weight] if leg.slot.weight else []
    yield from (it.condition for state in leg.node.controller.states for it in state.transitions)


def scripts_of(node: ControllerNode, state: int) -> Iterator[Expression]:
    written = node.controller.states[state]
    yield from scripts_among(written.on_entry + written.on_exit)
    for slot in node.slots[state]:
        if isinstance(slot.node, ClipNode):
            yield from scripts_among(slot.node.clip.actions())


def to_keep_playing(route: tuple[RouteStep, ...], level: int) -> list[Demand]:
    """What keeps the controller at `level` playing."""
    weights = [demand(leg.slot.weight, True) for leg in route[: level + 1] if leg.slot.weight]
    return weights + [it for leg in route[:level] for it in to_stay(leg)]


def to_stay(leg: RouteStep) -> list[Demand]:
    """What keeps a leg's state from being left."""
    exits = leg.node.controller.states[leg.state].transitions
    return [demand(it.condition, False) for it in exits if not it.condition.fixed_value]


def to_settle(route: tuple[RouteStep, ...], level: int, state: int) -> list[Demand]:
    """What would be good on arriving in a state: to stay, and that the next controller does not run off."""
    if state != route[level].state:
        return []
    wishes = to_stay(route[level])
    for inner in route[level + 1 : level + 2]:
        first = inner.node.controller.states[inner.node.controller.initial]
        wishes += (demand(it.condition, False) for it in first.transitions if it.target != inner.state)
    return wishes


_hops: weakref.WeakKeyDictionary[ControllerNode, dict[int, dict[int, int]]] = weakref.WeakKeyDictionary()


def _hops_to(node: ControllerNode, goal: int) -> dict[int, int]:
    """For each state that leads to `goal`, the fewest transitions that it takes."""
    if goal in (known := _hops.setdefault(node, {})):
        return known[goal]
    hops, pending = {goal: 0}, [goal]
    predecessors = defaultdict[int, set[int]](set)
    for at, state in enumerate(node.controller.states):
        for transition in state.transitions:
            predecessors[transition.target].add(at)
    for later in pending:
        pending += (found := [at for at in predecessors[later] if at not in hops])
        hops |= dict.fromkeys(found, hops[later] + 1)
    return known.setdefault(goal, hops)


def _waypoint(target: StateTarget, route: tuple[RouteStep, ...], level: int) -> int:
    return target.left if target.left is not None and level == len(route) - 1 else route[level].state


def useful_exits(target: StateTarget, route: tuple[RouteStep, ...], level: int, state: int) -> list[int]:
    """Most direct first."""
    node, goal = route[level].node, _waypoint(target, route, level)
    hops = {target.state: 0} if state == goal else _hops_to(node, goal)
    exits = node.controller.states[state].transitions
    return sorted(
        (at for at, it in enumerate(exits) if it.target in hops), key=lambda at: hops[exits[at].target]
    )


def distance_to(target: StateTarget, route: tuple[RouteStep, ...], situation: tuple[int, ...]) -> int:
    level, is_playing = level_of(route, situation)
    total = 0 if is_playing else 1
    for at, leg in enumerate(route[level:], level):
        state = situation[at] if at < len(situation) else leg.node.controller.initial
        total += _hops_to(leg.node, _waypoint(target, route, at)).get(state, len(leg.node.slots)) + 1
    return total
