import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bonescope.app.files import replacing
from bonescope.app.settings import VERSION, Settings
from bonescope.app.workspace import Workspace

VERSION_1 = Path(__file__).parent / "samples" / "settings-version-1.json"
"""As users have it on their disks. Never edit it: add a sample for each new version."""


@pytest.fixture
def file(bonescope_home):
    return bonescope_home / "settings.json"


def test_a_version_1_file_is_read_and_kept(file, qapp):
    shutil.copy(VERSION_1, file)
    assert Settings().set("other", 1)
    assert Settings().get("vanilla", "") == "packs/bedrock-samples"
    assert Settings().get("screenshot_folder", "") == "pictures"
    assert Settings().get("screenshot_transparent", False) is True
    assert Workspace(Settings()).recent() == [
        [Path("packs/fox.mcpack")],
        [Path("models/owl.geo.json"), Path("models/owl.png")],
    ]


def test_reading_makes_no_file(file):
    assert Settings().get("vanilla", "none") == "none"
    assert not file.exists()


def test_a_value_of_the_wrong_type_gives_the_default():
    Settings().set("recent", "text")
    assert Settings().get("recent", []) == []


@pytest.mark.parametrize("damage", [b'{"version": 1, "van', b"[]", b'{"version": "1"}', b"\xff\xfe\x00", b""])
def test_every_damaged_file_is_set_aside(file, damage):
    for _ in range(2):
        file.write_bytes(damage)
        assert Settings().get("vanilla", "none") == "none"
        assert Settings().set("vanilla", "here")
    assert json.loads(file.read_text()) == {"version": VERSION, "vanilla": "here"}
    assert [other.read_bytes() for other in file.parent.glob("*damaged*")] == [damage] * 2


def test_a_file_from_a_newer_version_is_left_alone(file):
    file.write_text(newer := json.dumps({"version": VERSION + 1, "vanilla": "theirs"}))
    assert not Settings().set("vanilla", "ours")
    assert file.read_text() == newer


def test_two_running_copies_keep_each_others_changes():
    first, second = Settings(), Settings()
    for copy, key in ((first, "a"), (second, "b"), (first, "c")):
        copy.set(key, 1)
    assert [second.get(key, 0) for key in "abc"] == [1, 1, 1]


def test_copies_that_write_at_the_same_moment_lose_nothing():
    def count_up(_):
        return Settings().change("count", 0, lambda count: count + 1)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(count_up, range(60)))
    assert Settings().get("count", 0) == 60


def test_a_file_that_is_out_of_reach_is_not_taken_for_damaged(file, monkeypatch):
    def refuse(_):
        raise PermissionError

    Settings().set("vanilla", "here")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", refuse)
        assert not Settings().set("other", 1)
    assert Settings().get("vanilla", "") == "here"


def test_a_folder_that_cannot_be_made_is_no_crash(tmp_path):
    (tmp_path / "file").touch()
    settings = Settings(tmp_path / "file" / "settings.json")
    assert not settings.set("a", 1)
    assert settings.get("a", 0) == 0


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    (path := tmp_path / "picture.png").write_text("old")
    with pytest.raises(OSError, match="full"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError("the disk is full")
    assert [(it.name, it.read_text()) for it in tmp_path.iterdir()] == [("picture.png", "old")]
