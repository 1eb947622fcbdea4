"""Opening again through a `FileCache`: the same result as a fresh open, for less reading."""

import gc
import os
import random
import shutil
import tracemalloc
from pathlib import Path

import pytest
from packs import (
    CLIPS_FILE,
    ENTITY_FILE,
    GEOMETRY_FILE,
    TEXTURE_FILE,
    as_bytes,
    bone,
    clips_json,
    cube,
    entity_json,
    geometry_json,
    image,
    manifest_json,
    pack_files,
    turn,
    turning,
    write_files,
    zipped,
)

from bonescope.engine import open_project
from bonescope.engine.formats import Kind
from bonescope.engine.project import OpenError
from bonescope.engine.project.files import reloading
from bonescope.engine.project.files.reloading import FileCache


def waving(angle):
    return clips_json({"wave": turning("arm", angle)})


FILES = pack_files(clips={"wave": turning("arm", 10)})
VERSIONS = {
    "manifest.json": [manifest_json(), manifest_json((1, 13, 0))],
    CLIPS_FILE: [waving(10), waving(20), waving("1 +")],
    "animations/more/z.json": [waving(30), waving(40)],
    ENTITY_FILE: [FILES[ENTITY_FILE], entity_json(identifier="test:other")],
    GEOMETRY_FILE: [geometry_json(), geometry_json([bone("arm", cubes=[cube()])])],
    TEXTURE_FILE: [image((255, 0, 0)), image((0, 255, 0)), b"no image"],
    "models/thing.obj": [f"v 0 0 0\nv {x} 0 0\nv 0 1 0\nf 1 2 3" for x in (1, 2)],
}


def reopen(memory, path, hints=None):
    memory.refresh(hints)
    with memory.in_use():
        return open_project(path)


def state(open_it):
    try:
        project = open_it()
    except OpenError as error:
        return str(error)
    frames = {(it.kind, it.id): project.preview(it.id, it.kind).frame(0.1) for it in project.subjects}
    shown = {
        who: (frame.to_dict(), [it.pixels.tobytes() for draw in frame.draws for it in draw.textures])
        for who, frame in frames.items()
    }
    return shown, [(it.file, it.line, it.message) for it in project.check()]


def do_something(root, dice):
    """Returns the paths that a watcher would name."""
    name = dice.choice(list(VERSIONS))
    path, content = root / name, as_bytes(dice.choice(VERSIONS[name]))
    match dice.choice(["save", "save", "atomic", "delete", "rename", "rebuild", "drop folder"]):
        case "save":
            write_files(root, {name: content})
        case "atomic":
            write_files(root, {f"{name}.tmp": content})
            os.replace(f"{path}.tmp", path)
        case "delete":
            path.unlink(missing_ok=True)
        case "rename" if path.exists():
            path.replace(path.with_name(f"old_{path.name}"))
        case "rebuild":
            shutil.rmtree(root, ignore_errors=True)
            write_files(root, {name: dice.choice(versions) for name, versions in VERSIONS.items()})
        case "drop folder":
            shutil.rmtree(path.parent, ignore_errors=True)
    return [str(path)]


@pytest.mark.parametrize("seed", range(8))
def test_any_changes_end_as_a_fresh_open_does(tmp_path, seed):
    dice, memory, root = random.Random(seed), FileCache(), write_files(tmp_path / "pack", FILES)
    memory.follow(str(root))
    seen = state(lambda: reopen(memory, root))
    for _ in range(10):
        revision = memory.revision
        for _ in range(dice.randint(1, 3)):
            hints = do_something(root, dice)
            if dice.random() < 0.3:  # a reload in the middle of a burst
                state(lambda hints=hints: reopen(memory, root, hints))
        before, seen = seen, state(lambda: reopen(memory, root))
        assert seen == state(lambda: open_project(root))
        assert seen == before or memory.revision > revision


@pytest.mark.parametrize("clock", [0, 10**12], ids=["files are old", "files are new"])
def test_only_what_changed_is_read_again(tmp_path, monkeypatch, clock):
    monkeypatch.setattr(reloading, "_COARSEST_CLOCK", clock)
    memory, root = FileCache(), write_files(tmp_path, FILES)
    pixels = reopen(memory, root).preview().frame(0).draws[0].textures[0].pixels
    write_files(root, {CLIPS_FILE: waving(125)})
    memory.refresh()
    read, real = [], reloading.read_file
    monkeypatch.setattr(reloading, "read_file", lambda path, limit: read.append(path) or real(path, limit))
    preview = reopen(memory, root, []).preview()
    assert turn(preview, 0) == 125
    assert preview.frame(0).draws[0].textures[0].pixels is pixels
    assert [path for path in read if path.startswith(str(root))] == []


def test_a_save_that_changes_nothing_is_no_change(tmp_path):
    memory, root = FileCache(), write_files(tmp_path, FILES)
    state(lambda: reopen(memory, root))
    write_files(root, FILES | {".mob.swp": "hidden"})
    memory.refresh()
    assert memory.revision == 0


@pytest.mark.parametrize("packed", [False, True], ids=["folder", "archive"])
def test_a_broken_file_keeps_its_last_good_version_while_others_change(tmp_path, packed):
    memory, path = FileCache(), tmp_path / ("a.mcpack" if packed else "a")

    def saved(changes):
        path.write_bytes(zipped(FILES | changes)) if packed else write_files(path, FILES | changes)
        return reopen(memory, path).preview()

    assert turn(saved({}), 0) == 10
    preview = saved({CLIPS_FILE: '{\n"animations": {\n?', TEXTURE_FILE: image((1, 2, 3))})
    assert turn(preview, 0) == 10
    assert preview.frame(0).draws[0].textures[0].pixels[0, 0].tolist() == [1, 2, 3, 255]
    assert [(Path(it.file), it.line) for it in memory.held_back] == [(path / CLIPS_FILE, 3)]
    assert (turn(saved({CLIPS_FILE: waving(20)}), 0), memory.held_back) == (20, [])


@pytest.mark.parametrize(("rest", "code"), [(b"}", "text-after-end"), (b" // \xf6", "not-unicode")])
def test_a_file_with_only_a_warning_is_reloaded(tmp_path, rest, code):
    memory, root = FileCache(), write_files(tmp_path, FILES)
    reopen(memory, root).check()
    project = reopen(memory, write_files(root, {CLIPS_FILE: as_bytes(waving(20)) + rest}))
    assert (turn(project.preview(), 0), memory.held_back) == (20, [])
    assert code in {it.code for it in project.check()}


def test_a_broken_file_that_is_deleted_is_no_longer_held(tmp_path):
    memory, root = FileCache(), write_files(tmp_path, FILES)
    reopen(memory, root).check()
    reopen(memory, write_files(root, {CLIPS_FILE: "{"}))
    (root / CLIPS_FILE).unlink()
    assert (turn(reopen(memory, root).preview(), 0), memory.held_back) == (0, [])


def test_the_surroundings_of_a_lone_file_are_followed(tmp_path):
    memory, model = FileCache(), write_files(tmp_path, {"mob.geo.json": geometry_json()}) / "mob.geo.json"
    assert reopen(memory, model).subject().animations == ()
    write_files(tmp_path, {CLIPS_FILE: waving(33)})
    assert turn(reopen(memory, model).preview(animation="wave"), 0) == 33
    assert memory.places()[0] == {str(tmp_path / "animations")}  # never the whole folder around it


def test_following_a_file_is_told_from_following_folders(tmp_path):
    memory = FileCache()
    memory.follow(str(write_files(tmp_path, FILES)))
    assert not memory.follows_files
    memory.follow(str(tmp_path / GEOMETRY_FILE))
    assert memory.follows_files


def test_memory_does_not_grow(tmp_path):
    memory, root = FileCache(), write_files(tmp_path, FILES)

    def after(rounds):
        for number in rounds:
            write_files(root, {CLIPS_FILE: waving(f"q.life_time + {number}")})
            assert turn(reopen(memory, root).preview(), 0) == pytest.approx(number)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    after(range(5))
    tracemalloc.start()
    try:
        start, end = after(range(5, 10)), after(range(10, 30))
    finally:
        tracemalloc.stop()
    assert end - start < 60_000


def test_vanilla_is_listed_again_only_when_it_or_the_platform_changes(tmp_path):
    vanilla, cache = write_files(tmp_path / "vanilla", FILES), FileCache()
    own = write_files(tmp_path / "own", {"manifest.json": manifest_json(), ENTITY_FILE: FILES[ENTITY_FILE]})

    def reopened(platform=None):
        cache.refresh()
        with cache.in_use():
            project = open_project(own, vanilla, platform)
        return project.library.find(Kind.CLIP, "animation.mob.wave"), turn(project.preview(), 0)

    first, angle = reopened()
    assert (reopened()[0], angle) == (first, 10)
    assert reopened("netease")[0] is not first
    write_files(vanilla, {CLIPS_FILE: waving(20)})
    assert reopened("netease")[1] == 20
