import pytest
from driving import CONTROL, RIGHT, click, drag, panel, press, seek, settle, turn_wheel
from packs import ENTITY, open_pack, turning, write_pack
from pytest import approx

from bonescope.app.panels.timeline.marks import mark_rows
from bonescope.app.panels.transport import Transport
from bonescope.app.workspace import Choice

CLIPS = {"wave": turning("arm", {0: 0, 0.5: 90, 2: 0}, loop=True, timeline={"1.25": "variable.x = 1;"})}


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
    window.workspace.choose(Choice(ENTITY, "entity", "wave"))
    settle(window.workspace)
    ruler = panel(window, "timeline").ruler
    assert ruler.span == approx((0, 2), abs=0.1)
    drag(ruler.viewport(), ruler.position_of(2), ruler.position_of(1))
    assert window.workspace.playhead.loop_range == approx((0, 1), abs=0.02)


@pytest.mark.parametrize("animation", [None, "wave"])
def test_keys_events_and_inputs_are_marked_on_every_lap(tmp_path, animation):
    preview = open_pack(tmp_path, clips=CLIPS).preview(animation=animation)
    preview.set("query.is_baby", 1, at=0.75)
    rows = mark_rows(preview, preview.frame(2.5), preview.pins, (0, 3.9))
    assert {row.title: list(row.times) for row in rows} == {
        "Keys": [0, 0.5, 2, 2.5, 4],
        "Events": [1.25, 3.25],
        "Inputs": [0.75],
    }
