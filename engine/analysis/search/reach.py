"""Finding events and input keys that lead to a state through the real transitions, or forcing it."""

from typing import NamedTuple

from ...progress import Progress
from ...runtime.preview import Preview
from ...scene.pins import FORCED, Pins
from ...scene.spec import SceneSpec
from ...scene.steps import STEPS_PER_SECOND, last_step_to
from ..explain.explain import (
    quiet_world,
)
from .best_first import Attempt, BestFirstSearch, Obstacle
from .moves import Moves, NewKey, NewKeys, with_keys
from .routes import StateTarget, arrived

MOST_STEPS = 6000
"""Played in one search. Counted rather than timed, so that the answer is the same on every machine."""

_LINGER = 0.25
"""Seconds past the blend at which to look at a state, if it lasts that long."""
_REST = 0.4
"""Seconds more in a state before an arrow out of it is taken."""


class Way(NamedTuple):
    """A way is the keys that lead to a state, and when they do."""

    spec: SceneSpec
    """The scene with `keys`."""
    keys: NewKeys
    entered: float
    time: float
    """When to look: the blend is over, or the state is about to end."""


def find_way(
    preview: Preview, target: StateTarget, time: float, progress: Progress | None = None
) -> Way | Obstacle:
    """From `time` on if it can be, or else from the start of the run. The preview is left as it is.

    What the game gives is only pinned where no event, goal or swing is found that leads there.
    """
    step = last_step_to(time)
    starts = [step + 1, 0] if step else [0]
    moves = Moves(preview.behaviour if preview.plan.is_live(preview.actor) else None)
    obstacles = []
    for first in starts:
        for instead in (moves, None):
            search = BestFirstSearch(preview, MOST_STEPS // len(starts), progress, instead)
            start = Attempt(quiet_world(preview.replay.fork(), first), ())
            for arrival in search.arrivals(start, target):
                if way := _confirmed(preview, target, arrival):
                    return way
            if instead is None or not any(map(instead.stands_in_for, search.wanted_inputs)):
                obstacles.append(search.obstacle(target))
                break
    return obstacles[0]


def find_way_to_arrow(
    preview: Preview, target: StateTarget, time: float, progress: Progress | None = None
) -> Way | Obstacle:
    """Like `find_way`, but it rests in the state that is left, so that the blend starts from its pose."""
    if target.left is not None:
        first = find_way(preview, StateTarget(target.machine, target.left), time, progress)
        if isinstance(first, Way):
            rested = preview.fork()
            rested.spec = first.spec
            then = find_way(rested, target, first.time + _REST, progress)
            if isinstance(then, Way) and then.entered > first.time:
                return then._replace(keys=first.keys + then.keys)
    return find_way(preview, target, time, progress)


def force(preview: Preview, target: StateTarget, time: float) -> Way:
    """Hold the controller in the state from `time` on, and those that play it in theirs."""
    start = last_step_to(time) / STEPS_PER_SECOND
    routes = target.machine.routes(target.state)
    keys = tuple(
        NewKey(FORCED + leg.node.controller.id, start, leg.node.controller.states[leg.state].name)
        for leg in (routes[0] if routes else ())
    )
    forced = preview.fork()
    forced.spec = with_keys(preview.spec, preview.name, keys)
    # Forcing cannot start a controller whose weight is 0, but an input may.
    way = find_way(forced, target._replace(left=None), start)
    if isinstance(way, Way):
        return way._replace(keys=keys + way.keys)
    return Way(forced.spec, keys, start, start)


def released(pins: Pins) -> Pins:
    return Pins({name: keys for name, keys in pins.items() if not name.startswith(FORCED)})


def _confirmed(preview: Preview, target: StateTarget, arrival: Attempt) -> Way | None:
    """Play the keys as the window will."""
    replay, routes = preview.fork(), target.machine.routes(target.state)
    replay.spec = spec = arrival.world.plan.spec
    first, way = arrival.world.last_step, None
    for world, stepped in replay.replay.steps(first, first + 2 * STEPS_PER_SECOND):
        player = next(filter(None, (arrived(target, route, world) for route in routes)), None)
        if player is None:
            break
        way = Way(spec, arrival.keys, player.since, stepped.time)
        if not player.fade and stepped.time >= player.since + _LINGER:
            break
    return way
