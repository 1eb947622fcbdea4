"""Still pictures."""

from pathlib import Path

from ...engine.model.texture import Pixels
from ..files import replacing

PICTURE_SUFFIXES = (".png",)
LONGEST_SIDE = 16_384


def save_picture(pixels: Pixels, path: Path) -> None:
    """Raises OSError."""
    from PIL import Image

    with replacing(path) as draft:
        Image.fromarray(pixels).save(draft, "PNG")
