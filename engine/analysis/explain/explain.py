"""Why a controller is in its state and takes or does not take each exit, at one instant."""

import enum
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...model.controller import Transition
from ...molang import Scope
from ...runtime.actor import Animator
from ...runtime.client.clip_player import ExitTest
from ...runtime.client.controller_player import ControllerPlayer, as_if_entered
from ...runtime.client.layers import controller_layers
from ...runtime.client.nodes import ControllerNode, Slot
from ...runtime.client.program import Program
from ...runtime.events import FORCED_EXIT, ActorId, Transitioned, lead_of
from ...runtime.frame import Frame
from ...runtime.inputs.camera import Viewpoint
from ...runtime.linking import SERVER, Part
from ...runtime.preview import Preview
from ...runtime.replay import Replay
from ...runtime.world import World
from ...scene.steps import STEPS_PER_SECOND, STEPS_PER_SERVER_TICK, last_whole_step, step_ending_at
from .causes import InputCause, input_causes
from .conditions import ConditionPart, quiet_copy, take_apart
from .logic import condition_of, implies

_MOST_ROUTES = 4


class RouteStep(NamedTuple):
    """A route step is one controller on the way down, with the state that it must be in."""

    place: int
    """Of its slot, in the list that plays it."""
    slot: Slot
    node: ControllerNode
    state: int


class ControllerUse(NamedTuple):
    """This is one controller of one program of an actor."""

    node: ControllerNode
    part: Part
    actor: ActorId
    """The actor of the description."""

    @property
    def program(self) -> Program:
        return self.part.program

    def animator_in(self, world: World) -> Animator:
        """While an attachable is not worn, it is one that has not started."""
        own = (it for it in world.animators(self.actor) if it.playlist.slots is self.program.slots)
        return next(own, None) or Animator(
            self.part.id_in(self.actor), self.part, self.part.inputs.first_scope()
        )

    def routes(self, state: int) -> list[tuple[RouteStep, ...]]:
        """From `scripts.animate` down to one of its states, shortest first."""
        found: list[tuple[RouteStep, ...]] = []
        uses: dict[ControllerNode, int] = {}
        pending: list[tuple[tuple[RouteStep, ...], tuple[Slot, ...]]] = [((), self.program.slots)]
        for above, slots in pending:
            for place, slot in enumerate(slots):
                if not isinstance(node := slot.node, ControllerNode) or uses.get(node, 0) >= _MOST_ROUTES:
                    continue
                uses[node] = uses.get(node, 0) + 1
                if node is self.node:
                    found.append((*above, RouteStep(place, slot, node, state)))
                else:
                    pending += (
                        ((*above, RouteStep(place, slot, node, at)), it) for at, it in enumerate(node.slots)
                    )
        return found


def controller_uses(preview: Preview) -> list[ControllerUse]:
    """The addressed actor's, then those of its holder, its attachables and its behaviour pack."""
    return [
        ControllerUse(node, part, preview.name) for part in preview.parts for node in part.program.controllers
    ]


def states_in(frame: Frame, machines: Iterable[ControllerUse]) -> dict[ControllerNode, int]:
    """The current state of each that is playing. Those of a behaviour pack leave no layers, only names."""
    layers = controller_layers(layer for own in frame.group.values() for layer in own.layers)
    states = {layer.node: layer.branches[-1].state for layer in layers}
    for node in (it.node for it in machines if it.part.key == SERVER):
        name = frame.own.server_states.get(node.controller.id)
        states.update((node, at) for at, state in enumerate(node.controller.states) if state.name == name)
    return states


def is_at_rest(node: ControllerNode, state: int | None) -> bool:
    """It is not playing, or it waits in its initial state and plays nothing there."""
    return state is None or (state == node.controller.initial and not node.slots[state])


def players_along(route: tuple[RouteStep, ...], actor: Animator) -> list[ControllerPlayer]:
    """Those that played in the last step, down to the first that is in another state."""
    players, playlist = [], actor.playlist
    for leg in route:
        player = playlist.players.get(leg.place)
        if not isinstance(player, ControllerPlayer) or leg.place not in (playlist.playing or ()):
            break
        players.append(player)
        if player.visit.state != leg.state:
            break
        playlist = player.visit.playlist
    return players


def situation_of(route: tuple[RouteStep, ...], actor: Animator) -> tuple[int, ...]:
    """The states of `players_along`."""
    return tuple(player.visit.state for player in players_along(route, actor))


def level_of(route: tuple[RouteStep, ...], situation: tuple[int, ...]) -> tuple[int, bool]:
    """The leg to work on, and whether its controller is playing."""
    last = len(situation) - 1
    if situation and (len(situation) == len(route) or situation[last] != route[last].state):
        return last, True
    return len(situation), False


class ExitVerdict(enum.Enum):
    """This says whether an exit is taken."""

    WINS = "wins"
    """The first whose condition holds."""
    BLOCKED = "blocked"
    BEATEN = "beaten"
    """Its condition holds, but so does an earlier one."""


class ExplainedExit(NamedTuple):
    """This is one exit of a state, with its condition taken apart."""

    place: int
    transition: Transition
    condition: ConditionPart
    verdict: ExitVerdict
    shadowed_by: int | None
    """An earlier exit that holds whenever this one does, so that this one can never win."""


class StateEntry(NamedTuple):
    """This says when and why a state was entered."""

    time: float
    cause: Transitioned | None
    """None when the controller started in the state."""
    condition: ConditionPart | None
    """As it was then. None without a cause, and when the state was forced."""
    causes: Sequence[InputCause] = ()
    """Of what that condition read from the server."""


class Idle(NamedTuple):
    """This says why a controller is not playing."""

    leg: RouteStep
    weight: ConditionPart | None
    """The weight of `leg`, which is 0. None when `leg` plays, but is in another state."""


class Explanation(NamedTuple):
    """An explanation describes one state at one instant."""

    state: int
    exits: list[ExplainedExit]
    """In order of priority."""
    was_tested: bool
    """The controller tested these in this step. Otherwise they are as if the state had just begun."""
    current: int | None
    """The controller's state after this step; None while it is not playing."""
    entry: StateEntry | None
    """Into `state`, if that is the current one or was until this step."""
    ways_in: list[ExplainedExit]
    """The current state's exits to this one."""
    is_forced: bool
    idle: Idle | None
    causes: Sequence[InputCause]
    """Of what the exits, the ways in and the weight read from the server."""


def explain(preview: Preview, machine: ControllerUse, state: int, time: float) -> Explanation:
    """Replays the step on a copy, so the preview is left as it is."""
    run, node = preview.replay.fork(), machine.node
    if machine.part.key == SERVER:
        ticks = last_whole_step(time) // STEPS_PER_SERVER_TICK
        time = ticks * STEPS_PER_SERVER_TICK / STEPS_PER_SECOND
    world, tests = witnessed(run, preview.name, time, preview.viewpoint)
    actor = machine.animator_in(world)
    test = next((it for it in reversed(tests) if it.node is node), None)
    was_tested = test is not None and test.state == state
    if test and was_tested:
        exits = _exits_of(test)
    else:
        exits = _judged(node.controller.states[state].transitions, as_if_entered(node, state, actor.scope))
    conditions = [it.transition.condition for it in exits]
    if test is None:
        idle = _why_idle(machine, actor)
        weights = [idle.leg.slot.weight] if idle and idle.leg.slot.weight else []
        causes = input_causes(weights + conditions, actor, world.actors[machine.actor])
        return Explanation(state, exits, False, None, None, [], False, idle, causes)

    current = test.taken.entered if test.taken else test.state
    entry = None
    if test.taken and current == state:
        entry = _entry(time, test, machine, world)
    elif was_tested:
        entry = StateEntry(test.since, test.cause, None)
        if test.cause:
            then, earlier = witnessed(run, preview.name, test.since)
            taken = (_entry(test.since, it, machine, then) for it in earlier if it.taken == test.cause)
            entry = next(taken, entry)
    ways_in = [] if was_tested else [it for it in _exits_of(test) if it.transition.target == state]
    conditions += (it.transition.condition for it in ways_in)
    causes = input_causes(conditions, actor, world.actors[machine.actor])
    return Explanation(state, exits, was_tested, current, entry, ways_in, test.is_forced, None, causes)


def _entry(time: float, test: ExitTest, machine: ControllerUse, world: World) -> StateEntry:
    if test.taken is None or (condition := condition_taken(test)) is None:
        return StateEntry(time, test.taken, None)
    written = test.node.controller.states[test.state].transitions[test.taken.exit].condition
    causes = input_causes([written], machine.animator_in(world), world.actors[machine.actor])
    return StateEntry(time, test.taken, condition, causes)


def _exits_of(test: ExitTest) -> list[ExplainedExit]:
    return _judged(test.node.controller.states[test.state].transitions, test.scope)


def condition_taken(test: ExitTest) -> ConditionPart | None:
    if test.taken is None or test.taken.exit == FORCED_EXIT:
        return None
    *earlier, taken = test.node.controller.states[test.state].transitions[: test.taken.exit + 1]
    scope = quiet_copy(test.scope)
    for transition in earlier:
        transition.condition.run(scope)  # for what it assigns and draws
    return take_apart(taken.condition, scope)


def _judged(transitions: tuple[Transition, ...], seen: Scope) -> list[ExplainedExit]:
    scope, exits, is_decided = quiet_copy(seen), [], False
    written = [condition_of(it.condition) for it in transitions]
    for place, transition in enumerate(transitions):
        condition = take_apart(transition.condition, scope)
        holds = bool(transition.condition.run(scope))  # the next one sees what this one assigned and drew
        verdict = ExitVerdict.BLOCKED if not holds else ExitVerdict.BEATEN if is_decided else ExitVerdict.WINS
        is_decided = is_decided or holds
        earlier = (at for at in range(place) if implies(written[place], written[at]))
        exits.append(ExplainedExit(place, transition, condition, verdict, next(earlier, None)))
    return exits


def _why_idle(machine: ControllerUse, actor: Animator) -> Idle | None:
    routes = machine.routes(machine.node.controller.initial)
    if not routes:
        return None
    route = max(routes, key=lambda route: len(situation_of(route, actor)))
    level, is_playing = level_of(route, situation_of(route, actor))
    weight = None if is_playing else route[level].slot.weight
    return Idle(route[level], weight and take_apart(weight, actor.scope))


def quiet_world(replay: Replay, step: int) -> World:
    """A copy from before a step, which reports no problems."""
    world = replay.world_before(step)
    world.silence()
    return world


def witnessed(
    replay: Replay, actor: ActorId, time: float, viewpoint: Viewpoint | None = None
) -> tuple[World, list[ExitTest]]:
    """The world at `time`, and an actor's tests of exits in the step that led there."""
    moment = step_ending_at(time)
    world = quiet_world(replay, moment.step)
    if viewpoint:
        world.look_from(viewpoint)
    world.step(moment, exit_tests=(tests := list[ExitTest]()))
    return world, [it for it in tests if lead_of(it.actor) == actor]
