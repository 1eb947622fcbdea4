"""PyOpenGL, set up before its first import. It picks its platform then, once for the process.

`OpenGL.GL` would wrap some 1,200 functions as it is imported, which is slow. So `GL` hands out
PyOpenGL's raw functions, and gives the few that answer through a pointer the form that they have there.
"""

import ctypes
import importlib
import os
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...engine.language import tr
from .errors import GraphicsError

# Checking after every call costs more than the calls do. The tests switch it back on.
os.environ.setdefault("PYOPENGL_ERROR_CHECKING", "0")

try:
    _LIBRARY = importlib.import_module("OpenGL.platform").PLATFORM.GL
    _VERSIONS = [
        importlib.import_module(f"OpenGL.raw.GL.VERSION.GL_{version}")
        for version in ("1_0", "1_1", "1_2", "1_3", "1_4", "1_5", "2_0", "3_0", "3_1", "3_3")
    ]
except (ImportError, AttributeError, OSError):
    _LIBRARY = None
if _LIBRARY is None:
    raise GraphicsError(tr("no OpenGL library was found"))


def _generate(function: Callable[..., None], count: int) -> int | list[int]:
    function(count, names := (ctypes.c_uint * count)())
    return names[0] if count == 1 else list(names)


def _get_integer(function: Callable[..., None], *question: int) -> int:
    function(*question, answer := (ctypes.c_int * 16)())  # room for the longest answer
    return answer[0]


def _get_log(function: Callable[..., None], name: int) -> bytes:
    log = ctypes.create_string_buffer(4096)
    function(name, len(log), None, log)
    return log.value


def _read_pixels(
    function: Callable[..., None], x: int, y: int, width: int, height: int, layout: int, kind: int
) -> np.ndarray:
    assert (layout, kind) == (GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
    pixels = np.empty((height, width, 4), np.uint8)
    _with_pointers(function, x, y, width, height, layout, kind, pixels)
    return pixels


def _set_source(function: Callable[..., None], shader: int, text: str) -> None:
    source = ctypes.create_string_buffer(text.encode())
    function(shader, 1, ctypes.pointer(ctypes.cast(source, ctypes.POINTER(ctypes.c_char))), None)


def _with_pointers(function: Callable[..., None], *arguments: Any) -> None:
    """For the functions that take any bytes at all."""
    function(*map(_pointer, arguments))


def _pointer(value: Any) -> Any:
    return (
        np.ascontiguousarray(value).ctypes.data_as(ctypes.c_void_p)
        if isinstance(value, np.ndarray)
        else value
    )


_WRAPPERS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(
        ("glGenBuffers", "glGenFramebuffers", "glGenRenderbuffers", "glGenTextures", "glGenVertexArrays"),
        _generate,
    ),
    **dict.fromkeys(("glGetIntegerv", "glGetProgramiv", "glGetShaderiv"), _get_integer),
    **dict.fromkeys(("glGetProgramInfoLog", "glGetShaderInfoLog"), _get_log),
    **dict.fromkeys(("glBufferData", "glTexImage2D"), _with_pointers),
    "glGetUniformLocation": lambda function, program, name: function(program, name.encode()),
    "glReadPixels": _read_pixels,
    "glShaderSource": _set_source,
}


class _OpenGL:
    def __getattr__(self, name: str) -> Any:
        found = getattr(next((it for it in _VERSIONS if hasattr(it, name)), None), name)
        vars(self)[name] = partial(_WRAPPERS[name], found) if name in _WRAPPERS else found
        return vars(self)[name]


GL: Any = _OpenGL()
