"""Images, decoded on first use."""

import bisect
import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""(height, width, 4) RGBA, top row first. Never premultiplied: alpha is often a mask, not opacity."""


@dataclass(frozen=True, eq=False)
class Texture:
    """A texture is an image that is decoded on first use."""

    path: str
    """Inside its pack, with no extension. Empty for a stand-in that nothing named."""
    decode: Callable[[], Pixels] = field(repr=False)
    flipbook: "Flipbook | None" = None
    """For an image that is animated wherever it is used."""
    is_known_good: Callable[[], bool] = field(default=bool, repr=False)
    emission: "Texture | None" = None
    """The layer of its texture set whose green channel says how much each texel glows."""

    @cached_property
    def pixels(self) -> Pixels:
        return self.decode()

    @property
    def decoded_bytes(self) -> int:
        """0 until it is first used."""
        return self.pixels.nbytes if "pixels" in vars(self) else 0

    @cached_property
    def glow(self) -> "Texture | None":
        """`emission`, if anything in it glows. Asking decodes it."""
        return self.emission if self.emission and self.emission.pixels[..., 1].any() else None

    def verify(self) -> None:
        """Report what is wrong with the image, and keep none of it."""
        if not self.is_known_good():
            self.decode()

    @cached_property
    def is_empty(self) -> bool:
        """Every texel is see-through."""
        return not self.pixels[..., 3].any()

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.pixels.shape[1], self.pixels.shape[0]


@dataclass(frozen=True)
class Flipbook:
    """A flipbook times an image whose frames are stacked from the top, and shown in turn for ever."""

    count: int
    order: tuple[int, ...]
    """At least one frame's number."""
    seconds: tuple[float, ...]
    """For each item of `order`: more than 0."""

    @cached_property
    def _ends(self) -> list[float]:
        return list(itertools.accumulate(self.seconds))

    def frame_at(self, time: float) -> int:
        return self.order[bisect.bisect_right(self._ends, (time + 1e-9) % self._ends[-1])]


def _chequered(first: tuple[int, int, int], second: tuple[int, int, int]) -> Pixels:
    squares = np.indices((64, 64)) // 2
    return np.array([(*first, 255), (*second, 255)], np.uint8)[squares.sum(axis=0) % 2]


def missing_pixels() -> Pixels:
    """Stands in for an image that is named but cannot be had. Meant to be noticed."""
    return _chequered((240, 0, 240), (24, 24, 24))


PLAIN = Texture("", lambda: _chequered((205, 208, 214), (184, 188, 196)))
"""For a model that names no texture."""
