"""The pixels of a project's textures: embedded, beside the file, or in layers."""

import base64
from collections.abc import Sequence

import numpy as np

from ...diagnostics import Code, UnreadableFile
from ...language import tr
from ...model.texture import Pixels, missing_pixels
from ..image import IMAGE_SUFFIXES, decode_image
from ..node import Node
from .document import label

BROKEN_TEXTURE = Code("broken-texture", "error", "the texture {name} cannot be read: {reason}")
ABSENT_TEXTURE = Code("absent-texture", "error", "the texture {name} is neither in the project nor near it")


def pixels_of(texture: Node) -> Pixels:
    """What is embedded wins, since it is what the author last saw. A stand-in if nothing can be had."""
    failure = None
    for read in (_embedded, _beside):
        try:
            if (pixels := read(texture)) is not None:
                return pixels
        except UnreadableFile as error:
            failure = failure or error
    name = label(texture["name"], tr("with no name"))
    if failure:
        texture.report(BROKEN_TEXTURE, name=name, reason=failure)
    else:
        texture.report(ABSENT_TEXTURE, name=name)
    return missing_pixels()


def stacked(images: Sequence[Pixels]) -> Pixels:
    """Each over those before it, at the size of the largest."""
    from PIL import Image

    height, width, _ = max((image.shape for image in images), key=lambda shape: shape[0] * shape[1])
    result = Image.new("RGBA", (width, height))
    for image in images:
        result.alpha_composite(Image.fromarray(image).resize((width, height), Image.Resampling.NEAREST))
    return np.asarray(result)


def _embedded(texture: Node) -> Pixels | None:
    """A texture that was painted in layers holds them flattened here too."""
    source = label(texture["source"])
    if not source.startswith("data:"):
        return None
    try:
        return decode_image(base64.b64decode(source.partition(",")[2] + "=="))
    except ValueError:
        raise UnreadableFile(tr("its embedded data is damaged")) from None


def _beside(texture: Node) -> Pixels | None:
    neighbours, origin = texture.reading.neighbours, texture.source.file
    name, relative = label(texture["name"]), label(texture["relative_path"])
    # Before version 4.10 a relative path starts from the file itself, not from its folder.
    exact = (neighbours.at(origin, path) for path in (relative, relative.removeprefix("../")) if path)
    written = (relative, label(texture["path"]), label(texture["source"]), name, name and f"{name}.png")
    named = (neighbours.find(origin, path) for path in written if path.lower().endswith(IMAGE_SUFFIXES))
    file = next(filter(None, exact), None) or next(filter(None, named), None)
    return decode_image(file.read()) if file else None
