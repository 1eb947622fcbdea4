"""The description of a scene: all that a run is made of besides the files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from ..diagnostics import nearest
from ..diagnostics.source import JsonPath
from ..language import suggesting, tr
from ..model.space import ORIGIN, Vec3
from .pins import Pins
from .steps import INSTANT

HANDS = ("main_hand", "off_hand")
ARMOUR_SLOTS = ("head", "chest", "legs", "feet", "body")
SLOTS = (*HANDS, *ARMOUR_SLOTS)
CHANGES = "(changes)"
"""In place of a slot, it makes an item key add to `Outfit.changes`."""

SUBJECT = "subject"
"""The name of a scene's first actor."""

RIDER, MOUNT, TARGET = ROLES = ("rider", "mount", "target")
"""What another actor can be to the subject."""

VANILLA = "<vanilla>"
"""Starts a trial's name for a file of the vanilla pack, which lies elsewhere on each machine."""

_MOST_LISTED = 20


class SubjectError(LookupError):
    """There is no such subject or animation, or no single one. The message lists what there is."""


@dataclass(frozen=True)
class Outfit:
    """An outfit is what an actor holds and wears at the start of the run."""

    items: Mapping[str, str] = field(default_factory=dict)
    """Slot -> the identifier of an item or of an attachable. An item with no attachable is only sensed."""
    skin: Path | None = None
    """An image for the entity, or for the holder of an attachable."""
    slim: bool | None = None
    """Whether a player has slim arms. None goes by the skin."""
    holder: str | None = None
    slot: str | None = None
    """Who wears an attachable that is the subject, and where. None goes by its name."""
    changes: tuple[str, ...] = ()
    """What a platform's scripts have changed in it during the run. Only that platform reads them."""

    def __post_init__(self) -> None:
        for slot in (*self.items, *filter(None, [self.slot])):
            if slot not in SLOTS:
                raise no_such(tr("slot"), slot, SLOTS)

    def with_item(self, slot: str, item: str | None) -> "Outfit":
        """None empties the slot."""
        if slot == CHANGES:
            return replace(self, changes=(*self.changes, item or ""))
        items = {**self.items, slot: item or ""}
        return replace(self, items={at: it for at, it in items.items() if it or at not in SLOTS})


class ItemKey(NamedTuple):
    """An item key puts an item into a slot during the run, or with None empties the slot."""

    time: float
    slot: str
    item: str | None


class CommandKey(NamedTuple):
    """A command key runs a command as its actor, in the first server tick from its time on."""

    time: float
    text: str


class Trial(NamedTuple):
    """A trial is a value that is used in place of a file's own. The file is never written."""

    file: str
    """Its absolute path, or `VANILLA` and its path in that pack."""
    path: JsonPath
    """An item of a list is given by its name where it has one of its own, and otherwise by its index."""
    value: str
    """JSON."""


@dataclass(frozen=True)
class ActorSpec:
    """An actor's description says who it is, what it is given and where it stands."""

    subject: str = ""
    """An identifier. An empty one is the project's only subject, or its only entity."""
    kind: str = ""
    """It may be empty where the identifier is enough."""
    animation: str | None = None
    """A clip that plays alone, in place of the entity's own list."""
    texture: Path | None = None
    outfit: Outfit = field(default_factory=Outfit)
    pins: Pins = field(default_factory=Pins)
    """They lie over the placeholders that a model's file holds."""
    item_keys: tuple[ItemKey, ...] = ()
    name: str = SUBJECT
    """It is unique in the scene, and holds no slash."""
    position: Vec3 = ORIGIN
    """Blocks along the subject's model axes: Y is up and -Z is ahead."""
    yaw: float = 0.0
    """Degrees to its right, as in the game."""
    role: str | None = None
    """One of `ROLES`. A rider has its seat's place instead of its own."""
    commands: tuple[CommandKey, ...] = ()
    """Those of one time run in the order given."""
    spawn_event: str | None = None
    """It takes the place of `minecraft:entity_spawned`."""
    branches: Mapping[str, int] = field(default_factory=dict)
    """The entry that a `randomize` must take in the spawn, by its path under `events`."""
    base_pose: bool = False
    """Whether `animation` plays over the still clips that the entity would play along with it."""

    def __post_init__(self) -> None:
        # In one order, so that two descriptions of one run are equal.
        object.__setattr__(self, "item_keys", tuple(sorted(self.item_keys, key=lambda key: key[:2])))
        object.__setattr__(self, "commands", tuple(sorted(self.commands, key=lambda key: key.time)))
        if self.role not in (None, *ROLES):
            raise ValueError(str(no_such(tr("role"), str(self.role), ROLES)))

    @property
    def who(self) -> tuple[str, str]:
        """The same for every animation and outfit of one subject."""
        return self.kind, self.subject

    def outfit_at(self, time: float) -> Outfit:
        """As its item keys leave it by then."""
        outfit = self.outfit
        for key in (it for it in self.item_keys if it.time <= time + INSTANT):
            outfit = outfit.with_item(key.slot, key.item)
        return outfit

    def without_keys(self) -> "ActorSpec":
        """What is left decides which files are linked, and how the run starts."""
        return replace(self, pins=Pins(), item_keys=(), commands=())


@dataclass(frozen=True)
class SceneSpec:
    """A scene's description is all of a run. Scenarios save it, undo keeps it, and processes are sent it."""

    actors: tuple[ActorSpec, ...] = field(default_factory=lambda: (ActorSpec(),))
    """The first is the subject."""
    seed: int = 0
    server: bool = True
    """Whether behaviour packs change anything. Without them, pins alone drive the actors."""
    trials: tuple[Trial, ...] = ()

    def __post_init__(self) -> None:
        names = [actor.name for actor in self.actors]
        for name in names:
            if not name or "/" in name or names.count(name) > 1:
                raise ValueError(tr("each actor needs a name of its own, with no slash: {name!r}", name=name))

    @property
    def subject(self) -> ActorSpec:
        return self.actors[0]

    @property
    def images(self) -> list[Path]:
        """The files that it names."""
        return [image for it in self.actors for image in (it.texture, it.outfit.skin) if image]

    def actor(self, name: str) -> ActorSpec:
        """Raises `KeyError`."""
        return {actor.name: actor for actor in self.actors}[name]

    def changed(self, name: str = SUBJECT, /, **changes: Any) -> "SceneSpec":
        """The same scene, with some fields of one actor replaced."""
        actors = (replace(it, **changes) if it.name == name else it for it in self.actors)
        return replace(self, actors=tuple(actors))

    def with_actor(self, actor: ActorSpec) -> "SceneSpec":
        return replace(self, actors=(*self.actors, actor))

    def without_keys(self) -> "SceneSpec":
        return replace(self, actors=tuple(actor.without_keys() for actor in self.actors))


def no_such(what: str, name: str, known: Sequence[str]) -> SubjectError:
    endings = [other for other in known if other.lower().endswith((f":{name.lower()}", f".{name.lower()}"))]
    if meant := next(iter(endings), None) or nearest(name, known):
        return SubjectError(suggesting(tr("there is no {what} '{name}'", what=what, name=name), meant))
    return SubjectError(
        tr(
            "there is no {what} '{name}'; there are: {names}",
            what=what,
            name=name,
            names=listing(known) or tr("none"),
        )
    )


def listing(names: Sequence[str]) -> str:
    listed, more = ", ".join(names[:_MOST_LISTED]), len(names) - _MOST_LISTED
    return tr("{names} and {count} more", names=listed, count=more) if more > 0 else listed
