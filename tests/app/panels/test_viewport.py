import numpy as np
import pytest
from driving import RIGHT, SHIFT, double_click, drag, pixels_of, press, turn_wheel
from packs import TEXTURE_FILE, image, write_pack
from PySide6.QtCore import QPoint
from pytest import approx

START = QPoint(100, 100)


@pytest.fixture
def window(make_window, tmp_path):
    return make_window(write_pack(tmp_path, files={TEXTURE_FILE: image((255, 0, 0, 255))}))


def subject_on_screen(window):
    """The centre of its red pixels, and how many there are."""
    pixels = pixels_of(window.viewport.grabFramebuffer())
    rows, columns = np.nonzero(pixels[..., 0] > pixels[..., 2] + 70)
    return np.array([columns.mean(), rows.mean()]) / window.devicePixelRatio(), len(rows)


def test_left_drag_orbits_about_the_target(window):
    view = window.workspace.view
    before = view.camera
    drag(window.viewport, START, START + QPoint(50, 25))
    assert (view.camera.yaw, view.camera.pitch) == approx((before.yaw + 20, before.pitch + 10))
    assert (view.camera.target, view.camera.extent) == (before.target, before.extent)


def test_right_drag_carries_the_subject_with_the_pointer(window):
    press(window, "G")
    before, _ = subject_on_screen(window)
    drag(window.viewport, START, START + QPoint(40, -20), RIGHT)
    assert subject_on_screen(window)[0] - before == approx([40, -20], abs=6)


def test_the_wheel_and_shift_drag_zoom_and_the_subject_can_be_framed_again(window):
    view = window.workspace.view
    press(window, "A")
    framed, (_, area) = view.camera, subject_on_screen(window)
    turn_wheel(window.viewport, -3)
    assert subject_on_screen(window)[1] < area * 0.6
    double_click(window.viewport)
    assert view.camera == framed
    drag(window.viewport, START, START - QPoint(0, 50), modifiers=SHIFT)
    assert view.camera.extent < framed.extent
    assert view.camera.yaw == framed.yaw
