"""What the drawing process is asked about OpenGL. It cannot import a test's module by name."""

from bonescope.app.render.windowless import make_context_current


def make_a_wrong_call():
    make_context_current()
    from OpenGL.error import GLError

    from bonescope.app.render.gl import GL

    GL.glFinish()  # PyOpenGL starts checking with its first call
    try:
        GL.glEnable(GL.GL_ZERO)
    except GLError as error:
        return int(error.err)
