"""PNG, TGA and JPEG files."""

import io
import warnings
import weakref
from typing import TYPE_CHECKING

import numpy as np

from ..diagnostics import Code, File, Problems, Source, UnreadableFile
from ..language import tr
from ..model.texture import Pixels, Texture, missing_pixels

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

IMAGE_SUFFIXES = (".tga", ".png", ".jpg", ".jpeg")
"""In the game's order of priority."""
MOST_PIXELS = 8192 * 8192

BROKEN_IMAGE = Code("broken-image", "error", "the image cannot be read: {reason}")

_decoded: weakref.WeakKeyDictionary[File, weakref.ref[Pixels]] = weakref.WeakKeyDictionary()
"""The files that are known to decode, with their pixels for as long as a texture holds those."""


def texture_from(file: File, path: str, problems: Problems) -> Texture:
    """An image that does not decode is reported when it is first drawn, and gets a stand-in."""

    def decode() -> Pixels:
        try:
            if (pixels := _decoded[file]() if file in _decoded else None) is None:
                _decoded[file] = weakref.ref(pixels := decode_image(file.read()))
            return pixels
        except UnreadableFile as error:
            problems.report(BROKEN_IMAGE, Source(file), reason=error)
            return missing_pixels()

    return Texture(path, decode, is_known_good=lambda: file in _decoded)


def decode_image(content: bytes) -> Pixels:
    """Goes by the content, since files are often renamed. Raises `UnreadableFile`."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            image = _opened(content)
            if image.width * image.height > MOST_PIXELS:
                raise UnreadableFile(tr("it has more than {most:,} pixels", most=MOST_PIXELS))
            if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            return np.asarray(image.convert("RGBA"))
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise UnreadableFile(str(error)) from None


def _opened(content: bytes) -> "ImageFile":
    """`Image.open` would import the readers of every format that Pillow knows."""
    if content.startswith(b"\x89PNG"):
        from PIL.PngImagePlugin import PngImageFile as Reader
    elif content.startswith(b"\xff\xd8"):
        from PIL.JpegImagePlugin import JpegImageFile as Reader
    else:
        from PIL.TgaImagePlugin import TgaImageFile as Reader
    try:
        return Reader(io.BytesIO(content))
    except SyntaxError:
        raise UnreadableFile(tr("it is not a PNG, TGA or JPEG file")) from None
