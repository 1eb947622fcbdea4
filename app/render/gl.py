"""OpenGL's functions, called as in PyOpenGL, which finds the library and picks its platform at import.

`OpenGL.GL` would wrap some 1,200 functions as it is imported, and that took a quarter of start-up.
"""

import contextlib
import ctypes
import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...engine.language import tr
from .errors import GraphicsError
from .gl_names import CONSTANTS, SIGNATURES

# Checking after every call costs more than the calls do. The tests switch it back on.
_CHECKS_ERRORS = os.environ.setdefault("PYOPENGL_ERROR_CHECKING", "0") == "1"


def _load() -> tuple[Any, Any]:
    """PyOpenGL's platform, and its library. Raises `GraphicsError`."""
    with contextlib.suppress(ImportError, AttributeError, OSError):
        from OpenGL.platform import PLATFORM

        platform: Any = PLATFORM
        if platform.GL is not None:
            return platform, platform.GL
    raise GraphicsError(tr("no OpenGL library was found"))


_PLATFORM, _LIBRARY = _load()


class _Pointer:
    """An array's numbers, row by row, or whatever ctypes takes for a pointer."""

    @classmethod
    def from_param(cls, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return np.ascontiguousarray(value).ctypes.data_as(ctypes.c_void_p)
        return ctypes.c_void_p.from_param(value)


class _Names:
    """A list of OpenGL's objects."""

    @classmethod
    def from_param(cls, names: Sequence[int]) -> Any:
        return (ctypes.c_uint * len(names))(*names)


TYPES: dict[str, Any] = {
    "b": ctypes.c_ubyte,
    "f": ctypes.c_float,
    "i": ctypes.c_int,
    "n": _Names,
    "p": _Pointer,
    "u": ctypes.c_uint,
    "z": ctypes.c_ssize_t,
}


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
    function(x, y, width, height, layout, kind, pixels := np.empty((height, width, 4), np.uint8))
    return pixels


def _set_source(function: Callable[..., None], shader: int, text: str) -> None:
    function(shader, 1, (ctypes.c_char_p * 1)(text.encode()), None)


_WRAPPERS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys((name for name in SIGNATURES if name.startswith("glGen")), _generate),
    **dict.fromkeys(("glGetIntegerv", "glGetProgramiv", "glGetShaderiv"), _get_integer),
    **dict.fromkeys(("glGetProgramInfoLog", "glGetShaderInfoLog"), _get_log),
    "glGetUniformLocation": lambda function, program, name: function(program, name.encode()),
    "glReadPixels": _read_pixels,
    "glShaderSource": _set_source,
}


def _check(name: str, result: Any, *_: Any) -> Any:
    if error := GL.glGetError():
        raise RuntimeError(f"{name} failed with OpenGL error {error:#x}")
    return result


class _OpenGL:
    def __init__(self) -> None:
        vars(self).update(CONSTANTS)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """Looks a function up at its first use. On Windows only a current context knows where it is."""
        if name not in SIGNATURES:
            raise AttributeError(f"{name} is not listed in gl_names.py")
        exported = getattr(_LIBRARY, name, None)
        address = ctypes.cast(exported or _PLATFORM.getExtensionProcedure(name.encode()), ctypes.c_void_p)
        if not address.value:
            raise GraphicsError(tr("OpenGL 3.3 is not available"))
        arguments, _, result = SIGNATURES[name].partition(">")
        prototype = _PLATFORM.functionTypeFor(_LIBRARY)(TYPES.get(result), *(TYPES[it] for it in arguments))
        function = prototype(address.value)
        if _CHECKS_ERRORS and name != "glGetError":
            function.errcheck = partial(_check, name)
        vars(self)[name] = partial(_WRAPPERS[name], function) if name in _WRAPPERS else function
        return vars(self)[name]


GL: Any = _OpenGL()
