"""One palette for a whole film. A colour has the same index in every frame, so nothing flickers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...engine.model.texture import Pixels

CLEAR = 255
"""The index of what is transparent. No colour shares it, so black stays black."""

_NO_COLOUR = 1 << 24
_SAMPLES = 60_000
_AT_ONCE = 8192


class Runs(NamedTuple):
    """A picture as runs of one colour. Texels are wide, so there are far fewer of them than pixels."""

    colours: np.ndarray
    """Red in the lowest byte."""
    lengths: np.ndarray

    @classmethod
    def of(cls, pixels: Pixels) -> "Runs":
        packed = pixels.reshape(-1).view("<u4")
        starts = np.flatnonzero(np.concatenate([[True], packed[1:] != packed[:-1]]))
        colours = np.where(packed[starts] >> 31, packed[starts] & 0xFFFFFF, _NO_COLOUR)
        return cls(colours, np.diff(starts, append=len(packed)).astype(np.uint32))


class Palette:
    def __init__(self, frames: Sequence[Runs]) -> None:
        areas = np.zeros(_NO_COLOUR + 1, np.float32)
        for runs in frames:
            np.add.at(areas, runs.colours, runs.lengths.astype(np.float32))
        used = np.flatnonzero(areas[:_NO_COLOUR] > 0)
        colours = used.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]
        self.colours = colours if len(colours) <= CLEAR else _chosen(colours, areas[used])
        """(n, 3)"""
        self._indices = np.zeros(_NO_COLOUR + 1, np.uint8)
        self._indices[_NO_COLOUR] = CLEAR
        for at in range(0, len(used), _AT_ONCE):
            self._indices[used[at : at + _AT_ONCE]] = _nearest(colours[at : at + _AT_ONCE], self.colours)

    def indices(self, runs: Runs) -> np.ndarray:
        """One for each pixel, row after row."""
        return np.repeat(self._indices[runs.colours], runs.lengths)


def _chosen(colours: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """The widest colours, the background among them, and black stay exact. The rest share what is left."""
    exact = np.union1d(np.argsort(-areas)[:32], np.flatnonzero(~colours.any(axis=1)))
    weights = np.sqrt(areas, dtype=float)  # so that small, bright details get their say
    weights[exact] = 0
    ends = np.cumsum(weights)
    sample = colours[np.searchsorted(ends, np.linspace(0, ends[-1], _SAMPLES, endpoint=False), "right")]
    reduced = Image.fromarray(sample[None]).quantize(CLEAR - len(exact), Image.Quantize.MAXCOVERAGE, kmeans=1)
    shared = np.array(reduced.getpalette(), np.uint8).reshape(-1, 3)
    return np.concatenate([colours[exact], shared])[:CLEAR]


def _nearest(colours: np.ndarray, palette: np.ndarray) -> np.ndarray:
    entries = palette.astype(np.float32)
    return ((entries**2).sum(axis=1) - 2 * colours.astype(np.float32) @ entries.T).argmin(axis=1)
