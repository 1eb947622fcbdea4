"""One-click actions: several inputs set together over time, from `resources/actions.tsv`."""

import functools
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from ....resources import read_table
from ...scene.pins import Formula, Key, Pins, PinValue
from ...scene.steps import INSTANT
from .camera import Viewpoint

IDLE = "idle"
GAITS = ("walk", "sprint", "sneak", "swim", "crawl", "glide")
"""Each ends the others."""
SWITCHES = ("die", "baby", "use")
"""Each lasts until it is done again."""

_ENDED_BY_IDLE = (*GAITS, "die", "use", "look")
_WIDEST_TURN = 75.0
"""Degrees. A head follows the camera no further round."""
_CLOCK = re.compile(r"\(q\.life_time - (\d+\.\d{6})\)")


class ActionKey(NamedTuple):
    """An action key is one value that a one-click action gives to one input."""

    name: str
    at: float
    """Seconds after the action starts."""
    value: str


@dataclass(frozen=True, slots=True)
class InputAction:
    """An input action, such as a jump, holds the keys that one click adds for one subject."""

    name: str
    steps: tuple[ActionKey, ...]
    ends: frozenset[str] = frozenset()
    """The inputs of the actions that this one replaces."""

    def is_in_force(self, pins: Pins, time: float) -> bool:
        """Never true of one that is over in a moment."""
        if self.name == IDLE:
            return all(_pinned(pins, name, time) is None for name in self.ends)
        if self.name not in GAITS + SWITCHES:
            return False
        return all(_holds(step, _pinned(pins, step.name, time)) for step in self.steps)

    def performed(self, pins: Pins, start: float, viewpoint: Viewpoint | None = None) -> Pins:
        """`pins` with its keys from `start`, in place of any that lay among them."""
        is_in_force = self.is_in_force(pins, start)
        undoes = is_in_force and self.name in SWITCHES
        own = {step.name for step in self.steps}
        added: dict[str, list[Key]] = {
            name: [Key(start, None)]
            for name in (own if undoes else self.ends - own)
            if _pinned(pins, name, start) is not None
        }
        for name, at, text in () if is_in_force else self.steps:
            value = _value(text, start, viewpoint) if text else _pinned(pins, name, start + at)
            added.setdefault(name, []).append(Key(start + at, value))
        for name, keys in added.items():
            last = max(key.time for key in keys)
            keys += [key for key in pins.get(name, ()) if not start - INSTANT <= key.time <= last + INSTANT]
        return pins | added


def actions_for(inputs: Collection[str]) -> list[InputAction]:
    """Those that a subject with these inputs reacts to."""
    steps: dict[str, list[ActionKey]] = {}
    cued = set()
    for row in read_table("actions.tsv"):
        for name in inputs:
            if row["name"] in (name, name.partition("(")[0]):
                steps.setdefault(row["action"], []).append(ActionKey(name, float(row["at"]), row["value"]))
                if row["cue"]:
                    cued.add(row["action"])

    def set_by(actions: tuple[str, ...]) -> frozenset[str]:
        return frozenset(step.name for action in cued.intersection(actions) for step in steps[action])

    offered = [
        InputAction(name, tuple(own), set_by(GAITS) if name in GAITS else frozenset())
        for name, own in steps.items()
        if name in cued
    ]
    lasting = set_by(_ENDED_BY_IDLE)
    return [InputAction(IDLE, (), lasting), *offered] if lasting else offered


def action_behind(name: str, value: PinValue) -> str | None:
    """The action that writes this formula for that input."""
    if not isinstance(value, Formula):
        return None
    return _actions_by_formula().get((name.partition("(")[0], _CLOCK.sub("{t}", value.text)))


def delayed(name: str, key: Key, seconds: float) -> Key:
    """An action's formula counts from its key, so its clock moves too."""
    value = key.value
    if isinstance(value, Formula) and action_behind(name, value):
        value = Formula(_CLOCK.sub(lambda it: _clock(max(float(it[1]) + seconds, 0.0)), value.text))
    return Key(key.time + seconds, value)


@functools.cache
def _actions_by_formula() -> dict[tuple[str, str], str]:
    return {(row["name"].partition("(")[0], row["value"]): row["action"] for row in read_table("actions.tsv")}


def _clock(start: float) -> str:
    return f"(q.life_time - {start:.6f})"


def _pinned(pins: Pins, name: str, time: float) -> PinValue:
    key = pins.key_at(name, time)
    return key.value if key else None


def _holds(step: ActionKey, pinned: PinValue) -> bool:
    """A formula's text depends on when the action began, so any formula counts."""
    number = _number(step.value)
    return isinstance(pinned, Formula) if number is None else pinned == number


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _value(text: str, start: float, viewpoint: Viewpoint | None) -> PinValue:
    yaw, pitch = (viewpoint.yaw, -viewpoint.pitch) if viewpoint else (0.0, 0.0)
    yaw = min(max(yaw, -_WIDEST_TURN), _WIDEST_TURN)
    filled = text.format(t=_clock(start), yaw=f"{yaw:.1f}", pitch=f"{pitch:.1f}")
    return Formula(filled) if (number := _number(filled)) is None else number
