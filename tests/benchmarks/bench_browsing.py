"""The window's memory with over 1,000 subjects open, checked and browsed. Needs Linux."""

from bench_limits import multiplied
from bench_window import run
from measuring import Figure, skipped

from bonescope.engine import open_project


def figures(data):
    if data.vanilla is None:
        yield skipped("all")
        return
    folder = data.scratch / "twice"
    for name in ("resource_pack", "behavior_pack"):
        multiplied(data.vanilla / name, folder / name, 2)
    for copy in folder.glob("resource_pack/particles/c1_*"):  # which leaves about 1,040 subjects
        copy.unlink()
    yield from _browsed(data, "vanilla twice over", folder)
    if data.addons is None:
        yield skipped("the largest add-on", "--addons")
        return
    largest = max(data.addons.iterdir(), key=lambda it: len(open_project(it).subjects))
    yield from _browsed(data, largest.name, largest, "--vanilla", data.vanilla)


def _browsed(data, name, *arguments):
    subjects, thumbnails, most, last = run(data, "browse", *arguments)
    what = f"checking {subjects:,} subjects, {thumbnails:,} thumbnails, and showing a tenth"
    yield Figure(f"memory (PSS) on {name}, after {what}", last, "MB", 350)
    yield Figure("the most that it was meanwhile", most, "MB", 350)
