"""What a large pack must not keep, and that nothing is lost by letting go of it."""

import gc
import json
import weakref

import pytest
from packs import CLIPS_FILE, ENTITY, clip_id, clips_json, image, line_of, turn, turning, write_pack

from bonescope.engine import open_project
from bonescope.engine.formats import Kind, tolerant_json
from bonescope.engine.project import FileCache, library

MANY = 48


@pytest.fixture(autouse=True)
def few_parsed_files(monkeypatch):
    """As in the window."""
    monkeypatch.setattr(tolerant_json, "_most_passing", 8)


@pytest.fixture
def pack(tmp_path):
    others = {f"animations/z{it}.json": clips_json({f"z{it}": turning("arm", it)}) for it in range(MANY)}
    return write_pack(tmp_path, clips={"wave": turning("arm", 10)}, files=others)


@pytest.fixture
def parsed(monkeypatch):
    """The texts that are parsed from now on."""
    texts, parse = [], tolerant_json.parse_json
    monkeypatch.setattr(tolerant_json, "parse_json", lambda text: texts.append(text) or parse(text))
    return texts


def opened(pack, cache):
    with cache.in_use():
        project = open_project(pack)
    project.read_ahead()
    return project


def test_a_checked_pack_keeps_few_of_its_files_parsed(pack):
    project = opened(pack, FileCache())
    assert project.check() == []
    gc.collect()
    keys = (key for it in gc.get_objects() if type(it) is dict and len(it) == 1 for key in it)
    assert 0 < sum(isinstance(it, str) and it.startswith(clip_id("z")) for it in keys) < MANY / 2
    built = (project.library.build(project.library.find(Kind.CLIP, clip_id(f"z{it}"))) for it in range(MANY))
    assert [it.tracks[0].motion[0] for it in built] == list(range(MANY))


def test_a_save_parses_only_the_saved_file_before_anything_is_built(pack, parsed):
    opened(pack, cache := FileCache())
    (pack / CLIPS_FILE).write_text(saved := json.dumps(clips_json({"wave": turning("arm", 20)})))
    parsed.clear()
    cache.refresh([str(pack / CLIPS_FILE)])
    project = opened(pack, cache)
    assert [it for it in parsed if clip_id("z") in it or it == saved] == [saved]
    assert turn(project.preview(ENTITY), 0) == 20


def test_a_file_that_was_put_away_is_read_as_it_was_when_the_pack_opened(pack):
    """So a save that is half typed costs nothing, and lines are those of the text that plays."""
    project, line = opened(pack, cache := FileCache()), line_of(pack / CLIPS_FILE, clip_id("wave"))
    (pack / CLIPS_FILE).write_text('\n\n{"animations": ')
    cache.refresh([str(pack / CLIPS_FILE)])
    for it in (project, opened(pack, cache)):
        assert turn(it.preview(ENTITY), 0) == 10
        assert it.library.find(Kind.CLIP, clip_id("wave")).source.locate()[0] == line


def test_a_fault_that_listing_finds_is_told_to_each_reading(pack):
    (pack / "entity/nameless.json").write_text('{"minecraft:client_entity": {"description": {}}}')
    cache = FileCache()
    assert [[it.code for it in opened(pack, cache).problems()] for _ in range(2)] == [["no-identifier"]] * 2


def test_textures_that_nothing_uses_are_kept_by_their_size(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "MOST_IDLE_PIXELS", 2 * 64 * 64 * 4)
    project = open_project(write_pack(tmp_path, files={f"textures/{it}.png": image() for it in range(9)}))
    used = []
    for number in range(9):
        used.append(weakref.ref(texture := project.library.find_texture(f"textures/{number}")))
        assert texture.size == (64, 64)
    gc.collect()
    assert [bool(it()) for it in used] == [False] * 6 + [True] * 3
