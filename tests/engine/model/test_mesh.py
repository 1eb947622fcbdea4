"""Cubes as triangles: corners, UVs and winding."""

import numpy as np
import pytest
from packs import bone, cube, open_pack
from pytest import approx

from bonescope.engine.model.geometry import SIDES


def drawn(folder, *bones):
    return open_pack(folder, bones=bones).preview().frame(0)


def rectangles(frame):
    """Each face's u1, v1, u2, v2."""
    return frame.draws[0].mesh.uvs.reshape(-1, 4, 2)[:, ::2].reshape(-1, 4).round().tolist()


def test_box_uv_unfolds_whole_sizes_before_inflation(tmp_path):
    frame = drawn(tmp_path, bone("a", cubes=[cube(size=(4.9, 6, 2), uv=[10, 20], inflate=1)]))
    assert dict(zip(SIDES, rectangles(frame), strict=True)) == {
        "north": [12, 22, 16, 28],
        "south": [18, 22, 22, 28],
        "east": [10, 22, 12, 28],
        "west": [16, 22, 18, 28],
        "up": [16, 22, 12, 20],
        "down": [20, 20, 16, 22],
    }
    mesh = frame.draws[0].mesh
    assert mesh.uvs[0].tolist() == [12 + 1 / 64, 22 + 1 / 64]
    assert mesh.positions[0] == approx([1, 7, -1])


def test_mirror_comes_from_the_bone_unless_the_cube_says(tmp_path):
    cubes = [cube(size=(4, 6, 2)), cube(size=(4, 6, 2), mirror=False)]
    faces = rectangles(drawn(tmp_path, bone("a", cubes=cubes, mirror=True)))
    assert (faces[0], faces[2], faces[3]) == ([6, 2, 2, 8], [8, 2, 6, 8], [2, 2, 0, 8])
    assert faces[6] == [2, 2, 6, 8]


def test_per_face_uv_draws_only_listed_faces(tmp_path):
    uv = {
        "north": {"uv": [5, 2], "uv_size": [-3, 4]},
        "east": {"uv": [0, 0]},
        "up": {"uv": [1, 2], "uv_size": [3, 4]},
    }
    frame = drawn(tmp_path, bone("a", cubes=[cube(size=(4, 6, 2), uv=uv)]))
    assert rectangles(frame) == [[5, 2, 2, 6], [0, 0, 2, 6], [4, 6, 1, 2]]


def test_uv_rotation_passes_each_uv_to_the_next_corner(tmp_path):
    uv = {"north": {"uv": [0, 0], "uv_size": [3, 4], "uv_rotation": 90}}
    mesh = drawn(tmp_path, bone("a", cubes=[cube(uv=uv)])).draws[0].mesh
    assert mesh.uvs.tolist() == [[0, 4], [0, 0], [3, 0], [3, 4]]


def test_triangles_and_normals_face_outwards(tmp_path):
    mesh = drawn(tmp_path, bone("a", cubes=[cube((-1, -1, -1), rotation=[10, 20, 30])])).draws[0].mesh
    a, b, c = mesh.positions[mesh.triangles].transpose(1, 0, 2)
    normals = mesh.normals[mesh.triangles[:, 0]]
    assert np.cross(b - a, c - a) == approx(4 * normals)
    assert (a * normals).sum(axis=1) == approx(np.ones(12))


@pytest.mark.parametrize(
    ("own", "of_bone", "bounds"),
    [
        ({}, {"inflate": 1}, [[-3, -1, -1], [1, 9, 3]]),
        ({"inflate": 0}, {"inflate": 1}, [[-2, 0, 0], [0, 8, 2]]),
        ({"rotation": [90, 0, 0]}, {}, [[-2, 3, -3], [0, 5, 5]]),
        ({"rotation": [90, 0, 0], "pivot": [0, 0, 0]}, {}, [[-2, 0, -8], [0, 2, 0]]),
        ({}, {"bind_pose_rotation": [90, 0, 0]}, [[-2, 0, -8], [0, 2, 0]]),
        ({"size": [2, 8, 0]}, {}, [[-2, 0, 0], [0, 8, 0.001]]),
        ({}, {"neverRender": True}, None),
    ],
)
def test_where_a_cube_lands(tmp_path, own, of_bone, bounds):
    frame = drawn(tmp_path, bone("a", cubes=[cube(size=(2, 8, 2)) | own], **of_bone))
    assert frame.to_dict()["bounds"] == bounds


def test_children_inherit_neither_bind_pose_nor_never_render(tmp_path):
    parent = bone("a", cubes=[cube((9, 9, 9))], bind_pose_rotation=[90, 0, 0], neverRender=True)
    described = drawn(tmp_path, parent, bone("b", "a", cubes=[cube(size=(2, 8, 2))])).to_dict()
    assert described["bounds"] == [[-2, 0, 0], [0, 8, 2]]
    assert [it["visible"] for it in described["bones"].values()] == [False, True]
