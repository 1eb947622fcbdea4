"""How soon a FreeMinecraftModels folder of 500 models is listed.

python tests/benchmarks/bench_fmm.py [MODEL]    (copies of this .bbmodel, or of the example's golem)
"""

import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from bonescope.engine import open_project
from bonescope.resources import resource_path

COUNT, TARGET = 500, 2.0
MODELS = "plugins/FreeMinecraftModels/models"


@contextmanager
def timed(label):
    wall, processor = time.perf_counter(), time.process_time()
    yield
    print(f"{label}: {time.perf_counter() - wall:.3f} s ({time.process_time() - processor:.3f} s of CPU)")


def main(model):
    with tempfile.TemporaryDirectory() as server:
        for number in range(COUNT):
            folder = Path(server, MODELS, f"set_{number // 25}")
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"Mob {number}.bbmodel").write_bytes(model.read_bytes())
        with timed(f"list {COUNT} models (target {TARGET} s)"):
            project = open_project(server)
            project.read_ahead()  # as the window does
            assert len(project.subjects) == COUNT
        with timed("pose the first"):
            project.preview(project.subjects[0].id).frame(0.0)
        with timed("read the names of all their animations"):
            for subject in project.subjects:
                _ = subject.animations
        with timed("check them all"):
            project.check()


if __name__ == "__main__":
    main(
        Path(sys.argv[1])
        if sys.argv[1:]
        else resource_path("examples") / "fmm" / MODELS / "moss_golem.bbmodel"
    )
