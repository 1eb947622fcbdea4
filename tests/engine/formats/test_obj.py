"""OBJ and MTL files."""

import numpy as np
import pytest
from packs import image, write_files

from bonescope.engine import open_project

RED = (255, 0, 0, 255)
POINTS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
PAINTED = f"mtllib a.mtl\n{POINTS}usemtl m\nf 1 2 3\n"


@pytest.fixture
def read(tmp_path):
    def read_model(obj, mtl=None, files=None):
        own = {"assets/mod/models/a.obj": obj.encode()} | (
            {"assets/mod/models/a.mtl": mtl.encode()} if mtl else {}
        )
        project = open_project(write_files(tmp_path, own | (files or {})) / "assets/mod/models/a.obj")
        return project.library.build(project.subject().entry), [(it.code, it.line) for it in project.check()]

    return read_model


def colour(geometry):
    return tuple(geometry.surfaces[0].texture.pixels[0, 0])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_groups_are_bones_and_negative_indices_count_back(read, line_end):
    text = f"o left arm\n{POINTS}vt 0.25 1\nf -3/1 -2/1 \\\n -1/1 # a note\n"
    text += "g b\nv 0 0 0,5\nvn 0 0 2\nf 1//1 2//1 -1//1"
    geometry, problems = read(text.replace("\n", line_end))
    first, second = (bone.meshes[0] for bone in geometry.bones)
    assert ([bone.name for bone in geometry.bones], problems) == (["left arm", "b"], [])
    assert first.positions.tolist() == [[[0, 0, 0], [16, 0, 0], [0, 16, 0]]]
    assert first.uvs[0, 0].tolist() == [0.25, 0]
    assert (second.positions[0, 2].tolist(), second.normals[0, 0].tolist()) == ([0, 0, 8], [0, 0, 1])


@pytest.mark.parametrize(
    ("outline", "area"),
    [
        ([(0, 0), (2, 1), (4, 0), (2, 3)], 4),
        ([(0, 0), (3, 0), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2)], 5),
    ],
)
@pytest.mark.parametrize("way", [1, -1])
def test_a_concave_polygon_keeps_its_outline(read, outline, area, way):
    face = " ".join(str(number + 1) for number in range(len(outline)))
    geometry, _ = read("".join(f"v {x} {y} 0\n" for x, y in outline[::way]) + f"f {face}")
    a, b, c = geometry.bones[0].meshes[0].positions.swapaxes(0, 1) / 16
    areas = np.cross(b - a, c - a)[:, 2] / 2 * way
    assert (areas.min() >= 0, areas.sum()) == (True, area)


@pytest.mark.parametrize(
    ("written", "path"),
    [
        ("skin.png", "models/skin.png"),
        ("..\\textures\\Skin.PNG", "textures/skin.png"),
        ("C:\\\\Users\\\\me\\\\my skin.png", "models/my skin.png"),
        ("-s 1 1 1 -clamp on 2 skins.png", "models/2 skins.png"),
        ("mod:entity/skin", "textures/entity/skin.png"),
        ("#skin", "textures/block/a_skin.png"),
    ],
)
def test_spellings_of_an_image(read, written, path):
    geometry, problems = read(
        PAINTED, f"newmtl m\nKd 0 0 0\nmap_Kd {written}", {f"assets/mod/{path}": image(RED)}
    )
    assert (colour(geometry), problems) == (RED, [])


def test_a_colour_and_its_opacity(read):
    geometry, _ = read(PAINTED, "newmtl m\nKd 1 0.2 0\nd 0.4")
    assert (colour(geometry), geometry.surfaces[0].material.is_blended) == ((255, 51, 0, 102), True)


@pytest.mark.parametrize(
    ("obj", "mtl", "problem"),
    [
        (PAINTED, None, ("missing-material-file", 1)),
        (PAINTED, "# cut off", ("undefined-material", 5)),
        (PAINTED, "newmtl other", ("undefined-material", 5)),
        (PAINTED, "newmtl m\nmap_Kd gone.png", ("missing-texture", 2)),
        (f"{POINTS}f 1 2 4\nf 1 2 3", None, ("bad-face", 4)),
        (f"{POINTS}v 1 nan x\nf 1 2 4", None, ("bad-number", 4)),
    ],
)
def test_a_fault_costs_only_itself(read, obj, mtl, problem):
    geometry, problems = read(obj, mtl)
    assert (len(geometry.bones[0].meshes[0].positions), problems) == (1, [problem])


def test_an_outline_that_is_inside_out_is_one_sided(read):
    solid = f"{POINTS}v 0 0 1\no solid\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"
    geometry, _ = read(f"mtllib a.mtl\n{solid}o outline\nf 2 3 1\nf 4 2 1\nf 4 3 2\nf 4 1 3", "newmtl m")
    assert ["DisableCulling" in surface.material.states for surface in geometry.surfaces] == [True, False]


def test_a_web_page_is_refused_by_name(tmp_path):
    project = open_project(write_files(tmp_path, {"a.obj": b"<!DOCTYPE html><html></html>"}))
    assert (project.subjects, ["a.obj" in it.message for it in project.check()]) == ((), [True])
