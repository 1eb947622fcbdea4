"""A project's outliner, elements and textures."""

import numpy as np
import pytest
from bbmodels import GREEN, RED, codes, cube, document, element, group, open_model, texture, uuid
from packs import image, write_files, write_pack, zipped
from pytest import approx

from bonescope.engine import open_project
from bonescope.engine.model.texture import PLAIN, missing_pixels


def rest(project, time=0):
    return project.preview().frame(time)


def colours(project, **options):
    return [tuple(draw.textures[0].pixels[0, 0]) for draw in project.preview(**options).frame(0).draws]


@pytest.mark.parametrize("version", ["4.10", "5.0"])
@pytest.mark.parametrize("name", ["model.bbmodel", "MODEL.FMMODEL"])
def test_outliner_shape_goes_by_content(tmp_path, version, name):
    merged = {"outliner": [group("arm", "box", origin=[1, 2, 3])]}
    apart = {
        "groups": [group("arm", origin=[1, 2, 3])],
        "outliner": [{"uuid": uuid("arm"), "children": [uuid("box")]}],
    }
    for parts in (merged, apart):
        frame = rest(open_model(tmp_path, name, version=version, **parts))
        assert frame.to_dict()["bones"]["arm"]["matrix"][3::4] == [1, 2, 3]
        assert frame.bounds.tolist() == [[0, 0, 0], [2, 4, 6]]


def test_elements_outside_any_group_are_drawn_and_hidden_ones_are_not(tmp_path):
    elements = [cube(), cube("hidden", high=(9, 9, 9), visibility=False)]
    project = open_model(tmp_path, elements=elements, outliner=[uuid("box"), uuid("hidden")])
    assert rest(project).bounds.tolist() == [[0, 0, 0], [2, 4, 6]]


@pytest.mark.parametrize(("version", "z"), [("3.0", -30), ("3.2", 30)])
def test_groups_turned_the_other_way_about_z_before_3_2(tmp_path, version, z):
    project = open_model(tmp_path, version=version, outliner=[group("arm", "box", rotation=[0, 0, 30])])
    assert rest(project).body.geometry.bones[0].rotation == (0, 0, z)


@pytest.mark.parametrize("box_uv", [False, True])
def test_a_null_texture_removes_a_face_and_no_texture_leaves_it_plain(tmp_path, box_uv):
    box = cube(box_uv=box_uv)
    box["faces"]["up"]["texture"] = None
    del box["faces"]["down"]["texture"]
    textured, plain = rest(open_model(tmp_path, elements=[box])).draws
    assert (len(textured.mesh.triangles), len(plain.mesh.triangles)) == (8, 2)
    assert plain.textures == (PLAIN,)


def test_rescale_stretches_across_the_axis(tmp_path):
    pane = cube(low=(-8, 0, 0), high=(8, 4, 0), rotation=[0, 45, 0], rescale=True)
    assert rest(open_model(tmp_path, elements=[pane])).bounds[1] == approx([8, 4, 8], abs=0.01)


def mesh(order="abcd", **fields):
    vertices = {"a": [0, 0, 0], "b": [2, 0, 0], "c": [2, 2, 0], "d": [0, 2, 0]}
    face = {"vertices": list(order), "uv": {name: at[:2] for name, at in vertices.items()}, "texture": 0}
    return element("box", "mesh", vertices=vertices, faces={"f": face}, **fields)


@pytest.mark.parametrize("order", ["abcd", "abdc", "acbd"])
def test_a_quad_in_any_order_is_covered_whole(tmp_path, order):
    drawn = rest(open_model(tmp_path, elements=[mesh(order)])).draws[0].mesh
    assert drawn.positions.mean(axis=0) == approx([1, 1, 0])
    assert drawn.uvs == approx(drawn.positions[:, :2])


def test_a_mesh_turns_about_z_first(tmp_path):
    project = open_model(tmp_path, elements=[mesh(rotation=[90, 0, 90], origin=[10, 0, 0])])
    assert rest(project).bounds == approx(np.array([[8, 0, 0], [10, 0, 2]]))


def test_a_mesh_under_an_armature_is_drawn_at_rest_with_a_note(tmp_path):
    elements = [mesh(), element("rig", "armature"), element("spine", "armature_bone")]
    outliner = [{"uuid": uuid("rig"), "children": [uuid("box"), {"uuid": uuid("spine"), "children": []}]}]
    project = open_model(tmp_path, version="5.0", elements=elements, outliner=outliner)
    assert rest(project).bounds.tolist() == [[0, 0, 0], [2, 2, 0]]
    assert codes(project) == ["armature-at-rest"]


def test_locators_hang_on_their_group(tmp_path):
    elements = [cube(), element("tip", "locator", position=[1, 2, 3])]
    project = open_model(tmp_path, elements=elements, outliner=[group("arm", "box", "tip")])
    bone, locator = rest(project).body.geometry.find_locator("tip")
    assert (bone, locator.position) == (0, (1, 2, 3))


def test_an_unknown_element_and_a_broken_texture_cost_only_themselves(tmp_path):
    project = open_model(
        tmp_path,
        elements=[cube(), cube("other", texture=1.0), element("blob", "metaball")],
        textures=[texture(source="data:image/png;base64,AAAA"), texture(GREEN)],
    )
    assert colours(project) == [tuple(missing_pixels()[0, 0]), GREEN]
    assert codes(project) == ["broken-texture", "unknown-element"]


@pytest.mark.parametrize(("model_format", "size"), [("free", (32, 32)), ("bedrock", (16, 16))])
def test_only_some_kinds_of_project_give_a_texture_its_own_uv_size(tmp_path, model_format, size):
    project = open_model(tmp_path, model_format=model_format, textures=[texture(uv_width=32, uv_height=32)])
    assert rest(project).draws[0].uv_size == size


@pytest.mark.parametrize(
    ("fields", "frames"),
    [
        ({}, [0, 1, 2, 0, 1]),
        ({"frame_time": 2}, [0, 0, 1, 1, 2]),
        ({"frame_order_type": "backwards"}, [2, 1, 0, 2, 1]),
        ({"frame_order_type": "back_and_forth"}, [0, 1, 2, 1, 0]),
        ({"frame_order_type": "custom", "frame_order": "2:3 0 7"}, [2, 2, 2, 0, 2]),
    ],
)
def test_a_tall_texture_is_animated(tmp_path, fields, frames):
    project = open_model(tmp_path, textures=[texture(size=(16, 48), **fields)])
    assert [rest(project, tick / 20).draws[0].paint.uv_offset[1] * 3 for tick in range(5)] == approx(frames)


def test_a_square_image_is_stretched_and_not_animated(tmp_path):
    project = open_model(tmp_path, textures=[texture(uv_width=16, uv_height=8)])
    assert rest(project).draws[0].paint.uv_scale == (1, 1)


def test_with_no_texture_it_takes_an_image_of_its_name(tmp_path):
    project = open_model(write_files(tmp_path, {"model.png": image(GREEN)}), textures=[])
    assert (colours(project), codes(project)) == ([GREEN], ["no-texture"])


def test_shade_emission_and_render_modes(tmp_path):
    elements = [cube(), cube("a", shade=False), cube("b", light_emission=6), cube("c", 1), cube("d", 2)]
    textures = [texture(), texture(render_mode="emissive"), texture(render_mode="additive")]
    draws = rest(open_model(tmp_path, elements=elements, textures=textures)).draws
    assert ["UNSHADED" in it.material.defines for it in draws] == [False, True, False, True, True]
    assert [it.paint.own_light for it in draws] == [0, 0, 0.4, 1, 1]
    assert [it.material.is_blended for it in draws] == [False, False, False, False, True]


def test_layered_textures_are_stacked(tmp_path):
    layers = [texture(RED, render_mode="layered"), texture((0, 255, 0, 128), render_mode="layered")]
    assert colours(open_model(tmp_path, model_format="bedrock", textures=layers)) == [(127, 128, 0, 255)]


@pytest.mark.parametrize(
    "written",
    [{"relative_path": "../textures/Skin.png"}, {"path": "C:\\Users\\me\\skin.png"}, {"name": "skin"}],
)
def test_a_texture_is_found_near_the_model(tmp_path, written):
    files = {"models/a.bbmodel": document(textures=[written]), "textures/skin.png": image(GREEN)}
    write_files(tmp_path, {"pack.zip": zipped(files)} | {f"mod/{name}": it for name, it in files.items()})
    for opened in ("mod/models/a.bbmodel", "mod", "pack.zip"):
        assert colours(open_project(tmp_path / opened)) == [GREEN]


def test_a_path_never_leads_far_from_the_model(tmp_path):
    far = write_files(tmp_path, {"private/photo.png": image(GREEN)}) / "private/photo.png"
    for written in ({"path": str(far)}, {"relative_path": "../../../private/photo.png"}):
        assert codes(open_model(tmp_path / "a/b/c", textures=[written])) == ["absent-texture"]


def test_another_texture_can_be_chosen_or_opened_with_it(tmp_path):
    write_files(tmp_path, {"other.png": image(GREEN), "skin.png": image(GREEN)})
    assert colours(open_model(tmp_path), texture=tmp_path / "other.png") == [GREEN]
    assert colours(open_project([tmp_path / "model.bbmodel", tmp_path / "other.png"])) == [GREEN]
    assert colours(open_project([tmp_path / "model.bbmodel", tmp_path / "skin.png"])) == [RED]


def test_in_a_pack_it_goes_by_its_path(tmp_path):
    write_files(write_pack(tmp_path), {"sources/a.bbmodel": document()})
    assert open_project(tmp_path).subject("sources/a.bbmodel").kind == "model"


@pytest.mark.parametrize(("content", "reason"), [("\n<!DOCTYPE html>", "web page"), ("[1]", "no elements")])
def test_a_file_that_is_no_project_is_refused_by_name(tmp_path, content, reason):
    project = open_project(
        write_files(tmp_path, {"page.bbmodel": content, "sound.bbmodel": document()}) / "page.bbmodel"
    )
    (problem,) = project.check()
    assert not project.subjects
    assert "page.bbmodel" in problem.message
    assert reason in problem.message
