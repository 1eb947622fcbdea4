"""A glTF file being filled: its one binary buffer, and the lists that point into it."""

import base64
import io
import struct
from typing import Any

import numpy as np
import pygltflib
from PIL import Image

from ....engine.model.texture import Pixels

gltf: Any = pygltflib

VERTICES, INDICES = gltf.ARRAY_BUFFER, gltf.ELEMENT_ARRAY_BUFFER

_DATA_URI = "data:application/octet-stream;base64,"
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}


class Container:
    def __init__(self) -> None:
        self.root = gltf.GLTF2(asset=gltf.Asset(generator="Bonescope"))
        self._data = bytearray()
        self._textures: dict[tuple[bytes, bool], int] = {}

    def add(self, list_name: str, item: object) -> int:
        """Append to one of the file's lists, and give the index."""
        items = getattr(self.root, list_name)
        items.append(item)
        return len(items) - 1

    def accessor(self, values: np.ndarray, target: int | None = None) -> int:
        """For (count,) or (count, width) numbers: floats, or indices."""
        is_index = target == INDICES
        rows = np.ascontiguousarray(values, "<u4" if is_index else "<f4").reshape(len(values), -1)
        accessor = gltf.Accessor(
            bufferView=self._view(rows.tobytes(), target),
            componentType=gltf.UNSIGNED_INT if is_index else gltf.FLOAT,
            count=len(rows),
            type=_TYPES[rows.shape[1]],
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
        )
        return self.add("accessors", accessor)

    def texture(self, pixels: Pixels, repeats: bool) -> int:
        """Sampled at the nearest texel. An image that is there already is used again."""
        Image.fromarray(pixels).save(encoded := io.BytesIO(), "PNG")
        key = encoded.getvalue(), repeats
        if key not in self._textures:
            wrap = gltf.REPEAT if repeats else gltf.CLAMP_TO_EDGE
            sampler = gltf.Sampler(magFilter=gltf.NEAREST, minFilter=gltf.NEAREST, wrapS=wrap, wrapT=wrap)
            image = gltf.Image(bufferView=self._view(key[0]), mimeType="image/png")
            texture = gltf.Texture(sampler=self.add("samplers", sampler), source=self.add("images", image))
            self._textures[key] = self.add("textures", texture)
        return self._textures[key]

    def finished(self, binary: bool) -> bytes:
        """A .glb, or a .gltf that holds its buffer too, so that either is one file."""
        if self._data:
            uri = None if binary else _DATA_URI + base64.b64encode(self._data).decode()
            self.add("buffers", gltf.Buffer(byteLength=len(self._data), uri=uri))
        if not binary:
            return self.root.gltf_to_json().encode()
        if not self._data:  # pygltflib would add an empty buffer, which the format forbids
            text = self.root.gltf_to_json().encode()
            text += b" " * (-len(text) % 4)
            return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text
        self.root.set_binary_blob(bytes(self._data))
        return b"".join(self.root.save_to_bytes())

    def _view(self, content: bytes, target: int | None = None) -> int:
        view = gltf.BufferView(buffer=0, byteOffset=len(self._data), byteLength=len(content), target=target)
        self._data += content + bytes(-len(content) % 4)
        return self.add("bufferViews", view)
