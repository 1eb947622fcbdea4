"""From a save to the new picture in the real window, with the vanilla pack loaded.

python tests/benchmarks/bench_reload.py [VANILLA]    (or set BONESCOPE_VANILLA)

It needs a display, such as that of `xvfb-run -a`. Only a temporary copy of the pack is written to.
"""

import gc
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from driving import has_built_panels, seek, settle, wait_until
from packs import CLIPS_FILE, channel, clips_json, pack_files, turning, write_files
from PySide6.QtCore import QEventLoop, QTimer

from bonescope.app.settings import Settings
from bonescope.app.window.display import start_application
from bonescope.app.window.main_window import MainWindow
from bonescope.app.workspace import Choice, Workspace

TARGET = 0.2
TIMED_SAVES, MANY_SAVES = 9, 200
FILES = pack_files(clips={"wave": turning("arm", 0)})


def pause(milliseconds):
    """Unlike `QTest.qWait`, this lets the worker threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def opened(pack, vanilla):
    window = MainWindow(workspace := Workspace(Settings()))
    workspace.first_choice = lambda _: Choice("test:mob", "entity")
    workspace.shelf.open([pack], vanilla)
    window.show()
    wait_until(lambda: workspace.stage.frame and has_built_panels(window))
    workspace.playhead.set_playing(False)
    seek(workspace, 2.0)
    pause(1000)
    return window


def save(window, pack, angle):
    """Seconds until the new picture is on screen, and seconds of processor time."""
    stage, swapped = window.workspace.stage, []
    link = window.viewport.frameSwapped.connect(
        lambda: channel(stage.frame, "arm")[0] == angle and swapped.append(time.perf_counter())
    )
    start, used = time.perf_counter(), time.process_time()
    write_files(pack, {CLIPS_FILE: clips_json({"wave": turning("arm", angle)})})
    wait_until(lambda: swapped)
    window.viewport.frameSwapped.disconnect(link)
    return swapped[0] - start, time.process_time() - used


def time_saves(label, window, pack):
    times = []
    for angle in range(1, TIMED_SAVES + 1):
        times.append(save(window, pack, angle))
        pause(400)  # where the check is long, the next save comes in the middle of it
    wall, used = map(statistics.median, zip(*times, strict=True))
    print(f"save to picture, {label}: {wall:.3f} s, {used:.3f} s of processor time (target {TARGET} s)")


def live_objects():
    gc.collect()
    return sys.getallocatedblocks()


def main(vanilla):
    application = start_application()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BONESCOPE_HOME"] = f"{folder}/home"
        window = opened(pack := write_files(f"{folder}/own", FILES), vanilla)
        time_saves("own pack over vanilla", window, pack)
        wait_until(lambda: window.workspace.shelf.is_current)
        pause(500)
        used = time.process_time()
        pause(3000)
        print(f"idle: {(time.process_time() - used) / 3:.1%} of a core (target 1%)")
        before = live_objects()
        for angle in range(100, 100 + MANY_SAVES):
            save(window, pack, angle)
        settle(window.workspace)
        print(f"growth in objects over {MANY_SAVES} saves: {live_objects() / before - 1:.1%} (target 0%)")
        window.close()

        whole = Path(shutil.copytree(vanilla, f"{folder}/whole", copy_function=shutil.copyfile))
        pack = next(whole.rglob("render_controllers")).parent
        window = opened(write_files(pack, {k: v for k, v in FILES.items() if k != "manifest.json"}), None)
        time_saves("editing vanilla itself", window, pack)
        window.close()
    application.quit()


if __name__ == "__main__":
    path = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("BONESCOPE_VANILLA")
    main(Path(path).absolute()) if path else sys.exit(__doc__)
