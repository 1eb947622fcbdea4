"""What each of our own parsers promises for any text. `fuzz.py` searches for texts that break it."""

import contextlib
import json

from bonescope.engine import MolangError, evaluate
from bonescope.engine.diagnostics import File, Problems
from bonescope.engine.formats import Reading, list_file
from bonescope.engine.formats.tolerant_json import load_json, repeated_keys
from bonescope.engine.molang import NEWEST
from bonescope.engine.runtime.inputs.placeholders import read_placeholders


def molang(content):
    for version in (None, "1.13.0"):
        with contextlib.suppress(MolangError):
            value = evaluate(content.decode(errors="replace"), {"variable.a": 2, "array.a": [1, 2]}, version)
            assert isinstance(value, float | str)


def tolerant_json(content):
    file, problems = File("a.json", lambda: content), Problems()
    value = load_json(file, problems)
    assert all(it.message and it.line >= 1 for it in problems)
    if not problems:
        list(repeated_keys(file.text))
    try:
        strict = json.loads(file.text, parse_int=float)
    except (ValueError, RecursionError):
        return
    assert json.dumps(value) == json.dumps(strict)


def obj(content):
    problems = Problems()
    for entry in list_file(File("a.obj", lambda: content), Reading(NEWEST, problems)):
        assert entry.build(lambda *_: None).bones is not None
    assert all(it.message and it.line >= 1 for it in problems)


def placeholders(content):
    read = read_placeholders(content.decode(errors="replace"))
    assert all(it.line >= 1 and it.reason for it in read.skipped)


TARGETS = {it.__name__: it for it in (molang, tolerant_json, obj, placeholders)}
SEEDS = {
    "molang": [
        "v.a * math.sin(q.life_time * 90) + (v.b ?? 1.5e2f) >= -1 ? 'x' : array.a[1] && !this",
        "t.i = 0; loop(3, { t.i = t.i + 1; (t.i > 1) ? break : continue; }); return t.i;",
        "v.s.x = 1; v.t = v.s; for_each(t.e, q.get_nearby_entities(1), { t.e->v.x = 1; }); return v.t;",
        "math.die_roll(2, 1, 6) / math.pow(2, 1e9) + math.mod(c.x, 0) + q.in_range(1, 2, q.any(1, 'a'))",
    ],
    "tolerant_json": ['// a\n{"a": [1, -2.5e3, /* b */ null,], "a": {"c\\u00e9": true,},} x'],
    "obj": [
        "mtllib a.mtl\no a\nv 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 1 0\nv 0 2 0\nvt 0 1\nvn 0 0 1\nusemtl m\n"
        "f 1/1/1 2/1/1 3//1 4/1 -1\ng b\nf 1 2 \\\n3 # c\n"
    ],
    "placeholders": [
        "v.a = slider('a', 0.1, 0, 2)\nq.is_baby = toggle('b')\nv.c = impulse('c', 0.2)\nspeed = 2 * time\n"
        "q.position(0) = speed + math.pi;\nv.s = 'text'\npreview.texture = 1"
    ],
}
