from bonescope.app.panels.viewport.actor_aids import reach_remark
from bonescope.engine import open_project
from bonescope.resources import resource_path


def test_a_target_without_a_box_is_as_far_away_as_the_server_takes_it_to_be():
    preview = open_project(resource_path("demo")).preview()
    preview.add("bonescope:ember_sword", "foe", position=(0, 0, -1.4), role="target")
    frame = preview.frame(0.3)
    assert frame.states["controller.animation.ember.main"] == "attack"
    assert reach_remark(frame, preview.spec) == "Reach 0.80 blocks, target 0.75 away"
