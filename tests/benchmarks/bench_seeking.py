"""Rewinding the vanilla player: python tests/benchmarks/bench_seeking.py [VANILLA]

Times are the processor's, up to the frame that the renderer is given.
"""

import os
import random
import statistics
import sys
import time
import tracemalloc

from bonescope.engine import open_project
from bonescope.engine.debug.history import History
from bonescope.engine.runtime.run import SNAPSHOT_BYTES


def milliseconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return (time.process_time() - start) * 1000


def report(what, times, target):
    print(f"{what}: median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms (target {target} ms)")


def busy_player(project):
    preview = project.preview("minecraft:player")
    for second in range(60):
        preview.set("query.ground_speed", second % 5, at=second)
        preview.set("query.is_sneaking", second % 7 == 3, at=second)
    return preview


def main(vanilla):
    project, dice = open_project([vanilla]), random.Random(0)
    preview = busy_player(project)
    preview.frame(60)
    report(
        "a scrub in a 60 s run", [milliseconds(preview.frame, dice.uniform(0, 60)) for _ in range(200)], 16
    )

    def change(value, at):
        preview.set("query.target_x_rotation", value, at=at)
        preview.frame(5)

    report("an input changed from 0 s, seen at 5 s", [milliseconds(change, it, None) for it in range(20)], 50)
    report("an input keyed at 5 s", [milliseconds(change, it, 5) for it in range(20)], 50)

    history, slices = History(busy_player(project)), []
    while not history.work(0, 10, 0):
        slices.append(milliseconds(history.work, 0, 10, 6))
    report(f"a slice of the timeline ({sum(slices):.0f} ms for 10 s)", slices, 5)

    hour = busy_player(project)
    hour.frame(3600)
    tracemalloc.start()
    copies = [snapshot.copy() for snapshot in hour.run._snapshots]
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    print(f"{len(copies)} snapshots after an hour: {held / 1e6:.1f} MB (cap {SNAPSHOT_BYTES / 1e6:.0f} MB)")


if __name__ == "__main__":
    named = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("BONESCOPE_VANILLA")
    main(named or sys.exit("name the vanilla pack, or set BONESCOPE_VANILLA"))
