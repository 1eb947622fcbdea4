"""How PyOpenGL is set up."""

import subprocess
import sys

from opengl_probes import make_a_wrong_call
from phrases import translations

INVALID_ENUM = 0x500


def test_a_wrong_call_fails_in_the_tests(render_process):
    assert render_process.submit(make_a_wrong_call).result() == INVALID_ENUM


def test_a_missing_library_is_reported_in_the_chosen_language(tmp_path):
    script = (
        "import sys; sys.modules['OpenGL.platform'] = None\n"
        "from bonescope.app.languages import use_language; use_language('zh_CN')\n"
        "import bonescope.app.render.gl"
    )
    call = [sys.executable, "-X", "utf8", "-c", script]
    said = subprocess.run(call, cwd=tmp_path, capture_output=True, encoding="utf-8").stderr.splitlines()[-1]
    assert translations("zh_CN")["no OpenGL library was found"] in said
