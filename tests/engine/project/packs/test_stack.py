"""Which definition wins, within a pack and between packs."""

import pytest
from packs import (
    ENTITY_FILE,
    GEOMETRY_FILE,
    TEXTURE,
    TEXTURE_FILE,
    bone,
    clips_json,
    controller_id,
    entity_json,
    image,
    open_pack,
    turn,
    turning,
    write_files,
    write_pack,
)

from bonescope.engine import OpenError, open_project


def red_of(project):
    return project.preview().frame(0).draws[0].textures[0].pixels[0, 0, 0]


def test_vanilla_lends_definitions_but_no_subjects_or_problems(tmp_path):
    clips = {"a": turning("arm", 1), "b": turning("arm", 10)}
    vanilla = write_pack(tmp_path / "vanilla", clips=clips, files={"models/bad.json": "{"})
    own = {"manifest.json": None, GEOMETRY_FILE: None, TEXTURE_FILE: None}
    entity = {"animations": {"a": "animation.mob.a", "b": "animation.mob.b"}}
    project = open_pack(
        tmp_path / "own",
        vanilla,
        clips={"a": turning("arm", 2)},
        scripts={"animate": ["a", "b"]},
        entity=entity,
        files=own,
    )
    assert [subject.id for subject in project.subjects] == ["test:mob"]
    assert (turn(project.preview(), 0), project.check()) == (12, [])


def test_vanilla_must_be_a_pack(tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(OpenError, match="no resource pack"):
        open_pack(tmp_path / "own", tmp_path / "empty")


def test_the_first_path_is_on_top(tmp_path):
    packs = [write_pack(tmp_path / str(n), clips={"a": turning("arm", n)}) for n in (2, 1)]
    assert turn(open_project(packs).preview(), 0) == 2


def test_within_a_pack_the_last_path_wins_with_a_warning(tmp_path):
    later = {"animations/z/z.json": clips_json({"a": turning("arm", 2)})}
    project = open_pack(tmp_path, clips={"a": turning("arm", 1)}, files=later)
    assert turn(project.preview(), 0) == 2
    assert [(problem.severity, problem.code) for problem in project.check()] == [
        ("warning", "repeated-identifier")
    ]


def test_modern_geometry_beats_legacy(tmp_path):
    project = open_pack(tmp_path, files={"models/z.json": {"geometry.mob": {"bones": [bone("stale")]}}})
    assert project.preview().program.geometry.bones[0].name == "body"


def test_tga_beats_png_beats_jpeg_but_a_higher_pack_beats_all(tmp_path):
    pack = tmp_path / "low"
    write_pack(pack, files={TEXTURE_FILE: None})
    for ending, kind, red in (("jpg", "JPEG", 0), ("png", "PNG", 20), ("tga", "TGA", 30)):
        assert (
            red_of(open_project(write_files(pack, {f"{TEXTURE}.{ending}": image((red, 0, 0), format=kind)})))
            == red
        )
    assert red_of(open_pack(tmp_path / "high", pack, files={TEXTURE_FILE: image((40, 0, 0))})) == 40


@pytest.mark.parametrize(("version", "scale"), [((1, 15, 0), 1), ((1, 16, 0), 2), ((1, 21, 0), 3), (None, 3)])
def test_the_newest_entity_that_the_manifest_allows_is_loaded(tmp_path, version, scale):
    files = {
        ENTITY_FILE: entity_json(),
        "entity/a.json": entity_json(min_engine_version="1.20.0", scripts={"scale": 3}),
        "entity/b.json": entity_json(min_engine_version="1.16.0", scripts={"scale": 2}),
    }
    project = open_pack(tmp_path, version=version, files=files)
    assert (project.preview().frame(0).scale[0], project.check()) == (scale, [])


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"version": (1, 18, 10)}, 0),
        ({"version": (1, 18, 20)}, 1),
        ({"version": None}, 1),
        ({"files": {"manifest.json": {"header": {}, "modules": [{"type": "resources"}]}}}, 0),
    ],
)
def test_the_manifest_picks_the_molang_rules(tmp_path, parts, expected):
    assert (
        turn(open_pack(tmp_path, clips={"a": turning("arm", "1 || 0 && 0")}, **parts).preview(), 0)
        == expected
    )


@pytest.mark.parametrize(
    ("scripts", "expected"), [({}, 10), ({"animate": ["move"]}, 10), ({"animate": []}, 0)]
)
def test_legacy_controllers_run_unless_there_is_an_animate_list(tmp_path, scripts, expected):
    entity = {
        "animations": {"move": "animation.mob.move"},
        "animation_controllers": [{"move": controller_id("move")}],
        "scripts": scripts,
    }
    controllers = {"move": {"states": {"default": {"animations": ["move"]}}}}
    project = open_pack(tmp_path, clips={"move": turning("arm", 10)}, controllers=controllers, entity=entity)
    assert turn(project.preview(), 0) == expected


@pytest.mark.parametrize(("name", "is_blamed"), [("Vanilla Resource Pack", False), ("Mine", True)])
def test_opening_vanilla_itself_does_not_ask_for_vanilla(tmp_path, name, is_blamed):
    manifest = {"format_version": 2, "header": {"name": name}, "modules": [{"type": "resources"}]}
    project = open_pack(tmp_path, files={"manifest.json": manifest, GEOMETRY_FILE: None})
    (missing,) = (it for it in project.check() if it.code == "missing-geometry")
    assert ("no vanilla pack" in missing.message) is is_blamed
