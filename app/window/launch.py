"""Opening the window with what the command line named."""

import signal
from collections.abc import Callable, Sequence
from pathlib import Path

from ..settings import Settings
from ..workspace import Workspace
from ..workspace.audio import open_speakers
from .display import start_application


def run_window(paths: Sequence[Path], prepare: Callable[[Workspace], None]) -> int:
    """Returns the exit status. `prepare` sees the workspace before anything is opened."""
    application = start_application()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    workspace = Workspace(Settings())
    workspace.audio.open_output = open_speakers
    prepare(workspace)
    if paths:
        workspace.open(paths)
    else:
        workspace.open_demo()

    from .main_window import MainWindow  # while the pack loads

    window = MainWindow(workspace)
    window.show_on_screen()
    return application.exec()
