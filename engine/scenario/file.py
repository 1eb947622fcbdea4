"""A scenario as JSON. docs/scenarios.md describes the format."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from ...resources import resource_path
from ..diagnostics.source import decode
from ..formats.node import as_number
from ..formats.tolerant_json import parse_json
from ..language import tr
from ..molang import MolangError, compile_expression
from ..molang.evaluation import input_name
from ..molang.rules import OPEN
from ..platforms import PLATFORMS
from ..project.arrangement import Arrangement
from ..project.subjects import SUBJECT_KINDS
from ..project.trials.documents import as_written, json_text
from ..scene.pins import Formula, Key, Pins, PinValue
from ..scene.spec import ROLES, SLOTS, VANILLA, ActorSpec, CommandKey, ItemKey, Outfit, SceneSpec, Trial
from .expectations import Expectation, read_expectation, written_expectation
from .scenario import Scenario, UnusedEntry
from .values import (
    CAMERA,
    OnAnotherShare,
    Reader,
    read_among,
    read_of,
    read_path,
    read_range,
    read_text,
    read_time,
    read_value,
    written_path,
    written_time,
)

VERSION = 2
DEMO = "<demo>"
"""Stands for the demo pack, wherever Bonescope is installed."""

_LARGEST_FILE = 32 * 2**20


class ScenarioError(Exception):
    """A scenario's file cannot be used at all, and the message names it."""


def read_scenario(path: Path, folder: Path | None = None) -> Scenario:
    """Raises `ScenarioError`. A field that is wrong costs only itself, and is listed in `loose`.

    Its paths start at `folder`, by default the file's own.
    """
    try:
        if not path.exists():
            raise ScenarioError(tr("{path}: there is no such file", path=path))
        if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
            raise ScenarioError(tr("{path}: it is no scenario", path=path))
        return parse_scenario(path.read_bytes(), folder / path.name if folder else path)
    except OSError as error:
        raise ScenarioError(f"{path}: {error.strerror or error}") from None


def parse_scenario(content: bytes, path: Path) -> Scenario:
    """Like `read_scenario`, for a file at `path` with this content."""
    reading = _Reading(path.absolute().parent)
    try:
        written = parse_json(decode(content), json.JSONDecoder(object_pairs_hook=reading.members))
    except json.JSONDecodeError as error:
        place = f"{path}:{error.lineno}"
        raise ScenarioError(
            tr("{path}: this is not valid JSON ({reason})", path=place, reason=error.msg)
        ) from None
    except (ValueError, RecursionError):
        raise ScenarioError(tr("{path}: this is not valid JSON", path=path)) from None
    version = written.pop("version", None) if isinstance(written, dict) else None
    version = as_number(str(version))
    if version is None or version < 1:
        raise ScenarioError(tr('{path}: this is not a scenario; it has no "version"', path=path))
    if version > VERSION:
        raise ScenarioError(
            tr(
                "{path}: a newer Bonescope saved this scenario (version {version}; this one reads {known}). "
                "Update Bonescope to open it",
                path=path,
                version=f"{version:g}",
                known=VERSION,
            )
        )
    return reading.scenario(_migrated(written) if version < 2 else written, content)


def _migrated(written: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had no server, so its runs keep their frames only with the server off."""
    return {"server": False} | written


def scenario_text(scenario: Scenario, folder: Path) -> str:
    """For a new file in `folder`."""
    written, dump = scenario_json(scenario, folder), partial(json.dumps, ensure_ascii=False)
    # These are one to a line, so that the line of a failure shows all of it.
    lists = {it: ",\n    ".join(map(dump, written.pop(it))) for it in ("trials", "expect") if it in written}
    last = "".join(f',\n  "{name}": [\n    {items}\n  ]' for name, items in lists.items())
    return dump(written, indent=2).removesuffix("\n}") + last + "\n}\n"


def scenario_json(scenario: Scenario, folder: Path) -> dict[str, Any]:
    """For a file in `folder`. What has its usual value is left out."""
    path = partial(written_pack_path, folder.absolute())
    stack, (subject, *others) = scenario.arrangement, scenario.spec.actors
    arrangement = {
        "order": [path(it) for it in stack.order],
        "switched_off": sorted(path(it) for it in stack.switched_off),
        "subpacks": {it if it == "*" else path(it): name for it, name in stack.subpacks.items()},
        "platform_options": _filled(
            {name: shared_options(name, it) for name, it in stack.platform_options.items()}
        ),
    }
    own = _written_actor(subject, path)
    keys = {name: own.pop(name) for name in ("inputs", "equip", "commands")}
    return _filled(
        {
            "version": VERSION,
            "packs": [path(it) for it in scenario.packs],
            "needs_vanilla": scenario.needs_vanilla or None,
            "platform": scenario.platform,
            "arrangement": _filled(arrangement),
            **own,
            "seed": scenario.spec.seed or None,
            "server": None if scenario.spec.server else False,
            "time": written_time(scenario.time) or None,
            "range": scenario.range and [written_time(end) for end in scenario.range],
            "camera": dict(scenario.camera),
            "plots": list(scenario.plots),
            **keys,
            "actors": {it.name: _filled(_written_actor(it, path)) for it in others},
            "trials": [written_trial(folder.absolute(), it) for it in scenario.spec.trials],
            "expect": [written_expectation(it, folder.absolute()) for it in scenario.expectations],
        }
    )


def _written_actor(actor: ActorSpec, path: Callable[[Path], str]) -> dict[str, Any]:
    outfit, equip = actor.outfit, dict[str, dict[str, str | None]]()
    worn = {"items": dict(outfit.items), "skin": outfit.skin and path(outfit.skin)}
    for time, slot, item in actor.item_keys:
        equip.setdefault(slot, {})[repr(written_time(float(time)))] = item
    commands: dict[str, list[str]] = {}
    for time, text in actor.commands:
        commands.setdefault(repr(written_time(float(time))), []).append(text)
    return {
        "subject": actor.subject or None,
        "kind": actor.kind or None,
        "animation": actor.animation,
        "base_pose": actor.base_pose or None,
        "texture": actor.texture and path(actor.texture),
        "outfit": _filled(worn | {"slim": outfit.slim, "holder": outfit.holder, "slot": outfit.slot}),
        "spawn_event": actor.spawn_event,
        "branches": dict(actor.branches),
        "role": actor.role,
        "position": list(map(_written_value, actor.position)) if any(actor.position) else None,
        "yaw": _written_value(actor.yaw) or None,
        "inputs": {name: _written_keys(keys) for name, keys in actor.pins.items()},
        "equip": equip,
        "commands": {time: own[0] if len(own) == 1 else own for time, own in commands.items()},
    }


def read_pack_path(folder: Path, written: Any) -> Path:
    first, _, rest = read_text(written).partition("/")
    return resource_path("demo") / rest.lstrip("/\\") if first == DEMO else read_path(folder, written)


def written_pack_path(folder: Path, path: Path | str) -> str:
    if Path(path).is_relative_to(demo := resource_path("demo")):
        return Path(DEMO, Path(path).relative_to(demo)).as_posix()
    return written_path(path, folder)


def read_trial(folder: Path, written: Any) -> Trial:
    """Raises ValueError."""
    if read_of(dict, written).keys() != {"file", "at", "value"} or written["value"] is None:
        raise ValueError(written)
    file, path = read_text(written["file"]), tuple(read_of(list, written["at"]))
    if not path or not all(type(step) in (str, int) for step in path):
        raise ValueError(path)
    file = file if file.startswith(VANILLA) else str(read_pack_path(folder, file))
    return Trial(file, path, json_text(written["value"]))


def written_trial(folder: Path, trial: Trial) -> dict[str, Any]:
    file = trial.file if trial.file.startswith(VANILLA) else written_pack_path(folder, trial.file)
    return {"file": file, "at": list(trial.path), "value": json.loads(trial.value)}


def pin_name(written: str) -> str:
    """A name with a prefix of its own, as a forced state has, is not Molang. Raises `MolangError`."""
    prefix, colon, _ = written.partition(":")
    return written if colon and prefix.isalpha() else input_name(written, OPEN)


def shared_options(platform: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a platform's options that belong to a scenario, and not to the machine."""
    return {name: it for name, it in options.items() if name in PLATFORMS[platform].scenario_options}


class _Reading:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loose: list[UnusedEntry] = []

    def members(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        """JSON keeps only the last of a repeated name, which must not happen in silence."""
        self._note_repeats(name for name, _ in pairs)
        return dict(pairs)

    def scenario(self, written: dict[str, Any], content: bytes) -> Scenario:
        readers: dict[str, Reader] = {
            "packs": lambda paths: tuple(filter(None, map(self._path, read_of(list, paths)))),
            "needs_vanilla": partial(read_of, bool),
            "platform": partial(read_among, tuple(PLATFORMS)),
            "arrangement": self._arrangement,
            **self._actor_readers(()),
            "actors": self._others,
            "seed": partial(read_of, int),
            "server": partial(read_of, bool),
            "time": read_time,
            "range": read_range,
            "camera": self._camera,
            "plots": lambda texts: tuple(map(read_text, read_of(list, texts))),
            "trials": self._trials,
            "expect": self._expectations,
        }
        read = self._fields(written, (), readers)
        subject = _actor({name: read.pop(name) for name in self._actor_readers(()) if name in read})
        scene = {name: read.pop(name) for name in ("seed", "server", "trials") if name in read}
        spec = SceneSpec((subject, *read.pop("actors", ())), **scene)
        read["expectations"] = read.pop("expect", ())
        return Scenario(**read, spec=spec, loose=tuple(self._loose), content=content)

    def _actor_readers(self, at: tuple[str, ...]) -> dict[str, Reader]:
        """The subject's fields stand at the top of the file, and it has no place of its own."""
        readers: dict[str, Reader] = {
            "subject": read_text,
            "kind": partial(read_among, tuple(SUBJECT_KINDS)),
            "animation": read_text,
            "base_pose": partial(read_of, bool),
            "texture": self._path,
            "outfit": partial(self._outfit, (*at, "outfit")),
            "inputs": partial(self._pins, (*at, "inputs")),
            "equip": partial(self._item_keys, (*at, "equip")),
            "commands": partial(self._commands, (*at, "commands")),
            "spawn_event": read_text,
            "branches": lambda places: {key: read_of(int, it) for key, it in read_of(dict, places).items()},
        }
        place = {"position": CAMERA["target"], "yaw": CAMERA["yaw"], "role": partial(read_among, ROLES)}
        return readers | place if at else readers

    def _commands(self, at: tuple[str, ...], written: Any) -> tuple[CommandKey, ...]:
        def keys(time: str, own: Any) -> list[CommandKey]:
            texts = own if isinstance(own, list) else [own]
            return [CommandKey(read_time(float(time)), read_text(text)) for text in texts]

        by_time = self._fields(written, at, {time: partial(keys, time) for time in read_of(dict, written)})
        return tuple(key for own in by_time.values() for key in own)

    def _others(self, written: Any) -> tuple[ActorSpec, ...]:
        def other(name: str, own: Any) -> ActorSpec:
            read = self._fields(own, ("actors", name), self._actor_readers(("actors", name)))
            if "subject" not in read:
                raise ValueError(name)
            return SceneSpec().with_actor(_actor(read | {"name": name})).actors[-1]  # This judges the name.

        readers: dict[str, Reader] = {name: partial(other, name) for name in read_of(dict, written)}
        return tuple(self._fields(written, ("actors",), readers).values())

    def _item_keys(self, at: tuple[str, ...], written: Any) -> tuple[ItemKey, ...]:
        def keys(slot: str, own: Any) -> list[ItemKey]:
            items = read_of(dict, own).items()
            return [
                ItemKey(read_time(float(time)), slot, it if it is None else read_text(it))
                for time, it in items
            ]

        by_slot = self._fields(written, at, {slot: partial(keys, slot) for slot in SLOTS})
        return tuple(key for own in by_slot.values() for key in own)

    def _fields(self, written: Any, at: tuple[str, ...], readers: Mapping[str, Reader]) -> dict[str, Any]:
        read = {}
        for name, value in read_of(dict, written).items():
            try:
                if name not in readers:
                    self._loose.append(UnusedEntry("unknown", ".".join((*at, name)), (*at, name)))
                elif value is not None:
                    read[name] = readers[name](value)
            except (ValueError, OverflowError, MolangError):
                self._loose.append(UnusedEntry("unreadable", ".".join((*at, name)), (*at, name)))
        return read

    def _note_repeats(self, names: Iterable[str], *at: str) -> None:
        self._loose += (
            UnusedEntry("repeated", name, at) for name, count in Counter(names).items() if count > 1
        )

    def _path(self, written: Any) -> Path | None:
        try:
            return read_pack_path(self._folder, written)
        except OnAnotherShare:
            self._loose.append(UnusedEntry("remote", written))
            return None

    def _arrangement(self, written: Any) -> Arrangement:
        def pack(path: Any) -> str:
            return path if path == "*" else str(self._path(path) or "")

        readers: dict[str, Reader] = {
            "order": lambda paths: tuple(filter(None, map(pack, read_of(list, paths)))),
            "switched_off": lambda paths: frozenset(filter(None, map(pack, read_of(list, paths)))),
            "subpacks": lambda names: {
                own: read_text(name) for path, name in read_of(dict, names).items() if (own := pack(path))
            },
            "platform_options": self._platform_options,
        }
        return Arrangement(**self._fields(written, ("arrangement",), readers))

    def _platform_options(self, written: Any) -> dict[str, Any]:
        at = ("arrangement", "platform_options")

        def options(platform: str, written: Any) -> dict[str, Any]:
            readers: dict[str, Reader] = dict.fromkeys(PLATFORMS[platform].scenario_options, lambda it: it)
            return self._fields(written, (*at, platform), readers)

        return self._fields(written, at, {name: partial(options, name) for name in PLATFORMS})

    def _outfit(self, at: tuple[str, ...], written: Any) -> Outfit:
        readers: dict[str, Reader] = {
            "items": lambda items: self._fields(items, (*at, "items"), dict.fromkeys(SLOTS, read_text)),
            "skin": self._path,
            "slim": partial(read_of, bool),
            "holder": read_text,
            "slot": partial(read_among, tuple(SLOTS)),
        }
        return Outfit(**self._fields(written, at, readers))

    def _camera(self, written: Any) -> dict[str, Any]:
        return self._fields(written, ("camera",), CAMERA)

    def _trials(self, written: Any) -> tuple[Trial, ...]:
        trials = []
        for index, own in enumerate(read_of(list, written)):
            try:
                trials.append(read_trial(self._folder, own))
            except ValueError:
                self._loose.append(UnusedEntry("unreadable", f"trials.{index}", ("trials", index)))
        return tuple(trials)

    def _expectations(self, written: Any) -> tuple[Expectation, ...]:
        return tuple(read_expectation(it, self._folder) for it in read_of(list, written))

    def _pins(self, at: tuple[str, ...], written: Any) -> Pins:
        readers = {name: partial(self._input, at, name) for name in read_of(dict, written)}
        inputs = self._fields(written, at, readers).values()
        self._note_repeats((name for name, _ in inputs), *at)
        return Pins(dict(inputs))

    def _input(self, at: tuple[str, ...], name: str, written: Any) -> tuple[str, list[Key]]:
        if not isinstance(written, dict) or "molang" in written:
            return pin_name(name), [Key(0.0, _value(written))]
        if not written:
            raise ValueError(name)
        keys = [Key(read_time(float(time)), _value(value)) for time, value in written.items()]
        self._note_repeats((f"{name}@{written_time(key.time)}" for key in keys), *at, name)
        return pin_name(name), list({key.time: key for key in keys}.values())


def _actor(read: Mapping[str, Any]) -> ActorSpec:
    fields = {"inputs": "pins", "equip": "item_keys"}
    return ActorSpec(**{fields.get(name, name): value for name, value in read.items()})


def _value(written: Any) -> PinValue:
    if isinstance(written, dict) and written.keys() == {"molang"}:
        return Formula(compile_expression(read_text(written["molang"]), OPEN).text)
    return None if written is None else read_value(written)


def _written_keys(keys: tuple[Key, ...]) -> Any:
    if len(keys) == 1 and keys[0].time == 0:
        return _written_value(keys[0].value)
    return {repr(written_time(float(key.time))): _written_value(key.value) for key in keys}


def _written_value(value: PinValue) -> Any:
    if isinstance(value, Formula):
        return {"molang": value.text}
    return as_written(value)


def _filled(written: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in written.items() if value not in (None, [], {})}
