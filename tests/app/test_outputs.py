"""No output costs the user a file."""

import os
import shutil

import pytest
from commands import bonescope
from packs import BONES, TEXTURE_FILE, geometry_json, image, turning, write_files, write_pack
from systems import make_link

from bonescope.app.outputs import OutputRefused, guard_outputs

SMALL = {"size": "16x16"}
PICTURE = image((1, 2, 3, 255))


@pytest.fixture
def pack(tmp_path):
    files = {TEXTURE_FILE: PICTURE, "textures/unused.png": PICTURE, "pack_icon.png": PICTURE}
    return write_pack(tmp_path / "pack", clips={"nod": turning("head", {0: 0, 1: 40})}, files=files)


@pytest.fixture
def refused(render_process, tmp_path):
    """Runs a command that must be refused with no file changed, and returns what it said."""

    def contents():
        return {it: it.is_file() and it.read_bytes() for it in tmp_path.rglob("*")}

    def run(*arguments):
        before, outcome = contents(), render_process.command(*arguments, folder=tmp_path)
        assert (outcome.status, contents()) == (2, before), outcome.stderr
        return outcome.stderr

    return run


@pytest.mark.parametrize("command", ["render", "gallery"])
@pytest.mark.parametrize("name", [TEXTURE_FILE, "textures/unused.png", "textures/new.png", "pack_icon.png"])
def test_a_picture_is_kept_out_of_a_pack(refused, pack, command, name):
    assert os.path.basename(name) in refused(command, pack, "-o", pack / name)


def test_the_vanilla_pack_and_a_pack_that_is_not_open_are_kept(refused, pack, tmp_path):
    shutil.copytree(pack, tmp_path / "game")
    assert "pack_icon.png" in refused("render", pack, "--vanilla=game", "-o", "game/pack_icon.png")
    assert "unused.png" in refused("render", pack, "-o", "game/textures/unused.png")
    assert "would change a pack" in refused("gallery", pack, "-o", "game/textures/gallery")


def test_a_named_image_is_kept_even_if_it_is_an_export(refused, render_process, pack, tmp_path):
    render_process.picture(tmp_path / "skin.png", pack, **SMALL)
    assert "being read" in refused("render", pack, "--texture=skin.png", "-o", tmp_path / "skin.png")


def test_a_file_that_was_never_named_is_kept(refused, pack, tmp_path):
    write_files(tmp_path, {"notes.json": {"mine": 1}, "pack/a_0003.png": PICTURE})
    assert "notes.json" in refused("render", pack, "--sprite-sheet", "-o", "notes.png")
    assert "a_0003.png" in refused("render", pack, "--frames", "--end=1", "-o", "pack/a.png")


def test_the_pictures_of_a_difference_are_kept_out_of_a_pack(refused, pack, tmp_path):
    write_pack(tmp_path / "new", clips={"nod": turning("head", {0: 0, 1: 80})})
    assert "would change a pack" in refused("diff", "pack", "new", "--pictures=new/textures/changes")


@pytest.mark.parametrize("layout", [[], ["--frames", "--end=0.1"], ["--sprite-sheet", "--end=0.1"]])
@pytest.mark.parametrize("name", ["shot.png", "shot.jpg"])
def test_an_earlier_export_is_replaced_even_beside_the_manifest(render_process, pack, name, layout):
    for _ in range(2):
        outcome = render_process.run(pack, *layout, output=pack / name, **SMALL)
        assert outcome.status == 0, outcome.stderr


@pytest.mark.parametrize("ending", ["png", "jpg"])
def test_only_the_stale_frames_of_a_longer_film_go(render_process, pack, tmp_path, ending):
    (out := tmp_path / "out").mkdir()
    film = {"output": out / f"a.{ending}", "fps": 10, **SMALL}
    render_process.run(pack, "--frames", end=0.5, **film)
    assert (out / f"a_0005.{ending}").exists()
    render_process.picture(out / f"a_0006.{ending}", pack, **SMALL)
    shutil.copy(out / f"a_0005.{ending}", out / f"b_0005.{ending}")
    write_files(out, {f"a_0003.{ending}": PICTURE})
    outcome = render_process.run(pack, "--frames", end=0.2, **film)
    assert sorted(it.stem for it in out.iterdir()) == ["a_0001", "a_0002", "a_0003", "a_0006", "b_0005"]
    assert f"a_0003.{ending} is not a frame of this film" in outcome.stderr


@pytest.mark.parametrize("name", ["a.bonescope", "pom.xml", "pack.mcpack", "pack/manifest.json", "r.xml"])
def test_a_report_replaces_only_a_report(pack, tmp_path, name):
    scenario = {"version": 1, "packs": ["pack"]}
    files = {"a.bonescope": scenario, "b.bonescope": scenario, "pom.xml": "<project/>", "pack.mcpack": b"PK"}
    write_files(tmp_path, files | {"r.xml": "<testsuites/>"})
    before = (tmp_path / name).read_bytes()
    bonescope("test", "--junit", tmp_path / name, tmp_path / "b.bonescope")
    assert ((tmp_path / name).read_bytes() != before) == (name == "r.xml")


def test_links_are_seen_through(pack, tmp_path):
    write_files(tmp_path, {"notes.txt": "mine", "skin.png": PICTURE})
    make_link(tmp_path / "folder", pack / "textures")
    make_link(tmp_path / "soft.png", pack / "pack_icon.png")
    make_link(tmp_path / "text.png", tmp_path / "notes.txt")
    (tmp_path / "hard.png").hardlink_to(tmp_path / "skin.png")
    for name in ("folder/unused.png", "folder/new.png", "soft.png", "text.png", "hard.png"):
        with pytest.raises(OutputRefused):
            guard_outputs([tmp_path / name], [tmp_path / "skin.png"])


@pytest.mark.parametrize("opened", ["art/models/mob.bbmodel", "art/models"])
def test_the_textures_of_loose_models_are_kept(tmp_path, opened):
    pictures = dict.fromkeys(("art/models/Skin.PNG", "art/textures/mob.png", "shots/old.png"), PICTURE)
    write_files(tmp_path, {"art/models/mob.bbmodel": {}, **pictures})
    guard_outputs([tmp_path / "shots/old.png", tmp_path / "art/models/new.png"], [tmp_path / opened])
    for name in list(pictures)[:2]:
        with pytest.raises(OutputRefused, match="may be a texture"):
            guard_outputs([tmp_path / name], [tmp_path / opened])


def test_a_render_beside_a_loose_model_does_not_become_its_texture(render_process, tmp_path):
    model = write_files(tmp_path, {"mob.geo.json": geometry_json(BONES)}) / "mob.geo.json"
    first, second = (render_process.picture(tmp_path / "mob.png", model, **SMALL).tolist() for _ in range(2))
    assert first == second


def test_in_a_folder_of_packs_only_the_packs_are_kept(pack, tmp_path):
    write_files(tmp_path, {"docs/a.png": PICTURE})
    guard_outputs([tmp_path / "docs/a.png"], [tmp_path])
    with pytest.raises(OutputRefused, match="would change a pack"):
        guard_outputs([pack / "models/entity/mob.glb"], [tmp_path])


def test_a_report_may_go_to_a_device(pack, tmp_path):
    write_files(tmp_path, {"a.bonescope": {"version": 1, "packs": ["pack"]}})
    assert bonescope("test", "--junit", os.devnull, tmp_path / "a.bonescope").stderr == ""
    assert not os.path.isfile(os.devnull)
