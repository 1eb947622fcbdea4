"""What `bench_trials.py` has done in a running Bonescope."""

import statistics
import time

from driving import panel, seek, settle
from PySide6.QtCore import QEventLoop
from window_jobs import _pause, _ready

from bonescope.engine.analysis.bones import BoneRef, written_keys, written_pivot
from bonescope.engine.runtime.client import clip_layers, controller_layers

ROUNDS = 9


def try_values(window):
    """By kind: milliseconds from a change to its picture, 5 s into the run, with the inspector in view."""
    _ready(window)
    workspace = window.workspace
    panel(window, "inspector")
    frame = seek(workspace, 5.0)
    layers, geometry = frame.actors[frame.addressed].layers, workspace.stage.preview.program.geometry
    tracks = (track for layer, _ in clip_layers(layers) for track in layer.node.clip.tracks)
    track = next(it for it in tracks if written_keys(it) and geometry.find_bone(it.bone) is not None)
    key, pivot = written_keys(track)[0], written_pivot(geometry.bones[geometry.find_bone(track.bone)])
    states = (it.node.controller.states[it.branches[-1].state] for it in controller_layers(layers))
    state = next(it for it in states if it.transitions)
    condition = state.transitions[0].condition
    workspace.inspection.select(BoneRef(track.bone.lower()))
    kinds = {
        "a key": lambda at: key.changes([at, *key.axes[1:]]),
        "a pivot": lambda at: pivot.changes([at + 0.5, *pivot.axes[1:]]),
        "a blend time": lambda at: [(state.source.child("blend_transition"), at / 7)],
        "a condition": lambda at: [(condition.source, f"({condition.text}) * {at}")],
    }
    if behaviour := workspace.stage.preview.behaviour:
        box = behaviour.base["minecraft:collision_box"].source.child("height")
        kinds["a component"] = lambda at: [(box, at / 7)]
    return {
        kind: 1000 * statistics.median(_seconds_to_picture(window, changes(at + 1)) for at in range(ROUNDS))
        for kind, changes in kinds.items()
    }


def _seconds_to_picture(window, changes):
    workspace, loop = window.workspace, QEventLoop()
    settle(workspace)
    _pause(0.4)
    before, started = workspace.stage.frame, time.perf_counter()
    link = window.viewport.canvas.frameSwapped.connect(lambda: workspace.stage.frame is before or loop.quit())
    assert workspace.trials.mistake(changes) is None  # The inspector asks first.
    assert workspace.trials.change(changes)
    loop.exec()
    window.viewport.canvas.frameSwapped.disconnect(link)
    return time.perf_counter() - started
