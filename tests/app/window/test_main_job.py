"""The main job from end to end, with mouse and keys, in the real window."""

import pytest
from driving import (
    activate,
    click,
    click_item,
    drag,
    drag_slider,
    panel,
    pixels_of,
    press,
    settle,
    type_into,
    wait_until,
)
from PySide6.QtWidgets import QFileDialog, QLineEdit
from rendering import read_picture

from bonescope.app.window.dialogs.screenshot import ScreenshotDialog


def test_pick_walk_scrub_and_save_a_screenshot(make_window, tmp_path):
    window = make_window(playing=True)
    workspace, playhead, stage = window.workspace, window.workspace.playhead, window.workspace.stage
    subjects = panel(window, "browser").subjects
    for group in subjects.groups[1::-1]:
        click_item(subjects, subjects.item_of(who := group.subjects[0][:2]))
        wait_until(lambda who=who: stage.actor.who == who)
    assert stage.actor.subject == "bonescope:ember"

    gait = next(it for it in panel(window, "states").view.diagrams if it.node.name == "gait")
    wait_until(lambda: gait.current == "idle" and playhead.time > 0.2)
    drag_slider(panel(window, "inputs").rows["query.ground_speed"].editor.slider, 0.95)
    wait_until(lambda: gait.current == "run")

    press(window, "Space")
    assert not playhead.playing
    ran_at = playhead.step_time + 1 / 60

    ruler = panel(window, "timeline").ruler
    ruler.show_span(0, ran_at + 1)
    drag(ruler.viewport(), ruler.position_of(ran_at / 2), ruler.position_of(0.05))
    settle(workspace)
    assert stage.frame.time == playhead.time < 0.2
    assert gait.current == "idle"
    standing = pixels_of(window.viewport.canvas.grabFramebuffer())
    drag(ruler.viewport(), ruler.position_of(0.05), ruler.position_of(ran_at + 0.5))
    settle(workspace)
    assert gait.current == "run"
    assert (pixels_of(window.viewport.canvas.grabFramebuffer()) != standing).any(axis=2).mean() > 0.01

    scrubbed = playhead.time
    press(window, ".", ".", ".", ",")
    settle(workspace)
    assert stage.frame.time == pytest.approx(scrubbed + 2 / 60)

    press(window, "Ctrl+P")
    activate(dialog := window.findChild(ScreenshotDialog))
    type_into(dialog.width_box, "320")
    type_into(dialog.height_box, "200")
    click(
        dialog.transparent,
        dialog.transparent.rect().adjusted(0, 0, 16 - dialog.transparent.width(), 0).center(),
    )
    click(dialog.save_button)
    activate(chooser := dialog.findChild(QFileDialog))
    name_box = chooser.findChild(QLineEdit, "fileNameEdit")
    name_box.setCompleter(None)  # its pop-up would take the Return key, at a moment of its own choosing
    type_into(name_box, str(tmp_path / "ember"), then="Return")
    wait_until((tmp_path / "ember.png").exists)

    picture = read_picture(tmp_path / "ember.png")
    assert picture.shape == (200, 320, 4)
    red, _, blue = picture[picture[..., 3] == 255, :3].mean(axis=0)
    assert red > blue + 40, "Ember is orange"
    assert 0.02 < (picture[..., 3] > 0).mean() < 0.5
    assert "ember.png" in window.statusBar().currentMessage()
