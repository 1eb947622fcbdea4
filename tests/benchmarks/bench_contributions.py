"""Do the inspector's rows add up to the pose, for every bone of every vanilla entity?

python tests/benchmarks/bench_contributions.py [VANILLA]     (or set BONESCOPE_VANILLA)
"""

import os
import sys
import time
from collections import Counter

import numpy as np

from bonescope.engine import open_project
from bonescope.engine.debug.contributions import Ledger
from bonescope.engine.debug.machines import machines_of
from bonescope.engine.debug.reach import Way, find_way
from bonescope.engine.debug.rigs import actor_frame, rigs_of
from bonescope.engine.debug.routes import Target
from bonescope.engine.runtime.layers import clip_layers

TOLERANCE = 1e-6


def is_blending(frame):
    return any(0 < share < 1 for _, share in clip_layers(frame.layers))


def frames_of(preview):
    """Idle, walking, in each state that can be reached, and during each blend."""
    yield "idle", preview.frame(0.5)
    walking = preview.fork()
    walking.set("query.ground_speed", 3.0, at=0.25)
    yield "walking", walking.frame(0.9)
    for machine in machines_of(preview.program):
        states = machine.node.controller.states
        for state in range(len(states)):
            if isinstance(way := find_way(preview, Target(machine, state), 1.0), Way):
                yield "in a state", along(preview, way).frame(way.time)
        arrows = {
            (left, it.target) for left, state in enumerate(states) if state.fade for it in state.transitions
        }
        for left, state in sorted(arrows):
            way = find_way(preview, Target(machine, state, left), 1.0)
            if isinstance(way, Way) and is_blending(frame := along(preview, way).frame(way.entered + 0.04)):
                yield "mid-blend", frame


def along(preview, way):
    fork = preview.fork()
    fork.pins = way.pins
    return fork


def errors_in(frame):
    """For each bone, how far its rows are from its pose."""
    for actor, posed in rigs_of(frame):
        ledger = Ledger(posed.geometry, actor_frame(frame, actor).layers)
        for index, bone in enumerate(posed.geometry.bones):
            yield bone.name, np.abs(ledger.breakdown(index).total - posed.pose.values[..., index]).max()


def main(vanilla):
    project = open_project([vanilla])
    entities = [subject.id for subject in project.subjects if subject.kind == "entity"]
    situations, bones, wrong, worst, slowest = Counter(), 0, [], 0.0, 0.0
    can_blend, blended = set(), set()
    for entity in entities:
        preview = project.preview(entity, "entity")
        if any(state.fade for node in preview.program.controllers for state in node.controller.states):
            can_blend.add(entity)
        for situation, frame in frames_of(preview):
            blended |= {entity} if situation == "mid-blend" else set()
            situations[situation] += 1
            for bone, error in errors_in(frame):
                bones, worst = bones + 1, max(worst, error)
                wrong += [] if error <= TOLERANCE else [f"{entity}, {situation}: {bone} is off by {error}"]
            start = time.process_time()
            Ledger(frame.body.geometry, frame.layers)
            slowest = max(slowest, time.process_time() - start)
    print(f"entities: {len(entities)} ({', '.join(f'{n} {name}' for name, n in situations.items())})")
    print(f"entities seen mid-blend: {len(blended)} of the {len(can_blend)} that have a blend")
    print(f"bones whose rows add up: {bones - len(wrong)} of {bones} (target: all)")
    print(f"largest difference: {worst:.1e} (target: {TOLERANCE:.0e})")
    print(f"slowest breakdown: {slowest * 1000:.1f} ms (target: 16 ms)")
    for line in wrong:
        print(line)
    return int(bool(wrong) or not bones)


if __name__ == "__main__":
    path = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("BONESCOPE_VANILLA")
    sys.exit(main(path) if path else __doc__)
