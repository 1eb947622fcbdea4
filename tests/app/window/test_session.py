"""What replaces the window or interrupts it: a new theme or language, and a bug of our own."""

import threading
from pathlib import Path

import pytest
from driving import activate, click, delete, press, seek, settle, wait_until
from packs import channel, turning, write_pack
from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QMessageBox

from bonescope.app.export.description import Export, PictureSetup
from bonescope.app.languages import use_language
from bonescope.app.settings import Settings
from bonescope.app.theme import LIGHT, THEMES, apply_theme, theme
from bonescope.app.window.appearance import apply_appearance
from bonescope.app.window.dialogs.bug_reports import BugReporter, ReportDialog
from bonescope.app.window.dialogs.help import commands_in
from bonescope.app.window.session import Session
from bonescope.app.workspace import Workspace


@pytest.fixture
def session(qapp, qtbot, has_display, tmp_path, monkeypatch):
    if not has_display:
        pytest.skip("there is no display, and Xvfb is not installed")
    workspace = Workspace(Settings())
    workspace.open([write_pack(tmp_path, clips={"lean": turning("arm", "query.mod.lean")})])
    made = Session(qapp, workspace)
    made.show()
    activate(made.window)
    wait_until(lambda: workspace.stage.frame is not None)
    workspace.playhead.set_playing(False)
    workspace.inputs.replace(workspace.inputs.pins.held("query.mod.lean", 30))
    seek(workspace, 2.0)
    yield made
    made.window.close()
    for thing in (made.window, made.window.workspace, made):
        delete(thing)
    monkeypatch.setenv("BONESCOPE_LANGUAGE", "en")
    apply_appearance(qapp, Settings(tmp_path / "none.json"))
    apply_theme(qapp)
    use_language("en")


def renewed(session, run):
    old = session.window
    run()
    wait_until(lambda: session.window is not old and session.window.workspace.stage.frame is not None)
    settle(workspace := session.window.workspace)
    assert (workspace.playhead.time, workspace.playhead.playing) == (2.0, False)
    assert channel(workspace.stage.frame, "arm")[0] == 30
    return session.window


def command(window, title):
    return next(it.action.trigger for it in commands_in(window.menus.all) if it.title == title)


def test_another_theme_shows_the_same_run(session):
    window = renewed(session, command(session.window, "Light theme"))
    assert theme == LIGHT
    assert window.palette().window().color().name() == LIGHT.window
    assert window.viewport.canvas.grabFramebuffer().pixelColor(2, 2).name() == LIGHT.studio
    assert Settings().get("theme", "") == "light"


@pytest.mark.parametrize("title", ["Light theme", "简体中文"])
@pytest.mark.parametrize("has_scenario", [False, True])
def test_a_new_window_keeps_the_history_of_undo(session, tmp_path, title, has_scenario):
    old = session.window.workspace
    if has_scenario:
        old.scenarios.save(tmp_path / "a.bonescope")
    for lean in (40, 30, 50):
        old.inputs.replace(old.inputs.pins.held("query.mod.lean", lean))
    old.inputs.undo()
    window = renewed(session, command(session.window, title))
    activate(window)
    leans = []
    for keys in ("Ctrl+Shift+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z"):
        press(window, keys)
        leans.append(channel(seek(window.workspace, 2.0), "arm")[0])
    assert leans == [50, 30, 40, 30]
    assert not window.workspace.scenarios.unsaved_subjects


def test_another_theme_asks_before_it_ends_an_export(session, tmp_path):
    old, film = session.window, tmp_path / "long.gif"
    old.exports.controller.write(Export(film, PictureSetup((8, 8)), end=3000))
    command(old, "Light theme")()
    wait_until(lambda: old.findChild(QMessageBox))
    assert (session.window, old.exports.busy) == (old, True)
    (give_up,) = (it for it in old.findChild(QMessageBox).buttons() if it.text() == "Cancel the export")
    renewed(session, give_up.click)
    assert (theme, film.exists()) == (LIGHT, False)


def test_another_language_shows_the_same_run(session):
    window = renewed(session, command(session.window, "简体中文"))
    assert window.menus.all[0].title() == "文件(&F)"
    assert Settings().get("language", "") == "zh_CN"


def test_another_language_rewords_the_problems_that_were_found(session, tmp_path):
    def messages():
        project = session.window.workspace.loaded.project
        return [it.message for it in project.check() if it.code == "wrong-value"] if project else []

    session.window.workspace.open([write_pack(tmp_path / "other", clips={"wave": {"bones": []}})])
    wait_until(messages)
    settle(session.window.workspace)
    assert messages()[0].startswith("'bones' must be an object, not []")
    old = session.window
    command(old, "简体中文")()
    wait_until(lambda: session.window is not old and messages())
    assert "“bones”必须是对象，而不是 []" in messages()[0]


def luminance(colour):
    linear = (
        it / 12.92 if it < 0.04045 else ((it + 0.055) / 1.055) ** 2.4 for it in QColor(colour).getRgbF()
    )
    return sum(share * it for share, it in zip((0.2126, 0.7152, 0.0722, 0), linear, strict=True))


def contrast(*colours):
    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("it", THEMES.values(), ids=THEMES)
def test_text_has_the_contrast_that_wcag_asks_for(it):
    inks = it.text, it.muted, it.accent, it.pinned, it.error, it.mint, *it.curves
    pairs = [(ink, paper) for ink in inks for paper in (it.window, it.base)]
    pairs += [(it.text, paper) for paper in (*it.states, it.alarm, it.raised)] + [("white", it.selected)]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []


def reports(session):
    return [it for it in session.window.findChildren(ReportDialog) if it.isVisible()]


def fail():
    raise KeyError(Path.home() / "<b>pack")


@pytest.mark.parametrize(
    "start", [lambda: QTimer.singleShot(0, fail), lambda: threading.Thread(target=fail).start()]
)
def test_a_bug_gives_one_report_and_the_inputs_survive(session, start):
    with BugReporter(session).watching():
        start()
        start()
        wait_until(lambda: reports(session))
        (dialog,) = reports(session)
        activate(dialog)
        click(dialog.copy)
        report = QGuiApplication.clipboard().text()
        assert report.count("KeyError: ") == 1 and "Bonescope 0." in report and "~/<b>pack" in report
        renewed(session, lambda: click(dialog.buttons.itemAt(2).widget()))


def test_a_hard_crash_is_reported_at_the_next_start_only(session, bonescope_home):
    (bonescope_home / "crash-1.log").write_text("Fatal Python error: Segmentation fault")
    (running := bonescope_home / "crash-2.log").touch()
    with BugReporter(session).watching():
        wait_until(lambda: reports(session))
        (dialog,) = reports(session)
        assert "Segmentation fault" in dialog.report.toPlainText()
    assert list(bonescope_home.glob("crash-*")) == [running]
