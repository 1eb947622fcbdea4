"""How soon the vanilla pack is listed, a chosen mob is shown, and the largest Blockbench project is open."""

import statistics
import time

from measuring import Figure, seconds, skipped

from bonescope.app.render.windowless import make_context_current
from bonescope.engine import open_project

SIZE = (800, 600)


def figures(data):
    yield from browsing(data.vanilla) if data.vanilla else [skipped("the vanilla pack")]
    if not data.projects:
        yield skipped("the largest project", "--projects")
        return
    largest = max(data.projects.rglob("*.bbmodel"), key=lambda it: it.stat().st_size)
    yield Figure(
        f"open a project of {largest.stat().st_size / 1e6:.1f} MB", seconds(open_whole, largest), "s", 1
    )


def open_whole(path):
    project = open_project(path)
    for draw in project.preview().frame(0).draws:
        assert draw.textures[0].pixels.size and draw.mesh
    project.check()


def browsing(vanilla):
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
    yield Figure(f"list {len(project.subjects)} vanilla subjects", time.perf_counter() - start, "s", 1)
    times = [seconds(show, identifier) for identifier in mobs]
    yield Figure(f"show a mob, median of {len(times)}", statistics.median(times), "s", 0.3)
    yield Figure("show a mob, slowest", max(times), "s", 0.3)
