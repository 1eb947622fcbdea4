"""The poller is given its ticks by hand, with a clock of the test's own."""

import os
import shutil
import threading

import pytest

from bonescope.app.workspace.polling import Poller
from bonescope.engine.project.files.reloading import FileCache


class Polled:
    def __init__(self, folder):
        self.folder, self.file_cache, self.looks = folder, FileCache(), []
        self._poller = Poller(self.file_cache, threading.Event(), lambda: self.looks.append(1))
        self._now = 0
        self.build("old")
        self.read()
        self.tick()
        self.looks.clear()

    def build(self, text):
        self.folder.mkdir(exist_ok=True)
        for number in range(20):
            (path := self.folder / f"{number}.txt").write_text(text)
            os.utime(path, (number + 1, number + 1))
        os.utime(self.folder, (1, 1))

    def read(self):
        items = self.file_cache.listing(str(self.folder), str(self.folder))
        return {self.file_cache.file(it.path).read() for it in items}

    def tick(self, count=1, seconds=1000):
        """With no seconds between ticks, no scan falls due, as in a large pack."""
        for _ in range(count):
            self._now += seconds
            self._poller.tick(self._now)


@pytest.fixture
def polled(tmp_path):
    return Polled(tmp_path / "pack")


def test_nothing_is_opened_at_rest(polled, monkeypatch):
    with monkeypatch.context() as patch:
        for opener in ("scandir", "stat"):
            patch.delattr(os, opener)
        polled.tick(5)
    assert (polled.looks, polled.file_cache.revision) == ([], 0)


@pytest.mark.parametrize("name", ["0.txt", "19.txt", "new.txt"])
def test_a_save_of_an_old_or_a_new_file_is_noticed(polled, name):
    (polled.folder / name).write_text("saved")
    polled.tick(2)
    assert polled.file_cache.revision == 1


def test_a_file_that_was_saved_lately_does_not_wait_for_a_scan(polled):
    (polled.folder / "0.txt").write_text("first")
    polled.tick(2, seconds=0)
    assert polled.read() and polled.file_cache.revision == 0
    polled.tick(2)
    (polled.folder / "0.txt").write_text("and again")
    polled.tick(2, seconds=0)
    assert (polled.file_cache.revision, polled.read()) == (2, {b"old", b"and again"})


def test_a_recent_file_is_not_read_while_others_are_being_deleted(polled):
    (polled.folder / "19.txt").write_text("built")
    polled.tick(seconds=0)
    (polled.folder / "18.txt").unlink()
    polled.tick(2, seconds=0)
    assert not polled.looks
    polled.tick(2)
    assert polled.looks and polled.read() == {b"old", b"built"}


def test_nothing_is_read_until_a_build_has_made_the_folder_again(polled):
    for step in (lambda: shutil.rmtree(polled.folder), polled.folder.mkdir):
        step()
        polled.tick()
    assert not polled.looks
    polled.build("newer")
    polled.tick(4)
    assert polled.file_cache.revision and polled.read() == {b"newer"}
