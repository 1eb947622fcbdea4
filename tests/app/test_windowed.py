"""The entry point that has no terminal."""

import os
import subprocess
import sys

import pytest
from systems import only_on_linux

# As on Windows, there are no streams. The dialog writes its text to a file instead of waiting for a click.
LAUNCH = """
import pathlib, sys
from PySide6.QtWidgets import QMessageBox
from bonescope.app.windowed import main

QMessageBox.exec = lambda box: pathlib.Path("dialog.txt").write_text(box.text(), "utf-8")
sys.stdout = sys.stderr = None
main()
"""


@pytest.fixture
def dialog_of(has_display, qapp, tmp_path):
    if not has_display:
        pytest.skip("there is no display")

    def launch(*arguments, **environment):
        call = [sys.executable, "-c", LAUNCH, *arguments]
        assert subprocess.run(call, cwd=tmp_path, env=os.environ | environment, timeout=120).returncode == 2
        return (tmp_path / "dialog.txt").read_text("utf-8")

    return launch


def test_a_missing_file_is_named_with_advice(dialog_of):
    text = dialog_of("没有.mcpack")
    assert "没有.mcpack" in text and "drop your pack" in text


@only_on_linux("old OpenGL")
def test_old_opengl_is_named_with_advice(dialog_of):
    text = dialog_of(MESA_GL_VERSION_OVERRIDE="2.1", LIBGL_ALWAYS_SOFTWARE="1")
    assert "OpenGL 3.3" in text and "Mesa" in text and "drop your pack" not in text


BUGGY_LAUNCH = """
import pathlib
from bonescope.app.window import session
from bonescope.app.window.dialogs import bug_reports
from bonescope.app.windowed import main

file = pathlib.Path("report.txt")
bug_reports.ReportDialog.exec = lambda it: file.write_text(it.report.toPlainText(), "utf-8")
session.MainWindow = lambda workspace: 1 / 0
main()
"""


def test_a_bug_before_the_window_opens_is_reported(has_display, qapp, tmp_path):
    if not has_display:
        pytest.skip("there is no display")
    call = subprocess.run([sys.executable, "-c", BUGGY_LAUNCH], cwd=tmp_path, timeout=120)
    assert "ZeroDivisionError" in (tmp_path / "report.txt").read_text("utf-8")
    assert call.returncode == 1
