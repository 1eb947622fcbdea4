"""What the drawing process is asked about OpenGL. It cannot import a test's module by name."""

import ctypes

from bonescope.app.render.gl_names import CONSTANTS, SIGNATURES
from bonescope.app.render.windowless import make_context_current


def differences_from_pyopengl():
    make_context_current()
    from OpenGL import GL as whole

    from bonescope.app.render.gl import TYPES

    def kind(of):
        is_number = getattr(of, "_type_", None) in tuple("bBfiIlLq?")
        return (of._type_ == "f", ctypes.sizeof(of)) if is_number else of and "pointer"

    wrong = [name for name, value in CONSTANTS.items() if getattr(whole, name) != value]
    for name, signature in SIGNATURES.items():
        arguments, _, result = signature.partition(">")
        theirs = declared(name)
        if [kind(TYPES.get(it)) for it in (result, *arguments)] != [
            *map(kind, (theirs.restype, *theirs.argtypes))
        ]:
            wrong.append(name)
    return wrong


def declared(name):
    from importlib import import_module

    versions = ("1_0", "1_1", "1_3", "1_4", "1_5", "2_0", "3_0", "3_1", "3_3")
    modules = (import_module(f"OpenGL.raw.GL.VERSION.GL_{version}") for version in versions)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def make_a_wrong_call():
    make_context_current()
    from bonescope.app.render.gl import GL

    GL.glEnable(GL.GL_ZERO)
