"""Recognition, the plug-in's folders, model IDs, and the examples of items and bows."""

import os

import pytest
from bbmodels import codes, texture
from fmm_servers import BOW_STATES, DISPLAY, PLUGIN, bow_files, ids, installed, model, server, write_server
from packs import pack_files, write_files, zipped
from systems import LACKS

from bonescope.engine import open_project
from bonescope.engine.diagnostics import File
from bonescope.engine.platforms.fmm.layout import texture_file_name
from bonescope.resources import resource_path

FLAME_BLADE = """isEnabled: true
material: DIAMOND_SWORD
name: "&6Flame Blade"
lore:
  - "&7A blade with a fire enchantment"
enchantments:
  - "minecraft:fire_aspect,2"
"""


@pytest.fixture
def case_matters(tmp_path):
    if os.path.exists(str(tmp_path).swapcase()):
        pytest.skip(LACKS["case"])


@pytest.mark.parametrize("opened", ["", "plugins", PLUGIN, f"{PLUGIN}/models", f"{PLUGIN}/models/a.bbmodel"])
def test_it_is_recognised_from_the_server_down_to_one_model(tmp_path, opened):
    project = open_project(write_server(tmp_path, {"models/a.bbmodel": model()}) / opened)
    assert project.platform.name == "fmm"
    assert [(it.id, it.kind) for it in project.subjects] == [("a", "entity")]


@pytest.mark.parametrize(
    ("files", "platform"),
    [
        ({"a.fmmodel": model()}, "fmm"),
        ({"imports/a.bbmodel": model(), "models/b.bbmodel": model()}, "fmm"),
        ({"models_disabled/a.bbmodel": model()}, "fmm"),
        ({"a.bbmodel": model()}, "bedrock"),
        ({"models/a.bbmodel": model()}, "bedrock"),
        ({"imports/a.bbmodel": model()}, "bedrock"),
        ({"assets/freeminecraftmodels/models/a.json": DISPLAY}, "bedrock"),
        (pack_files(), "bedrock"),
        (pack_files() | {"a.fmmodel": model()}, "bedrock"),
        (pack_files() | {"imports/a.bbmodel": model(), "models/b.bbmodel": model()}, "bedrock"),
    ],
)
def test_only_its_own_folders_and_format_are_recognised(tmp_path, files, platform):
    assert open_project(write_files(tmp_path, files)).platform.name == platform


def test_any_project_can_be_played_as_it(tmp_path):
    file = write_files(tmp_path, {"My Table.bbmodel": model(), "other.bbmodel": model()}) / "My Table.bbmodel"
    assert open_project(file).platform.name == "bedrock"
    assert ids(open_project(file, platform="fmm")) == ["my_table"]


def test_endings_ignore_case_in_models_but_not_in_imports(tmp_path):
    names = "models/a.BBModel", "models/deep/b.FMModel", "imports/c.bbmodel", "imports/d.BBModel"
    assert ids(server(tmp_path, {name: model() for name in (*names, "imports/e.fmmodel")})) == ["a", "b", "c"]


def test_an_import_replaces_what_was_converted_from_it_before(tmp_path):
    project = server(tmp_path, {"imports/a.bbmodel": model(), "models/a.fmmodel": model(name="old")})
    assert project.platform.catalogue.models["a"].installed.name == "imports/a.bbmodel"
    assert codes(project) == []


def test_importing_drops_a_textures_size_and_timing(tmp_path):
    strip = model(textures=[texture(size=(16, 32), uv_width=16, uv_height=16, frame_time=4)])
    project = server(tmp_path, {"models/kept.bbmodel": strip, "imports/converted.bbmodel": strip})
    kept, converted = (project.preview(it).program.geometry.surfaces[0] for it in ("kept", "converted"))
    assert (kept.uv_size, kept.flipbook is not None) == ((16, 16), True)
    assert (converted.uv_size, converted.flipbook) == ((16, 32), None)


def test_only_content_packs_are_imported_from_folders_and_archives(tmp_path):
    files = {
        "imports/pack/pack.meta": "",
        "imports/pack/models/a.bbmodel": model(),
        "imports/pack/models/a.json": DISPLAY,
        "imports/zipped.zip": zipped({"pack.meta": "", "models/b.bbmodel": model()}),
        "imports/plain/models/c.bbmodel": model(),
    }
    project = server(tmp_path, files)
    assert ids(project) == ["a", "b"]
    assert project.platform.catalogue.models["a"].display is not None


def test_disabled_models_are_not_loaded_and_do_not_collide(tmp_path):
    files = {"models_disabled/a.bbmodel": model(name="old"), "models_disabled/b.bbmodel": model()}
    assert ids(server(tmp_path, files | {"models/a.bbmodel": model()})) == ["a"]


def test_the_old_folder_is_used_when_it_is_the_only_one(tmp_path):
    project = server(tmp_path, {"Models/a.bbmodel": model()})
    assert (ids(project), codes(project)) == (["a"], [])


def test_with_both_folders_content_packs_land_outside_the_active_one(tmp_path, case_matters):
    pack = {"imports/pack/pack.meta": "", "imports/pack/models/c.bbmodel": model()}
    project = server(tmp_path, {"models/a.bbmodel": model(), "Models/b.bbmodel": model()} | pack)
    assert (ids(project), codes(project)) == (["a"], ["fmm-two-model-folders"])


def test_an_empty_models_folder_still_wins(tmp_path, case_matters):
    (tmp_path / PLUGIN / "models").mkdir(parents=True)
    assert ids(server(tmp_path, {"Models/b.bbmodel": model()})) == []


TABLES = ("models/c/My Table.bbmodel", "models/b/my table.bbmodel", "models/a/my_table.bbmodel")


def test_of_identical_copies_the_first_path_loads_in_silence(tmp_path):
    project = server(tmp_path, {name: model() for name in TABLES})
    assert (ids(project), codes(project)) == (["my_table"], [])
    assert project.platform.catalogue.models["my_table"].installed.name == TABLES[-1]


def test_differing_files_block_their_id_and_are_all_named(tmp_path):
    files = {name: model() for name in TABLES} | {
        TABLES[0]: model(name="x"),
        "models/v1.2-b.bbmodel": model(),
    }
    project = server(tmp_path, files)
    (problem,) = project.check()
    assert ids(project) == ["v1.2-b"]
    assert problem.severity == "error"
    assert all(part in problem.message for part in ("'my_table'", *TABLES))


@pytest.mark.parametrize("written", ["body.jpg", "body.PNG", "body", "body.png.png"])
def test_a_texture_gets_one_png_ending(written):
    assert texture_file_name(written) == "body.png"


def test_a_display_models_textures_go_by_index_unless_they_have_a_namespace(tmp_path):
    display = {"textures": {"1": "anything", "particle": "x", "2": "minecraft:block/stone"}}
    table = model(textures=[texture(name="top.jpg"), texture(name="legs")])
    project = server(tmp_path, {"models/table.bbmodel": table, "models/table.json": display})
    found = project.platform.catalogue.models["table"].display.textures
    assert found == {"1": "legs.png", "particle": "top.png", "2": "minecraft:block/stone"}


@pytest.mark.parametrize(
    ("written", "material"), [("DIAMOND_SWORD",) * 2, ("LEATHER_CHESTPLATE:ff8800", "LEATHER_CHESTPLATE")]
)
def test_a_material_registers_an_item(tmp_path, written, material):
    files = {"models/flame_blade.bbmodel": model(), "models/flame_blade.json": DISPLAY}
    project = server(
        tmp_path, files | {"models/flame_blade.yml": FLAME_BLADE.replace("DIAMOND_SWORD", written)}
    )
    assert project.platform.catalogue.item_named("flame_blade")[1:4] == (material, "&6Flame Blade", True)
    assert codes(project) == []


@pytest.mark.parametrize(("names", "material"), [(BOW_STATES, "BOW"), ((*BOW_STATES, "charged"), "CROSSBOW")])
def test_a_complete_set_steps_through_its_states(tmp_path, names, material):
    project = server(tmp_path, bow_files(names, material))
    assert codes(project) == []
    preview = project.preview("cool_bow_draw_half")
    assert preview.frame(0).body.geometry.id == "cool_bow_draw_half"
    for place, name in enumerate(names):
        preview.set("v.draw_state", place)
        assert {it.posed.geometry.id for it in preview.frame(0).draws} == {f"cool_bow_{name}"}


def test_an_incomplete_set_names_each_missing_state_once(tmp_path):
    files = bow_files(("idle", "draw_start", "draw_full"), "CROSSBOW")
    del files["models/my_weapons/cool_bow_draw_full.json"]
    (problem,) = server(tmp_path, files).check()
    assert problem.message.endswith(
        "_draw_half (no model), _draw_full (no display JSON), _charged (no model)"
    )


def test_one_state_of_a_bow_opens_with_the_others(tmp_path):
    folder = write_server(tmp_path, bow_files()) / PLUGIN / "models/my_weapons"
    project = open_project(folder / "cool_bow_idle.bbmodel")
    assert (len(ids(project)), codes(project)) == (4, [])


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("bad.bbmodel", '{"elements": [', "broken-json"),
        ("bad.bbmodel", "[]", "not-a-project"),
        ("mob.json", '{"textures": ', "broken-json"),
        ("mob.yml", "material: [BOW\nname: x", "broken-yaml"),
        (
            "mob.yml",
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)),
            "broken-yaml",
        ),
    ],
    ids=["cut", "list", "display", "yaml", "aliases"],
)
def test_a_broken_file_is_one_problem_and_the_rest_loads(tmp_path, name, content, code):
    project = server(tmp_path, {"models/mob.bbmodel": model(), f"models/{name}": content})
    assert codes(project) == [code]
    assert project.preview("mob").frame(0).draws


def test_listing_reads_no_model(tmp_path, monkeypatch):
    project = installed(tmp_path)
    monkeypatch.setattr(File, "text", property(lambda file: pytest.fail(f"{file.path} was read")))
    assert ids(project) == ["mob"]


def test_the_shipped_example_has_only_its_one_lesson():
    project = open_project(resource_path("examples") / "fmm")
    assert codes(project) == ["fmm-key-not-a-number"]
    assert ids(project) and all(project.preview(it).frame(1).draws for it in ids(project))
