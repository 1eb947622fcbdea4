"""What `bench_window.py` has done in a running Bonescope. Each job takes the window."""

import gc
import os
import statistics
import time
from dataclasses import replace
from pathlib import Path

from driving import has_built_panels, seek, settle, wait_until
from leaks import gpu_objects
from PySide6.QtCore import QEventLoop, Qt, QTimer

from bonescope.app.thumbnails.renderer import cache_root
from bonescope.engine.analysis.bones.rigs import BoneRef
from bonescope.engine.scene import ActorSpec, Outfit, Pins, SceneSpec

FRAMES, ROUNDS = 120, 200
_PAGES = 30
_AT_A_TIME = 20
"""Different subjects. A first round of them fills the caches, which is not growth."""


def play(window):
    """Frames for each second that the window's thread works, and for each second on the clock.

    Each is one step on, as at 60 a second. Mesa rasterises on threads of its own; copying the picture to
    the display is counted.
    """
    _ready(window)
    _show_every_panel(window)
    window.workspace.inputs.change("query.modified_move_speed", 0.6)
    window.workspace.inspection.select(BoneRef("leftleg"))
    return _play(window)


def play_twenty(window):
    """As `play`, with twenty of the subject, all walking."""
    _ready(window)
    workspace = window.workspace
    first = replace(workspace.stage.actor, pins=Pins().held("query.modified_move_speed", 0.6))
    others = (replace(first, name=f"other{it}", position=(it % 5, 0, it // 5 * 2)) for it in range(1, 20))
    workspace.show(SceneSpec((first, *others)))
    settle(workspace)
    workspace.view.look_at(workspace.stage.frame)
    return _play(window)


def play_mounted(window):
    """Of a running mount, an armed rider and a target: frames a second, and milliseconds for a scrub."""
    _ready(window)
    workspace, times = window.workspace, []
    mount = replace(workspace.stage.actor, pins=Pins().held("query.ground_speed", 6.0))
    armed = Outfit({"main_hand": "minecraft:diamond_sword", "head": "minecraft:iron_helmet"})
    rider = ActorSpec("minecraft:player", outfit=armed, name="rider", role="rider")
    target = ActorSpec("minecraft:zombie", name="target", position=(0, 0, -3), role="target")
    workspace.show(SceneSpec((mount, rider, target)))
    settle(workspace)
    rate = _play(window)[0]
    workspace.playhead.set_playing(False)
    seek(workspace, 10.0)
    wait_until(lambda: window.docks["timeline"].panel.settled)
    for count in range(40):
        started, moment = time.thread_time(), count * 3.7 % 10
        workspace.playhead.seek(moment)
        _await_picture(window, lambda frame, moment=moment: frame.time == moment)
        times.append(time.thread_time() - started)
    return rate, statistics.median(times) * 1000


def _play(window):
    playhead = window.workspace.playhead
    wait_until(lambda: window.docks["timeline"].panel.settled)
    playhead.findChild(QTimer).blockSignals(True)
    playhead.set_playing(True)
    for count in range(10 + FRAMES):
        if count == 10:
            worked, started = time.thread_time(), time.monotonic()
        playhead.advance(1 / 60)
        _await_picture(window, lambda frame: frame.time == playhead.time)
    return FRAMES / (time.thread_time() - worked), FRAMES / (time.monotonic() - started)


def answer(window):
    """Milliseconds. The input holds from the start, so all five seconds are replayed."""
    _ready(window)
    workspace, name, times = window.workspace, "query.modified_move_speed", []
    seek(workspace, 5.0)
    for eighths in range(1, 16):
        _pause(0.4)
        started, value = time.perf_counter(), eighths / 8
        workspace.inputs.change(name, value)
        _await_picture(window, lambda frame, value=value: frame.values[name] == value)
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


def rest(window):
    """Memory at its highest and at rest, and the redraws and the share of a core at rest."""
    _ready(window)
    assert window.workspace.live.is_on
    assert window.workspace.audio.is_audible
    most, pictures, seconds = _most_memory_until_idle(), [], 10
    window.viewport.canvas.frameSwapped.connect(lambda: pictures.append(None))
    used = time.process_time()
    _pause(seconds)
    return most, _megabytes(*_processes()), len(pictures), 100 * (time.process_time() - used) / seconds


def browse(window):
    """The subjects, their thumbnails, and memory at its highest and at the end.

    The packs are checked, the browser is scrolled past every subject, and every tenth is then shown.
    """
    memory, watching = [], QTimer(interval=200)
    watching.timeout.connect(lambda: memory.append(_megabytes(os.getpid())))
    watching.start()
    _ready(window)
    watching.stop()
    workspace, bar = window.workspace, window.docks["browser"].panel.subjects.verticalScrollBar()
    subjects = workspace.loaded.project.subjects
    for page in range(_PAGES + 1):
        bar.setValue(bar.maximum() * page // _PAGES)
        memory.append(_most_memory_until_idle())
    for subject in subjects[::10]:
        workspace.choose(ActorSpec(subject.id, subject.kind))
        settle(workspace)
        workspace.playhead.set_playing(False)
        _await_picture(window)
        memory.append(_megabytes(*_processes()))
    memory.append(_most_memory_until_idle())
    return len(subjects), len(list(cache_root().rglob("*.png"))), max(memory), _megabytes(*_processes())


def _most_memory_until_idle():
    """Until the thumbnails in view are drawn."""
    memory, used = [], -1.0
    while time.process_time() - used > 0.02:
        memory.append(_megabytes(*_processes()))
        used = time.process_time()
        _pause(0.4)
    return max(memory)


def change(window):
    _ready(window)
    workspace = window.workspace
    subjects = [it for it in workspace.loaded.project.subjects if it.kind == "entity"][:_AT_A_TIME]

    def turn(count):
        subject = subjects[count % len(subjects)]
        workspace.choose(ActorSpec(subject.id, subject.kind))

    return _growth(window, turn)


def reload(window):
    _ready(window)
    return _growth(window, lambda _: window.workspace.loaded.reload())


def _growth(window, turn):
    """Of memory in percent, and of GPU objects."""
    workspace, memory, objects = window.workspace, [], []
    gpu_objects(window.viewport)  # its import is no growth
    for count in range(2 * _AT_A_TIME + ROUNDS):
        turn(count)
        settle(workspace)
        workspace.playhead.set_playing(False)
        _await_picture(window)
        if (count + 1) % _AT_A_TIME == 0:
            gc.collect()
            turn(count)
            settle(workspace)
            workspace.playhead.set_playing(False)
            _await_picture(window)
            memory.append(_megabytes(os.getpid(), kind="Anonymous"))
            objects.append(gpu_objects(window.viewport))
    return 100 * (memory[-1] / memory[1] - 1), objects[-1] - objects[1]


def _ready(window):
    wait_until(lambda: window.workspace.stage.frame and has_built_panels(window))
    window.workspace.playhead.set_playing(False)
    while not window.workspace.loaded.is_current:  # checking every file of the vanilla pack takes a while
        _pause(0.2)
    seek(window.workspace, 0.0)


def _show_every_panel(window):
    """Side by side, since one behind a tab does nothing."""
    window.showNormal()
    window.resize(1920, 1080)
    for dock in window.docks.values():
        window.removeDockWidget(dock)
    areas = Qt.DockWidgetArea
    for dock in window.docks.values():
        place = dock.spec.place
        area = {"left": areas.LeftDockWidgetArea, "right": areas.RightDockWidgetArea}.get(place)
        window.addDockWidget(area or areas.BottomDockWidgetArea, dock)
        dock.show()
    _pause(1)
    docks = list(window.docks.values())
    window.resizeDocks(docks, [400] * len(docks), Qt.Orientation.Horizontal)
    window.resizeDocks(docks, [330] * len(docks), Qt.Orientation.Vertical)
    wait_until(lambda: all(dock.panel.is_seen for dock in docks))


def _await_picture(window, is_wanted=None):
    loop, stage = QEventLoop(), window.workspace.stage
    link = window.viewport.canvas.frameSwapped.connect(
        lambda: stage.settled and (is_wanted is None or is_wanted(stage.frame)) and loop.quit()
    )
    if is_wanted is None:
        window.viewport.canvas.redraw()
    loop.exec()
    window.viewport.canvas.frameSwapped.disconnect(link)


def _pause(seconds):
    """Unlike `QTest.qWait`, this lets the worker threads run, and does not poll."""
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def _processes():
    """This one, then its children."""
    states = {path.parent.name: _status(path.parent.name) for path in Path("/proc").glob("[0-9]*/stat")}
    return [os.getpid(), *(int(it) for it, state in states.items() if state[1:2] == [str(os.getpid())])]


def _status(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    except OSError:  # it has just ended
        return []


def _megabytes(*processes, kind="Pss"):
    lines = (line for it in processes for line in Path(f"/proc/{it}/smaps_rollup").read_text().splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith(f"{kind}:")) * 1024 / 1e6
