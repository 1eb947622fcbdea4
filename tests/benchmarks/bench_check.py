"""How long `check` takes on a whole vanilla pack.

python tests/benchmarks/bench_check.py [VANILLA]     default: BONESCOPE_VANILLA
"""

import os
import sys
import time

from bonescope.engine import open_project

TARGET_SECONDS = 10


def main():
    pack = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("BONESCOPE_VANILLA")
    if not pack:
        sys.exit("name a vanilla pack, or set BONESCOPE_VANILLA")
    start = time.process_time()
    project = open_project(pack)
    problems = project.check()
    seconds = time.process_time() - start
    counts = f"{len(project.subjects)} subjects, {len(problems)} problems"
    print(f"open and check ({counts}): {seconds:.1f} s of CPU (target: under {TARGET_SECONDS} s)")


if __name__ == "__main__":
    main()
