"""Folders, archives and loose files."""

import pytest
from packs import (
    CLIPS_FILE,
    ENTITY_FILE,
    GEOMETRY_FILE,
    bone,
    clips_json,
    entity_json,
    geometry_json,
    image,
    manifest_json,
    open_pack,
    pack_files,
    turn,
    turning,
    write_files,
    write_pack,
    zipped,
)
from systems import make_link

from bonescope.engine import OpenError, SubjectError, open_project

CLIPS = {"wave": turning("arm", 45)}
FILES = pack_files(clips=CLIPS)
BEHAVIOUR = {"manifest.json": manifest_json(module="data"), "animations/a.json": clips_json({"wave": {}})}
ARCHIVES = {
    "flat.mcpack": zipped(FILES),
    "nested.ZIP": zipped(FILES, "some/我的包/"),
    "windows.zip": zipped({path.replace("/", "\\"): content for path, content in FILES.items()}),
    "packs.mcaddon": zipped({"bp.mcpack": zipped(BEHAVIOUR), "rp.mcpack": zipped(FILES)}),
    "no_manifest.zip": zipped(pack_files(clips=CLIPS, version=None), "rp/"),
    "mac.zip": zipped(FILES | {"__MACOSX/entity/._a.json": b"\0", "entity/._mob.entity.json": b"\0"}),
}


def listed(project):
    return [(subject.kind, subject.id) for subject in project.subjects]


def texel(preview):
    return preview.frame(0).draws[0].textures[0].pixels[0, 0, :3].tolist()


@pytest.mark.parametrize("name", ARCHIVES)
def test_archives(tmp_path, name):
    project = open_project([write_files(tmp_path, {name: ARCHIVES[name]}) / name])
    assert listed(project) == [("entity", "test:mob"), ("model", "geometry.mob")]
    assert (turn(project.preview(), 0), project.check()) == (45, [])


def test_a_folder_may_hold_packs_at_any_depth(tmp_path):
    write_pack(tmp_path / "a/b/rp", clips=CLIPS)
    write_files(tmp_path / "a/bp", BEHAVIOUR)
    make_link(tmp_path / "a/loop", tmp_path)
    assert turn(open_project(tmp_path).preview(), 0) == 45


def test_a_problem_in_an_archive_names_the_archive_then_the_member(tmp_path):
    write_files(tmp_path, {"a.mcpack": zipped(FILES | {"animations/bad.json": "{\n\n?"})})
    (problem,) = open_project(tmp_path / "a.mcpack").check()
    assert (problem.file, problem.line) == (f"{tmp_path / 'a.mcpack'}/animations/bad.json", 3)


def test_bad_members_cost_only_themselves(tmp_path):
    write_files(tmp_path, {"a.mcaddon": zipped(FILES | {"../out.json": "{}", "cut.mcpack": b"PK"})})
    project = open_project(tmp_path / "a.mcaddon")
    assert {problem.code for problem in project.check()} == {"member-outside-archive", "broken-archive"}
    assert turn(project.preview(), 0) == 45


@pytest.mark.parametrize("name", ["absent", "cut.zip", "notes.txt"])
def test_what_cannot_be_opened_is_named(tmp_path, name):
    write_files(tmp_path, {"cut.zip": ARCHIVES["flat.mcpack"][:200], "notes.txt": "hello"})
    with pytest.raises(OpenError, match=name):
        open_project(tmp_path / name)


def test_a_lone_model_gets_the_clips_and_texture_of_its_pack(tmp_path):
    project = open_project(write_pack(tmp_path, clips=CLIPS) / GEOMETRY_FILE)
    assert listed(project) == [("model", "geometry.mob")]
    assert (turn(project.preview(), 0), turn(project.preview(animation="wave"), 0)) == (0, 45)
    assert project.preview().frame(0).draws[0].textures[0].path == "textures/entity/mob"


def test_a_lone_animation_file_is_shown_on_the_entity_around_it(tmp_path):
    assert turn(open_project(write_pack(tmp_path, clips=CLIPS) / CLIPS_FILE).preview(), 0) == 45


def test_named_files_beat_those_around(tmp_path):
    files = {
        "mob.geo.json": geometry_json(),
        "a.json": clips_json({"wave": turning("arm", 1)}),
        "b.json": clips_json({"wave": turning("arm", 2)}),
        "mob.png": image((1, 1, 1)),
        "skin.png": image((2, 2, 2)),
    }
    write_files(tmp_path, files)
    alone = open_project(tmp_path / "mob.geo.json").preview(animation="wave")
    named = open_project([tmp_path / it for it in ("mob.geo.json", "b.json", "skin.png")]).preview(
        animation="wave"
    )
    assert (turn(alone, 0), texel(alone)) == (1, [1, 1, 1])
    assert (turn(named, 0), texel(named)) == (2, [2, 2, 2])
    assert texel(open_project(tmp_path).preview(texture=tmp_path / "skin.png")) == [2, 2, 2]


def test_a_models_clips_are_listed_best_fit_first(tmp_path):
    fits = {"part": ("arm", "head", "tail"), "none": ("fin",), "whole": ("ARM", "head")}
    clips = {f"animation.other.{name}": {"bones": {it: {} for it in bones}} for name, bones in fits.items()}
    write_files(tmp_path, {"mob.geo.json": geometry_json(), "clips.json": {"animations": clips}})
    assert open_project(tmp_path).subjects[0].animations == ("animation.other.whole", "animation.other.part")


def test_among_loose_files_a_repeated_identifier_goes_by_its_path(tmp_path):
    write_files(tmp_path, {"a.geo.json": geometry_json(), "old/b.geo.json": geometry_json([bone("b")])})
    assert [subject.id for subject in open_project(tmp_path).subjects] == ["geometry.mob", "old/b.geo.json"]


def test_choosing_a_subject(tmp_path):
    project = open_pack(tmp_path, clips=CLIPS, files={"entity/b.json": entity_json(identifier="test:other")})
    assert project.subject("TEST:mob").animations == ("wave",)
    assert project.subject(kind="model").id == "geometry.mob"
    with pytest.raises(SubjectError, match="test:mob, test:other"):
        project.preview()
    with pytest.raises(SubjectError, match="did you mean 'test:mob'"):
        project.preview("mob")
    with pytest.raises(SubjectError, match="did you mean 'wave'"):
        project.preview("test:mob", animation="wav")


@pytest.mark.parametrize("name", ["b", "animation.mob.b"])
def test_one_clip_plays_alone_after_the_scripts(tmp_path, name):
    clips = CLIPS | {"b": turning("arm", "v.a + v.b")}
    project = open_pack(
        tmp_path, clips=clips, scripts={"initialize": "v.a = 1;", "pre_animation": "v.b = 2;"}
    )
    assert turn(project.preview(animation=name), 1) == 3


def test_nothing_is_written_to_a_pack(tmp_path):
    def state():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    write_pack(tmp_path, clips=CLIPS)
    before = state()
    project = open_project(tmp_path)
    project.check(), project.preview().frame(1)
    assert state() == before and tmp_path / ENTITY_FILE in before


def test_json_beside_a_pack_is_kept_only_if_it_may_define_something(tmp_path):
    write_pack(tmp_path / "pack")
    schema, model = {"properties": {"minecraft:entity": {}}}, geometry_json(identifier="geometry.loose")
    write_files(tmp_path, {"schemas/entity/mob.json": schema, "loose.geo.json": model})
    project = open_project(tmp_path)
    project.check()
    files = project.library.stack.opened[-1].files
    assert {name for name, file in files.items() if file._content} == {"loose.geo.json"}
    assert "geometry.loose" in [it.id for it in project.subjects]
