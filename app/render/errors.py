"""OpenGL or a display is missing."""

import sys

INSTALL_ADVICE = (
    "install Mesa (Debian, Ubuntu: sudo apt install libegl1 libgl1 libgl1-mesa-dri)"
    if sys.platform == "linux"
    else "update your graphics driver"
)


class GraphicsError(Exception):
    """One line that says what is missing, and what to do."""

    def __init__(self, missing: str) -> None:
        super().__init__(f"{missing}; {INSTALL_ADVICE}")


class DisplayError(Exception):
    """No window can be shown. One line that says why, and what to do."""
