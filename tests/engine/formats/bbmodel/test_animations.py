"""A project's keys, effects, controllers and placeholders."""

import pytest
from bbmodels import animation, codes, document, group, key, open_model, uuid
from packs import channel, clips_json, line_of, turn, turning, write_files
from pytest import approx

from bonescope.engine import open_project
from bonescope.engine.model.action import Command, Particle, Sound


def playing(folder, *keys, **parts):
    return open_model(folder, animations=[animation(*keys)], **parts).preview(animation="main")


@pytest.fixture(params=["numbers", "molang"])
def x(request):
    """A value on X, spelt for each of the two samplers."""
    return lambda value: (f"{value}\n" if request.param == "numbers" else f"{value} + q.is_baby", 0, "")


@pytest.mark.parametrize(
    ("version", "rotation", "position"), [("4.10", [1, 2, 3], [1, 2, 3]), ("5.0", [-1, -2, 3], [-1, 2, 3])]
)
@pytest.mark.parametrize("first", [1, "q.is_baby > 0 ? 5 : 1"])
def test_signs_of_each_version(tmp_path, version, rotation, position, first):
    keys = (key(0, (first, 2, 3), channel=name) for name in ("rotation", "position", "scale"))
    preview = playing(tmp_path, *keys, version=version)
    shown = [channel(preview.frame(0), "arm", name) for name in ("rotation", "position", "scale")]
    assert shown == [rotation, position, [1, 2, 3]]
    assert preview.clip.tracks[0].motion.pre[0][1] == 2


def test_a_step_holds_until_the_next_key(tmp_path, x):
    keys = key(1, x(50), interpolation="catmullrom"), key(0, x(10), interpolation="step")
    preview = playing(tmp_path, *keys)
    assert [turn(preview, time) for time in (0.5, 0.99, 1)] == [10, 10, 50]


def test_two_data_points_are_a_jump(tmp_path, x):
    preview = playing(tmp_path, key(0, x(0)), key(1, x(10), x(30)), key(2, x(50)))
    assert [turn(preview, time) for time in (0.5, 1, 1.5)] == approx([5, 10, 40])


@pytest.mark.parametrize(("version", "sign"), [("4.10", 1), ("5.0", -1)])
def test_bezier_is_solved_for_its_time(tmp_path, x, version, sign):
    """Halfway along, time is 3/8 * 1 + 3/8 * 1 + 1/8, and the value 3/8 * 16 + 3/8 * 8 + 1/8 * 8."""
    first = key(0, x(0), interpolation="bezier", bezier_right_time=[5] * 3, bezier_right_value=[16, 0, 0])
    preview = playing(tmp_path, first, key(1, x(8), bezier_left_time=[0] * 3), version=version)
    assert turn(preview, 0.875) == approx(10 * sign, abs=0.001)


def test_keys_of_version_3_have_no_data_points(tmp_path):
    old = {"name": "main", "bones": {uuid("arm"): [{"channel": "rotation", "time": 0, "x": 7}]}}
    assert turn(open_model(tmp_path, version="3.2", animations=[old]).preview(animation="main"), 0) == 7


@pytest.mark.parametrize("junk", ["1..5)", "oops", "NaN", [1], 1e99])
def test_an_unreadable_value_is_0_with_a_warning(tmp_path, junk):
    project = open_model(tmp_path, animations=[animation(key(0.5, (junk, 4, 0))), {"name": "empty"}])
    assert channel(project.preview(animation="main").frame(1), "arm") == [0, 4, 0]
    (problem,) = project.check()
    assert problem.severity == "warning"
    assert "in main, the rotation of arm at 0.5 s" in problem.message
    assert problem.line == line_of(tmp_path / "model.bbmodel", '"x"')
    assert turn(project.preview(animation="empty"), 1) == 0


@pytest.mark.parametrize(("written", "shown"), [("arm", "arm (2)"), ("Arm", "Arm")])
def test_groups_of_one_name_are_told_apart_by_uuid(tmp_path, written, shown):
    outliner = [group("arm", "box", uuid="first"), group(written, uuid=uuid("arm"))]
    preview = playing(tmp_path, key(0, (9, 0, 0)), outliner=outliner)
    assert (turn(preview, 0), turn(preview, 0, shown)) == (0, 9)


def test_keys_whose_group_is_gone_go_by_name_or_get_a_note(tmp_path):
    animations = [animation(key(0, (9, 0, 0))), animation(key(0, (1, 0, 0)), name="old", bone="tail")]
    project = open_model(tmp_path, outliner=[group("arm", "box", uuid="new")], animations=animations)
    assert turn(project.preview(animation="main"), 0) == 9
    assert codes(project) == ["orphaned-keys"]


def test_global_rotation_ignores_the_parent(tmp_path):
    project = open_model(
        tmp_path,
        outliner=[group("body", group("arm", "box"), rotation=[0, 90, 0])],
        animations=[animation(animator={"rotation_global": True})],
    )
    assert project.preview(animation="main").frame(0).matrices[1].diagonal() == approx([1, 1, 1, 1])


def test_effect_tracks(tmp_path):
    keys = (
        key(0.1, {"effect": "", "file": "C:\\sounds\\door.ogg"}, channel="sound"),
        key(0.2, {"effect": "smoke", "locator": "tip", "script": ""}, channel="particle"),
        key(0.3, {"script": "v.open = 1\nmodels.door:play()"}, channel="timeline"),
    )
    project = open_model(tmp_path, animations=[animation(*keys, bone="effects", animator={"type": "effect"})])
    preview = project.preview(animation="main")
    sound, particle, _, foreign = (cue.action for cue in preview.clip.cues)
    assert [type(it) for it in (sound, particle, foreign)] == [Sound, Particle, Command]
    assert (sound.effect, particle.locator, foreign.text) == ("door", "tip", "models.door:play()")
    assert preview.frame(0.5).values["variable.open"] == 1


def test_its_own_controllers_play(tmp_path):
    states = [
        {"uuid": "b", "name": "waving", "animations": [{"animation": uuid("main"), "blend_value": "0.5"}]},
        {"uuid": "a", "name": "idle", "transitions": [{"target": "b", "condition": "q.is_moving"}]},
    ]
    controllers = [{"name": "moves", "initial_state": "a", "states": states}]
    project = open_model(
        tmp_path, animations=[animation(key(0, (8, 0, 0)))], animation_controllers=controllers
    )
    assert project.subject().animations == ("main", "moves")
    preview = project.preview(animation="moves")
    preview.set("query.is_moving", 1, at=1)
    assert [preview.frame(time).states["moves"] for time in (0.5, 1.5)] == ["idle", "waving"]
    assert turn(preview, 1.5) == 4


def test_placeholders_and_buttons_are_its_starting_inputs(tmp_path):
    preview = playing(
        tmp_path,
        key(0, ("v.a", "v.b", "degrees")),
        variable_placeholders="v.a = 3\nv.b = slider('b')\ndegrees=180",
        variable_placeholder_buttons=[{"type": "slider", "id": "b", "value": 7}],
    )
    assert channel(preview.frame(0), "arm") == [3, 7, 180]
    preview.set("v.a", 5)
    assert turn(preview, 0) == 5


def test_each_project_keeps_its_own_animation_of_a_name(tmp_path):
    files = {f"{n}.bbmodel": document(animations=[animation(key(0, (n, 0, 0)))]) for n in (1, 2)}
    project = open_project(write_files(tmp_path, files))
    assert [turn(project.preview(name, animation="main"), 0) for name in files] == [1, 2]


def test_a_bedrock_animation_plays_by_bone_name(tmp_path):
    files = {"model.bbmodel": document("5.0"), "wave.json": clips_json({"wave": turning("ARM", 30)})}
    project = open_project([write_files(tmp_path, files) / name for name in files])
    (name,) = project.subject().animations
    assert turn(project.preview(animation=name), 0) == 30


def test_easings_of_the_geckolib_plug_in(tmp_path, x):
    preview = playing(tmp_path, key(0, x(0)), key(1, x(8), easing="easeInQuad", easingArgs=[]))
    assert turn(preview, 0.5) == approx(2)
