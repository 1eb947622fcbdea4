"""Everything about one entity or attachable that changes as it plays."""

from ..model.space import ORIGIN, Vec3
from ..molang import Scope
from ..molang.scope import reference_to
from ..scene.spec import ActorSpec, Outfit
from ..scene.steps import Moment
from .client.clip_player import StepLog, Tick
from .client.controller_player import Playlist
from .client.layers import Layer
from .client.program import Program
from .events import ActorId
from .inputs.discovery import OWNING_ENTITY, Inputs
from .inputs.schedule import Answered, Setting
from .linking import Part
from .plan import Plan
from .server.calls import CalledControllers, Calls
from .server.state import ServerEntity, ServerState
from .server.syntax import Plain

_BYTES_PER_VALUE, _BYTES_PER_PLAYER = 70, 250
_NO_ENTITY = ServerEntity(ActorSpec(), "", None, is_live=False)


class Animator:
    """An animator runs one program's scripts, controllers and clips, among its own variables."""

    __slots__ = (
        "answered",
        "called",
        "has_started",
        "id",
        "part",
        "playlist",
        "scope",
        "seed_offset",
        "setting",
    )

    def __init__(self, id: ActorId, part: Part, scope: Scope, seed_offset: int = 0) -> None:
        self.id, self.part, self.scope = id, part, scope
        self.seed_offset = seed_offset
        """Added to the scene's seed, so that no two animators draw the same numbers."""
        self.playlist = Playlist(part.program.slots)
        self.setting: Setting | None = None
        """The pins that are in force."""
        self.answered: Answered | None = None
        self.called: CalledControllers | None = None
        """None until `playanimation` first acts on it."""
        self.has_started = False

    @property
    def inputs(self) -> Inputs:
        return self.part.inputs

    @property
    def program(self) -> Program:
        return self.part.program

    @property
    def nbytes(self) -> int:
        """An estimate of what a copy takes."""
        players = sum(slot.node.size for slot in self.playlist.slots)
        return _BYTES_PER_VALUE * len(self.scope.values) + _BYTES_PER_PLAYER * (players + 2)

    def copy(self) -> "Animator":
        twin = Animator.__new__(Animator)
        twin.id, twin.part, twin.seed_offset = self.id, self.part, self.seed_offset
        twin.scope, twin.playlist = self.scope.copy(), self.playlist.copy()
        twin.setting, twin.has_started = self.setting, self.has_started
        twin.answered, twin.called = self.answered, self.called and self.called.copy()
        return twin

    def play(self, moment: Moment, log: StepLog, records: bool) -> list[Layer]:
        """Take one frame of the game, short of posing. `records` asks for the layers that a pose needs."""
        program, scope = self.part.program, self.scope
        if not self.has_started:
            self.has_started = True
            supplied = {name: scope.values[name] for name in self.inputs.refreshed}
            for script in program.entity.initialize:
                script.run(scope)
            scope.values.update(supplied)
        for run in program.scripts:
            run(scope)
        tick = Tick(self.id, scope, moment, program.geometry, log, records or program.needs_pose)
        self.playlist.advance(tick, 1.0)
        if called := self.called:
            called.playlist.advance(tick, 1.0)
            if called.taken_over:
                called.hand_back(self.playlist)
        return tick.open_layers[0] if records else []

    def play_over(self, command: Plain) -> str | None:
        """Obey a `playanimation` that has been linked. Returns the controller, or None if nothing plays."""
        assert self.part.caller is not None
        self.called = self.called or CalledControllers()
        return self.called.play(command, self.part.caller, self.playlist)

    def carry_on_as(self, part: Part, first: Scope) -> None:
        """Play on in another outfit, or with trials. `first` is the scope that such a run starts with."""
        before, after, scope = self.inputs.in_scope, part.inputs.in_scope, self.scope
        for name in before.keys() | after.keys():
            if (
                before.get(name) != after.get(name)
                and (idle := (after.get(name) or before[name]).idle) is not None
            ):
                scope.supply(name, idle)
        scope.values.update(first.values | scope.values)
        scope.answer = first.answer
        if part.program.appearance is not self.program.appearance:
            scope.problems = first.problems
            self._relink(part)
        self.part, self.setting = part, None

    def _relink(self, part: Part) -> None:
        """Trials have made another program of the same entity."""
        old, new = ([it.text for it in own.entity.initialize] for own in (self.program, part.program))
        self.has_started = self.has_started and old == new
        extended = self.called.relink(part.caller, part.program) if self.called and part.caller else {}
        self.playlist.relink(part.program.slots, extended)

    def states(self) -> dict[str, str]:
        """Controller identifier -> current state."""
        playlists = (self.playlist, self.called.playlist) if self.called else (self.playlist,)
        return {it.node.controller.id: it.state.name for own in playlists for it in own.controllers()}


class Actor:
    """An actor is an entity, a model or an effect in the world, or an attachable mounted on another actor."""

    __slots__ = ("calls", "client", "entity", "holder", "id", "lead", "outfit", "position", "server", "yaw")

    def __init__(self, client: Animator, lead: ActorId, outfit: Outfit) -> None:
        self.id, self.client, self.outfit = client.id, client, outfit
        self.server: Animator | None = None
        """It plays the behaviour pack's animations and controllers, 20 times a second."""
        self.entity = _NO_ENTITY
        """What the server knows of it. Only a lead has one of its own."""
        self.calls: Calls = ()
        """Those that are linked for a lead."""
        self.lead = lead
        """The actor that the description names, whose queries and pins this one shares. It may be itself."""
        self.holder: ActorId | None = None
        """The actor that it is mounted on, whose place it has."""
        self.position: Vec3 = ORIGIN
        self.yaw = 0.0

    @property
    def animators(self) -> tuple[Animator, ...]:
        return (self.client, self.server) if self.server else (self.client,)

    @property
    def server_state(self) -> ServerState | None:
        """None unless its behaviour pack runs."""
        entity = self.entity
        return entity.state if entity.behaviour and entity.is_live else None

    def copy(self) -> "Actor":
        twin = Actor.__new__(Actor)
        twin.id, twin.lead, twin.holder, twin.outfit = self.id, self.lead, self.holder, self.outfit
        twin.client, twin.server = self.client.copy(), self.server and self.server.copy()
        twin.position, twin.yaw = self.position, self.yaw
        twin.calls, twin.entity = self.calls, self.entity.copy() if self.id == self.lead else _NO_ENTITY
        return twin

    def pin(self, plan: Plan, moment: Moment) -> Setting:
        """Bring a lead's clocks and pins to a step."""
        client = self.client
        schedule, time = plan.schedule(self.id, client.part.inputs), moment.time - self.entity.born
        client.setting = schedule.pin(client.scope, client.setting, time, moment.delta_time)
        return client.setting

    def simulate(self, plan: Plan, moment: Moment) -> None:
        """Give a lead the rest of its inputs. One that was just summoned or dressed gets its pins first."""
        client = self.client
        setting = client.setting or self.pin(plan, moment)
        client.answered = setting.schedule.simulate(client.scope, setting, client.answered, self.entity.given)

    def mount_on(self, holder: ActorId) -> None:
        self.holder = holder
        self.client.scope.supply(OWNING_ENTITY, reference_to(holder))
