"""Fitting a weapon to the hand by dragging it, and taking the numbers back to the file."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from driving import CONTROL, LEFT, PLAIN, RIGHT, click, drag, pixels_of, press, settle, texts
from packs import CLIPS_FILE, line_of, turning, write_pack
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

from bonescope.app.render.style import Style
from bonescope.engine.analysis.bones import FREE, BoneRef
from bonescope.engine.model import transformed
from bonescope.engine.runtime.inputs import FIRST_PERSON_SWITCH
from bonescope.engine.scene import ActorSpec, Pins, SceneSpec
from bonescope.resources import resource_path

SWORD = "bonescope:ember_sword"


def on_screen(window, ref):
    """A point where a click hits some bone of that actor."""
    viewport, frame = window.viewport, window.workspace.stage.frame
    draw = next(it for it in frame.draws if it.posed.actor == ref.actor)
    corners = transformed(draw.transform, draw.posed.placed(draw.mesh))[draw.mesh.triangles].mean(axis=1)
    points = (QPointF(*it).toPoint() for it in viewport.gizmo.projection.pixels(corners).tolist())
    free = (it for it in points if viewport.rect().contains(it) and viewport.childAt(it) is None)
    return next(it for it in free if (hit := viewport.bone_at(QPointF(it))) and hit.actor == ref.actor)


def handle(window, *axes):
    points = next(it.points for it in window.viewport.gizmo.handles if it.axes == axes)
    return QPointF(*(points[5] if len(points) > 60 else points.mean(axis=0))).toPoint()


def pointer(window, action, at, modifiers=PLAIN, button=LEFT):
    button = Qt.MouseButton.NoButton if action == "Move" else button
    where = window.viewport.mapTo(window, at)
    QTest.mouseEvent(QTest.MouseAction[f"Mouse{action}"], window.windowHandle(), button, modifiers, where)
    settle(window.workspace)


@pytest.mark.parametrize("view", ["third_person", "first_person"])
def test_a_sword_is_fitted_by_dragging_and_pasting_what_is_copied_gives_the_same_frame(
    make_window, tmp_path, view
):
    demo = Path(shutil.copytree(resource_path("demo"), tmp_path / "demo"))
    window, file = make_window(demo), demo / "resource_pack/animations/ember_sword.animation.json"
    workspace, viewport, written = window.workspace, window.viewport, file.read_text()
    gizmo, readout, sword = viewport.gizmo, viewport.captions.gizmo_readout, BoneRef("sword")
    pins = Pins().held(FIRST_PERSON_SWITCH, 1.0 if view == "first_person" else None)
    workspace.show(SceneSpec((ActorSpec(SWORD, "attachable", pins=pins),)))
    settle(workspace)
    workspace.live.set_on(False)
    plain = workspace.stage.frame.to_dict()

    click(viewport, on_screen(window, sword))
    settle(workspace)
    assert (workspace.inspection.bone, readout.title.text()) == (sword, "sword · position")
    assert readout.clip_button.text().endswith(f"sword.{view} ▾")
    before, start = gizmo.projection.pixels(gizmo.grip), handle(window, *FREE)
    preview = workspace.stage.preview
    pointer(window, "Press", start)
    pointer(window, "Move", start + QPoint(-30, -20))
    assert gizmo.projection.pixels(gizmo.grip) - before == approx([-30, -20], abs=2.5)
    assert workspace.stage.preview is preview  # However long the pointer rests.
    pointer(window, "Release", start + QPoint(-30, -20))
    assert workspace.stage.preview.spec.trials == workspace.trials.all
    pasted, lines = [], written.splitlines()

    def copy():
        """Puts it in place of the line that the readout names."""
        click(readout.copy_button)
        pasted.append(text := QApplication.clipboard().text())
        assert ", ".join(it.text() for it in readout.values) in text
        lines[int(readout.place_button.text().rpartition(":")[2]) - 1] = text

    copy()
    press(window, "E")
    drag(viewport, start := handle(window, 2), start + QPoint(25, 25))
    settle(workspace)
    copy()
    assert [it.partition(":")[0] for it in pasted] == ['"position"', '"rotation"']
    assert viewport.captions.trials_button.text() == "Trials: 2"
    tried, picture = (
        workspace.stage.frame.to_dict(),
        viewport.picture(workspace.view.camera, Style(), (200, 150)),
    )
    assert tried != plain
    assert file.read_text() == written

    file.write_text("\n".join(lines))
    press(window, "E")
    workspace.inspection.select(None)
    workspace.loaded.reload()
    settle(workspace)
    assert (workspace.trials.all, viewport.captions.trials_button.isVisible()) == ((), False)
    assert workspace.stage.frame.to_dict() == tried
    assert np.array_equal(viewport.picture(workspace.view.camera, Style(), (200, 150)), picture)


def test_the_first_click_in_each_view_takes_the_whole_item(make_window, tmp_path):
    demo = Path(shutil.copytree(resource_path("demo"), tmp_path / "demo"))
    model = json.loads((file := next(demo.rglob("ember_sword.geo.json"))).read_text())
    model["minecraft:geometry"][0]["bones"].append({"name": "gem", "parent": "sword"})
    file.write_text(json.dumps(model))
    window = make_window(demo)
    workspace, gizmo, taken = window.workspace, window.viewport.gizmo, []
    workspace.choose(ActorSpec(SWORD, "attachable"))
    settle(workspace)
    for is_first_person in (0.0, 1.0, 1.0):
        workspace.inputs.change(FIRST_PERSON_SWITCH, is_first_person)
        settle(workspace)
        workspace.inspection.pick(gizmo.bone_for_click(BoneRef("gem")))
        taken.append(workspace.inspection.bone.name)
    assert taken == ["sword", "sword", "gem"]


def test_a_drag_is_one_step_that_can_be_cancelled_and_the_viewport_keeps_its_habits(make_window, tmp_path):
    window = make_window(write_pack(tmp_path, clips={"wave": turning("arm", {0: 0, 1: 40, 2: 0}, loop=True)}))
    workspace, viewport, captions = window.workspace, window.viewport, window.viewport.captions
    trials, readout, listed = workspace.trials, captions.gizmo_readout, []
    trials.list_wanted.connect(lambda: listed.append(True))
    workspace.playhead.seek(0.8)
    click(captions.move_button)
    settle(workspace)
    assert texts(readout) == ["Click a bone or a held item."]
    workspace.inspection.select(BoneRef("arm"))
    assert "A drag adds this channel to the clip." in texts(readout)
    unmarked, edits = pixels_of(viewport.canvas.grabFramebuffer()), workspace.inputs.edits

    start = handle(window, 1)
    pointer(window, "Move", start)
    assert viewport.gizmo.hot == (1,)
    for ending in ("Esc", "right button", "back"):
        pointer(window, "Press", start)
        pointer(window, "Move", start - QPoint(0, 30))
        assert len(trials.all) == 1
        if ending == "Esc":
            press(window, "Esc")
        elif ending == "right button":
            pointer(window, "Press", start, button=RIGHT)
            pointer(window, "Release", start, button=RIGHT)
        camera = workspace.view.camera
        pointer(window, "Move", start if ending == "back" else start - QPoint(0, 50))
        pointer(window, "Release", start)
        assert (workspace.inputs.edits, workspace.view.camera) == (edits, camera)

    workspace.playhead.set_speed(1e-9)
    workspace.playhead.set_playing(True)
    drag(viewport, start, start - QPoint(0, 40), modifiers=CONTROL)
    settle(workspace)
    x, y, z = (float(it.text()) for it in readout.values)
    assert (x, y % 1, y > 0, z, workspace.playhead.playing) == (0, 0, True, 0, False)
    assert len(workspace.inputs.edits.undoable) == len(edits.undoable) + 1
    click(captions.trials_button)
    assert listed
    click(readout.undo_button)
    settle(workspace)
    assert (trials.all, captions.trials_button.isVisible()) == ((), False)

    trials.change([(viewport.gizmo.offer.gizmo.target.vector.source, [0, 1e-6, 0])])
    settle(workspace)
    assert np.abs(pixels_of(viewport.canvas.grabFramebuffer()) - unmarked).max() > 50  # The bone is marked.
    click(readout.revert_button)
    settle(workspace)
    assert trials.all == ()

    press(window, "E")
    assert readout.title.text() == "arm · rotation · key at 1 s"
    line = line_of(tmp_path / CLIPS_FILE, '"1"')
    assert readout.place_button.text() == f"mob.animation.json:{line}"
    click(readout.key_button)
    assert workspace.playhead.time == approx(1)

    corners = (QPoint(x, viewport.height() - 15) for x in (15, viewport.width() - 15))
    corner = next(it for it in corners if viewport.childAt(it) is None)
    drag(viewport, corner, corner + QPoint(50, 0))
    assert (workspace.view.camera.yaw, trials.all) == (approx(camera.yaw + 20), ())
    click(viewport, QPoint(3, 3))
    assert (workspace.inspection.bone, viewport.gizmo.handles) == (None, [])


def test_the_banner_of_recalled_inputs_stays_inside_the_viewport(make_window, tmp_path):
    names = [f"variable.a_rather_long_name_of_an_input_number_{it}" for it in range(3)]
    pack = write_pack(tmp_path, clips={"wave": turning("arm", " + ".join(names))})
    first = make_window(pack)
    for name in names:
        first.workspace.inputs.change(name, 1.0)
    first.close()
    window = make_window(pack)
    viewport, banner = window.viewport, window.viewport.captions.recalled
    assert banner.isVisible()
    assert viewport.rect().contains(banner.geometry())
    assert banner.notice.heightForWidth(banner.notice.width()) <= banner.notice.height()
