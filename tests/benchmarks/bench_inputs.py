"""The inputs panel with many inputs: `python tests/benchmarks/bench_inputs.py`."""

import os
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from bonescope.app.panels.inputs import Panel
from bonescope.app.settings import Settings
from bonescope.app.workspace import Workspace
from bonescope.engine.molang.queries import catalogue

INPUTS, FRAMES = 150, 200


def main():
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from driving import settle
    from packs import turning, write_pack

    application = QApplication(["bonescope", "-platform", "offscreen"])
    names = [name for name, info in catalogue().items() if info.type in ("bool", "float")][::-1][:INPUTS]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BONESCOPE_HOME"] = folder
        workspace = Workspace(Settings())
        clips = {f"clip{place}": turning("arm", name) for place, name in enumerate(names)}
        workspace.open([write_pack(Path(folder, "pack"), clips=clips)])
        settle(workspace)
        workspace.playhead.set_playing(False)
        panel = Panel(workspace)
        panel.resize(400, 500)

        start = time.process_time()
        panel.show()
        application.processEvents()
        count, listed = len(workspace.stage.controls), time.process_time()
        for _ in range(FRAMES):
            workspace.stage.frame_changed.emit()
        each = (time.process_time() - listed) / FRAMES
        print(f"list {count} inputs: {(listed - start) * 1000:.0f} ms (target 150)")
        print(f"show their values: {each * 1000:.2f} ms a frame (target 1)")
        workspace.close()


if __name__ == "__main__":
    main()
