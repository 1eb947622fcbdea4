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
    # Late, since most commands draw nothing. Without these plug-ins, Pillow would import all it has.
    from PIL import Image, JpegImagePlugin, PngImagePlugin, TgaImagePlugin  # noqa: F401

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "TGA"))
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            if image.info.get("compression") == "tga_rle":
                image = Image.open(io.BytesIO(_unpacked(content, image)), formats=("TGA",))
            if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            return np.asarray(image.convert("RGBA"))
    except Image.DecompressionBombError:
        raise UnreadableFile(tr("it has more than {most:,} pixels", most=MOST_PIXELS)) from None
    except Image.UnidentifiedImageError:
        raise UnreadableFile(tr("it is not a PNG, TGA or JPEG file")) from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise UnreadableFile(str(error)) from None


def _unpacked(tga: bytes, image: "ImageFile") -> bytes:
    """The same TGA without its run lengths. Pillow refuses a run that crosses rows, so it gets one row."""
    from PIL import Image

    (_, _, start, _), depth = image.tile[0], tga[16]
    size = image.width * image.height * (depth // 8), 1
    pixels = Image.frombytes("L", size, tga[start:], "tga_rle", "L", 1, depth).tobytes()
    return tga[:2] + bytes([tga[2] & ~8]) + tga[3:start] + pixels
