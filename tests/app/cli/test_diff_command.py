import pytest
from commands import bonescope
from packs import turning, write_pack
from rendering import read_picture

from bonescope.app.export.names import FileNames


@pytest.fixture
def packs(tmp_path):
    return [write_pack(tmp_path / f"v{angle}", clips={"lift": turning("arm", angle)}) for angle in (10, 70)]


def test_diff_prints_each_difference_and_fails_only_if_asked(packs):
    line = "clip animation.mob.lift: rotation of arm differs by 60 degrees at 0 s"
    assert line in bonescope("diff", *packs).stdout.splitlines()
    assert [bonescope("diff", *pair, "--exit-code").status for pair in (packs, packs[:1] * 2)] == [1, 0]
    assert [(it["kind"], it["size"]) for it in bonescope("diff", *packs, "--json").json] == [
        ("clip", 60),
        ("entity", 60),
    ]
    assert (bonescope("diff", *packs).status, bonescope("diff", packs[0]).status) == (0, 2)


def test_pictures_show_the_old_beside_the_new(packs, render_process, tmp_path):
    render_process.command("diff", *packs, "--pictures", tmp_path / "out")
    pictures = sorted((tmp_path / "out").iterdir())
    assert [it.name for it in pictures] == ["clip-animation.mob.lift.png", "entity-test_mob.png"]
    pixels = read_picture(pictures[1])
    assert (pixels[:, :384] != pixels[:, 384:]).any(axis=2).mean() > 0.01


def test_file_names_are_safe_and_never_collide():
    names = FileNames()
    wanted = ("a:b", "A/b", "../..", "CON", "猪")
    assert [names.new(it) for it in wanted] == ["a_b", "A_b-2", "_", "_CON", "猪"]
