"""What is marked along the ruler."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ....engine.model.clip import Clip, Loop
from ....engine.runtime.frame import Frame
from ....engine.runtime.inputs.pins import Pins
from ....engine.runtime.layers import clip_layers
from ....engine.runtime.preview import Preview
from ...text import tr
from ...theme import ACCENT, PINNED, TEXT

_MOST_MARKS = 4000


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
    if preview and preview.clip and preview.clip.time_update is None:
        starts = [(preview.clip, (preview.clip.start_delay and preview.clip.start_delay.fixed_value) or 0.0)]
    else:
        playing = (layer for layer, _ in clip_layers(frame.layers if frame else ()))
        starts = [
            (it.node.clip, frame.time - it.time) for it in playing if frame and not it.node.clip.time_update
        ]
    for clip, start in starts:
        for lap in _laps(clip, start, span):
            keys.update(round(lap + time, 4) for time in clip.key_times)
            cues.update(round(lap + cue.time, 4) for cue in clip.cues)
    input_times = {key.time for own in pins.values() for key in own}
    return [
        MarkRow(tr("Keys"), sorted(keys), TEXT, "d"),
        MarkRow(tr("Events"), sorted(cues), ACCENT, "t"),
        MarkRow(tr("Inputs"), sorted(input_times), PINNED, "d"),
    ]


def _laps(clip: Clip, start: float, span: tuple[float, float]) -> list[float]:
    """When each pass of a clip begins within the span. One of them begins at `start`."""
    if clip.loop is not Loop.LOOP or not clip.length:
        return [start]
    first = max(math.floor((span[0] - start) / clip.length), math.ceil(-start / clip.length - 1e-6))
    wanted = math.ceil((span[1] - start) / clip.length) - first
    most = _MOST_MARKS // max(len(clip.key_times) + len(clip.cues), 1)
    return [start + lap * clip.length for lap in range(first, first + max(min(wanted, most), 1))]
