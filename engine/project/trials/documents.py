"""Finding, comparing and replacing values in parsed JSON, which is shared and so never changed in place."""

import json
import re
from collections.abc import Iterable
from typing import Any

from ...diagnostics.source import JsonPath
from ...formats.node import as_number
from ...formats.tolerant_json import child, member, parse_json
from ...language import tr
from ...scene.spec import Trial

_UUID = re.compile(r"[0-9a-f-]{36}")
_EXPONENT = re.compile(r"[+-]?\d+\.?\d*[eE]\+?\d+")


def named_path(document: Any, path: JsonPath) -> JsonPath:
    """With names in place of indices where it can, so that it outlasts a change in the order of a list."""
    steps, value = [], document
    for step in path:
        name = step
        if isinstance(value, list) and isinstance(step, int):
            names = [_name_of(item) for item in value]
            name = names[step] if names[step] and names.count(names[step]) == 1 else step
        steps.append(name)
        value = child(value, step)
    return tuple(steps)


def plain_path(document: Any, path: JsonPath) -> JsonPath | None:
    """Undoes `named_path`. Only the last key may be absent; None means that more is."""
    steps, value = [], document
    for step in path:
        if isinstance(value, list):
            names = [_name_of(item) for item in value] if isinstance(step, str) else range(len(value))
            if (step := next((at for at, name in enumerate(names) if name == step), None)) is None:
                return None
        elif not isinstance(value, dict) or not isinstance(step, str):
            return None
        elif step not in value and (time := as_number(step)) is not None:
            # A key's time may be spelt anew. One that has moved must not come back beside the moved one.
            step = next((key for key in value if as_number(key) == time), None)
            if step is None:
                return None
        steps.append(step)
        value = child(value, step)
    return tuple(steps)


def followed_path(before: Any, now: Any, path: JsonPath) -> JsonPath:
    """Where a named path leads in a later version, in whose lists items without names have come or gone."""
    steps = list(path)
    for at, step in enumerate(path):
        places = plain_path(before, path[:at]), plain_path(now, tuple(steps[:at]))
        if not isinstance(step, int) or places[0] is None or places[1] is None:
            continue
        old, new = child(before, *places[0]), child(now, *places[1])
        is_resized = isinstance(old, list) and isinstance(new, list) and len(old) != len(new)
        if is_resized and new.count(item := child(old, step)) == 1:
            steps[at] = new.index(item)
    return tuple(steps)


def with_child(value: Any, path: JsonPath, new: Any) -> Any:
    """A copy that shares all but the holders along the path. Absent holders become objects."""
    if not path:
        return new
    step, inner = path[0], with_child(child(value, path[0]), path[1:], new)
    if isinstance(value, list) and isinstance(step, int):
        return [*value[:step], inner, *value[step + 1 :]]
    return {**(value if isinstance(value, dict) else {}), step: inner}


def with_trials(document: Any, trials: Iterable[Trial]) -> Any:
    """A trial whose place is gone changes nothing."""
    for trial in trials:
        if path := plain_path(document, trial.path):
            document = with_child(document, path, parse_trial(trial))
    return document


def says_the_same(one: Any, other: Any) -> bool:
    """Editors respell what is pasted into them: `1.50` and `"1.5"` are one number, and spaces come and go."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(says_the_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(says_the_same, one, other))
    if (number := as_number(one)) is not None:
        return number == as_number(other)
    if isinstance(one, str) and isinstance(other, str):
        return _without_spaces(one) == _without_spaces(other)
    return one == other


def as_written(value: Any) -> Any:
    """With whole numbers as authors write them. The readers' JSON has only floats."""
    if isinstance(value, dict):
        return {key: as_written(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_written(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def json_text(value: Any) -> str:
    """Raises `ValueError` for a number that is not finite."""
    return json.dumps(as_written(value), ensure_ascii=False, allow_nan=False)


def parse_trial(trial: Trial) -> Any:
    return parse_json(trial.value)


def typed_value(text: str) -> Any:
    """A number, true or false, a list, or else text, with or without its quotes. Raises `ValueError`."""
    text = text.strip().removesuffix(",")
    if (number := as_number(text)) is not None:
        return number
    if _EXPONENT.fullmatch(text):
        raise ValueError(tr("This number is too large."))
    if text not in ("true", "false") and not text.startswith(("[", '"')):
        if not text:
            raise ValueError(tr("Type a value, or press Esc."))
        return text
    try:
        return parse_json(json_text(parse_json(text)))
    except (ValueError, RecursionError):
        raise ValueError(tr("This is not valid JSON.")) from None


def step_name(path: JsonPath, value: Any) -> str:
    """For the last step to a value. Blockbench's uuids say nothing, and most of its keys have one point."""
    step, time = path[-1], as_number(member(value, "time"))
    if time is not None and isinstance(channel := member(value, "channel"), str):
        return f"{channel} {time:g} s"
    if isinstance(step, int):
        return "" if path[-2:] == ("data_points", 0) else str(step + 1)
    return name if isinstance(name := member(value, "name"), str) else "" if _UUID.fullmatch(step) else step


def _name_of(item: Any) -> str | None:
    """That of a bone, a geometry or a Blockbench key, or the only key of a transition."""
    names = member(item, "name"), member(member(item, "description"), "identifier"), member(item, "uuid")
    only_key = next(iter(item)) if isinstance(item, dict) and len(item) == 1 else None
    return next((name for name in (*names, only_key) if isinstance(name, str)), None)


def _without_spaces(molang: str) -> list[str]:
    """Those inside its strings count."""
    return [part if at % 2 else "".join(part.split()) for at, part in enumerate(molang.split("'"))]
