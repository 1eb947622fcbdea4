"""A scene that plays. The window, the command line, exports and scripts all get their frames here."""

import functools
import math
import os
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..language import tr
from ..model.behaviour import Behaviour
from ..model.clip import Clip
from ..model.entity import Reference
from ..model.space import ORIGIN
from ..molang import compile_expression, to_python
from ..molang.evaluation import input_name
from ..molang.names import is_foreign
from ..molang.rules import NEWEST, OPEN, Rules
from ..scene.pins import Formula, Pins, PinValue
from ..scene.spec import ActorSpec, CommandKey, ItemKey, SceneSpec, Trial
from ..scene.steps import INSTANT, last_step_to, last_whole_step
from .actor import Actor
from .client.layers import Mixer
from .client.nodes import ClipNode
from .client.program import Program
from .events import ActorId, Event
from .frame import Frame
from .inputs.camera import Viewpoint
from .inputs.controls import Control, controls_of
from .inputs.discovery import Inputs
from .interim import steps_to_take_again
from .linking import OWN, SERVER, LinkedActor, Linker, Part, Programs, ProgramSource, parts_of
from .particles.survey import Survey, survey
from .plan import Plan
from .posing import build_frame
from .replay import Replay
from .server.happenings import ServerEvent
from .server.reach import NoCommands
from .server.syntax import parse_command

LATEST = 1e12
"""Seconds. Much later, one step could not be told from the next."""
FURTHEST = 1e6
"""Blocks from the subject."""


def build(project: ProgramSource, spec: SceneSpec) -> "Preview":
    """The only way to a preview. Raises `SubjectError`, and `OpenError` for an image that cannot be had."""
    plan = Plan(Linker(project.tried(spec.trials)), spec)
    return Preview(_Playing(Replay(plan)), spec.subject.name)


def preview_of(
    program: Program, like: ActorSpec | None = None, seed: int = 0, server: bool = True
) -> "Preview":
    """Play a program that no project would link, alone, with the clip and the pins of an actor."""
    actor = ActorSpec(animation=like.animation, pins=like.pins) if like else ActorSpec()
    return build(_OneProgram(program), SceneSpec((actor,), seed, server=server))


class _OneProgram(NamedTuple):
    program: Program
    command_source: NoCommands = NoCommands()

    def tried(self, trials: tuple[Trial, ...]) -> "_OneProgram":
        return self

    def equipment(self, table: Reference, seed: int, values: Mapping[str, float]) -> dict[str, str]:
        return {}

    def programs(self, actor: ActorSpec) -> Programs:
        return {OWN: self.program}

    def as_played(self, actor: ActorSpec) -> ActorSpec:
        return actor

    def animations(self, actor: ActorSpec) -> Sequence[str]:
        return ()


class _Playing:
    """What the previews of one scene's actors share. An edit replaces its replay."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self._opening: tuple[Plan, Mapping[ActorId, Actor]] | None = None

    def spawned(self, name: ActorId) -> Actor:
        """An actor as its spawn has left it, with what its equipment table gave."""
        replay, opening = self.replay, self._opening
        if opening is None or opening[0] is not replay.plan:
            opening = self._opening = replay.plan, replay.fork().world_before(1).leads
        return opening[1][name]


class Preview:
    """A preview plays a scene and addresses one actor of it, at first the subject.

    A frame is a pure function of the files, the description and the time.
    """

    def __init__(self, playing: _Playing, name: ActorId) -> None:
        self._playing, self.name = playing, name
        self.mixer = Mixer()
        """Mutes clips in the poses of this actor. A fork starts without it."""
        self.viewpoint: Viewpoint | None = None
        """What the camera queries answer. It reaches the frame being shown, and never a kept step."""

    def fork(self) -> "Preview":
        """An independent preview of the same description, which knows what this one has replayed."""
        twin = Preview(_Playing(self.replay.fork()), self.name)
        twin.viewpoint = self.viewpoint
        return twin

    def of_actor(self, name: ActorId) -> "Preview":
        """The same scene, addressed to another actor. An edit through either shows in both."""
        other = Preview(self._playing, self.spec.actor(name).name)
        other.viewpoint = self.viewpoint
        return other

    # What is playing

    @property
    def spec(self) -> SceneSpec:
        return self.plan.spec

    @spec.setter
    def spec(self, spec: SceneSpec) -> None:
        """Only what the change can have touched is replayed. Raises `SubjectError` and `OpenError`."""
        if spec != self.spec:
            self._playing.replay = self.replay.of_plan(self.plan.changed(spec))

    @property
    def actor(self) -> ActorSpec:
        return self.spec.actor(self.name)

    @property
    def replay(self) -> Replay:
        return self._playing.replay

    @property
    def plan(self) -> Plan:
        """Another one after every edit, so it tells whether a result is out of date."""
        return self._playing.replay.plan

    @property
    def parts(self) -> list[Part]:
        """The actor's own program, then those of its holder, its attachables and its behaviour pack."""
        return parts_of(self._outfits())

    @property
    def programs(self) -> list[Program]:
        """Those of `parts` that are seen and heard, which leaves the behaviour pack's out."""
        return [it.program for it in self.parts if it.key != SERVER]

    @property
    def program(self) -> Program:
        return self.plan.outfits[self.name][0].own.program

    @property
    def inputs(self) -> Inputs:
        """Those of the outfit that it starts in."""
        return self.plan.outfits[self.name][0].own.inputs

    @property
    def behaviour(self) -> Behaviour | None:
        """The actor's, or that of an attachable's holder, whether or not the server is on."""
        return self.program.entity_facts.behaviour

    @property
    def animations(self) -> Sequence[str]:
        """The names of those that could play alone."""
        return self.plan.linker.source.animations(self.actor)

    @property
    def clip(self) -> Clip | None:
        """The clip that plays alone, if one does. It comes after those of its base pose."""
        slots = self.program.slots if self.actor.animation is not None else ()
        return slots[-1].node.clip if slots and isinstance(slots[-1].node, ClipNode) else None

    @property
    def is_effect(self) -> bool:
        cues = self.plan.outfits[self.name][0].own.cues
        return bool(cues and cues.subject)

    @property
    def effect_seconds(self) -> float | None:
        """When an effect that is the subject is over. None if it goes on."""
        return _survey_of(self.plan).seconds if self.is_effect else None

    @property
    def has_open_names(self) -> bool:
        """Whether names that the game lacks, such as `time` and `ysm.x`, can be pinned."""
        return not self.program.entity.id or any(map(is_foreign, self.inputs.by_name))

    @property
    def rules(self) -> Rules:
        """For the names and the Molang that a user types."""
        return OPEN if self.has_open_names else NEWEST

    def controls(self) -> Sequence[Control]:
        """Every input worth offering to a user, in any of its outfits, with the control that fits it.

        What the server gives an input at the start is its idle value.
        """
        found = {it.name: it for linked in reversed(self._outfits()) for it in controls_of(linked.own.inputs)}
        given = self._playing.spawned(self.name).entity.steady if self.behaviour else {}
        for name in given.keys() & found.keys():
            if isinstance(value := given[name], float):
                found[name] = replace(found[name], idle=to_python(value))
        return list(found.values())

    def _outfits(self) -> list[LinkedActor]:
        """The one that it spawns in, then those that its item keys give it."""
        plan, outfits = self.plan, self.plan.outfits[self.name]
        if self.behaviour and "minecraft:equipment" in self.behaviour.components:
            actor = self._playing.spawned(self.name)
            outfits = [plan.linked(replace(self.actor, outfit=actor.outfit), actor.calls), *outfits]
        return list(dict.fromkeys(outfits))

    # Edits

    @property
    def pins(self) -> Pins:
        """With a model's placeholders. They are immutable, so an earlier value can be assigned back."""
        return self.plan.pins[self.name]

    @pins.setter
    def pins(self, pins: Pins) -> None:
        self.spec = self.spec.changed(self.name, pins=pins)

    def set(self, name: str, value: float | str, at: float | None = None) -> None:
        """Pin a query or variable for the whole run, or from `at` seconds until its next key."""
        if not isinstance(value, str) and not math.isfinite(value):
            raise ValueError(tr("{name} must be a finite number, not {value}", name=name, value=value))
        self._pin(name, value if isinstance(value, str) else float(value), at)

    def set_expression(self, name: str, expression: str, at: float | None = None) -> None:
        """Like `set`, with Molang that is evaluated in every step. Raises `MolangError`."""
        compile_expression(expression, self.rules)
        self._pin(name, Formula(expression), at)

    def unset(self, name: str, at: float | None = None) -> None:
        """Give a name back to the simulation: for the whole run, or from `at` until its next key."""
        self._pin(name, None, at)

    def equip(self, item: str | None, slot: str = "main_hand", at: float | None = None) -> None:
        """Hold or wear an item for the whole run, or from `at` seconds. None empties the slot."""
        actor = self.actor
        outfit = actor.outfit.with_item(slot, item)
        if at is None:
            keys = tuple(key for key in actor.item_keys if key.slot != slot)
            if item is None and self.behaviour and "minecraft:equipment" in self.behaviour.components:
                keys += (ItemKey(0.0, slot, None),)  # With no key, its equipment table would fill the slot.
            self.spec = self.spec.changed(self.name, outfit=outfit, item_keys=keys)
        else:
            others = (key for key in actor.item_keys if key.slot != slot or abs(key.time - at) > INSTANT)
            self.spec = self.spec.changed(self.name, item_keys=(*others, ItemKey(_seconds(at), slot, item)))

    def command(self, text: str, at: float = 0.0) -> None:
        """Run a command as this actor at `at` seconds. The slash is optional. Raises `CommandError`."""
        parse_command(text)
        key = CommandKey(_seconds(at), text.strip())
        self.spec = self.spec.changed(self.name, commands=(*self.actor.commands, key))

    def add(
        self,
        subject: str,
        name: str,
        position: Sequence[float] = ORIGIN,
        yaw: float = 0.0,
        role: str | None = None,
        *,
        kind: str = "",
        animation: str | None = None,
        texture: str | os.PathLike[str] | None = None,
    ) -> "Preview":
        """Put another actor into the scene, and return a preview that addresses it."""
        x, y, z = map(float, position)
        if not all(abs(number) <= FURTHEST for number in (x, y, z, yaw)):
            raise ValueError(tr("a position and a yaw must be numbers within {most:g}", most=FURTHEST))
        image = None if texture is None else Path(texture)
        added = ActorSpec(
            subject, kind, animation, image, name=name, position=(x, y, z), yaw=float(yaw), role=role
        )
        self.spec = self.spec.with_actor(added)
        return self.of_actor(name)

    def carried_on_as(self, tried: "Preview", time: float) -> "Preview":
        """An interim preview of a fork's trials, which reaches `time` without a replay from the start.

        It has this run's past, and the fork's files from shortly before `time`. So it differs from the
        fork where the trials would have changed something earlier that still shows.
        """
        look_back = steps_to_take_again(self.plan, tried.plan)
        replay = self.replay.carried_over(tried.plan, last_step_to(_seconds(time)) - look_back)
        twin = Preview(_Playing(replay or tried.replay), self.name)
        twin.viewpoint, twin.mixer = self.viewpoint, self.mixer
        return twin

    def _pin(self, name: str, value: PinValue, at: float | None) -> None:
        key, pins = input_name(name, self.rules), self.pins
        pins = pins.held(key, value) if at is None else pins.keyed(key, _seconds(at), value)
        if key not in pins and key in self.plan.outfits[self.name][0].placeholders:
            pins = pins.keyed(key, INSTANT, None)  # With no key at all, the placeholder would come back.
        self.pins = pins

    # Time

    def frame(self, time: float) -> Frame:
        """The frame `time` seconds after the scene began."""
        replay, time = self._playing.replay, _seconds(time)
        world, stepped = replay.reach(time, self.viewpoint)
        if self.mixer.is_active:
            mixed = {it.id: self.mixer.applied(stepped.layers[it.id]) for it in world.group(self.name)}
            stepped = replace(stepped, layers={**stepped.layers, **mixed})
        frame = build_frame(world.actors, stepped, time, self.name)
        if not replay.plan.has_effects:
            return frame
        find = functools.partial(replay.sprites, time, world.copy(), lambda: frame)
        reach = (lambda: _survey_of(replay.plan).reach) if self.is_effect else None
        return replace(frame, find_particles=functools.cache(find), effect_reach=reach)

    def catch_up(self, time: float, most_steps: int) -> bool:
        """Do one slice of the replay that `frame(time)` needs. True once that call would be quick."""
        return self.replay.catch_up(_seconds(time), most_steps, with_particles=True)

    def events(self, start: float, end: float) -> list[Event]:
        """Every actor's transitions, scripts, sounds, particles and commands, from `start` to `end`."""
        steps = self.replay.steps(last_step_to(_seconds(start)), last_whole_step(_seconds(end)))
        return [event for _, stepped in steps for event in stepped.events]

    def server_events(self, start: float, end: float) -> list[ServerEvent]:
        """All that the server did from `start` to `end`, each with its cause."""
        steps = self.replay.steps(last_step_to(_seconds(start)), last_whole_step(_seconds(end)))
        return [event for _, stepped in steps for event in stepped.server_events]


_surveys: weakref.WeakKeyDictionary[Plan, Survey] = weakref.WeakKeyDictionary()


def _survey_of(plan: Plan) -> Survey:
    if plan not in _surveys:
        _surveys[plan] = survey(plan)
    return _surveys[plan]


def _seconds(time: float) -> float:
    if not 0 <= time <= LATEST:
        raise ValueError(
            tr("a time must be 0 or more seconds, and at most {most:g}, not {time}", most=LATEST, time=time)
        )
    return float(time)
