"""Time and memory for a pack ten times the size of vanilla, and for files far past a limit."""

import io
import json
import multiprocessing
import re
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from measuring import Figure, skipped
from packs import TEXTURE_FILE, clips_json, geometry_json, pack_files, turning, write_files, zipped
from PIL import Image

from bonescope.engine import open_project

FILES = pack_files(clips={"wave": turning("arm", 45)})
IDENTIFIER = re.compile(rb'("(?:controller\.animation|controller\.render|animation|geometry)\.|:geometry\.)')
ENTITY = re.compile(rb'("identifier"\s*:\s*")minecraft:')


def open_and_check(path):
    """The entities, the seconds to list, the seconds in all, and the peak of memory in MB. Needs Linux."""
    start = time.perf_counter()
    (project := open_project(path)).read_ahead()
    count, listed = sum(it.kind == "entity" for it in project.subjects), time.perf_counter()
    project.check()
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1e3
    return count, listed - start, time.perf_counter() - start, peak


def measure(path):
    """In a process of its own, so that the peak is this path's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(open_and_check, path).result()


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


def figures(data):
    for label, files in too_much():
        (path := data.scratch / "a.mcpack").write_bytes(zipped(FILES | files))
        _, _, spent, peak = measure(path)
        yield Figure(f"refuse {label}", spent, "s", 2)
        yield Figure("  its peak of memory", peak, "MB", 2000)
    if not data.vanilla:
        yield skipped("a pack ten times the size of vanilla")
        return
    pack = next(data.vanilla.rglob("render_controllers")).parent
    (_, *usual), (count, *large) = (measure(multiplied(pack, data.scratch / str(it), it)) for it in (1, 10))
    for (what, unit), small, big in zip(
        (("list", "s"), ("check", "s"), ("peak", "MB")), usual, large, strict=True
    ):
        yield Figure(f"{count:,} entities, {what}: {big:.3g} {unit}, which is", big / small, "x vanilla", 12)
