import copy
import json

import pytest
from packs import (
    BONES,
    CLIPS_FILE,
    ENTITY,
    TEXTURE_FILE,
    clip_id,
    controller_id,
    image,
    open_pack,
    pack_files,
    turning,
)

from bonescope.engine.comparison import differences

CLIPS = {
    "rest": turning("head", "math.sin(q.anim_time * 90) * 5", loop=True),
    "wave": turning("arm", {0: 0, 0.37: 40, 1: 0}, loop=True),
}
STATES = {
    "default": {"animations": ["rest"], "transitions": [{"waving": "q.ground_speed > 3.5"}]},
    "waving": {"animations": ["wave"], "transitions": [{"default": "q.ground_speed <= 3.5"}]},
}
PACK = {"clips": CLIPS, "controllers": {"main": {"states": STATES}}}


def compared(tmp_path, **changed):
    found = differences(open_pack(tmp_path / "old", **PACK), open_pack(tmp_path / "new", **PACK | changed))
    return {identifier: change for _, identifier, change in found}


def test_another_spelling_of_the_same_motion_is_no_difference(tmp_path):
    respelt = {
        "wave": turning("ARM", {"1.0": 0, "0.370": "40", "0.185": 20, "0": 0}, loop=True),
        "rest": turning("head", "5 * Math.Sin( 90.0 * query.anim_time )", loop=True),
    }
    squeezed = "// tidied\n" + json.dumps(pack_files(clips=respelt)[CLIPS_FILE])
    assert compared(tmp_path, files={CLIPS_FILE: squeezed, TEXTURE_FILE: image(format="TGA")}) == {}


def test_one_changed_key_names_its_clip_bone_time_and_size_and_the_entity_that_plays_it(tmp_path):
    found = compared(tmp_path, clips=CLIPS | {"wave": turning("arm", {0: 0, 0.37: 52, 1: 0}, loop=True)})
    assert list(found) == [clip_id("wave"), ENTITY]
    change = found[clip_id("wave")]
    assert (change.what, change.where, change.size, change.time) == (
        "rotation",
        "arm",
        pytest.approx(12),
        0.37,
    )
    assert found[ENTITY].pins["query.ground_speed"][0].value > 3.5


def test_a_threshold_that_moved_a_little_is_found_between_its_two_values(tmp_path):
    states = json.loads(json.dumps(STATES).replace("3.5", "3.6"))
    change = compared(tmp_path, controllers={"main": {"states": states}})[controller_id("main")]
    assert change.what == "weight"
    assert 3.5 < change.pins["query.ground_speed"][0].value < 3.6001


@pytest.mark.parametrize(
    ("extra", "what"),
    [
        ({"override_previous_animation": True}, "rotation"),
        ({"loop": False}, "rotation"),
        ({"sound_effects": {"0.5": {"effect": "whoosh"}}}, "event"),
    ],
)
def test_what_a_clip_does_besides_its_keys_counts(tmp_path, extra, what):
    assert compared(tmp_path, clips=CLIPS | {"wave": CLIPS["wave"] | extra})[clip_id("wave")].what == what


def test_a_repainted_texture_and_a_resized_cube_are_named(tmp_path):
    repainted = compared(tmp_path / "paint", files={TEXTURE_FILE: image((1, 2, 3, 255))})[ENTITY]
    assert (repainted.what, repainted.size) == ("texture", 64 * 64)
    bones = copy.deepcopy(BONES)
    bones[1]["cubes"][0]["size"][0] += 1
    assert {it.where for it in compared(tmp_path / "shape", bones=bones).values()} == {"head"}


def test_what_only_one_side_has_is_added_or_removed(tmp_path):
    found = compared(tmp_path, clips={"rest": CLIPS["rest"], "bow": turning("body", 30)})
    assert (found[clip_id("bow")].what, found[clip_id("wave")].what) == ("added", "removed")
