"""A display for the tests that need a real window."""

import os
import shutil
import subprocess
import sys

DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")

_servers = []


def start_display(width=1280, height=800):
    """Whether windows can be shown. On Linux they get an Xvfb of their own, if it is installed.

    On a shared display any other window may take the keyboard, and a test then waits for it in vain.
    """
    if sys.platform != "linux":
        return True
    if not shutil.which("Xvfb"):
        return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    # Qt exits the process if its server goes first, so the server is told to leave after its last client.
    screen = f"{width}x{height}x24"
    command = ["Xvfb", "-displayfd", "1", "-terminate", "-nolisten", "tcp", "-screen", "0", screen]
    _servers.append(server := subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
    if not (number := server.stdout.readline().strip().decode()):
        raise RuntimeError(f"Xvfb exited with status {server.wait()}")
    os.environ.pop("WAYLAND_DISPLAY", None)
    os.environ |= {"DISPLAY": f":{number}", "QT_QPA_PLATFORM": "xcb"}
    return True


def without_display():
    """This process's environment, as on a server."""
    return {name: value for name, value in os.environ.items() if name not in DISPLAY_VARIABLES}
