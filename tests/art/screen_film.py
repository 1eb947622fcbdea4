"""A GIF of the window, with a drawn pointer."""

import numpy as np
from PIL import Image, ImageDraw

_ARROW = ((0, 0), (0, 20), (5, 16), (9, 24), (12, 22), (9, 15), (15, 15))
_RING_RADIUS = 14
_POINTER_FRAMES = 6


class ScreenFilm:
    """This collects pictures of a window, each with the time that it stays."""

    def __init__(self, take_picture):
        self._take_picture = take_picture
        self._frames, self._milliseconds = [], []

    def hold(self, seconds, pointer=None, is_pressed=False):
        picture = self._take_picture()
        if pointer is not None:
            pen, x, y = ImageDraw.Draw(picture), pointer.x(), pointer.y()
            if is_pressed:
                pen.circle((x, y), _RING_RADIUS, outline="white", width=2)
            pen.polygon([(x + right, y + down) for right, down in _ARROW], "white", "black")
        self._frames.append(picture)
        self._milliseconds.append(round(seconds * 1000))

    def move_pointer(self, start, end):
        for share in np.linspace(0, 1, _POINTER_FRAMES):
            self.hold(0.07, start + (end - start) * float(share))

    def save(self, path):
        """With one palette and no dithering, a frame stores only the pixels that changed."""
        samples = Image.fromarray(
            np.vstack([self._frames[index] for index in (0, len(self._frames) // 3, -1)])
        )
        palette = samples.quantize(127, Image.Quantize.FASTOCTREE)
        first, *rest = (it.quantize(palette=palette, dither=Image.Dither.NONE) for it in self._frames)
        first.save(
            path, save_all=True, append_images=rest, duration=self._milliseconds, loop=0, optimize=True
        )
