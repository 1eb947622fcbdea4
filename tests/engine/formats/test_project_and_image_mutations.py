"""Spoilt Blockbench projects, drawing and behaviour files, images and archives: never an exception."""

import json
import random

import bbmodels as bb
import pytest
from packs import ENTITY, TEXTURE, as_bytes, image, manifest_json, pack_files, turning, write_files, zipped

from bonescope.engine import open_project
from bonescope.engine.project import OpenError

ROUNDS = 40
NUMBERS = [0, -1, 0.5, 1e-30, 9e29, -9e29, 1e308, float("nan"), float("inf")]
TEXTS = ["", " ", "(", "\0", "\ud800", "²", "id-arm", "array.a[0]", "data:,", "math.ln(0)"]
JUNK = [None, True, [], {}, [[]], [{}], [None] * 3, {"": {}}, *NUMBERS, *TEXTS]

MESH = {
    "vertices": {"a": [0, 0, 0], "b": [1, 0, 0], "c": [0, 1, 0]},
    "faces": {"f": {"vertices": ["a", "b", "c"], "uv": {"a": [0, 0]}, "texture": 0}},
}
BEZIER = {"interpolation": "bezier", "bezier_right_time": [0.1] * 3, "bezier_right_value": [1] * 3}
MODEL = bb.document(
    elements=[bb.cube(rotation=[1, 2, 3]), bb.element("m", "mesh", **MESH), bb.element("l", "locator")],
    outliner=[bb.group("arm", "box", "m", bb.group("hand", "l"), origin=[0, 1, 0])],
    textures=[bb.texture(uv_width=16, uv_height=16)],
    animations=[bb.animation(bb.key(0, (0, "v.a", 0), **BEZIER), bb.key(1, (1, 2, 3)), loop="loop")],
    variable_placeholders="v.a = slider('a')",
)
PASS = {
    "arrays": {"textures": {"array.a": ["texture.default"]}},
    "geometry": "geometry.default",
    "textures": ["array.a[q.variant]"],
    "materials": [{"*": "material.default"}],
    "part_visibility": [{"h*": "q.is_baby"}],
    "overlay_color": {"r": 1, "g": 0, "b": 0, "a": 0.5},
    "uv_anim": {"offset": [0, "q.life_time"], "scale": [1, 1]},
}
MATERIAL = {"+defines": ["ALPHA_TEST"], "+states": ["Blending"], "blendSrc": "One"}
PROPERTIES = {"a:b": {"type": "int", "range": [0, 3], "default": 1, "client_sync": True}}
BEHAVIOUR = {
    "description": {"identifier": ENTITY, "properties": PROPERTIES},
    "components": {"minecraft:scale": {"value": 2}, "minecraft:collision_box": {"width": 1, "height": 2}},
}
PACK = pack_files(
    clips={"wave": turning("arm", "q.property('a:b')")},
    entity={"render_controllers": ["controller.render.a"], "materials": {"default": "own"}},
    files={
        "render_controllers/a.json": {"render_controllers": {"controller.render.a": PASS}},
        "materials/entity.material": {"materials": {"own:entity": MATERIAL}},
        "bp/manifest.json": manifest_json(module="data"),
        "bp/entities/a.json": {"minecraft:entity": BEHAVIOUR},
    },
)
DOCUMENTS = ["render_controllers/a.json", "materials/entity.material", "bp/entities/a.json"]


def exercise(path):
    project = open_project(path)
    for subject in project.subjects:
        preview = project.preview(subject.id, subject.kind, next(iter(subject.animations), None))
        json.dumps((frame := preview.frame(0.05)).to_dict(), allow_nan=False)
        assert all(it.pixels.ndim == 3 for draw in frame.draws for it in draw.textures)
    assert all(it.message and it.line >= 1 for it in project.check())
    return project.subjects


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def with_junk(document, dice):
    copy = json.loads(json.dumps(document))
    holder, key = dice.choice(list(slots(copy)))
    holder[key] = dice.choice(JUNK)
    return copy


def damaged(content, dice):
    content = as_bytes(content)
    at = dice.choice([dice.randrange(len(content)), dice.randrange(24), len(content) - dice.randint(1, 200)])
    return content[:at] + dice.randbytes(2) + (content[at + 2 :] if dice.random() < 0.8 else b"")


@pytest.mark.parametrize("mutate", [with_junk, damaged])
def test_a_blockbench_project(tmp_path, mutate):
    assert len(exercise(write_files(tmp_path, {"a.bbmodel": MODEL}))) == 1
    for seed in range(3 * ROUNDS):
        exercise(write_files(tmp_path, {"a.bbmodel": mutate(MODEL, random.Random(seed))}))


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_file_of_a_pack(tmp_path, name):
    write_files(tmp_path, PACK)
    for seed in range(ROUNDS):
        assert exercise(write_files(tmp_path, {name: with_junk(PACK[name], random.Random(seed))}))


@pytest.mark.parametrize("kind", ["PNG", "TGA", "JPEG"])
def test_an_image(tmp_path, kind):
    write_files(tmp_path, PACK)
    for seed in range(ROUNDS // 2):
        spoilt = damaged(image(size=(16, 16), format=kind), random.Random(seed))
        assert exercise(write_files(tmp_path, {f"{TEXTURE}.png": spoilt}))


def test_an_archive(tmp_path):
    whole, path = zipped({"inner.mcpack": zipped(PACK)} | PACK), tmp_path / "a.mcaddon"
    for seed in range(2 * ROUNDS):
        path.write_bytes(damaged(whole, random.Random(seed)))
        try:
            exercise(path)
        except OpenError as error:
            assert str(path) in str(error)
