import pytest
from equipment import block_file, item_file, open_addon
from packs import ENTITY, entity_json, manifest_json, write_files

from bonescope.app.languages import use_language
from bonescope.engine.formats.lang import read_lang

KEY = f"entity.{ENTITY}.name"


def names_of(folder, behaviours=None, vanilla=None, resources=None, **languages):
    files = {f"texts/{name}.lang": text for name, text in languages.items()}
    return open_addon(folder, files | (resources or {}), behaviours, vanilla).items.names


@pytest.mark.parametrize(
    "content",
    [
        f"{KEY}=Big Mob",
        f"\ufeff{KEY}=Big Mob\r\nother=x\r\n",
        f"other=x\r{KEY}=Big Mob\r",
        f"other=x\n\ufeff{KEY}=Big Mob\n",
        f"{KEY}=Big Mob\n".encode("utf-16"),
        f"  {KEY} = Big\u00a0 Mob  \n",
        f"{KEY.upper()}=Big Mob",
        f"{KEY}=Big Mob\t#\n",
        f"{KEY}=Big Mob ## a note\n",
        f"{KEY}=Big Mob\n## {KEY}=Old\n#{KEY}=Older\nno sign here\n=\n",
        f"{KEY}=Old\n{KEY}=Big Mob",
        f"{KEY}=§l§6Big §rMob§",
        f"{KEY}=\ue100 Big Mob\\n§7Rare",
        f"item.spawn_egg.{KEY}=Spawn Big Mob",
        f"{KEY}=\nitem.spawn_egg.{KEY}=§aBig Mob Spawn Egg",
    ],
)
def test_a_name_is_the_same_however_its_file_was_saved(tmp_path, content):
    assert names_of(tmp_path, en_US=content).of("entity", ENTITY) == "Big Mob"


@pytest.mark.parametrize("name", ["Unit #4", "a=b", "Spawner", "<b>50%</b>"])
def test_signs_in_a_name_stay(tmp_path, name):
    assert names_of(tmp_path, en_US=f"{KEY}={name}").of("entity", ENTITY) == name


def test_the_users_language_comes_first_then_english_and_the_top_pack_wins(tmp_path):
    game = {
        "texts/en_US.lang": "entity.pig.name=Pig\nentity.cow.name=Cow",
        "texts/zh_CN.lang": "entity.pig.name=猪",
    }
    vanilla = write_files(tmp_path / "vanilla", {"manifest.json": manifest_json()} | game)
    names = names_of(tmp_path, vanilla=vanilla, en_US=f"{KEY}=Mob\nentity.cow.name=Ox", zh_cn="")

    def shown():
        return [names.of("entity", it) for it in (ENTITY, "minecraft:pig", "minecraft:cow", "test:other")]

    assert shown() == ["Mob", "Pig", "Ox", ""]
    use_language("zh_CN")
    try:
        assert shown() == ["Mob", "猪", "Ox", ""]
    finally:
        use_language("en")


def test_a_pack_in_other_languages_only_gives_the_closest(tmp_path):
    names = names_of(tmp_path, de_DE=f"{KEY}=Tier", en_GB=f"{KEY}=Mob", zh_CN=f"item.spawn_egg.{KEY}=生成 怪")
    assert [names.of("entity", ENTITY, it) for it in ("en_US", "zh_TW")] == ["Mob", "怪"]


def test_a_name_that_is_not_unicode_is_reported_and_not_shown(tmp_path):
    texts = {"texts/zh_CN.lang": f"{KEY}=怪物".encode("gbk"), "texts/en_US.lang": f"{KEY}=Mob"}
    project = open_addon(tmp_path, texts)
    assert project.items.names.of("entity", ENTITY, "zh_CN") == "Mob"
    assert [(it.code, it.line) for it in project.problems()] == [("not-unicode", 1)]


def test_items_blocks_and_attachables_go_by_their_display_name_or_their_key(tmp_path):
    behaviours = (
        item_file("wand", display_name={"value": "my.wand"})
        | item_file("rod", display_name={"value": "§bMr. Rod\nRare"})
        | item_file("lost", display_name={"value": "item.test:gone.name"})
        | block_file("ore", display_name="Rich Ore")
    )
    worn = entity_json(identifier="test:wand.player", item={"test:wand": "1"})["minecraft:client_entity"]
    resources = {"attachables/wand.json": {"format_version": "1.10.0", "minecraft:attachable": worn}}
    lines = "my.wand=Wand\nitem.test:rod=Unused\ntile.test:slab.name=Slab"
    names = names_of(tmp_path, behaviours, resources=resources, en_US=lines)
    asked = {
        "attachable": ("wand.player", "rod"),
        "item": ("lost",),
        "block": ("ore", "slab"),
        "model": ("rod",),
    }
    found = [names.of(kind, f"test:{it}") for kind, own in asked.items() for it in own]
    assert found == ["Wand", "Mr. Rod", "", "Rich Ore", "Slab", ""]


def test_a_display_name_that_is_no_text_is_reported(tmp_path):
    project = open_addon(tmp_path, behaviours=item_file("wand", display_name={"value": [5]}))
    assert project.items.names.of("item", "test:wand") == ""
    (problem,) = (it for it in project.problems() if "display_name" in str(it.source.path))
    assert problem.code == "wrong-value"


def test_a_file_that_was_read_for_its_names_alone_still_gives_every_line(tmp_path):
    library = open_addon(tmp_path, {"texts/en_US.lang": f"{KEY}=Mob\nmy.wand=Wand"}).library
    file = library.stack.own[0].files["texts/en_US.lang"]
    assert list(read_lang(file, library.problems, only_names=True)) == [KEY]
    assert list(read_lang(file, library.problems)) == [KEY, "my.wand"]
