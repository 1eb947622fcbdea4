"""Counting what must not pile up as subjects come and go."""

_HIGHEST_NAME = 1500


def gpu_objects(viewport):
    """As the driver counts them, by asking it about each name."""
    from OpenGL import GL

    viewport.canvas.makeCurrent()
    kinds = GL.glIsBuffer, GL.glIsTexture, GL.glIsVertexArray, GL.glIsProgram, GL.glIsFramebuffer
    count = sum(bool(exists(name)) for exists in kinds for name in range(1, _HIGHEST_NAME))
    viewport.canvas.doneCurrent()
    return count
