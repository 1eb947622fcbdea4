"""The game builds its atlases of blocks and items as it runs, so no file has them."""

import functools

import numpy as np

from ...model.texture import Texture

_EARTH = ((121, 85, 58, 255), (150, 108, 74, 255), (96, 67, 45, 255), (134, 96, 67, 255))


@functools.cache
def stand_in_for_atlas() -> Texture:
    rows, columns = np.indices((16, 16))
    return Texture(
        "", lambda: np.array(_EARTH, np.uint8)[(rows * rows + 3 * columns + rows * columns // 3) % 4]
    )
