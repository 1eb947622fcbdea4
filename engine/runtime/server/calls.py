"""What commands ask of a client: clips that play over its own, particles and sounds."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from ...model.action import Particle, Sound
from ...model.clip import Clip, Cue
from ...model.controller import Controller, Play, Polyline, State, Transition
from ...model.entity import Entity, Reference
from ...molang import Expression, compile_expression
from ..client.controller_player import ControllerPlayer, ExtendedNodes, Playlist, Visit
from ..client.layers import node_key
from ..client.nodes import ClipNode, ControllerNode, Slot
from ..client.program import Program, link
from .syntax import Plain, number_in

RUNTIME_CONTROLLER = "__runtime_controller"
CALLING_VERBS = ("playanimation", "particle", "playsound")

_USUAL_STOP = "query.any_animation_finished"
_MOST_CONTROLLERS = 256


class Call(NamedTuple):
    """A call is the part of a command that must be linked before the client can obey it."""

    verb: str
    name: str
    stop: str = ""

    @classmethod
    def of(cls, command: Plain) -> "Call":
        if command.verb != "playanimation":
            return cls(command.verb, command.words[0].lower())
        return cls(command.verb, command.words[0].lower(), "".join(command.words[3:4]).strip() or _USUAL_STOP)


Calls = tuple[Call, ...]


class _CalledState(NamedTuple):
    node: ClipNode | ControllerNode
    next_state: str
    blend: float
    stop: str


class CallLinker:
    """This links the calls on one client, each once, so that their nodes are the same in every outfit."""

    def __init__(self, program: Program, loaded: Mapping[str, str]) -> None:
        """`loaded` has the identifier of every clip and controller, by its lower case."""
        self._program, self._loaded = program, loaded
        self._linked: dict[str, Program | None] = {}
        self._effects: dict[Call, ClipNode] = {}
        self._controllers: dict[object, ControllerNode] = {}

    def extended(self, program: Program, calls: Calls) -> Program:
        """The program with all that some calls play, so that their inputs and effects are found."""
        clips, controllers, entity = list(program.clips), list(program.controllers), program.entity
        particles, sounds = dict(entity.particle_effects), dict(entity.sound_effects)
        for call in calls:
            if call.verb != "playanimation":
                clips.append(self.effect(call))
                declared = particles if call.verb == "particle" else sounds
                declared[call.name] = Reference(call.name, entity.source)
            elif played := self._played(call.name):
                clips += played.clips
                controllers += played.controllers
        return replace(
            program,
            entity=replace(entity, particle_effects=particles, sound_effects=sounds),
            clips=tuple(dict.fromkeys(clips)),
            controllers=tuple(dict.fromkeys(controllers)),
        )

    def effect(self, call: Call) -> ClipNode:
        """A clip whose only key is the particle or the sound. It is fired, and never played."""
        if call not in self._effects:
            at = self._program.entity.source
            action = Particle(call.name, at, bound=False) if call.verb == "particle" else Sound(call.name, at)
            name = f"/{call.verb} {call.name}"
            self._effects[call] = ClipNode(name, Clip(name, at, 0.0, cues=(Cue(0.0, action),)))
        return self._effects[call]

    def animation(self, name: str) -> ClipNode | ControllerNode | None:
        """By a short name of the entity's, or any loaded identifier."""
        played = self._played(name.lower())
        return played.slots[0].node if played else None

    def controller(
        self, name: str, called: Mapping[str, _CalledState], own: ControllerNode | None
    ) -> ControllerNode:
        """One with a state for each call so far. They follow the states of the entity's `own`, if any."""
        if (key := (name, tuple(called.items()), own)) not in self._controllers:
            source = own.controller.source if own else self._program.entity.source
            states = list(own.controller.states) if own else [State("default", source)]
            slots: list[tuple[Slot, ...]] = list(own.slots) if own else [()]
            names = [it.name.lower() for it in states] + list(called)
            # A next state that does not exist plays nothing.
            missing = list(
                dict.fromkeys(it.next_state for it in called.values() if it.next_state not in names)
            )
            for state, (node, next_state, blend, stop) in called.items():
                exit = Transition((names + missing).index(next_state), compile_expression(stop), source)
                fade = Polyline((0.0, blend), (1.0, 0.0)) if blend > 0 else None
                states.append(State(state, source, (Play(node.name, None, source),), (exit,), fade=fade))
                slots.append((Slot(node, None, source),))
            states += (State(it, source) for it in missing)
            slots += (() for _ in missing)
            controller = Controller(own.controller.id if own else name, source, tuple(states))
            size = 1 + max(sum(slot.node.size for slot in it) for it in slots)
            self._controllers[key] = ControllerNode(name, name, controller, tuple(slots), size, 1)
        return self._controllers[key]

    def _played(self, name: str) -> Program | None:
        if name not in self._linked:
            entity = self._program.entity
            declared = entity.animations.get(name)
            identifier = self._loaded.get(declared.target.lower() if declared else name)
            # A model's own clips are declared, and are in no pack.
            reference = declared if declared and (identifier or not entity.id) else None
            reference = reference or (identifier and Reference(identifier, entity.source))
            bare = Entity(entity.id, entity.source, animations=entity.animations)
            played = link(bare, self._program.definitions, (name, reference)) if reference else None
            self._linked[name] = played if played and played.slots else None
        return self._linked[name]


def stop_expressions(calls: Iterable[Call]) -> list[Expression]:
    return [compile_expression(it.stop) for it in calls if it.stop]


class CalledControllers:
    """These are the controllers that `playanimation` has added to a client, or has taken over."""

    __slots__ = ("called", "playlist", "taken_over")

    def __init__(self) -> None:
        self.playlist = Playlist(())
        """The added ones, oldest first. They play after the entity's own list."""
        self.called: Mapping[str, Mapping[str, _CalledState]] = {}
        """By controller, and then by state."""
        self.taken_over: Mapping[ControllerNode, ControllerNode] = {}
        """For each extended controller, the entity's own that it stands in for."""

    def copy(self) -> "CalledControllers":
        twin = CalledControllers()
        twin.playlist, twin.called, twin.taken_over = self.playlist.copy(), self.called, self.taken_over
        return twin

    def play(self, command: Plain, linker: CallLinker, own: Playlist) -> str | None:
        """Enter a state that plays the command's animation. Returns the controller, or None if it cannot."""
        state, next_state, blend, _, name = (*command.words, "", "", "", "")[:5]
        name, state = name or RUNTIME_CONTROLLER, state.lower()
        node = linker.animation(state)
        if node is None or (name not in self.called and len(self.called) >= _MOST_CONTROLLERS):
            return None
        added = _CalledState(node, next_state.lower() or "default", number_in(blend), Call.of(command).stop)
        called = {**self.called.get(name, {}), state: added}
        self.called = {**self.called, name: called}
        if player := _player_named(name, own):
            original = self.taken_over.get(player.node, player.node)
            extended = linker.controller(name, called, original)
            self.taken_over = {**self.taken_over, extended: original}
        else:
            original, extended = None, linker.controller(name, called, None)
            slots = self.playlist.slots
            place = next((at for at, it in enumerate(slots) if it.node.name == name), len(slots))
            slot = Slot(extended, None, extended.controller.source)
            self.playlist.set_slots((*slots[:place], slot, *slots[place + 1 :]))
            player = self.playlist.players[place] = ControllerPlayer(extended)
        entered = (len(original.slots) if original else 1) + list(called).index(state)
        player.node, player.fade, player.clock, player.started = extended, None, 0.0, None
        player.visit = Visit(entered, Playlist(extended.slots[entered]), 0.0)
        return name

    def relink(self, linker: CallLinker, program: Program) -> ExtendedNodes:
        """Plays on with another link of the entity. Returns what the entity's own list needs to do so too."""
        self.called = {
            name: {state: it._replace(node=linker.animation(state) or it.node) for state, it in own.items()}
            for name, own in self.called.items()
        }
        own, extended, taken_over = {node_key(it): it for it in program.controllers}, {}, {}
        for old, original in self.taken_over.items():
            if original := own.get(node_key(original)):
                extended[old] = linker.controller(old.name, self.called[old.name], original)
                taken_over[extended[old]] = original
        self.taken_over = taken_over
        added = (
            linker.controller(it.node.name, self.called[it.node.name], None) for it in self.playlist.slots
        )
        self.playlist.relink(tuple(Slot(it, None, it.controller.source) for it in added), extended)
        return extended

    def hand_back(self, own: Playlist) -> None:
        """A controller that has resumed one of its own states is the entity's own again."""
        still = {}
        for player in own.controllers():
            if original := self.taken_over.get(player.node):
                if player.visit.state < len(original.slots) and not player.fade:
                    player.node = original
                else:
                    still[player.node] = original
        self.taken_over = still


def _player_named(name: str, playlist: Playlist) -> ControllerPlayer | None:
    """One of the entity's own controllers, by its identifier or its short name."""

    def is_named(node: ControllerNode) -> bool:
        return name.lower() in (node.name.lower(), node.controller.id.lower())

    for place, slot in enumerate(playlist.slots):
        if isinstance(slot.node, ControllerNode) and is_named(slot.node) and place not in playlist.players:
            playlist.players[place] = ControllerPlayer(slot.node)
    return next((it for it in playlist.controllers() if is_named(it.node)), None)
