"""One server tick in progress: the scene that it works on, its log, its budgets and its dice."""

import random
from collections.abc import Iterable, Mapping
from typing import Protocol

from ...diagnostics import Code, Source
from ...language import tr
from ...model.clip import TICKS_PER_SECOND
from ...molang import to_python
from ...scene.spec import ActorSpec, Outfit
from ..actor import Actor
from ..events import ActorId, Event
from ..plan import Plan
from .calls import Call
from .happenings import LONGEST_CHAIN, Happened, ServerEvent
from .state import NOTHING, ServerEntity

MOST_EVENTS, MOST_COMMANDS = 256, 10_000
"""In one tick, for the whole scene."""
DEEPEST_CALL = 32
"""Events that trigger each other, and functions that call each other."""

ENDLESS_CHAIN = Code(
    "endless-chain",
    "warning",
    "{name} sets itself off again and again in one tick, and was cut off",
    "guard the loop with a filter or a selector",
)


class ServerScene:
    """This holds what the server knows of the scene as a whole, beside its entities."""

    def __init__(self) -> None:
        self.version = 0
        """It goes up with every change. While it stands, nothing needs to be worked out again."""
        self.published = self.ticked = -1
        """The versions at which queries were last answered, and `tick.json` was last run."""
        self.unsettled_until = -1
        """The tick until which nothing is passed over, because a pin has changed."""
        self.scores: Mapping[str, Mapping[str, int]] = NOTHING
        """Those of names that are no entity."""
        self.game_modes: Mapping[ActorId | None, str] = NOTHING
        """Of the players whom a command has given one. None is the player who stands in."""
        self.summoned = 0

    def copy(self) -> "ServerScene":
        twin = ServerScene.__new__(ServerScene)
        twin.__dict__ = self.__dict__.copy()
        return twin


class ServedWorld(Protocol):
    """This is what the server needs of a world."""

    plan: Plan
    server: ServerScene
    actors: dict[ActorId, Actor]
    leads: dict[ActorId, Actor]

    def dress(self, name: ActorId, outfit: Outfit, call: Call | None = None) -> None: ...
    def add(self, spec: ActorSpec) -> Actor: ...
    def remove(self, name: ActorId) -> None: ...
    def root_of(self, name: ActorId) -> Actor: ...


class ServerTick:
    """A server tick carries what every part of the server needs while one tick is worked out."""

    def __init__(self, world: ServedWorld, number: int, events: list[Event]) -> None:
        self.world, self.number, self.time = world, number, number / TICKS_PER_SECOND
        self.events = events
        self.log: list[ServerEvent] = []
        self.events_left, self.commands_left = MOST_EVENTS, MOST_COMMANDS
        self.spawning: Actor | None = None
        """The actor whose spawn event is being decided."""
        self.damage: tuple[str, bool] | None = None
        """While a hurt is being decided: its cause, and whether it is fatal."""
        self._dice: dict[ActorId, random.Random] = {}
        self._cut_off = False

    def touch(self) -> None:
        """Note that something has changed, so that sensors, goals and queries are worked out again."""
        self.world.server.version += 1

    def note(
        self,
        actor: Actor,
        kind: Happened,
        name: str,
        source: Source | None = None,
        cause: ServerEvent | None = None,
        value: object = None,
        is_logged: bool = True,
    ) -> ServerEvent:
        """One that is not logged is only seen as the cause of others."""
        if cause and cause.depth >= LONGEST_CHAIN:
            cause = ServerEvent(
                cause.time, cause.actor, cause.kind, cause.name, cause.source, None, cause.value
            )
        event = ServerEvent(
            self.time, actor.id, kind, name, source, cause, value, cause.depth + 1 if cause else 0
        )
        if is_logged:
            self.log.append(event)
        return event

    def cut_off(self, actor: Actor, name: str, source: Source | None, cause: ServerEvent | None) -> None:
        """Name a loop that has used up its budget, once in a tick."""
        if not self._cut_off:
            self._cut_off = True
            self.note(actor, Happened.FAILED, name, source, cause, tr("it loops, and was cut off"))
            if source:
                actor.client.scope.problems.report(ENDLESS_CHAIN, source, name=name)

    def dice(self, actor: Actor) -> random.Random:
        """From the seed, the actor and the tick alone, so that no other actor changes what it draws."""
        self.touch()
        if actor.id not in self._dice:
            self._dice[actor.id] = random.Random(ascii((self.world.plan.seed, actor.id, self.number)))
        return self._dice[actor.id]

    def draw(self, actor: Actor, span: tuple[float, float]) -> float:
        return span[0] if span[0] == span[1] else self.dice(actor).uniform(*span)

    def is_usual_spawn(self, actor: Actor) -> bool:
        """With seed 0, an actor of the description spawns as its usual self, and draws nothing."""
        return self.spawning is actor and self.world.plan.seed == 0 and actor.entity.summoned_by is None

    def named(self, name: ActorId | None) -> Actor | None:
        return self.world.leads.get(name or "")

    def target_of(self, actor: Actor) -> Actor | None:
        target = self.named(actor.entity.target)
        is_lost = target is None or target.entity.is_dead or self.number < actor.entity.calm_until
        return None if is_lost else target

    def has_target(self, actor: Actor) -> bool:
        return bool(pinned_or(actor, "query.has_target", self.target_of(actor) is not None))


def pinned_or(actor: Actor, name: str, value: bool | float | str) -> bool | float | str:
    """A pin beats what the server knows."""
    scope = actor.client.scope
    return to_python(scope.values[name]) if name in scope.pinned else value


def set_ready(entity: ServerEntity, key: object, tick: float) -> None:
    entity.ready = {**entity.ready, key: tick}


def without(mapping: Mapping, keys: Iterable[object]) -> dict:
    gone = set(keys)
    return {key: value for key, value in mapping.items() if key not in gone}
