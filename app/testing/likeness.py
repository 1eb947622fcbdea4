"""Whether two pictures show the same thing, although two GPUs may have drawn them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.model.texture import Pixels

_LEVELS = 8
"""Of 255. Drivers round light and blending differently."""
_BACKDROP, _MARK = 235, (220, 0, 60)


class Likeness(NamedTuple):
    differing: NDArray[np.bool_]
    """(height, width)"""
    drawn: int
    """The pixels that either picture covers. Empty space earns nothing."""

    @property
    def wrong(self) -> int:
        return int(self.differing.sum())

    @property
    def share(self) -> float:
        return self.wrong / max(self.drawn, 1)


def likeness(stored: Pixels, drawn: Pixels) -> Likeness:
    """Of one size. An edge may move by a pixel: a colour must only lie among those around it in the other."""
    first, second = _premultiplied(stored), _premultiplied(drawn)
    covered = int(((stored[..., 3] > 0) | (drawn[..., 3] > 0)).sum())
    return Likeness(_strays(first, second) | _strays(second, first), covered)


def difference_picture(stored: Pixels, drawn: Pixels, found: Likeness) -> Pixels:
    """Side by side: what was wanted, what was drawn, and a faded copy with the differing pixels marked."""
    wanted, actual = (
        _premultiplied(it)[..., :3] + (255 - it[..., 3:]) / 255 * _BACKDROP for it in (stored, drawn)
    )
    marks = np.repeat(190 + actual.mean(axis=2, keepdims=True) / 4, 3, axis=2)
    marks[found.differing] = _MARK
    colours = np.hstack([wanted, actual, marks]).round().astype(np.uint8)
    return np.dstack([colours, np.full(colours.shape[:2], 255, np.uint8)])


def _premultiplied(pixels: Pixels) -> NDArray[np.int16]:
    """The colour of what cannot be seen does not count."""
    seen = pixels.astype(np.int32)
    seen[..., :3] = seen[..., :3] * seen[..., 3:] // 255
    return seen.astype(np.int16)


def _strays(picture: NDArray[np.int16], other: NDArray[np.int16]) -> NDArray[np.bool_]:
    height, width, _ = other.shape
    padded = np.pad(other, ((1, 1), (1, 1), (0, 0)), "edge")
    low, high = other.copy(), other.copy()
    for row, column in np.ndindex(3, 3):
        shifted = padded[row : row + height, column : column + width]
        np.minimum(low, shifted, out=low)
        np.maximum(high, shifted, out=high)
    return np.asarray(((picture < low - _LEVELS) | (picture > high + _LEVELS)).any(axis=2))
