"""How long a contact sheet of vanilla's entities takes, from starting the command to its end.

python tests/benchmarks/bench_gallery.py [VANILLA]     default: BONESCOPE_VANILLA
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bonescope.app.processes import usable_cores

TARGET_SECONDS = 15


def main():
    pack = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("BONESCOPE_VANILLA")
    if not pack:
        sys.exit("name a vanilla pack, or set BONESCOPE_VANILLA")
    with tempfile.TemporaryDirectory() as folder:
        call = ["gallery", pack, "--kind=entity", "--no-vanilla", "--json", "-o", Path(folder, "sheet.png")]
        start = time.perf_counter()
        done = subprocess.run([sys.executable, "-m", "bonescope.app", *call], capture_output=True, text=True)
        seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(done.stderr)
    cpu = os.times().children_user + os.times().children_system
    print(
        f"sheet of {len(json.loads(done.stdout))} entities on {usable_cores()} cores: {seconds:.1f} s,"
        f" {cpu:.1f} s of CPU (target: under {TARGET_SECONDS} s)"
    )


if __name__ == "__main__":
    main()
