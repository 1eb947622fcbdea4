"""A scenario as JSON. docs/scenarios.md describes the format."""

import json
import math
import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from ...resources import resource_path
from ..molang import MolangError, compile_expression
from ..molang.evaluation import input_name
from ..molang.rules import OPEN
from ..runtime.circumstances import SLOTS
from ..runtime.inputs.pins import Formula, Key, Pins, PinValue
from ..runtime.tick import INSTANT, STEPS_PER_SECOND
from .arrangement import Arrangement
from .casting import Outfit
from .scenario import Loose, Scenario

VERSION = 1
LATEST = 86_400.0
DEMO = "<demo>"
"""Stands for the demo pack, wherever Bonescope is installed."""

_LARGEST_FILE = 32 * 2**20
_ROUNDING = 5.1e-5

Reader = Callable[[Any], Any]


class ScenarioError(Exception):
    """The file cannot be used at all. The message names it."""


def read_scenario(path: Path) -> Scenario:
    """Raises `ScenarioError`. A field that is wrong costs only itself, and is listed in `loose`."""
    try:
        if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
            raise ScenarioError(
                f"{path}: " + ("it is no scenario" if path.exists() else "there is no such file")
            )
        written = json.loads(path.read_bytes())
    except OSError as error:
        raise ScenarioError(f"{path}: {error.strerror or error}") from None
    except json.JSONDecodeError as error:
        raise ScenarioError(f"{path}:{error.lineno}: this is not valid JSON ({error.msg})") from None
    except (ValueError, RecursionError):
        raise ScenarioError(f"{path}: this is not valid JSON") from None
    version = written.pop("version", None) if isinstance(written, dict) else None
    if type(version) is not int or version < 1:
        raise ScenarioError(f'{path}: this is not a scenario; it has no "version"')
    if version > VERSION:
        raise ScenarioError(
            f"{path}: a newer Bonescope saved this scenario (version {version}; this one reads {VERSION}). "
            "Update Bonescope to open it"
        )
    return _Reading(path.absolute().parent).scenario(written)


def scenario_text(scenario: Scenario, folder: Path) -> str:
    """For a file in `folder`. What has its usual value is left out."""
    path = partial(_relative, folder.absolute())
    stack, outfit = scenario.arrangement, scenario.outfit
    arrangement = {
        "order": [path(it) for it in stack.order],
        "switched_off": sorted(path(it) for it in stack.switched_off),
        "subpacks": {it if it == "*" else path(it): name for it, name in stack.subpacks.items()},
    }
    worn = {"items": dict(outfit.items), "skin": outfit.skin and path(outfit.skin)}
    written = _filled(
        {
            "version": VERSION,
            "packs": [path(it) for it in scenario.packs],
            "needs_vanilla": scenario.needs_vanilla or None,
            "platform": scenario.platform,
            "arrangement": _filled(arrangement),
            "subject": scenario.subject,
            "kind": scenario.kind,
            "animation": scenario.animation,
            "texture": scenario.texture and path(scenario.texture),
            "outfit": _filled(worn | {"slim": outfit.slim, "holder": outfit.holder, "slot": outfit.slot}),
            "seed": scenario.seed or None,
            "time": _written_time(scenario.time) or None,
            "range": scenario.range and [_written_time(end) for end in scenario.range],
            "camera": dict(scenario.camera),
            "plots": list(scenario.plots),
            "inputs": {name: _written_keys(keys) for name, keys in scenario.pins.items()},
        }
    )
    for (*outer, name), value in scenario.foreign.items():
        holder = written
        for part in outer:
            holder = holder.setdefault(part, {})
        holder.setdefault(name, value)
    return json.dumps(written, indent=2, ensure_ascii=False) + "\n"


class _Reading:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._foreign: dict[tuple[str, ...], Any] = {}
        self._loose: list[Loose] = []

    def scenario(self, written: dict[str, Any]) -> Scenario:
        readers: dict[str, Reader] = {
            "packs": lambda paths: tuple(map(self._path, _of(list, paths))),
            "needs_vanilla": partial(_of, bool),
            "platform": partial(_among, ("bedrock", "netease", "fmm", "chaengine")),
            "arrangement": self._arrangement,
            "subject": _text,
            "kind": partial(_among, ("entity", "attachable", "model", "particle")),
            "animation": _text,
            "texture": self._path,
            "outfit": self._outfit,
            "seed": partial(_of, int),
            "time": _time,
            "range": _range,
            "camera": self._camera,
            "plots": lambda texts: tuple(map(_text, _of(list, texts))),
            "inputs": self._pins,
        }
        read = self._fields(written, (), readers)
        pins = read.pop("inputs", Pins())
        return Scenario(**read, pins=pins, foreign=self._foreign, loose=tuple(self._loose))

    def _fields(self, written: Any, at: tuple[str, ...], readers: Mapping[str, Reader]) -> dict[str, Any]:
        read = {}
        for name, value in _of(dict, written).items():
            try:
                if name not in readers:
                    self._set_aside(Loose("unknown", ".".join((*at, name))), (*at, name), value)
                elif value is not None:
                    read[name] = readers[name](value)
            except (ValueError, OverflowError, MolangError):
                self._set_aside(Loose("unreadable", ".".join((*at, name))), (*at, name), value)
        return read

    def _set_aside(self, loose: Loose, at: tuple[str, ...], value: Any) -> None:
        self._foreign[at] = value
        self._loose.append(loose)

    def _path(self, written: Any) -> Path:
        if "\0" in _text(written):
            raise ValueError(written)
        return resource_path("demo") if written == DEMO else Path(os.path.normpath(self._folder / written))

    def _arrangement(self, written: Any) -> Arrangement:
        def pack(path: Any) -> str:
            return path if path == "*" else str(self._path(path))

        readers: dict[str, Reader] = {
            "order": lambda paths: tuple(map(pack, _of(list, paths))),
            "switched_off": lambda paths: frozenset(map(pack, _of(list, paths))),
            "subpacks": lambda names: {pack(path): _text(name) for path, name in _of(dict, names).items()},
        }
        return Arrangement(**self._fields(written, ("arrangement",), readers))

    def _outfit(self, written: Any) -> Outfit:
        readers: dict[str, Reader] = {
            "items": lambda items: self._fields(items, ("outfit", "items"), dict.fromkeys(SLOTS, _text)),
            "skin": self._path,
            "slim": partial(_of, bool),
            "holder": _text,
            "slot": partial(_among, tuple(SLOTS)),
        }
        return Outfit(**self._fields(written, ("outfit",), readers))

    def _camera(self, written: Any) -> dict[str, Any]:
        readers: dict[str, Reader] = {
            "yaw": _number,
            "pitch": _number,
            "target": _point,
            "extent": partial(_number, low=0.001),
            "ortho": partial(_of, bool),
        }
        return self._fields(written, ("camera",), readers)

    def _pins(self, written: Any) -> Pins:
        readers = {name: partial(_input, name) for name in _of(dict, written)}
        return Pins(dict(self._fields(written, ("inputs",), readers).values()))


def _input(name: str, written: Any) -> tuple[str, list[Key]]:
    """A name with a prefix of its own, as a forced state has, is not Molang."""
    prefix, colon, _ = name.partition(":")
    name = name if colon and prefix.isalpha() else input_name(name, OPEN)
    if isinstance(written, dict) and "molang" not in written:
        values = {_time(float(time)): _value(value) for time, value in written.items()}
        return name, [Key(time, value) for time, value in values.items()]
    return name, [Key(0.0, _value(written))]


def _value(written: Any) -> PinValue:
    if isinstance(written, dict) and written.keys() == {"molang"}:
        return Formula(compile_expression(_text(written["molang"]), OPEN).text)
    if written is None or isinstance(written, str):
        return written
    return float(written) if isinstance(written, bool) else _number(written, -math.inf, math.inf)


def _of(kind: type, written: Any) -> Any:
    if type(written) is not kind:
        raise ValueError(written)
    return written


_text = partial(_of, str)


def _among(choices: tuple[str, ...], written: Any) -> str:
    return choices[choices.index(written)]


def _number(written: Any, low: float = -1e9, high: float = 1e9) -> float:
    if type(written) not in (int, float) or not math.isfinite(written) or not low <= written <= high:
        raise ValueError(written)
    return float(written)


def _point(written: Any) -> tuple[float, float, float]:
    x, y, z = map(_number, _of(list, written))
    return x, y, z


def _time(written: Any) -> float:
    """A step's time is written with four decimals, and means that very step."""
    time = _number(written, 0.0, LATEST)
    step_time = round(time * STEPS_PER_SECOND) / STEPS_PER_SECOND
    return step_time if abs(step_time - time) < _ROUNDING else time


def _range(written: Any) -> tuple[float, float]:
    start, end = map(_time, _of(list, written))
    if end <= start:
        raise ValueError(written)
    return start, end


def _written_time(time: float) -> float:
    return (
        round(time, 4) if abs(time - round(time * STEPS_PER_SECOND) / STEPS_PER_SECOND) <= INSTANT else time
    )


def _written_keys(keys: tuple[Key, ...]) -> Any:
    if len(keys) == 1 and keys[0].time == 0:
        return _written_value(keys[0].value)
    return {repr(_written_time(float(key.time))): _written_value(key.value) for key in keys}


def _written_value(value: PinValue) -> Any:
    if isinstance(value, Formula):
        return {"molang": value.text}
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def _relative(folder: Path, path: Path | str) -> str:
    if Path(path) == resource_path("demo"):
        return DEMO
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # it is on another drive
        return Path(path).as_posix()


def _filled(written: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in written.items() if value not in (None, [], {})}
