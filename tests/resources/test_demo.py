"""The demo pack is the first thing that a user sees, so it is held to an animator's standards."""

import itertools

import numpy as np
import pytest
from art.paint_demo import PACK, PAINTINGS
from PIL import Image

from bonescope.engine import open_project

MAIN, GAIT, BLINK = (f"controller.animation.ember.{name}" for name in ("main", "gait", "blink"))
SECONDS = {"idle": 6, "walk": 1, "run": 1, "attack": 1, "sit": 4, "death": 2}
DISTANCE_PER_CYCLE = {"walk": 3.5, "run": 7}
UNITS_PER_DISTANCE = 4  # a block is 16 units, and 4 of query.modified_distance_moved
GRAZE = 0.25  # of a texel: splines overshoot a little where a paw lands


@pytest.fixture(scope="module")
def project():
    return open_project([PACK])


def frame_of(project, animation, fraction):
    preview = project.preview(animation=animation)
    if animation in DISTANCE_PER_CYCLE:
        preview.set("query.modified_distance_moved", fraction * DISTANCE_PER_CYCLE[animation])
    return preview.frame(fraction * SECONDS[animation])


def vertices_of(frame):
    return frame.draws[0].vertices()


def test_pack_has_no_problems(project):
    assert project.check() == []
    assert set(SECONDS) <= set(project.subject("bonescope:ember").animations)


@pytest.mark.parametrize("name", PAINTINGS)
def test_pictures_are_what_the_script_paints(name):
    with Image.open(PACK / name) as shipped:
        pixels = np.asarray(shipped)
    assert np.array_equal(pixels, PAINTINGS[name]())
    assert set(np.unique(pixels[..., 3])) <= {0, 255}


def test_no_two_faces_fight_at_rest(project):
    quads = vertices_of(frame_of(project, "attack", 0)).reshape(-1, 4, 3)
    edges = quads[:, [1, 3]] - quads[:, :1]
    edges /= np.linalg.norm(edges, axis=2, keepdims=True)
    normals = np.cross(edges[:, 0], edges[:, 1])
    for a, b in itertools.combinations(range(len(quads)), 2):
        if normals[a] @ normals[b] > 0.9999 and abs((quads[b, 0] - quads[a, 0]) @ normals[a]) < 0.01:
            flat = quads[[a, b]] @ np.vstack([edges[a], edges[b]]).T
            overlap = flat.max(axis=1).min(axis=0) - flat.min(axis=1).max(axis=0)
            assert overlap.min() < 0.01, quads[[a, b]]


@pytest.mark.parametrize(("speed", "gait"), [(0, "idle"), (2, "walk"), (5, "run")])
def test_speed_picks_the_gait(project, speed, gait):
    preview = project.preview()
    preview.set("query.ground_speed", speed)
    states = preview.frame(1).states
    assert (states[MAIN], states[GAIT]) == ("roam", gait)


def test_attacks_sits_dies_and_comes_back(project):
    preview = project.preview()
    for name, usual, start, end in [
        ("query.is_delayed_attacking", 0, 1, 1.2),
        ("query.is_sitting", 0, 3, 4),
        ("query.is_alive", 1, 5, 9),
    ]:
        preview.set(name, 1 - usual, at=start)
        preview.set(name, usual, at=end)
    states = [preview.frame(time).states[MAIN] for time in (0.5, 1.8, 2.5, 3.5, 4.5, 8.5, 9.5)]
    assert states == ["roam", "attack", "roam", "sit", "roam", "death", "roam"]


def test_blinks_at_uneven_intervals(project):
    preview = project.preview()
    closed = np.array([preview.frame(step / 10).states[BLINK] == "closed" for step in range(200)])
    gaps = np.diff(np.flatnonzero(closed[1:] & ~closed[:-1]))
    assert len(set(gaps)) > 2
    assert closed.mean() < 0.2


@pytest.mark.parametrize("animation", ["idle", "walk", "run", "sit", "attack"])
def test_ends_where_it_began(project, animation):
    first, last = (vertices_of(frame_of(project, animation, fraction)) for fraction in (0, 0.9999))
    # The eyelids are left out: they change size while hidden in the head.
    draw = frame_of(project, animation, 0).draws[0]
    seen = np.array(["eyelid" not in bone.name for bone in draw.posed.geometry.bones])[draw.mesh.bones]
    assert np.abs(first - last)[seen].max() < 0.05


@pytest.mark.parametrize("animation", SECONDS)
def test_keeps_to_the_ground(project, animation):
    lowest = [frame_of(project, animation, fraction).bounds[0, 1] for fraction in np.linspace(0, 1, 41)]
    leaps = animation in ("run", "attack")
    assert min(lowest) > -GRAZE
    assert (min(lowest) if leaps else max(lowest)) < GRAZE


@pytest.mark.parametrize(("gait", "stance"), [("walk", 0.5), ("run", 0.25)])
def test_a_planted_paw_does_not_slide(project, gait, stance):
    places = []
    for fraction in np.linspace(0, stance, 9):
        z = frame_of(project, gait, fraction).to_dict()["bones"]["hind_paw_right"]["matrix"][11]
        places.append(z - fraction * DISTANCE_PER_CYCLE[gait] * UNITS_PER_DISTANCE)
    assert np.ptp(places) < 1


def test_springs_up_clear_of_the_ground_when_revived(project):
    preview = project.preview()
    preview.set("query.is_alive", 0, at=0)
    preview.set("query.is_alive", 1, at=3)
    assert min(preview.frame(time).bounds[0, 1] for time in np.linspace(3, 3.7, 15)) > -GRAZE
