"""Do the inspector's rows add up to the pose, for every bone of every vanilla entity?

python tests/benchmarks/bench_contributions.py [VANILLA]     (or set BONESCOPE_VANILLA)
"""

import os
import random
import sys
import time
from collections import Counter

import numpy as np

from bonescope.engine import open_project
from bonescope.engine.debug.contributions import Ledger
from bonescope.engine.debug.rigs import actor_frame, rigs_of
from bonescope.engine.runtime.layers import clip_layers

TOLERANCE = 1e-6
TRIES_FOR_A_BLEND = 12


def is_blending(frame):
    return any(0 < share < 1 for _, share in clip_layers(frame.layers))


def frames_of(preview):
    """Idle, walking, and then with inputs switched at random until some controller is in a blend."""
    yield "idle", preview.frame(0.5)
    walking = preview.fork()
    walking.set("query.ground_speed", 3.0, at=0.25)
    yield "walking", walking.frame(0.9)
    if not any(state.fade for node in preview.program.controllers for state in node.controller.states):
        return
    chance, names = random.Random(0), [it.name for it in preview.inputs.by_name.values() if not it.simulation]
    names = [name for name in names if name not in ("query.life_time", "query.delta_time")]
    for _ in range(TRIES_FOR_A_BLEND):
        trial = preview.fork()
        for at in (0.1, 0.6):
            for name in chance.sample(names, len(names) // 3):
                trial.set(name, chance.choice((0, 1)), at=at)
        if blends := [frame for at in (0.15, 0.65) if is_blending(frame := trial.frame(at))]:
            yield "mid-blend", blends[0]
            return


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
    for entity in entities:
        for situation, frame in frames_of(project.preview(entity, "entity")):
            situations[situation] += 1
            for bone, error in errors_in(frame):
                bones, worst = bones + 1, max(worst, error)
                wrong += [] if error <= TOLERANCE else [f"{entity}, {situation}: {bone} is off by {error}"]
            start = time.process_time()
            Ledger(frame.body.geometry, frame.layers)
            slowest = max(slowest, time.process_time() - start)
    print(f"entities: {len(entities)} ({', '.join(f'{n} {name}' for name, n in situations.items())})")
    print(f"bones whose rows add up: {bones - len(wrong)} of {bones} (target: all)")
    print(f"largest difference: {worst:.1e} (target: {TOLERANCE:.0e})")
    print(f"slowest breakdown: {slowest * 1000:.1f} ms (target: 16 ms)")
    for line in wrong:
        print(line)
    return int(bool(wrong) or not bones)


if __name__ == "__main__":
    path = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("BONESCOPE_VANILLA")
    sys.exit(main(path) if path else __doc__)
