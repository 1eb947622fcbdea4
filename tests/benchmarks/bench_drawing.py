"""One picture of 1280x720 without antialiasing, from the posed frame to the last pixel rasterised."""

import math
import statistics

import numpy as np
from measuring import Figure, seconds
from packs import write_files
from PIL import Image

from bonescope.app.render.windowless import make_context_current
from bonescope.engine import open_project

SIZE = (1280, 720)
TARGETS = {30: 5, 300: 12, 3000: 50}
PICTURES = 30


def write_rig(folder, count):
    """A tree that forks in three, with three cubes and a moving joint for each bone."""
    bones, depths = [], []
    for index in range(count):
        parent = (index - 1) // 3
        depths.append(depths[parent] + 1 if index else 0)
        bone = {"name": f"bone{index}", "pivot": [0, 0, 0]}
        if index:
            heading, length = math.tau / 3 * index + 0.7 * depths[-1], 24 * 0.8 ** depths[-1]
            limb = length * math.cos(heading), 7 + 2 * math.sin(index**2), length * math.sin(heading)
            bone |= {"parent": f"bone{parent}", "pivot": np.add(bones[parent]["pivot"], limb).tolist()}
        x, y, z = bone["pivot"]
        bone["cubes"] = [
            {"origin": [x - side / 2, y + 8 - 2 * side, z - side / 2], "size": [side, 2, side], "uv": [0, 0]}
            for side in (4, 3, 2)
        ]
        bones.append(bone)
    about = {"identifier": "geometry.rig", "texture_width": 64, "texture_height": 64}
    sway = {
        bone["name"]: {
            "rotation": [f"math.sin(q.anim_time * 90 + {place * turn}) * 15" for turn in (7, 31, 59)]
        }
        for place, bone in enumerate(bones)
    }
    files = {
        "rig.geo.json": {
            "format_version": "1.12.0",
            "minecraft:geometry": [{"description": about, "bones": bones}],
        },
        "rig.animation.json": {
            "format_version": "1.8.0",
            "animations": {"animation.rig.sway": {"loop": True, "bones": sway}},
        },
    }
    write_files(folder, files)
    Image.fromarray(np.random.default_rng(0).integers(256, size=(64, 64, 3), dtype=np.uint8)).save(
        folder / "rig.png"
    )
    return folder


def milliseconds_to_draw(folder, clock=seconds):
    """The subject fills the picture, and is posed anew for each."""
    make_context_current()
    from bonescope.app.render.buffers import Framebuffer
    from bonescope.app.render.camera import Camera, outline
    from bonescope.app.render.gl import GL
    from bonescope.app.render.renderer import Renderer
    from bonescope.app.render.style import Style

    project, renderer, aspect = open_project([folder]), Renderer(), SIZE[0] / SIZE[1]
    preview = project.preview(animation=project.subjects[0].animations[0])
    view_projection = Camera().framing(outline(preview.frame(0.0)), aspect).view_projection(aspect)

    def draw(frame):
        renderer.draw(frame, view_projection, Style())
        GL.glFinish()

    with Framebuffer(SIZE).bound():
        GL.glViewport(0, 0, *SIZE)
        times = [clock(draw, preview.frame(count / 10)) for count in range(1 + PICTURES)]
        pixels = np.frombuffer(GL.glReadPixels(0, 0, *SIZE, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE), np.uint32)
    assert (pixels != pixels[0]).mean() > 0.01, "next to nothing was drawn"
    return statistics.median(times[1:]) * 1000


def figures(data):
    for bones, most in TARGETS.items():
        rig = write_rig(data.scratch / str(bones), bones)
        yield Figure(f"draw {bones:,} bones at 1280x720", milliseconds_to_draw(rig), "ms", most)
