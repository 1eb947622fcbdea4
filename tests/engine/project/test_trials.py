"""A trial plays as its file would once the paste or the patch is in it, and the file is never written."""

import json
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import addons
import bbmodels
import chaengines
import fmm_servers
import pytest
from packs import (
    BONES,
    CLIPS_FILE,
    ENTITY,
    GEOMETRY,
    GEOMETRY_FILE,
    bone,
    clip_id,
    clips_json,
    controller_id,
    open_pack,
    turn,
    turning,
    write_files,
    write_pack,
    zipped,
)

from bonescope.engine import open_project
from bonescope.engine.analysis.bones import written_keys, written_pivot
from bonescope.engine.diagnostics import Source
from bonescope.engine.formats import Kind
from bonescope.engine.project import paste_for, patch_for
from bonescope.engine.runtime import Transitioned, build
from bonescope.engine.scenario import Scenario, parse_scenario, revised_content, scenario_text
from bonescope.engine.scene import ActorSpec, Pins, SceneSpec, Trial
from bonescope.resources import resource_path

NO_NEWLINE = b"\n\\ No newline at end of file\n"
EMBER = "bonescope:ember"
SEATED = {"minecraft:rideable": {"seat_count": 1, "seats": [{"position": [0, 0.5, 0]}]}}
ATTACKING = SceneSpec((ActorSpec(EMBER, pins=Pins().held("query.has_target", 1.0)),))
RIDDEN = SceneSpec((ActorSpec(EMBER), ActorSpec(EMBER, name="rider", role="rider")))
SITTING = SceneSpec((ActorSpec(EMBER, pins=Pins().keyed("query.is_sitting", 1.0, 1.0)),))
IDLE, MAIN = (Kind.CLIP, "animation.ember.idle"), (Kind.CONTROLLER, "controller.animation.ember.main")
BEHAVIOUR = Kind.BEHAVIOUR, EMBER


class Case(NamedTuple):
    definition: tuple
    path: tuple
    value: object
    spec: SceneSpec = SITTING


KINDS = {
    "key": Case(IDLE, ("bones", "head", "rotation", "0.75", "post"), [30, 0.5, -2]),
    "Molang channel": Case(IDLE, ("bones", "body", "position", 1), "math.cos(query.anim_time * 90) * 2"),
    "new channel": Case(IDLE, ("bones", "chest", "position"), [0, 2, 0]),
    "new bone": Case(IDLE, ("bones", "root", "rotation"), [0, 20, 0]),
    "pivot": Case((Kind.GEOMETRY, "geometry.ember"), ("bones", 3, "pivot"), [1, 12, 3]),
    "blend time": Case(MAIN, ("states", "roam", "blend_transition"), 1.5),
    "condition": Case(MAIN, ("states", "roam", "transitions", 2, "sit"), "query.life_time > 0.4"),
    "script": Case((Kind.ENTITY, EMBER), ("scripts", "scale"), "2"),
    "seat": Case(BEHAVIOUR, ("components", "minecraft:rideable", "seats", 0, "position"), [1, 2, 0], RIDDEN),
    "attack's timing": Case(
        BEHAVIOUR, ("components", "minecraft:behavior.delayed_attack", "attack_duration"), 2, ATTACKING
    ),
}


@pytest.fixture
def demo(tmp_path):
    folder = Path(shutil.copytree(resource_path("demo"), tmp_path / "my demo"))
    behaviour = json.loads((file := folder / "behavior_pack/entities/ember.json").read_bytes())
    behaviour["minecraft:entity"]["components"] |= SEATED
    behaviour["minecraft:entity"]["components"]["minecraft:behavior.delayed_attack"]["attack_once"] = True
    file.write_bytes(json.dumps(behaviour, indent=2).encode())
    return folder


def place(project, kind, identifier, *path):
    library = project.servers if kind is Kind.BEHAVIOUR else project.library
    source = library.find(kind, identifier).source
    return Source(source.file, source.path[: {Kind.BEHAVIOUR: 1, Kind.ENTITY: 2}.get(kind)]).child(*path)


def frames(project, spec, trials=()):
    preview = build(project, replace(spec, trials=trials))
    return [preview.frame(time).to_dict() for time in (0.5, 1.1, 1.6)]


def paste(project, trial):
    """As a person does it."""
    it = paste_for(project.trial_files, trial)
    text = it.file.text
    Path(it.file.path).write_bytes((text[: it.start] + it.text + text[it.end :]).encode())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def arm(project, name="wave"):
    return place(project, Kind.CLIP, clip_id(name), "bones", "arm", "rotation")


def tried(project, *changes, trials=(), **actor):
    trials = project.trial_files.changed(trials, changes)
    return build(project, SceneSpec((ActorSpec(**actor),), trials=trials))


@pytest.mark.parametrize("kind", KINDS)
def test_pasting_a_trial_gives_the_same_frames(demo, kind):
    case, project, before = KINDS[kind], open_project(demo), contents(demo)
    (trial,) = project.trial_files.changed((), [(place(project, *case.definition, *case.path), case.value)])
    plain, with_trial = frames(project, case.spec), frames(project, case.spec, (trial,))
    assert with_trial != plain
    assert frames(project, case.spec) == plain
    assert contents(demo) == before

    paste(project, trial)
    pasted = open_project(demo)
    assert frames(pasted, case.spec) == with_trial
    assert project.trial_files.unsettled([trial]) == (trial,)
    assert pasted.trial_files.unsettled([trial]) == ()


def apply_patch(content, root):
    """With git, or where there is none by the same rule: each hunk must match byte for byte."""
    if shutil.which("git"):
        subprocess.run(["git", "apply", "-"], input=content, cwd=root, check=True)
        return
    for name, hunks in re.findall(rb"(?ms)^\+\+\+ b/(.*?)\t\n(.*?)(?=^--- a/|\Z)", content):
        file = root / name.decode()
        lines = file.read_bytes().splitlines(keepends=True)
        for start, hunk in reversed(re.findall(rb"(?ms)^@@ -(\d+)[^\n]*\n(.*?)(?=^@@|\Z)", hunks)):
            rows = [it.removesuffix(NO_NEWLINE) for it in re.findall(rb"[^\n]*\n(?:\\[^\n]*\n)?", hunk)]
            old, new = ([it[1:] for it in rows if it[:1] != other] for other in (b"+", b"-"))
            span = slice(int(start) - 1, int(start) - 1 + len(old))
            assert lines[span] == old
            lines[span] = new
        file.write_bytes(b"".join(lines))


@pytest.mark.parametrize(
    "saved", [lambda it: it, lambda it: b"\xef\xbb\xbf" + it.replace(b"\n", b"\r\n").strip()]
)
def test_a_patch_holds_every_trial(demo, saved):
    for file in demo.rglob("*.json"):
        file.write_bytes(saved(file.read_bytes()))
    project = open_project(demo)
    changes = [(place(project, *it.definition, *it.path), it.value) for it in KINDS.values()]
    trials = project.trial_files.changed((), changes)
    patch = patch_for(project.trial_files, trials, demo.parent)
    apply_patch(patch.content, demo.parent)
    patched = open_project(demo)
    assert (len(trials), patch.left_out) == (len(KINDS), [])
    assert patched.trial_files.unsettled(trials) == ()
    assert frames(patched, RIDDEN) == frames(project, RIDDEN, trials)


def test_vanilla_and_archives_take_trials_but_no_patch(tmp_path):
    vanilla = write_pack(tmp_path / "vanilla", clips={"wave": turning("arm", 10)})
    archive = write_files(tmp_path, {"own.zip": zipped({CLIPS_FILE: clips_json({"nod": turning("arm", 1)})})})
    project = open_project(archive / "own.zip", vanilla)
    preview = tried(project, (arm(project), [25, 0, 0]), (arm(project, "nod"), [2, 0, 0]), subject=ENTITY)
    trials = preview.spec.trials
    assert turn(preview, 0) == 25
    assert trials[0].file == f"<vanilla>/{CLIPS_FILE}"
    assert patch_for(project.trial_files, trials, tmp_path) == (b"", list(trials))

    elsewhere = open_project(archive / "own.zip", shutil.move(vanilla, tmp_path / "elsewhere"))
    assert turn(build(elsewhere, preview.spec), 0) == 25
    assert turn(build(elsewhere, preview.spec.changed(animation=clip_id("nod"))), 0) == 2


def test_a_file_outside_the_project_is_never_read(tmp_path):
    project = open_pack(tmp_path / "pack")
    trial = Trial(str(write_files(tmp_path, {"private.json": {"key": 1}}) / "private.json"), ("key",), "2")
    assert project.trial_files.place(trial) is None
    assert patch_for(project.trial_files, [trial], tmp_path) == (b"", [trial])


def test_trials_never_lie_inside_each_other(tmp_path):
    project = open_pack(tmp_path, clips={"wave": turning("arm", 10)})
    files, rotation = project.trial_files, arm(project)
    trials = files.changed((), [(rotation.child(0), 20), (rotation.child(2), "this")])
    assert [it.value for it in trials] == ["20", '"this"']
    trials = files.changed(trials, [(rotation, [1, 2, 3]), (rotation.child(1), 5.5)])
    assert [it.value for it in trials] == ["[1, 5.5, 3]"]
    assert files.value(trials, rotation.child(1)) == 5.5
    assert files.changed(trials, [(rotation, ["10.0", 0, 0])]) == ()


def test_a_trial_follows_its_bone_through_a_new_order_and_waits_when_it_is_gone(tmp_path):
    project = open_pack(tmp_path)
    pivot = written_pivot(project.preview().program.geometry.bones[2])
    spec = tried(project, *pivot.changes([7, 7, 7])).spec
    assert spec.trials[0].path == ("minecraft:geometry", GEOMETRY, "bones", "arm", "pivot")

    def pivots(bones):
        geometry = build(open_pack(tmp_path, bones=bones), spec).program.geometry
        return {it.name: it.pivot[1] for it in geometry.bones}

    assert pivots([BONES[0], BONES[2], BONES[1]]) == {"body": 8, "arm": 7, "head": 12}
    assert pivots([*BONES[:2], bone("leg")]) == {"body": 8, "head": 12, "leg": 0}
    assert open_project(tmp_path).trial_files.unsettled(spec.trials) == spec.trials


@pytest.mark.parametrize(("time", "degrees"), [("1.00", 80), ("2", 20)])
def test_a_trial_follows_a_key_that_is_spelt_anew_but_not_one_that_has_moved(tmp_path, time, degrees):
    project = open_pack(tmp_path, clips={"wave": turning("arm", {0: 0, 1: 40}, animation_length=3)})
    spec = tried(project, (arm(project).child("1"), [80, 0, 0])).spec
    saved = open_pack(tmp_path, clips={"wave": turning("arm", {0: 0, time: 40}, animation_length=3)})
    assert turn(build(saved, spec), 1) == pytest.approx(degrees)


def test_a_trial_reaches_what_inherits_from_it_and_nothing_else_is_built_again(tmp_path):
    legacy = {"geometry.base": {"bones": BONES}, f"{GEOMETRY}:geometry.base": {"bones": [bone("tail")]}}
    project = open_pack(tmp_path, clips={"wave": turning("arm", 10)}, files={GEOMETRY_FILE: legacy})
    change = place(project, Kind.GEOMETRY, "geometry.base", "bones", 2, "pivot"), [7, 7, 7]
    preview, plain = tried(project, change, subject=ENTITY), project.preview(ENTITY)
    heights = [
        it.bones[it.find_bone("arm")].pivot[1] for it in (preview.program.geometry, plain.program.geometry)
    ]
    assert heights == [7, 11]
    assert preview.program.clips[0].clip is plain.program.clips[0].clip


def test_a_wrong_value_is_named_and_leaves_no_problem_behind(tmp_path):
    project = open_pack(tmp_path, clips={"wave": turning("arm", 10)})
    files, axis = project.trial_files, arm(project).child(0)
    codes = [
        (found := files.mistake(files.changed((), [(axis, value)]), axis)) and found.code
        for value in ("1 +", "query.no_such", "query.life_time")
    ]
    assert codes == ["bad-molang", "unknown-query", None]
    assert turn(tried(project, (axis, "1 +")), 0) == 0
    assert project.check() == []


SPELLINGS = {
    "a list": ([1, 2, 3], [9, 2, 3]),
    "one value": (1, [9, 1, 1]),
    "text": (["1", "this", ""], [9, "this", 0]),
    "a key": ({"0": [1, 2, 3]}, {"0": [9, 2, 3]}),
    "both sides": (
        {"0": {"pre": [1, 2, 3], "post": [1, 2, 3]}},
        {"0": {"pre": [9, 2, 3], "post": [9, 2, 3]}},
    ),
    "a jump": ({"0": {"pre": [1, 2, 3], "post": [4, 5, 6]}}, {"0": {"pre": [9, 2, 3], "post": [4, 5, 6]}}),
    "a vector": ({"0": {"post": {"vector": [1, 2, 3]}}}, {"0": {"post": {"vector": [9, 2, 3]}}}),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_key_is_changed_in_its_own_spelling(tmp_path, spelling):
    before, after = SPELLINGS[spelling]
    project = open_pack(tmp_path, clips={"wave": {"bones": {"arm": {"rotation": before}}}})
    key = written_keys(project.preview().program.clips[0].clip.tracks[0])[0]
    trials = project.trial_files.changed((), key.changes([9, *key.axes[1:]]))
    assert project.trial_files.value(trials, arm(project)) == after


def crystal(version):
    keys = bbmodels.key(0, ("0", "0", "0")), bbmodels.key(2, ("0", "0", "40"))
    parts = {"version": version, "animations": [bbmodels.animation(*keys, name="idle", loop="loop")]}
    return parts, ActorSpec(animation="idle")


def blockbench(folder, version="4.10"):
    parts, actor = crystal(version)
    return write_files(folder, {"a.bbmodel": bbmodels.document(**parts)}) / "a.bbmodel", actor


def fmm(folder):
    parts, actor = crystal("4.10")
    return fmm_servers.write_server(folder, {"models/mob.bbmodel": fmm_servers.model(**parts)}), actor


def chaengine(folder):
    blocks = chaengines.yaml(model="crystal/crystal.bbmodel")
    return chaengines.install(folder, blocks), ActorSpec("demo", animation="main")


def netease(folder):
    return addons.write_addon(folder, addons.WAVE), ActorSpec(addons.PLAYER)


@pytest.mark.parametrize("write", [blockbench, lambda it: blockbench(it, "5.0"), fmm, chaengine, netease])
def test_every_platform_plays_a_trial_as_its_pasted_file(tmp_path, write):
    path, actor = write(tmp_path)
    project, spec = open_project(path), SceneSpec((actor,))
    clip = next(it.clip for it in build(project, spec).program.clips if it.name in ("idle", "main", "wave"))
    key = written_keys(clip.tracks[0])[-1]
    (trial,) = project.trial_files.changed((), key.changes([-33.5, *key.axes[1:]]))
    with_trial = frames(project, spec, (trial,))
    assert with_trial != frames(project, spec)
    paste(project, trial)
    assert frames(open_project(path), spec) == with_trial


def test_netease_refuses_the_whole_file_for_a_trial_as_it_would_after_the_paste(tmp_path):
    clips = {"wave": turning("rightArm", 40), "nod": turning("head", 1)}
    project, spec = (
        addons.open_addon(tmp_path, addons.WAVE, clips=clips),
        SceneSpec((ActorSpec(addons.PLAYER),)),
    )
    axis = place(project, Kind.CLIP, clip_id("nod"), "bones", "head", "rotation", 0)
    plain = frames(project, spec)
    sound, eased = (project.trial_files.changed((), [(axis, it)]) for it in (2, "math.ease_in_quad(0, 1, 1)"))
    assert project.mistake(sound, axis) is None
    assert project.mistake(eased, axis).code == "netease-refused-file"
    with_trial = frames(project, spec, eased)
    assert with_trial != plain == frames(project, spec)
    paste(project, *eased)
    assert frames(open_project(tmp_path), spec) == with_trial


def test_a_condition_is_tried_in_a_controller_that_a_script_has_changed(tmp_path):
    states = {"default": {"transitions": [{"up": "0"}]}, "up": {}}
    script = """
        render.AddPlayerAnimation("wave", "animation.mob.wave")
        render.AddPlayerAnimationController("main", "controller.animation.mob.main")
        render.AddPlayerScriptAnimate("main")
        render.AddPlayerAnimationIntoState("main", "up", "wave", "")
        render.RebuildPlayerRender()
    """
    project = addons.open_addon(tmp_path, script, controllers={"main": {"states": states}})
    main = place(project, Kind.CONTROLLER, "controller.animation.mob.main", "states", "default")
    plain = project.preview(addons.PLAYER)
    preview = tried(project, (main.child("transitions", 0, "up"), "1"), subject=addons.PLAYER)
    assert turn(preview, 1, "rightArm") - turn(plain, 1, "rightArm") == pytest.approx(40)


def trials_of(project, *kinds):
    changes = ((place(project, *KINDS[it].definition, *KINDS[it].path), KINDS[it].value) for it in kinds)
    return project.trial_files.changed((), changes)


def carried_on(preview, trials, time):
    """The interim frame, and the replayed one."""
    preview.frame(time)
    tried = preview.fork()
    tried.spec = replace(tried.spec, trials=trials)
    return preview.carried_on_as(tried, time).frame(time).to_dict(), tried.frame(time).to_dict()


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"condition"}))
def test_a_run_that_is_carried_on_shows_a_trial_as_its_replay_does(demo, kind):
    """The attack and the sitting begin at 20 s, and the replay of all before them is spared."""
    project, spec = open_project(demo), KINDS[kind].spec
    pins = Pins().keyed("query.has_target" if spec is ATTACKING else "query.is_sitting", 20.0, 1.0)
    preview = build(project, spec.changed(pins=pins))
    time = {"blend time": 20.5, "attack's timing": 21.2}.get(kind, 19.3)
    early, replayed = carried_on(preview, trials_of(project, kind), time)
    assert early == replayed != preview.frame(time).to_dict()


def test_a_condition_is_in_force_from_shortly_before_the_playhead_until_it_is_replayed(demo):
    project = open_project(demo)
    preview = project.preview(EMBER)
    preview.frame(30)
    tried = build(project, replace(preview.spec, trials=trials_of(project, "condition")))

    def sat_down(preview, start):
        exits = (it for it in preview.events(start, 30) if isinstance(it, Transitioned))
        return next(it.time for it in exits if it.node.controller.states[it.entered].name == "sit")

    assert sat_down(preview.carried_on_as(tried, 30), 29) == 29
    assert sat_down(tried, 0) == pytest.approx(0.4, abs=0.02)


def test_a_run_that_is_carried_on_keeps_what_commands_have_started(tmp_path):
    clips = {
        name: turning("arm", f"query.anim_time * {pace}") for name, pace in (("a", 1), ("b", 10), ("c", 100))
    }
    states = {"default": {"animations": ["a"], "blend_transition": 1}}
    project = open_pack(
        tmp_path, clips=clips, controllers={"main": {"states": states}}, scripts={"animate": ["main"]}
    )
    preview = project.preview(ENTITY)
    preview.command("playanimation @s b default 0 false", at=1)
    preview.command(f"playanimation @s c default 0 false {controller_id('main')}", at=2)
    blend = place(project, Kind.CONTROLLER, controller_id("main"), "states", "default", "blend_transition")
    changes = [
        (arm(project, "b"), ["query.anim_time * 20", 0, 0]),
        (arm(project, "c"), ["query.anim_time", 0, 0]),
    ]
    early, replayed = carried_on(preview, project.trial_files.changed((), [*changes, (blend, 2)]), 6)
    assert early == replayed
    assert early["bones"]["arm"]["rotation"][0] == pytest.approx(5 * 20 + 4)


def test_a_run_that_is_carried_on_follows_a_list_of_clips_and_a_script_that_were_tried(tmp_path):
    clips = {"a": turning("arm", 1), "b": turning("arm", "variable.size")}
    scripts = {"initialize": ["variable.size = 10;"], "animate": ["a", "b"]}
    project = open_pack(tmp_path, clips=clips, scripts=scripts)
    written = place(project, Kind.ENTITY, ENTITY, "scripts")
    changes = [(written.child("animate"), ["b"]), (written.child("initialize", 0), "variable.size = 30;")]
    preview = project.preview(ENTITY)
    preview.set_expression("query.mod.remembers", "this + 1")
    early, replayed = carried_on(preview, project.trial_files.changed((), changes), 6)
    assert early["bones"] == replayed["bones"]
    assert early["bones"]["arm"]["rotation"][0] == 30


def test_each_of_a_series_of_trials_plays_as_it_does_alone(demo):
    """What one has read is used again by the next."""
    project = open_project(demo)
    for kind in (*KINDS, *KINDS):
        spec, alone = KINDS[kind].spec, open_project(demo)
        assert frames(project, spec, trials_of(project, kind)) == frames(alone, spec, trials_of(alone, kind))


def test_a_trial_reads_again_only_the_objects_that_hold_it(demo):
    project = open_project(demo)
    pivot = place(project, *KINDS["pivot"].definition, *KINDS["pivot"].path)
    first, second = (tried(project, (pivot, [it, 0, 0]), subject=EMBER).program.geometry for it in (1, 2))
    assert [at for at, it in enumerate(second.bones) if it is not first.bones[at]] == [3]
    for wrong in ("near", "near", [1, 2]):
        assert (
            "list of 3" in project.mistake(project.trial_files.changed((), [(pivot, wrong)]), pivot).message
        )


def test_a_trial_links_again_only_where_it_changes_a_clip_or_a_controller(demo):
    project = open_project(demo)
    first, posed, blended = (
        build(project, replace(SITTING, trials=trials_of(project, it))).program
        for it in ("seat", "pivot", "blend time")
    )
    assert first.slots is posed.slots is not blended.slots
    assert posed.geometry is not first.geometry


def test_a_models_cubes_follow_a_tried_cube_that_takes_another_texture(tmp_path):
    """Surfaces are numbered as cubes ask for them, so those of the cubes that were not read again move."""
    cubes = [bbmodels.cube("a", texture=0), bbmodels.cube("b", texture=1)]
    textures = [bbmodels.texture(name="red"), bbmodels.texture(name="blue")]
    outliner = [bbmodels.group("arm", "a", "b")]
    project = bbmodels.open_model(tmp_path, elements=cubes, outliner=outliner, textures=textures)
    faces = project.preview().program.geometry.source.child("elements", 0, "faces")

    def drawn(*changes):
        draws = tried(project, *changes).frame(0).draws
        return [(it.textures[0].path, len(it.mesh.triangles)) for it in draws]

    assert drawn((faces.child("up", "texture"), 1)) == [("red", 10), ("blue", 14)]
    assert drawn(*((faces.child(it, "texture"), 1) for it in bbmodels.SIDES)) == [("blue", 24)]
    assert drawn((faces.child("north", "texture"), 1)) == [("blue", 14), ("red", 10)]


def test_a_scenario_keeps_trials_beside_their_packs(tmp_path):
    project = open_pack(tmp_path / "pack", clips={"wave": turning("arm", 1)})
    spec = tried(project, (arm(project), [2.5, "this", 0])).spec
    demo_file = str(resource_path("demo") / "resource_pack" / "manifest.json")
    spec = replace(
        spec, trials=(*spec.trials, Trial(demo_file, ("a",), "1"), Trial("<vanilla>/a.json", (0,), "1"))
    )
    text = scenario_text(before := Scenario(spec=spec), tmp_path)
    assert [it["file"] for it in json.loads(text)["trials"]] == [
        f"pack/{CLIPS_FILE}",
        "<demo>/resource_pack/manifest.json",
        "<vanilla>/a.json",
    ]
    assert parse_scenario(text.encode(), tmp_path / "a.bonescope").spec == spec

    after = Scenario(spec=replace(spec, trials=(spec.trials[0]._replace(value="[3, 0, 0]"), spec.trials[2])))
    revised = revised_content(text.encode(), before, after, tmp_path)
    assert parse_scenario(revised, tmp_path / "a.bonescope").spec == after.spec


@pytest.mark.parametrize(
    "wrong", [1, {"file": "a.json", "at": [], "value": 1}, {"file": "a", "at": [1.5], "value": 1}]
)
def test_a_wrong_trial_in_a_scenario_costs_only_itself(tmp_path, wrong):
    written = {"version": 2, "trials": [wrong, {"file": "a.json", "at": ["key"], "value": 1}]}
    scenario = parse_scenario(json.dumps(written).encode(), tmp_path / "a.bonescope")
    assert [it.at for it in scenario.loose] == [("trials", 0)]
    assert scenario.spec.trials == (Trial(str(tmp_path / "a.json"), ("key",), "1"),)
