"""From an actor's description to its programs and their inputs, which every world of a scene shares."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Protocol

from ..model.action import Command, Particle
from ..model.entity import Reference
from ..molang import compile_expression
from ..scene.pins import Pins
from ..scene.spec import ActorSpec, Trial
from .client.nodes import ClipNode, ControllerNode
from .client.program import Program
from .events import ActorId
from .inputs.discovery import Inputs
from .inputs.placeholders import read_placeholders
from .inputs.schedule import SharedInputs
from .particles.cues import EffectCues
from .server.calls import CallLinker, Calls, stop_expressions
from .server.filter_inputs import add_server_inputs
from .server.reach import CommandSource, commands_reached
from .server.syntax import Plain

OWN, HOLDER, SERVER = "", "holder", "server"
"""The keys of an actor's programs. An attachable that is worn has its slot for a key."""

Programs = dict[str, Program]
"""By key, with the actor's own first."""


class ProgramSource(Protocol):
    """A program source looks up and links what a description names. A project is one."""

    @property
    def command_source(self) -> CommandSource: ...

    def tried(self, trials: tuple[Trial, ...]) -> "ProgramSource":
        """The same source with these trials over its files, and no others."""
        ...

    def equipment(self, table: Reference, seed: int, values: Mapping[str, float]) -> dict[str, str]:
        """By slot, the items that an equipment table gives."""
        ...

    def programs(self, actor: ActorSpec) -> Programs:
        """Raises `SubjectError` and `OpenError`."""
        ...

    def as_played(self, actor: ActorSpec) -> ActorSpec:
        """With the keys that the platform makes of its commands and pins."""
        ...

    def animations(self, actor: ActorSpec) -> Sequence[str]:
        """The names that the actor's `animation` can have."""
        ...


class Part(NamedTuple):
    """A part is one program of an actor, with the inputs and effects that were found in it."""

    key: str
    program: Program
    inputs: Inputs
    cues: EffectCues | None
    caller: CallLinker | None = None
    """The one that commands act on has it, once there are any."""
    shared: SharedInputs | None = None
    """What it takes from the actor's own program in every step. That one has None."""

    def id_in(self, actor: ActorId) -> ActorId:
        return f"{actor}/{self.key}" if self.key else actor


class LinkedActor:
    """A linked actor holds the parts of one actor in one outfit."""

    def __init__(self, programs: Programs, calls: Calls, caller: CallLinker | None, has_server: bool) -> None:
        called = HOLDER if HOLDER in programs else OWN
        self.own, *others = (
            _part(key, it, calls, caller if key == called else None) for key, it in programs.items()
        )
        inputs, behaviour = self.own.inputs, self.own.program.entity_facts.behaviour
        if behaviour and has_server:
            add_server_inputs(inputs, behaviour)
        if behaviour and behaviour.baby_scale is not None:
            inputs.add(inputs.read_by([compile_expression("query.is_baby").facts]))
        shared = [it._replace(shared=SharedInputs(it.inputs, self.own.inputs)) for it in others]
        self.parts = (self.own, *shared)

    @cached_property
    def placeholders(self) -> Pins:
        """The pins that a model's file asks for."""
        program = self.own.program
        if program.entity.id or not (geometry := program.geometry).placeholders:
            return Pins()
        return read_placeholders(geometry.placeholders, geometry.placeholder_values).pins_for(self.own.inputs)


def parts_of(outfits: Iterable[LinkedActor]) -> list[Part]:
    """Each program of some outfits once, with the actor's own first."""
    found: dict[tuple[str, str], Part] = {}
    for part in (part for linked in outfits for part in linked.parts):
        found.setdefault((part.key, part.program.entity.id), part)
    return list(found.values())


class Linker:
    """A linker links each actor once for each outfit, so twenty of a kind cost one link."""

    def __init__(self, source: ProgramSource) -> None:
        self.source = source
        self._programs: dict[Hashable, Programs] = {}
        self._linked: dict[Hashable, LinkedActor] = {}
        self._first: dict[Hashable, Program] = {}
        self._callers: dict[Hashable, CallLinker] = {}
        self._commands: dict[Hashable, tuple[Command, ...]] = {}
        self._reached: dict[Hashable, list[tuple[Command, Plain]]] = {}

    def with_trials(self, trials: tuple[Trial, ...]) -> "Linker":
        """It knows where the same commands lead, since no trial changes a function."""
        twin = Linker(self.source.tried(trials))
        twin._reached = self._reached.copy()
        return twin

    def programs(self, actor: ActorSpec) -> Programs:
        """A program keeps its nodes in every outfit, so that what is playing can play on.

        Raises `SubjectError` and `OpenError`.
        """
        if (dressed := _dressed(actor)) not in self._programs:
            programs = self.source.programs(actor)
            for key, program in programs.items():
                first = self._first.setdefault((dressed[0], key, program.entity.id), program)
                kept = {
                    name: getattr(first, name) for name in ("slots", "clips", "controllers", "appearance")
                }
                programs[key] = program if first is program else replace(program, **kept)
            self._programs[dressed] = programs
        return self._programs[dressed]

    def link(self, actor: ActorSpec, calls: Calls, has_server: bool) -> LinkedActor:
        """With all that `calls` play, and with the inputs of its behaviour if that runs."""
        dressed = _dressed(actor)
        if (key := (dressed, calls, has_server)) not in self._linked:
            programs = self.programs(actor)
            if calls and dressed[0] not in self._callers:
                loaded = self.source.command_source.animation_names
                self._callers[dressed[0]] = CallLinker(programs.get(HOLDER, programs[OWN]), loaded)
            self._linked[key] = LinkedActor(
                programs, calls, self._callers[dressed[0]] if calls else None, has_server
            )
        return self._linked[key]

    def commands_of(self, actor: ActorSpec) -> tuple[Command, ...]:
        """Those of its behaviour's events, controllers and timelines."""
        programs = self.programs(actor)
        if (who := _dressed(actor)[0]) not in self._commands:
            behaviour, server = programs[OWN].entity_facts.behaviour, programs.get(SERVER)
            played = (it for _, it in (server.actions() if server else ()) if isinstance(it, Command))
            self._commands[who] = (*(behaviour.commands() if behaviour else ()), *played)
        return self._commands[who]

    def reached(
        self, commands: tuple[Command, ...], entity: str | None, runs_them: bool
    ) -> list[tuple[Command, Plain]]:
        """`commands_reached`, which every edit of a scene asks for again."""
        if (key := (commands, entity, runs_them)) not in self._reached:
            self._reached[key] = list(
                commands_reached(commands, self.source.command_source, entity, runs_them)
            )
        return self._reached[key]

    def program_of(self, node: ClipNode | ControllerNode) -> Program | None:
        """The client that plays a node, among all that have been linked, summoned actors included."""
        programs = (it.program for own in list(self._linked.values()) for it in own.parts if it.key != SERVER)
        return next((it for it in programs if node in it.clips or node in it.controllers), None)


def _dressed(actor: ActorSpec) -> tuple[Hashable, Hashable]:
    """Who it is, and what it holds and wears."""
    outfit = actor.outfit
    who = *actor.who, actor.animation, actor.texture, outfit.skin, outfit.slim, outfit.holder, outfit.slot
    return (who, actor.base_pose, outfit.changes), frozenset(outfit.items.items())


def _part(key: str, program: Program, calls: Calls, caller: CallLinker | None) -> Part:
    program = caller.extended(program, calls) if caller else program
    inputs = Inputs(program)
    if caller:
        inputs.add(inputs.read_by(it.facts for it in stop_expressions(calls)))
    if key == SERVER or not _names_effects(program):
        return Part(key, program, inputs, None, caller)
    cues = EffectCues(program)
    cues.add_inputs(inputs)
    return Part(key, program, inputs, cues if cues.by_action else None, caller)


def _names_effects(program: Program) -> bool:
    """An entity declares its effects. A model has only its keys and states."""
    if program.entity.id or program.entity.particle_effects:
        return bool(program.entity.particle_effects)
    return any(isinstance(action, Particle) for _, action in program.actions())
