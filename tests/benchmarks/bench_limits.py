"""Time and memory for a pack ten times the size of vanilla, and for files far past a limit.

python tests/benchmarks/bench_limits.py [VANILLA]    (or set BONESCOPE_VANILLA; not on Windows)
"""

import io
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from packs import TEXTURE_FILE, clips_json, geometry_json, pack_files, turning, write_files, zipped
from PIL import Image

from bonescope.engine import open_project

FILES = pack_files(clips={"wave": turning("arm", 45)})
IDENTIFIER = re.compile(rb'("(?:controller\.animation|controller\.render|animation|geometry)\.|:geometry\.)')
ENTITY = re.compile(rb'("identifier"\s*:\s*")minecraft:')


def measure(path):
    """In a process of its own, so that the peak is this path's."""
    start = time.process_time()
    (project := open_project(path)).read_ahead()
    count, listed = len(project.subjects), time.process_time()
    problems = len(project.check())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    status = Path("/proc/self/status")  # Linux counts the parent's peak in the figure above
    peak = int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) / 2**10 if status.exists() else peak
    times = f"open {listed - start:.2f} s, check {time.process_time() - listed:.2f} s"
    print(f"{count} subjects, {problems} problems, {times}, {peak:.0f} MiB", end="")


def report(label, path, target):
    figures = subprocess.run([sys.executable, __file__, "--measure", path], stdout=subprocess.PIPE, text=True)
    print(f"{label}: {figures.stdout} (target {target})", flush=True)


def multiplied(pack, folder, times):
    """Each copy has identifiers of its own."""
    for file in (it for it in pack.rglob("*") if it.is_file()):
        name, content = file.relative_to(pack), file.read_bytes()
        write_files(folder, {name: content})
        for copy in range(1, times) if len(name.parts) > 1 else ():
            renamed = ENTITY.sub(rb"\1c%d:" % copy, IDENTIFIER.sub(rb"\1c%d" % copy, content))
            written = renamed if file.suffix == ".json" else content
            write_files(folder, {name.with_name(f"c{copy}_{name.name}"): written})
    return folder


def too_much():
    extra = "animations/extra.json"
    yield "60 MiB of empty lists", {extra: "[" + "[]," * 20_000_000 + "0]"}
    yield "JSON nested a million deep", {extra: "[" * 1_000_000}
    yield (
        "Molang nested 90,000 deep",
        {extra: clips_json({"x": turning("arm", "(" * 90_000 + "1" + ")" * 90_000)})},
    )
    yield "Molang of 99,000 terms", {extra: clips_json({"x": turning("arm", "1+" * 99_000 + "v.a")})}
    bones = [{"name": str(number)} for number in range(500_000)]
    yield "500,000 bones", {"models/big.json": json.dumps(geometry_json(bones, "geometry.big"))}
    Image.new("1", (20_000, 20_000)).save(picture := io.BytesIO(), "PNG")
    yield "an image of 400 million pixels", {TEXTURE_FILE: picture.getvalue()}
    with zipfile.ZipFile(inner := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("zeros.zip", bytes(250 * 2**20))
    yield "40 archives of 250 MiB each", {f"{number}.zip": inner.getvalue() for number in range(40)}


def main(vanilla):
    with tempfile.TemporaryDirectory() as folder:
        for label, files in too_much():
            (path := Path(folder, "a.mcpack")).write_bytes(zipped(FILES | files))
            report(label, path, "2 s, 2048 MiB")
        for times in (1, 10) if vanilla else ():
            pack = next(Path(vanilla).rglob("render_controllers")).parent
            report(f"vanilla x {times}", multiplied(pack, Path(folder, str(times)), times), "in proportion")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(sys.argv[2])
    else:
        main(sys.argv[1] if len(sys.argv) > 1 else os.environ.get("BONESCOPE_VANILLA"))
