import pytest
from bbmodels import animation, cube, group, key
from driving import click, click_item, drag_slider, ghost_of, panel, seek, settle, texts, wait_until
from fmm_servers import PLUGIN, bow_files, model, states, write_server
from inspecting import click_tab
from packs import channel, write_files
from PySide6.QtCore import QPoint

from bonescope.app.panels.platform.ghost import GhostMode
from bonescope.app.workspace.aids import Aid
from bonescope.engine.analysis.bones import written_keys
from bonescope.engine.scene.spec import ActorSpec
from bonescope.resources import resource_path

TICK_BOX = QPoint(8, 8)


def golem(value="q.anim_time * 40"):
    return model(
        elements=[cube(), cube("size", low=(-8, 0, -4), high=(8, 32, 4))],
        outliner=[group("Arm", "box"), group("hitbox", "size"), group("m_back")],
        animations=[animation(key(0, (value, 0, 0)), name="idle", bone="Arm", length=1)],
    )


def page_of(window):
    return panel(window, "platform").page


def differences_of(window):
    page = page_of(window)
    click_tab(page.tabs, page.differences)
    wait_until(lambda: not page.differences.worker.busy)
    return page.differences.rows


def choose(box, data):
    box.setCurrentIndex(box.findData(data))
    box.activated.emit(box.currentIndex())


@pytest.fixture
def window(make_window, tmp_path):
    return make_window(write_server(tmp_path, {"models/golem.bbmodel": golem()}))


def test_opening_a_server_shows_the_page_and_its_marks_unasked(make_window, tmp_path):
    window = make_window(layout="preview")
    window.workspace.open([write_server(tmp_path, {"models/golem.bbmodel": golem()})])
    wait_until(lambda: ghost_of(window.workspace) is not None)
    assert Aid.COLLISION_BOX in window.workspace.aids.on


def test_it_says_and_marks_what_the_names_mean(window):
    page, aids = page_of(window), window.workspace.aids
    assert {"Hitbox: 1 wide, 0.5 deep, 2 high", "Seats: m_back"} <= set(page.facts.text().splitlines())
    assert aids.on == {Aid.COLLISION_BOX, Aid.LOCATORS}
    click(page.marks, TICK_BOX)
    assert not aids.on
    clips = panel(window, "browser").animations
    assert [clips.summary_in(at).brief for at, it in clips.rows.items() if it.title == "idle"] == ["1.00 s"]


def test_the_editors_playback_is_beside_over_or_hidden(window):
    page = page_of(window)
    frame = seek(window.workspace, 0.5)
    assert (channel(frame, "Arm")[0], channel(ghost_of(window.workspace), "Arm")[0]) == pytest.approx(
        (0, 20), abs=0.7
    )
    assert ghost_of(window.workspace).scene_vertices[:, 0].max() < frame.scene_vertices[:, 0].min()
    choose(page.mode, GhostMode.OVERLAID)
    assert ghost_of(window.workspace).bounds[:, 0] == pytest.approx(frame.bounds[:, 0])
    choose(page.mode, GhostMode.HIDDEN)
    assert ghost_of(window.workspace) is None


def test_a_difference_leads_to_its_moment_and_goes_when_it_is_fixed(window, tmp_path):
    workspace, rows = window.workspace, differences_of(window)
    click_item(rows, rows.topLevelItem(0))
    wait_until(lambda: workspace.inspection.bone is not None)
    settle(workspace)
    assert (workspace.stage.actor.animation, workspace.inspection.bone.name) == ("idle", "arm")
    assert workspace.stage.frame.time == pytest.approx(0.95)
    write_files(tmp_path / PLUGIN, {"models/golem.bbmodel": golem(12)})
    workspace.loaded.reload()
    wait_until(lambda: any("as the editor does" in it for it in texts(window)))
    assert rows.topLevelItemCount() == 0


def test_a_trial_reaches_the_editors_playback_and_the_differences(window):
    workspace = window.workspace
    assert differences_of(window).topLevelItemCount()
    clip = next(it.clip for it in workspace.stage.preview.program.clips if it.name == "idle")
    workspace.trials.change(written_keys(clip.tracks[0])[0].changes([25, 0, 0]))
    frame = seek(workspace, 0.5)
    assert not differences_of(window).topLevelItemCount()
    wait_until(lambda: workspace.aids.settled)
    assert channel(ghost_of(workspace), "Arm") == channel(frame, "Arm") != [0, 0, 0]


def test_a_plain_project_is_switched_to_the_platform_and_back(make_window, tmp_path):
    window = make_window(write_files(tmp_path, {"Golem.bbmodel": golem()}) / "Golem.bbmodel")
    workspace, choice = window.workspace, panel(window, "platform").choice
    choose(choice, "fmm")
    wait_until(lambda: ghost_of(workspace) is not None)
    assert workspace.stage.preview.program.entity.id == "golem"
    choose(choice, "bedrock")
    wait_until(lambda: ghost_of(workspace) is None)


def test_the_slider_steps_through_a_bow(make_window, tmp_path):
    window = make_window(write_server(tmp_path, bow_files()))
    page = page_of(window)
    drag_slider(page.draw, 0.33)
    settle(window.workspace)
    assert (window.workspace.stage.actor.subject, page.draw_state.text()) == ("cool_bow#held", "_draw_start")
    window.workspace.choose(ActorSpec("cool_bow_idle", "entity"))
    settle(window.workspace)
    drag_slider(page.draw, 0.33)
    settle(window.workspace)
    assert window.workspace.stage.frame.body.geometry.id == "cool_bow_draw_start"
    assert page.draw_state.text() == "_draw_start"


def test_the_disguise_switch_changes_the_state_machine(make_window, tmp_path):
    window = make_window(
        write_server(tmp_path, {"models/a.bbmodel": model(animations=states("spawn", "idle"))})
    )
    assert channel(seek(window.workspace, 0.5), "arm")[0] == 10
    click(page_of(window).disguise, TICK_BOX)
    assert channel(seek(window.workspace, 0.5), "arm")[0] == 20


def test_the_marks_go_with_the_platform(make_window, tmp_path):
    window = make_window(write_server(tmp_path, {"models/golem.bbmodel": golem()}))
    page_of(window)
    assert Aid.COLLISION_BOX in window.workspace.aids.on
    choose(panel(window, "platform").choice, "bedrock")
    settle(window.workspace)
    assert Aid.COLLISION_BOX not in window.workspace.aids.on


def test_the_table_has_room_on_a_small_screen(make_window):
    window = make_window(resource_path("examples/fmm"), layout="check")
    window.resize(1280, 720)
    wait_until(lambda: window.height() == 720)
    rows = differences_of(window)
    assert rows.viewport().height() >= 7 * rows.sizeHintForRow(0) > 0
