"""One rule a picture: a cube of one colour from the front, unshaded, whose middle pixel is read."""

import io

import pytest
from packs import bone, cube, geometry_json, image, write_pack
from PIL import Image

FRONT = {"size": "16x16", "extent": 16, "target": "0,0,0", "yaw": 0, "pitch": 0, "samples": 1}
BLOCK = cube((-4, -4, -4), (8, 8, 8))
FAR_SIDE = cube((-4, -4, -4), (8, 8, 8), uv={"south": {"uv": [0, 0], "uv_size": [8, 8]}})
"""Seen from the inside."""
NOTHING = (0, 0, 0, 0)
GREY, RED, GREEN, BLUE = (200, 200, 200), (255, 0, 0), (0, 255, 0), (0, 0, 255)
HALF_RED = {"r": 0.5, "g": 0, "b": 0, "a": 1}


def layer(material, *texels, cubes=(BLOCK,), **fields):
    """One pass. Each of `texels` fills a sampler slot: a colour, or an image's bytes."""
    return material, texels, cubes, fields


def like(*colour):
    return pytest.approx([*colour, 255][:4], abs=2)


def halves(left, right):
    texture = Image.new("RGB", (64, 64), left)
    texture.paste(right, (32, 0, 64, 64))
    texture.save(content := io.BytesIO(), "PNG")
    return content.getvalue()


@pytest.fixture
def pixel(render, tmp_path):
    def pixel(*layers, pins=(), custom=None, **options):
        entity = {"materials": {}, "textures": {}, "geometry": {}, "render_controllers": []}
        files, controllers = {"materials/entity.material": custom and {"materials": custom}}, {}
        for n, (material, texels, cubes, fields) in enumerate(layers):
            entity["materials"][f"m{n}"], entity["geometry"][f"g{n}"] = material, f"geometry.g{n}"
            entity["render_controllers"].append(f"controller.render.p{n}")
            files[f"models/g{n}.json"] = geometry_json([bone("body", cubes=cubes)], f"geometry.g{n}")
            for slot, texel in enumerate(texels):
                entity["textures"][f"t{n}{slot}"] = f"textures/t{n}{slot}"
                files[f"textures/t{n}{slot}.png"] = texel if isinstance(texel, bytes) else image(texel)
            controllers[f"controller.render.p{n}"] = fields | {
                "geometry": f"Geometry.g{n}",
                "materials": [{"*": f"Material.m{n}"}],
                "textures": [f"Texture.t{n}{slot}" for slot in range(len(texels))],
            }
        files["render_controllers/passes.json"] = {"render_controllers": controllers}
        pack = write_pack(tmp_path, entity=entity, files=files)
        arguments = [word for pin in pins for word in ("--set", pin)]
        return render(pack, "--ortho", *arguments, lighting="flat", **FRONT | options)[8, 8].tolist()

    return pixel


@pytest.mark.parametrize(
    ("material", "texels", "expected"),
    [
        ("entity", [(*GREY, 0)], GREY),
        ("entity_alphatest", [(*GREY, 127)], NOTHING),
        ("entity_alphatest", [(*GREY, 128)], GREY),
        ("entity_alphatest", [GREY, RED], GREY),
        ("entity_emissive_alpha", [NOTHING], NOTHING),
        ("entity_emissive_alpha", [(*GREY, 0)], GREY),
        ("spider_invisible", [(*GREY, 255)], NOTHING),
        ("spider_invisible", [(*GREY, 0)], NOTHING),
        ("spider_invisible", [(*GREY, 3)], GREY),
        ("entity_alphablend", [(*GREY, 102)], (*GREY, 102)),
        ("entity_multitexture", [RED, (*GREEN, 102), (*BLUE, 0)], (153, 102, 0)),
        ("entity_multitexture", [RED, GREEN, (*BLUE, 102)], (0, 153, 102)),
        ("entity_multitexture_masked", [RED, (*GREEN, 100)], RED),
        ("entity_multitexture_masked", [RED, GREEN], GREEN),
        ("entity_multitexture_masked", [RED, NOTHING], NOTHING),
        ("horse", [(*RED, 100), NOTHING, NOTHING], NOTHING),
        ("horse", [(*RED, 0), GREEN, NOTHING], GREEN),
        ("tropicalfish", [NOTHING, NOTHING], NOTHING),
        ("entity_beam_additive", [RED], (255, 255, 255)),
        ("entity_alphatest.skinning", [(*GREY, 100)], NOTHING),
        ("no_such_material", [(*GREY, 100)], NOTHING),
        ("no_such_material", [(*GREY, 200)], GREY),
    ],
)
def test_texel_rules(pixel, material, texels, expected):
    assert pixel(layer(material, *texels)) == like(*expected)


@pytest.mark.parametrize(
    ("material", "texels", "expected"),
    [
        ("entity_alphatest", [GREY], GREY),
        ("entity_change_color", [GREY], (100, 0, 0)),
        ("entity_change_color", [(*GREY, 0)], GREY),
        ("entity_alphatest_change_color", [(*GREY, 0)], NOTHING),
        ("entity_alphatest_change_color", [(*GREY, 1)], GREY),
        ("horse", [GREEN, NOTHING, GREY], (100, 0, 0)),
        ("horse", [GREEN, NOTHING, (*GREY, 1)], GREY),
        ("horse", [GREEN, NOTHING, NOTHING], GREEN),
    ],
)
def test_colour_tints_only_through_a_mask(pixel, material, texels, expected):
    assert pixel(layer(material, *texels, color=HALF_RED)) == like(*expected)


@pytest.mark.parametrize(("pattern", "expected"), [(NOTHING, (200, 0, 0)), (GREY, (0, 0, 200))])
def test_two_dyes(pixel, pattern, expected):
    pins = ["c.dye=#ff0000", "c.second_dye=#0000ff"]
    assert pixel(layer("tropicalfish", GREY, pattern), pins=pins) == like(*expected)


@pytest.mark.parametrize(
    ("material", "expected"),
    [
        ("entity", NOTHING),
        ("entity_alphablend", NOTHING),
        ("entity_emissive_alpha_one_sided", NOTHING),
        ("entity_nocull", GREY),
        ("entity_alphatest", GREY),
        ("inside_out", GREY),
    ],
)
def test_culling(pixel, material, expected):
    custom = {"inside_out:entity": {"+states": ["InvertCulling"]}}
    assert pixel(layer(material, GREY, cubes=[FAR_SIDE]), custom=custom) == like(*expected)


@pytest.mark.parametrize(
    ("drawn", "level"),
    [
        (layer("entity", GREY), 24),
        (layer("entity_emissive", GREY), 24),
        (layer("entity_emissive", (*GREY, 0)), 200),
        (layer("entity_emissive_alpha", (*GREY, 128)), 112),
        (layer("entity", GREY, ignore_lighting=True), 200),
        (layer("entity", GREY, light_color_multiplier=2), 48),
    ],
)
def test_what_glows_at_night(pixel, drawn, level):
    assert pixel(drawn, light=0) == like(level, level, level)


def test_blended_passes_come_last(pixel):
    core = layer("entity", RED, cubes=[cube((-2, -2, -2), (4, 4, 4))])
    assert pixel(layer("entity_alphablend", (*BLUE, 102)), core) == like(153, 0, 102)


def test_colour_alpha_fades_a_blended_pass_over_the_same_faces(pixel):
    faded = layer("entity_alphablend", BLUE, color={"a": 0.4})
    assert pixel(layer("entity", RED), faded) == like(153, 0, 102)


def test_additive_adds_and_ignores_the_overlay(pixel):
    aura = layer("charged_creeper", (0, 50, 0), overlay_color=dict.fromkeys("rgba", 1))
    assert pixel(layer("entity", RED), aura) == like(255, 50, 0)


def test_glint_adds_the_second_slot(pixel):
    red, green, blue, _ = pixel(layer("entity_alphatest_glint", (0, 0, 0), GREY))
    assert blue > red > green > 0


@pytest.mark.parametrize(("mask", "expected"), [(GREY, RED), (NOTHING, NOTHING)])
def test_a_depth_mask_decides_where_the_next_pass_shows(pixel, mask, expected):
    passes = layer("entity_dissolve_layer0.skinning", mask), layer("entity_dissolve_layer1.skinning", RED)
    assert pixel(*passes) == like(*expected)


@pytest.mark.parametrize(
    ("fields", "pins", "expected"),
    [
        ({"overlay_color": {"b": 1, "a": 0.5}}, [], (0, 0, 128)),
        ({"overlay_color": {"b": 1, "a": 0.5}}, ["q.hurt_time=5"], (64, 0, 0)),
        ({"is_hurt_color": {"r": 0, "g": 1, "a": "this * 2"}}, ["q.hurt_time=5"], (0, 128, 0)),
        ({"is_hurt_color": {"a": 0}}, ["q.hurt_time=5"], (0, 0, 0)),
        ({}, ["q.is_on_fire=1"], (71, 27, 0)),
        ({"on_fire_color": {"r": 0, "g": 0, "b": 1, "a": 1}}, ["q.is_on_fire=1"], BLUE),
    ],
)
def test_overlays(pixel, fields, pins, expected):
    assert pixel(layer("entity", (0, 0, 0), **fields), pins=pins) == like(*expected)


@pytest.mark.parametrize(
    ("material", "offset", "scale", "expected"),
    [
        ("entity_alphatest", 0.5, 1, RED),
        ("player_animated", 0.5, 1, GREEN),
        ("player_animated", 0, 4, GREEN),
        ("player_animated", 1, 1, GREEN),
        ("entity_beam", 1, 1, RED),
    ],
)
def test_uv_anim_needs_its_define_and_repeats_only_when_asked(pixel, material, offset, scale, expected):
    motion = {"offset": [offset, 0], "scale": [scale, 1]}
    assert pixel(layer(material, halves(RED, GREEN), uv_anim=motion)) == like(*expected)


def test_only_emissive_means_nothing_without_emissive(pixel):
    custom = {"mine:entity_alphatest": {"+defines": ["USE_ONLY_EMISSIVE"]}}
    assert pixel(layer("mine", GREY), custom=custom) == like(*GREY)
