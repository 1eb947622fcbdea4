"""All the emitters of one preview, and the order of their step."""

import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from ...language import tr
from ...model.action import Particle
from ...model.effect import Effect, Spawn
from ...molang import Expression
from ..actor import Actor
from ..events import Event, Fired
from ..frame import Frame
from ..nodes import ControllerNode
from ..tick import STEP
from . import limits
from .cues import Cue, Node, Repertoire
from .emitter import Emitter, Request
from .spaces import HALF_TURN, UNTURNED, Place, Scene, Space, walking_speed

Key = tuple[Node | None, Particle]

_BYTES_PER_EMITTER = 2_000


class System:
    def __init__(self, repertoire: Repertoire, seed: int) -> None:
        self.repertoire, self.seed = repertoire, seed
        self.step = -1
        self.walked = 0.0
        """Blocks."""
        self.complete_from = 0.0
        """The first step at which none of the particles that were passed over would be alive."""
        self.groups: dict[Key, list[Emitter]] = {key: [] for key in repertoire.cues}
        """By what started them. No group affects another."""
        self.started: list[tuple[Cue, Emitter]] = []
        """By keys and states, in the last step."""
        self._firings = dict.fromkeys(repertoire.cues, 0)
        self._world = UNTURNED if repertoire.subject else HALF_TURN

    def copy(self) -> "System":
        twin = System.__new__(System)
        groups = {key: [emitter.copy() for emitter in group] for key, group in self.groups.items()}
        vars(twin).update(vars(self), groups=groups, started=[], _firings=self._firings.copy())
        return twin

    def emitters(self) -> Iterator[Emitter]:
        return (emitter for group in self.groups.values() for emitter in group)

    @property
    def nbytes(self) -> int:
        return _BYTES_PER_EMITTER + sum(_BYTES_PER_EMITTER + it.swarm.nbytes for it in self.emitters())

    def advance(
        self, actor: Actor, events: Iterable[Event], pose: Callable[[], Frame], elapsed: float, goal: float
    ) -> None:
        """Follow a step that `actor` has taken. Particles that cannot live to step `goal` may be left out.

        With an infinite `goal`, no particle is made and only the emitters' clocks run.
        """
        self.step += 1
        self.started = []
        self.walked += walking_speed(actor) * elapsed
        scene = Scene(actor, pose, self.walked)
        fired: list[Key] = [
            (it.by, it.action) for it in events if isinstance(it, Fired) and isinstance(it.action, Particle)
        ]
        if self.step == 0 and (subject := self.repertoire.subject):
            fired.append((None, subject.action))
        with np.errstate(all="ignore"):
            for key, group in self.groups.items():
                if group or key in fired:
                    self._advance_group(key, fired.count(key), scene, elapsed, goal)

    def sense(self, actor: Actor) -> None:
        """Let emitters read the actor of their own step again, after it has moved on."""
        actors = (actor, *actor.companions)
        for key, group in self.groups.items():
            for emitter in group:
                emitter.scope.sense(actors[self.repertoire.cues[key].actor].scope, emitter.is_subject)

    def _advance_group(self, key: Key, firings: int, scene: Scene, elapsed: float, goal: float) -> None:
        cue, group = self.repertoire.cues[key], self.groups[key]
        actor = scene.actors[cue.actor]
        has_left = isinstance(key[0], ControllerNode) and (firings or not _is_in_state(actor, *key))
        for _ in range(firings):
            self._fire(key, cue, scene)
        room = limits.MOST_PARTICLES - sum(len(emitter.swarm) for emitter in group)
        for emitter in group:  # it grows, as events start effects
            emitter.scope.sense(actor.scope, emitter.is_subject)
            memory = limits.memory_of(emitter.effect) / STEP if emitter.depth == 0 else math.inf
            is_unseen = goal == math.inf or self.step + memory + 1 < goal
            needs_place = not is_unseen or len(emitter.swarm) or emitter.effect.emitter_events.names()
            if emitter.is_bound and needs_place:
                self._put(emitter, scene.place(cue.actor, cue.action.locator), elapsed)
            elif emitter.is_subject:
                self._put(emitter, Place(scene.feet * [[0], [1], [0]], UNTURNED), elapsed)
            if has_left and emitter.first_step < self.step and (emitter.depth == 0 or emitter.is_bound):
                emitter.scope.begin_step(emitter.seed, -self.step)
                emitter.stop()
            before = len(emitter.swarm)
            due = emitter.advance(self.step, elapsed if emitter.first_step < self.step else 0.0)
            # One step more is posed than emits, for the emitter's own velocity.
            if due and (goal == math.inf or self.step + memory < goal):
                emitter.pass_over(due)
                self.complete_from = max(self.complete_from, self.step + memory)
            elif due:
                has_entity = self.repertoire.subject is None and (emitter.depth == 0 or emitter.is_bound)
                emitter.emit(due, room + before - len(emitter.swarm), scene.box if has_entity else None)
            room += before - len(emitter.swarm)
            if emitter.requests:
                room -= self._grant(emitter, group, actor, room)
        group[:] = [
            it for it in group if len(it.swarm) or it.requests or (it.is_running and not it.is_on_call)
        ]

    def _fire(self, key: Key, cue: Cue, scene: Scene) -> None:
        self._firings[key] = firing = self._firings[key] + 1
        group = self.groups[key]
        if group and group[0].firing <= firing - limits.MOST_FIRINGS:
            group[0].report_limit(limits.MOST_FIRINGS, tr("firings that overlap"), cue.action.source)
            group[:] = [it for it in group if it.firing > firing - limits.MOST_FIRINGS]
        # By the place in the file, so that adding an effect changes no other.
        place = zlib.crc32(repr((cue.action.source.path, cue.actor)).encode("utf-8", "replace"))
        emitter = self._new(cue.effect, hash((self.seed, place, firing)), cue.action.script)
        emitter.firing, emitter.is_bound = firing, cue.action.bound
        emitter.is_subject = cue is self.repertoire.subject
        if not emitter.is_bound:
            self._put(emitter, scene.place(cue.actor, cue.action.locator), 0.0)
        group.append(emitter)
        self.started.append((cue, emitter))

    def _new(self, effect: Effect, seed: int, script: Expression | None) -> Emitter:
        emitter = Emitter(effect, seed % 2**31, script, self.repertoire.definitions.problems)
        emitter.first_step = self.step
        return emitter

    def _put(self, emitter: Emitter, place: Place, elapsed: float) -> None:
        emitter.relocate(Space.of(emitter.effect, place, self._world, emitter.is_bound), elapsed)

    def _grant(self, parent: Emitter, group: list[Emitter], actor: Actor, room: int) -> int:
        """Start what an emitter's events ask for. Returns how many particles that made at once."""
        requests, parent.requests = parent.requests, []
        singles: defaultdict[Spawn, list[Request]] = defaultdict(list)
        for number, request in enumerate(requests):
            if request.spawn.kind.startswith("particle"):
                singles[request.spawn].append(request)
            else:
                self._start_child(parent, group, request, number)
        made = 0
        for number, (spawn, asked) in enumerate(singles.items()):
            target = spawn.effect.target.lower()
            child = next((it for it in group if it.is_on_call and it.effect.id.lower() == target), None)
            if child := child or self._start_child(parent, group, asked[0], len(requests) + number):
                child.scope.sense(actor.scope, False)
                before = len(child.swarm)
                child.emit_on_call(self.step, spawn.script, room - made, asked)
                made += len(child.swarm) - before
        return made

    def _start_child(
        self, parent: Emitter, group: list[Emitter], request: Request, number: int
    ) -> Emitter | None:
        spawn = request.spawn
        if (effect := self.repertoire.definitions.find_effect(spawn.effect.target)) is None:
            return None
        if parent.depth >= limits.DEEPEST_SPAWN:
            return parent.report_limit(
                limits.DEEPEST_SPAWN, tr("effects that start each other"), spawn.effect.source
            )
        if len(group) >= limits.MOST_EMITTERS:
            return parent.report_limit(limits.MOST_EMITTERS, tr("emitters"), spawn.effect.source)
        child = self._new(effect, hash((parent.seed, self.step, number)), spawn.script)
        child.depth, child.firing = parent.depth + 1, parent.firing
        child.is_bound = spawn.kind == "emitter_bound" and parent.is_bound
        child.is_on_call = spawn.kind.startswith("particle")
        if not child.is_bound:
            self._put(child, Place(request.position, self._world), 0.0)
        group.append(child)
        return child


def _is_in_state(actor: Actor, node: Node | None, action: Particle) -> bool:
    """Also false once a state further up has been left, which fires no transition of its own."""
    return any(it.node is node and action in it.state.on_entry for it in actor.playlist.controllers())
