import pytest
from driving import (
    CONTROL,
    LEFT,
    PLAIN,
    RIGHT,
    SHIFT,
    click,
    drag,
    drag_slider,
    panel,
    press,
    seek,
    settle,
    turn_wheel,
    type_into,
    wait_until,
)
from packs import ENTITY, channel, turning, write_pack
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu
from pytest import approx

from bonescope.app.panels.inputs.action_bar import ActionBar
from bonescope.app.panels.transport import Transport
from bonescope.engine.scene.pins import Pins
from bonescope.engine.scene.spec import ActorSpec

CLIPS = {"wave": turning("arm", {0: 0, 0.5: 90, 2: 0}, loop=True, timeline={"1.25": "variable.x = 1;"})}
GO, TITLE = "query.is_moving", "q.is_moving"
STATES = {
    "default": {"transitions": [{"go": GO}]},
    "go": {"animations": ["wave"], "transitions": [{"default": f"!{GO}"}]},
}


def timeline_of(window):
    timeline = panel(window, "timeline")
    wait_until(lambda: timeline.settled)
    return timeline


def lanes(window):
    return {lane.title: lane for lane in timeline_of(window).ruler.sheet.lanes}


def keys(window):
    return [(round(key.time, 1), key.value) for key in window.workspace.inputs.pins.get(GO, ())]


@pytest.fixture
def keyed(make_window, tmp_path):
    window = make_window(write_pack(tmp_path, clips=CLIPS, controllers={"move": {"states": STATES}}))
    window.workspace.inputs.replace(Pins().keyed(GO, 2.0, 1.0).keyed(GO, 6.0, 0.0))
    return window


@pytest.fixture
def window(make_window, tmp_path):
    return make_window(write_pack(tmp_path, clips=CLIPS))


def test_the_transport_buttons_and_keys(window):
    timeline, playhead = panel(window, "timeline"), window.workspace.playhead
    seek(window.workspace, 1.5)
    assert timeline.clock.text().split() == ["1.500", "s", "frame", "90"]
    press(window, "Home")
    assert playhead.time == 0
    press(window, "End", "L")
    assert (playhead.time, playhead.looping) == (1.5, True)
    timeline.speed.setFocus()
    press(window, "Up")
    assert playhead.speed == 0.5
    click(timeline.buttons.widgetForAction(Transport.of(window.workspace).play))
    assert playhead.playing


def test_scrubbing_pauses_and_snaps_to_frames(window):
    ruler, playhead = panel(window, "timeline").ruler, window.workspace.playhead
    playhead.set_playing(True)
    drag(ruler.viewport(), ruler.position_of(1), ruler.position_of(4.321))
    assert not playhead.playing
    assert playhead.time == approx(4.321, abs=0.03)
    assert playhead.time * 60 == approx(round(playhead.time * 60))


def test_the_ruler_zooms_pans_and_follows_the_playhead(window):
    ruler = panel(window, "timeline").ruler
    turn_wheel(ruler.viewport(), 3, CONTROL)
    start, end = ruler.span
    assert 4 < end - start < 6
    drag(ruler.viewport(), ruler.position_of(start + 3), ruler.position_of(start + 1), RIGHT)
    assert ruler.span == approx((start + 2, end + 2), abs=0.05)
    assert window.workspace.playhead.time == 0
    seek(window.workspace, 50)
    assert ruler.span[0] < 50 < ruler.span[1]


def test_a_lone_clip_fills_the_ruler_and_the_end_of_its_loop_can_be_dragged(window):
    window.workspace.choose(ActorSpec(ENTITY, "entity", "wave"))
    settle(window.workspace)
    ruler = timeline_of(window).ruler
    assert ruler.span == approx((0, 2), abs=0.1)
    drag(ruler.viewport(), ruler.position_of(2, "arm.rotation"), ruler.position_of(1))
    assert window.workspace.playhead.loop_range == approx((0, 1), abs=0.02)


def test_an_entity_has_lanes_that_say_what_happened_and_can_be_jumped_along(keyed):
    ruler = timeline_of(keyed).ruler
    assert list(lanes(keyed)) == ["move", TITLE, "Scripts", "wave"]
    assert ruler.tip_at(ruler.position_of(3, "move")) == ["go", "From default at 2.000 s", GO]
    assert ruler.tip_at(ruler.position_of(3.25, "Scripts")) == ["3.250 s  wave:  variable.x = 1;"]
    press(keyed, "]", "]", "]", "[")
    assert keyed.workspace.playhead.time == approx(3.25)


def test_a_key_is_dragged_past_another_and_the_run_follows_and_one_undo_takes_it_back(keyed):
    ruler = timeline_of(keyed).ruler
    ruler.snaps_per_second = 4
    drag(ruler.viewport(), ruler.position_of(2, TITLE), ruler.position_of(8.05, TITLE))
    assert keys(keyed) == [(6, 0), (8, 1)]
    assert lanes(keyed)["move"].stops() == [8]
    assert list(seek(keyed.workspace, 3).states.values()) == ["default"]
    press(keyed, "Ctrl+Z")
    assert keys(keyed) == [(2, 1), (6, 0)]
    press(keyed, "Ctrl+Y")
    assert keys(keyed) == [(6, 0), (8, 1)]


def test_keys_are_typed_added_selected_nudged_and_deleted(keyed):
    ruler = timeline_of(keyed).ruler
    ruler.snaps_per_second = 2
    at = ruler.viewport().mapTo(keyed, ruler.position_of(4, TITLE).toPoint())
    QTest.mouseDClick(keyed.windowHandle(), LEFT, PLAIN, at)
    type_into(ruler.value_box, "0.5", then="Return")
    press(keyed, "Right")
    assert keys(keyed) == [(2, 1), (4.5, 0.5), (6, 0)]
    click(timeline_of(keyed).ruler.viewport(), QPointF(60, ruler.position_of(0, TITLE).y()))
    seek(keyed.workspace, 3)
    press(keyed, "Q")
    assert keys(keyed) == [(2, 1), (3, 1), (4.5, 0.5), (6, 0)]
    drag(ruler.viewport(), ruler.position_of(2.5), ruler.position_of(5), modifiers=SHIFT)
    press(keyed, "Delete")
    assert keys(keyed) == [(2, 1), (6, 0)]


def test_armed_a_slider_drag_is_a_key_while_paused_and_one_step_to_undo(make_window):
    window = make_window()
    seek(window.workspace, 2)
    press(window, "R")
    drag_slider(panel(window, "inputs").rows["query.ground_speed"].editor.slider, 0.9)
    assert [key.time for key in window.workspace.inputs.pins["query.ground_speed"]] == [2]
    press(window, "Ctrl+Z")
    assert not window.workspace.inputs.pins


def test_a_typed_plot_follows_the_run_and_a_bad_one_is_not_added(keyed):
    box = timeline_of(keyed).plot_box
    type_into(box, "3 * q.is_moving + 1", then="Return")
    wait_until(lambda: not box.text())
    assert [lanes(keyed)["3 * q.is_moving + 1"].reading(time) for time in (1, 3)] == ["1", "4"]
    type_into(box, "1 +", then="Return")
    assert "1 +" not in lanes(keyed)


def test_a_lone_clip_has_a_dope_sheet_and_curves_with_the_value_under_the_cursor(window):
    window.workspace.choose(ActorSpec(ENTITY, "entity", "wave"))
    assert lanes(window)["arm.rotation"].stops()[:3] == [0, 0.5, 2]
    press(window, "F3")
    ruler = timeline_of(window).ruler
    click(ruler.viewport(), ruler.position_of(1, "arm.rotation"))
    ruler.grab()
    assert ruler.sheet.legend(1)[0][0] == "arm.rotation.x = 60"
    assert channel(seek(window.workspace, 1), "arm")[0] == 60


def test_a_key_is_edited_and_deleted_without_the_mouse(keyed):
    timeline_of(keyed).ruler.setFocus()
    seek(keyed.workspace, 2.0)
    press(keyed, "Down", "Down", "Return", "5", "Return")
    assert keys(keyed) == [(2.0, 5.0), (6.0, 0.0)]
    press(keyed, "Del")
    assert keys(keyed) == [(6.0, 0.0)]


def test_the_key_of_an_action_goes_by_its_name_and_plays_from_where_it_is_moved(make_window, tmp_path):
    window = make_window(write_pack(tmp_path, clips={"hit": turning("arm", "variable.attack_time * 90")}))
    seek(window.workspace, 2)
    click(panel(window, "inputs").findChild(ActionBar).buttons["attack"])
    window.workspace.playhead.pause_at(2)
    assert lanes(window)["v.attack_time"].reading(2.1) == "Attack"
    ruler = timeline_of(window).ruler
    ruler.snaps_per_second = 4
    start = ruler.position_of(2, "v.attack_time")
    assert "(q.life_time - 2.000000) / 0.3" in ruler.tip_at(start)
    drag(ruler.viewport(), start, ruler.position_of(1, "v.attack_time"))
    assert channel(seek(window.workspace, 1.15), "arm")[0] == approx(45, abs=0.01)


def test_a_channel_that_pops_as_it_loops_is_marked_at_the_seam(make_window, tmp_path):
    bones = {
        "arm": {"rotation": {0: [0, 0, 0], 2: [40, 0, 0]}},
        "head": {"rotation": {0: [0, 0, 0], 2: [360, 0, 0]}},
    }
    window = make_window(write_pack(tmp_path, clips={"wave": {"loop": True, "bones": bones}}))
    window.workspace.choose(ActorSpec(ENTITY, "entity", "wave"))
    settle(window.workspace)
    ruler = timeline_of(window).ruler

    def warns(time, title):
        return any("jumps by 40" in line for line in ruler.tip_at(ruler.position_of(time, title)))

    assert [warns(2, "arm.rotation"), warns(0, "arm.rotation")] == [True, False]
    assert [lanes(window)[it].icon == "alert-outline" for it in ("arm.rotation", "head.rotation")] == [
        True,
        False,
    ]


def test_a_new_lane_is_scrolled_to_below_many_controllers(make_window, tmp_path):
    busy = STATES | {"default": {"transitions": [{"go": f"{GO} || q.state_time > 1"}]}}
    controllers = {f"c{number}": {"states": busy} for number in range(20)}
    window = make_window(write_pack(tmp_path, clips=CLIPS, controllers=controllers))
    timeline = timeline_of(window)
    press(window, "Q")
    menu = timeline.findChildren(QMenu)[-1]
    next(it for it in menu.actions() if it.text() == GO).trigger()
    menu.close()
    assert TITLE in [lane.title for lane, _ in timeline_of(window).ruler.sheet.rows()]
    assert timeline.ruler.scroll_bar.value() > 0


def test_enter_edits_a_key_on_a_lane_that_is_scrolled_out_of_view(keyed):
    ruler = timeline_of(keyed).ruler
    click(ruler.viewport(), QPointF(60, ruler.position_of(0, TITLE).y()))
    for factor in range(8):
        keyed.workspace.plots.add(f"q.life_time * {factor}")
    assert TITLE in [lane.title for lane, _ in timeline_of(keyed).ruler.sheet.rows()]
    ruler.scroll_bar.setValue(0)
    assert TITLE not in [lane.title for lane, _ in ruler.sheet.rows()]
    press(keyed, "Return")
    assert ruler.value_box.isVisible() and ruler.rect().contains(ruler.value_box.geometry().center())
