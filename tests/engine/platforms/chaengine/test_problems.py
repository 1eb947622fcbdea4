"""Each code is raised by a planted mistake, on its line."""

import json
from pathlib import Path

import bbmodels
import pytest
from chaengines import (
    BLOCKS,
    CLIENT,
    DEMO,
    STATUE,
    crystal,
    found,
    install,
    java_model,
    open_server,
    portal,
    yaml,
)
from fmm_servers import model, write_server
from loopback import HOST
from packs import geometry_json, image, write_files
from problem_codes import declared, names

from bonescope.engine import open_project

INDEX, EFFECT = "particles/chaengine.index.json", "particles/effects/portal.json"
MTL, OBJ = "model/statue/statue.mtl", yaml(model="statue/statue.obj")
LINKED = crystal(textures=[{"name": "demo.png", "relative_path": "Demo/demo.png"}])
TWO_GEOMETRIES = geometry_json()
TWO_GEOMETRIES["minecraft:geometry"] += geometry_json(identifier="geometry.other")["minecraft:geometry"]


def demo(**fields):
    return yaml(**DEMO | fields)


def case(code, line, says, blocks=None, client=None, plugin=None):
    return pytest.param(f"chaengine-{code}", line, says, (blocks, client, plugin), id=f"{code}: {says}")


CASES = [
    case("path-case", 2, "named in a.json", yaml(model="a.json"), {"model/a.json": java_model("Demo/demo")}),
    case("path-case", 2, "named in a.bbmodel", yaml(model="a.bbmodel"), {"model/a.bbmodel": LINKED}),
    case("path-case", 3, "'demo/demo.png'", demo(texture="Demo/demo.PNG")),
    case("path-case", 2, "named in statue.mtl", OBJ, {MTL: "newmtl stone\nmap_Kd Statue.png"}),
    case("bad-path", 2, "named in statue.mtl", OBJ, {MTL: "newmtl stone\nmap_Kd ../statue/statue.png"}),
    case("missing-file", 2, "named in statue.obj", OBJ, {MTL: None}),
    case("missing-file", 2, "'demo/demo.geo.json'", demo(model="model/demo/demo.geo.json")),
    case("missing-file", 3, "'demo/demo.png'", demo(texture="demo/demo")),
    case("missing-file", 4, "demo/none.json", demo(animation="demo/none.json", default_animation="idle")),
    case("missing-file", 8, "textures/portal.png", client={EFFECT: portal("textures/portal")}),
    case(
        "bad-path",
        2,
        "not allowed here",
        plugin={"background.yml": yaml("a", texture=f"http://{HOST}/a.png")},
    ),
    case("bad-path", 8, "not allowed here", client={EFFECT: portal(f"http://{HOST}/a.png")}),
    case("bad-path", 3, "'..'", client={INDEX: {"demo:portal": EFFECT, "b": f"../{EFFECT}"}}),
    case("wrong-format", 3, "not a PNG", client={"model/demo/demo.png": image(format="JPEG")}),
    case("wrong-format", 2, "an animation file, not a model", demo(model="demo/demo.animation.json")),
    case("wrong-ending", 2, ".bbmodel", yaml(model="gem.json"), {"model/gem.json": crystal()}),
    case("wrong-ending", 2, ".obj", yaml(model="a.txt"), {"model/a.txt": STATUE}),
    case("unreadable", 2, "not valid JSON", client={"model/demo/demo.geo.json": '{"a": ['}),
    case("maybe-encrypted", 3, "inside a.chaassets", demo(texture="vip.png"), {"a.chaassets": b"?"}),
    case("encrypted", 1, "wins over", client={"protected-models.chaassets": b"?"}),
    case("action-project", 1, "which action plays", plugin={"actions/humanoid.chaaction.json": {}}),
    case("old-action-project", 1, "migrate", plugin={"actions/humanoid.json": {}}),
    case("doubled-folder", 1, "up one level", client={"ChaEngine/model/a.png": image()}),
    case("bad-value", 4, "one number", demo(scale=[1, 1, 1])),
    case("bad-value", 4, "three numbers", demo(position=[1, 2])),
    case("bad-value", 4, "three sizes", demo(collision=[1, -1, 1])),
    case("bad-value", 4, "0 to 15", demo(brightness=16)),
    case("bad-value", 4, "text", demo(animation=["a"])),
    case("unknown-field", 4, "'brightness'", demo(brigthness=3)),
    case("repeated-key", 1, "block/more.yml#demo", plugin={"block/more.yml": demo()}),
    case("no-model", 2, "'model'", yaml("a", modle="a.json", texture="demo/demo.png") + demo()),
    case("no-texture", 2, "names no texture", yaml(model=DEMO["model"])),
    case(
        "unknown-animation", 5, "'idle'", demo(animation="demo/demo.animation.json", default_animation="Idle")
    ),
    case("several-geometries", 2, "2 geometries", client={"model/demo/demo.geo.json": TWO_GEOMETRIES}),
    case("bad-index", 3, "b must be", client={INDEX: {"demo:portal": EFFECT, "b": 3}}),
    case("unindexed-particle", 5, "demo:portal", client={INDEX: {}}),
]
TESTED_APART = """not-numeric project-too-large no-resources folder-case web-page download-failed
not-downloaded other-plugin"""
ECHOES = {"chaengine-unreadable": {"broken-json"}, "chaengine-maybe-encrypted": {"chaengine-encrypted"}}


@pytest.mark.parametrize(("code", "line", "says", "files"), CASES)
def test_a_planted_mistake_is_named_on_its_line(tmp_path, code, line, says, files):
    project = open_server(tmp_path, *files)
    problems = [it for it in project.check() if it.code not in ECHOES.get(code, ())]
    assert [(it.code, it.line) for it in problems] == [(code, line)]
    assert says in problems[0].message
    assert all(project.preview(it.id, it.kind).frame(0.1).time == 0.1 for it in project.subjects)


@pytest.mark.parametrize("field", ["model", "texture", "animation", "item_texture"])
@pytest.mark.parametrize(
    ("start", "says"),
    [
        ("C:/", "drive letter"),
        ("/", "at the root"),
        ("demo\\", "use /"),
        ("demo//", "empty part"),
        ("./", "'.' part"),
        ("../model/", "'..' part"),
        ("file:///", "not file:"),
        (f"ftp://{HOST}/", "not ftp:"),
        ("data:", "not data:"),
    ],
)
def test_each_path_rule_holds_for_each_field(tmp_path, field, start, says):
    fields = DEMO | {"animation": "demo/demo.animation.json", "item_texture": "items/demo_icon.png"}
    (problem,) = open_server(tmp_path, yaml(**fields | {field: start + fields[field]})).check()
    assert (problem.code, problem.severity) == ("chaengine-bad-path", "error")
    assert (Path(problem.file), problem.line) == (tmp_path / BLOCKS, list(fields).index(field) + 2)
    assert says in problem.message


def test_a_refused_path_is_not_guessed_at(tmp_path):
    assert open_server(tmp_path, demo(model="Demo/demo.geo.json")).preview().frame(0).bounds is None


def test_a_project_may_have_16_mib(tmp_path):
    for extra, wanted in ((0, []), (1, [("chaengine-project-too-large", 2)])):
        client = {"model/gem.bbmodel": json.dumps(crystal()).ljust(16 * 2**20 + extra)}
        assert found(open_server(tmp_path, yaml(model="gem.bbmodel"), client)) == wanted


def test_molang_in_a_project_is_named_even_if_nothing_plays_it(tmp_path):
    client = {"model/gem.bbmodel": crystal(bbmodels.key(0, (0, 0, "q.anim_time")))}
    (problem,) = open_server(tmp_path, yaml(model="gem.bbmodel"), client).check()
    assert (problem.code, problem.source.file.name) == ("chaengine-not-numeric", "gem.bbmodel")


def test_the_plugin_alone_asks_for_the_client(tmp_path):
    project = open_project(write_files(tmp_path, {BLOCKS: demo()}))
    assert found(project) == [("chaengine-no-resources", 2), ("chaengine-no-resources", 3)]


def test_a_folder_in_the_wrong_case(tmp_path):
    # In two steps, since Wine passes over a renaming by case alone.
    (install(tmp_path) / CLIENT).rename(tmp_path / "aside").rename(tmp_path / CLIENT.lower())
    assert found(open_project(tmp_path)) == [("chaengine-folder-case", 1)]


def test_every_code_has_a_case():
    codes = declared("platforms/chaengine/")
    assert names(codes) == {it.values[0] for it in CASES} | {f"chaengine-{it}" for it in TESTED_APART.split()}


def test_a_server_with_both_plugins_names_the_other(tmp_path):
    install(tmp_path)
    assert not open_project(tmp_path).check()
    write_server(tmp_path, {"models/mob.bbmodel": model()})
    assert [it.code for it in open_project(tmp_path).check()] == ["chaengine-other-plugin"]
    assert [it.id for it in open_project(tmp_path, platform="fmm").subjects] == ["mob"]
