"""Changing values in the inspector, and what becomes of those trials."""

import json
from dataclasses import replace
from decimal import Decimal

import bbmodels
import pytest
from click.testing import CliRunner
from driving import LEFT, PLAIN, click, panel, press, seek, settle, type_into, wait_until
from inspecting import click_cell, click_tab, lines_of
from packs import CLIPS_FILE, ENTITY, channel, clip_id, entity_json, turning, write_files, write_pack
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bonescope.app.cli import main
from bonescope.app.panels.inspector.editing import FieldEditor, stepped, trial_field
from bonescope.app.workspace.inspection import AnimationRef
from bonescope.engine.analysis.bones import BoneRef, written_keys
from bonescope.engine.formats import Kind
from bonescope.engine.runtime.world import World
from bonescope.engine.scene import ActorSpec
from bonescope.resources import resource_path

CLIPS = {"wave": turning("arm", {0: 0, 2: 40}, loop=True), "nod": turning("head", "query.life_time * 10")}
STATES = {
    "default": {"animations": ["wave", "nod"], "transitions": [{"still": "query.life_time > 5"}]},
    "still": {},
}


@pytest.fixture
def pack(tmp_path):
    twin = entity_json(
        identifier="test:twin", animations={"wave": clip_id("wave")}, scripts={"animate": ["wave"]}
    )
    parts = {"controllers": {"main": {"states": STATES}}, "scripts": {"pre_animation": ["v.size = 2;"]}}
    return write_pack(tmp_path / "pack", clips=CLIPS, files={"entity/twin.json": twin}, **parts)


def turned(workspace, bone="arm", time=1):
    return channel(seek(workspace, time), bone)[0]


def try_key(workspace, degrees, waits=True):
    clip = workspace.loaded.project.library.find(Kind.CLIP, clip_id("wave"))
    workspace.trials.change([(clip.source.child("bones", "arm", "rotation", "2"), [degrees, 0, 0])])
    if waits:
        settle(workspace)


def type_keys(window, text, then=None):
    QTest.keyClicks(QApplication.focusWidget(), text)
    press(window, *filter(None, [then]))
    settle(window.workspace)


def test_a_key_and_a_molang_channel_are_changed_where_they_are_shown(make_window, pack):
    window = make_window(pack)
    workspace, movers = window.workspace, panel(window, "inspector").bones.movers
    seek(workspace, 1)
    workspace.inspection.pick(BoneRef("arm", "subject"))
    click_cell(movers, "2 s", 2)
    type_keys(window, "60")
    assert channel(workspace.stage.frame, "arm")[0] == 30
    press(window, "Up", "Up", "Tab")
    wait_until(movers.editor.isVisible)
    type_keys(window, "8", then="Escape")
    assert channel(workspace.stage.frame, "arm") == [31, 0, 0]
    click(movers.copy_button)
    assert QApplication.clipboard().text() == '"2": [62, 0, 0]'
    press(window, "Ctrl+Z")
    assert (turned(workspace), workspace.trials.all) == (20, ())

    workspace.inspection.pick(BoneRef("head", "subject"))
    click_cell(movers, "x: query.life_time * 10", 0, twice=True)
    type_keys(window, " +", then="Return")
    assert movers.editor.isVisible()
    assert movers.mistake.isVisible()
    type_keys(window, " 5", then="Return")
    assert turned(workspace, "head") == 15
    click(movers.revert_button)
    assert turned(workspace, "head") == 10


def test_conditions_blends_and_variables_are_found_and_changed(make_window, pack):
    window = make_window(pack)
    workspace, inspector = window.workspace, panel(window, "inspector")
    seek(workspace, 1)
    click_tab(inspector.tabs, values := inspector.values)
    workspace.inspection.select(AnimationRef.of(workspace.stage.preview.program.controllers[0], 0))
    assert values.table.current.cells == ("default",)
    click_cell(values.table, "still", 1)
    press(window, "Ctrl+A")
    type_keys(window, '"query.life_time > 0.5"', then="Return")
    assert turned(workspace) == 0

    type_into(values.search, "default blend")
    assert lines_of(values.table)["blend_transition"].cells[1] == "not set"
    click_cell(values.table, "blend_transition", 1)
    type_keys(window, "1", then="Return")
    assert 0 < turned(workspace) < 20
    wait_until(lambda: "Trials (2)" in lines_of(values.table))
    click(values.clear_button)
    assert turned(workspace) == 20

    click_tab(inspector.tabs, inspector.variables)
    click_cell(inspector.variables.table, "v.size", 2)
    press(window, "Up", "Return")
    assert seek(workspace, 1).values["variable.size"] == 3
    click_cell(inspector.variables.table, "v.size", 1)
    type_keys(window, "7", then="Return")
    assert workspace.inputs.key_in_force("variable.size").value == 7


def test_tab_in_play_stays_on_its_key_and_keeps_the_axis_before(make_window, tmp_path):
    window = make_window(write_pack(tmp_path, clips={"wave": turning("arm", {0: 0, 1: 10, 2: 20, 3: 30})}))
    workspace, bones = window.workspace, panel(window, "inspector").bones
    seek(workspace, 0.5)
    workspace.inspection.pick(BoneRef("arm", "subject"))
    workspace.playhead.set_speed(1e-9)
    workspace.playhead.set_playing(True)
    click_cell(bones.movers, "1 s", 2)
    type_keys(window, "60")
    workspace.playhead.seek(2.5)
    wait_until(lambda: workspace.stage.frame.time >= 2.5)
    bones.refresh()
    workspace.playhead.set_playing(False)
    bones.refresh()
    assert bones.movers.editor.isVisible()
    press(window, "Tab")
    type_keys(window, "7", then="Backtab")
    press(window, "Up", "Return")
    assert [(it.path[-1], it.value) for it in workspace.trials.all] == [("1", "[61, 7, 0]")]


def test_a_row_keeps_its_place_when_a_trial_is_listed_above_it(make_window, tmp_path):
    scripts = {"pre_animation": [f"v.a{it} = {it};" for it in range(80)]}
    window = make_window(write_pack(tmp_path, clips=CLIPS, scripts=scripts))
    inspector = panel(window, "inspector")
    click_tab(inspector.tabs, values := inspector.values)
    type_into(values.search, "pre_animation")
    table, tree = values.table, values.table.tree
    click_cell(table, "60", 1)
    was = tree.visualRect(tree.currentIndex())
    type_keys(window, " v.b = 1;")
    wait_until(lambda: values.clear_button.isEnabled())

    above = tree.viewport().mapTo(window, was.center() - QPoint(0, 2 * was.height()))
    QTest.mousePress(window.windowHandle(), LEFT, PLAIN, above)
    settle(window.workspace)
    QTest.mouseRelease(window.windowHandle(), LEFT, PLAIN, above)
    assert table.editor.text() == "v.a57 = 57;"
    press(window, "Escape")
    wait_until(lambda: "Trials (1)" in lines_of(table))
    assert tree.visualRect(tree.currentIndex()).top() == was.top() - 2 * was.height()


def test_a_trial_on_a_blockbench_key_is_listed_by_its_bone_and_time(make_window, tmp_path):
    clip = bbmodels.animation(bbmodels.key(0.5, (0, 0, 40)), name="idle")
    window = make_window(
        write_files(tmp_path, {"a.bbmodel": bbmodels.document(animations=[clip])}) / "a.bbmodel"
    )
    workspace, inspector = window.workspace, panel(window, "inspector")
    workspace.choose(replace(workspace.stage.actor, animation="idle"))
    settle(workspace)
    (track,) = workspace.stage.preview.clip.tracks
    workspace.trials.change(written_keys(track)[0].changes([1, 2, 3]))
    inspector.show_trials()
    assert {f"idle \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} {track.bone}", "rotation 0.5 s"} <= {
        *lines_of(inspector.values.table)
    }


def test_slips_are_named_and_other_spellings_are_taken(make_window, pack):
    window = make_window(pack)
    workspace, said = window.workspace, []
    editor = FieldEditor(workspace, window)
    editor.judged.connect(said.append)
    pivot = workspace.stage.preview.program.geometry.bones[0].source.child("pivot")

    def typed(text, value):
        editor.begin(trial_field(workspace, pivot if isinstance(value, list) else pivot.child(0), value))
        editor.setText(text)
        editor.textEdited.emit(text)
        result = said[-1] or workspace.trials.value(pivot)
        editor.end(keeps=False)
        return result

    assert typed("1, 2, 3", [0.0] * 3) == [1, 2, 3]
    assert typed("\N{MINUS SIGN}1\N{IDEOGRAPHIC FULL STOP}5", 0.0)[0] == -1.5
    assert typed("[1, null, 3]", [0.0] * 3) == typed("true", 0.0) == "This takes numbers."
    assert typed("1e999", 0.0) == "This number is too large."
    assert "lost" not in typed("up", 0.0)


def test_a_trial_reaches_every_subject_and_comes_back_after_a_restart(make_workspace, pack, tmp_path):
    workspace = make_workspace(pack)
    workspace.inputs.change("query.life_time", 0.5)
    workspace.choose(ActorSpec("test:twin", "entity"))
    settle(workspace)
    try_key(workspace, 80)
    workspace.choose(ActorSpec(ENTITY, "entity"))
    settle(workspace)
    workspace.inputs.undo()  # It takes back the pin, and not the trial that was made with the twin.
    assert (turned(workspace), dict(workspace.inputs.pins)) == (40, {})
    workspace.open([write_pack(tmp_path / "other", clips=CLIPS)])
    settle(workspace)
    assert workspace.trials.all == ()
    assert turned(make_workspace(pack)) == 40


def test_two_windows_keep_each_others_trials(make_workspace, pack):
    one, other = make_workspace(pack), make_workspace(pack)
    try_key(one, 80)
    nod = other.loaded.project.library.find(Kind.CLIP, clip_id("nod")).source
    other.trials.change([(nod.child("bones", "head", "rotation"), [7, 0, 0])])
    for workspace in (one, other):
        workspace.trials.save()
    later = make_workspace(pack)
    assert (turned(later), turned(later, "head")) == (40, 7)


def test_a_trial_goes_when_its_file_says_the_same_and_stays_until_then(make_workspace, pack):
    workspace, said = make_workspace(pack), []
    workspace.trials.noticed.connect(said.append)
    try_key(workspace, 80)
    for degrees, count in ((60, 1), (80, 0), (10, 0)):
        write_pack(pack, clips=CLIPS | {"wave": turning("arm", {0: 0, 2: degrees}, loop=True)})
        workspace.loaded.reload()
        settle(workspace)
        assert (len(workspace.trials.all), turned(workspace)) == (count, 40 if degrees > 10 else 5)
    workspace.inputs.undo()
    workspace.trials.save()
    assert (len(said), workspace.trials.all, make_workspace(pack).trials.all) == (1, (), ())


def test_a_trial_stays_on_its_line_of_a_script_when_another_is_put_before_it(make_workspace, tmp_path):
    def write(*lines):
        return write_pack(
            tmp_path, clips={"wave": turning("arm", "v.a + v.b")}, scripts={"pre_animation": lines}
        )

    workspace = make_workspace(write("v.a = 1;", "v.b = 2;"))
    first = workspace.stage.preview.program.entity.pre_animation[0].source
    workspace.trials.change([(first._replace(path=(*first.path[:-1], 1)), "v.b = 20;")])
    for last, count in (("v.b = 2;", 1), ("v.b = 20;", 0)):
        write("v.new = 0;", "v.a = 1;", last)
        workspace.loaded.reload()
        settle(workspace)
        assert (turned(workspace), len(workspace.trials.all)) == (21, count)


def test_a_tried_condition_shows_before_its_particles_are_replayed(make_workspace):
    workspace = make_workspace(resource_path("demo"))
    workspace.choose(ActorSpec("bonescope:ember", "entity"))
    settle(workspace)
    stage, before = workspace.stage, seek(workspace, 2)
    main = workspace.loaded.project.library.find(Kind.CONTROLLER, "controller.animation.ember.main").source
    stage.set_dragging(True)  # It holds the run back.
    workspace.trials.change(
        [(main.child("states", "roam", "transitions", 2, "sit"), "query.life_time > 1.4")]
    )
    settle(workspace)
    early = stage.frame
    assert early.find_particles is before.find_particles
    stage.set_dragging(False)
    settle(workspace)
    assert early.to_dict()["bones"] == stage.frame.to_dict()["bones"] != before.to_dict()["bones"]
    assert stage.frame.find_particles is not before.find_particles


def test_a_trial_that_acts_early_in_the_run_shows_before_the_panels_are_built_again(make_workspace):
    workspace = make_workspace(resource_path("demo"))
    workspace.choose(ActorSpec("bonescope:ember", "entity"))
    settle(workspace)
    stage, states = workspace.stage, []
    seek(workspace, 5)
    stage._building_due.setInterval(60_000)
    main = workspace.loaded.project.library.find(Kind.CONTROLLER, "controller.animation.ember.main").source
    stage.frame_changed.connect(lambda: states.append(stage.frame.states["controller.animation.ember.main"]))
    exits = main.child("states", "roam", "transitions", 2, "sit"), main.child("states", "sit", "transitions")
    workspace.trials.change([(exits[0], "query.life_time < 1"), (exits[1], [])])
    wait_until(lambda: "sit" in states)
    assert stage.is_frame_ahead


def test_an_actor_that_is_picked_just_after_a_trial_stays_addressed(make_workspace, pack):
    workspace = make_workspace(pack)
    workspace.show(workspace.stage.spec.with_actor(ActorSpec(ENTITY, "entity", name="other")))
    settle(workspace)
    try_key(workspace, 80)
    workspace.trials.replace(())
    workspace.stage.address("other")
    settle(workspace)
    assert (workspace.stage.actor.name, workspace.stage.spec.trials) == ("other", ())


def test_a_trial_stays_in_the_picture_when_another_actor_is_picked_at_once(make_workspace, pack):
    workspace, shown = make_workspace(pack), []
    workspace.show(workspace.stage.spec.with_actor(ActorSpec(ENTITY, "entity", name="other")))
    settle(workspace)
    assert turned(workspace) == 20
    workspace.stage.frame_changed.connect(lambda: shown.append(channel(workspace.stage.frame, "arm")[0]))
    try_key(workspace, 80, waits=False)
    workspace.stage.address("other")
    settle(workspace)
    assert (set(shown), workspace.stage.frame.addressed) == ({40}, "other")


@pytest.mark.parametrize("is_the_subject", [False, True])
def test_a_trial_outlasts_an_edit_that_is_refused_just_after_it(make_workspace, pack, is_the_subject):
    workspace, refusals = make_workspace(pack), []
    workspace.refused.connect(refusals.append)
    try_key(workspace, 80, waits=False)
    if is_the_subject:
        workspace.choose(ActorSpec("test:absent", "entity"))
    else:
        workspace.show(
            workspace.inputs.edits.current.with_actor(ActorSpec("test:absent", "entity", name="other"))
        )
    settle(workspace)
    stage = workspace.stage
    assert (len(refusals), len(workspace.trials.all), stage.is_frame_ahead) == (1, 1, False)
    assert (stage.spec.trials, len(stage.spec.actors), turned(workspace)) == (workspace.trials.all, 1, 40)


def test_the_window_gets_a_trials_run_with_its_particles_replayed(make_workspace, monkeypatch):
    """Or the next trial, and playing, would wait for them."""
    workspace = make_workspace(resource_path("demo"))
    workspace.choose(ActorSpec("bonescope:ember", "entity"))
    settle(workspace)
    seek(workspace, 20)
    steps, step = [], World.step
    workspace.stage.shown.connect(
        lambda: monkeypatch.setattr(
            World, "step", lambda *given, **named: steps.append(1) or step(*given, **named)
        )
    )
    bone = workspace.stage.preview.program.geometry.bones[3]
    workspace.trials.change([(bone.source.child("pivot"), [1, 12, 3])])
    settle(workspace)
    assert workspace.stage.frame.particle_count
    assert 0 < len(steps) < 100


def test_a_scenario_plays_its_trials_but_a_test_judges_the_files(make_workspace, pack, tmp_path):
    workspace, file = make_workspace(pack), tmp_path / "a.bonescope"
    try_key(workspace, 80)
    seek(workspace, 1)
    assert workspace.scenarios.save(file)
    posed = CliRunner().invoke(main, ["pose", str(file), "--json"])
    assert json.loads(posed.stdout)["bones"]["arm"]["rotation"][0] == 40

    (pack / CLIPS_FILE).rename(moved := pack / "animations/moved.json")
    assert "has no place in" in CliRunner().invoke(main, ["pose", str(file)]).stderr
    moved.rename(pack / CLIPS_FILE)

    expected = {"at": 1, "bone": "arm", "rotation": [40, 0, 0]}
    file.write_text(json.dumps(json.loads(file.read_text()) | {"expect": [expected]}))
    tested = CliRunner().invoke(main, ["test", str(file)])
    assert tested.exit_code == 1
    assert "Its trials are left out" in tested.output


def test_a_patch_is_saved_anywhere_but_in_the_pack(make_workspace, pack, tmp_path):
    workspace, refusals = make_workspace(pack), []
    workspace.refused.connect(refusals.append)
    try_key(workspace, 80)
    workspace.trials.save_patch(pack / "animations" / "a.patch")
    workspace.trials.save_patch(tmp_path / "a.patch")
    assert ["it would change a pack" in it for it in refusals] == [True]
    assert (tmp_path / "a.patch").read_text().startswith(f"--- a/{CLIPS_FILE}\t\n")


@pytest.mark.parametrize(
    ("text", "cursor", "steps", "after"),
    [
        ("0.25", 0, "1", "0.26"),
        ("-1", 2, "1", "0"),
        ("0", 1, "-0.1", "-0.1"),
        ("[1, -2, 3]", 5, "10", "[1, 8, 3]"),
        ("v.a2 - 5", 3, "1", "v.a2 - 6"),
        ("q.x * -5", 8, "1", "q.x * -4"),
        ("math.sin(q.x)-5", 15, "1", "math.sin(q.x)-6"),
    ],
)
def test_the_number_at_the_cursor_steps_by_its_last_digit(text, cursor, steps, after):
    assert stepped(text, cursor, Decimal(steps))[0] == after
