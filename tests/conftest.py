"""What every test shares: a clean environment, one window factory, and one renderer."""

import gc
import os
import threading

import pytest
from displays import start_display
from hypothesis import settings
from rendering import RenderProcess, why_no_opengl
from systems import is_excused

os.environ["PYOPENGL_ERROR_CHECKING"] = "1"

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail each skip but those of support/systems.py")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _refuse_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _refuse_skip((yield), collector.config)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """What is left of a window is freed here: Qt crashes if a later test's worker thread collects it."""
    result = yield
    if "qtbot" in getattr(item, "fixturenames", ()):
        gc.collect()
    return result


def _refuse_skip(report, config):
    is_skip = report.skipped and not hasattr(report, "wasxfail")
    if is_skip and config.getoption("--no-skips") and not is_excused(report.longrepr[-1]):
        report.outcome, report.longrepr = "failed", f"--no-skips: {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def bonescope_home(tmp_path_factory, monkeypatch):
    """No test sees the settings, the game or the vanilla pack of whoever runs it."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("BONESCOPE_HOME", str(home))
    monkeypatch.delenv("BONESCOPE_VANILLA", raising=False)
    monkeypatch.setenv("BONESCOPE_GAME_ROOTS", "")
    monkeypatch.setenv("BONESCOPE_LANGUAGE", "en")
    return home


@pytest.fixture(scope="session")
def opengl_fault():
    with RenderProcess() as process:
        return process.submit(why_no_opengl).result(120)


@pytest.fixture(scope="session")
def opengl(opengl_fault):
    """Skips a test that draws, on a machine that cannot."""
    if opengl_fault:
        pytest.skip(opengl_fault)


@pytest.fixture(scope="session")
def has_display(opengl_fault):
    """The application does not start on a display without OpenGL."""
    return not opengl_fault and start_display()


@pytest.fixture(scope="session")
def qapp(has_display):
    """Replaces pytest-qt's, so that the display is there first."""
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication

    from bonescope.app.theme import apply_theme
    from bonescope.app.window.display import start_application

    if not has_display:
        return QApplication(["bonescope", "-platform", "offscreen"])
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    apply_theme(application := start_application())
    return application


@pytest.fixture
def make_workspace(qtbot):
    """`make_workspace(*paths)` opens them, or else the demo pack, without a window. It is paused at 0."""
    from driving import delete, settle
    from PySide6.QtCore import QTimer

    from bonescope.app.settings import Settings
    from bonescope.app.workspace import Workspace

    made, threads_before = [], set(threading.enumerate())

    def make(*paths, playing=False):
        made.append(workspace := Workspace(Settings()))
        if not playing:  # before the first tick, so that no test depends on the wall clock
            workspace.stage.shown.connect(lambda: workspace.playhead.set_playing(False))
        workspace.open(paths) if paths else workspace.open_demo()
        settle(workspace)
        return workspace

    yield make
    for workspace in made:
        workspace.close()
        assert not [timer for timer in workspace.findChildren(QTimer) if timer.isActive()]
        delete(workspace)
    assert not [it for it in set(threading.enumerate()) - threads_before if it.is_alive()]


@pytest.fixture
def make_window(has_display, opengl, make_workspace, monkeypatch):
    """Like `make_workspace`, and returns the real window once its visible panels are built."""
    if not has_display:
        pytest.skip("there is no display, and Xvfb is not installed (Debian, Ubuntu: sudo apt install xvfb)")
    from driving import activate, delete, has_built_panels, settle, wait_until

    from bonescope.app.settings import Settings
    from bonescope.app.window.main_window import MainWindow

    monkeypatch.setattr("bonescope.app.editor._candidates", tuple)  # or a double click would start a real one
    made = []

    def make(*paths, playing=False, layout="debug"):
        if layout:
            Settings().set("layout", layout)
        made.append(window := MainWindow(make_workspace(*paths, playing=playing)))
        window.show()
        activate(window)
        wait_until(lambda: has_built_panels(window))
        settle(window.workspace)
        return window

    yield make
    for window in made:
        window.close()
        assert not window.workspace.playhead.playing
        delete(window)


@pytest.fixture(scope="session")
def render_process(opengl):
    with RenderProcess() as process:
        yield process


@pytest.fixture
def render(render_process, tmp_path_factory):
    """`render(pack, "--ortho", size="8x8")` runs `bonescope render`, and returns (height, width, 4)."""
    output = tmp_path_factory.mktemp("render") / "picture.png"
    return lambda *arguments, **options: render_process.picture(output, *arguments, **options)
