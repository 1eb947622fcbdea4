"""Everything about one entity that changes as it plays, and the order of a step."""

from typing import NamedTuple

from ..molang import Scope
from .controller_player import Playlist
from .events import Event
from .inputs.schedule import Schedule, Setting
from .layers import Layer
from .program import Program
from .tick import Tick


class Moment(NamedTuple):
    """When a step happens."""

    step: int
    time: float
    elapsed: float
    """How far clocks move. Only a clip without state may be moved by more than `delta_time`."""
    delta_time: float


class Stepped(NamedTuple):
    time: float
    events: list[Event]
    layers: list[Layer]
    """Empty unless they were asked for."""


class Actor:
    __slots__ = ("playlist", "program", "scope", "setting", "step")

    def __init__(self, program: Program, scope: Scope, playlist: Playlist | None = None) -> None:
        self.program = program
        self.scope = scope
        self.playlist = playlist or Playlist(program.slots)
        self.setting: Setting | None = None
        """The pins that are in force."""
        self.step = -1
        """The last one taken."""

    def copy(self) -> "Actor":
        twin = Actor(self.program, self.scope.copy(), self.playlist.copy())
        twin.setting, twin.step = self.setting, self.step
        return twin

    def advance(self, moment: Moment, schedule: Schedule, seed: int, records: bool = False) -> Stepped:
        """One frame of the game, short of posing. `records` asks for the layers that a pose needs."""
        program, scope = self.program, self.scope
        scope.begin_step(seed, moment.step)
        self.setting = schedule.refresh(scope, self.setting, moment.time, moment.delta_time)
        if self.step < 0:
            for script in program.entity.initialize:
                script.run(scope)
        for script in program.entity.pre_animation:
            script.run(scope)
        tick = Tick(scope, moment.time, moment.elapsed, program.geometry, records or program.needs_pose)
        self.playlist.advance(tick, 1.0)
        self.step = moment.step
        return Stepped(moment.time, tick.events, tick.open_layers[0] if records else [])

    def states(self) -> dict[str, str]:
        """Controller identifier -> current state."""
        return {player.node.controller.id: player.state.name for player in self.playlist.controllers()}
