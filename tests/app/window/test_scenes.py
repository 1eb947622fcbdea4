"""Other actors and taking the controls, in the real window."""

import numpy as np
import pytest
from driving import LEFT, RIGHT, click, drag, panel, press, seek, settle, texts, wait_until
from packs import (
    ENTITY,
    channel,
    entity_json,
    manifest_json,
    turning,
    write_files,
    write_pack,
)
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QToolBar

from bonescope.app.panels.scene import SceneEditor
from bonescope.app.panels.scene.browsing import dragged_data
from bonescope.app.render.camera import first_person_camera
from bonescope.app.workspace.aids import Aid
from bonescope.engine.scene import ActorSpec

PLAYER = "minecraft:player"
SENSING = "q.modified_move_speed * 0 + q.is_sneaking * 20 + v.is_first_person + v.attack_time * 0"
COMPONENTS = {
    "minecraft:collision_box": {"width": 1, "height": 1},
    "minecraft:rideable": {"seats": {"position": [0, 1.25, 0]}},
    "minecraft:attack": {"damage": 1},
    "minecraft:behavior.melee_attack": {},
}


def write_addon(folder, wave=10):
    clips = {"sense": turning("arm", SENSING), "wave": turning("head", f"q.life_time * {wave}")}
    write_pack(folder / "rp", clips=clips, files={"entity/player.json": entity_json(identifier=PLAYER)})
    entity = {"description": {"identifier": ENTITY}, "components": COMPONENTS}
    files = {"entities/mob.json": {"format_version": "1.20.0", "minecraft:entity": entity}}
    write_files(folder / "bp", {"manifest.json": manifest_json(module="data"), **files})
    return folder


@pytest.fixture
def window(make_window, tmp_path):
    window = make_window(write_addon(tmp_path / "addon"), layout="preview")
    window.workspace.choose(ActorSpec(ENTITY, "entity"))
    settle(window.workspace)
    return window


def actors(window):
    wait_until(lambda: not SceneEditor.of(window.workspace).worker.busy)
    settle(window.workspace)
    return window.workspace.stage.spec.actors


def add(window, role=None):
    SceneEditor.of(window.workspace).add(ActorSpec(PLAYER, "entity"), role)
    return actors(window)[-1]


def pick(menu, text):
    next(it for it in menu.actions() if it.text() == text).trigger()
    menu.close()


def point_on(window, actor):
    """The middle of its body, in the viewport."""
    x, y, _, w = window.workspace.view.view_projection() @ (
        *np.add(np.multiply(actor.position, 16), (0, 6, 0)),
        1,
    )
    return QPointF((1 + x / w) * window.viewport.width() / 2, (1 - y / w) * window.viewport.height() / 2)


def test_a_player_for_scale_is_one_key_and_is_chosen_removed_and_brought_back(window):
    stage, bar = window.workspace.stage, window.viewport.captions.actors
    assert not bar.isVisible()
    press(window, "P")
    subject, player = actors(window)
    assert (player.subject, player.role) == (PLAYER, None) and player.position[0] < -0.75
    click(window.viewport, point_on(window, player))
    assert (stage.actor.name, window.workspace.inspection.bone.actor) == ("player", "player")
    assert bar.buttons["player"].isChecked()
    press(window, "Delete")
    assert actors(window) == (subject,) and stage.actor.name == "subject"
    press(window, "Ctrl+Z")
    assert actors(window) == (subject, player)


def test_the_browsers_menu_adds_a_rider_and_leaves_the_subject(window):
    view = panel(window, "browser").subjects
    view.scrollToItem(item := view.item_of(("entity", PLAYER)))
    click(view.viewport(), view.visualItemRect(item).center(), RIGHT)
    wait_until(QApplication.activePopupWidget)
    pick(QApplication.activePopupWidget(), "Add as a rider")
    assert [(it.subject, it.role) for it in actors(window)] == [(ENTITY, None), (PLAYER, "rider")]
    before = window.viewport.canvas.grabFramebuffer()
    window.workspace.aids.switch(Aid.SEATS, True)
    assert window.viewport.canvas.grabFramebuffer() != before
    assert [name for name, _ in window.viewport.captions.names.plates()] == ["Seat 1"]


def test_a_dropped_subject_stands_where_it_fell(window):
    window.workspace.view.set_camera(window.workspace.view.camera.zoomed(0.3))
    x, y, _, w = window.workspace.view.view_projection() @ (32, 0, 16, 1)
    at = QPointF((1 + x / w) * window.viewport.width() / 2, (1 - y / w) * window.viewport.height() / 2)
    data = dragged_data(ActorSpec(ENTITY, "entity", "wave"))
    window.viewport.dropEvent(
        QDropEvent(at, Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    pick(QApplication.activePopupWidget(), "Add as a bystander")
    added = actors(window)[1]
    assert (added.animation, added.position) == ("wave", pytest.approx((2, 0, 1), abs=0.01))


def test_the_scene_menu_finds_a_part_of_a_name_and_refuses_an_unknown_one(window):
    for typed in ("nobody", "play"):
        pick(window.viewport.captions.scene_menu, "Add a target…")
        dialog = next(it for it in window.findChildren(QInputDialog) if it.isVisible())
        dialog.setTextValue(typed)
        dialog.accept()
        added = actors(window)[1:]
    assert [(it.subject, it.role) for it in added] == [(PLAYER, "target")]
    assert "nobody" in window.banner.message.text()


def test_without_a_player_in_any_pack_the_vanilla_pack_is_asked_for(make_window, tmp_path):
    press(window := make_window(write_pack(tmp_path / "rp")), "P")
    assert len(actors(window)) == 1 and "vanilla pack" in window.banner.message.text()


def test_the_tool_bar_fits_a_laptop(window):
    assert window.findChild(QToolBar, "tools").sizeHint().width() <= 1280


def test_a_long_remark_wraps_inside_the_viewport(window):
    captions = window.viewport.captions
    captions.readout.setText("left_front_leg.shank.foot.toe, " * 12)
    captions.fit()
    assert window.viewport.rect().contains(captions.readout.geometry())
    assert captions.readout.height() > 2 * captions.readout.fontMetrics().height()


def test_a_dragged_target_faces_the_subject_and_the_drag_is_undone_as_one(window):
    target, camera = add(window, "target"), window.workspace.view.camera
    window.workspace.aids.switch(Aid.REACH, True)
    assert "Reach 0.80 blocks, target 0.72 away" in texts(window.viewport)
    drag(window.viewport, start := point_on(window, target), start + QPointF(80, 0))
    moved = actors(window)[1]
    assert point_on(window, moved).x() == pytest.approx(start.x() + 80, abs=12)
    assert moved.position[1] == 0 and moved.yaw != target.yaw and window.workspace.view.camera == camera
    assert window.workspace.stage.frame.actors["player"].body.placement.position == moved.position
    press(window, "Ctrl+Z")
    assert actors(window)[1] == target


def test_another_clip_and_another_version_play_on_the_same_clock(window, tmp_path):
    workspace, editor = window.workspace, SceneEditor.of(window.workspace)
    editor.add_copy(animation="wave")
    copy = actors(window)[1]
    editor.open_version(write_addon(tmp_path / "old", wave=30))
    actors(window)
    frame = seek(workspace, 1.0)
    wait_until(lambda: not editor.version.replay.is_pending)
    (old,) = workspace.aids.ghosts.values()
    turns = frame.to_dict()["actors"][copy.name]["bones"]["head"]["rotation"], channel(old, "head")
    assert [it[0] for it in turns] == [10, 30]
    assert old.scene_vertices[:, 0].min() > frame.scene_vertices[:, 0].max()
    workspace.choose(ActorSpec(PLAYER, "entity"))
    settle(workspace)
    assert not workspace.aids.ghosts


def take_controls(window):
    """Returns a function that holds some keys for some seconds of the run."""
    workspace, handle = window.workspace, window.windowHandle()
    workspace.playhead.findChild(QTimer).blockSignals(True)
    press(window, "C")

    def play(seconds, *keys):
        for key in keys:
            QTest.keyPress(handle, key)
        for _ in range(round(seconds * 20)):
            workspace.playhead.advance(0.05)
            wait_until(lambda: workspace.stage.settled)
        for key in keys:
            QTest.keyRelease(handle, key)
        return workspace.stage.frame

    return play


def test_a_take_is_recorded_as_keys_that_rewind_and_is_undone_as_one(window):
    workspace, before = window.workspace, actors(window)
    camera, play = workspace.view.camera, take_controls(window)
    assert play(0.5, Qt.Key.Key_W).values["query.ground_speed"] == pytest.approx(4.3)
    assert workspace.aids.floor.z < -16
    assert channel(play(0.2, Qt.Key.Key_Shift), "arm")[0] == 20
    jumping = play(0.35, Qt.Key.Key_Space)
    assert jumping.body.placement.position[1] > 1.2 and workspace.playhead.playing
    click(window.viewport)
    assert 0 < play(0.15).values["variable.attack_time"] < 1
    press(window, "Esc")
    assert (workspace.playhead.playing, workspace.view.camera) == (False, camera)
    assert workspace.playhead.looping and workspace.playhead.loop_range == pytest.approx((0, 1.2), abs=0.05)
    assert seek(workspace, jumping.time).to_dict() == jumping.to_dict()
    press(window, "Ctrl+Z")
    assert actors(window) == before


def test_f5_goes_through_three_views_and_first_person_has_the_games_frame(window):
    view, play, cameras = window.workspace.view, take_controls(window), []
    for _ in range(3):
        play(0.15)
        cameras.append(view.camera)
        frame = window.viewport.captions.game_frame.screen_rect
        press(window, "F5")
    assert [abs(it.yaw) for it in cameras[:2]] == [180, 0] and cameras[2] == first_person_camera()
    assert frame.width() / frame.height() == pytest.approx(16 / 9)
    play(0.15)
    assert not view.is_first_person and window.viewport.driver.is_on
    press(window, "Esc")


def test_the_camera_stays_behind_a_long_tail(make_window, tmp_path):
    clips = {"stretch": {"loop": True, "bones": {"body": {"position": [0, 0, 160]}}}}
    window = make_window(write_pack(tmp_path / "rp", clips=clips))
    tail = take_controls(window)(0.15).vertices[:, 2].max()
    *_, depth = window.workspace.view.view_projection() @ (0, 0, tail, 1)
    press(window, "Esc")
    assert tail > 160 and depth > 16


def test_the_mouse_turns_a_riders_mount(window):
    workspace = window.workspace
    add(window, "rider")
    workspace.stage.address("player")
    settle(workspace)
    play = take_controls(window)
    # Qt drops a move to where the pointer already is, which an earlier test decides.
    for offset in (QPoint(0, 7), QPoint(0, 0), QPoint(50, 0)):
        QTest.mouseMove(
            window.windowHandle(),
            window.viewport.mapTo(window, window.viewport.rect().center()) + offset,
        )
    play(0.3, Qt.Key.Key_W)
    press(window, "Esc")
    mount, rider = actors(window)
    assert mount.pins["query.body_y_rotation"][-1].value == 10
    assert "query.ground_speed" in mount.pins and "query.ground_speed" not in rider.pins
