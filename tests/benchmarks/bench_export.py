"""What a film costs: `python tests/benchmarks/bench_export.py`. Each figure includes starting the command."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bonescope.resources import resource_path


def measured(output, *options):
    """Seconds on the clock, CPU seconds of all threads, and the peak of memory in MB. Needs a Unix."""
    command = [sys.executable, "-m", "bonescope.app", "render", resource_path("demo"), "-o", output, *options]
    start = time.perf_counter()
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def main():
    with tempfile.TemporaryDirectory() as folder:
        for ending, target in ((".gif", " (target 3)"), (".webp", ""), (".apng", "")):
            output = Path(folder, f"film{ending}")
            wall, cpu, _ = min(measured(output, "--end=2") for _ in range(3 if target else 1))
            size = output.stat().st_size / 1000
            print(f"2 s {ending} at 512 pixels: {wall:.2f} s{target}, {cpu:.2f} s of CPU, {size:.0f} kB")
        for seconds in (4, 40) if shutil.which("ffmpeg") else ():
            *_, peak = measured(Path(folder, "film.mp4"), f"--end={seconds}", "--size=256x256")
            print(f"{seconds} s .mp4 at 256 pixels: {peak:.0f} MB at the peak")


if __name__ == "__main__":
    main()
