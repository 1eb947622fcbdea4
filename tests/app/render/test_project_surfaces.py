"""How a Blockbench project's clear and glowing faces look."""

import base64
import io

import pytest
from bbmodels import cube, document, group, texture
from packs import write_files
from PIL import Image

FRONT = {"size": "16x16", "yaw": 0, "pitch": 0, "lighting": "flat", "samples": 1}


@pytest.fixture
def pixel(render, tmp_path):
    def pixel(elements, textures, **options):
        outliner = [group("arm", *(it["name"] for it in elements))]
        write_files(
            tmp_path, {"a.bbmodel": document(elements=elements, textures=textures, outliner=outliner)}
        )
        return render(tmp_path / "a.bbmodel", "--ortho", **FRONT | options)[8, 8].tolist()

    return pixel


def pane(name, z, u):
    made = cube(name, low=(0, 0, z), high=(4, 4, z))
    for side, face in made["faces"].items():
        face.update({"uv": [u, 0, u + 8, 16]} if side == "north" else {"texture": None})
    return made


@pytest.mark.parametrize("order", [1, -1])
def test_glass_tints_what_is_behind_it_whichever_comes_first(pixel, order):
    halves = Image.new("RGBA", (16, 16), (255, 0, 0, 102))
    halves.paste((0, 255, 0, 255), (8, 0, 16, 16))
    halves.save(content := io.BytesIO(), "PNG")
    shared = texture(source="data:image/png;base64," + base64.b64encode(content.getvalue()).decode())
    panes = [pane("glass", 0, 0), pane("wall", 2, 8)][::order]
    assert pixel(panes, [shared]) == pytest.approx([102, 153, 0, 255], abs=2)


@pytest.mark.parametrize(("level", "light", "red"), [(0, 0, 31), (6, 0, 120), (15, 0, 255), (6, 1, 255)])
def test_emission_is_the_least_light_that_a_cube_has(pixel, level, light, red):
    seen = pixel([cube(light_emission=level)], [texture((255, 0, 0, 255))], light=light)
    assert seen[0] == pytest.approx(red, abs=2)
