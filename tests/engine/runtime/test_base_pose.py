"""What a clip that plays alone keeps of its entity. Each clip turns the arm by its own power of two."""

import json
from dataclasses import replace

import pytest
from commands import bonescope
from packs import clip_id, open_pack, turn, turning, write_pack

from bonescope.engine.runtime import pass_seconds
from bonescope.engine.scenario import parse_scenario, revised_content

CLIPS = {
    "lone": turning("arm", {0: 1, 2: 1}, loop=True),
    "setup": turning("arm", 2, loop=True),
    "other": turning("arm", 4, loop=True),
    "third": turning("arm", 8, loop=True),
}


def kept(folder, animate, clips=None, controllers=None, scripts=None, name="lone"):
    scripts = {"animate": animate, **(scripts or {})}
    project = open_pack(folder, clips=CLIPS | (clips or {}), controllers=controllers, scripts=scripts)
    return project.preview(animation=name, base_pose=True)


def test_it_is_only_there_when_it_is_asked_for(tmp_path):
    project = open_pack(tmp_path, clips=CLIPS, scripts={"animate": ["setup", "lone"]})
    plain, based = (project.preview(animation="lone", base_pose=it) for it in (False, True))
    assert (turn(plain, 0.5), turn(based, 0.5)) == (1, 3)
    assert (based.clip.id, pass_seconds(based)) == (clip_id("lone"), 2)
    based.spec = based.spec.changed(base_pose=False)
    assert turn(based, 0.5) == 1


@pytest.mark.parametrize(
    ("animate", "angle"),
    [
        (["setup"], 3),
        ([{"setup": "!q.is_baby"}, {"other": "q.is_baby"}, "lone"], 3),
        ([{"setup": "!q.is_sitting"}, "other", {"lone": "q.is_sitting"}], 5),
        ([{"setup": "!q.is_baby"}, {"lone": "q.is_sitting && ! q.is_baby"}], 3),
        ([{"setup": "q.modified_move_speed < 0.1"}, "lone"], 1),
    ],
    ids=["unplayed", "conditions stay", "a rival", "a shared condition", "only while standing"],
)
def test_the_entitys_own_list_gives_it(tmp_path, animate, angle):
    assert turn(kept(tmp_path, animate), 0.5) == angle


def test_a_controller_gives_the_clips_state_or_what_all_its_states_play(tmp_path):
    controllers = {
        "gait": {"states": {"default": {"animations": ["other"]}, "walk": {"animations": ["setup", "lone"]}}},
        "mood": {
            "states": {
                "default": {"animations": ["other", {"third": "0.5"}]},
                "sad": {"animations": ["third"]},
            }
        },
    }
    preview = kept(tmp_path, ["gait", {"mood": "q.is_alive * 4"}], controllers=controllers)
    assert (turn(preview, 0.5), preview.frame(0.5).states) == (1 + 2 + 8 * 2, {})
    assert turn(kept(tmp_path / "2", ["gait", "third"], controllers=controllers, name="gait"), 0.5) == 4 + 8


def test_molang_is_held_at_its_start_and_keyed_motion_is_left_out(tmp_path):
    clips = {
        "setup": turning("arm", "2 * math.cos(q.life_time * 90) + v.sway + q.is_baby * 64", loop=True),
        "other": turning("arm", {0: 4, 1: 8}, loop=True),
        "third": turning("arm", 8, animation_length=5),
    }
    scripts = {"pre_animation": ["v.age = q.life_time;", "v.sway = 16 + v.age;"]}
    preview = kept(tmp_path, ["setup", "other", "third"], clips, scripts=scripts)
    assert [turn(preview, it) for it in (0.0, 1.0)] == [19, 19]
    preview.set("query.is_baby", 1)
    assert turn(preview, 1.0) == 83


def test_a_scenario_keeps_it_and_the_command_line_can_change_it(tmp_path):
    write_pack(tmp_path / "rp", clips=CLIPS, scripts={"animate": ["setup"]})
    old = json.dumps({"version": 1, "packs": ["rp"], "animation": "lone"}).encode()
    before = parse_scenario(old, file := tmp_path / "a.bonescope")
    after = replace(before, spec=before.spec.changed(base_pose=True))

    def posed(content, *options):
        file.write_bytes(content)
        return json.loads(bonescope("pose", file, "--json", *options).stdout)["bones"]["arm"]["rotation"][0]

    new = revised_content(old, before, after, tmp_path)
    assert [posed(old), posed(old, "--base-pose"), posed(new), posed(new, "--no-base-pose")] == [1, 3, 3, 1]
