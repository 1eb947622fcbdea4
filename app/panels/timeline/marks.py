"""What is marked along the ruler."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....engine.model.clip import Clip, Loop
from ....engine.runtime.frame import Frame
from ....engine.runtime.inputs.pins import Pins
from ....engine.runtime.layers import clip_layers
from ....engine.runtime.preview import Preview
from ...text import tr
from ...theme import ACCENT, PINNED, TEXT

_MOST_MARKS = 600
_SLOWEST = 0.01
_SHORTEST_LAP = 0.01


class MarkRow(NamedTuple):
    title: str
    times: Sequence[float]
    colour: str
    symbol: str


def mark_rows(
    preview: Preview | None, frame: Frame | None, pins: Pins, span: tuple[float, float]
) -> list[MarkRow]:
    """For an entity, the keys are those of the clips that play now, where they fall if nothing changes."""
    keys: set[float] = set()
    cues: set[float] = set()
    for clip, start, rate in _passes(preview, frame):
        digits = 4 if rate == 1 else 2  # a measured rate wavers, and the marks would shimmer
        for lap in _laps(clip, start, clip.length / rate, span):
            keys.update(round(lap + time / rate, digits) for time in clip.key_times)
            cues.update(round(lap + cue.time / rate, digits) for cue in clip.cues)
    input_times = {key.time for own in pins.values() for key in own}
    return [
        MarkRow(tr("Keys"), sorted(keys), TEXT, "d"),
        MarkRow(tr("Events"), sorted(cues), ACCENT, "t"),
        MarkRow(tr("Inputs"), sorted(input_times), PINNED, "d"),
    ]


def _passes(preview: Preview | None, frame: Frame | None) -> Iterator[tuple[Clip, float, float]]:
    """Each clip that is moving, when its present pass began, and how fast its clock runs."""
    if preview and (clip := preview.clip) and clip.time_update is None:
        yield clip, (clip.start_delay and clip.start_delay.fixed_value) or 0.0, 1.0
    elif frame:
        moving = (layer for layer, _ in clip_layers(frame.layers) if layer.rate > _SLOWEST)
        yield from ((it.node.clip, frame.time - it.time / it.rate, it.rate) for it in moving)


def _laps(clip: Clip, start: float, seconds: float, span: tuple[float, float]) -> list[float]:
    """When each pass of a clip begins within the span. One of them begins at `start`."""
    if clip.loop is not Loop.LOOP or seconds < _SHORTEST_LAP:
        return [start]
    first = max(math.floor((span[0] - start) / seconds), math.ceil(-start / seconds - 1e-6))
    wanted = math.ceil((span[1] - start) / seconds) - first
    most = _MOST_MARKS // max(len(clip.key_times) + len(clip.cues), 1)
    return [start + lap * seconds for lap in range(first, first + max(min(wanted, most), 1))]
