"""Every code is raised by a planted mistake, on its line, and not by a near miss."""

# ruff: noqa: E501  (a case reads best on one line)

from pathlib import Path
from typing import NamedTuple

import pytest
from bbmodels import GREEN, RED, animation, cube, element, group, key, texture, uuid
from fmm_servers import BOW_STATES, DISPLAY, bow_files, model, server, states
from problem_codes import declared, names

STILL = (0, 0, 0)


class Case(NamedTuple):
    code: str
    make: object
    """From a value to the plug-in's files."""
    wrong: object
    right: object
    line: str = ""
    """Part of the reported line."""
    says: str = ""


def mob(**parts):
    return {"models/mob.bbmodel": model(**parts)}


def at(name):
    return {name: model()}


def beside(*groups, elements=(), **parts):
    return mob(elements=[cube(), *elements], outliner=[group("arm", "box"), *groups], **parts)


def box(**fields):
    return mob(elements=[cube(**fields)])


def face(**fields):
    return box(faces=cube()["faces"] | {"up": {"uv": [0, 0, 1, 1], "texture": 0} | fields})


def size(name="size", **fields):
    return cube(name, **{"low": (-4, 0, -4), "high": (4, 8, 4)} | fields)


def keyed(*keys, **fields):
    return mob(animations=[animation(*keys, **fields)])


def named(names):
    return mob(animations=states(*names))


def moving(name):
    return beside(
        group(name, "size"), elements=[size()], animations=[animation(key(0, (1, 0, 0)), bone=name)]
    )


def ik(fields=(), channel="position"):
    null = element("goal", "null_object", ik_source=uuid("hip"), ik_target=uuid("foot")) | dict(fields)
    leg = group("hip", group("foot"), origin=(0, 8, 0))
    return beside(
        leg,
        uuid("goal"),
        elements=[null],
        animations=[animation(key(0, (1, 0, 0), channel=channel), bone="goal")],
    )


def nameless(version="5.0", **parts):
    return mob(version=version, outliner=[{"uuid": "g", "children": [uuid("box")]}], **parts)


def shown(display, **parts):
    return mob(**parts) | {"models/mob.json": display}


def item(text, name="mob.yml"):
    return shown(DISPLAY) | {f"models/{name}": text}


def sword(line):
    return item(f"material: IRON_SWORD\n{line}\n")


def material(name):
    return item(f"name: x\nmaterial: {name}\n")


def enchanted(entry):
    return sword(f"enchantments:\n  - minecraft:unbreaking,1\n  - {entry}")


def item_called(stem):
    return {
        f"models/{stem}.bbmodel": model(),
        f"models/{stem}.json": DISPLAY,
        f"models/{stem}.yml": "material: STICK",
    }


ARM = [{"uuid": "g", "name": "arm"}]
FINE = "minecraft:smite,2"

# fmt: off
CASES = [
    # Folders
    Case("fmm-not-imported", at, "imports/a.BBModel", "imports/a.bbmodel", says="lower case"),
    Case("fmm-not-imported", at, "imports/a.fmmodel", "models/a.fmmodel", says="loose"),
    Case("fmm-not-imported", lambda it: mob() | {f"{it}/mob.json": DISPLAY}, "imports", "models", says="companion"),
    Case("fmm-not-imported", lambda it: mob() | {f"{it}/mob.yml": "a: b"}, "imports", "models", says="companion"),
    Case("fmm-not-imported", lambda it: at("imports/p/models/a.bbmodel") | {f"imports/p/{it}": ""}, "pack.mcmeta", "pack.meta", says="pack.meta"),
    Case("fmm-disabled-models", at, "models_disabled/a.bbmodel", "models/a.bbmodel"),
    Case("fmm-id-collision", lambda it: mob() | {"models/b/Mob.fmmodel": model(**it)}, {"name": "x"}, {}),
    Case("fmm-lost-letters", at, "models/桌子.bbmodel", "models/My Table.bbmodel", says="'__'"),
    # Structure
    Case("fmm-no-version", lambda it: mob(meta=it), None, {"format_version": "4.5"}),
    Case("fmm-no-version", lambda it: mob(meta=it), {}, {"format_version": "3.6"}, '"meta"'),
    Case("fmm-no-version", lambda it: mob(version=it), "new", "4.10", '"format_version"'),
    Case("fmm-nameless-group", lambda it: nameless(groups=it), None, ARM, says="is missing"),
    Case("fmm-nameless-group", lambda it: nameless(groups=it), [{"uuid": "G", "name": "arm"}], ARM, says="its uuid"),
    Case("fmm-nameless-group", lambda it: nameless(it, groups=ARM), "4.10", "5.0", says="version 4"),
    Case("fmm-mixed-outliner", lambda it: {f"models/a.{it}": model(version="5.0")}, "bbmodel", "fmmodel", '"arm"'),
    Case("fmm-not-a-cube", lambda it: beside(uuid("x"), elements=[element("x", it)]), "mesh", "locator", '"mesh"'),
    # Textures
    Case("fmm-import-needs-textures", lambda it: {"imports/a.bbmodel": model(**it)}, {"textures": None}, {}),
    Case("fmm-no-textures", lambda it: mob(**it), {"textures": None}, {}),
    Case("fmm-texture-not-embedded", lambda it: mob(textures=[texture() | it]), {"source": None}, {}),
    Case("fmm-texture-name", lambda it: mob(textures=[texture(), texture(it, name="skin.jpg")]), GREEN, RED, "skin.jpg"),
    Case("fmm-uv-size", lambda it: {f"{it}/a.bbmodel": model(textures=[texture(size=(32, 32), uv_width=16, uv_height=16)])}, "imports", "models", says="importing"),
    Case("fmm-uv-size", lambda it: mob(textures=[texture(size=it)]), (32, 32), (16, 16), says="32 x 32"),
    Case("fmm-partly-textured", lambda it: face(texture=it), None, 0, '"up"'),
    Case("fmm-uv-clamped", lambda it: face(uv=[0, 0, it, 1]), 17, 16, '"uv"'),
    # Bones
    Case("fmm-nested-hitbox", lambda it: beside(it, elements=[size()]), group("x", group("hitbox", "size")), group("hitbox", "size"), '"hitbox"'),
    Case("fmm-empty-hitbox", lambda it: beside(group("hitbox", *it), elements=[size()]), [group("x", "size")], ["size"], '"hitbox"', "no cube"),
    Case("fmm-empty-hitbox", lambda it: beside(group("hitbox", *it), elements=[size()]), [group("x"), "size"], ["size", group("x")], says="first child"),
    Case("fmm-extra-hitbox", lambda it: beside(group("hitbox", *it), elements=map(size, it)), "ab", "a"),
    Case("fmm-extra-hitbox", lambda it: beside(group("hitbox", "size"), group(it), elements=[size()]), "HITBOX", "hitbox2", "HITBOX"),
    Case("fmm-moved-hitbox", lambda it: beside(group("hitbox", "size"), elements=[size(low=(-4, it, -4))]), 4, 0, '"from"'),
    Case("fmm-bone-file-collision", lambda it: mob(elements=[cube(), cube("b")], outliner=[group("左手", "box"), group(it, "b")]), "右手", "hand", says="__.json"),
    Case("fmm-prefix-case", lambda it: beside(group(it)), "H_head", "h_Head", "H_head", "'h_head'?"),
    Case("fmm-hidden-cubes", lambda it: beside(group("b_x", *it), elements=map(size, it)), "a", "", "b_x"),
    Case("fmm-unused-tag", lambda it: beside(*map(group, it)), ["tag_b", "tag_a"], ["tag_b"], "tag_b"),
    Case("fmm-head-rotation", lambda it: beside(group("h_x", rotation=(it, 0, 0))), 5, 0, '"rotation"'),
    Case("fmm-head-rotation", moving, "h_x", "head"),
    Case("fmm-ungrouped-cube", lambda it: mob(outliner=[it]), uuid("box"), group("arm", "box")),
    Case("fmm-cube-axes", lambda it: box(rotation=(0, 45, it)), 45, 0, '"rotation"', "arm/box is turned about several axes, and the server keeps only y"),
    Case("fmm-cube-angle", lambda it: box(rotation=(it, 0, 0)), 10, -67.5, '"rotation"'),
    Case("fmm-bone-too-large", lambda it: box(high=(120, 1, 1), inflate=it), 0.5, 0, '"arm"', "121"),
    # IK
    Case("fmm-broken-ik", ik, {"ik_source": ""}, {}, says="both"),
    Case("fmm-broken-ik", ik, {"ik_source": "gone"}, {}, "ik_source", "source bone gone"),
    Case("fmm-broken-ik", ik, {"ik_target": "gone"}, {}, "ik_target", "target gone"),
    Case("fmm-broken-ik", ik, {"ik_source": uuid("arm")}, {}, "ik_target", "path"),
    Case("fmm-ik-lock-ignored", lambda it: ik({"lock_ik_target_rotation": it}), True, False, "lock_ik"),
    # Animations
    Case("fmm-key-not-a-number", lambda it: keyed(key(0, (0, it, 0))), "math.sin(1)", " 1.5\n", "math.sin"),
    Case("fmm-state-name", named, ["Idle"], ["dance"], "Idle", "'idle'?"),
    Case("fmm-state-name", named, ["idle", "animation.mob.walk"], ["idle", "walk2"], "mob.walk", "'walk'?"),
    Case("fmm-no-idle", named, ["walk"], ["death"], '"walk"'),
    Case("fmm-repeated-animation", named, ["a", "a"], ["a", "b"]),
    Case("fmm-no-frames", lambda it: keyed(key(0, STILL), length=it), 0.04, 0.05, '"length"'),
    Case("fmm-cut-short", lambda it: keyed(key(0, STILL), length=it), 601, 600, '"length"'),
    Case("fmm-unmatched-animator", lambda it: keyed(key(0, STILL), animator={"name": it}), "Arm", "arm", "Arm", "'arm'?"),
    Case("fmm-ambiguous-bone", lambda it: beside(group(it) | {"uuid": "2"}, animations=states("a")), "arm", "Arm"),
    Case("fmm-keys-ignored", moving, "hitbox", "other", says="never animated"),
    Case("fmm-keys-ignored", lambda it: ik(channel=it), "rotation", "position", says="drive IK"),
    Case("fmm-keys-ignored", lambda it: keyed(key(0, (it, 1, 1), channel="scale")), 2, 1, says="two keys"),
    Case("fmm-keys-ignored", lambda it: keyed(key(0, (it, "1.00", ""), channel="scale")), "2\n", "1\n"),
    Case("fmm-lost-jump", lambda it: keyed(key(0, STILL, (it, 0, 0))), 5, 0),
    Case("fmm-lost-jump", lambda it: keyed(key(0, STILL, (it, "", 0))), "5", "0"),
    Case("fmm-key-past-end", lambda it: keyed(key(it, STILL, channel="position")), 2.05, 2.04, "2.05"),
    # Display models, items and bows
    Case("fmm-bad-display", shown, [], DISPLAY),
    Case("fmm-bad-display", shown, {"minecraft:geometry": []}, DISPLAY, "minecraft:geometry"),
    Case("fmm-bad-display", shown, {"textures": []}, DISPLAY, '"textures"'),
    Case("fmm-bad-display", shown, {"elements": {}}, DISPLAY, '"elements"'),
    Case("fmm-bad-display", shown, {"textures": {"0": 1}}, DISPLAY, '"0"'),
    Case("fmm-display-texture", lambda it: shown({"textures": {it: "b"}}, textures=[texture(), texture(name="b")]), "2", "1", '"2"'),
    Case("fmm-item-not-read", lambda it: item("material: STICK", it), "mob.yaml", "mob.yml", says="to mob.yml"),
    Case("fmm-item-not-read", lambda it: item("scripts: [a.lua]", it), "mob_idle.yml", "mob.yml", says="to mob.yml"),
    Case("fmm-unusable-item", material, "DIAMOND_SWROD", "DIAMOND_SWORD", "material", "'DIAMOND_SWORD'?"),
    Case("fmm-unusable-item", material, "WATER", "WATER_BUCKET", "material", "held"),
    Case("fmm-unusable-item", material, "a b", "stick", "material"),
    Case("fmm-unusable-item", material, "STICK:ff8800", "LEATHER_BOOTS:ff8800", "material", "leather"),
    Case("fmm-unusable-item", material, "LEATHER_BOOTS:orange", "LEATHER_BOOTS", "material", "hexadecimal"),
    Case("fmm-unusable-item", enchanted, "smite,2", FINE, "smite", "'minecraft:smite'?"),
    Case("fmm-unusable-item", sword, "scripts: [a.lua]", "scripts: []", "scripts"),
    Case("fmm-unknown-material", material, "QZXQZX", "STICK", "material"),
    Case("fmm-invalid-item", sword, "isEnabled: 'true'", "isEnabled: false", "isEnabled"),
    Case("fmm-invalid-item", item, "- a", "scripts: [a.lua]"),
    Case("fmm-invalid-item", sword, "enchantments: smite", "enchantments: []", "enchantments"),
    Case("fmm-invalid-item", enchanted, "minecraft:smite", FINE, "smite"),
    Case("fmm-invalid-item", enchanted, "minecraft:SMITE,2", FINE, "SMITE"),
    Case("fmm-invalid-item", enchanted, "minecraft:unbreaking,3", FINE, ",3", "twice"),
    Case("fmm-invalid-item", lambda it: item_called(it) | {f"models/{it}.yml": "material: STICK\nisEnabled: false"}, "Blade", "blade-1.b"),
    Case("fmm-invalid-item", item_called, "a" * 129, "a" * 128),
    Case("fmm-item-without-model", lambda it: item("material: STICK", it), "mobb.yml", "mob.yml", says="'mob'?"),
    Case("fmm-item-without-display", lambda it: mob() | {"models/mob.yml": "material: STICK", f"models/{it}.json": DISPLAY}, "other", "mob"),
    Case("fmm-incomplete-bow", bow_files, BOW_STATES[:3], BOW_STATES, says="_draw_full"),
    Case("fmm-incomplete-bow", at, "models/a_draw_half.bbmodel", "models/creeper_charged.bbmodel"),
    Case("fmm-bow-without-item", lambda it: bow_files(material=it), None, "BOW", says="cool_bow.yml"),
    Case("fmm-bow-material", lambda it: bow_files(material=it), "STICK", "BOW", "material"),
]
# fmt: on
TESTED_APART = {"fmm-particles-assumed", "fmm-two-model-folders"}


@pytest.mark.parametrize("case", CASES, ids=[case.code for case in CASES])
def test_raised_by_the_mistake_and_not_by_its_near_miss(tmp_path, case):
    (problem,) = server(tmp_path / "w", case.make(case.wrong)).check()
    assert problem.code == case.code
    assert case.says in problem.message
    assert case.line in Path(problem.file).read_text("utf-8").splitlines()[problem.line - 1]
    assert [it.message for it in server(tmp_path / "r", case.make(case.right)).check()] == []


def test_every_code_has_a_case():
    codes = declared("platforms/fmm/")
    assert names(codes) == {case.code for case in CASES} | TESTED_APART
