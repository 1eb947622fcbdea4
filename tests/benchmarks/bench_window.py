"""The real application in a window: starting, playing, answering, resting, and what it keeps. Needs Linux.

Each job of `window_jobs.py` runs inside a `bonescope` of its own, on a display of its own.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from displays import start_display
from measuring import Figure, skipped
from packs import manifest_json, write_files

STARTS = 7
PLAYER, MOB = "minecraft:player", "minecraft:wolf"


def run(data, job, *arguments):
    """What the job found, with no settings and no thumbnails yet. The grammar's tables are kept."""
    if not start_display():
        raise RuntimeError("there is no display, and Xvfb is not installed")
    home = data.scratch / "window"
    (home / "settings.json").unlink(missing_ok=True)
    for folder in ("inputs", "trials", "cache/thumbnails"):
        shutil.rmtree(home / folder, ignore_errors=True)
    call = [sys.executable, Path(__file__).with_name("window_probe.py"), job, *arguments]
    environment = os.environ | {"BONESCOPE_HOME": str(home), "STARTED": str(time.monotonic())}
    return json.loads(subprocess.run(call, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def figures(data):
    starts = [run(data, "start") for _ in range(1 + STARTS)][1:]  # the first fills the caches of the disk
    first, whole = map(statistics.median, zip(*starts, strict=True))
    yield Figure("command to first frame, demo pack", first, "s", 1.2)
    yield Figure("command to a window with its panels", whole, "s")
    if data.vanilla is None:
        yield skipped("playing, answering, memory, rest and growth")
        return

    rate, shown = run(data, "play", data.vanilla, "--subject", PLAYER)
    yield Figure(
        "playing the player with every panel in view, apart from rasterising", rate, "frames/s", least=60
    )
    yield Figure("the same on the clock, in a window of 1920x1080", shown, "frames/s")
    rate = run(data, "play_twenty", data.vanilla, "--subject", MOB)[0]
    yield Figure("playing twenty wolves, apart from rasterising", rate, "frames/s", least=60)
    rate, scrub = run(data, "play_mounted", data.vanilla, "--subject", "minecraft:horse")
    yield Figure(
        "playing a mount, an armed rider and a target, apart from rasterising", rate, "frames/s", least=60
    )
    yield Figure("scrubbing that scene, apart from rasterising", scrub, "ms", 16)
    answer = run(data, "answer", data.vanilla, "--subject", PLAYER)
    yield Figure("changed input to new picture, 5 s into the player's run", answer, "ms", 50)

    busy, calm, redraws, share = run(data, "rest", data.vanilla, "--subject", MOB)
    yield Figure("memory (PSS) of all processes on a mob, with the whole vanilla pack open", calm, "MB", 300)
    yield Figure("the most that it was while thumbnails were drawn", busy, "MB")
    yield Figure("redraws while paused and untouched", redraws, "", 0)
    yield Figure("processor time meanwhile", share, "% of a core", 1)
    entity = next(data.vanilla.rglob("entity/wolf.entity.json"))
    own = write_files(
        data.scratch / "own", {"manifest.json": manifest_json(), "entity/wolf.json": entity.read_bytes()}
    )
    calm = run(data, "rest", own, "--vanilla", data.vanilla)[1]
    yield Figure("memory on the same mob, in a pack of its own over vanilla", calm, "MB", 300)

    for what, call in (
        ("changes of subject", ("change", data.vanilla)),
        ("reloads of the demo pack", ("reload",)),
    ):
        memory, objects = run(data, *call)
        yield Figure(f"growth in memory over 200 {what}", memory, "%", 3)
        yield Figure(f"growth in GPU objects over 200 {what}", objects, "", 0)
