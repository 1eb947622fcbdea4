"""Edit, save, look: real files, the real watcher and the real window."""

import os
import shutil
from dataclasses import replace

import pytest
from bbmodels import animation, document, key
from driving import click, ghost_of, panel, pixels_of, seek, settle, wait_until
from packs import (
    CLIPS_FILE,
    as_bytes,
    channel,
    clips_json,
    entity_json,
    geometry_json,
    image,
    pack_files,
    turning,
    write_files,
    zipped,
)

from bonescope.app.workspace import live_reload as live
from bonescope.app.workspace import watcher


@pytest.fixture(autouse=True, params=["polling"] if watcher.POLLS else ["events", "polling"])
def way_of_watching(request, monkeypatch):
    monkeypatch.setattr(watcher, "POLLS", request.param == "polling")


def waving(speed, **fields):
    return clips_json({"wave": turning("arm", f"q.life_time * {speed} + q.is_baby", loop=True, **fields)})


FILES = pack_files(clips={"wave": {}}, files={CLIPS_FILE: waving(10)})


def arm(workspace):
    return channel(workspace.stage.frame, "arm")[0]


def wait_for_arm(workspace, angle):
    loaded, stage = workspace.loaded, workspace.stage
    wait_until(lambda: arm(workspace) == pytest.approx(angle) and stage.settled and loaded.is_current)


def test_a_save_shows_at_the_same_playhead_through_a_broken_save_and_back(make_window, tmp_path):
    window = make_window(write_files(tmp_path, FILES))
    workspace, banner, opened = window.workspace, window.reload_banner, []
    workspace.source_wanted.disconnect()
    workspace.source_wanted.connect(opened.append)
    workspace.inputs.change("query.is_baby", 1.0)
    seek(workspace, 2.0)
    camera, picture = workspace.view.camera, pixels_of(window.viewport.canvas.grabFramebuffer())
    assert arm(workspace) == pytest.approx(21)

    write_files(tmp_path, {CLIPS_FILE: waving(40)})
    wait_for_arm(workspace, 81)
    assert (pixels_of(window.viewport.canvas.grabFramebuffer()) != picture).any()

    write_files(tmp_path, {CLIPS_FILE: '{\n  "animations": {\n    "animation.mob.wave" {'})
    wait_until(lambda: "mob.animation.json, line 3" in banner.message.text())
    assert banner.isVisible() and arm(workspace) == pytest.approx(81)
    assert [it.code for it in workspace.loaded.problems] == ["broken-json"]
    click(banner.open_button)
    assert [(it.file.name, it.locate()[0]) for it in opened] == [("mob.animation.json", 3)]

    (tmp_path / "new.tmp").write_bytes(as_bytes(waving(20)))
    os.replace(tmp_path / "new.tmp", tmp_path / CLIPS_FILE)
    wait_for_arm(workspace, 41)
    assert not banner.isVisible() and not workspace.loaded.problems
    assert (workspace.playhead.time, workspace.view.camera) == (2.0, camera)


def test_the_browser_stays_where_it_was_scrolled(make_window, tmp_path):
    others = {f"entity/{number}.json": entity_json(identifier=f"test:z{number}") for number in range(80)}
    window = make_window(write_files(tmp_path, FILES | others))
    bar = panel(window, "browser").subjects.verticalScrollBar()
    seek(window.workspace, 1.0)
    bar.setValue(30)
    write_files(tmp_path, {CLIPS_FILE: waving(40)})
    wait_for_arm(window.workspace, 40)
    assert bar.value() == 30


@pytest.mark.parametrize("whole", [True, False], ids=["the folder", "its content"])
def test_a_pack_that_is_deleted_and_written_again_keeps_its_place(make_workspace, tmp_path, whole):
    workspace = make_workspace(root := write_files(tmp_path / "build/pack", FILES))
    seek(workspace, 1.0)
    for speed in (20, 30):
        shutil.rmtree(root.parent if whole else root / "entity")
        wait_until(lambda: workspace.loaded.unopenable or workspace.live.lost)
        write_files(root, FILES | {CLIPS_FILE: waving(speed)})
        wait_for_arm(workspace, speed)
        assert (workspace.loaded.unopenable, workspace.live.lost) == ("", None)


def test_a_rewritten_archive(make_workspace, tmp_path):
    (path := tmp_path / "a.mcpack").write_bytes(zipped(FILES))
    seek(workspace := make_workspace(path), 1.0)
    path.write_bytes(zipped(FILES)[:100])
    wait_until(lambda: "cut off" in workspace.loaded.unopenable)
    path.write_bytes(zipped(FILES | {CLIPS_FILE: waving(50)}))
    wait_for_arm(workspace, 50)


def test_a_blockbench_project_through_a_cut_off_save(make_workspace, tmp_path):
    def saved(angle):
        return as_bytes(document("5.0", animations=[animation(key(0, (0, 0, angle)), key(2, (0, 0, angle)))]))

    def roll():
        return channel(workspace.stage.frame, "arm")[2]

    (path := tmp_path / "a.bbmodel").write_bytes(saved(10))
    seek(workspace := make_workspace(path), 1.0)
    path.write_bytes(saved(30)[:200])
    wait_until(lambda: workspace.loaded.held_back)
    assert roll() == pytest.approx(10)
    path.write_bytes(saved(30))
    wait_until(lambda: roll() == pytest.approx(30))
    assert (workspace.playhead.time, workspace.loaded.held_back) == (1.0, [])


def test_a_lone_model_with_its_clip_and_a_chosen_texture(make_workspace, tmp_path):
    files = {"a/mob.geo.json": geometry_json(), "a/mob.animation.json": waving(10, animation_length=2)}
    write_files(tmp_path, files | {"b/skin.png": image((255, 0, 0))})
    workspace = make_workspace(tmp_path / "a/mob.geo.json")
    workspace.open([tmp_path / "b/skin.png"])
    settle(workspace)
    seek(workspace, 1.0)
    for green in (100, 200):
        write_files(tmp_path, {"b/skin.png": image((0, green, 0))})
        wait_until(lambda green=green: workspace.stage.frame.draws[0].textures[0].pixels[0, 0, 1] == green)
    write_files(tmp_path, {"a/mob.animation.json": waving(30, animation_length=3)})
    wait_for_arm(workspace, 30)
    assert workspace.playhead.loop_range == (0.0, 3.0)


def test_the_ghost_is_the_pose_before_the_last_save_at_any_time(make_workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "ONE_SAVE_MILLISECONDS", 0)
    seek(workspace := make_workspace(write_files(tmp_path, FILES)), 1.0)
    workspace.live.show_ghost(True)
    assert ghost_of(workspace) is None
    for before, speed in ((10, 20), (20, 30)):
        write_files(tmp_path, {CLIPS_FILE: waving(speed)})
        wait_for_arm(workspace, speed)
        wait_until(lambda: ghost_of(workspace) is not None)
        assert channel(ghost_of(workspace), "arm")[0] == pytest.approx(before)
    seek(workspace, 3.0)
    wait_until(lambda: channel(ghost_of(workspace), "arm")[0] == pytest.approx(60))
    workspace.live.show_ghost(False)
    assert ghost_of(workspace) is None


def test_a_save_shows_the_ghost_and_a_button_that_hides_it(make_window, tmp_path):
    window = make_window(write_files(tmp_path, FILES))
    workspace, button = window.workspace, window.viewport.captions.ghost_button
    seek(workspace, 1.0)
    assert not button.isVisible()
    write_files(tmp_path, {CLIPS_FILE: waving(20)})
    wait_until(lambda: ghost_of(workspace) is not None)
    click(button)
    assert (ghost_of(workspace), button.text()) == (None, "Show the old pose")


def test_switching_it_on_catches_up(make_workspace, tmp_path):
    seek(workspace := make_workspace(write_files(tmp_path, FILES)), 1.0)
    workspace.live.set_on(False)
    write_files(tmp_path, {CLIPS_FILE: waving(20)})
    workspace.live.set_on(True)
    wait_for_arm(workspace, 20)


def test_files_are_polled_when_the_system_refuses_to_watch(make_workspace, tmp_path, monkeypatch):
    def refuse(*paths, **options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr("watchfiles.watch", refuse)
    seek(workspace := make_workspace(write_files(tmp_path, FILES)), 1.0)
    write_files(tmp_path, {CLIPS_FILE: waving(20)})
    wait_for_arm(workspace, 20)


def test_the_ghost_follows_the_whole_scene_and_leaves_room_for_another(make_workspace, tmp_path):
    frame = seek(workspace := make_workspace(write_files(tmp_path, FILES)), 1.0)
    workspace.aids.show_ghost("a platform", frame)
    write_files(tmp_path, {CLIPS_FILE: waving(20)})
    wait_for_arm(workspace, 20)
    twin = replace(workspace.stage.actor, name="twin", position=(2, 0, 0))
    workspace.show(workspace.stage.preview.spec.with_actor(twin))
    wait_until(lambda: any("twin" in it.actors for it in workspace.aids.ghosts.values()))
    other, old = workspace.aids.ghosts.values()
    assert other is frame
    assert channel(replace(old, addressed="twin"), "arm")[0] == pytest.approx(10)
