"""A leg of two bones, each 4 long, that follows a null object."""

import numpy as np
import pytest
from bbmodels import animation, codes, cube, element, group, key, open_model, uuid
from pytest import approx

THIGH, SHIN, FOOT = 1, 2, 3


def leg(folder, move, **fields):
    goal = element("goal", "null_object", **{"position": [0, 0, 0], "ik_target": uuid("foot")} | fields)
    thigh = group("thigh", group("shin", group("foot", "box"), origin=[0, 4, 0]), origin=[0, 8, 0])
    return open_model(
        folder,
        version="5.0",
        elements=[cube(), goal],
        outliner=[group("body", thigh, "goal")],
        animations=[animation(key(0, move, channel="position"), bone="goal")],
    )


def matrices(project):
    return project.preview(animation="main").frame(0).matrices


def test_the_foot_comes_within_a_unit_of_the_goal(tmp_path):
    posed = matrices(leg(tmp_path, (0, 3, 3)))
    assert np.linalg.norm(posed[FOOT, :3, 3] - (0, 3, 3)) <= 1
    assert posed[THIGH, :3, 3] == approx([0, 8, 0])


def test_the_leg_points_at_a_goal_out_of_reach(tmp_path):
    assert matrices(leg(tmp_path, (50, 8, 0)))[FOOT, :3, 3] == approx([8, 8, 0], abs=0.01)


def test_the_chain_starts_at_its_source_and_a_locked_target_stays_level(tmp_path):
    posed = matrices(leg(tmp_path, (9, 4, 0), ik_source=uuid("shin"), lock_ik_target_rotation=True))
    assert posed[SHIN, :3, 3] == approx([0, 4, 0])
    assert posed[FOOT, :3, 3] == approx([4, 4, 0])
    assert posed[FOOT, :3, :3] == approx(np.identity(3))


@pytest.mark.parametrize("move", [(0, 8, 0), (0, 4, 0), (0, 99, 0)])
def test_a_goal_on_a_joint_or_straight_behind_stays_finite(tmp_path, move):
    assert np.isfinite(matrices(leg(tmp_path, move))).all()


@pytest.mark.parametrize("fields", [{"ik_target": "gone"}, {"ik_source": uuid("foot")}])
def test_a_chain_that_leads_nowhere_is_named(tmp_path, fields):
    assert codes(leg(tmp_path, (0, 0, 0), **fields)) == ["broken-ik"]
