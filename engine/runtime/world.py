"""All that changes as a scene plays, and the order of a step."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..diagnostics import Problems
from ..molang.scope import reference_to
from ..scene.spec import ActorSpec, Outfit
from ..scene.steps import INSTANT, STEPS_PER_SERVER_TICK, Moment, whole_step
from .actor import Actor, Animator
from .client.clip_player import ExitTest, StepLog
from .events import ActorId, Stepped
from .inputs.camera import Viewpoint
from .linking import HOLDER, SERVER, Part
from .particles.system import ParticleSystem
from .plan import Plan
from .posing import answer_pose_queries, build_frame
from .server.answers import move
from .server.calls import Call, Calls
from .server.happenings import ServerEvent
from .server.state import ServerEntity
from .server.tick import ServerScene, ServerTick
from .server.ticking import begin_tick, end_tick


class World:
    """A world is the state of a whole scene between two steps, and the only thing that is snapshotted."""

    __slots__ = ("_asking", "actors", "last_step", "leads", "particles", "plan", "server")
    particles: ParticleSystem | None
    """None where nobody has asked for them. They change no actor, so leaving them out changes nothing."""

    def __init__(self, plan: Plan, with_particles: bool = False) -> None:
        """Nothing has taken a step yet."""
        self.plan, self.last_step = plan, -1
        self.actors: dict[ActorId, Actor] = {}
        """In the order in which they play: a holder comes before what is mounted on it."""
        self.leads: dict[ActorId, Actor] = {}
        """Those of the description, then those that were summoned. Both dicts are replaced on change."""
        self.particles, self.server = None, ServerScene()
        for spec in plan.spec.actors:
            self.add(spec)
        if with_particles:
            self.particles = ParticleSystem(plan.seed, self.actors[plan.spec.subject.name])

    @property
    def nbytes(self) -> int:
        """An estimate of what a copy takes."""
        return sum(it.nbytes for it in self.animators()) + (self.particles.nbytes if self.particles else 0)

    def copy(self, with_particles: bool = False) -> "World":
        twin = World.__new__(World)
        twin.plan, twin.last_step, twin._asking = self.plan, self.last_step, self._asking
        twin.actors = {name: actor.copy() for name, actor in self.actors.items()}
        twin.leads, twin.server = {name: twin.actors[name] for name in self.leads}, self.server.copy()
        twin.particles = self.particles.copy() if with_particles and self.particles else None
        return twin

    def carried_over(self, plan: Plan) -> "World":
        """A copy that plays on with the definitions of a plan that differs only in its trials."""
        twin = self.copy()
        twin.plan = plan
        for name, actor in twin.leads.items():
            calls = tuple(dict.fromkeys((*plan.calls.get(name, ()), *actor.calls)))
            twin._link(replace(actor.entity.spec, outfit=actor.outfit), calls, is_carried_over=True)
            behaviour = actor.client.program.entity_facts.behaviour
            if behaviour and behaviour is not actor.entity.behaviour:
                actor.entity.carry_on_as(behaviour)
                twin.server.version += 1
        return twin

    def step(
        self,
        moment: Moment | None = None,
        records: bool = False,
        goal: float = 0,
        exit_tests: list[ExitTest] | None = None,
    ) -> Stepped:
        """Take the next whole step, or the one of `moment`: items, inputs, servers, clients, particles.

        `records` asks for the layers that poses need. Particles that cannot live to step `goal` are left out.
        `exit_tests` is given every test of a controller's exits.
        """
        moment = moment or whole_step(self.last_step + 1)
        for name, key in self.plan.item_keys.get(moment.step, ()):
            if key.time <= moment.time + INSTANT:
                self.dress(name, self.actors[name].outfit.with_item(key.slot, key.item))

        particles, log = self.particles, StepLog([], exit_tests)
        served = self._serve(moment, log)

        actors = self.actors
        layers, records = {}, records or particles is not None or bool(self._asking)
        for name, actor in actors.items():
            client = actor.client
            if shared := client.part.shared:
                shared.refresh(client.scope, actors[actor.lead].client.scope)
            if actor.holder and client.part.inputs.reads_others:
                client.scope.others = {
                    reference_to(actor.holder): self._seen_of(actors[actor.holder], client)
                }
            elif actor.entity.related and (client.part.inputs.reads_others or client.scope.pinned):
                related = (actors[it] for it in actor.entity.related if it in actors)
                client.scope.others = {reference_to(it.id): self._seen_of(it, it.client) for it in related}
            layers[name] = client.play(moment, log, records)
        for name in self._asking:
            answer_pose_queries(actors[name], self.root_of(name), layers)

        self.last_step, stepped = moment.step, Stepped(moment.time, log.events, layers, served)
        if particles:
            particles.advance(actors, log.events, lambda: build_frame(actors, stepped), moment.elapsed, goal)
        return stepped

    def add(self, spec: ActorSpec) -> Actor:
        """Put an actor into the world. It spawns in the next server tick. Raises `SubjectError`."""
        plan = self.plan
        self._link(spec, plan.calls[spec.name] if spec.name in plan.calls else plan.calls_on(spec))
        actor, root = self.actors[spec.name], self.root_of(spec.name)
        facts = actor.client.program.entity_facts
        actor.entity = ServerEntity(spec, facts.owner, facts.behaviour, plan.is_live(spec))
        root.position, root.yaw = spec.position, spec.yaw
        self.leads = self.leads | {spec.name: actor}
        return actor

    def remove(self, name: ActorId) -> None:
        self.leads = {key: it for key, it in self.leads.items() if key != name}
        self._set_actors(it for it in self.actors.values() if it.lead != name)

    def dress(self, name: ActorId, outfit: Outfit, call: Call | None = None) -> None:
        """Put an actor into an outfit, with the attachables that go with it. What it had on plays on.

        A `call` is one that no scan foresaw, such as a projectile's on its victim.
        """
        actor = self.actors[name]
        self._link(
            replace(actor.entity.spec, outfit=outfit),
            (*actor.calls, call) if call else actor.calls,
        )
        self.server.version += 1

    def _link(self, spec: ActorSpec, calls: Calls, is_carried_over: bool = False) -> None:
        name, outfit, parts = spec.name, spec.outfit, self.plan.linked(spec, calls).parts
        playing = {it.id: it for it in self.animators(name)}
        # A script's change rebuilds the entity, which starts its animations again.
        before = {
            it.key: old
            for it in parts
            if (old := playing.get(it.id_in(name)))
            and old.program.entity.id == it.program.entity.id
            and (is_carried_over or old.program.appearance is it.program.appearance)
        }
        is_subject = name == self.plan.spec.subject.name
        offset = 0 if is_subject else zlib.crc32(name.encode("utf-8", "replace")) << 8
        animators = {
            it.key: self._animator(name, it, offset + at, before.get(it.key)) for at, it in enumerate(parts)
        }
        server = animators.pop(SERVER, None)
        root, *mounted = (
            self.actors.get(it.id) or Actor(it, name, outfit)
            for it in sorted(animators.values(), key=lambda it: it.part.key != HOLDER)
        )
        for actor in (root, *mounted):
            actor.client, actor.outfit = next(it for it in animators.values() if it.id == actor.id), outfit
            actor.server = server if actor.id == name else None
            actor.calls = calls
        for actor in mounted:
            actor.mount_on(root.id)
        # The groups keep their order, which is that of their draws.
        groups = {it.lead: self.group(it.lead) for it in self.actors.values()} | {name: [root, *mounted]}
        self._set_actors(actor for group in groups.values() for actor in group)

    def _set_actors(self, actors: Iterable[Actor]) -> None:
        self.actors = {it.id: it for it in actors}
        self._asking = [it.id for it in self.actors.values() if it.client.inputs.pose_queries]
        """Those that read their own bones, and so are posed in every step."""

    def group(self, lead: ActorId) -> list[Actor]:
        """An actor of the description, with its holder and its attachables."""
        return [actor for actor in self.actors.values() if actor.lead == lead]

    def root_of(self, name: ActorId) -> Actor:
        """The actor that has a place of its own: this one, or the one that it is mounted on."""
        return self.actors[self.actors[name].holder or name]

    def animators(self, lead: ActorId | None = None) -> Iterator[Animator]:
        """Those of one group, or all of them."""
        return (it for own in self.actors.values() if lead in (None, own.lead) for it in own.animators)

    def look_from(self, viewpoint: Viewpoint) -> bool:
        """Answer the camera queries from now on. False if no actor reads any."""
        is_read = False
        for name, actor in self.actors.items():
            if name == actor.lead and (queries := actor.client.inputs.camera_queries):
                root, is_read = self.root_of(name), True
                for query, value in viewpoint.seen_from(root.position, root.yaw).answers(queries).items():
                    actor.client.scope.supply(query, value)
        return is_read

    def silence(self) -> None:
        """Report no problems from now on: for a copy that is stepped to look into it."""
        for animator in self.animators():
            animator.scope.problems = Problems()

    def _animator(self, name: ActorId, part: Part, offset: int, playing: Animator | None) -> Animator:
        first = part.inputs.first_scope() if part.key else self.plan.schedule(name, part.inputs).first_scope()
        if playing is None:
            return Animator(part.id_in(name), part, first, offset)
        playing.carry_on_as(part, first)
        return playing

    def _serve(self, moment: Moment, log: StepLog) -> Sequence[ServerEvent]:
        """Give every input its value for a step: pins first, then the server's answers, then simulations."""
        plan, step = self.plan, moment.step
        for actor in self.actors.values():
            actor.client.scope.begin_step(plan.seed + actor.client.seed_offset, step)
        for actor in self.leads.values():
            actor.pin(plan, moment)
        tick = None
        if step % STEPS_PER_SERVER_TICK == 0 and (step == 0 or (plan.has_ticks and moment.is_whole)):
            begin_tick(tick := ServerTick(self, step // STEPS_PER_SERVER_TICK, log.events))
        for actor in self.leads.values():
            if actor.entity.moves_until >= moment.time:
                move(actor, moment.time)
            actor.simulate(plan, moment)
        if tick is None:
            return ()
        end_tick(tick, moment, log)
        # The server's controllers may have summoned or dressed an actor.
        for actor in self.leads.values():
            if actor.client.setting is None:
                actor.simulate(plan, moment)
        return tick.log

    def _seen_of(self, other: Actor, reader: Animator) -> dict[str, float]:
        """What `->` reads of an actor: its public variables, and the queries that the reader shares."""
        queries = {name: value for name, value in reader.scope.values.items() if name.startswith("query.")}
        values, public = other.client.scope.values, other.client.program.entity.public_variables
        return queries | {name: values[name] for name in public if name in values}
