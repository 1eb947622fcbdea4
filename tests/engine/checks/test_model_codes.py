"""Each code of Blockbench, GeckoLib, Java and OBJ files is raised by a mistake, and not by a near miss."""

# ruff: noqa: E501  (a case reads best on one line)

import json

import pytest
from bbmodels import animation, cube, document, element, group, key, texture, uuid
from packs import CLIPS_FILE, clips_json, geometry_json, image, pack_files, turning, write_files
from problem_codes import declared, names

from bonescope.engine import open_project
from bonescope.engine.formats import java
from bonescope.engine.formats.obj import statements as shapes

READERS = [f"formats/{name}" for name in ("bbmodel/", "geckolib/", "java/", "obj/", "mcmeta.py")] + [
    "checks/java.py"
]
MODELS, RED = "assets/mod/models/block", "assets/mod/textures/block/red.png"
BOX = {"from": [0, 0, 0], "to": [16, 16, 16], "faces": {"north": {"texture": "#a"}}}
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def project(**parts):
    return {"a.bbmodel": document(**parts)}


def holding(part):
    return project(elements=[cube(), part], outliner=[group("arm", "box", part["name"])])


def mesh(last):
    vertices = {"a": [0, 0, 0], "b": [1, 0, 0], "c": [0, 1, 0]}
    return element("m", "mesh", vertices=vertices, faces={"f": {"vertices": ["a", "b", last], "texture": 0}})


def reaching(target):
    goal = element("goal", "null_object", ik_target=uuid(target))
    return project(elements=[cube(), goal], outliner=[group("arm", group("hand", "box")), "goal"])


def keyed(value=1, **fields):
    return project(animations=[animation(key(0, (value, 0, 0)), **fields)])


def playing(name):
    state = {
        "name": "default",
        "uuid": uuid("default"),
        "animations": [{"key": name, "animation": uuid(name)}],
    }
    return project(animations=[animation()], animation_controllers=[{"name": "c", "states": [state]}])


def eased(name):
    keys = {0: {"vector": [0, 0, 0]}, 1: {"vector": [9, 0, 0], "easing": name}}
    clips = clips_json({"a": {"bones": {"arm": {"rotation": keys}}}})
    return {"mob.geo.json": geometry_json(), "mob.animation.json": clips}


def block(**fields):
    model = {"textures": {"a": "mod:block/red"}, "elements": [BOX]} | fields
    return {f"{MODELS}/thing.json": {name: it for name, it in model.items() if it}, RED: image(size=(16, 16))}


def obj(text, **others):
    return {"a.obj": text} | {f"{name}.mtl": content for name, content in others.items()}


# fmt: off
CASES = {
    "not-a-project": (lambda it: {"a.bbmodel": it}, "<!DOCTYPE html>", document()),
    "missing-element": (lambda it: project(outliner=[group("arm", it)]), "bxo", "box"),
    "unknown-element": (lambda it: holding(element("x", it)), "teapot", "locator"),
    "missing-vertex": (lambda it: holding(mesh(it)), "d", "c"),
    "armature-at-rest": (holding, element("x", "armature"), mesh("c")),
    "broken-ik": (reaching, "gone", "hand"),
    "bad-light-emission": (lambda it: project(elements=[cube(light_emission=it)]), 16, 15),
    "broken-texture": (lambda it: project(textures=[it]), texture(source="data:image/png;base64,AAAA"), texture()),
    "absent-texture": (lambda it: project(textures=[{"name": "skin.png"}]) | {it: image()}, "other.png", "skin.png"),
    "unknown-texture": (lambda it: project(elements=[cube(texture=it)]), 1, 0),
    "no-texture": (lambda it: project(textures=it), [], [texture()]),
    "bad-key-value": (keyed, "1 +", "1 + 1"),
    "orphaned-keys": (lambda it: keyed(bone=it), "leg", "arm"),
    "keys-on-element": (lambda it: keyed(bone=it), "box", "arm"),
    "stretched-cube": (lambda it: project(elements=[cube(stretch=[1, it, 1])]), 1.5, 1),
    "unknown-loader": (lambda it: block(loader=it, children={"a": {"elements": [BOX]}}, elements=None), "mod:pipe", "forge:composite"),
    "unknown-channel": (lambda it: project(animations=[animation(key(0, (1, 0, 0), channel=it))]), "rotaton", "rotation"),
    "quaternion-keys": (lambda it: keyed(animator={"quaternion_interpolation": it}), True, False),
    "unlinked-animation": (playing, "gone", "main"),
    "geckolib-keys-in-pack": (lambda it: pack_files(clips={"a": {}}, files={CLIPS_FILE: clips_json({"a": turning("arm", {0: {it: [1, 0, 0]}})})}), "vector", "post"),
    "unknown-easing": (eased, "easeInQaud", "easeInQuad"),
    "missing-parent-model": (lambda it: block(parent=it, elements=None), "block/cube_al", "block/cube_all"),
    "missing-parent-settings": (lambda it: block(parent=it), "block/blokc", "block/block"),
    "parent-cycle": (lambda it: block(parent=it), "mod:block/thing", "block/block"),
    "missing-obj": (lambda it: block(loader="forge:obj", model=f"mod:models/block/{it}.obj", elements=None) | {f"{MODELS}/a.obj": TRIANGLE}, "b", "a"),
    "unset-texture-variable": (lambda it: block(textures={it: "mod:block/red"}), "b", "a"),
    "incomplete-element": (lambda it: block(elements=[BOX, it]), {"from": [0, 0, 0], "faces": {}}, BOX),
    "unknown-side": (lambda it: block(elements=[BOX | {"faces": {it: {"texture": "#a"}}}]), "top", "up"),
    "too-many-elements": (lambda it: block(elements=[BOX] * it), 4, 3),
    "frames-do-not-fit": (lambda it: block() | {f"{RED}.mcmeta": {"animation": {"height": it}}}, 5, 4),
    "not-a-model": (obj, "v 0 0 0\n", TRIANGLE),
    "bad-number": (lambda it: obj(f"{TRIANGLE}v 0 0 {it}"), "x", "1e-3"),
    "corner-out-of-range": (lambda it: block(elements=[BOX | {"to": [16, it, 16]}]), 33, 32),
    "element-angle": (lambda it: block(elements=[BOX | {"rotation": {"axis": "y", "angle": it}}]), 30, -22.5),
    "bad-face": (lambda it: obj(f"{TRIANGLE}f 1 2 {it}"), 4, -1),
    "missing-material-file": (lambda it: obj(f"mtllib {it}.mtl\n{TRIANGLE}", b=""), "c", "b"),
    "undefined-material": (lambda it: obj(f"mtllib a.mtl\nusemtl {it}\n{TRIANGLE}", a="newmtl red"), "rde", "red"),
    "too-many-parts": (lambda it: obj("".join(f"g g{number}\n{TRIANGLE}" for number in range(it))), 4, 3),
}
"""By code: from a value to files, the wrong value, and the right one."""
# fmt: on


@pytest.mark.parametrize("code", CASES)
def test_raised_by_the_mistake_and_not_by_its_near_miss(tmp_path, monkeypatch, code):
    monkeypatch.setattr(java, "MOST_ELEMENTS", 3)
    monkeypatch.setattr(shapes, "MOST_PARTS", 3)
    make, *values = CASES[code]
    wrong, right = (open_project(write_files(tmp_path / str(n), make(it))) for n, it in enumerate(values))
    assert code in {it.code for it in wrong.check()}
    assert right.subjects and code not in {it.code for it in right.check()}


def test_every_code_has_a_case():
    assert names(declared(*READERS)) == set(CASES)


def test_a_project_on_one_line_names_the_animation_the_bone_and_the_time(tmp_path):
    written = document(animations=[animation(key(0, (0, 0, 0)), key(2, (9, 0, 0)), name="wave", length=1)])
    for indent, start in ((None, "wave > arm > rotation 2 s: this is"), (1, "this is")):
        write_files(tmp_path, {"a.bbmodel": json.dumps(written, indent=indent)})
        (problem,) = (it for it in open_project(tmp_path).check() if it.code == "key-past-end")
        assert problem.message.startswith(start)


@pytest.mark.parametrize(("folder", "is_wrong"), [("geo", True), ("animations", False)])
def test_a_geckolib_animation_among_the_models(tmp_path, folder, is_wrong):
    files = {"assets/mod/geo/a.geo.json": geometry_json(), f"assets/mod/{folder}/a.json": clips_json({})}
    found = [(it.code, it.severity) for it in open_project(write_files(tmp_path, files)).check()]
    assert (("wrong-folder", "error") in found) == is_wrong
