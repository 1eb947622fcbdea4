"""Which surface each face is drawn with."""

import base64
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

import numpy as np

from ...diagnostics import Code, UnreadableFile
from ...diagnostics.source import name_in
from ...language import tr
from ...model.clip import TICKS_PER_SECOND
from ...model.geometry import Surface, surface_material
from ...model.texture import PLAIN, Flipbook, Pixels, Texture, missing_pixels
from ..image import IMAGE_SUFFIXES, decode_image
from ..node import Node, as_number
from .document import Document, label

UNKNOWN_TEXTURE = Code(
    "unknown-texture", "warning", "a face uses the texture {texture}, which the project lacks"
)

NO_TEXTURE = Code("no-texture", "note", "the project has no texture of its own")


_ONE_TEXTURE = frozenset(
    (
        "bedrock",
        "bedrock_old",
        "modded_entity",
        "optifine_entity",
        "optifine_part",
        "skin",
        "animated_entity_model",
        "geckolib_model",
    )
)
"""The kinds of project in which every face shows the same texture."""
_ONE_UV_SIZE = _ONE_TEXTURE | {"java_block", "bedrock_block"}
_LISTED_FRAME = re.compile(r"(\d{1,6})(?::(\d{1,6}))?")

Solid = TypeVar("Solid")


class Lighting(NamedTuple):
    """This says whether a face is shaded, and how brightly it glows."""

    shaded: bool = True
    glows: float = 0.0


class Surfaces:
    """This numbers a project's surfaces as faces ask for them, so an unused texture is never decoded."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._textures = document.textures
        self._has_one_texture = document.model_format in _ONE_TEXTURE
        self._numbers: dict[tuple[int | None, Lighting], int] = {}
        self._images: dict[int, Texture] = {}
        self._unknown: set[str] = set()

    def number_for(self, face: Node, lighting: Lighting) -> int | None:
        """None for a face that was removed."""
        if isinstance(face.value, dict) and face.value.get("texture", False) is None:
            return None
        return self._numbers.setdefault((self._place(face["texture"]), lighting), len(self._numbers))

    def shapes(self, element: Node, read: Callable[[], Iterable[Solid]]) -> list[Solid]:
        """Those that `read` makes of an element, with the surfaces that it asks for numbered."""
        shared = (self._document.root[key].value for key in ("meta", "textures"))
        made, numbers = element.reused(lambda: (list(read()), self._numbers.copy()), *self._numbers, *shared)
        self._numbers = numbers.copy()
        return made

    def used(self) -> tuple[Surface, ...]:
        """None at all for a project with no textures, which can then be paired with an image."""
        if self._numbers and not self._textures:
            self._document.root["textures"].report(NO_TEXTURE)
        return tuple(self._surface(*key) for key in self._numbers) if self._textures else ()

    def _place(self, written: Node) -> int | None:
        """A face gives a place in the list, or now and then a uuid."""
        if not self._textures:
            return None
        if self._has_one_texture and self._default is not None:
            return self._default
        number = as_number(written.value)
        if number is not None and 0 <= number < len(self._textures):
            return int(number)
        if name := label(written):
            for place, texture in enumerate(self._textures):
                if texture["uuid"].value == name:
                    return place
            if name not in self._unknown:
                self._unknown.add(name)
                written.report(UNKNOWN_TEXTURE, texture=name)
        return 0 if self._has_one_texture else self._default

    @cached_property
    def _default(self) -> int | None:
        return next((place for place, it in enumerate(self._textures) if it["use_as_default"].flag()), None)

    def _surface(self, place: int | None, lighting: Lighting) -> Surface:
        if place is None:
            return Surface(PLAIN, surface_material(lighting.shaded), glows=lighting.glows)
        node, texture = self._textures[place], self._image(place)
        mode = node["render_mode"].value
        is_lit_by_itself = mode in ("emissive", "additive")
        material = surface_material(
            lighting.shaded and not is_lit_by_itself, "additive" if mode == "additive" else "cut-out"
        )
        if mode != "additive" and _is_partly_clear(texture):
            material = replace(material, defines=material.defines | {"SOLID_ONLY"})
        if node["render_sides"].value == "front":
            material = replace(material, states=material.states - {"DisableCulling"})
        uv_size = self._uv_size(node)
        flipbook = _flipbook(node, texture.size, uv_size) if not self._has_one_texture else None
        return Surface(texture, material, uv_size, flipbook, 1.0 if is_lit_by_itself else lighting.glows)

    def _image(self, place: int) -> Texture:
        if place not in self._images:
            node, listed = self._textures[place], self._document.root["textures"].value
            self._images[place] = node.reused(partial(self._decoded, node), listed, self._has_one_texture)
        return self._images[place]

    def _decoded(self, node: Node) -> Texture:
        layers = [
            it for it in self._textures if it["render_mode"].value == "layered" and it["visible"].flag(True)
        ]
        if layers and self._has_one_texture:
            pixels = stacked([pixels_of(it) for it in (layers if node in layers else [node, *layers])])
        else:
            pixels = pixels_of(node)
        return Texture(name_in(label(node["name"], "texture")).removesuffix(".png"), lambda: pixels)

    def _uv_size(self, texture: Node) -> tuple[float, float]:
        width, height = texture["uv_width"].number(), texture["uv_height"].number()
        has_its_own = width > 0 and height > 0 and self._document.model_format not in _ONE_UV_SIZE
        return (width, height) if has_its_own else self._document.resolution


def _is_partly_clear(texture: Texture) -> bool:
    alpha = texture.pixels[..., 3]
    return bool(((alpha > 0) & (alpha < 255)).any())


def _flipbook(texture: Node, size: tuple[int, int], uv_size: tuple[float, float]) -> Flipbook | None:
    """An image is animated when it is a whole number of times as tall as its UV space, and not square."""
    frames = size[1] / size[0] * uv_size[0] / uv_size[1]
    if size[0] == size[1] or not 1.5 < frames <= size[1] or abs(frames - (count := round(frames))) > 0.05:
        return None
    ticks, forwards = max(texture["frame_time"].number(1.0), 1.0), list(range(count))
    match texture["frame_order_type"].value:
        case "backwards":
            shown = [(frame, ticks) for frame in reversed(forwards)]
        case "back_and_forth":
            shown = [(frame, ticks) for frame in forwards + forwards[-2:0:-1]]
        case "custom":
            listed = _LISTED_FRAME.findall(label(texture["frame_order"]))
            shown = [(int(frame), int(own or 0) or ticks) for frame, own in listed if int(frame) < count]
        case _:
            shown = []
    order, durations = zip(*(shown or [(frame, ticks) for frame in forwards]), strict=True)
    return Flipbook(count, order, tuple(duration / TICKS_PER_SECOND for duration in durations))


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
    height, width, _ = max((image.shape for image in images), key=lambda shape: shape[0] * shape[1])
    from PIL import Image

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
