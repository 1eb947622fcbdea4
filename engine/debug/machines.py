"""Every controller of a preview, and the way to each through the states that play it."""

from typing import NamedTuple

from ..runtime.actor import Actor
from ..runtime.controller_player import ControllerPlayer
from ..runtime.nodes import ControllerNode, Slot
from ..runtime.program import Program, Relation

_MOST_ROUTES = 4


class Leg(NamedTuple):
    """One controller on the way down, with the state that it must be in."""

    place: int
    """Of its slot, in the list that plays it."""
    slot: Slot
    node: ControllerNode
    state: int


class Machine(NamedTuple):
    node: ControllerNode
    program: Program
    companion: int | None
    """None for the subject's own."""
    relation: Relation | None

    def actor_in(self, subject: Actor) -> Actor:
        return subject if self.companion is None else subject.companions[self.companion]

    def routes(self, state: int) -> list[tuple[Leg, ...]]:
        """From `scripts.animate` down to one of its states, shortest first."""
        found: list[tuple[Leg, ...]] = []
        uses: dict[ControllerNode, int] = {}
        pending: list[tuple[tuple[Leg, ...], tuple[Slot, ...]]] = [((), self.program.slots)]
        for above, slots in pending:
            for place, slot in enumerate(slots):
                if not isinstance(node := slot.node, ControllerNode) or uses.get(node, 0) >= _MOST_ROUTES:
                    continue
                uses[node] = uses.get(node, 0) + 1
                if node is self.node:
                    found.append((*above, Leg(place, slot, node, state)))
                else:
                    pending += (
                        ((*above, Leg(place, slot, node, at)), it) for at, it in enumerate(node.slots)
                    )
        return found


def machines_of(program: Program) -> list[Machine]:
    """The subject's, then those of its holder, its attachables and its behaviour pack."""
    found = [Machine(node, program, None, None) for node in program.controllers]
    for index, (relation, own) in enumerate(program.companions):
        found += (Machine(node, own, index, relation) for node in own.controllers)
    return found


def players_along(route: tuple[Leg, ...], actor: Actor) -> list[ControllerPlayer]:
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


def situation_of(route: tuple[Leg, ...], actor: Actor) -> tuple[int, ...]:
    """The states of `players_along`."""
    return tuple(player.visit.state for player in players_along(route, actor))


def level_of(route: tuple[Leg, ...], situation: tuple[int, ...]) -> tuple[int, bool]:
    """The leg to work on, and whether its controller is playing."""
    last = len(situation) - 1
    if situation and (len(situation) == len(route) or situation[last] != route[last].state):
        return last, True
    return len(situation), False
