"""Playing a list of slots, and the state machines that switch between such lists."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...model.controller import Polyline, State
from ...molang import Scope, Text
from ...molang.values import single
from ...scene.steps import INSTANT
from ..events import FORCED_EXIT, Transitioned
from .clip_player import ClipPlayer, ExitTest, Tick
from .layers import Branch, ControllerLayer, node_key
from .nodes import ALL_FINISHED, ANIM_TIME, ANY_FINISHED, STATE_TIME, ClipNode, ControllerNode, Slot

MOST_FADING = 4
"""States that one controller fades out at once. Beyond it the faintest is dropped."""
MOST_FADING_IN_ALL = 256
"""In one step. Fades inside fades multiply, so beyond it they are cut short."""

ExtendedNodes = Mapping[ControllerNode, ControllerNode]
"""For the controllers that `playanimation` has extended: those that take their places."""


class Playlist:
    """A playlist plays the slots of `scripts.animate`, or those of one visit to a state."""

    __slots__ = ("_weights", "players", "playing", "slots")

    def __init__(self, slots: tuple[Slot, ...]) -> None:
        self.set_slots(slots)
        self.players: dict[int, ClipPlayer | ControllerPlayer] = {}
        """By slot, from the step in which its weight was first not 0."""
        self.playing: list[int] | None = None
        """The slots whose weight was not 0 in the last step. None before the first."""

    def set_slots(self, slots: tuple[Slot, ...]) -> None:
        self.slots, self._weights = slots, [it.weight and it.weight.run for it in slots]

    def copy(self) -> "Playlist":
        twin = Playlist.__new__(Playlist)
        twin.slots, twin._weights = self.slots, self._weights
        twin.players, twin.playing = {}, self.playing
        for place, player in self.players.items():
            twin.players[place] = player.copy()
        return twin

    def relink(self, slots: tuple[Slot, ...], extended: ExtendedNodes) -> None:
        """Plays on with the nodes of another link of its entity. What has no counterpart starts again."""
        players, before, self.players = self.players, self.slots, {}
        self.set_slots(slots)
        for place, player in players.items():
            if place < len(slots) and node_key(node := slots[place].node) == node_key(before[place].node):
                if isinstance(player, ClipPlayer) and isinstance(node, ClipNode):
                    player.node, self.players[place] = node, player
                elif isinstance(player, ControllerPlayer) and isinstance(node, ControllerNode):
                    player.relink(extended.get(player.node, node), extended)
                    self.players[place] = player
        self.playing = self.playing and [it for it in self.playing if it in self.players]

    def advance(self, tick: Tick, weight: float) -> None:
        scope, players = tick.scope, self.players
        self.playing = playing = []
        for place, own_weight in enumerate(self._weights):
            if factor := 1.0 if own_weight is None else own_weight(scope):
                if (player := players.get(place)) is None:
                    node = self.slots[place].node
                    player = ClipPlayer(node) if isinstance(node, ClipNode) else ControllerPlayer(node)
                    players[place] = player
                playing.append(place)
                player.advance(tick, weight * factor)

    def all_finished(self) -> bool:
        """An entry at weight 0 is unfinished."""
        playing = self.playing or ()
        return len(playing) == len(self.slots) and all(self.players[it].all_finished() for it in playing)

    def any_finished(self) -> bool:
        return any(self.players[place].any_finished() for place in self.playing or ())

    def clip_time(self) -> float:
        """The clock of the last clip that played. The game leaves it behind for the transitions to read."""
        players = (self.players[place] for place in reversed(self.playing or ()))
        return next((it.time for it in players if isinstance(it, ClipPlayer)), 0.0)

    def controllers(self) -> Iterator["ControllerPlayer"]:
        """Every controller that has started, with those inside its current state."""
        for place in sorted(self.players):
            if isinstance(player := self.players[place], ControllerPlayer):
                yield player
                yield from player.visit.playlist.controllers()


@dataclass(slots=True)
class Visit:
    """A visit is one stay in a state, in which its clips and controllers start afresh."""

    state: int
    playlist: Playlist
    entered: float
    """On the controller's own clock."""
    cause: Transitioned | None = None
    """None for the state that the controller started in."""

    def copy(self) -> "Visit":
        return Visit(self.state, self.playlist.copy(), self.entered, self.cause)


class Fade(NamedTuple):
    """A fade is the mix that was showing when the current state was entered, on its way out."""

    mix: tuple[tuple[Visit, float], ...]
    curve: Polyline
    shortest_path: bool


class ControllerPlayer:
    """A controller player is the state machine of one use of a controller."""

    __slots__ = ("clock", "fade", "node", "started", "visit")

    def __init__(self, node: ControllerNode, visit: Visit | None = None) -> None:
        self.node = node
        self.clock = 0.0
        """Seconds for which its weight has not been 0."""
        self.started: float | None = None
        """The time of the run at which it first played."""
        self.visit = visit or self._new_visit(node.controller.initial)
        self.fade: Fade | None = None

    def copy(self) -> "ControllerPlayer":
        twin = ControllerPlayer(self.node, self.visit.copy())
        twin.clock, twin.started = self.clock, self.started
        if self.fade:
            twin.fade = self.fade._replace(mix=tuple((visit.copy(), share) for visit, share in self.fade.mix))
        return twin

    def relink(self, node: ControllerNode, extended: ExtendedNodes) -> None:
        """Plays on as another link of its controller. If a state that shows has gone, it starts again."""
        visits = self.visit, *(visit for visit, _ in (self.fade.mix if self.fade else ()))
        old, new = ({at: it.name for at, it in enumerate(own.controller.states)} for own in (self.node, node))
        self.node = node
        if all(old[it.state] == new.get(it.state) for it in visits):
            for visit in visits:
                visit.playlist.relink(node.slots[visit.state], extended)
        else:
            self.visit, self.fade = self._new_visit(node.controller.initial), None

    @property
    def state(self) -> State:
        return self.node.controller.states[self.visit.state]

    @property
    def since(self) -> float:
        """The time of the run at which its state was entered."""
        return self.visit.cause.time if self.visit.cause else self.started or 0.0

    def all_finished(self) -> bool:
        return self.visit.playlist.all_finished()

    def any_finished(self) -> bool:
        return self.visit.playlist.any_finished()

    def advance(self, tick: Tick, weight: float) -> None:
        """Test the transitions, take at most one, then play."""
        values, read = tick.scope.values, self.node.state_queries
        outer = {name: values[name] for name in read if name in values} if read else ()
        if self.started is not None:
            self.clock += tick.elapsed
        else:
            self.started = tick.time
            tick.perform(self.state.on_entry, self.node, self.state)
        forced = self._forced_state(tick.scope) if self.node.forcing_pin in tick.scope.pinned else None
        state = self.node.controller.states[self.visit.state]
        if state.transitions or forced is not None or tick.exit_tests is not None:
            self._try_transitions(tick, state, forced)
        if self.fade:
            tick.fading += len(self.fade.mix)
            if tick.fading > MOST_FADING_IN_ALL:
                self.fade = None
        elif not (self.visit.playlist.slots or tick.open_layers or self.state.variables):
            values.update(outer)  # Most states of a server's controllers play nothing.
            return

        branches: list[Branch] = []
        tick.state_depth += 1
        for visit, share in self._mix() if self.fade else ((self.visit, 1.0),):
            if tick.open_layers:
                branches.append(Branch(visit.state, self.clock - visit.entered, share, layers := []))
                tick.open_layers.append(layers)
            is_plain = not (read or self.node.controller.states[visit.state].variables)
            shadowed = None if is_plain else self._step_inside(visit, tick.scope)
            visit.playlist.advance(tick, weight)
            if shadowed:
                _restore(shadowed, tick.scope)
            if tick.open_layers:
                tick.open_layers.pop()
        tick.state_depth -= 1
        if tick.open_layers:
            shortest_path = self.fade is not None and self.fade.shortest_path
            tick.open_layers[-1].append(ControllerLayer(self.node, branches, shortest_path))
        if outer:
            values.update(outer)

    def _new_visit(self, state: int, cause: Transitioned | None = None) -> Visit:
        return Visit(state, Playlist(self.node.slots[state]), self.clock, cause)

    def _forced_state(self, scope: Scope) -> int | None:
        if isinstance(name := scope.values[self.node.forcing_pin], Text):
            return next(
                (at for at, it in enumerate(self.node.controller.states) if it.name == name.text), None
            )
        return None

    def _try_transitions(self, tick: Tick, state: State, forced: int | None) -> None:
        visit, transitions, taken = self.visit, state.transitions, None
        # A state with no exits is only here to be looked at, and its variables must draw no random number.
        scope = tick.scope if transitions else tick.scope.copy()
        shadowed = self._step_inside(visit, scope) if state.variables or self.node.state_queries else {}
        if self.node.tests_clip_time:
            shadowed[ANIM_TIME] = scope.values[ANIM_TIME]
            scope.supply(ANIM_TIME, single(visit.playlist.clip_time()))
        seen = None if tick.exit_tests is None else scope.copy()
        if forced is None:
            for place, transition in enumerate(transitions):
                if transition.condition.run(scope):
                    taken = Transitioned(
                        tick.time, tick.actor, self.node, visit.state, place, transition.target
                    )
                    break
        elif forced != visit.state:
            taken = Transitioned(tick.time, tick.actor, self.node, visit.state, FORCED_EXIT, forced)
        if shadowed:
            _restore(shadowed, scope)
        if tick.exit_tests is not None and seen is not None:
            test = ExitTest(
                tick.actor, self.node, visit.state, seen, self.since, visit.cause, taken, forced is not None
            )
            tick.exit_tests.append(test)
        if taken:
            tick.events.append(taken)
            self._go_to(taken, tick)

    def _go_to(self, taken: Transitioned, tick: Tick) -> None:
        """The blend belongs to the state that is left."""
        left = self.state
        tick.perform(left.on_exit, self.node, left)
        mix = [(visit, share) for visit, share in self._mix() if share]
        if len(mix) > MOST_FADING:
            mix.remove(min(mix, key=lambda part: abs(part[1])))
        if left.fade and (total := sum(share for _, share in mix)):
            rescaled = tuple((visit, share / total) for visit, share in mix)
            self.fade = Fade(rescaled, left.fade, left.fades_by_shortest_path)
        else:
            self.fade = None
        self.visit = self._new_visit(taken.entered, taken)
        if STATE_TIME in self.node.state_queries:
            tick.scope.supply(STATE_TIME, 0.0)
        tick.perform(self.state.on_entry, self.node, self.state)

    def _mix(self) -> list[tuple[Visit, float]]:
        """The visits that show, with their shares: the current one last. Ends a fade that is over."""
        seconds = self.clock - self.visit.entered
        if self.fade and seconds >= self.fade.curve.xs[-1] - INSTANT:
            self.fade = None
        if not self.fade:
            return [(self.visit, 1.0)]
        outgoing = self.fade.curve.at(seconds)
        return [*((visit, share * outgoing) for visit, share in self.fade.mix), (self.visit, 1 - outgoing)]

    def _step_inside(self, visit: Visit, scope: Scope) -> dict[str, float | None]:
        """Show a state's queries and variables to Molang. Returns the variables that they hide."""
        values, read = scope.values, self.node.state_queries
        if STATE_TIME in read:
            scope.supply(STATE_TIME, single(self.clock - visit.entered))
        if ALL_FINISHED in read:
            scope.supply(ALL_FINISHED, float(visit.playlist.all_finished()))
        if ANY_FINISHED in read:
            scope.supply(ANY_FINISHED, float(visit.playlist.any_finished()))
        shadowed = {}
        for name, source, remap in self.node.controller.states[visit.state].variables:
            value = source.run(scope)
            shadowed[name] = values.get(name)
            scope.supply(name, single(remap.at(value) if remap else value))
        return shadowed


def as_if_entered(node: ControllerNode, state: int, scope: Scope) -> Scope:
    """A copy of `scope` as a state that has only just begun would see it."""
    player, seen = ControllerPlayer(node), scope.copy()
    player._step_inside(player._new_visit(state), seen)
    return seen


def _restore(shadowed: dict[str, float | None], scope: Scope) -> None:
    for name, value in shadowed.items():
        if value is None:
            scope.values.pop(name, None)
        else:
            scope.values[name] = value
