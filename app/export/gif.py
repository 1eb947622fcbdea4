"""GIF. Pillow compresses each frame, but its own writer would choose a palette for each."""

import struct

import numpy as np
from PIL import GifImagePlugin, Image

from .footage import Footage
from .formats import Drafts
from .palette import CLEAR, Palette, Runs

_KEEP, _WIPE = 1, 2
"""What becomes of a frame before the next is drawn."""
_WITH_256_COLOURS = 0xF7
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_SHORTEST_DELAY, _LONGEST_DELAY = 2, 0xFFFF


def write_gif(footage: Footage, drafts: Drafts) -> None:
    draft, (width, height) = drafts(footage.wanted.path), footage.size
    frames = [Runs.of(pixels) for pixels in footage.pictures()]
    palette, before = Palette(frames), None
    with draft.open("wb") as file:
        file.write(b"GIF89a" + struct.pack("<HHBBB", width, height, _WITH_256_COLOURS, CLEAR, 0))
        file.write(palette.colours.tobytes().ljust(3 * 256, b"\0") + _LOOP_FOR_EVER)
        for runs, delay in zip(frames, footage.timing.delays(100), strict=True):
            footage.progress(len(frames), len(frames) + 1)
            now = palette.indices(runs).reshape(height, width)
            if before is None:
                rows, columns, shown = slice(0, height), slice(0, width), now
            else:
                shown = np.where(now == before, np.uint8(CLEAR), now) if footage.is_opaque else now
                rows, columns = (_extent((shown != CLEAR).any(axis=axis)) for axis in (1, 0))
            blocks = GifImagePlugin.getdata(
                Image.fromarray(shown[rows, columns]),
                (columns.start, rows.start),
                duration=10 * min(max(delay, _SHORTEST_DELAY), _LONGEST_DELAY),
                transparency=CLEAR,
                disposal=_KEEP if footage.is_opaque else _WIPE,
            )
            file.writelines(blocks)
            before = now
        file.write(b";")


def _extent(used: np.ndarray) -> slice:
    """From the first that is used to the last. A frame has at least one pixel."""
    places = np.flatnonzero(used).tolist() or [0]
    return slice(places[0], places[-1] + 1)
