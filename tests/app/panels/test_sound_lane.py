import pytest
from driving import drag_slider, panel, pixels_of, press, settle, wait_until
from packs import GEOMETRY, write_files
from sounds import FakeDevice, block, keyed, sounding

from bonescope.app.panels.timeline.lanes.sounds import SoundLane
from bonescope.app.settings import Settings
from bonescope.engine.scene import ActorSpec


def settled(window):
    timeline = panel(window, "timeline")
    wait_until(lambda: timeline.settled)
    return timeline


def sound_lane(window):
    return next(lane for lane in settled(window).ruler.sheet.lanes if isinstance(lane, SoundLane))


def has_wave(window, time):
    ruler = settled(window).ruler
    point = ruler.position_of(time, "Sounds").toPoint()
    red, green, _, _ = pixels_of(ruler.grab().toImage())[point.y() + 8, point.x()]
    return green - red > 50


def test_a_waveform_lasts_as_long_as_its_sound_also_into_the_view(make_window, tmp_path):
    window = make_window(write_files(tmp_path, sounding(files={"sounds/tick.wav": block(seconds=4)})))
    assert [has_wave(window, time) for time in (0.2, 0.8, 4.3, 4.8)] == [False, True, True, False]
    assert (sound_lane(window).stops(), sound_lane(window).reading(2)) == ([0.5], "tick")
    assert "sounds/tick, volume 1, pitch 1" in sound_lane(window).describe(2, 0.01)
    settled(window).ruler.show_span(3.5, 5.5)
    assert [has_wave(window, time) for time in (3.8, 4.8)] == [True, False]


def test_another_subject_lets_go_of_the_samples_and_coming_back_decodes_them_ahead(make_workspace, tmp_path):
    workspace = make_workspace(write_files(tmp_path, sounding()))
    entity, bank, kept = workspace.stage.subject, workspace.loaded.project.library.sounds, []
    for subject in (entity, ActorSpec(GEOMETRY, "model"), entity):
        workspace.choose(subject)
        settle(workspace)
        wait_until(lambda: workspace.audio.is_loaded or workspace.audio.track is None)
        kept.append(bank.decoded_bytes > 0)
    assert kept == [True, False, True]


@pytest.mark.parametrize(("effect", "why"), [("tick", ".fsb"), ("tock", "has no 'tock'")])
def test_a_sound_that_is_not_heard_keeps_its_mark_and_says_why(make_window, tmp_path, effect, why):
    files = sounding(keyed(0.5, effect=effect), files={"sounds/tick.wav": None, "sounds/tick.fsb": b"FSB5"})
    window = make_window(write_files(tmp_path, files))
    assert sound_lane(window).stops() == [0.5]
    assert why in sound_lane(window).describe(0.5, 0.01)[1]
    FakeDevice(window.workspace).play(1)
    assert why in window.statusBar().currentMessage()


def test_the_controls_mute_and_set_the_volume(make_window):
    window = make_window()
    volume = settled(window).volume
    drag_slider(volume.slider, 0.25)
    press(window, "M")
    assert volume.mute.isChecked() and Settings().get("muted", False)
    assert Settings().get("volume", 0) == window.workspace.audio.volume == pytest.approx(25, abs=10)
