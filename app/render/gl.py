"""PyOpenGL, set up before its first import. It picks its platform then, once for the process."""

import os
from typing import Any

from .errors import GraphicsError

# Checking after every call costs more than the calls do. The tests switch it back on.
os.environ.setdefault("PYOPENGL_ERROR_CHECKING", "0")

try:
    from OpenGL import GL as _GL
except (ImportError, AttributeError, OSError):
    raise GraphicsError("no OpenGL library was found") from None

GL: Any = _GL
