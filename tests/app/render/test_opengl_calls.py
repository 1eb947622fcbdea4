"""Our own short list of OpenGL's names."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from opengl_probes import differences_from_pyopengl, make_a_wrong_call
from phrases import translations

import bonescope.app
from bonescope.app.render.gl_names import CONSTANTS, SIGNATURES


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


def test_a_missing_library_is_reported_in_the_chosen_language(tmp_path):
    script = (
        "import sys; sys.modules['OpenGL.platform'] = None\n"
        "from bonescope.app.languages import use_language; use_language('zh_CN')\n"
        "import bonescope.app.render.gl"
    )
    call = [sys.executable, "-X", "utf8", "-c", script]
    said = subprocess.run(call, cwd=tmp_path, capture_output=True, encoding="utf-8").stderr.splitlines()[-1]
    assert translations("zh_CN")["no OpenGL library was found"] in said
