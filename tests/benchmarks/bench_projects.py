"""How soon the largest Blockbench projects in a folder are open, and what a posed frame of them costs.

python tests/benchmarks/bench_projects.py FOLDER
"""

import sys
import time
from pathlib import Path

from bonescope.engine import open_project

OPEN_TARGET = 1.0
LARGEST, FRAMES = 3, 120


def measure(path):
    start = time.process_time()
    project = open_project(path)
    for draw in project.preview().frame(0).draws:
        assert draw.textures[0].pixels.size
    project.check()
    print(f"open and check {path.name}: {time.process_time() - start:.2f} s (target {OPEN_TARGET} s)")

    previews = [project.preview(animation=name) for name in project.subject().animations]
    if busiest := max((it for it in previews if it.clip), key=lambda it: len(it.clip.tracks), default=None):
        busiest.frame(0)
        start = time.process_time()
        for number in range(FRAMES):
            busiest.frame(number / 60)
        print(f"  a frame of {busiest.clip.id}: {(time.process_time() - start) / FRAMES * 1000:.2f} ms")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for found in sorted(Path(sys.argv[1]).rglob("*.bbmodel"), key=lambda it: -it.stat().st_size)[:LARGEST]:
        measure(found)
