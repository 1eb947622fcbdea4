"""Run as a script: a step of 10,000 particles, and what entities pay for the feature."""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from packs import open_pack, turning
from particle_packs import alone, steady

from bonescope.engine import open_project
from bonescope.engine.runtime.posing import build_frame

DEMO = Path(__file__).parents[2] / "resources" / "demo"
SPENT = "v.particle_age / v.particle_lifetime"
BUSY = steady(5000, 10_000, 2) | {
    "emitter_shape_sphere": {},
    "particle_initial_speed": "math.random(1, 2)",
    "particle_motion_dynamic": {
        "linear_acceleration": ["math.sin(v.particle_age * 300) * 2", "v.particle_random_1 - 2", 0],
        "linear_drag_coefficient": "0.5 + v.particle_random_2",
    },
    "particle_appearance_billboard": {"size": [f"0.1 * (1 - {SPENT})"] * 2},
    "particle_appearance_tinting": {"color": [1, f"1 - {SPENT}", "v.particle_random_3", 1]},
}


def milliseconds_a_step(work, first=180, count=240):
    work(first / 60)
    start = time.process_time()
    for step in range(first + 1, first + count + 1):
        work(step / 60)
    return (time.process_time() - start) / count * 1000


def main(folder):
    busy = alone(folder / "busy", **BUSY)
    spent = milliseconds_a_step(lambda at: busy.frame(at).particles)
    print(f"{busy.frame(7).particle_count:,} particles, a step and its looks: {spent:.2f} ms (target 4)")

    plain = open_pack(folder / "plain", clips={"wave": turning("arm", "q.life_time")}).preview()
    whole = milliseconds_a_step(lambda at: plain.frame(at).particles, count=3000)
    bare = milliseconds_a_step(lambda at: build_frame(*plain.run.reach(at, {}), at), count=3000)
    print(f"no particles: {whole:.3f} ms a frame, {bare:.3f} ms for the pose alone (target: the same)")

    demo = open_project([DEMO]).preview()
    print(
        f"the demo with its embers: {milliseconds_a_step(lambda at: demo.frame(at).particles):.2f} ms a frame"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
