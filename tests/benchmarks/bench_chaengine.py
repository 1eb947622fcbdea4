"""A ChaEngine server with 500 models: `python tests/benchmarks/bench_chaengine.py`."""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from chaengines import IDLE, install, yaml
from packs import geometry_json, image

from bonescope.engine import open_project

COUNT = 500


def main():
    files = {"geo.json": geometry_json(), "png": image(), "animation.json": IDLE}
    client = {f"model/{n}.{ending}": it for n in range(COUNT) for ending, it in files.items()}
    placed = {"scale": 1.0, "position": [0, 0, 0], "rotation": [0, 0, 0], "collision": [1, 1, 1]}
    entries = (
        yaml(f"e{n}", model=f"{n}.geo.json", texture=f"{n}.png", animation=f"{n}.animation.json", **placed)
        for n in range(COUNT)
    )
    with tempfile.TemporaryDirectory() as folder:
        install(folder, "".join(entries), client)
        start = time.process_time()
        project = open_project(folder)
        print(f"{len(project.subjects)} subjects: {time.process_time() - start:.2f} s of CPU")
        count = sum(len(it.animations) for it in project.subjects)
        print(f"and their {count} animations: {time.process_time() - start:.2f} s")
        project.check()
        print(f"and the check: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main()
