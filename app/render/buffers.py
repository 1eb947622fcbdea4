"""What lives on the GPU. Meshes and images are uploaded once; only bone matrices are sent each frame."""

import contextlib
import ctypes
import math
import weakref
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from ...engine.language import tr
from ...engine.model import Flags, Floats, Mesh, Pixels, Texture
from .errors import GraphicsError
from .gl import GL

MOST_IDLE = 64


class VertexArray:
    """A vertex array holds float attributes at locations 0, 1, ..., each (vertices, width)."""

    def __init__(self, attributes: Sequence[np.ndarray], indices: np.ndarray | None = None) -> None:
        self._array = GL.glGenVertexArrays(1)
        self._buffers = GL.glGenBuffers(2)
        self._indexed = indices is not None
        self._count = len(attributes[0]) if indices is None else indices.size
        GL.glBindVertexArray(self._array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffers[0])
        rows = np.hstack(attributes, dtype=np.float32)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, rows.nbytes, rows, GL.GL_STATIC_DRAW)
        _lay_out([attribute.shape[1] for attribute in attributes])
        if indices is not None:
            GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, self._buffers[1])
            GL.glBufferData(
                GL.GL_ELEMENT_ARRAY_BUFFER, 4 * indices.size, indices.astype(np.uint32), GL.GL_STATIC_DRAW
            )

    def draw(self, primitive: int) -> None:
        GL.glBindVertexArray(self._array)
        if self._indexed:
            GL.glDrawElements(primitive, self._count, GL.GL_UNSIGNED_INT, None)
        else:
            GL.glDrawArrays(primitive, 0, self._count)

    def close(self) -> None:
        GL.glDeleteVertexArrays(1, [self._array])
        GL.glDeleteBuffers(2, self._buffers)


class Quads:
    """Draws a quad for each row of floats, which `widths` cut into attributes at locations 0, 1, ..."""

    def __init__(self, widths: Sequence[int]) -> None:
        self._array, self._buffer = GL.glGenVertexArrays(1), GL.glGenBuffers(1)
        GL.glBindVertexArray(self._array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffer)
        _lay_out(widths)
        for location in range(len(widths)):
            GL.glVertexAttribDivisor(location, 1)

    def draw(self, rows: np.ndarray) -> None:
        """`rows` are float32."""
        GL.glBindVertexArray(self._array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffer)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, rows.nbytes, rows, GL.GL_STREAM_DRAW)
        GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, len(rows))


def _lay_out(widths: Sequence[int]) -> None:
    """The bound buffer holds rows of float32, with attributes of these widths side by side."""
    for location, width in enumerate(widths):
        offset = ctypes.c_void_p(4 * sum(widths[:location]))
        GL.glEnableVertexAttribArray(location)
        GL.glVertexAttribPointer(location, width, GL.GL_FLOAT, False, 4 * sum(widths), offset)


class Image:
    """An image is a texture's pixels on the GPU, sampled at the nearest texel."""

    def __init__(self, texture: Texture) -> None:
        stride = math.ceil(max(texture.size) / GL.glGetIntegerv(GL.GL_MAX_TEXTURE_SIZE))
        pixels = np.ascontiguousarray(texture.pixels[::stride, ::stride])
        height, width, _ = pixels.shape
        self._texture = GL.glGenTextures(1)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._texture)
        GL.glTexImage2D(
            GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, width, height, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels
        )
        for name in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, name, GL.GL_NEAREST)
        self._repeats: bool | None = None

    def bind(self, repeats: bool = False) -> None:
        """To the active texture unit."""
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._texture)
        if repeats != self._repeats:
            self._repeats = repeats
            for name in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
                GL.glTexParameteri(GL.GL_TEXTURE_2D, name, GL.GL_REPEAT if repeats else GL.GL_CLAMP_TO_EDGE)

    def close(self) -> None:
        GL.glDeleteTextures(1, [self._texture])


class BoneBuffer:
    """Carries bone matrices to `entity.vert` in a buffer texture, which holds more than uniforms could."""

    def __init__(self) -> None:
        self._buffer, self._texture = GL.glGenBuffers(1), GL.glGenTextures(1)

    def bind(self, matrices: Floats, visible: Flags, eyes: Floats | None) -> None:
        """To the active texture unit. `eyes` are those of `eyes_of_solids`."""
        with np.errstate(all="ignore"):
            rows = (matrices * visible[:, None, None]).astype(np.float32)
        rows[:, 3] = 0.0 if eyes is None else eyes
        GL.glBindBuffer(GL.GL_TEXTURE_BUFFER, self._buffer)
        GL.glBufferData(GL.GL_TEXTURE_BUFFER, rows.nbytes, rows, GL.GL_STREAM_DRAW)
        GL.glBindTexture(GL.GL_TEXTURE_BUFFER, self._texture)
        GL.glTexBuffer(GL.GL_TEXTURE_BUFFER, GL.GL_RGBA32F, self._buffer)


class Framebuffer:
    """A framebuffer is a picture on the GPU to draw into. With `samples`, its edges are smooth."""

    def __init__(self, size: tuple[int, int], samples: int = 0) -> None:
        self.size = size
        self._buffer, self._storage = GL.glGenFramebuffers(1), GL.glGenRenderbuffers(2)
        samples = min(samples, int(GL.glGetIntegerv(GL.GL_MAX_SAMPLES))) if samples > 1 else 0
        layouts = ((GL.GL_RGBA8, GL.GL_COLOR_ATTACHMENT0), (GL.GL_DEPTH_COMPONENT24, GL.GL_DEPTH_ATTACHMENT))
        with self.bound():
            for buffer, (layout, attachment) in zip(self._storage, layouts, strict=True):
                GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
                GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, samples, layout, *size)
                GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, buffer)
            status = GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER)
        if status != GL.GL_FRAMEBUFFER_COMPLETE:
            self.close()
            pixels = f"{size[0]}x{size[1]}"
            raise GraphicsError(
                tr("OpenGL cannot draw {size} pixels with {samples} samples", size=pixels, samples=samples)
            )

    @contextlib.contextmanager
    def bound(self, copies_back: bool = False) -> Iterator[None]:
        """With `copies_back`, what is drawn meanwhile then lands in the framebuffer that was bound."""
        before, box = int(GL.glGetIntegerv(GL.GL_FRAMEBUFFER_BINDING)), (0, 0, *self.size)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._buffer)
        try:
            yield
            if copies_back:
                GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, before)
                GL.glBlitFramebuffer(*box, *box, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
        finally:
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, before)

    def pixels(self) -> Pixels:
        """(height, width, 4), from the bottom row up. They last until the next call.

        It must be bound, and have no samples.
        """
        GL.glReadPixels(0, 0, *self.size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, self._pixels)
        return self._pixels

    @cached_property
    def _pixels(self) -> Pixels:
        return np.empty((*self.size[::-1], 4), np.uint8)

    def close(self) -> None:
        GL.glDeleteFramebuffers(1, [self._buffer])
        GL.glDeleteRenderbuffers(2, self._storage)


Key = TypeVar("Key", Mesh, Texture)
Uploaded = TypeVar("Uploaded", VertexArray, Image)


class Uploads(Generic[Key, Uploaded]):
    """Keeps on the GPU all that the last picture used, and a few more of the most recent."""

    def __init__(self, upload: Callable[[Key], Uploaded]) -> None:
        self._upload = upload
        # Weakly, since a texture knows its pack, which would then outlive a reload.
        self._idle: dict[weakref.ref[Key], Uploaded] = {}
        self._used: dict[weakref.ref[Key], Uploaded] = {}

    def __getitem__(self, key: Key) -> Uploaded:
        if (reference := weakref.ref(key)) not in self._used:
            self._used[reference] = self._idle.pop(reference, None) or self._upload(key)
        return self._used[reference]

    def end_picture(self) -> None:
        for index, reference in enumerate(reversed(list(self._idle))):
            if index >= MOST_IDLE or reference() is None:
                self._idle.pop(reference).close()
        self._idle, self._used = self._idle | self._used, {}
