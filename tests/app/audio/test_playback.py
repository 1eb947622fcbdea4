"""Playback through a fake device, and through miniaudio's null one. No test reaches real speakers."""

import os
import threading
from functools import partial

import miniaudio
import numpy as np
import pytest
from driving import settle
from packs import ENTITY, write_files
from sounds import FakeDevice, block, bursts, keyed, sounding
from systems import only_on_linux

from bonescope.app.audio.speakers import NoDevice, Speakers
from bonescope.engine.scene.spec import ActorSpec


@pytest.fixture
def start(make_workspace, tmp_path):
    def start(*arguments, alone=False, **parts):
        workspace = make_workspace(write_files(tmp_path, sounding(*arguments, **parts)))
        if alone:
            workspace.choose(ActorSpec(ENTITY, "entity", "tap"))
            settle(workspace)
        workspace.playhead.set_playing(False)
        workspace.playhead.seek(0)
        workspace.audio.set_volume(100)
        return workspace, FakeDevice(workspace)

    return start


def starts(samples):
    return [time for time, *_ in bursts(samples)]


def test_each_firing_is_heard_once_and_whole(start):
    _, device = start(keyed(0.25, 0.5, loop=True))
    assert not device.play(0.2).any() and not device.opened
    assert bursts(device.play(1.5)) == [(time, 0.1, 0.25) for time in (0.05, 0.3, 1.05, 1.3)]
    assert device.opened == 1


@pytest.mark.parametrize("length", [0.5, 0.51])
@pytest.mark.parametrize("at_end", [False, True])
@pytest.mark.parametrize("tick", [1 / 60, 0.03])
def test_a_key_at_the_seam_of_a_loop_is_heard_once_a_lap(start, length, at_end, tick):
    _, device = start(keyed((length - 0.001) * at_end, loop=True, animation_length=length), alone=True)
    heard = bursts(device.play(1.8, tick))
    assert [it[0] for it in heard] == pytest.approx([lap * length for lap in range(at_end, 4)], abs=0.04)
    assert {it[1:] for it in heard} == {(0.1, 0.25)}


def test_a_seek_is_silent_and_cuts_what_rings(start):
    workspace, device = start(keyed(0.1, 0.2, 0.3, 0.8))
    assert device.play(0.15).any()
    workspace.playhead.set_playing(True)
    workspace.playhead.seek(0.31)
    assert bursts(device.play(0.7)) == [(0.5, 0.1, 0.25)]
    workspace.playhead.seek(0.8)
    assert starts(device.play(0.3)) == [0.017]


def test_a_pause_holds_a_sound_and_play_finishes_it(start):
    _, device = start()
    assert bursts(device.play(0.55)) == [(0.5, 0.05, 0.25)]
    assert not device.listen(0.5).any()
    assert bursts(device.play(0.3)) == [(0, 0.05, 0.25)]


def test_sound_follows_the_speed(start):
    workspace, device = start()
    workspace.playhead.set_speed(0.5)
    assert bursts(device.play(1.5)) == [(1, 0.2, 0.25)]


def test_after_a_stall_a_sound_is_still_in_step(start):
    workspace, device = start(files={"sounds/tick.wav": block(seconds=0.4)})
    device.play(0.45)
    workspace.playhead.advance(0.25)
    assert bursts(device.play(0.5)) == [(0, 0.25, 0.25)]


def test_an_input_changed_during_play_is_heard(start):
    states = {
        "default": {"transitions": [{"go": "q.is_moving"}]},
        "go": {"sound_effects": [{"effect": "tick"}]},
    }
    workspace, device = start(controllers={"main": {"states": states}})
    device.play(0.5)
    for level in (1, 2):  # the second change must not repeat it
        workspace.stage.preview.set("q.is_moving", level, at=workspace.playhead.step_time)
        assert [it[1:] for it in bursts(device.play(0.3))] == [(0.1, 0.25)] * (level == 1)


def test_mute_and_volume_apply_and_are_remembered(start, make_workspace):
    workspace, device = start(keyed(0.5, loop=True))
    workspace.audio.set_volume(50)
    assert bursts(device.play(1)) == [(0.5, 0.1, 0.062)]
    workspace.audio.set_muted(True)
    assert not device.play(1).any() and not device.is_running
    assert (make_workspace().audio.muted, make_workspace().audio.volume) == (True, 50)
    workspace.audio.set_muted(False)
    assert starts(device.play(1)) == [0.5]


def test_an_unplugged_device_is_opened_again(start):
    _, device = start(keyed(0.5, loop=True))
    device.play(1)
    device.is_running = False
    assert starts(device.play(1)) == [0.5]


def test_no_device_is_said_once(start):
    workspace, device = start(keyed(0.2, 0.5))
    workspace.audio.open_output = partial(Speakers, backends=["WEBAUDIO"])  # only a browser has it
    workspace.audio.noticed.connect((said := []).append)
    device.play(1)
    assert len(said) == 1 and "No audio device" in said[0]
    assert workspace.audio.no_device == said[0]


def test_a_bank_is_said_once_and_opens_no_device(start):
    workspace, device = start(keyed(0.2, 0.5), files={"sounds/tick.wav": None, "sounds/tick.fsb": b"FSB5"})
    workspace.audio.noticed.connect((said := []).append)
    device.play(1)
    assert len(said) == 1 and ".fsb" in said[0]
    assert not device.opened


def test_miniaudios_null_device_takes_the_samples(start):
    workspace, _ = start(keyed(0))
    taken, is_over = [], threading.Event()

    def open_null(pull):
        def noting(frames):
            taken.append(samples := pull(frames))
            if not samples.any() and any(it.any() for it in taken):
                is_over.set()
            return samples

        return Speakers(noting, backends=["NULL"])

    workspace.audio.open_output = open_null
    workspace.playhead.set_playing(True)
    workspace.playhead.advance(1 / 60)
    assert is_over.wait(30)
    workspace.audio.close()
    assert [it[1:] for it in bursts(np.concatenate(taken))] == [(0.1, 0.25)]


@only_on_linux("ALSA")
def test_a_drivers_complaints_stay_off_the_terminal(monkeypatch, capfd):
    def without_a_card(*_, **__):
        os.write(2, b"cannot find card")
        raise miniaudio.MiniaudioError("no device")

    monkeypatch.setattr(miniaudio, "PlaybackDevice", without_a_card)
    with pytest.raises(NoDevice):
        Speakers(np.zeros)
    os.write(2, b"later")
    assert capfd.readouterr().err == "later"
