import pytest

from bonescope.engine.diagnostics import nearest


@pytest.mark.parametrize(
    ("written", "names", "meant"),
    [
        ("amr", ["body", "arm"], "arm"),
        ("hed", ["head"], "head"),
        ("test:mop", ["test:mob"], "test:mob"),
        ("math.sinn", ["math.sign", "math.sin"], "math.sin"),
        ("arm_left", ["rightArm", "leftArm"], "leftArm"),
        ("Loop", ["loop"], "loop"),
        ("animaton.mob.walk", ["animation.mob.walk"], "animation.mob.walk"),
        ("animation.polarbear.move", ["animation.polar_bear.move"], "animation.polar_bear.move"),
        ("\uff41\uff52\uff4d", ["body", "arm"], "arm"),
        ("test\uff1amob", ["test:mob"], "test:mob"),
        (" arm\xa0", ["body", "arm"], "arm"),
        ("bat", ["cat"], None),
        ("geometry.boat", ["geometry.bat", "geometry.goat"], None),
        ("leg4", ["leg3"], None),
        ("left_arm", ["right_arm", "left_leg"], None),
        ("animation.fox.baby_transform", ["animation.cow.baby_transform"], None),
        ("controller.render.villager_biome", ["controller.render.villager_base"], None),
        ("a", ["b", "a"], None),
    ],
)
def test_a_slip_is_recognised_and_another_word_is_not_guessed(written, names, meant):
    assert nearest(written, names) == meant
