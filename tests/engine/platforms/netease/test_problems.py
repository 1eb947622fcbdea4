"""Each code is raised by a planted mistake, on its line, and not by a near miss."""

# ruff: noqa: E501  (a case reads best on one line)

from pathlib import Path

import pytest
from addons import (
    MODEL_FILE,
    PLAYER,
    SCRIPT,
    WAVE,
    coded,
    model_files,
    open_addon,
    sound_bones,
    write_vanilla,
)
from packs import entity_json, geometry_json, line_of, turn, write_files
from problem_codes import declared, names

from bonescope.engine import open_project
from bonescope.engine.platforms.netease.addon import REFERENCES, reference_twin
from bonescope.engine.platforms.netease.specification import JOINTS, Compatibility, compatibility
from bonescope.engine.project.arrangement import Arrangement

ROOT = Path(__file__).parents[4]
REGISTER = "queries.Register('query.mod.a', 0)\n"
INTO = "render.AddPlayerAnimationIntoState({}, 'look')"

IN_SCRIPTS = [
    ("missing-rebuild", "render.AddPlayerScriptAnimate('look')\n{}", "", "render.RebuildPlayerRender()", "RebuildPlayerRender()"),
    ("missing-rebuild", "render.RebuildPlayerRender(); render.AddPlayerScriptAnimate('look'); render.RebuildPlayerRender(); render.AddPlayerScriptAnimate('root')\n{}", "", "render.RebuildPlayerRender()", "after it"),
    ("missing-rebuild", "def f(): render.AddPlayerScriptAnimate('look')\ndef g(): {}", "pass", "render.RebuildPlayerRender()", ""),
    ("missing-rebuild", "render.AddActorScriptAnimate('minecraft:pig', 'look')\nrender.{}", "RebuildPlayerRender()", "RebuildActorRender('minecraft:pig')", 'RebuildActorRender("minecraft:pig")'),
    ("animation-name-capitals", "render.AddPlayerAnimation('Key', 'animation.mob.{}')", "Wave", "wave", "'animation.mob.wave'?"),
    ("set-without-register", "queries.Set('query.mod.{}', 1)\ndef f(): queries.Register('query.mod.attack', 0)", "atack", "attack", "'query.mod.attack'?"),
    ("set-without-register", "{}", "queries.Set('query.mod.a', 1)\n" + REGISTER, REGISTER + "queries.Set('query.mod.a', 1)", ""),
    ("set-without-register", "queries.Register('query.mod.a', 0); {}; queries.Set('query.mod.a', 1)", "queries.UnRegister('query.mod.a')", "pass", ""),
    ("mod-query-prefix", "queries.Register('{}', 0)", "query.attack", "query.mod.attack", "'query.mod.attack'?"),
    ("mod-query-short-prefix", "queries.Register('{}.mod.a', 0)", "q", "query", "'query.mod.a'?"),
    ("mod-query-precision", "queries.Register('query.mod.a', {})", "16777217", "2 ** 24", "query.mod.a"),
    ("mod-query-precision", "queries.Set('query.mod.a', {})", "-1e9", "-5", ""),
    ("injection-unknown-controller", INTO, "'rot', 'third_person'", "'root', 'third_person'", "'root'?"),
    ("injection-unknown-controller", INTO, "'controller.animation.mob.root', 'third_person'", "'root', 'third_person'", "'root'?"),
    ("injection-unknown-state", INTO, "'root', 'third_persn'", "'root', 'third_person'", "'third_person'?"),
    ("injection-unknown-entity", "render.AddActorScriptAnimate('minecraft:{}', 'look')", "pgi", "pig", "minecraft:pgi"),
    ("unregistered-mod-query", "render.AddPlayerScriptAnimate('look', 'q.mod.{}')\n" + REGISTER, "b", "a", "query.mod.b"),
    ("unresolved-call", "render.AddPlayerScriptAnimate({})", "load()", "'look'", "AddPlayerScriptAnimate(load())"),
    ("broken-script", "x = {}", "= 1", "1", "not valid Python"),
    ("undeclared-animation", "render.AddPlayerScriptAnimate('{}')", "nothing", "look", "AddPlayerAnimation"),
    ("missing-animation", "render.AddPlayerAnimation('look', 'animation.mob.{}')", "wav", "wave", "animation.mob.wave"),
]  # fmt: skip


@pytest.fixture(scope="module")
def vanilla(tmp_path_factory):
    return write_vanilla(tmp_path_factory.mktemp("vanilla"))


@pytest.mark.parametrize(
    ("code", "script", "wrong", "right", "says"), IN_SCRIPTS, ids=[it[0] for it in IN_SCRIPTS]
)
def test_a_mistake_in_a_script(tmp_path, vanilla, code, script, wrong, right, says):
    (problem,) = coded(open_addon(tmp_path / "wrong", script.format(wrong), vanilla), code)
    assert (Path(problem.file), problem.line) == (tmp_path / "wrong" / SCRIPT, 4)
    assert says in problem.message
    assert coded(open_addon(tmp_path / "right", script.format(right), vanilla), code) == []


@pytest.mark.parametrize("side", ["Server", "Client"])
def test_queries_belong_on_the_client(tmp_path, side):
    project = open_addon(tmp_path, files={"bp/scripts/other.py": f"import extra{side}Api\n{REGISTER}"})
    assert len(coded(project, "mod-query-on-server")) == (side == "Server")


@pytest.mark.parametrize("name", ["a", "b"])
@pytest.mark.parametrize(
    "fields",
    [lambda it: {"render_controllers": [{"controller.render.default": it}]}, lambda it: {"scripts": {"scale": it}}],
    ids=["pass", "scale"],
)  # fmt: skip
def test_a_query_that_only_an_entity_file_reads_must_be_registered(tmp_path, fields, name):
    files = {"rp/entity/mob.json": entity_json(**fields(f"q.mod.{name}"))}
    assert len(coded(open_addon(tmp_path, REGISTER, files=files), "unregistered-mod-query")) == (name == "b")


def test_a_name_that_is_computed_may_be_the_one_that_is_set(tmp_path):
    project = open_addon(tmp_path, "queries.Register(load(), 0)\nqueries.Set('query.mod.a', 1)")
    assert {it.code for it in project.check() if it.file.endswith(".py")} == {"unresolved-call"}


def test_what_was_added_by_hand_and_is_no_call(tmp_path, vanilla):
    project = open_addon(tmp_path, WAVE, vanilla, {"added": ["nonsense"]})
    assert [it.code for it in project.check()] == ["unreadable-injection"]


def test_the_stand_in_is_not_blamed_for_what_only_the_real_player_has(tmp_path):
    project = open_addon(
        tmp_path, WAVE + INTO.format("'hudplayer', 'default'") + "\nrender.RebuildPlayerRender()"
    )
    assert [it.code for it in project.check()] == ["stand-in-player"]


def verdict(project):
    return compatibility(project.platform.addon).verdict


def test_the_table_has_25_required_bones_and_11_cubes():
    assert [it.name for it in JOINTS if it.optional] == ["leftItem", "rightItem"]
    assert (len(JOINTS), sum(it.needs_cube for it in JOINTS)) == (27, 11)
    bones = sound_bones()
    assert bones["leftArm"]["pivot"] == [5, 22, 0]
    assert (bones["bodyDown"]["parent"], bones["leftItem"]["parent"]) == ("waist", "leftArmDown")


SPOILT = [
    ("player-missing-bone", "cape", None, "under 'body' with the pivot [0, 24, 3]", ""),
    ("player-wrong-parent", "bodyDown", {"parent": "body"}, "must be 'waist', not 'body'", '"parent"'),
    ("player-wrong-parent", "root", {"parent": "extra"}, "must be no bone", '"parent"'),
    ("player-wrong-pivot", "leftArmDown", {"pivot": [-5, 18, 0]}, "must be [5, 18, 0], not [-5, 18, 0]", '"pivot"'),
    ("player-wrong-pivot", "rightItem", {"pivot": [0, 0, 0]}, "[-6, 15, 1]", '"pivot"'),
    ("player-missing-cube", "leftLegDown", {"cubes": []}, "[4, 6, 4]", ""),
    ("player-wrong-uv", "head", {"cubes": [{"origin": [-4, 24, -4], "size": [8, 8, 8], "uv": [8, 0]}]}, "must show [0, 8, 8, 16]", '"uv"'),
]  # fmt: skip


@pytest.mark.parametrize(("code", "bone", "change", "says", "at"), SPOILT, ids=[it[0] for it in SPOILT])
def test_a_fault_in_the_model(tmp_path, code, bone, change, says, at):
    bones = {"extra": {"name": "extra"}} | sound_bones()
    bones.pop(bone) if change is None else bones[bone].update(change)
    project = open_addon(tmp_path, files=model_files(bones))
    found = {it.code: it for it in project.check() if it.code.startswith("player-")}
    assert set(found) == {code, "player-not-compatible"}
    assert found[code].severity == "warning" and verdict(project) is Compatibility.NOT
    assert f"'{bone}'" in found[code].message and says in found[code].message
    assert at in (tmp_path / MODEL_FILE).read_text("utf-8").splitlines()[found[code].line - 1]


def test_a_misspelt_bone_is_reported_on_its_own_line(tmp_path):
    bones = sound_bones()
    bones["cape"]["name"] = "capes"
    (problem,) = coded(open_addon(tmp_path, files=model_files(bones)), "player-missing-bone")
    assert problem.line == line_of(tmp_path / MODEL_FILE, '"capes"') - 1


def test_what_the_specification_allows(tmp_path):
    bones = sound_bones() | {"tail": {"name": "tail", "parent": "waist"}}
    del bones["leftItem"], bones["hat"]["cubes"]
    bones["cape"]["name"] = "Cape"
    bones["head"]["cubes"] = [
        {"origin": [-4, 24, -4], "size": [8, 8, 8], "uv": [0, 0]},
        {"origin": [0, 32, 0], "size": [1, 1, 1], "uv": [60, 0]},
    ]
    project = open_addon(tmp_path, files=model_files(bones))
    assert verdict(project) is Compatibility.PARTLY
    assert {it.code for it in project.check() if it.code.startswith("player-")} == {
        "player-bone-case",
        "player-partly-compatible",
    }


def test_the_texture_must_be_square(tmp_path):
    project = open_addon(tmp_path, files=model_files(sound_bones(), texture_size=(64, 32)))
    assert "64x32" in coded(project, "player-texture-size")[0].message


@pytest.mark.parametrize("name", ["head", "cube"])
def test_in_a_blockbench_project_a_cube_has_its_bones_name(tmp_path, name):
    written = {
        "meta": {"format_version": "4.10", "model_format": "bedrock", "box_uv": True},
        "resolution": {"width": 64, "height": 64},
        "elements": [{"name": name, "uuid": "c", "from": [-4, 24, -4], "to": [4, 32, 4], "faces": {}}],
        "outliner": [{"name": "head", "uuid": "g", "origin": [0, 24, 0], "children": ["c"]}, {"name": "leftArm", "uuid": "h", "origin": [-5, 22, 0]}],
    }  # fmt: skip
    path = write_files(tmp_path, {"hero.bbmodel": written}) / "hero.bbmodel"
    picked = Arrangement(platform_options={"netease": {"model": open_project(path).subjects[0].id}})
    project = open_project(path, platform="netease", arrangement=picked)
    assert len(coded(project, "player-cube-name")) == (name == "cube")
    assert coded(project, "player-wrong-pivot") == [] and coded(project, "player-missing-bone")


OWN = {MODEL_FILE: geometry_json(identifier="geometry.own")}
PLAYER_FILE = {
    "rp/entity/player.entity.json": entity_json(identifier=PLAYER, geometry={"default": "geometry.own"})
}


@pytest.mark.parametrize(
    ("parts", "wanted"),
    [
        ({"script": WAVE, "files": OWN}, Compatibility.FULLY),
        ({"script": "render.AddPlayerGeometry('gun', 'geometry.own')", "files": OWN}, Compatibility.FULLY),
        ({"script": "render.AddPlayerGeometry('default', 'geometry.own')", "files": OWN}, Compatibility.NOT),
        ({"script": "render.AddPlayerGeometry('hero', 'geometry.own')", "files": model_files(sound_bones(), "geometry.own")}, Compatibility.PARTLY),
        ({"files": {MODEL_FILE: geometry_json(identifier="geometry.humanoid.customSlim")}}, Compatibility.NOT),
        ({"files": OWN | PLAYER_FILE}, Compatibility.NOT),
        ({"files": OWN, "options": {"model": "geometry.own"}}, Compatibility.NOT),
        ({"options": {"model": REFERENCES[0]}}, Compatibility.FULLY),
    ],
)  # fmt: skip
def test_what_counts_as_a_replacement(tmp_path, vanilla, parts, wanted):
    assert verdict(open_addon(tmp_path, vanilla=vanilla, **parts)) is wanted


@pytest.mark.parametrize(
    ("name", "count"), [("controller.render.player.third_person", 1), ("controller.render.gun", 0)]
)
def test_edits_to_the_players_files(tmp_path, name, count):
    controllers = {"format_version": "1.8.0", "render_controllers": {name: {"geometry": "Geometry.default"}}}
    project = open_addon(tmp_path, files=OWN | PLAYER_FILE | {"rp/render_controllers/own.json": controllers})
    assert len(coded(project, "player-file-edited")) == 1 + count


@pytest.mark.parametrize("identifier", REFERENCES)
def test_the_reference_player_plays_and_follows_the_specification(tmp_path, vanilla, identifier):
    frame = (
        open_addon(tmp_path / "worn", WAVE, vanilla, {"model": identifier})
        .preview(PLAYER)
        .frame(0.1)
        .to_dict()
    )
    assert frame["passes"][0]["geometry"] == identifier
    assert (len(frame["bones"]), frame["bones"]["rightArm"]["rotation"][0]) == (27, 40)
    own = (ROOT / "resources/examples/netease/reference_player/models/entity/multi_joint.geo.json").read_text(
        "utf-8"
    )
    files = {MODEL_FILE: own.replace(f'"{identifier}"', '"geometry.humanoid.custom"')}
    assert verdict(open_addon(tmp_path / "checked", files=files)) is Compatibility.PARTLY


def test_the_twin_takes_the_same_pose_on_the_reference_player(tmp_path, vanilla):
    project = open_addon(tmp_path, WAVE.replace('Animate("wave"', 'Animate("wave", "q.is_sneaking"'), vanilla)
    (preview := project.preview(PLAYER)).set("query.is_sneaking", 1)
    twin = reference_twin(preview, project.platform.addon.library)
    assert twin.frame(0.1).body.geometry.id == REFERENCES[0]
    assert turn(twin, 0.1, "rightArm") == 40


def test_every_code_has_a_case():
    codes = declared("platforms/netease/")
    tests = "".join(it.read_text("utf-8") for it in Path(__file__).parent.glob("*.py"))
    assert [name for name in names(codes) if f'"{name}"' not in tests] == []
