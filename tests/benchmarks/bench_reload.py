"""From a save to the new picture in the real window. Only a temporary copy of vanilla is written to."""

import shutil
import statistics
import time

from displays import start_display
from driving import has_built_panels, seek, wait_until
from measuring import Figure, skipped
from packs import CLIPS_FILE, channel, clips_json, pack_files, turning, write_files
from PySide6.QtCore import QEventLoop, QTimer

from bonescope.app.settings import Settings
from bonescope.app.window.display import start_application
from bonescope.app.window.main_window import MainWindow
from bonescope.app.workspace import OpenRequest, Workspace
from bonescope.engine.project import Arrangement
from bonescope.engine.scene.spec import ActorSpec, SceneSpec

SAVES = 9
FILES = pack_files(clips={"wave": turning("arm", 0)})


def pause(milliseconds):
    """Unlike `QTest.qWait`, this lets the worker threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def opened(pack, vanilla):
    window = MainWindow(workspace := Workspace(Settings()))
    mob = SceneSpec((ActorSpec("test:mob", "entity"),))
    workspace.request(OpenRequest((pack,), None, Arrangement(), vanilla, amend=lambda *_: mob))
    window.show()
    wait_until(lambda: workspace.stage.frame and has_built_panels(window))
    workspace.playhead.set_playing(False)
    seek(workspace, 2.0)
    pause(1000)
    return window


def save(window, pack, angle):
    """Seconds until the new picture is on screen."""
    stage, swapped = window.workspace.stage, []
    link = window.viewport.canvas.frameSwapped.connect(
        lambda: channel(stage.frame, "arm")[0] == angle and swapped.append(time.perf_counter())
    )
    start = time.perf_counter()
    write_files(pack, {CLIPS_FILE: clips_json({"wave": turning("arm", angle)})})
    wait_until(lambda: swapped)
    window.viewport.canvas.frameSwapped.disconnect(link)
    return swapped[0] - start


def milliseconds_per_save(pack, vanilla):
    window, times = opened(pack, vanilla), []
    for angle in range(1, SAVES + 1):
        times.append(save(window, pack, angle))
        pause(400)  # where the check is long, the next save comes in the middle of it
    window.close()
    return statistics.median(times) * 1000


def figures(data):
    what = "save to picture, own pack over vanilla"
    if data.vanilla is None:
        yield skipped(what)
        return
    if not start_display():
        yield skipped(what, "a display or Xvfb")
        return
    application, vanilla = start_application(), data.vanilla.absolute()
    yield Figure(what, milliseconds_per_save(write_files(data.scratch / "own", FILES), vanilla), "ms", 200)

    original = next(vanilla.rglob("render_controllers")).parent
    pack = shutil.copytree(original, data.scratch / "whole", copy_function=shutil.copyfile)
    write_files(pack, {name: it for name, it in FILES.items() if name != "manifest.json"})
    yield Figure("save to picture, inside vanilla itself", milliseconds_per_save(pack, None), "ms")
    application.quit()
