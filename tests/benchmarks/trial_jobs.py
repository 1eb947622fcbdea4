"""What `bench_trials.py` has done in a running Bonescope."""

import itertools
import statistics
import time

from driving import panel, seek, settle, wait_until
from PySide6.QtCore import QEvent, QObject
from window_jobs import _pause, _ready

from bonescope.engine.analysis.bones import BoneRef, written_keys, written_pivot
from bonescope.engine.runtime.client import clip_layers, controller_layers

ROUNDS = 5
TIMES = (5.25, 60.25)
"""Seconds into the run. Each lies midway between two snapshots."""


def try_values(window):
    """By kind and then by time: milliseconds from a change to its picture, with the inspector in view."""
    _ready(window)
    workspace = window.workspace
    panel(window, "inspector")
    frame = seek(workspace, TIMES[0])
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
    behaviour = workspace.stage.preview.behaviour
    if box := behaviour and next(behaviour.all_components("minecraft:collision_box"), None):
        kinds["a component"] = lambda at: [(box.source.child("height"), at / 7)]
    found, values = {}, itertools.count(1)
    for kind, changes in kinds.items():
        for moment in TIMES:
            seek(workspace, moment)
            rounds = [_seconds_to_pictures(window, changes(next(values) % 20 + 1)) for _ in range(ROUNDS)]
            found.setdefault(kind, {})[moment] = [
                1000 * statistics.median(it) for it in zip(*rounds, strict=True)
            ]
    return found


def _seconds_to_pictures(window, changes):
    """To the first that has the trial, and to the next, which is of the run replayed from its start."""
    workspace = window.workspace
    settle(workspace)
    _pause(0.4)
    before, started = workspace.stage.frame, time.perf_counter()
    assert workspace.trials.mistake(changes) is None  # The inspector asks first.
    assert workspace.trials.change(changes)
    pictures = _Pictures(window, before)
    wait_until(lambda: len(pictures.times) >= 2)
    window.removeEventFilter(pictures)
    return [it - started for it in pictures.times[:2]]


class _Pictures(QObject):
    """This notes when the window has been painted and handed to the display with another frame."""

    def __init__(self, window, frame):
        super().__init__()
        self.times, self._frame = [], frame
        window.installEventFilter(self)

    def eventFilter(self, window, event):
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        window.event(event)
        if window.workspace.stage.frame is not self._frame:
            self._frame = window.workspace.stage.frame
            self.times.append(time.perf_counter())
        return True
