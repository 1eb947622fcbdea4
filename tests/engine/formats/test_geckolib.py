"""GeckoLib's animation files, and how a mod's files are paired."""

import pytest
from packs import channel, geometry_json, image, manifest_json, write_files

from bonescope.engine import MolangError, evaluate, open_project
from bonescope.engine.model.action import Command
from bonescope.engine.model.clip import Loop

MARKED = {"format_version": "1.8.0", "geckolib_format_version": 2}


def clip(rotation, **fields):
    return {"bones": {"arm": {"rotation": rotation}}, **fields}


def turned_by(degrees):
    return MARKED | {"animations": {"idle": clip({"vector": [degrees, 0, 0]})}}


def angle(preview, time=0):
    return channel(preview.frame(time), "arm")[0]


@pytest.fixture
def opened(tmp_path):
    def open_with(rotation, header=MARKED, files=None, **fields):
        animations = header | {"animations": {"idle": clip(rotation, **fields)}}
        own = {"models/mob.geo.json": geometry_json(), "animations/mob.animation.json": animations}
        project = open_project(write_files(tmp_path, own | (files or {})))
        return project, project.preview(animation="idle")

    return open_with


def eased(name, *arguments):
    last = {"vector": [100, 0, 0], "easing": name, "easingArgs": list(arguments)}
    return {"0": {"vector": [0, 0, 0], "easing": "easeInBounce"}, "1": last}


@pytest.mark.parametrize(
    ("name", "arguments", "time", "wanted"),
    [
        ("linear", [], 0.25, 25),
        ("easeInQuad", [], 0.5, 25),
        ("easeOutCubic", [], 0.5, 87.5),
        ("easeInOutQuart", [], 0.25, 3.125),
        ("EASEINQUINT", [], 0.5, 3.125),
        ("easeInSine", [], 2 / 3, 50),
        ("easeInExpo", [], 0.8, 25),
        ("easeInCirc", [], 0.6, 20),
        ("easeInBack", [], 0.5, -8.76975),
        ("easeInBack", [0], 0.5, 12.5),
        ("easeOutBack", [2], 0.5, 130.0395),
        ("easeInElastic", [], 0.5, 100),
        ("easeInElastic", [2], 0.5, 135.3553),
        ("easeInBounce", [], 6 / 11, 50),
        ("easeInBounce", [0.2], 9 / 11, 96),
        ("step", [], 0.49, 0),
        ("step", [], 0.99, 50),
        ("step", [4], 0.8, 75),
    ],
)
def test_an_easing_shapes_the_way_to_its_own_key(opened, name, arguments, time, wanted):
    project, preview = opened(eased(name, *arguments))
    assert angle(preview, time) == pytest.approx(wanted, abs=0.01)
    assert project.check() == []


@pytest.mark.parametrize(
    ("keys", "mentions", "wanted"), [(eased("easeInQaud"), "easeInQuad", 40), (eased("step", 1), "from 2", 0)]
)
def test_a_wrong_easing_is_named_and_plays(opened, keys, mentions, wanted):
    project, preview = opened(keys)
    assert angle(preview, 0.4) == pytest.approx(wanted)
    assert [mentions in it.message for it in project.check()] == [True]


def test_pre_and_post_may_be_vectors(opened):
    jump = {"pre": {"vector": [10, 0, 0]}, "post": {"vector": ["30", 0, 0]}}
    _, preview = opened({"0": [0, 0, 0], "1": jump, "2": {"vector": [50, 0, 0]}}, header={})
    assert [angle(preview, 0.5), angle(preview, 1.5)] == pytest.approx([5, 40])


@pytest.mark.parametrize(
    ("name", "loop"),
    [("loop", Loop.LOOP), ("play_once", Loop.ONCE), ("hold_on_last_frame", Loop.HOLD), ("own", Loop.ONCE)],
)
def test_loop_names(opened, name, loop):
    project, preview = opened([1, 0, 0], loop=name)
    assert (preview.clip.loop, project.check()) == (loop, [])


def test_names_from_other_mods_are_inputs(opened):
    project, preview = opened(["ysm.head_yaw + ctrl.hold('hand', 2) + time + ysm.now()", 0, 0], header={})
    for name, value in {"ysm.head_yaw": 1, "ctrl.hold('hand',2)": 2, "TIME": 4, "ysm.now": 8}.items():
        preview.set(name, value)
    assert (angle(preview), project.check()) == (15, [])
    with pytest.raises(MolangError):
        evaluate("ysm.head_yaw")


@pytest.mark.parametrize(("text", "wanted"), [("v.a = 3", 3), ("v.a = 3; v.a * 2", 6), ("v.a.b ?? 7", 7)])
def test_a_mods_molang_is_lenient(opened, text, wanted):
    _, preview = opened([text, 0, 0], header={}, files={"ysm.json": {}})
    assert angle(preview) == wanted


def test_a_bedrock_pack_stays_strict(opened):
    project, _ = opened({"vector": ["ysm.x", 0, 0]}, loop="loop", files={"manifest.json": manifest_json()})
    assert {"geckolib-keys-in-pack", "bad-molang", "wrong-value"} <= {it.code for it in project.check()}


def test_instructions_are_logged_and_scripts_run(opened):
    project, preview = opened(
        ["v.a", 0, 0],
        timeline={"0": ["swing the axe!", "v.a = 5"]},
        particle_effects={"0": {"effect": "dust", "pre_effect_script": "any words"}},
        animation_length=1,
    )
    assert angle(preview, 0.1) == 5
    assert [it.action.text for it in preview.clip.cues if isinstance(it.action, Command)] == [
        "swing the axe!"
    ]
    assert [it for it in project.check() if it.severity == "error"] == []


def texture_of(preview):
    return preview.frame(0).to_dict()["passes"][0]["textures"][0]


@pytest.mark.parametrize("lone", [False, True])
@pytest.mark.parametrize(
    ("models", "clips"), [("geo", "animations"), ("geckolib/models", "geckolib/animations")]
)
def test_a_mods_folders_mirror_each_other(tmp_path, models, clips, lone):
    files = {}
    for degrees, name in enumerate(["entity/ant", "entity/bat", "item/a/b/bat"]):
        files[f"assets/mod/{models}/{name}.geo.json"] = geometry_json(identifier=f"geometry.n{degrees}")
        files[f"assets/mod/{clips}/{name}.animation.json"] = turned_by(degrees)
        files[f"assets/mod/textures/{name}.png"] = image()
    write_files(tmp_path, files)
    path = tmp_path / f"assets/mod/{models}/item/a/b/bat.geo.json" if lone else tmp_path
    preview = open_project(path).preview("geometry.n2", animation="idle")
    assert texture_of(preview).endswith("textures/item/a/b/bat")
    assert angle(preview) == 2


def test_a_variant_stands_for_a_texture_of_the_models_name(opened):
    _, preview = opened([0, 0, 0], files={f"textures/mob_{it}.png": image() for it in ("e", "brown")})
    assert texture_of(preview) == "textures/mob_brown"


def test_a_paired_texture_is_animated_by_its_mcmeta(opened):
    files = {"textures/mob.png": image(size=(64, 128)), "textures/mob.png.mcmeta": {"animation": {}}}
    _, preview = opened([0, 0, 0], files=files)
    assert [preview.frame(time).draws[0].paint.uv_offset[1] for time in (0, 0.05)] == [0, 0.5]


def test_ysm_lists_what_goes_together(tmp_path):
    player = {"model": {"main": "models/main.json"}, "texture": ["textures/a.png", {"uv": "textures/b.png"}]}
    arrow = {"model": "models/shot.json", "texture": "textures/c.png"}
    index = {"properties": {"default_texture": "b"}, "files": {"player": player, "projectiles": [arrow]}}
    files = {f"models/{name}.json": geometry_json(identifier=f"geometry.{name}") for name in ("main", "shot")}
    files |= {f"textures/{name}.png": image() for name in "abc"}
    project = open_project(write_files(tmp_path, files | {"ysm.json": index}))
    assert [texture_of(project.preview(it.id)) for it in project.subjects] == ["textures/b", "textures/c"]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("1 + 2 * 7 % 4", 3),
        ("14 % 8 / 2", 3),
        ("2 * 3 ^ 2", 18),
        ("q.anim_time * 10 % 3", 2),
        ("math.to_deg(math.pi() * q.anim_time)", 90),
        ("1 / math.to_rad(180 / math.pi)", 1),
    ],
)
def test_geckolibs_own_math_plays_and_the_game_refuses_it(opened, text, wanted):
    project, preview = opened({"vector": [text, 0, 0]})
    assert angle(preview, 0.5) == pytest.approx(wanted, abs=1e-4)
    assert "bad-molang" not in {it.code for it in project.check()}
    with pytest.raises(MolangError):
        evaluate(text)


def test_an_easing_among_the_times_is_skipped(opened):
    project, preview = opened({"0": [0, 0, 0], "1": [100, 0, 0], "easing": "easeInQuad", "easingArgs": []})
    assert angle(preview, 0.5) == 50
    assert "bad-key-time" not in {it.code for it in project.check()}
