"""One-click actions, as the keys that they set."""

import pytest
from packs import open_pack, turn, turning

from bonescope.engine.runtime.inputs.actions import actions_for
from bonescope.engine.runtime.inputs.camera import Viewpoint
from bonescope.engine.scene.pins import Key, Pins

SPEED, SNEAKING = "query.ground_speed", "query.is_sneaking"


def offered(*inputs):
    return {action.name: action for action in actions_for(inputs)}


def reading(tmp_path, molang):
    preview = open_pack(tmp_path, clips={"react": turning("arm", molang)}).preview()
    return preview, offered(*preview.inputs.by_name)


def test_only_what_the_entity_reacts_to_is_offered():
    assert list(offered()) == []
    assert list(offered("query.is_baby", "query.has_target")) == ["baby"]
    assert list(offered(SPEED)) == ["idle", "walk", "sprint"]
    assert list(offered("query.head_y_rotation(20)")) == ["idle", "look"]


@pytest.mark.parametrize(
    ("action", "molang", "expected"),
    [
        ("attack", "variable.attack_time", {0.9: 0, 1: 0, 1.15: 0.5, 1.4: 0}),
        ("hurt", "query.hurt_time", {0.9: 0, 1: 10, 1.25: 5, 1.48: 1, 1.5: 0}),
        ("jump", "query.vertical_speed", {0.9: 0, 1: 8.4, 1.3: 0, 1.5: -5.6, 1.7: 0}),
        ("die", "query.is_alive", {0.9: 1, 1: 0, 5: 0}),
    ],
)
def test_an_action_runs_from_its_start(tmp_path, action, molang, expected):
    preview, actions = reading(tmp_path, molang)
    preview.pins = actions[action].performed(Pins(), 1.0)
    assert {time: turn(preview, time) for time in expected} == pytest.approx(expected, abs=1e-3)


def test_a_second_swing_replaces_the_end_of_the_first(tmp_path):
    preview, actions = reading(tmp_path, "variable.attack_time")
    preview.pins = actions["attack"].performed(actions["attack"].performed(Pins(), 1.0), 1.2)
    assert [turn(preview, time) for time in (1.35, 1.6)] == pytest.approx([0.5, 0], abs=1e-3)


def test_a_brief_action_puts_back_the_users_own_value():
    pins = offered("query.hurt_time")["hurt"].performed(Pins().held("query.hurt_time", 3.0), 1.0)
    assert pins["query.hurt_time"][-1] == Key(1.5, 3.0)


def test_one_gait_ends_another_and_idle_ends_all():
    actions, pins = offered(SPEED, SNEAKING), Pins()
    for time, name in enumerate(("sneak", "walk", "idle")):
        pins = actions[name].performed(pins, time)
    assert pins == Pins(
        {SNEAKING: [Key(0, 1), Key(1, None)], SPEED: [Key(0, 1.3), Key(1, 2.5), Key(2, None)]}
    )
    lit = [[name for name, it in actions.items() if it.is_in_force(pins, time)] for time in range(3)]
    assert lit == [["sneak"], ["walk"], ["idle"]]


def test_a_gait_that_is_in_force_gets_no_second_key():
    walk = offered(SPEED)["walk"]
    assert walk.performed(pins := walk.performed(Pins(), 1), 2) == pins


def test_a_switch_done_again_lets_go():
    baby = offered("query.is_baby")["baby"]
    assert not baby.performed(baby.performed(Pins(), 0), 0)


def test_the_head_follows_the_camera_as_far_as_a_neck_turns():
    look = offered("query.target_x_rotation", "query.target_y_rotation")["look"]
    pins = look.performed(Pins(), 0, Viewpoint((0, 0, 0), yaw=170, pitch=20))
    assert [keys[0].value for keys in pins.values()] == [-20, 75]
