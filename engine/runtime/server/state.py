"""What the server knows of one entity. Its values are replaced on change, so a copy shares them."""

import functools
import math
import re
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from ...model.action import Command
from ...model.behaviour import LOOK_NUMBERS, Behaviour, Component, box_of, health_of, scale_of
from ...model.clip import TICKS_PER_SECOND
from ...model.space import Vec3
from ...molang import Expression
from ...scene.spec import ActorSpec
from .happenings import Happened, ServerEvent

PLAYER = "minecraft:player"
NEVER = math.inf
NOTHING: Mapping[Any, Any] = MappingProxyType({})

USUAL_REACH = 0.8
"""Blocks between two collision boxes."""

MINECART_LIFT = 0.35
"""Blocks above the ground at which the game keeps a minecart's position, from which its seat counts."""

FLAG_QUERIES = {
    f"minecraft:{name}": f"query.{name}"
    for name in (
        *("is_saddled", "is_sheared", "is_chested", "is_baby", "is_tamed", "is_ignited", "is_stunned"),
        *("is_illager_captain", "is_shaking", "is_pregnant", "is_stackable", "out_of_control"),
        *("can_climb", "can_fly", "can_power_jump"),
    )
} | {
    "minecraft:is_charged": "query.is_powered",
    "minecraft:fire_immune": "query.is_fire_immune",
    "minecraft:angry": "query.is_angry",
    "minecraft:transformation": "query.is_transforming",
}
"""The query that is 1 while a component is present."""

COMPONENT_BEHIND = {
    **{query: name for name, query in FLAG_QUERIES.items()},
    **LOOK_NUMBERS,
    "context.dye": "minecraft:color",
    "context.second_dye": "minecraft:color2",
    "query.model_scale": "minecraft:scale",
    "query.has_any_family": "minecraft:type_family",
    "query.health": "minecraft:health",
    "query.max_health": "minecraft:health",
    "query.swelling_dir": "minecraft:explode",
}
MELEE_GOALS = tuple(
    f"minecraft:behavior.{it}"
    for it in ("melee_attack", "melee_box_attack", "delayed_attack", "stomp_attack")
)

PropertyValue = bool | int | float | str
Given = Mapping[str, float | Expression]
"""By input. An expression is simulated in every step."""


def ticks(seconds: float) -> int:
    """Rounded up, and at least one."""
    return max(math.ceil(seconds * TICKS_PER_SECOND - 1e-4), 1)


class Timer(NamedTuple):
    """A timer counts the ticks until a component acts, as `minecraft:ageable` does."""

    component: Component
    start: int
    end: int


class GoalStep(NamedTuple):
    """A goal's step is one thing that it does at a tick: swing, hit, shoot, summon, send or charge."""

    tick: int
    kind: str
    part: Component
    """The object that describes it."""
    number: int = 0
    """Its place among several that are summoned together."""


class GoalRun(NamedTuple):
    """A goal run is one run of a `minecraft:behavior` component, planned when it starts."""

    component: Component
    start: int
    end: int
    queries: tuple[str, ...] = ()
    """They are 1 while it runs."""
    steps: tuple[GoalStep, ...] = ()
    cooldown: float = 0
    """Ticks from its end until it can start again."""
    cause: ServerEvent | None = None

    @property
    def hits(self) -> list[int]:
        """The ticks at which it strikes or shoots."""
        return [it.tick for it in self.steps if it.kind in ("hit", "shoot")]


class Seat(NamedTuple):
    """A seat is where one rider goes."""

    position: Vec3
    """In blocks along the mount's model axes, with its scale."""
    part: Component | None = None


class Shake(NamedTuple):
    """A shake is what `camerashake` asks of the camera, between two ticks."""

    start: int
    end: int
    intensity: float
    kind: str
    """positional or rotational."""


class ServerState(NamedTuple):
    """A server state is what the behaviour pack has made of one entity so far."""

    components: Mapping[str, Component] = NOTHING
    groups: tuple[str, ...] = ()
    """The active ones, oldest first."""
    properties: Mapping[str, PropertyValue] = NOTHING
    scores: Mapping[str, int] = NOTHING
    tags: tuple[str, ...] = ()
    health: float = 20.0
    timers: Mapping[str, Timer] = NOTHING
    goals: Mapping[str, GoalRun] = NOTHING
    """Both are by the name of their component."""
    shake: Shake | None = None
    causes: Mapping[str, ServerEvent] = NOTHING
    """The last change of each component, group, property, score and tag, by its name."""

    @property
    def scale(self) -> float:
        return scale_of(self.components)

    @property
    def box(self) -> tuple[float, float]:
        """The width and height of its collision box in blocks, with its scale."""
        width, height = box_of(self.components.get("minecraft:collision_box"))
        return width * self.scale, height * self.scale

    @property
    def max_health(self) -> float:
        return health_of(self.components.get("minecraft:health"))[1]

    @property
    def reach(self) -> float | None:
        """How far beyond its box it can strike. None without a melee goal."""
        goals = (self.components[name] for name in MELEE_GOALS if name in self.components)
        return max(map(self.reach_of, goals), default=None)

    def reach_of(self, goal: Component) -> float:
        """A `reach_multiplier` counts widths from its middle."""
        width = self.box[0]
        by_width = width * goal.number("reach_multiplier") - width / 2
        return goal.number("horizontal_reach", max(by_width, USUAL_REACH))

    def seats(self, rider_count: int = 1, rideable: Component | None = None) -> list[Seat]:
        """Those that hold for so many riders, in the order in which they are taken."""
        rideable, scale = self.components.get("minecraft:rideable", rideable), self.scale
        family = self.components.get("minecraft:type_family")
        lift = MINECART_LIFT if family and "minecart" in family.texts("family") else 0.0
        seats = []
        for part in rideable.parts("seats") if rideable else ():
            if part.number("min_rider_count") <= rider_count <= (part.number("max_rider_count") or math.inf):
                left, up, ahead = part.vector("position")
                seats.append(Seat((0.0 - left * scale, up * scale + lift, 0.0 - ahead * scale), part))
        return seats

    def cause_of(self, input: str) -> ServerEvent | None:
        """The event that gave an input its value. None if it never came from the server."""
        name, _, arguments = input.partition("(")
        if name in ("query.property", "query.scoreboard"):
            return self.causes.get(re.sub(r"^'|'\)$", "", arguments))
        running = (goal.cause for goal in self.goals.values() if name in goal.queries)
        return next(running, None) or self.causes.get(COMPONENT_BEHIND.get(name, ""))

    def to_dict(self) -> dict[str, Any]:
        return {
            "groups": list(self.groups),
            "properties": dict(self.properties),
            "scores": dict(self.scores),
            "tags": list(self.tags),
        }


class QueuedChange(NamedTuple):
    """A queued change is what an event has decided, until its entity next ticks."""

    kind: Happened
    """GROUP_ADDED, GROUP_REMOVED or PROPERTY."""
    name: str
    source: Any
    cause: ServerEvent | None
    value: PropertyValue | None = None


class Flight(NamedTuple):
    """A flight is where a projectile was at a tick, and how far it moves until the next."""

    tick: int
    position: Vec3
    velocity: Vec3
    shooter: str


class ServerEntity:
    """A server entity is an actor as the server sees it: its state, and what it is in the middle of."""

    def __init__(self, spec: ActorSpec, identifier: str, behaviour: Behaviour | None, is_live: bool) -> None:
        self.spec, self.identifier, self.behaviour = spec, identifier, behaviour
        self.is_live = is_live
        """False where it only spawns: with the server off, and for a clip that plays alone."""
        self.state = ServerState()
        self.has_spawned = False
        self.born = 0.0
        """The time of the run at which it spawned."""
        self.summoned_by: ServerEvent | None = None
        """None for an actor of the description."""
        self.name_tag = ""
        """The name that `summon` gave it."""
        self.changes: tuple[QueuedChange, ...] = ()
        self.commands: tuple[tuple[Command, ServerEvent], ...] = ()
        """Both wait for its next tick."""
        self.ready: Mapping[object, float] = NOTHING
        self.sensors_ready: Mapping[Component, int] = NOTHING
        """The tick from which a goal, a spell or a subsensor can act again."""

        self.mount: str | None = None
        self.riders: tuple[str, ...] = ()
        self.target: str | None = None
        self.related: tuple[str, ...] = ()
        """All of those, whom `->` can read."""
        self.flight: Flight | None = None
        self.expires = NEVER
        """The tick at which a summoned actor is taken away."""
        self.calm_until = 0
        """The tick until which it ignores its target."""
        self.had_target = self.was_hurt = self.was_dead = False
        self.was_near: bool | None = None
        """None until its target has been inside the inner range of its sensor, or outside the outer one."""
        self.swung = self.hurt = self.died = -NEVER
        """The ticks of its last swing, of its last red flash, and of its death."""

        self.wake: float = 0
        self.seen_version = -1
        self.seen_pins: Mapping[str, float] = NOTHING
        """Its timers, sensors and goals are passed over until `wake`, unless the scene or a pin changes."""
        self.steady: Given = NOTHING
        self.given: Given = NOTHING
        """What its client is told: what holds until the scene changes, and that with swings and flashes."""
        self.moves_until = -NEVER
        """The time until which `given`, or its place, changes between ticks."""
        self.hidden: Mapping[str, float] = NOTHING
        """What only the server's Molang reads: scores, and properties that are not synced."""

    def copy(self) -> "ServerEntity":
        twin = ServerEntity.__new__(ServerEntity)
        twin.__dict__ = self.__dict__.copy()
        return twin

    def carry_on_as(self, behaviour: Behaviour) -> None:
        """Takes the components of another version of its file. Running timers and goals end as planned."""
        assert self.behaviour is not None
        new, state = dict(_counterparts(self.behaviour, behaviour)), self.state
        self.behaviour = behaviour
        self.state = state._replace(
            components={name: new[it] for name, it in state.components.items() if it in new},
            groups=tuple(it for it in state.groups if it in behaviour.groups),
            properties={name: it for name, it in state.properties.items() if name in behaviour.properties},
        )
        self.ready = {
            new.get(it, it) if isinstance(it, Component) else it: at for it, at in self.ready.items()
        }
        self.sensors_ready = {new.get(it, it): at for it, at in self.sensors_ready.items()}

    def seats_in_use(self) -> list[Seat]:
        """Those that its riders take. A role needs no saddle, so the seats of an inactive group will do."""
        if not self.riders:
            return []
        spare = self.behaviour and next(self.behaviour.all_components("minecraft:rideable"), None)
        return self.state.seats(len(self.riders), spare) or self.state.seats(1, spare)

    @property
    def families(self) -> list[str]:
        """Without a behaviour, it is a mob of its own name's family."""
        if family := self.state.components.get("minecraft:type_family"):
            return family.texts("family")
        name = self.identifier.rpartition(":")[2]
        return [name] if self.identifier == PLAYER else [] if self.behaviour else [name, "mob"]

    @property
    def is_dead(self) -> bool:
        return self.died >= 0


def _counterparts(old: Behaviour, new: Behaviour) -> Iterator[tuple[Component, Component]]:
    """Each component, and each object inside one, with that in the same place of another version."""
    by_place = {it.source.path: it for own in new.all_components() for it in own.walk()}
    parts = (it for own in old.all_components() for it in own.walk())
    return ((it, by_place[it.source.path]) for it in parts if it.source.path in by_place)


@functools.lru_cache(maxsize=4096)
def namespaced(identifier: str) -> str:
    """An entity's or an item's identifier in full and in lower case, without an item's data value."""
    name = re.sub(r":\d+$", "", identifier.lower())
    return name if ":" in name else f"minecraft:{name}"
