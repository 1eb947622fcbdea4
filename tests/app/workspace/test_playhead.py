"""The playhead's arithmetic. `advance` stands for the wall clock."""

import pytest
from pytest import approx

from bonescope.app.workspace.playhead import LATEST, Playhead


@pytest.fixture
def playhead(qapp):
    yield (made := Playhead())
    made.set_playing(False)


@pytest.mark.parametrize(("asked", "reached"), [(-1, 0), (2.5, 2.5), (1e9, LATEST)])
def test_seeking_stays_within_the_run(playhead, asked, reached):
    playhead.seek(asked)
    assert playhead.time == reached


@pytest.mark.parametrize(
    ("start", "frames", "end"), [(0, -1, 0), (0, 1, 1), (31, 1, 32), (31, -1, 30), (7.5, 1, 8), (7.5, -1, 7)]
)
def test_stepping_pauses_on_a_neighbouring_whole_frame(playhead, start, frames, end):
    playhead.seek(start / 60)
    playhead.set_playing(True)
    playhead.step(frames)
    assert playhead.time == approx(end / 60)
    assert not playhead.playing


def test_speed_scales_real_time(playhead):
    playhead.set_speed(0.25)
    playhead.advance(2)
    assert playhead.time == 0.5


def test_an_open_ended_run_ends_at_the_latest_time_shown(playhead):
    playhead.advance(100)
    playhead.to_start()
    assert playhead.time == 0
    playhead.to_end()
    assert playhead.time == 100


def test_a_loop_carries_over_what_is_left_of_a_tick(playhead):
    playhead.set_loop_range(1, 3)
    playhead.set_looping(True)
    playhead.seek(2.9)
    playhead.advance(0.25)
    assert playhead.time == approx(1.15)


@pytest.mark.parametrize("outside", [0.2, 8])
def test_play_from_outside_the_loop_goes_to_its_start(playhead, outside):
    playhead.set_loop_range(1, 3)
    playhead.set_looping(True)
    playhead.seek(outside)
    playhead.advance(0.1)
    assert playhead.time == 1


def test_looping_late_in_a_run_takes_the_last_few_seconds(playhead):
    playhead.seek(60)
    playhead.set_looping(True)
    assert playhead.loop_range == (55, 60)


def test_a_loop_is_at_least_one_frame_long(playhead):
    playhead.set_loop_range(-2, -5)
    assert playhead.loop_range == (0, 1 / 60)
