"""What only a new process shows, and how the window takes the command line's options."""

import pytest
from commands import bonescope, bonescope_process
from driving import settle
from packs import ENTITY, GEOMETRY, channel, turning, write_pack
from systems import only_on_linux

from bonescope.app.settings import Settings
from bonescope.app.workspace import Workspace
from bonescope.engine.scene.spec import ActorSpec


@pytest.mark.parametrize("command", ["eval", "pose"])
def test_text_commands_import_no_qt_and_no_opengl(tmp_path, command):
    argument = "1 + 1" if command == "eval" else write_pack(tmp_path)
    outcome = bonescope_process(command, argument, python=["-X", "importtime"])
    packages = {line.rpartition("|")[2].strip().partition(".")[0] for line in outcome.stderr.splitlines()}
    assert outcome.status == 0
    assert "click" in packages
    assert packages.isdisjoint({"PySide6", "pyqtgraph", "OpenGL"})


@only_on_linux("no display")
def test_the_window_without_a_display_says_what_to_do_in_one_line():
    outcome = bonescope_process()
    assert (outcome.status, outcome.stdout) == (2, "")
    (line,) = outcome.stderr.splitlines()
    assert "no display" in line and "bonescope render" in line


@only_on_linux("EGL")
def test_render_without_a_driver_says_what_to_install_in_one_line(tmp_path):
    no_drivers = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none.json")}
    outcome = bonescope_process(
        "render", write_pack(tmp_path), "-o", tmp_path / "a.png", environment=no_drivers
    )
    assert outcome.status == 2
    (line,) = outcome.stderr.splitlines()
    assert "install Mesa" in line


@pytest.fixture
def launch(qtbot, monkeypatch, tmp_path):
    """Runs `bonescope PACK ...` with a bare workspace in the place of the window and its event loop."""
    workspace = Workspace(Settings())

    def run_window(start, greets):
        start(workspace)
        settle(workspace)
        return 0

    def launch(**options):
        pack = write_pack(tmp_path, clips={"lean": turning("arm", "query.mod.lean")})
        assert bonescope(pack, **options).status == 0
        return workspace

    monkeypatch.setattr("bonescope.app.window.launch.run_window", run_window)
    yield launch
    workspace.close()


def test_the_window_starts_where_the_options_say(launch):
    workspace = launch(subject=GEOMETRY, animation="lean", time=2, set="q.mod.lean=30@1", seed=5)
    assert (workspace.stage.actor, workspace.stage.preview.spec.seed) == (
        ActorSpec(GEOMETRY, "model", "lean"),
        5,
    )
    assert (workspace.playhead.time, workspace.playhead.playing) == (2, False)
    assert channel(workspace.stage.frame, "arm")[0] == 30


def test_an_unknown_subject_falls_back_to_the_first(launch):
    assert launch(subject="test:nobody").stage.actor == ActorSpec(ENTITY, "entity")
