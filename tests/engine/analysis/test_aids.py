import numpy as np
import pytest
from packs import (
    BONES,
    ENTITY,
    TEXTURE_FILE,
    bone,
    cube,
    image,
    manifest_json,
    open_pack,
    turning,
    write_files,
    write_pack,
)
from pytest import approx

from bonescope.engine import open_project
from bonescope.engine.analysis.bones import sketches, trails
from bonescope.engine.analysis.bones.rigs import BoneRef, Masking, pick
from bonescope.engine.analysis.history.history import NearbyFrames

ARM, BODY, HEAD = BoneRef("arm"), BoneRef("body"), BoneRef("head")


def test_a_ray_picks_the_nearest_bone_that_shows(tmp_path):
    frame = open_pack(tmp_path, scripts={"scale": 2}).preview().frame(0)
    from_its_left = np.array([-50.0, 14, 0.3]), np.array([1.0, 0, 0])
    assert pick(frame, *from_its_left) == ARM
    assert pick(Masking(hidden=frozenset([ARM])).applied(frame), *from_its_left) == BODY
    assert pick(Masking(hidden=frozenset([BODY])).applied(frame), *from_its_left) is None
    assert pick(Masking(isolated=HEAD).applied(frame), *from_its_left) is None
    assert pick(frame, np.array([0.5, 30, -50]), np.array([0.0, 0, 1])) == HEAD
    assert pick(frame, np.array([0.5, 30, -50]), np.array([0.0, 0, -1])) is None


def test_a_ray_passes_through_what_is_cut_out(tmp_path):
    frame = open_pack(tmp_path, files={TEXTURE_FILE: image((9, 9, 9, 0))}).preview().frame(0)
    assert pick(frame, np.array([-50.0, 7, 0.3]), np.array([1.0, 0, 0])) is None


def test_sketches_follow_the_pose_and_the_scale(tmp_path):
    bones = [*BONES[:2], BONES[2] | {"locators": {"hand": [5, 3, 0]}}]
    project = open_pack(tmp_path, bones=bones, clips={"lift": turning("arm", -90)}, scripts={"scale": 2})
    frame = project.preview().frame(0)
    ((name, place),) = sketches.locators(frame, Masking())
    assert (name, place.tolist()) == ("hand", approx([-10, 22, -16]))
    assert sketches.locators(frame, Masking(isolated=HEAD)) == []
    assert sketches.skeleton(frame, Masking()).tolist() == [
        [[0, 16, 0], [0, 24, 0]],
        [[0, 16, 0], [-10, 22, 0]],
    ]
    assert len(sketches.wireframe(frame)) == 3 * 12
    outline = sketches.bone_outline(frame, ARM).reshape(-1, 3)
    assert (outline.min(axis=0), outline.max(axis=0)) == (approx([-12, 20, -16]), approx([-8, 24, 0]))


def test_a_bone_that_is_not_drawn_is_outlined_only_if_that_is_asked_for(tmp_path):
    frame = Masking(hidden=frozenset([ARM])).applied(open_pack(tmp_path).preview().frame(0))
    assert [len(sketches.bone_outline(frame, ARM, only_drawn=it)) for it in (False, True)] == [12, 0]
    assert len(sketches.bone_outline(frame, HEAD, only_drawn=True)) == 12


def test_the_collision_box_takes_the_behaviour_packs_scale_only(tmp_path):
    components = {"minecraft:collision_box": {"width": 0.5, "height": 2}, "minecraft:scale": {"value": 2}}
    entity = {"minecraft:entity": {"description": {"identifier": ENTITY}, "components": components}}
    write_files(tmp_path / "bp", {"manifest.json": manifest_json(module="data"), "entities/mob.json": entity})
    write_pack(tmp_path / "rp", scripts={"scale": 3})
    preview = open_project([tmp_path]).preview()
    corners = sketches.collision_box(preview.frame(0), preview.program).reshape(-1, 3)
    assert (corners.min(axis=0).tolist(), corners.max(axis=0).tolist()) == ([-8, 0, -8], [8, 64, 8])
    alone = open_project([tmp_path / "rp"]).preview()
    assert sketches.collision_box(alone.frame(0), alone.program) is None


@pytest.fixture
def walker(tmp_path):
    """Its foot pushes back 16 units in half a second, which is 2 blocks a second, and is lifted to return."""
    bones = [
        bone("body", None, (0, 8, 0), [cube((-4, 6, -2), (8, 6, 4))]),
        bone("foot", "body", (0, 6, 0), [cube((-1, 0, -1), (2, 6, 2))]),
    ]
    stride = {"0.0": [0, 0, -8], "0.5": [0, 0, 8], "0.75": [0, 4, 0], "1.0": [0, 0, -8]}
    clips = {"walk": {"loop": True, "bones": {"foot": {"position": stride}}}}
    return open_pack(tmp_path, bones=bones, clips=clips).preview()


@pytest.mark.parametrize(("speed", "slide"), [(2, 0), (3, 1), (0.5, 1.5)])
def test_the_slide_is_the_gap_between_the_floor_and_a_planted_foot(walker, speed, slide):
    walker.set("q.ground_speed", speed)
    frames = [walker.frame(step / 30) for step in range(61)]
    (measured,) = trails.foot_slides(frames, trails.feet_of(frames[0]), speed)
    assert measured.foot == BoneRef("foot")
    assert measured[1:] == approx((speed, 2, slide), abs=1e-6)


def test_standing_before_the_walk_hides_no_slide(walker):
    walker.set("q.ground_speed", 3, at=1)
    frames = [walker.frame(step / 30) for step in range(91)]
    (measured,) = trails.foot_slides(frames, trails.feet_of(frames[0]), 3)
    assert measured[1:] == approx((3, 2, 1), abs=1e-6)


def test_an_outer_layer_is_no_foot_of_its_own(tmp_path):
    bones = [
        bone("leg", None, (0, 12, 0), [cube(size=(2, 12, 2))]),
        bone("trousers", "leg", (0, 12, 0), [cube(size=(2, 12, 2), inflate=0.25)]),
    ]
    preview = open_pack(tmp_path, bones=bones).preview()
    assert [it.bone.name for it in trails.feet_of(preview.frame(0))] == ["leg"]


def test_a_foot_that_keeps_pace_leaves_one_point_on_the_floor(walker):
    walker.set("q.ground_speed", 2)
    frames = [walker.frame(step / 10) for step in range(6)]
    path = trails.path_of(trails.marker_on(frames[0], BoneRef("foot")), frames)
    assert trails.over_the_ground(path, frames, 0.25) == approx(np.zeros((6, 3)), abs=1e-6)


def test_a_strip_reuses_its_frames_until_an_input_changes(tmp_path):
    preview, strip = (
        open_pack(tmp_path, clips={"a": turning("arm", "v.x + q.life_time")}).preview(),
        NearbyFrames(),
    )

    def taken(step):
        strip.follow(preview, step)
        return sum(iter(lambda: strip.take_one(range(step - 3, step + 4)), False))

    assert [taken(0), taken(1), taken(1)] == [4, 1, 0]
    preview.set("v.x", 5)
    assert taken(1) == 5
    assert strip.frames([3])[0].to_dict() == preview.frame(3 / 60).to_dict()


def test_legs_that_only_a_clip_brings_to_the_floor_are_the_feet(tmp_path):
    bones = [
        bone("belly", cubes=[cube((-2, 6, -2), (4, 4, 4))]),
        bone("leg", "belly", (0, 9, 0), [cube((0, 8, 0), (1, 1, 9))]),
    ]
    clips = {"splay": turning("leg", "q.is_baby ? 0 : -80")}
    preview = open_pack(tmp_path, bones=bones, clips=clips).preview()
    assert [it.bone for it in trails.feet_of(preview.frame(0))] == [BoneRef("leg")]
    preview.set("q.is_baby", 1)
    assert trails.feet_of(preview.frame(0)) == []
