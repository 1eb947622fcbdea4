"""What Windows or Wine lacks. These are the only reasons for which `--no-skips` lets a test skip there."""

import contextlib
import os
import sys

import pytest

LACKS = {
    "links": "Wine 8 makes no symbolic link, and Windows none without a privilege",
    "case": "the file system ignores case, so two names cannot differ by it alone",
    "process groups": "there are no process groups to send a signal to",
    "ALSA": "only Linux's sound drivers write to the terminal",
    "no display": "only Linux can be without a display",
    "EGL": "only Linux draws with EGL",
    "old OpenGL": "only Linux's Mesa can be told to be old",
}


def only_on_linux(lack):
    return pytest.mark.skipif(sys.platform != "linux", reason=LACKS[lack])


def is_excused(reason):
    return sys.platform != "linux" and reason.removeprefix("Skipped: ") in LACKS.values()


def make_link(path, target):
    with contextlib.suppress(OSError if os.name == "nt" else ()):
        path.symlink_to(target, target_is_directory=target.is_dir())
    if not path.is_symlink():
        pytest.skip(LACKS["links"])
