import numpy as np
import pytest
from driving import RIGHT, SHIFT, double_click, drag, pixels_of, press, seek, settle, turn_wheel, wait_until
from packs import ENTITY, TEXTURE_FILE, bone, cube, image, write_pack
from PIL import Image
from PySide6.QtCore import QPoint
from pytest import approx

from bonescope.app.render.camera import Camera
from bonescope.app.render.style import Style
from bonescope.engine.scene import ActorSpec, SceneSpec

START = QPoint(100, 100)


@pytest.fixture(params=["software", "graphics card"])
def window(make_window, tmp_path, request, monkeypatch):
    """This machine's OpenGL is taken for each in turn."""
    from bonescope.app.panels.viewport import canvas

    monkeypatch.setattr(canvas, "is_software", lambda: request.param == "software")
    return make_window(write_pack(tmp_path, files={TEXTURE_FILE: image((255, 0, 0, 255))}))


def subject_on_screen(window):
    """The centre of its red pixels, and how many there are."""
    pixels = pixels_of(window.viewport.canvas.grabFramebuffer())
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


def test_the_picture_that_stays_is_antialiased(make_window):
    """Software OpenGL draws in haste while things change."""
    from bonescope.app.render.capture import capture
    from bonescope.app.render.renderer import Renderer

    window = make_window()
    canvas, view = window.viewport.canvas, window.workspace.view
    view.set_camera(view.camera.orbited(10, 0))
    smooth = pixels_of(canvas.grabFramebuffer())[..., :3]
    wait_until(lambda: np.array_equal(pixels_of(canvas.grab().toImage())[..., :3], smooth))
    canvas.makeCurrent()
    aliased = capture(
        Renderer(), window.workspace.stage.frame, view.camera, view.style, smooth.shape[1::-1], 1
    )
    assert len(np.unique(smooth.reshape(-1, 3), axis=0)) > 1.5 * len(
        np.unique(aliased.reshape(-1, 4), axis=0)
    )


def test_a_graphics_card_shows_what_software_does(make_window, monkeypatch):
    from bonescope.app.panels.viewport import canvas

    def pictures(is_software):
        monkeypatch.setattr(canvas, "is_software", lambda: is_software)
        window = make_window()
        viewport, view, shown = window.viewport, window.workspace.view, []
        assert isinstance(viewport.canvas, canvas.SoftwareCanvas if is_software else canvas.CardCanvas)
        window.workspace.playhead.set_playing(False)
        seek(window.workspace, 0)
        viewport.canvas.frameSwapped.connect(lambda: shown.append(None))
        drag(viewport, START, START + QPoint(50, 25))
        wait_until(lambda: shown)
        own = pixels_of(viewport.canvas.grabFramebuffer())[..., :3]
        exported = viewport.picture(view.camera, view.style, (64, 48))
        window.hide()
        return own, exported

    for software, card in zip(pictures(True), pictures(False), strict=True):
        assert len(np.unique(card[..., 0])) > 20
        assert np.abs(card.astype(int) - software).max() <= 1


def test_the_light_stays_with_the_world_when_an_actor_is_turned(make_window, tmp_path):
    """A cube looks the same after a quarter turn, though its front is lit more than its sides."""
    bones = [bone("body", None, (0, 0, 0), [cube((-4, 0, -4), (8, 8, 8))])]
    Image.new("RGBA", (64, 64), "white").save(image := tmp_path / "white.png")
    window = make_window(write_pack(tmp_path / "pack", bones=bones))
    workspace, pictures = window.workspace, []
    for yaw in (0.0, 90.0):
        other = ActorSpec(ENTITY, texture=image, name="other", position=(9, 0, 0), yaw=yaw)
        workspace.show(SceneSpec((workspace.stage.actor, other)))
        settle(workspace)
        pictures.append(window.viewport.picture(Camera(target=(144, 4, 0), extent=20), Style(), (32, 32)))
    assert pictures[0][18, 10, 0] != pictures[0][18, 22, 0]
    assert np.abs(pictures[0].astype(int) - pictures[1]).mean() < 0.5
