"""A linked pair of shaders from `shaders/`."""

from collections.abc import Iterable

import numpy as np

from ...engine.language import tr
from ...shaders import shader_source
from .errors import GraphicsError
from .gl import GL

Uniform = bool | int | float | tuple[float, ...] | np.ndarray


class Shader:
    def __init__(self, name: str, defines: Iterable[str] = ()) -> None:
        """`defines` are ours to choose: never an author's text."""
        heading = "".join(f"#define {define}\n" for define in sorted(defines))
        self._program = GL.glCreateProgram()
        for kind, ending in ((GL.GL_VERTEX_SHADER, "vert"), (GL.GL_FRAGMENT_SHADER, "frag")):
            stage = GL.glCreateShader(kind)
            version, _, body = shader_source(f"{name}.{ending}").partition("\n")
            GL.glShaderSource(stage, f"{version}\n{heading}{body}")
            GL.glCompileShader(stage)
            if not GL.glGetShaderiv(stage, GL.GL_COMPILE_STATUS):
                raise _refused(f"{name}.{ending}", GL.glGetShaderInfoLog(stage))
            GL.glAttachShader(self._program, stage)
            GL.glDeleteShader(stage)
        GL.glLinkProgram(self._program)
        if not GL.glGetProgramiv(self._program, GL.GL_LINK_STATUS):
            raise _refused(name, GL.glGetProgramInfoLog(self._program))
        self._locations: dict[str, int] = {}

    def use(self, **uniforms: Uniform) -> None:
        """Make it current and set some uniforms. A bool or an int is an `int`, an array a `mat4`."""
        GL.glUseProgram(self._program)
        for name, value in uniforms.items():
            if name not in self._locations:
                self._locations[name] = GL.glGetUniformLocation(self._program, name)
            location = self._locations[name]
            if location < 0:  # this variant does not use it
                continue
            if isinstance(value, np.ndarray):
                GL.glUniformMatrix4fv(location, 1, True, value.astype(np.float32))
            elif isinstance(value, tuple):
                (GL.glUniform2f, GL.glUniform3f, GL.glUniform4f)[len(value) - 2](location, *value)
            elif isinstance(value, float):
                GL.glUniform1f(location, value)
            else:
                GL.glUniform1i(location, int(value))

    def release(self) -> None:
        GL.glDeleteProgram(self._program)


def _refused(name: str, log: bytes) -> GraphicsError:
    text = log.decode(errors="replace")
    return GraphicsError(
        tr(
            "the graphics driver refused the shader {name} ({reason})",
            name=name,
            reason=" ".join(text.split()),
        )
    )
