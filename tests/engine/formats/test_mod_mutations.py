"""Whatever is done to GeckoLib, Java and OBJ files, they give diagnostics and frames, never an exception."""

import json
import random
import tempfile

import pytest
from packs import as_bytes, geometry_json, image, write_files

from bonescope.engine import open_project

ROUNDS = 60
KEYS = {
    "0": {"vector": [0, "ysm.x", 0]},
    "0.1": {"vector": [1, 2, 3], "easing": "easeInBounce", "easingArgs": [0.5]},
    "0.2": {"vector": [1, 2, 3], "easing": "step", "easingArgs": [3]},
    "0.3": {"pre": {"vector": [0, 0, 0]}, "post": {"vector": [1, 1, 1]}, "lerp_mode": "catmullrom"},
}
CLIP = {
    "loop": "play_once",
    "bones": {"arm": {"rotation": KEYS, "scale": {"vector": [1, 1, 1]}}},
    "timeline": {"0": ["hit", "v.a = 1"]},
}
ELEMENT = {
    "name": "box",
    "from": [0, 0, 0],
    "to": [1, 2, 3],
    "rotation": {"origin": [0, 0, 0], "axis": "x", "angle": 45, "rescale": True},
    "faces": {"up": {"uv": [0, 0, 1, 1], "texture": "#a", "rotation": 90}},
}
VIEW = {"rotation": [1, 2, 3], "translation": [1, 2, 3], "scale": [1, 1, 1]}
GROUP = {"model": {"main": "geo/a.geo.json"}, "texture": ["textures/a.png"], "default_texture": "a"}
FRAMES = {
    "frametime": 2,
    "width": 4,
    "height": 4,
    "interpolate": True,
    "frames": [1, {"index": 0, "time": 3}],
}
OBJ = "mtllib a.mtl\no a\nv 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 1 0\nv 0 2 0\nvt 0 1\nvn 0 0 1\nusemtl m\n"
SOUND = {
    "animations/a.animation.json": {"geckolib_format_version": 2, "animations": {"idle": CLIP}},
    "ysm.json": {"files": {"player": GROUP}},
    "models/base.json": {"textures": {"a": "mod:a"}, "elements": [ELEMENT], "display": {"gui": VIEW}},
    "models/child.json": {"parent": "mod:base", "textures": {"a": "#b", "b": "mod:a"}},
    "models/flat.json": {"parent": "item/generated", "textures": {"layer0": "mod:a"}},
    "models/loads.json": {"loader": "forge:obj", "model": "mod:models/a.obj", "flip_v": True},
    "textures/a.png.mcmeta": {"animation": FRAMES},
    "models/a.obj": f"{OBJ}f 1/1/1 2/1/1 3/1/1 4/1/1 -1/1/1\nusemtl n\nf 1 2 3 4\n".encode(),
    "models/a.mtl": b"newmtl m\nmap_Kd -s 1 1 mod:a\nnewmtl n\nKd 1 0 0\nd 0.5\n",
    "textures/a.png": image(size=(4, 8)),
}
NUMBERS = [0, -1, 0.5, 1e-30, 9e29, -9e29, 1e308, float("nan"), float("inf")]
TEXTS = [
    "",
    " ",
    "#",
    "#a",
    ":",
    "..",
    "/",
    "\0",
    "\ud800",
    "²",
    "mod:child",
    "builtin/generated",
    "9" * 5000,
]
JUNK = [None, True, [], {}, [[]], [{}], [None] * 3, {"": {}}, {"vector": {}}, *NUMBERS, *TEXTS]


def exercise(files):
    with tempfile.TemporaryDirectory() as folder:
        files = files | {"geo/a.geo.json": geometry_json()}
        project = open_project(write_files(folder, {f"assets/mod/{name}": it for name, it in files.items()}))
        for subject in project.subjects:
            for animation in (None, *subject.animations[:1]):
                frame = project.preview(subject.id, animation=animation).frame(0.05)
                json.dumps(frame.to_dict(), allow_nan=False)
        problems = project.check()
        assert all(it.message and it.line >= 1 and it.file.startswith(folder) for it in problems)
        return project.subjects, problems


def slots(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def with_junk(content, dice):
    if isinstance(content, dict):
        copy = json.loads(json.dumps(content))
        holder, key = dice.choice(list(slots(copy)))
        holder[key] = dice.choice(JUNK)
        return json.dumps(copy).encode()
    lines = [line.split(b" ") for line in content.split(b"\n")]
    words = dice.choice(lines)
    words[dice.randrange(len(words))] = str(dice.choice(JUNK)).encode(errors="replace")
    return b"\n".join(b" ".join(line) for line in lines)


def damaged(content, dice):
    content = as_bytes(content)
    at = dice.randrange(len(content))
    return content[:at] + dice.randbytes(2) + dice.choice([b"", content[at + 2 :]])


def test_the_files_start_sound():
    subjects, problems = exercise(SOUND)
    assert (len(subjects), problems) == (6, [])


@pytest.mark.parametrize("mutate", [with_junk, damaged])
def test_any_file_may_be_spoilt(mutate):
    for seed in range(ROUNDS):
        dice = random.Random(seed)
        name = dice.choice(list(SOUND))
        subjects, _ = exercise(SOUND | {name: mutate(SOUND[name], dice)})
        assert len(subjects) >= 4, f"seed {seed} on {name} cost other files too"
