"""A dragged bone stays under the pointer, and the value that changes is the one that a user expects."""

import json
from dataclasses import replace
from pathlib import Path

import bbmodels
import chaengines
import fmm_servers
import numpy as np
import pytest
from packs import (
    CLIPS_FILE,
    ENTITY,
    bone,
    clip_id,
    clips_json,
    cube,
    geometry_json,
    open_pack,
    turning,
    write_pack,
)
from pytest import approx

from bonescope.app.render.camera import Camera
from bonescope.engine import open_project
from bonescope.engine.analysis.bones import (
    FREE,
    HANDLE_REACH,
    MODEL,
    BoneRef,
    HandleDrag,
    Projection,
    find_bone,
    grip_of,
    handle_at,
    handles_of,
    holding_bone,
    offer_for,
    probe_of,
    tried_bones,
)
from bonescope.engine.analysis.bones.nudging import nudged
from bonescope.engine.model import Channel, transformed
from bonescope.engine.molang import Scope, compile_expression
from bonescope.engine.project import paste_for
from bonescope.engine.runtime import build
from bonescope.engine.scene import ActorSpec, Outfit, SceneSpec
from bonescope.resources import resource_path

MOVE, TURN = Channel.POSITION, Channel.ROTATION
ARM = BoneRef("arm")
CAMERAS = Camera(extent=90), Camera(-120, 40, extent=120, ortho=True)
SWORD = "bonescope:ember_sword"
RIG = (
    bone("body", None, (0, 8, 0), [cube()], rotation=[10, 25, -15]),
    bone("arm", "body", (5, 11, 0), [cube((4, 3, -1), (2, 8, 2))], rotation=[20, -30, 10]),
)


def clip(name="arm", **channels):
    return {"loop": True, "bones": {name: channels}}


HOLD = clip(position=[1, 2, 3], rotation=[15, 20, 25])


class Bench:
    """One bone at one time of a scene, with the trials that drags have made."""

    def __init__(self, project, *actors, ref=ARM, time=0.5):
        self.project, self.files, self.ref, self.time = project, project.trial_files, ref, time
        self.spec = SceneSpec(actors or (ActorSpec(),))

    @property
    def frame(self):
        return build(self.project, self.spec).frame(self.time)

    @property
    def matrix(self):
        posed, index = find_bone(self.frame, self.ref)
        return posed.placement.matrix @ posed.matrices[index]

    def offer(self, channel, measures=True, **wishes):
        preview = build(self.project, self.spec)
        probe = probe_of(preview, self.time, self.files, self.spec.trials) if measures else None
        return offer_for(preview.frame(self.time), self.ref, channel, self.files, probe=probe, **wishes)

    def target(self, channel, **wishes):
        return self.offer(channel, **wishes).gizmo.target

    def set(self, target, axes):
        self.spec = replace(self.spec, trials=self.files.changed(self.spec.trials, target.changes(axes)))


def seen(camera=CAMERAS[0]):
    return Projection(camera.view_projection(4 / 3), 800, 600)


def in_pack(*actors, time=0.5, **parts):
    return lambda folder: Bench(open_pack(folder, **{"bones": RIG} | parts), *actors, time=time)


def blockbench(version, *keys, rest=(20, -30, 10)):
    arm = bbmodels.group("arm", "box", origin=[3, 5, 1], rotation=list(rest))
    outliner = [bbmodels.group("body", arm, rotation=[10, 25, -15])]
    keys = keys or [
        bbmodels.key(time, (time * 10, 5, "2"), channel=channel, interpolation="catmullrom")
        for channel in ("position", "rotation")
        for time in (0, 0.7, 2)
    ]
    return {"version": version, "outliner": outliner, "animations": [bbmodels.animation(*keys, name="idle")]}


def in_model(version, *keys):
    return lambda folder: Bench(
        bbmodels.open_model(folder, **blockbench(version, *keys)), ActorSpec(animation="idle")
    )


def on_fmm(version, rest=(20, -30, 10)):
    return lambda folder: Bench(fmm_servers.installed(folder, **blockbench(version, rest=rest)), time=0.52)


def on_chaengine(folder):
    client = {"model/crystal/crystal.bbmodel": bbmodels.document(**blockbench("5.0"))}
    blocks = chaengines.yaml(model="crystal/crystal.bbmodel", texture="crystal/crystal.png")
    return Bench(chaengines.open_server(folder, blocks, client), ActorSpec(animation="idle"), time=0.52)


def in_hand(slot):
    def make(folder):
        description = {
            "identifier": "test:stick",
            "geometry": {"default": "geometry.stick"},
            "animations": {"hold": clip_id("hold")},
            "scripts": {"animate": ["hold"], "scale": "0.5"},
            "render_controllers": ["controller.render.item_default"],
        }
        stick = bone(
            "stick", None, (0, 20, 0), [cube((0, 20, 0))], binding="q.item_slot_to_bone_name(c.item_slot)"
        )
        hands = (bone(it, "arm", (x, 4, 0)) for it, x in (("rightItem", 5), ("leftItem", -5)))
        files = {
            "attachables/stick.json": {
                "format_version": "1.10.0",
                "minecraft:attachable": {"description": description},
            },
            "models/entity/stick.geo.json": geometry_json([stick], "geometry.stick")
            | {"format_version": "1.16.0"},
            "animations/stick.json": clips_json({"hold": {"bones": {"stick": HOLD["bones"]["arm"]}}}),
        }
        project = open_pack(
            folder,
            bones=(*RIG, *hands),
            scripts={"scale": "1.5"},
            entity={"enable_attachables": True},
            files=files,
        )
        actor = ActorSpec(ENTITY, outfit=Outfit({slot: "test:stick"}))
        return Bench(project, actor, ref=BoneRef("stick", f"{actor.name}/{slot}"))

    return make


def another_actor(**fields):
    def make(folder):
        project = open_pack(folder, bones=RIG, clips={"hold": HOLD}, scripts={"scaleX": "2", "scale": "0.7"})
        return Bench(
            project, ActorSpec(ENTITY), ActorSpec(ENTITY, name="other", **fields), ref=BoneRef("arm", "other")
        )

    return make


FADE = {
    "states": {
        "default": {
            "animations": ["still"],
            "transitions": [{"on": "q.life_time > 0.1"}],
            "blend_transition": 1,
        },
        "on": {"animations": ["hold"]},
    }
}
KEYS = {"0": [0, 0, 0], "0.8": {"pre": [4, 5, 6], "post": [4, 5, 6]}, "2": [1, 1, 1]}
MOLANG = ["q.life_time > 0 ? 3 : 1", "t.a = 2; return t.a;", "math.sin(q.life_time * 90) - this"]
SCENES = {
    "turned and unevenly scaled parent": in_pack(
        clips={"a": clip("body", scale=[2, 0.7, -1.2]), "hold": HOLD}
    ),
    "scaled bone": in_pack(clips={"hold": HOLD, "a": clip(scale=[2, 0.5, 1])}),
    "weight": in_pack(clips={"hold": HOLD}, scripts={"animate": [{"hold": 0.4}]}),
    "cross-fade": in_pack(clips={"still": clip("body", scale=1.5), "hold": HOLD}, controllers={"main": FADE}),
    "between keys": in_pack(clips={"hold": clip(position=KEYS, rotation=KEYS)}),
    "Molang": in_pack(clips={"hold": clip(position=MOLANG, rotation=MOLANG)}),
    "one number": in_pack(clips={"hold": clip(position=2, rotation="q.life_time")}),
    "relative to the entity": in_pack(
        clips={"hold": clip(rotation=[5, 5, 5], relative_to={"rotation": "entity"})}
    ),
    "new bone": in_pack(clips={"a": turning("body", 30)}),
    "no clip": in_pack(),
    "turned and scaled actor": another_actor(position=(0.5, 0.0, 0.5), yaw=70.0),
    "rider": another_actor(role="rider"),
    "main hand": in_hand("main_hand"),
    "off hand": in_hand("off_hand"),
    "Blockbench 4": in_model("4.10"),
    "Blockbench 5": in_model("5.0"),
    "Blockbench 5, new channel": in_model("5.0", bbmodels.key(0, (1, 2, 1), channel="scale")),
    "Blockbench, no clip": lambda folder: Bench(
        bbmodels.open_model(folder, **blockbench("5.0") | {"animations": []})
    ),
    "FreeMinecraftModels 4": on_fmm("4.10"),
    "FreeMinecraftModels 5": on_fmm("5.0"),
    "ChaEngine": on_chaengine,
}


@pytest.mark.parametrize("scene", SCENES)
def test_a_moved_bone_stays_under_the_pointer(tmp_path, scene):
    bench, tested = SCENES[scene](tmp_path), set()
    start, gizmo = bench.spec, bench.offer(MOVE).gizmo
    for projection in map(seen, CAMERAS):
        middle = projection.pixels(gizmo.pivot)
        for handle in handles_of(gizmo, gizmo.pivot, projection):
            is_arrow = len(handle.axes) == 1
            way = (handle.points[1] - handle.points[0]) * 0.4 if is_arrow else (17, -11)
            drag, bench.spec = HandleDrag(gizmo, handle.axes, gizmo.pivot, projection, middle), start
            bench.set(gizmo.target, values := drag.values_at(middle + way))
            assert projection.pixels(bench.matrix[:3, 3]) == approx(middle + way, abs=0.02)
            assert {at for at in FREE if values[at] != gizmo.target.vector.axes[at]} <= {*handle.axes}
            tested.add(len(handle.axes))
    assert tested == {1, 2, 3}


@pytest.mark.parametrize("scene", SCENES)
def test_the_point_of_a_ring_that_was_taken_stays_under_the_pointer(tmp_path, scene):
    bench, tested = SCENES[scene](tmp_path), set()
    start, gizmo, before = bench.spec, bench.offer(TURN).gizmo, bench.matrix
    for projection in map(seen, CAMERAS):
        for handle in handles_of(gizmo, gizmo.pivot, projection):
            (axis,), (taken, left) = handle.axes, handle.points[[3, 10]]
            spokes = np.linalg.svd(gizmo.rates[None, axis])[2][1:] @ gizmo.basis.T
            normal, (origin, sight) = np.cross(*spokes), projection.ray(taken)
            if abs(normal @ sight) < 0.3 * np.linalg.norm(normal):
                continue
            point = origin + sight * ((gizmo.pivot - origin) @ normal) / (sight @ normal)
            drag, bench.spec = HandleDrag(gizmo, handle.axes, gizmo.pivot, projection, taken), start
            bench.set(gizmo.target, values := drag.values_at(left))
            carried = transformed(bench.matrix @ np.linalg.inv(before), point)
            assert projection.pixels(carried) == approx(left, abs=0.05)
            assert [at for at in FREE if values[at] != gizmo.target.vector.axes[at]] == [axis]
            tested.add(axis)
    assert len(tested) >= 2


@pytest.mark.parametrize("scene", SCENES)
def test_arrows_point_the_same_way_before_they_are_measured(tmp_path, scene):
    bench = SCENES[scene](tmp_path)
    guessed, measured = (bench.offer(MOVE, measures).gizmo for measures in (False, True))
    assert measured.rates / measured.effects[:, None] == approx(guessed.rates, abs=1e-4)


@pytest.mark.parametrize(
    "scene", ["between keys", "new bone", "Blockbench 5, new channel", "FreeMinecraftModels 5"]
)
def test_a_drag_is_one_trial_and_pasting_it_gives_the_same_frame(tmp_path, scene):
    bench = SCENES[scene](tmp_path)
    plain = bench.frame.to_dict()
    for axes in ([9, 9, 9], [7.5, -2, 0.25]):
        bench.set(bench.target(MOVE), axes)
    (trial,) = bench.spec.trials
    assert bench.target(MOVE).vector.axes == (7.5, -2, 0.25)
    assert tried_bones(bench.frame, [bench.files.place(trial)]) == {ARM}
    text, file, start, end = paste_for(bench.files, trial)
    Path(file.path).write_bytes((file.text[:start] + text + file.text[end:]).encode())
    pasted = Bench(
        open_project(file.path if scene.startswith("Blockbench") else tmp_path),
        *bench.spec.actors,
        time=bench.time,
    )
    assert pasted.frame.to_dict() == bench.frame.to_dict() != plain


def test_a_servers_model_is_read_again_only_for_a_trial_on_its_shape(tmp_path):
    bench = SCENES["FreeMinecraftModels 5"](tmp_path)
    geometry = bench.frame.body.geometry
    bench.set(bench.target(MOVE), [1, 2, 3])
    assert bench.frame.body.geometry is geometry
    bench.set(bench.target(MOVE, chosen=MODEL), [1, 2, 3])
    assert (1, 2, 3) in [it.pivot for it in bench.frame.body.geometry.bones]


def test_handles_have_one_size_and_are_found_under_the_pointer(tmp_path):
    gizmo = SCENES["weight"](tmp_path).offer(MOVE).gizmo
    for extent in (30, 3000):
        projection = seen(Camera(extent=extent))
        handles, middle = handles_of(gizmo, gizmo.pivot, projection), projection.pixels(gizmo.pivot)
        assert max(np.linalg.norm(it.points - middle, axis=1).max() for it in handles) == approx(
            HANDLE_REACH, rel=0.15
        )
        assert [handle_at(handles, it.points[-1]).axes for it in handles[:4]] == [FREE, (0,), (1,), (2,)]
        assert handle_at(handles, middle + 2 * HANDLE_REACH) is None


def test_rings_count_whole_turns_and_roll_when_seen_edge_on(tmp_path):
    bench = Bench(open_pack(tmp_path, clips={"a": clip(rotation=[0, 0, 0.3])}))
    gizmo, projection = bench.offer(TURN).gizmo, seen(Camera(0, 0, ortho=True))
    middle = projection.pixels(gizmo.pivot)
    drag = HandleDrag(gizmo, (2,), gizmo.pivot, projection, np.add(middle, (50, 0)))
    path = [middle + 50 * np.array([np.cos(it), np.sin(it)]) for it in np.radians(range(0, 451, 45))]
    assert [drag.values_at(it, 1.0) for it in path][-1] == (0, 0, 450)
    assert [drag.values_at(it, 1.0) for it in path[::-1]][-1] == (0, 0, 0.3)

    near_side = np.add(gizmo.pivot, (0, 0, -4))
    before = bench.matrix
    bench.set(
        gizmo.target,
        HandleDrag(gizmo, (1,), gizmo.pivot, projection, middle).values_at(np.add(middle, (30, 0))),
    )
    assert projection.pixels(transformed(bench.matrix @ np.linalg.inv(before), near_side))[0] > middle[0] + 10


def test_a_pointer_beyond_the_horizon_leaves_the_values_as_they_were(tmp_path):
    gizmo, projection = Bench(open_pack(tmp_path, clips={"a": HOLD})).offer(MOVE).gizmo, seen(Camera(0, 20))
    middle = projection.pixels(gizmo.pivot)
    drag = HandleDrag(gizmo, (0, 2), gizmo.pivot, projection, middle)
    assert drag.values_at(middle + 20, 0.1) == drag.values_at((400, -900), 0.1) != (1, 2, 3)


def test_handles_go_onto_what_is_seen_of_a_bone_whose_pivot_is_out_of_view(tmp_path):
    bench = Bench(open_pack(tmp_path, bones=[bone("arm", None, (0, 500, 0), [cube()])]))
    gizmo = bench.offer(MOVE).gizmo
    assert grip_of(gizmo, bench.frame, seen()) == approx([-1, 1, 1])
    assert grip_of(gizmo, bench.frame, seen(Camera(target=(900, 0, 0)))) is None


def test_the_last_of_the_users_own_clips_that_moves_the_bone_is_changed_unless_one_is_picked(tmp_path):
    clips = {
        "first": HOLD,
        "second": HOLD,
        "turns": turning("arm", 5),
        "body": turning("body", 5),
        "game": HOLD,
    }
    vanilla = write_pack(tmp_path / "vanilla", clips=clips)
    own = {CLIPS_FILE: clips_json({name: it for name, it in clips.items() if name != "game"})}
    bench = Bench(open_pack(tmp_path / "own", vanilla, clips=clips, files=own))

    def changed(channel, **wishes):
        keys = {role: (name, clip_id(name)) for role, name in wishes.items()}
        return (target := bench.target(channel, **keys)).clip_key[0], target.is_new

    assert [changed(TURN), changed(MOVE)] == [("turns", False), ("second", False)]
    assert changed(MOVE, selected="game") == ("game", False)
    assert changed(MOVE, selected="turns") == ("turns", True)
    assert changed(MOVE, selected="body") == ("second", False)
    assert changed(MOVE, chosen="body", selected="first") == ("body", True)
    assert bench.target(MOVE, chosen=MODEL).field == "pivot"
    assert [name for name, _ in bench.offer(MOVE).clips] == ["second", "first", "turns", "game", "body", ""]


def test_a_new_bone_goes_into_the_clip_that_holds_the_pose(tmp_path):
    clips = {
        "hold": turning("body", 5, loop=True),
        "hide": clip(scale=0.5),
        "draw": turning("body", {0: 0, 1: 5}),
        "reset": turning("head", 5, loop=True, override_previous_animation=True),
    }
    assert Bench(open_pack(tmp_path, clips=clips)).target(MOVE).clip_key[0] == "hold"


def test_a_clip_that_a_later_one_cancels_is_passed_over_unless_it_is_selected(tmp_path):
    clips = {"mine": turning("arm", 5), "fixed": clip(rotation=["-this", "-this", "-this"])}
    vanilla, own = (
        write_pack(tmp_path / "vanilla", clips=clips),
        {CLIPS_FILE: clips_json({"mine": clips["mine"]})},
    )
    bench = Bench(open_pack(tmp_path / "own", vanilla, clips=clips, files=own))
    assert bench.target(TURN).clip_key[0] == "fixed"
    assert bench.offer(TURN, selected=("mine", clip_id("mine"))).gizmo.live_axes == []


@pytest.mark.parametrize(
    ("time", "key", "share"), [(0.3, 0.0, 0.625), (0.5, 0.8, 0.625), (0.8, 0.8, 1), (1.7, 2, 0.75)]
)
def test_the_nearest_key_is_changed_and_the_playhead_can_go_to_it(tmp_path, time, key, share):
    bench = in_pack(clips={"hold": clip(position=KEYS)}, time=time)(tmp_path)
    gizmo = bench.offer(MOVE).gizmo
    assert (gizmo.target.vector.time, *gizmo.effects) == approx((key, share, share, share))
    bench.time = max(time + (gizmo.target.seconds_to_key() or 0.0), 0.0)
    there = bench.offer(MOVE).gizmo
    assert (there.target.vector.time, there.target.seconds_to_key(), *there.effects) == approx(
        (key, None, 1, 1, 1)
    )


@pytest.mark.parametrize(
    ("last", "loop", "moved"),
    [
        ([0, 10, 0], True, [5, 30, 0]),
        ([0, 370, 0], True, [5, 390, 0]),
        ([0, 9, 0], True, None),
        ([0, 10, 0], False, None),
    ],
)
def test_both_ends_of_a_closed_loop_change_together_and_are_one_paste(tmp_path, last, loop, moved):
    keys = {"0": [0, 10, 0], "1": [40, 0, 0], "2": last, "3": [0, 10, 0]}
    bench = in_pack(clips={"a": clip(rotation=keys) | {"loop": loop, "animation_length": 2}}, time=0.1)(
        tmp_path
    )
    file = tmp_path / CLIPS_FILE
    file.write_text(file.read_text().replace('"1":', '/* top */ "1":'))
    bench = Bench(open_project(tmp_path), time=0.1)
    for axes in ([1, 1, 1], [5, 30, 0]):
        bench.set(bench.target(TURN), axes)
    text, _, start, end = paste_for(bench.files, *bench.spec.trials)
    file.write_bytes(
        ((old := bench.target(TURN).vector.source.file.text)[:start] + text + old[end:]).encode()
    )
    written = json.loads(file.read_text().replace("/* top */", ""))["animations"][clip_id("a")]
    assert written["bones"]["arm"]["rotation"] == keys | {"0": [5, 30, 0], "2": moved or last}
    assert "/* top */" in file.read_text()


def test_a_held_key_is_changed_for_as_long_as_it_holds(tmp_path):
    keys = (bbmodels.key(time, (time, 0, 0), interpolation="step") for time in (0, 0.6))
    assert in_model("4.10", *keys)(tmp_path).target(TURN).vector.time == 0


def test_on_a_jump_the_side_that_shows_is_changed(tmp_path):
    model = in_model("4.10", bbmodels.key(0, (0, 0, 0)), bbmodels.key(0.5, (1, 1, 1), (9, 9, 9)))
    pack = in_pack(clips={"a": clip(rotation={"0": 0, "0.5": {"pre": 1, "post": 9}, "1": 0})})
    assert [it(tmp_path / name).target(TURN).vector.side for name, it in (("a", model), ("b", pack))] == [
        "pre",
        "post",
    ]


def test_a_list_of_turns_leaves_the_rest_rotation_and_says_so(tmp_path):
    offer = in_pack(clips={"twist": clip(rotation=[{"y": 10}, {"x": 20}])})(tmp_path).offer(TURN)
    assert (offer.gizmo.target.clip_key, offer.gizmo.target.vector.axes) == (MODEL, (20, -30, 10))
    assert offer.remark.startswith("twist has no three values")


def test_an_item_that_no_file_places_and_a_bone_of_no_size_have_no_gizmo(tmp_path):
    for gone in (clip("body", scale=0), clip(scale=0)):
        bench = in_pack(clips={"gone": gone})(tmp_path / "small")
        assert bench.offer(MOVE)[:2] == (None, "The bone is scaled to nothing now.")

    holder = ActorSpec(ENTITY, outfit=Outfit({"main_hand": "test:gem"}))
    files = {"textures/item_texture.json": {"texture_data": {"gem": {"textures": "textures/entity/mob"}}}}
    files["items/gem.json"] = {
        "format_version": "1.10",
        "minecraft:item": {
            "description": {"identifier": "test:gem"},
            "components": {"minecraft:icon": "gem"},
        },
    }
    bench = Bench(open_pack(tmp_path / "gem", bones=[bone("rightItem")], files=files), holder)
    bench.ref = BoneRef.of(next(it.posed for it in bench.frame.draws if it.item), 0)
    assert bench.offer(MOVE)[:2] == (
        None,
        "The game places this item itself. Only an attachable can be fitted.",
    )


def test_any_bone_of_a_held_item_leads_to_the_one_that_places_it(tmp_path):
    bench = in_hand("off_hand")(tmp_path)
    assert (holding_bone(bench.frame, bench.ref), holding_bone(bench.frame, ARM)) == (bench.ref, None)
    frame = Bench(open_project(resource_path("demo")), ActorSpec(SWORD, "attachable")).frame
    assert {holding_bone(frame, BoneRef(it.name.lower())) for it in frame.body.geometry.bones} == {
        BoneRef("sword")
    }


@pytest.mark.parametrize(
    ("axis", "once", "twice"),
    [
        ("q.life_time * 2", "q.life_time * 2 + 2.5", "q.life_time * 2 + 5"),
        ("q.life_time-3.0", "q.life_time - 0.5", "q.life_time + 2"),
        ("q.life_time * -3", "q.life_time * -3 + 2.5", "q.life_time * -3 + 5"),
        ("q.life_time * 1e-1", "q.life_time * 1e-1 + 2.5", "q.life_time * 1e-1 + 5"),
        ("q.life_time ? 1 : 2 + 3", "(q.life_time ? 1 : 2 + 3) + 2.5", "(q.life_time ? 1 : 2 + 3) + 5"),
        ("(q.life_time < 1) * 4", "(q.life_time < 1) * 4 + 2.5", "(q.life_time < 1) * 4 + 5"),
        ("'a;(' == 'b'", "('a;(' == 'b') + 2.5", "('a;(' == 'b') + 5"),
        ("v.a ?? 1", "(v.a ?? 1) + 2.5", "(v.a ?? 1) + 5"),
        ("t.a = 1; return t.a;", "t.a = 1; return t.a + 2.5;", "t.a = 1; return t.a + 5;"),
        ("t.a = 1;", "t.a = 1; return 2.5;", "t.a = 1; return 5;"),
        (
            "q.life_time ? {return 1;}; Return q.life_time ? 3 : 4;",
            "q.life_time ? {return 3.5;}; Return (q.life_time ? 3 : 4) + 2.5;",
            "q.life_time ? {return 6;}; Return (q.life_time ? 3 : 4) + 5;",
        ),
        (
            "q.life_time ? {return 1;};",
            "q.life_time ? {return 3.5;}; return 2.5;",
            "q.life_time ? {return 6;}; return 5;",
        ),
    ],
)
def test_molang_gains_one_constant(axis, once, twice):
    assert (nudged(axis, 2.5), nudged(once, 2.5)) == (once, twice)
    for time in (0.0, 2.0):
        old, new = (compile_expression(it).run(Scope({"query.life_time": time})) for it in (axis, twice))
        assert new == approx(old + 5)


def test_values_snap_to_steps_and_come_back_as_they_were_written():
    assert [nudged(1.234, by, 0.1) for by in (0.04, 0.06, -1.25, 0.3)] == [1.234, 1.3, 0.0, 1.5]
    assert nudged("v.x + 1.234", 0.3, 0.1) == "v.x + 1.5"
    assert nudged(nudged("v.a ? 1 : 2", 3), -3) == "v.a ? 1 : 2"
