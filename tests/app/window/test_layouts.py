import pytest
from driving import click, click_item, panel, press, settle, wait_until
from packs import write_pack
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QToolBar, QToolButton

from bonescope.app.settings import Settings
from bonescope.app.window.dialogs.help import commands_in
from bonescope.app.window.layouts import LAYOUTS


def seen(window):
    for _ in range(3):  # a layout asks for the next
        QApplication.processEvents()
    return {name for name, dock in window.docks.items() if not dock.visibleRegion().isEmpty()}


def sees(window, *names):
    assert seen(window) == {*names, "timeline"}


@pytest.fixture
def pack(tmp_path):
    return write_pack(tmp_path / "pack")


def test_a_newcomer_meets_few_panels_and_keys_bring_the_others(make_window, pack):
    window = make_window(pack, layout=None)
    sees(window, "browser", "inputs", "behaviour")
    press(window, "Ctrl+2")
    sees(window, "inputs", "states")
    assert window.docks["states"].height() > window.viewport.height()
    press(window, "Ctrl+3")
    sees(window, "browser", "platform", "problems")
    press(window, "Ctrl+4")
    sees(window, "outfit", "inputs", "inspector")
    press(window, "Ctrl+1")
    window.show_panel("outfit")
    sees(window, "browser", "inputs", "outfit")


def test_problems_has_the_room_that_the_platform_does_not_need(make_window, pack):
    window = make_window(pack, layout="check")
    platform, problems = window.docks["platform"], window.docks["problems"]
    for chosen in (None, "netease", None):
        window.workspace.loaded.platform = chosen
        window.workspace.loaded.reload()
        settle(window.workspace)
        for _ in range(2):
            sees(window, "browser", "platform", "problems")
            assert (problems.height() > 2 * platform.height()) == (chosen is None)
            press(window, "Ctrl+1", "Ctrl+3")


def test_every_layout_fits_a_full_hd_screen_at_twice_the_scale_whichever_tab_is_in_front(make_window):
    room = QSize(960, 470)  # That leaves out the task bar and the title bar.
    window = make_window()
    for name, layout in LAYOUTS.items():
        window.layouts.switch(name)
        window.setFixedSize(room)
        window.layouts.reset()
        for own in reversed(layout.panels):
            panel(window, own)
        assert {"timeline", layout.panels[0]} < seen(window)
        assert window.minimumSizeHint().boundedTo(room) == window.minimumSizeHint(), name
        assert min(window.viewport.width(), window.viewport.height()) > 200, name
        assert not [
            it
            for it in window.findChild(QToolBar, "tools").findChildren(QToolButton)
            if it.text() == layout.title and not it.isVisible()
        ]


def test_the_timeline_keeps_what_it_has_no_room_for_in_a_pop_up(make_window):
    timeline = panel(window := make_window(), "timeline")
    controls, widths = timeline.controls, (420, timeline.width())
    assert timeline.volume.isVisible() and not controls.more.isVisible()
    timeline.setFixedWidth(widths[0])
    wait_until(controls.more.isVisible)
    assert timeline.speed.isVisible() and not timeline.volume.isVisible()
    controls.more.click()
    assert timeline.volume.isVisible()
    controls.popup.close()
    timeline.setFixedWidth(widths[1])
    wait_until(lambda: timeline.volume.isVisible() and timeline.volume.window() is window)


def test_each_layout_keeps_its_changes_until_it_is_reset(make_window, pack):
    window = make_window(pack, layout="preview")
    window.show_panel("problems")
    sees(window, "browser", "inputs", "problems")
    assert window.docks["problems"].height() > window.docks["inputs"].height()
    press(window, "Ctrl+2")
    for name in ("inputs", "behaviour", "browser", "outfit", "packs", "start"):
        window.docks[name].close()
    window.close()

    window = make_window(pack, layout=None)
    sees(window, "states")
    press(window, "Ctrl+1")
    sees(window, "browser", "inputs", "problems")
    window.layouts.reset()
    sees(window, "browser", "inputs", "behaviour")


@pytest.mark.parametrize("damage", ["", "not base64 \u4e2d", 5, None])
def test_a_damaged_layout_gives_the_ready_one(make_window, pack, damage):
    for key, value in {"layout": "gone", "layouts": {"preview": damage}, "window": damage}.items():
        Settings().set(key, value)
    sees(make_window(pack, layout=None), "browser", "inputs", "behaviour")


def test_a_recent_pack_opens_from_the_start_panel(make_window, make_workspace, pack):
    make_workspace(pack)
    window = make_window(layout="preview")
    window.greet()
    places = panel(window, "start").places
    assert places.item(1).text() == "pack"
    click_item(places, places.item(1))
    settle(window.workspace)
    assert window.workspace.stage.actor.subject == "test:mob"
    sees(window, "browser", "inputs", "behaviour")


def test_the_status_bar_names_the_platform_and_leads_to_its_panel(make_window, pack):
    window = make_window(pack, layout="preview")
    assert window.statusBar().platform.text() == "Bedrock"
    click(window.statusBar().platform)
    sees(window, "browser", "inputs", "platform")


def test_a_key_of_a_closed_timeline_opens_it(make_window, pack):
    window = make_window(pack)
    window.docks["timeline"].close()
    press(window, "F3")
    assert "timeline" in seen(window)
    assert window.docks["timeline"].panel.ruler.sheet.shows_curves


def test_the_window_menu_ticks_the_panels_in_view_and_a_key_never_closes_one(make_window, pack):
    window = make_window(pack, layout="preview")
    entry = next(it.action for it in commands_in(window.menus.all) if it.title == "Problems")
    assert not entry.isChecked()
    for _ in range(2):
        press(window, entry.shortcut().toString())
        assert "problems" in seen(window)
        assert entry.isChecked()
    entry.trigger()
    assert "problems" not in seen(window)
    assert not entry.isChecked()


def test_a_floating_panel_floats_again_after_a_restart_until_it_is_put_back(make_window, pack):
    window = make_window(pack, layout="preview")
    window.docks["inputs"].setFloating(True)
    window.close()
    window = make_window(pack, layout=None)
    window.show_on_screen()
    dock = window.docks["inputs"]
    assert dock.isFloating()
    assert dock.isVisible()
    buttons = dock.titleBarWidget().findChildren(QToolButton)
    put_back = next(it for it in buttons if it.accessibleName() == "Put the panel back")
    assert put_back.isVisible()
    put_back.click()
    assert not dock.isFloating()
    assert not put_back.isVisible()
