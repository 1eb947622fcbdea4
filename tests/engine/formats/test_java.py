"""Java Edition's block and item models."""

import io
import math

import numpy as np
import pytest
from packs import image, line_of, write_files, zipped
from PIL import Image

from bonescope.engine import open_project

MODEL = "assets/mod/models/block/thing.json"
RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)
TEXTURES = {
    "assets/mod/textures/block/red.png": image(RED, (16, 16)),
    "assets/mod/textures/block/blue.png": image(BLUE, (16, 16)),
}
PAINTED = {"textures": {"a": "mod:block/red"}}


def png(rows):
    content = io.BytesIO()
    Image.fromarray(np.array(rows, np.uint8)).save(content, "PNG")
    return content.getvalue()


def box(start=(0, 0, 0), end=(16, 16, 16), sides=("north", "south"), **fields):
    return {"from": start, "to": end, "faces": {side: {"texture": "#a"} for side in sides}, **fields}


@pytest.fixture
def opened(tmp_path):
    def open_with(model, files=None):
        return open_project(write_files(tmp_path, {MODEL: model} | TEXTURES | (files or {})) / MODEL)

    return open_with


def shape(project):
    return project.library.build(project.subject().entry)


def bounds(project, animation=None):
    return np.array(project.preview(animation=animation).frame(0).to_dict()["bounds"])


def colours(geometry):
    """North, south, east, west, up, down."""
    faces = geometry.bones[1].cubes[0].uv
    pixels = [tuple(geometry.surfaces[face.surface].texture.pixels[0, 0]) for face in faces]
    return "".join({RED: "r", BLUE: "b"}.get(pixel, "?") for pixel in pixels)


def test_a_face_without_uv_shows_its_part_of_the_block(opened):
    sides = ("north", "south", "east", "west", "up", "down")
    project = opened(PAINTED | {"elements": [box((1, 2, 3), (5, 7, 9), sides)]})
    assert bounds(project).tolist() == [[-7, 2, -5], [-3, 7, 1]]
    assert [face.uv for face in shape(project).bones[1].cubes[0].uv] == [
        (11, 9, 15, 14),
        (1, 9, 5, 14),
        (7, 9, 13, 14),
        (3, 9, 9, 14),
        (1, 3, 5, 9),
        (1, 7, 5, 13),
    ]


@pytest.mark.parametrize(("rescale", "reach"), [(False, 8 / math.sqrt(2)), (True, 8)])
def test_rescale_keeps_a_turned_plane_across_the_block(opened, rescale, reach):
    turn = {"origin": [8, 8, 8], "axis": "y", "angle": 45, "rescale": rescale}
    project = opened(PAINTED | {"elements": [box((0, 0, 8), (16, 16, 8), rotation=turn)]})
    assert bounds(project)[1] == pytest.approx([reach, 16, reach], abs=0.01)


@pytest.mark.parametrize("turn", [{"axis": "z", "angle": 90}, {"z": 90}])
def test_an_element_turns_anticlockwise(opened, turn):
    project = opened(
        PAINTED | {"elements": [box((8, 0, 8), (12, 1, 9), rotation=turn | {"origin": [8, 0, 8]})]}
    )
    assert bounds(project).ravel() == pytest.approx([-1, 0, 0, 0, 4, 1])


@pytest.mark.parametrize(
    ("parent", "red", "blue", "wanted"),
    [
        ("block/cube", "north south east west up", "down", "rrrrrb"),
        ("minecraft:block/cube_all", "all", "", "rrrrrr"),
        ("block/cube_column", "side", "end", "rrrrbb"),
        ("block/cube_bottom_top", "side bottom", "top", "rrrrbr"),
        ("block/orientable", "side", "front top", "brrrbb"),
        ("block/orientable_with_bottom", "side top", "front bottom", "brrrrb"),
    ],
)
def test_built_in_cubes(opened, parent, red, blue, wanted):
    textures = dict.fromkeys(red.split(), "mod:block/red") | dict.fromkeys(blue.split(), "mod:block/blue")
    project = opened({"parent": parent, "textures": textures})
    assert (colours(shape(project)), project.check()) == (wanted, [])


def test_a_cross_is_two_diagonal_planes(opened):
    project = opened({"parent": "block/cross", "textures": {"cross": "mod:block/red"}})
    assert bounds(project)[1] == pytest.approx([7.2, 16, 7.2], abs=0.01)


def test_a_child_overrides_a_parent_in_another_namespace(opened):
    parent = {"parent": "block/cube_column", "textures": {"side": "mod:block/red", "end": "#side"}}
    child = {"parent": "lib:block/base", "textures": {"side": "mod:block/blue"}}
    assert colours(shape(opened(child, {"assets/lib/models/block/base.json": parent}))) == "bbbbbb"


@pytest.mark.parametrize(
    ("model", "code", "on_line_with"),
    [
        ({"parent": "block/anvil"}, "missing-parent-model", "anvil"),
        ({"parent": "mod:block/thing"}, "parent-cycle", "parent"),
        ({"parent": "block/cube_all", "textures": {"all": "mod:block/gone"}}, "missing-texture", "gone"),
        ({"parent": "block/cube_all"}, "unset-texture-variable", "parent"),
        ({"parent": "block/cube_all", "textures": {"all": "#all"}}, "unset-texture-variable", "#all"),
        ({"loader": "forge:obj", "model": "mod:models/gone.obj"}, "missing-obj", "gone"),
    ],
)
def test_what_is_missing_gets_a_stand_in_and_a_name(opened, tmp_path, model, code, on_line_with):
    project = opened(model)
    assert colours(shape(project)) == "??????"
    assert [(it.code, it.line) for it in project.check()] == [(code, line_of(tmp_path / MODEL, on_line_with))]


def test_a_texture_is_never_sought_outside(tmp_path):
    write_files(tmp_path, {"far/away/secret.png": image(RED)})
    for written in ("../../../../../far/away/secret", str(tmp_path / "far/away/secret")):
        write_files(tmp_path / "a/b", {MODEL: {"parent": "block/cube_all", "textures": {"all": written}}})
        assert colours(shape(open_project(tmp_path / "a/b"))) == "??????"


def test_a_model_out_of_its_folders_finds_textures_by_name(tmp_path):
    model = {"parent": "block/cube_all", "textures": {"all": "mod:block/red"}}
    project = open_project(write_files(tmp_path, {"a.json": model, "red.png": image(RED)}) / "a.json")
    assert colours(shape(project)) == "rrrrrr"


def test_a_zipped_pack_opens(tmp_path):
    model = {"parent": "block/cube_all", "textures": {"all": "mod:block/red"}}
    (tmp_path / "pack.zip").write_bytes(zipped({MODEL: model} | TEXTURES))
    assert colours(shape(open_project(tmp_path / "pack.zip"))) == "rrrrrr"


def test_other_json_stays_silent(tmp_path):
    files = {
        "assets/mod/blockstates/thing.json": {"variants": {"": {"model": "mod:block/thing"}}},
        "assets/mod/particles/dust.json": {"textures": ["mod:dust"]},
        "assets/mod/models/block/only_views.json": {"parent": "block/block", "textures": {}},
        "data/mod/advancements/first.json": {"parent": "mod:item/root", "criteria": {}, "display": {}},
        "periodic_table.json": {"elements": [{"name": "Hydrogen"}]},
    }
    project = open_project(write_files(tmp_path, files))
    assert (project.subjects, project.check()) == ((), [])


def test_views_turn_about_z_first_and_mirror_for_the_left_hand(opened):
    view = {"rotation": [90, 0, 90], "translation": [1, 0, 0], "scale": [2, 2, 2]}
    rod = box((8, 8, 8), (12, 9, 9))
    project = opened(PAINTED | {"elements": [rod], "display": {"thirdperson_righthand": view}})
    left, right = project.subject().animations
    assert (left, right) == ("display.thirdperson_lefthand", "display.thirdperson_righthand")
    assert bounds(project, right).ravel() == pytest.approx([-1, 6, 0, 1, 8, 8], abs=1e-4)
    assert bounds(project, left).ravel() == pytest.approx([-1, 6, -8, 1, 8, 0], abs=1e-4)


@pytest.mark.parametrize("parent", ["item/generated", "item/handheld"])
@pytest.mark.parametrize("view", [(), ("--animation", "gui")])
def test_a_flat_item_reads_the_right_way_round(tmp_path, render, parent, view):
    files = {
        MODEL: {"parent": parent, "textures": {"layer0": "mod:item/a"}},
        "assets/mod/textures/item/a.png": png([[RED, BLUE], [(0, 0, 0, 0), BLUE]]),
    }
    camera = {"yaw": 0, "pitch": 0, "target": "0,8,0", "extent": 16, "size": "8x8", "lighting": "flat"}
    picture = render(write_files(tmp_path, files), "--ortho", *view, background="transparent", **camera)
    assert (tuple(picture[2, 2]), tuple(picture[6, 6]), picture[6, 2, 3]) == (RED, BLUE, 0)


def shown(opened, animation, rows, times):
    files = {
        "assets/mod/textures/a.png": png(rows),
        "assets/mod/textures/a.png.mcmeta": {"animation": animation},
    }
    project = opened({"parent": "block/cube_all", "textures": {"all": "mod:a"}}, files)
    (surface,) = shape(project).surfaces
    frames = [surface.flipbook.frame_at(time) if surface.flipbook else 0 for time in times]
    return [tuple(surface.texture.pixels[frame, 0]) for frame in frames], [it.code for it in project.check()]


def test_frames_follow_their_list_and_times(opened):
    animation = {"frametime": 2, "frames": [1, {"index": 0, "time": 4}]}
    assert shown(opened, animation, [[RED, BLUE]], [0, 0.1, 0.29, 0.3]) == ([BLUE, RED, RED, BLUE], [])


def test_frames_fade(opened):
    animation = {"frametime": 2, "interpolate": True}
    assert shown(opened, animation, [[RED], [BLUE]], [0, 0.05, 0.1]) == ([RED, (128, 0, 128, 255), BLUE], [])


@pytest.mark.parametrize(
    ("animation", "code"),
    [
        ({"height": 3}, "frames-do-not-fit"),
        ({"frames": [0, 2]}, "wrong-value"),
        ({"frametime": 0}, "wrong-value"),
    ],
)
def test_a_wrong_animation_is_named(opened, animation, code):
    assert shown(opened, animation, [[RED], [BLUE]], [0]) == ([RED], [code])


def test_the_obj_loader_takes_the_models_variables(opened):
    model = PAINTED | {"loader": "neoforge:obj", "model": "mod:models/block/a.obj"}
    files = {
        "assets/mod/models/block/a.obj": b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 1\nusemtl m\nf 1 2 3",
        "assets/mod/models/block/a.mtl": b"newmtl m\nmap_Kd #a",
    }
    project = opened(model, files)
    assert bounds(project).tolist() == [[-8, 0, -8], [8, 16, 8]]
    assert tuple(shape(project).surfaces[0].texture.pixels[0, 0]) == RED


@pytest.mark.parametrize(
    ("parent", "variables", "heights", "boxes"),
    [
        ("block/slab", "top bottom side", [0, 8], 1),
        ("block/slab_top", "top bottom side", [8, 16], 1),
        ("block/stairs", "top bottom side", [0, 16], 2),
        ("block/inner_stairs", "top bottom side", [0, 16], 3),
        ("block/outer_stairs", "top bottom side", [0, 16], 2),
        ("block/cube_top", "top side", [0, 16], 1),
        ("block/cube_column_horizontal", "end side", [0, 16], 1),
        ("block/orientable_vertical", "front side", [0, 16], 1),
        ("block/leaves", "all", [0, 16], 1),
        ("block/tinted_cross", "cross", [0, 16], 2),
        ("block/crop", "crop", [-1, 15], 4),
        ("block/carpet", "wool", [0, 1], 1),
        ("block/pressure_plate_up", "texture", [0, 1], 1),
        ("block/fence_post", "texture", [0, 16], 1),
        ("item/handheld_rod", "layer0", [0, 16], 1),
    ],
)
def test_the_parents_of_common_blocks_need_no_game_files(opened, parent, variables, heights, boxes):
    project = opened({"parent": parent, "textures": dict.fromkeys(variables.split(), "mod:block/red")})
    assert bounds(project)[:, 1] == pytest.approx(heights, abs=0.01)
    assert len(shape(project).bones) == 1 + boxes
    assert not project.check()


@pytest.mark.parametrize("forced", [True, False])
def test_a_sprite_can_ask_for_blending(opened, forced):
    textures = {"a": "#glass", "glass": {"sprite": "mod:block/red", "force_translucent": forced}}
    (surface,) = shape(opened({"textures": textures, "elements": [box()]})).surfaces
    assert ("Blending" in surface.material.states) == forced


def test_a_composite_draws_its_visible_children_inline_or_by_name(opened):
    children = {
        "low": {"elements": [box(end=(16, 4, 16))]} | PAINTED,
        "high": "mod:block/lid",
        "hidden": {"elements": [box(end=(16, 32, 16))]} | PAINTED,
    }
    lid = {"elements": [box((0, 4, 0), (16, 8, 16))], "textures": {"a": "mod:block/blue"}}
    model = {"loader": "neoforge:composite", "children": children, "visibility": {"hidden": False}}
    project = opened(model, {"assets/mod/models/block/lid.json": lid})
    assert [bone.name for bone in shape(project).bones[1:]] == ["low_element", "high_element"]
    assert np.ptp(bounds(project), axis=0)[1] == pytest.approx(8)
    assert not project.check()


def test_a_composite_that_holds_itself_gets_a_stand_in(opened):
    project = opened({"loader": "forge:composite", "children": {"again": {"parent": "mod:block/thing"}}})
    assert [bone.name for bone in shape(project).bones[1:]] == ["again_stand_in"]
    assert "unknown-loader" in {it.code for it in project.check()}
