"""A scene's description, prepared for stepping."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from ..diagnostics import File, Source
from ..model.action import Command
from ..model.behaviour import Behaviour
from ..molang import Expression
from ..scene.pins import Pins
from ..scene.spec import TARGET, ActorSpec, ItemKey, SceneSpec
from ..scene.steps import INSTANT, STEPS_PER_SERVER_TICK, last_step_to
from .events import ActorId
from .inputs.discovery import Inputs
from .inputs.schedule import Schedule
from .linking import OWN, SERVER, LinkedActor, Linker, Part, parts_of
from .server.calls import CALLING_VERBS, Call, Calls

_TYPED = Source(File("", bytes))
_SUMMONING_VERBS = ("summon", "ride")
_SUMMONING_GOALS = frozenset(
    f"minecraft:behavior.{it}" for it in ("ranged_attack", "fire_at_target", "summon_entity")
)


class Plan:
    """A plan is all that the worlds of one run share. It never changes: an edit makes another.

    Making one raises `SubjectError` and `OpenError`.
    """

    def __init__(
        self, linker: Linker, spec: SceneSpec, watched: Mapping[ActorId, Sequence[Expression]] | None = None
    ) -> None:
        """What `watched` reads is supplied to those actors too, whether or not their files read it."""
        self.linker, self.spec, self.seed = linker, spec, spec.seed
        self._watched = watched or {}
        self._played = {it.name: linker.source.as_played(it) for it in spec.actors}
        has_behaviours = any(self.is_live(it) and self._behaviour(it) for it in spec.actors)
        self.tick_commands = tuple(linker.source.command_source.tick_commands) if has_behaviours else ()
        self.calls = {it.name: self.calls_on(it) for it in spec.actors}
        self.outfits = {
            it.name: [self.linked(own, self.calls[it.name]) for own in _in_each_outfit(it)]
            for it in self._played.values()
        }
        """For each actor, how it starts, and how each of its item keys leaves it."""
        self.pins = {it.name: self.outfits[it.name][0].placeholders | it.pins for it in spec.actors}
        self.item_keys: dict[int, list[tuple[ActorId, ItemKey]]] = {}
        """By the step that they fall in."""
        self.commands: dict[int, list[tuple[ActorId, str]]] = {}
        """By the server tick that they run in."""
        for actor in self._played.values():
            for time, text in actor.commands:
                tick = math.ceil(last_step_to(time) / STEPS_PER_SERVER_TICK)
                self.commands.setdefault(tick, []).append((actor.name, text))
            for key in actor.item_keys:
                self.item_keys.setdefault(last_step_to(key.time), []).append((actor.name, key))
        self.has_ticks = bool(has_behaviours or self.commands) or any(
            it.role or SERVER in linker.programs(it) for it in spec.actors
        )
        """Whether the server has anything to do once the actors have spawned."""
        self._schedules: dict[tuple[ActorId, Inputs], Schedule] = {}

    def changed(self, spec: SceneSpec) -> "Plan":
        has_same_files = spec.trials == self.spec.trials
        return Plan(self.linker if has_same_files else self.linker.with_trials(spec.trials), spec)

    def is_live(self, actor: ActorSpec) -> bool:
        """Whether events and goals change it. A clip that plays alone only takes the look of its spawn."""
        return self.spec.server and actor.animation is None

    def linked(self, actor: ActorSpec, calls: Calls) -> LinkedActor:
        return self.linker.link(actor, calls, self.is_live(actor))

    def calls_on(self, actor: ActorSpec) -> Calls:
        """What the scene's commands can ask of an actor's client, which may be one that is summoned."""
        entity = self.linker.programs(actor)[OWN].entity_facts.owner
        runners = {it.name: it for it in (*self.spec.actors, actor)}
        written = [(own, name == actor.name) for name, it in runners.items() for own in self._commands_of(it)]
        reached = (
            plain
            for commands, is_own in (*written, (self.tick_commands, False))
            if commands
            for _, plain in self.linker.reached(commands, entity, is_own)
        )
        return tuple(sorted({Call.of(it) for it in reached if it.verb in CALLING_VERBS}))

    def slots_chosen(self, actor: ActorId, time: float) -> set[str]:
        """Those that the user has filled or emptied by then."""
        own = [it for it in self.spec.actors if it.name == actor]
        keyed = {key.slot for it in own for key in it.item_keys if key.time <= time + INSTANT}
        return keyed.union(*(it.outfit.items for it in own))

    def schedule(self, actor: ActorId, inputs: Inputs) -> Schedule:
        actor = actor if actor in self.pins else ""  # Summoned actors have no pins, so they share theirs.
        if (schedule := self._schedules.get((actor, inputs))) is None:
            pins = self.pins[actor] | self._played[actor].pins if actor else Pins()
            schedule = Schedule(inputs, pins, self._watched.get(actor, ()))
            self._schedules[actor, inputs] = schedule
        return schedule

    def parts(self, actor: ActorId) -> list[Part]:
        """Each program that the actor has at some time, once, with its own first."""
        return parts_of(self.outfits[actor])

    @cached_property
    def has_effects(self) -> bool:
        return self.can_summon or any(part.cues for actor in self.outfits for part in self.parts(actor))

    @cached_property
    def can_summon(self) -> bool:
        """Whether actors may join, with effects and sounds that are not known yet."""
        written = (self.tick_commands, *(own for it in self.spec.actors for own in self._commands_of(it)))
        if any(
            it.verb in _SUMMONING_VERBS for own in written for _, it in self.linker.reached(own, None, True)
        ):
            return self.spec.server
        live = (self._behaviour(it) for it in self.spec.actors if self.is_live(it))
        components = {name for behaviour in live if behaviour for name in behaviour.components}
        has_target = any(it.role == TARGET or "query.has_target" in it.pins for it in self.spec.actors)
        return "minecraft:addrider" in components or (
            has_target and not components.isdisjoint(_SUMMONING_GOALS)
        )

    @cached_property
    def is_stateless(self) -> bool:
        """Nothing but plain clocks carries over from one step to the next, so any time is one step away."""
        is_plain = not self.has_ticks and all(
            len(own) == len(own[0].parts) == 1 for own in self.outfits.values()
        )
        return is_plain and all(it.inputs.stateless and not it.has_memory for it in self._first_schedules())

    def first_difference(self, other: "Plan") -> float:
        """The earliest time from which a run of `other` cannot be reused; infinity if it all can."""
        if self.linker is not other.linker or self.spec.without_keys() != other.spec.without_keys():
            return 0.0
        if any(own[0] is not other.outfits[name][0] for name, own in self.outfits.items()):
            return 0.0  # A command plays a clip that the other has not linked.
        schedules = zip(self._first_schedules(), other._first_schedules(), strict=True)
        times = [mine.first_difference(theirs) for mine, theirs in schedules]
        for mine, theirs in zip(self._played.values(), other._played.values(), strict=True):
            times += (key.time for key in {*mine.item_keys} ^ {*theirs.item_keys})
            pairs = itertools.zip_longest(mine.commands, theirs.commands)
            times += (key.time for pair in pairs if pair[0] != pair[1] for key in pair if key)
        return min(times, default=math.inf)

    def _behaviour(self, actor: ActorSpec) -> Behaviour | None:
        return self.linker.programs(actor)[OWN].entity_facts.behaviour

    def _commands_of(self, actor: ActorSpec) -> tuple[tuple[Command, ...], ...]:
        """All that it can run: first the user's, and then its behaviour pack's."""
        typed = tuple(Command(text, _TYPED) for text in sorted({key.text for key in actor.commands}))
        return typed, self.linker.commands_of(actor) if self.is_live(actor) else ()

    def _first_schedules(self) -> Iterator[Schedule]:
        return (self.schedule(name, own[0].own.inputs) for name, own in self.outfits.items())


def _in_each_outfit(actor: ActorSpec) -> Iterator[ActorSpec]:
    yield actor
    for key in actor.item_keys:
        yield (actor := replace(actor, outfit=actor.outfit.with_item(key.slot, key.item)))
