"""A clip that plays alone: how long one pass of it takes."""

from collections.abc import Callable

import numpy as np

from ..model.clip import Channel
from ..molang.expression import distinct_facts
from ..scene.pins import Formula
from ..scene.steps import STEP
from .client.layers import clip_layers
from .client.skeleton import Pose
from .inputs.discovery import Role
from .preview import Preview

LONGEST_PERIOD = 10.0

_SETTLED = 0.1
"""Seconds after which a clip's own clock has shown its pace."""
_REST_AFTER_EFFECT = 0.4
_SAME_POSE = 0.005
"""As a share of the farthest that the pose gets from its start."""


def pass_seconds(preview: Preview) -> float | None:
    """By the lone clip's length and the pace of its clock, or by an effect's life. None if it has no end."""
    if (seconds := preview.effect_seconds) is not None:
        return round(seconds + _REST_AFTER_EFFECT, 1)
    if (clip := preview.clip) is None or not clip.length:
        return None
    if clip.time_update is not None:
        rates = [layer.rate for layer, _ in clip_layers(preview.frame(_SETTLED).layers[-1:])]
        return clip.length / rates[0] if rates and rates[0] > 0.01 else None
    delays = (delay.fixed_value or 0.0 for delay in (clip.start_delay, clip.loop_delay) if delay)
    return clip.length + sum(max(delay, 0.0) for delay in delays)


def looks_of(pose: Pose) -> np.ndarray:
    """Numbers to compare poses by. An angle is a point on a circle, so that a wheel comes round again."""
    angles, others = np.radians(pose.values[Channel.ROTATION]), pose.values[[Channel.POSITION, Channel.SCALE]]
    return np.concatenate([np.degrees([np.sin(angles), np.cos(angles)]), others]).reshape(-1)


def measured_period(preview: Preview, start: float = 0.0) -> float | None:
    """After how long the motion repeats, for Molang that has no length. 0 if nothing moves."""
    if _cannot_move(preview):
        return 0.0

    def pose(time: float) -> np.ndarray:
        return looks_of(preview.frame(start + time).body.pose)

    # Two moments, so that passing the first pose in the other direction does not count.
    first, second = pose(0.0), pose(_SETTLED)

    def distance(now: np.ndarray, later: np.ndarray) -> float:
        if now.shape != first.shape or later.shape != second.shape:
            return np.inf
        return float(np.abs(now - first).sum() + np.abs(later - second).sum())

    lag = round(_SETTLED / STEP)
    poses = [pose(step * STEP) for step in range(round(LONGEST_PERIOD / STEP) + lag + 2)]
    away = list(map(distance, poses, poses[lag:]))
    farthest = max(it for it in away if it < np.inf)
    if farthest < 1e-9:
        return 0.0
    for step in range(2, len(away) - 1):
        if away[step - 1] > away[step] <= away[step + 1] and away[step] < farthest / 4:
            time, left = _least(
                lambda at: distance(pose(at), pose(at + _SETTLED)), (step - 1) * STEP, 2 * STEP
            )
            if left < _SAME_POSE * farthest:
                return time
    return None


def _cannot_move(preview: Preview) -> bool:
    """The lone clip reads nothing that changes. Most clips with no length are such poses."""
    clip, inputs = preview.clip, preview.inputs
    is_alone = len(preview.parts) == len(preview.spec.actors) == 1
    if clip is None or clip.length or clip.start_delay or not is_alone:
        return False
    readers = distinct_facts(clip.expressions())
    variables = (name for facts in readers for name in facts.all_reads)
    return (
        all(facts.pure and not facts.open_queries and not facts.remote for facts in readers)
        and not any(map(inputs.is_assigned, variables))
        and all(it.role in (Role.SENSED, Role.OPTIONAL) for it in inputs.read_by(readers).values())
        and not any(
            key.time or isinstance(key.value, Formula) for own in preview.pins.values() for key in own
        )
    )


def _least(function: Callable[[float], float], low: float, width: float) -> tuple[float, float]:
    """Where a function with one dip in a span is lowest, and its value there."""
    while width > 1e-6:
        if function(low + width / 3) > function(low + 2 * width / 3):
            low += width / 3
        width *= 2 / 3
    return low, function(low)
