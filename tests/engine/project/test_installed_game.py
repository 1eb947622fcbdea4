"""An installed game's layers and archives, and packs that are encrypted."""

import struct

import pytest
from click.testing import CliRunner
from games import COMPILED, XBOX_DATA, archived, brarchive, write_game
from hypothesis import given
from hypothesis import strategies as st
from packs import (
    CLIPS_FILE,
    ENTITY,
    ENTITY_FILE,
    GEOMETRY_FILE,
    clips_json,
    entity_json,
    manifest_json,
    pack_files,
    turn,
    turning,
    write_files,
    write_pack,
    zipped,
)

from bonescope.app.cli import main
from bonescope.engine import OpenError, open_project
from bonescope.engine.diagnostics import File, Problems
from bonescope.engine.formats import Kind
from bonescope.engine.project import FileCache
from bonescope.engine.project.files.brarchives import with_brarchives_unpacked

MODELS = "__brarchive/models/entity.brarchive"


def leaning(degrees):
    return {CLIPS_FILE: clips_json({"lean": turning("arm", degrees)})}


def whole(degrees=10):
    return pack_files(clips={"lean": turning("arm", degrees)})


def own_mob(tmp_path):
    """It has only its entity, and borrows the rest."""
    files = whole()
    return write_files(tmp_path / "资源包", {name: files[name] for name in ("manifest.json", ENTITY_FILE)})


def faults(project):
    return [(it.code, it.source.file.name) for it in project.check()]


@pytest.mark.parametrize("as_zip", [False, True])
def test_an_archived_pack_plays_as_the_loose_one_does(tmp_path, as_zip):
    files = archived(whole())
    assert ENTITY_FILE not in files
    write_files(tmp_path, {"a.mcpack": zipped(files)} if as_zip else files)
    project = open_project(tmp_path / "a.mcpack" if as_zip else tmp_path)
    assert (turn(project.preview(ENTITY), 0), faults(project)) == (10, [])


def test_a_loose_file_hides_the_member_of_its_name(tmp_path):
    write_files(tmp_path, archived(whole()) | leaning(25))
    assert turn(open_project(tmp_path).preview(ENTITY), 0) == 25


def test_a_fault_in_a_member_is_named_on_its_line(tmp_path):
    write_files(tmp_path, archived(whole() | {"animations/龙.json": '{\n"a": 1\n"b": 2}'}))
    (fault,) = open_project(tmp_path).check()
    assert fault.source.file.posix_path.endswith("__brarchive/animations.brarchive/龙.json")
    assert (fault.code, fault.line) == ("broken-json", 3)


def test_a_compiled_member_is_reported_and_its_neighbours_play(tmp_path):
    write_files(tmp_path, archived(whole() | {"animations/other.json": COMPILED}))
    project = open_project(tmp_path)
    assert faults(project) == [("unreadable-file", "other.json")]
    assert "binary" in project.problems()[0].message
    assert turn(project.preview(ENTITY), 0) == 10


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "does not begin"),
        (zipped({"a.json": "{}"}), "does not begin"),
        (brarchive({"a.json": "{}"}, version=2), "version 2"),
        (brarchive({"a.json": "{}"})[:100], "cut off in its list"),
        (brarchive({})[:8] + struct.pack("<II", 2**32 - 1, 1), "cut off in its list"),
        (brarchive({"a.json": "{}", "b.json": "{}"})[:-1], "b.json is the first"),
        (brarchive({"../a.json": "{}"}), "leads out"),
        (brarchive({"C:\\a.json": "{}"}), "leads out"),
    ],
    ids=["empty", "zip", "newer", "cut table", "false count", "cut content", "above", "drive"],
)
def test_a_damaged_archive_costs_only_itself(tmp_path, content, cause):
    write_files(tmp_path, archived(whole()) | {"__brarchive/particles.brarchive": content})
    project = open_project(tmp_path)
    (fault,) = [it for it in project.check() if it.source.file.name == "particles.brarchive"]
    assert (fault.severity, cause in fault.message) == ("error", True)
    assert turn(project.preview(ENTITY), 0) == 10


@given(st.integers(0, 600), st.binary(max_size=8), st.integers(0, 600))
def test_any_damage_gives_files_that_can_be_read_or_a_problem(place, noise, end):
    sound = brarchive({"a.json": "{}", "b.json": "[]"})
    content = (sound[:place] + noise + sound[place + len(noise) :])[:end]
    tree = with_brarchives_unpacked({MODELS: File(MODELS, lambda: content)}, problems := Problems())
    assert all(name.startswith("models/entity/") and file.read() in content for name, file in tree.items())
    assert end >= len(sound) or noise or list(problems)


def test_members_that_share_their_bytes_cannot_pass_the_limit(tmp_path):
    entries = (struct.pack("<248pII", b"%d.json" % number, 0, 2**20) for number in range(1025))
    write_files(tmp_path, {MODELS: brarchive({})[:8] + struct.pack("<II", 1025, 1) + b"".join(entries)})
    with (tmp_path / MODELS).open("ab") as archive:
        archive.write(b" " * 2**20)
    with pytest.raises(OpenError, match="1024 MiB"):
        open_project(tmp_path)


def test_a_rewritten_archive_is_read_again(tmp_path):
    cache = FileCache()
    for degrees in (10, 20):
        write_files(tmp_path, archived(whole(degrees)))
        cache.refresh()
        with cache.in_use():
            assert turn(open_project(tmp_path).preview(ENTITY), 0) == degrees


def test_an_encrypted_pack_stays_closed_and_says_so_once(tmp_path):
    header = bytes.fromhex("00000000fcb9cf9b").ljust(256, b"\0")
    write_pack(
        tmp_path / "bought", files={"contents.json": header, GEOMETRY_FILE: b"\x93\x11", MODELS: b"\x07"}
    )
    assert faults(project := open_project(tmp_path)) == [("encrypted-pack", "contents.json")]
    assert project.subjects == ()
    write_pack(tmp_path / "own", files={"contents.json": {"content": []}})
    assert [it.id for it in open_project(tmp_path).subjects if it.kind == "entity"] == [ENTITY]


@pytest.mark.parametrize("above", range(5))
def test_the_newest_layer_wins_whichever_folder_of_the_game_is_named(tmp_path, above):
    layers = {"vanilla": whole(1), "vanilla_base": leaning(2), "vanilla_1.9": leaning(3)}
    layers |= {"vanilla_1.21.100": leaning(4), "vanilla_1.21.90": leaning(5), "chemistry": leaning(6)}
    vanilla = write_game(tmp_path / XBOX_DATA, layers | {"vanilla_1.26.0": {}, "vanilla_vr": leaning(7)})
    project = open_project(own_mob(tmp_path), vanilla=(vanilla, *vanilla.parents)[above])
    assert [it.name.removeprefix("vanilla_") for it in project.library.stack.base] == [
        *("1.26.0", "1.21.100", "1.21.90", "1.9", "vanilla", "base")
    ]
    assert (turn(project.preview(ENTITY), 0), faults(project)) == (4, [])


def test_an_update_to_an_old_form_of_an_entity_does_not_hide_the_modern_one(tmp_path):
    def form(name, **version):
        return {f"entity/{name}.json": entity_json(identifier="test:bee", **version)}

    layers = {"vanilla_1.14": form("modern", min_engine_version="1.8.0"), "vanilla_1.15": form("old")}
    layers["vanilla_1.16"] = form("future", min_engine_version="1.99.0")
    project = open_project(own_mob(tmp_path), vanilla=write_game(tmp_path / "data", layers))
    assert project.library.find(Kind.ENTITY, "test:bee").source.file.name == "modern.json"


def test_the_behaviour_pack_has_layers_too(tmp_path):
    def variant(value):
        body = {"description": {"identifier": ENTITY}, "components": {"minecraft:variant": {"value": value}}}
        return {"entities/mob.json": {"format_version": "1.21.0", "minecraft:entity": body}}

    behaviours = {"vanilla": variant(2), "vanilla_1.14": variant(3), "vanilla_1.15": {}}
    vanilla = write_game(tmp_path / "data", {"vanilla": whole("query.variant")}, behaviours)
    assert turn(open_project(own_mob(tmp_path), vanilla=vanilla).preview(ENTITY), 0) == 3


def test_the_games_own_pack_opens_with_the_mobs_of_all_its_layers(tmp_path):
    newer = {"entity/bee.json": entity_json(identifier="test:bee")}
    project = open_project(write_game(tmp_path, {"vanilla_1.14": newer}))
    assert [it.id for it in project.subjects if it.kind == "entity"] == ["test:bee", ENTITY]
    assert project.library.stack.has_vanilla


@pytest.mark.parametrize("above", range(3))
def test_the_newest_layer_wins_when_a_folder_of_the_game_is_what_is_opened(tmp_path, above):
    layers = {"vanilla": whole(1), "vanilla_1.9": leaning(3), "vanilla_1.21.100": leaning(4)}
    project = open_project(write_game(tmp_path / XBOX_DATA, layers).parents[above])
    assert turn(project.preview(ENTITY), 0) == 4


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize(
    ("listed", "degrees"),
    [
        ([{"pack_id": "B"}], 2),
        ([{"pack_id": "gone"}, {"pack_id": "c"}, {"pack_id": "b"}], 3),
        ([7, {"pack_id": 7}], 1),
        ("[{", 1),
    ],
)
def test_a_worlds_packs_lie_in_the_order_that_it_lists(tmp_path, listed, degrees, as_zip):
    files = {"world_resource_packs.json": listed}
    for own, name in enumerate("abc", 1):
        manifest = manifest_json()
        manifest["header"]["uuid"] = name
        pack = whole(own) | {"manifest.json": manifest}
        files |= {f"resource_packs/{name}/{path}": content for path, content in pack.items()}
    write_files(tmp_path, {"a.mcworld": zipped(files)} if as_zip else files)
    assert turn(open_project(tmp_path / "a.mcworld" if as_zip else tmp_path).preview(ENTITY), 0) == degrees


def test_the_compiled_files_of_the_game_make_one_note(tmp_path):
    layers = {"vanilla": whole() | {"particles/a.json": COMPILED, "ui/a.json": COMPILED}}
    layers["vanilla_1.14"] = {"particles/a.json": COMPILED, "particles/b.json": COMPILED}
    (note,) = open_project(own_mob(tmp_path), vanilla=write_game(tmp_path / "data", layers)).check()
    assert (note.code, note.severity) == ("compiled-vanilla", "note")
    assert "2 of its files" in note.message and "particles/a.json" in note.message


@pytest.mark.parametrize("is_installed", [True, False])
def test_a_damaged_archive_of_the_game_is_a_note_unless_the_game_is_what_is_checked(tmp_path, is_installed):
    vanilla = write_game(tmp_path / "data", {"vanilla": whole(), "vanilla_1.14": {}})
    vanilla = vanilla if is_installed else vanilla.rename(tmp_path / "copy")
    (vanilla / "__brarchive/particles.brarchive").write_bytes(b"")
    (note,) = open_project(own_mob(tmp_path), vanilla=vanilla).check()
    assert (note.code, note.severity) == ("damaged-vanilla", "note")
    assert note.file.endswith("particles.brarchive") and "does not begin" in note.message
    posed = CliRunner().invoke(main, ["pose", str(own_mob(tmp_path)), "--vanilla", str(vanilla)])
    assert (posed.exit_code, "particles.brarchive" in posed.stderr) == (0, True)
    assert ("broken-archive", "particles.brarchive") in faults(open_project(vanilla))
