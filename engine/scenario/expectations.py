"""What a scenario expects of its run, as plain data and as JSON. docs/scenarios.md describes them."""

import json
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from ..diagnostics import nearest
from ..language import marked, tr
from ..model.space import Vec3
from ..molang import MolangError
from ..molang.evaluation import input_name
from ..molang.rules import OPEN
from .values import (
    CAMERA,
    Reader,
    read_number,
    read_of,
    read_point,
    read_range,
    read_text,
    read_time,
    read_value,
    written_path,
    written_time,
)

PICTURE_ENDING = ".expected.png"
"""So that storing a picture can never overwrite a texture."""
LONGEST_SIDE = 2048


@dataclass(frozen=True)
class InState:
    """This expects a controller to be in a state at one time."""

    at: float
    controller: str
    state: str


@dataclass(frozen=True)
class Reaches:
    """This expects a controller to be in a state at some time within a range."""

    controller: str
    reaches: str
    range: tuple[float, float] | None = None
    """None for the scenario's."""


@dataclass(frozen=True)
class Never:
    """This expects a controller to stay out of a state throughout a range."""

    controller: str
    never: str
    range: tuple[float, float] | None = None


@dataclass(frozen=True)
class HasValue:
    """This expects a variable or a query to have a value at one time."""

    at: float
    variable: str
    value: float | str
    tolerance: float = 0.001


@dataclass(frozen=True)
class BonePose:
    """This expects a bone's offset from rest at one time, in the numbers of an animation file."""

    at: float
    bone: str
    rotation: Vec3 | None = None
    position: Vec3 | None = None
    scale: Vec3 | None = None
    visible: bool | None = None
    tolerance: float = 0.01

    @property
    def channels(self) -> dict[str, Vec3]:
        named = {"rotation": self.rotation, "position": self.position, "scale": self.scale}
        return {name: numbers for name, numbers in named.items() if numbers is not None}


@dataclass(frozen=True)
class LooksLike:
    """This expects the frame at one time to look like a stored picture."""

    at: float
    picture: Path
    size: tuple[int, int] = (256, 256)
    camera: Mapping[str, Any] = field(default_factory=dict)
    """Its own, because the scenario's changes whenever the window saves."""
    tolerance: float = 0.001
    """The share of the drawn pixels that may differ."""


@dataclass(frozen=True)
class HasGroup:
    """This expects a component group to be active at one time, or not to be."""

    at: float
    group: str
    active: bool = True


@dataclass(frozen=True)
class HasProperty:
    """This expects an entity property to have a value at one time."""

    at: float
    property: str
    value: float | str
    tolerance: float = 0.001


@dataclass(frozen=True)
class FiresEvent:
    """This expects the server to fire an event at some time within a range, or never to."""

    event: str
    fires: bool = True
    range: tuple[float, float] | None = None


@dataclass(frozen=True)
class Unreadable:
    """An expectation that cannot be read never passes, and is written back as it was."""

    written: Any
    reason: str = field(compare=False)


OfTheServer = HasGroup | HasProperty | FiresEvent
Expectation = InState | Reaches | Never | HasValue | BonePose | LooksLike | OfTheServer | Unreadable

_KINDS = {
    "state": InState,
    "reaches": Reaches,
    "never": Never,
    "variable": HasValue,
    "bone": BonePose,
    "picture": LooksLike,
    "group": HasGroup,
    "property": HasProperty,
    "event": FiresEvent,
}


def read_expectation(written: Any, folder: Path) -> Expectation:
    """Strict, because a misspelt field would otherwise be a check that is never made."""
    try:
        return _read(written, folder)
    except _Fault as fault:
        return Unreadable(written, str(fault))


def written_expectation(expectation: Expectation, folder: Path) -> Any:
    """For a file in `folder`. What has its usual value is left out."""
    if isinstance(expectation, Unreadable):
        return expectation.written
    values = ((it, getattr(expectation, it.name)) for it in fields(expectation))
    written = {it.name: value for it, value in values if value not in (it.default, {})}
    if "at" in written:
        written["at"] = written_time(written["at"])
    if "range" in written:
        written["range"] = [written_time(end) for end in written["range"]]
    if "picture" in written:
        written["picture"] = written_path(written["picture"], folder)
    return written


def described(expectation: Expectation) -> str:
    """One line that says what is wanted."""
    match expectation:
        case InState(at, controller, state):
            text = marked("At {time} s, {controller} is in '{state}'")
            return tr(text, time=shown(at), controller=controller, state=state)
        case Reaches(controller, state, None):
            return tr("{controller} reaches '{state}'", controller=controller, state=state)
        case Never(controller, state, None):
            return tr("{controller} is never in '{state}'", controller=controller, state=state)
        case Reaches(controller, state, (start, end)):
            text = marked("From {start} to {end} s, {controller} reaches '{state}'")
            return tr(text, start=shown(start), end=shown(end), controller=controller, state=state)
        case Never(controller, state, (start, end)):
            text = marked("From {start} to {end} s, {controller} is never in '{state}'")
            return tr(text, start=shown(start), end=shown(end), controller=controller, state=state)
        case HasGroup(at, group, True):
            return tr("At {time} s, the group {group} is active", time=shown(at), group=group)
        case HasGroup(at, group, False):
            return tr("At {time} s, the group {group} is not active", time=shown(at), group=group)
        case FiresEvent(event, fires, span):
            text = (
                tr("The event {event} fires", event=event)
                if fires
                else tr("The event {event} never fires", event=event)
            )
            return (
                tr("{wanted}, from {start} to {end} s", wanted=text, start=shown(span[0]), end=shown(span[1]))
                if span
                else text
            )
        case HasValue(at, name, value) | HasProperty(at, name, value):
            return tr("At {time} s, {name} is {value}", time=shown(at), name=name, value=shown(value))
        case BonePose(at, bone):
            wanted = listed(expectation.channels | {"visible": expectation.visible})
            return tr("At {time} s, bone '{bone}' has {values}", time=shown(at), bone=bone, values=wanted)
        case LooksLike(at, picture):
            return tr("At {time} s, it looks like {file}", time=shown(at), file=picture.name)
        case _:
            assert isinstance(expectation, Unreadable)
            return json.dumps(expectation.written, ensure_ascii=False)[:200]


def shown(value: Any) -> str:
    if isinstance(value, str):
        return f"'{value}'"
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(shown, value))}]"
    return json.dumps(value) if isinstance(value, bool) else f"{round(value, 6) + 0.0:.7g}"


def listed(values: Mapping[str, Any]) -> str:
    """Fields of the file, which no language translates."""
    return ", ".join(f"{name} {shown(value)}" for name, value in values.items() if value is not None)


class _Fault(Exception):
    pass


def _read(written: Any, folder: Path) -> Expectation:
    kinds = [kind for name, kind in _KINDS.items() if isinstance(written, dict) and name in written]
    if len(kinds) != 1:
        raise _Fault(tr("An expectation has exactly one of these fields: {names}.", names=", ".join(_KINDS)))
    own = {it.name: it for it in fields(kinds[0])}
    for name in written:
        if name not in own:
            if meant := nearest(name, own):
                raise _Fault(
                    tr("'{name}' is not known here; did you mean '{meant}'?", name=name, meant=meant)
                )
            raise _Fault(tr("'{name}' is not one of: {names}.", name=name, names=", ".join(own)))
    for name, it in own.items():
        if name not in written and it.default is MISSING and it.default_factory is MISSING:
            raise _Fault(tr("'{name}' is missing.", name=name))
    expectation = kinds[0](**{name: _field(name, value, folder) for name, value in written.items()})
    if isinstance(expectation, BonePose) and not expectation.channels and expectation.visible is None:
        raise _Fault(tr("A bone needs 'rotation', 'position', 'scale' or 'visible'."))
    if isinstance(expectation, LooksLike) and expectation.tolerance >= 1:
        raise _Fault(tr("A picture's tolerance is a share of its pixels, and must be less than 1."))
    return expectation


def _field(name: str, written: Any, folder: Path) -> Any:
    reader, complaint = _FIELDS.get(name, (read_text, marked("'{name}' must be a string.")))
    try:
        return folder / reader(written) if name == "picture" else reader(written)
    except (ValueError, OverflowError, MolangError):
        raise _Fault(tr(complaint, name=name, ending=PICTURE_ENDING, most=LONGEST_SIDE)) from None


def _picture(written: Any) -> PurePosixPath:
    path = PurePosixPath(read_text(written).replace("\\", "/"))
    leaves_folder = path.is_absolute() or ".." in path.parts or any(mark in written for mark in ":\0")
    if leaves_folder or not written.endswith(PICTURE_ENDING):
        raise ValueError(written)
    return path


def _size(written: Any) -> tuple[int, int]:
    width, height = (int(read_number(read_of(int, it), 16, LONGEST_SIDE)) for it in read_of(list, written))
    return width, height


def _camera(written: Any) -> dict[str, Any]:
    if not read_of(dict, written).keys() <= CAMERA.keys():
        raise ValueError(written)
    return {name: CAMERA[name](value) for name, value in written.items()}


_FLAG = partial(read_of, bool), marked("'{name}' must be true or false.")
_POINT = read_point, marked("'{name}' must be three numbers.")
_FIELDS: Mapping[str, tuple[Reader, str]] = {
    "at": (read_time, marked("'{name}' must be a number of seconds, from 0 to a day.")),
    "range": (read_range, marked("'{name}' must be a start and a later end, in seconds.")),
    "variable": (
        lambda written: input_name(read_text(written), OPEN),
        marked("'{name}' must be a name such as variable.x or query.is_baby."),
    ),
    "value": (read_value, marked("'{name}' must be a number or a string.")),
    "tolerance": (partial(read_number, low=0.0), marked("'{name}' must be a number, 0 or more.")),
    "rotation": _POINT,
    "position": _POINT,
    "scale": _POINT,
    "visible": _FLAG,
    "active": _FLAG,
    "fires": _FLAG,
    "picture": (
        _picture,
        marked("'{name}' must end in {ending}, and lie in or below the scenario's folder."),
    ),
    "size": (_size, marked("'{name}' must be a width and a height, from 16 to {most} pixels.")),
    "camera": (
        _camera,
        marked("'{name}' may hold yaw, pitch, target, extent and ortho, as a scenario's does."),
    ),
}
