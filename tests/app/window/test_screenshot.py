import numpy as np
import pytest
from driving import activate, click, pixels_of, press
from packs import TEXTURE_FILE, image, write_pack
from PySide6.QtWidgets import QApplication
from rendering import read_picture

from bonescope.app.render.capture import LARGEST_TILE
from bonescope.app.window.dialogs.screenshot import ScreenshotDialog


@pytest.fixture
def window(make_window, tmp_path):
    return make_window(write_pack(tmp_path / "pack", files={TEXTURE_FILE: image((255, 0, 0, 255))}))


def open_dialog(window, width, height, transparent=False):
    press(window, "Ctrl+P")
    activate(dialog := window.findChild(ScreenshotDialog))
    dialog.width_box.setValue(width)
    dialog.height_box.setValue(height)
    dialog.transparent.setChecked(transparent)
    return dialog


def test_a_copy_is_the_viewport_without_its_grid(window):
    with_grid = pixels_of(window.viewport.canvas.grabFramebuffer())
    press(window, "Ctrl+Shift+C")
    copied = pixels_of(QApplication.clipboard().image())
    press(window, "G")
    without_grid = pixels_of(window.viewport.canvas.grabFramebuffer())
    assert (np.abs(copied - with_grid).max(axis=2) > 2).mean() > 0.01
    assert (np.abs(copied - without_grid).max(axis=2) > 2).mean() < 0.005
    assert (copied[..., 3] == 255).all()


def test_the_dialog_pauses_play_and_copies_a_transparent_picture(window):
    window.workspace.playhead.set_playing(True)
    dialog = open_dialog(window, 90, 60, transparent=True)
    assert not window.workspace.playhead.playing
    click(dialog.copy_button)
    copied = pixels_of(QApplication.clipboard().image())
    assert copied.shape == (60, 90, 4)
    assert (copied[0, 0, 3], copied[30, 45, 3]) == (0, 255)
    assert not copied[copied[..., 3] > 0, 1:3].any(), "only the red subject is drawn"
    assert window.workspace.playhead.playing


def test_a_file_may_be_larger_than_the_screen_and_a_failed_save_can_be_tried_again(window, tmp_path):
    dialog = open_dialog(window, width := 2 * LARGEST_TILE + 1, 50)
    dialog.save(tmp_path / "missing" / "wide.png")
    assert dialog.isVisible()
    assert "could not be written" in dialog.error.text()
    dialog.save(tmp_path / "wide.png")
    picture = read_picture(tmp_path / "wide.png")
    assert picture.shape == (50, width, 4)
    assert picture[25, width // 2, 0] > 100 > picture[25, 0, 0]


def test_a_screenshot_never_replaces_a_texture(window, tmp_path):
    before = (texture := tmp_path / "pack" / TEXTURE_FILE).read_bytes()
    (dialog := open_dialog(window, 20, 20)).save(texture)
    assert "would change a pack" in dialog.error.text()
    assert dialog.isVisible() and texture.read_bytes() == before
