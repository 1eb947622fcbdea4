"""Finding an installed game and the packs in it."""

import os
import sys

import pytest
from commands import bonescope
from games import XBOX_DATA, write_game
from packs import GEOMETRY_FILE, manifest_json, write_files, write_pack

from bonescope.app import game_folders
from bonescope.app.game_folders import installed_vanilla, pack_folders
from bonescope.app.settings import Settings

SHARED = "Minecraft Bedrock/Users/Shared/games/com.mojang"
STUDIO = "MCStudioDownload/game/MinecraftPE_Netease/{}/data"


@pytest.fixture(autouse=True)
def computer(tmp_path, monkeypatch):
    """It has the drives C and D, and a user whose name would be a pattern."""
    monkeypatch.delenv("BONESCOPE_GAME_ROOTS")
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "[小明]" / name))
    with pytest.MonkeyPatch.context() as drives:
        drives.setattr(game_folders, "_drives", lambda: [tmp_path / "C", tmp_path / "D"])
        yield drives


@pytest.fixture
def roaming(tmp_path):
    return tmp_path / "[小明]/APPDATA"


def manifest(uuid, module="resources", needs=()):
    written = manifest_json(module=module) | {"dependencies": [{"uuid": it} for it in needs]}
    written["header"]["uuid"] = uuid
    return written


def listed():
    return [(folder.title, [it.name for it in folder.packs]) for folder in pack_folders()]


def test_nothing_is_found_where_nothing_is_installed():
    assert (pack_folders(), installed_vanilla()) == ([], None)


def test_the_packs_of_each_edition_are_listed(tmp_path, roaming):
    write_files(
        roaming,
        {
            f"{SHARED}/development_resource_packs/a/manifest.json": "{",
            f"{SHARED}/development_resource_packs/no pack/readme.txt": "",
            "Minecraft Bedrock Preview/Users/12/games/com.mojang/resource_packs/b/manifest.json": {},
            "Minecraft Education Edition/games/com.mojang/development_resource_packs/c/manifest.json": {},
            "MinecraftPE_Netease/games/com.netease/resource_packs/d/pack_manifest.json": {},
        },
    )
    projects = {"0a1b/work.mcscfg": '\ufeff{"Name": "火龙"}', "2c3d/work.mcscfg": "{", "notes.txt": ""}
    write_files(tmp_path / "D/MCStudioDownload/work/someone/Cpp/AddOn", projects)
    assert listed() == [
        ("Minecraft: development", ["a"]),
        ("Minecraft Preview: installed", ["b"]),
        ("Minecraft Education: development", ["c"]),
        ("NetEase: installed", ["d"]),
        ("MC Studio: projects", ["火龙", "2c3d"]),
    ]


def test_worlds_are_listed_by_name_and_the_latest_first(roaming):
    worlds = roaming / SHARED / "minecraftWorlds"
    write_files(worlds, {"a=/levelname.txt": "§6Old\r\n", "bare=/levelname.txt": "No packs"})
    netease = roaming / "MinecraftPE_Netease/minecraftWorlds/unnamed"
    for seconds, world in enumerate((worlds / "a=", netease)):
        write_files(world, {"resource_packs/rp/manifest.json": {}})
        os.utime(world, (1e9 + seconds, 1e9 + seconds))
    assert listed() == [("NetEase: the world unnamed", ["rp"]), ("Minecraft: the world Old", ["rp"])]


@pytest.mark.parametrize(
    ("prefix", "needs", "opened"),
    [
        ("development_", ["A"], ["rp", "mine"]),
        ("development_", [], ["rp"]),
        ("minecraftWorlds/w/", ["A"], ["rp", "mine"]),
        ("minecraftWorlds/w/", [], ["rp"]),
    ],
)
def test_a_pack_opens_with_its_behaviour_packs(roaming, prefix, needs, opened):
    packs = {"resource_packs/rp": manifest("a"), "behavior_packs/mine": manifest("b", "data", needs)}
    packs["behavior_packs/broken"] = "{"
    write_files(roaming / SHARED, {f"{prefix}{name}/manifest.json": it for name, it in packs.items()})
    assert [it.name for it in pack_folders()[0].packs[0].paths()] == opened


@pytest.mark.parametrize(
    ("switched_on", "opened"),
    [
        (["rp", "other", "NEW"], ["rp", "new"]),
        (["rp", "other", "another"], ["rp", "other", "another"]),
        (["rp"], ["rp"]),
        (["other"], ["rp", "new", "old"]),
    ],
)
def test_a_pack_that_a_world_uses_opens_with_no_behaviour_pack_that_is_off(roaming, switched_on, opened):
    files = {"resource_packs/rp/manifest.json": manifest("rp")}
    for name, needs in {"old": ["rp"], "new": ["rp"], "other": [], "another": []}.items():
        files[f"behavior_packs/{name}/manifest.json"] = manifest(name, "data", needs)
    files["world_resource_packs.json"] = [{"pack_id": it} for it in switched_on if it == "rp"]
    files["world_behavior_packs.json"] = [{"pack_id": it} for it in switched_on if it != "rp"]
    write_files(roaming / SHARED / "minecraftWorlds/w", files)
    assert [it.name for it in pack_folders()[0].packs[0].paths()] == opened


def test_the_released_game_is_preferred_and_then_the_newest_version(tmp_path):
    for data in (
        "C/Program Files (x86)/Microsoft Studios/Minecraft Education Edition/data",
        f"D/{STUDIO.format('3.9.0.1')}",
        f"C/{STUDIO.format('3.10.0.1')}",
        "C/XboxGames/Minecraft Preview for Windows/Content/data",
        "D/游戏/Minecraft for Windows/Content/data",
    ):
        vanilla = write_game(tmp_path / data)
        assert installed_vanilla() == vanilla


def test_what_an_uninstalled_game_left_behind_is_passed_over(tmp_path):
    write_files(tmp_path / "C" / XBOX_DATA, {"resource_packs/vanilla/manifest.json": {}})
    assert installed_vanilla() is None


def test_the_environment_can_name_where_to_look(tmp_path, monkeypatch):
    write_game(tmp_path / "C" / XBOX_DATA)
    mounted = write_game(tmp_path / "mounted" / XBOX_DATA)
    monkeypatch.setenv(
        "BONESCOPE_GAME_ROOTS", os.pathsep.join([str(tmp_path / "gone"), str(tmp_path / "mounted")])
    )
    assert installed_vanilla() == mounted


def test_the_drives_of_this_computer_are_found(computer):
    computer.undo()
    expected = {"C:\\"} if sys.platform == "win32" else set()
    assert {str(it) for it in game_folders._drives()} & {"C:\\", "B:\\"} == expected


def test_commands_use_the_installed_game_unless_told_otherwise(tmp_path):
    pack = write_pack(tmp_path / "rp", files={GEOMETRY_FILE: None})
    assert bonescope("check", pack).status == 1
    write_game(tmp_path / "D" / XBOX_DATA)
    assert bonescope("check", pack).status == 0
    assert bonescope("check", pack, "--no-vanilla").status == 1
    Settings().set("vanilla", str(pack))
    assert bonescope("check", pack).status == 1
