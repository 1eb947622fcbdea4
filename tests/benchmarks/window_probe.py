"""window_probe.py JOB ARGUMENTS: `bonescope ARGUMENTS`, with a job in place of the user. Prints its result.

It imports nothing that the window would not, since start-up is measured from before this process.
"""

import importlib
import json
import os
import sys
import time

from PySide6.QtWidgets import QApplication, QMainWindow

from bonescope.app.cli import main


def start(window, run_events):
    """Seconds to the subject on screen, and to the first picture that has every open panel too."""
    from bonescope.app.panels.widgets import PanelWidget

    times = []

    def on_picture():
        seen = [dock for dock in window.docks.values() if not dock.visibleRegion().isEmpty()]
        if window.workspace.stage.frame is not None:
            times.append(time.monotonic() - float(os.environ["STARTED"]))
            if all(dock.findChild(PanelWidget) for dock in seen):
                QApplication.exit()

    window.viewport.canvas.frameSwapped.connect(on_picture)
    run_events()
    return times[0], times[-1]


def run_job(run_events):
    (window,) = (it for it in QApplication.topLevelWidgets() if isinstance(it, QMainWindow))
    if sys.argv[1] == "start":
        result = start(window, run_events)
    else:
        sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), os.pardir, "support"))
        module, _, job = sys.argv[1].rpartition(".")
        result = getattr(importlib.import_module(module or "window_jobs"), job)(window)
    print(json.dumps(result))
    window.close()
    return 0


if __name__ == "__main__":
    run_events, QApplication.exec = QApplication.exec, lambda _: run_job(run_events)
    main(sys.argv[2:])
