"""How soon the vanilla pack is listed, and a chosen mob is shown.

python tests/benchmarks/bench_opening.py [VANILLA]    (or set BONESCOPE_VANILLA)
"""

import os
import statistics
import sys
import time

from bonescope.app.render.windowless import make_context_current
from bonescope.engine import open_project

LIST_TARGET, SHOW_TARGET = 1.0, 0.3
SIZE = (800, 600)


def timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def main(vanilla):
    make_context_current()
    from bonescope.app.render.camera import Camera, outline
    from bonescope.app.render.capture import capture
    from bonescope.app.render.renderer import Renderer
    from bonescope.app.render.style import TRANSPARENT, Style

    renderer, style = Renderer(), Style(TRANSPARENT)
    capture(renderer, None, Camera(), style, SIZE, 1)  # a window has drawn before anything is chosen

    def show(identifier):
        preview = project.preview(identifier, "entity")
        preview.controls()
        frame = preview.frame(0.0)
        capture(renderer, frame, Camera().framing(outline(frame), SIZE[0] / SIZE[1]), style, SIZE, 1)

    start = time.perf_counter()
    project = open_project([vanilla])
    project.read_ahead()  # as the window does
    mobs = [subject.id for subject in project.subjects if subject.kind == "entity"]
    listing = time.perf_counter() - start
    print(f"list {len(project.subjects)} subjects: {listing:.3f} s (target {LIST_TARGET} s)")

    first, *others = [(timed(show, identifier), identifier) for identifier in mobs]
    median = statistics.median(seconds for seconds, _ in others), f"median of {len(others)}"
    for label, (seconds, which) in (("the first", first), ("a later", median), ("the slowest", max(others))):
        print(f"show {label} mob ({which}): {seconds:.3f} s (target {SHOW_TARGET} s)")


if __name__ == "__main__":
    path = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("BONESCOPE_VANILLA")
    main(path) if path else sys.exit(__doc__)
