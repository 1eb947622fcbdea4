"""Penner's curves from 0 to 1, with the game's quirks. `t` is never clamped."""

import math
from collections.abc import Callable

Curve = Callable[[float], float]

_BACK = 1.70158
_ELASTIC_PERIOD = 0.3


def _table_sine(radians: float) -> float:
    """The game reads these sines from a table of 65536 steps."""
    return math.sin(int(radians * 65536 / math.tau) % 65536 * math.tau / 65536)


def _sine(t: float) -> float:
    return 1 - _table_sine((t + 1) * math.pi / 2)


def _back(overshoot: float) -> Curve:
    return lambda t: t * t * ((overshoot + 1) * t - overshoot)


def _bounce(t: float) -> float:
    t = 1 - t
    for limit, middle, floor in ((1, 0, 0), (2, 1.5, 0.75), (2.5, 2.25, 0.9375)):
        if t < limit / 2.75:
            return 1 - 7.5625 * (t - middle / 2.75) ** 2 - floor
    return 1 - 7.5625 * (t - 2.625 / 2.75) ** 2 - 0.984375


def _elastic(t: float) -> float:
    if t in (0, 1):
        return t
    return -(2 ** (10 * (t - 1))) * _table_sine((t - 1 - _ELASTIC_PERIOD / 4) * math.tau / _ELASTIC_PERIOD)


def eased_out(curve: Curve) -> Curve:
    return lambda t: 1 - curve(1 - t)


def eased_in_and_out(curve: Curve) -> Curve:
    return lambda t: curve(2 * t) / 2 if t < 0.5 else 1 - curve(2 - 2 * t) / 2


_EASED_IN: dict[str, Curve] = {
    "quad": lambda t: t**2,
    "cubic": lambda t: t**3,
    "quart": lambda t: t**4,
    "quint": lambda t: t**5,
    "sine": _sine,
    "expo": lambda t: 2 ** (10 * (t - 1)),  # misses its start by 1/1024, as the game's does
    "circ": lambda t: 1 - math.sqrt(1 - t * t),
    "back": _back(_BACK),
    "bounce": _bounce,
    "elastic": _elastic,
}

CURVES: dict[str, Curve] = {
    **{f"in_{name}": curve for name, curve in _EASED_IN.items()},
    **{f"out_{name}": eased_out(curve) for name, curve in _EASED_IN.items()},
    **{f"in_out_{name}": eased_in_and_out(curve) for name, curve in _EASED_IN.items()},
    "in_out_back": eased_in_and_out(_back(_BACK * 1.525)),
}
