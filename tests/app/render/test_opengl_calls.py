"""Our own short list of OpenGL's names."""

import ctypes
import re
from pathlib import Path

import pytest

import bonescope.app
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


def test_the_tables_agree_with_pyopengl(render_process):
    assert render_process.submit(differences_from_pyopengl).result() == []


def test_every_name_in_use_is_listed():
    sources = Path(bonescope.app.__file__).parent.rglob("*.py")
    used = {
        name for file in sources for name in re.findall(r"\bGL\.((?:gl|GL_)\w+)", file.read_text("utf-8"))
    }
    assert "glClear" in used
    assert used <= CONSTANTS.keys() | SIGNATURES.keys()


def test_a_wrong_call_fails_in_the_tests(render_process):
    with pytest.raises(RuntimeError, match="glEnable failed with OpenGL error 0x500"):
        render_process.submit(make_a_wrong_call).result()
