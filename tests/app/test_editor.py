import os
from pathlib import Path

import pytest

from bonescope.app import editor
from bonescope.app.editor import EditorError, editor_command, open_in_editor
from bonescope.app.settings import Settings
from bonescope.engine.diagnostics import Source
from bonescope.engine.project.files.disk import disk_file


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Only what a test installs can be found."""
    (folder := tmp_path / "my apps/bin").mkdir(parents=True)
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setattr(editor, "_INSTALLED", ())
    for name in ("VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)

    def make(name):
        program = folder / (name if "." in name or os.name != "nt" else f"{name}.exe")
        program.touch(0o755)
        return program

    return make


@pytest.fixture
def started(monkeypatch):
    calls = []
    monkeypatch.setattr(editor, "_start", lambda *call: calls.append(call) or True)
    return calls


def test_a_hostile_name_stays_one_argument(tmp_path, install, started):
    program = install("code")
    (path := tmp_path / "-a $(b); {line} & c.json").write_text('{\n  "a": 1}')
    open_in_editor(Source(disk_file(path), ("a",)), Settings())
    assert [(Path(it), arguments) for it, arguments in started] == [(program, ["--goto", f"{path}:2:3"])]


def test_the_users_choice_of_editor_wins_unless_it_needs_a_terminal(install, monkeypatch):
    code, sublime, _ = install("code"), install("subl"), install("nano")
    monkeypatch.setenv("EDITOR", "nano")
    assert Path(editor_command("")[0]) == code
    monkeypatch.setenv("VISUAL", "subl --wait")
    assert Path(editor_command("")[0]) == sublime


def test_a_configured_command_is_split_and_completed(install):
    mine, _ = install("mine"), install("gedit")
    assert editor_command(f'"{mine}" -l {{line}} {{file}}') == [str(mine), "-l", "{line}", "{file}"]
    assert editor_command(str(mine)) == [str(mine), "{file}"]
    assert editor_command("gedit")[1:] == ["+{line}:{column}", "{file}"]


def test_a_batch_file_is_never_run(install):
    batch = install("code.cmd")
    with pytest.raises(EditorError, match="batch"):
        editor_command(str(batch))
    (real := batch.parents[1] / "code.exe").touch()
    assert editor_command(str(batch))[0] == str(real)


@pytest.mark.parametrize(("command", "reason"), [("nothing {file}", "not found"), ('"open', "quote")])
def test_a_bad_command_is_explained(install, command, reason):
    with pytest.raises(EditorError, match=reason):
        editor_command(command)


def test_a_file_in_an_archive_is_explained(tmp_path, started):
    (tmp_path / "a.mcpack").touch()
    with pytest.raises(EditorError, match=r"b\.json is inside a\.mcpack"):
        open_in_editor(Source(disk_file(tmp_path / "a.mcpack/entity/b.json")), Settings())
    assert started == []
