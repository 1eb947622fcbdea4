"""Every code is raised by a planted mistake, on its line, and not by a near miss."""

# ruff: noqa: E501  (a case reads best on one line)

import os
from pathlib import Path
from typing import NamedTuple

import pytest
from packs import (
    BONES,
    CLIPS_FILE,
    ENTITY,
    ENTITY_FILE,
    GEOMETRY_FILE,
    TEXTURE_FILE,
    bone,
    clips_json,
    cube,
    dressed_preview,
    entity_json,
    geometry_json,
    image,
    manifest_json,
    pack_files,
    turning,
    write_files,
    zipped,
)
from particle_packs import EFFECT, EFFECT_FILE, effect_json, open_effect
from problem_codes import declared, names

from bonescope.engine import open_project
from bonescope.engine.diagnostics import File, Problems
from bonescope.engine.formats.bedrock import geometries as bone_reader
from bonescope.engine.formats.bedrock import render_controllers as array_reader
from bonescope.engine.formats.yaml_file import load_yaml
from bonescope.engine.project.files.disk import Disk
from bonescope.engine.runtime.client import program
from bonescope.engine.runtime.particles.limits import MOST_PARTICLES
from bonescope.engine.scene.spec import Outfit

WITH_THEIR_FEATURE = """
    block-too-large endless-chain endless-loot-table missing-loot-table missing-texture-layer
    mixed-render-methods no-item-bone render-offsets-ignored too-many-actors unknown-atlas-key
    unknown-material-instance unknown-render-method unread-script unreadable-function
"""
MODEL_FILES = ("formats/bbmodel/", "formats/geckolib/", "formats/java/", "formats/obj/", "formats/mcmeta.py")
ELSEWHERE = ("platforms/", "analysis/", "checks/java.py", *MODEL_FILES)
"""Platforms and model files have their own tests. The console shows its remarks as plain text, without codes."""


MEASURED = ("checks/surprises.py", "formats/bedrock/old_strings.py")
"""These are tested in `test_surprises.py`."""


class Case(NamedTuple):
    code: str
    make: object
    """From a value to the arguments of `pack_files`."""
    wrong: object
    right: object
    at: str = ""
    """The text at the reported line and column."""
    says: str = ""


def clip(written):
    return {"clips": {"a": {"loop": True} | written}}


def molang(text):
    return clip(turning("arm", text))


def channel(written, name="rotation"):
    return clip({"bones": {"arm": {name: written}}})


def states(**written):
    clips = {f"at{angle}": turning("arm", angle) for angle in (0, 10, 90, 350)}
    return {"clips": clips, "controllers": {"c": {"states": written}}}


def state(*exits, plays="at0", **fields):
    return {"animations": [plays], "transitions": [dict([it]) for it in exits], **fields}


def two_exits(conditions):
    first, second = conditions
    back = state(("default", "q.is_on_fire"))
    return states(default=state(("a", first), ("b", second)), a=back, b=back)


def there_and_back(conditions):
    return states(default=state(("a", conditions[0])), a=state(("default", conditions[1])))


def script(*lines):
    return {"scripts": {"pre_animation": list(lines)}}


def entity(**fields):
    return {"entity": fields}


def file(name, content):
    return {"files": {name: content}}


def with_bone(*name_and_parent, **fields):
    return {"bones": [*BONES, bone(*name_and_parent, **fields)]}


def drawing(**fields):
    own = {"geometry": "Geometry.default", "textures": ["Texture.default"]} | fields
    written = {"format_version": "1.8.0", "render_controllers": {"controller.render.mob": own}}
    return entity(render_controllers=["controller.render.mob"]) | file("render_controllers/r.json", written)


def material(key, **fields):
    return file("materials/entity.material", {"materials": {key: fields}})


def legacy(key):
    return file("models/old.json", {"format_version": "1.8.0", key: {}, "geometry.base": {}})


def behaviour(condition, components=(), **properties):
    description = {"identifier": ENTITY, "properties": properties}
    written = {"description": description, "components": {name: {} for name in components}}
    files = {
        "../bp/manifest.json": manifest_json(module="data"),
        "../bp/entities/mob.json": {"format_version": "1.20.0", "minecraft:entity": written},
    }
    return molang(1) | {"scripts": {"animate": [{"a": condition}]}, "files": files}


def served(condition="1", properties=None, **parts):
    files = behaviour(condition, **(properties or {}))
    files["files"]["../bp/entities/mob.json"]["minecraft:entity"] |= parts
    return files


def firing(response, **parts):
    return served(events={"test:go": response, "test:stop": {}}, **parts)


def commanding(command):
    parts = firing({"queue_command": {"command": command}})
    return parts | {"files": parts["files"] | {"../bp/functions/wave.mcfunction": "say hi"}}


MOOD = {"test:mood": {"type": "enum", "values": ["calm", "angry"], "default": "calm", "client_sync": True}}
SCALED = {"minecraft:scale": {"value": 2}}
GROUPS = {"big": SCALED, "large": SCALED, "second": {"minecraft:variant": {"value": 1}}}


def synced(is_synced):
    return {"test:on": {"type": "bool", "default": False, "client_sync": is_synced}}


def effect(table="particle_effects", target="minecraft:smoke", **fields):
    return clip({table: {"0.0": {"effect": "puff"} | fields}}) | entity(**{table: {"puff": target}})


def particle(**fields):
    return file(EFFECT_FILE, effect_json(**fields))


def nested(name):
    return {"controllers": {"c": {"states": {"default": {"animations": [name]}}}}, "clips": {"a": {}}}


def chain(length):
    links = {f"c{n}": {"states": {"default": {"animations": [f"c{n + 1}"]}}} for n in range(length)}
    return {"controllers": links, "clips": {f"c{length}": {}}, "scripts": {"animate": ["c0"]}}


def mesh(index):
    corners = [[0, 0, 0], [1, 0, 0], [index, 0, 0]]
    return with_bone("x", poly_mesh={"positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "polys": [corners]})


def blend(target, **fields):
    leaving = state(("a", "q.is_moving"), plays="at10", blend_transition=0.2, **fields)
    return states(default=leaving, a=state(("default", "!q.is_moving"), plays=target))


def animate(item, loop):
    return clip(turning("arm", {0: 0, 1: 0}, loop=loop)) | {"scripts": {"animate": [item]}}


def ring(last):
    return states(default=state(("a", "1")), a=state(("b", "1")), b=state(("default", last)))


PARTICLE = {"format_version": "1.10.0", "particle_effect": {"description": {"identifier": "test:smoke"}}}
SOUNDS = {"sound_definitions": {"mob.test.growl": {}}}

# fmt: off
CASES = [
    # Files
    Case("broken-json", lambda it: file("animations/x.json", f'{{"a": {it}}}'), "math.sin(1)", '"math.sin(1)"', "math", "double quotes"),
    Case("broken-json", lambda it: file("animations/x.json", f'{{"a": 1{it} "b": 2}}'), "，", ",", "，", "write ','"),
    Case("broken-json", lambda it: file("animations/x.json", f"{it}{{}}"), "```json\n", "", "```", "remove the ```"),
    Case("unreadable-file", lambda it: file("animations/x.json", "{}" + " " * it), 20_000, 10, says="larger"),
    Case("broken-image", lambda it: file(TEXTURE_FILE, it), b"junk", image("red")),
    Case("wrong-folder", lambda it: file(f"{it}/x.json", clips_json({"x": {}})), "animation", "animations/deep", '"animations"', "to animations/"),
    Case("repeated-identifier", lambda it: molang(1) | file("animations/b.json", clips_json({it: {}})), "a", "b", '"animation.mob.a"'),
    # Shape
    Case("wrong-value", lambda it: clip({"loop": it}), "forever", "hold_on_last_frame", '"loop"'),
    Case("unknown-key", lambda it: clip({it: 1}), "animation_lenght", "animation_length", '"animation_lenght"', "'animation_length'?"),
    Case("unknown-key", lambda it: {"files": {"particles/a.json": effect_json(particle_motion_dynamic={it: [0, 1, 0]})}}, "linear_accelaration", "linear_acceleration", '"linear_accelaration"', "'linear_acceleration'?"),
    Case("unknown-key", lambda it: {"files": {"particles/a.json": effect_json(events={"a": {"sequence": [{it: "v.a = 1;"}]}})}}, "expresion", "expression", '"expresion"', "'expression'?"),
    Case("unknown-key", lambda it: {"scripts": {it: True}}, "offscreen", "should_update_bones_and_effects_offscreen", '"offscreen"'),
    Case("unknown-key", lambda it: clip({"bones": {"arm": {it: [0, 0, 0]}}}), "rotaton", "rotation", '"rotaton"', "'rotation'?"),
    Case("misplaced-key", lambda it: entity(**it), {"animate": []}, {"scripts": {"animate": []}}, '"animate"', "into 'scripts'"),
    Case("repeated-key", lambda it: file("animations/x.json", f'{{"animations": {{"animation.x": {{"loop": true, "loop": {it}}}}}}}'), "false", "true", '"loop": false'),
    Case("bad-format-version", lambda it: file(CLIPS_FILE, clips_json({}) | {"format_version": it}), "new", "1.26.10", '"format_version"', "1.8.0"),
    Case("wrong-format-version", lambda it: file(GEOMETRY_FILE, geometry_json() | {"format_version": it}), "1.8.0", "1.16.0", '"format_version"', "1.12.0"),
    Case("wrong-format-version", lambda it: file(ENTITY_FILE, entity_json(scripts=it) | {"format_version": "1.8.0"}), {"animate": []}, {"scale": 1}, says="'animate' does not"),
    Case("missing-prefix", lambda it: file(CLIPS_FILE, {"animations": {it: {}}}), "walk", "animation.walk", '"walk"'),
    Case("no-identifier", lambda it: entity(identifier=it), "", "a:b", '"description"'),
    Case("animations-not-named", lambda it: file("animations/x.json", {"format_version": "1.8.0", "animations": it}), [{}], {}, '"animations"'),
    Case("no-states", lambda it: states(**it), {}, {"default": {}}),
    Case("bad-key-time", lambda it: molang({it: 1}), "0,5", "0.5", '"0,5"'),
    Case("keyframe-value", lambda it: channel({"0.0": {it: [1, 2, 3]}}), "value", "post", '"0.0"'),
    Case("lone-value", channel, 30, "-this", '"rotation"'),
    Case("lone-value", lambda it: channel({"0.0": [2]}, it), "position", "scale", '"0.0"'),
    Case("bad-polygon", mesh, 3, 2),
    Case("too-many-bones", lambda it: {"bones": [bone(f"b{n}") for n in range(it)]}, 11, 10),
    Case("array-cycle", lambda it: drawing(arrays={"textures": {"Array.a": [it], "Array.b": []}}), "Array.a", "Array.b"),
    Case("array-too-long", lambda it: drawing(arrays={"textures": {"Array.a": ["Texture.default"] * it}}), 11, 10),
    # Molang
    Case("bad-molang", molang, "1 + 5 % 2", "1 + math.mod(5, 2)", "% 2"),
    Case("bad-molang", lambda it: script("v.a = 1;", " ", f"v.b = (v.a == '中\"')\t{it} 2;"), "%", "+", "% 2"),
    Case("unknown-query", lambda it: script("v.a = 1;", f"v.b = 2 * {it};"), "Q.is_movng", "q.mod.x", "Q.is_movng", "'query.is_moving'?"),
    Case("never-set", lambda it: script("v.speed = 1;", f"v.b = {it};"), "v.sped", "v.sped ?? 1", "v.sped", "'variable.speed'?"),
    Case("read-before-set", lambda it: script("v.z = 1;", "", f"v.a = {it} + 1;"), "v.a", "(v.a ?? 0)", "v.a + 1"),
    Case("endless-loop", lambda it: script("v.z = 1;", f"loop({it}, {{ v.a = 1; }});"), "1e6", "100", "loop("),
    Case("wrong-side-query", molang, "q.scoreboard('a')", "q.is_local_player", "q.score", "behaviour packs"),
    Case("query-outside-controller", lambda it: script(f"v.a = {it};"), "q.state_time", "q.life_time", "q.state_time"),
    Case("mod-query-precision", lambda it: molang(f"q.mod.id == {it}"), 20_000_001, 16_000_001, "q.mod"),
    Case("optimiser-bug", lambda it: molang(f"math.pow(q.health, 2) + math.pow({it}, 3)"), "query.health", "q.life_time", "math.pow(query", "twice"),
    Case("optimiser-bug", lambda it: molang(f"(q.variant == 1) + (q.variant == {it})"), 2, 1),
    Case("optimiser-bug", lambda it: molang(f"(v.x + 1) - v.{it}"), "x", "y", "(v.x"),
    Case("optimiser-bug", lambda it: molang(f"v.a && ({it}(v.b && v.c))"), "1 - ", "!", "(1 -"),
    Case("optimiser-bug", lambda it: molang(f"math.sign(v.x) {it} 1"), "+", "*", "math.sign"),
    Case("lost-addend", lambda it: molang(f"v.a / {it} + 4"), "v.b", "2", "v.b"),
    # References
    Case("missing-animation", lambda it: molang(1) | entity(animations={"a": it}), "animation.mob.b", "animation.mob.a", '"a"'),
    Case("undefined-animation", lambda it: {"clips": {"walk": {}}} | entity(animations={"walk": "animation.mob.walk", "b": it}), "animation.mob.wlak", "animation.mob.walk", '"b"'),
    Case("undeclared-animation", nested, "b", "A", '"b"'),
    Case("missing-geometry", lambda it: entity(geometry={"default": it}), "geometry.mbo", "geometry.mob", says="'geometry.mob'?"),
    Case("missing-parent-geometry", legacy, "geometry.a:geometry.b", "geometry.a:geometry.base"),
    Case("geometry-cycle", legacy, "geometry.a:geometry.a", "geometry.a:geometry.base"),
    Case("missing-texture", lambda it: entity(textures={"default": it}), "textures/entity/mobb", "textures/entity/mob.png"),
    Case("path-case", lambda it: entity(textures={"default": it}), "textures/entity/Mob", "textures/entity/mob", '"default"', "'textures/entity/mob'?"),
    Case("missing-render-controller", lambda it: entity(render_controllers=[it]), "controller.render.x", "controller.render.default"),
    Case("undeclared-resource", lambda it: drawing(textures=[it]), "Texture.angry", "texture.DEFAULT"),
    Case("unknown-material", lambda it: entity(materials={"default": it}), "entity_alphatset", "entity.skinning"),
    Case("unknown-parent-material", material, "mine:nothing", "mine:entity"),
    Case("material-cycle", material, "mine:mine", "mine:entity"),
    Case("custom-shader", lambda it: material("mine:entity", fragmentShader=it), "shaders/mine.fragment", "shaders/entity.fragment"),
    Case("missing-bone", lambda it: clip(turning(it, 1)), "haed", "HEAD", '"haed"', "'head'?"),
    Case("bone-case", lambda it: clip(turning(it, 1)), "HEAD", "head", '"HEAD"'),
    Case("missing-parent-bone", lambda it: with_bone("hat", it), "haed", "HEAD", '"parent": "haed"'),
    Case("bone-cycle", lambda it: {"bones": [bone("a", "b"), bone("b", it)]}, "a", None, '"parent"'),
    Case("undefined-group", lambda it: firing({"add": {"component_groups": [it]}}, component_groups=GROUPS), "huge", "big", '"huge"'),
    Case("undefined-group", lambda it: firing({"remove": {"component_groups": [it]}}, component_groups=GROUPS), "lrage", "huge", '"lrage"', "'large'?"),
    Case("undefined-event", lambda it: firing({"trigger": it}), "test:sotp", "test:stop", '"trigger"', "'test:stop'?"),
    Case("undefined-event", lambda it: served(components={"minecraft:timer": {"time_down_event": {"event": "test:a", "target": it}}}), "self", "other", '"event"'),
    Case("undefined-event", commanding, "event entity @s test:a", "event entity @e test:a", '"command"'),
    Case("base-component-lost", lambda it: served(events={"test:off": {"remove": {"component_groups": ["big"]}, "add": {"component_groups": [it]}}, "test:on": {"add": {"component_groups": ["big"]}}}, components=SCALED, component_groups=GROUPS), "second", "large", '"big"', "minecraft:scale"),
    Case("property-type", lambda it: firing({"set_property": {"test:mood": it}}, properties=MOOD), True, "angry", '"test:mood"', "calm, angry"),
    Case("property-type", lambda it: firing({"set_property": {"test:on": it}}, properties=synced(True)), "'yes'", "!q.property('test:on')", '"test:on"'),
    Case("property-type", lambda it: firing({"filters": {"test": it, "domain": "test:mood"}}, properties=MOOD), "bool_property", "enum_property", '"filters"'),
    Case("unknown-property", lambda it: firing({"set_property": {it: "calm"}}, properties=MOOD), "test:mod", "test:mood", '"test:mod"'),
    Case("bad-property", lambda it: served(properties={"test:a": {"type": "float", "range": [0.0, 1.0], "default": it}}), 0, 0.0, '"default"'),
    Case("bad-property", lambda it: served(properties={"test:a": MOOD["test:mood"] | {"default": it}}), "sad", "angry", '"default"'),
    Case("wrong-side-query", lambda it: firing({"set_property": {"test:on": it}}, properties=synced(True)), "q.is_local_player", "q.is_baby", "q.is_local"),
    Case("value-never-given", lambda it: served(f"q.is_alive && q.variant == {it}", component_groups=GROUPS), 2, 1, "q.variant", "only 0, 1"),
    Case("value-never-given", lambda it: served(f"q.property('test:mood') == '{it}'", MOOD), "sad", "calm", "q.property"),
    Case("missing-called-animation", lambda it: commanding(f"execute as @a run playanimation @s {it}"), "aniamtion.mob.a", "a", '"command"', "'animation.mob.a'?"),
    Case("missing-function", lambda it: commanding(f"function {it}"), "wvae", "wave", '"command"', "'wave'?"),
    Case("unknown-key", lambda it: served(components={it: {}}), "minecraft:is_bayb", "minecraft:from_next_year", '"minecraft:is_bayb"'),
    Case("wrong-value", lambda it: firing({"filters": {"test": "is_baby", "subject": it, "operator": 1}}), 7, 1, '"subject"'),
    Case("own-parent", lambda it: with_bone("tail", it), "tail", "body", '"parent"'),
    Case("missing-key", lambda it: with_bone("tail", locators={"tip": {"offset": [0, 0, 0]} | it}), {}, {"rotation": [0, 0, 0]}, '"tip"', "'rotation'"),
    Case("empty-value", lambda it: clip({"bones": it}), {}, {"arm": {}}, '"bones"', "the whole file is lost"),
    Case("empty-value", lambda it: entity(render_controllers=it), [], ["controller.render.default"], '"render_controllers"', "definition is lost"),
    Case("wrong-value", lambda it: clip({"loop": it}), "true", True, '"loop"', "true or false or"),
    Case("wrong-value", lambda it: with_bone("tail", inflate=it), "1", 1, '"inflate"', "a number"),
    Case("bad-name", lambda it: states(default=state((it, "1")), **{it: state()}), "走", "walk", says="'走'"),
    Case("bad-name", lambda it: clip({"bones": {it: {}}}), "left arm", "left_arm.1", '"left arm"'),
    Case("retired-key", lambda it: file(ENTITY_FILE, entity_json(animation_controllers=[]) | {"format_version": it}), "1.10.0", "1.8.0", '"animation_controllers"'),
    Case("wrong-format-version", lambda it: file(GEOMETRY_FILE, geometry_json([bone("a", binding="'b'")]) | {"format_version": it}), "1.12.0", "1.16.0", '"binding"'),
    Case("bad-format-version", lambda it: file(CLIPS_FILE, clips_json({}) | {"format_version": it}), "2.0.0", "1.10", '"format_version"'),
    Case("no-definition", lambda it: file("animations/x.json", it), {}, clips_json({})),
    Case("no-return", molang, "q.life_time;", "v.a = q.life_time;", '"q.life_time;'),
    Case("no-return", molang, "v.a = 1; v.a * 2;", "v.a = 1; return v.a * 2;"),
    Case("query-arguments", molang, "q.position", "q.position(1)", "q.position", "takes 1"),
    Case("lost-query", lambda it: molang("q.is_scenting") | {"version": it}, (1, 20, 50), (1, 20, 40), "q.is_scenting"),
    Case("smooth-key-molang", lambda it: channel({"0.0": {"post": [0, 0, 0], "lerp_mode": "catmullrom"}, **{f"{n}.0": ["q.life_time" if n == it else 0, 0, 0] for n in (1, 2, 3)}}), 2, 3, '"2.0"'),
    Case("key-past-end", lambda it: clip({"animation_length": 1, "bones": {"arm": {"rotation": {str(n): {"post": [n, 0, 0], "lerp_mode": "catmullrom"} for n in range(it)}}}}), 4, 3, '"3"'),
    Case("repeated-locator", lambda it: {"bones": [bone("a", locators={"tip": [0, 0, 0]}), bone("b", locators={it: [0, 1, 0]})]}, "tip", "top", '"tip"', "on 'a'"),
    Case("thin-box-uv", lambda it: with_bone("tail", cubes=[cube(size=(2, it, 2))]), 0.5, 0.01, "{", "0.5"),
    Case("lifetime-reads-early", lambda it: particle(emitter_initialization={"creation_expression": "v.a = 1;"}, emitter_lifetime_once={"active_time": it}), "v.a", "v.a ?? 1", '"active_time"'),
    Case("not-in-samples", lambda it: entity(geometry={"default": it}), "geometry.boat", "geometry.baot", '"default"'),
    Case("repeated-bone", with_bone, "Head", "head2", '"name": "Head"'),
    Case("unmatched-bone-rule", lambda it: drawing(part_visibility=[{it: False}]), "haed", "saddle", '"haed"', "'head'?"),
    Case("missing-locator", lambda it: effect(locator=it) | with_bone("x", locators={"mouth": [0, 0, 0]}), "muoth", "Mouth", '"locator"', "'mouth'?"),
    Case("undeclared-effect", lambda it: effect(effect=it), "pufff", "Puff", '"effect"', "'puff'?"),
    Case("missing-particle", lambda it: effect(target=it) | file("particles/a.json", PARTICLE), "test:smok", "minecraft:heart", '"puff"', "'test:smoke'?"),
    Case("missing-sound", lambda it: effect("sound_effects", it) | file("sounds/sound_definitions.json", SOUNDS), "mob.test.grwol", "mob.cow.say", '"puff"'),
    Case("missing-component", lambda it: behaviour("q.is_delayed_attacking", [it]), "minecraft:attack", "minecraft:behavior.delayed_attack", "q.is_delayed"),
    Case("unknown-property", lambda it: behaviour(f"q.property('{it}')", **synced(True)), "test:off", "test:on", "q.property"),
    Case("unsynced-property", lambda it: behaviour("q.property('test:on')", **synced(it)), False, True, "q.property"),
    # Logic
    Case("unplayed-controller", lambda it: states(default={}) | {"scripts": {"animate": it}}, ["at0"], ["c"], '"c"'),
    Case("missing-initial-state", lambda it: states(**{it: {}}), "idle", "default"),
    Case("missing-state", lambda it: states(default=state((it, 1)), walk={}), "wlak", "walk", '"wlak"'),
    Case("unreachable-state", lambda it: states(default=state((it, "q.is_baby")), a=state(("b", 1)), b={}), "b", "a", '"a": {'),
    Case("hidden-exit", two_exits, ("1", "q.is_baby"), ("q.is_baby", "1"), '"b"'),
    Case("hidden-exit", two_exits, ("q.is_moving", "query.is_moving && q.is_sprinting"), ("q.is_moving && q.is_sprinting", "q.is_moving"), '"b"'),
    Case("hidden-exit", two_exits, ("q.ground_speed > 1", "q.ground_speed > 5"), ("q.ground_speed > 5", "q.ground_speed > 1"), '"b"'),
    Case("hidden-exit", two_exits, ("v.s != 'a'", "v.s == 'b'"), ("math.random(0, 1) > 0.5",) * 2, '"b"'),
    Case("hidden-exit", two_exits, ("v.a && v.b", "v.a && v.b && v.c && v.d && v.e && v.f"), ("v.a && v.g", "v.a && v.b && v.c && v.d && v.e && v.f"), '"b"'),
    Case("flipping-states", there_and_back, ("q.is_baby", "query.is_baby"), ("q.is_baby", "!q.is_baby"), '"a": "q', "'!'"),
    Case("flipping-states", there_and_back, ("v.x > 1", "v.x > 2"), ("q.state_time > 1",) * 2),
    Case("flipping-states", there_and_back, ("q.ground_speed", "q.ground_speed > 1"), ("q.ground_speed", "q.ground_speed < 0")),
    Case("restless-controller", ring, "q.is_moving", "q.state_time > 1", says="walks"),
    Case("dead-end-state", lambda it: states(default=state(("a", "q.is_baby")), a=state(*it)), [], [("default", "!q.is_baby")], '"a": {'),
    Case("blend-without-exit", lambda it: states(default=state(("a", "q.is_baby")), a=state(*it, blend_transition=1)), [], [("default", "!q.is_baby")], '"blend_'),
    Case("controller-cycle", nested, "c", "a"),
    Case("controllers-too-large", chain, 7, 3),
    Case("one-shot", lambda it: animate({"a": "q.is_baby"}, it), False, True, '"a": "q'),
    Case("plays-once", lambda it: animate("a", it), False, "hold_on_last_frame"),
    Case("server-only-command", lambda it: clip({"timeline": {"0.0": it}}), "/say hi", "v.a = 1;", '"0.0"'),
    Case("frozen-clock", lambda it: clip(turning("arm", {0: 0, 1: 0}, anim_time_update=it)), "q.delta_time * 2", "q.anim_time + q.delta_time * 2", '"anim_time_update"'),
    # Particles
    Case("unknown-particle-component", lambda it: particle(**{it: {}}), "particle_motion_dinamic", "particle_motion_dynamic", '"minecraft:particle_motion_din'),
    Case("unknown-particle-material", lambda it: particle(material=it), "particles_glow", "particles_add", '"material"'),
    Case("undefined-particle-event", lambda it: particle(events={"go": {}}, particle_lifetime_events={"creation_event": it}), "og", "go", '"creation_event"'),
    Case("idle-particle-effect", lambda it: particle(emitter_rate_instant=it), None, {}),
    # Motion
    Case("loop-seam", lambda it: molang({0: 0, 1: it}), 40, 360, '"rotation"', "by 40"),
    Case("loop-seam", lambda it: clip(turning("arm", f"math.sin(q.anim_time * {it}) * 40", animation_length=1)), 90, 360, '"rotation"', "by 40"),
    Case("key-past-end", lambda it: clip(turning("arm", {0: 0, it: 0}, animation_length=1)), 1.5, 1.0001, '"1.5"'),
    Case("key-past-end", lambda it: clip(turning("arm", {0: 0, it: 0}, animation_length=1)), "2.00", 1, '"2.00"'),
    Case("long-way-blend", lambda it: blend("at350", blend_via_shortest_path=it), False, True, '"blend_transition"', "340"),
    Case("abrupt-exit", blend, "at90", "at0", '"a": {', "80"),
    Case("not-a-number", lambda it: molang(f"math.sqrt({it} - q.ground_speed)"), 1, 100, '"rotation"'),
]
# fmt: on
TESTED_APART = {
    "text-after-end",
    "keys-after-end",
    "compiled-vanilla",
    "damaged-vanilla",
    "encrypted-pack",
    "box-outside-block",
    "not-in-behaviour-pack",
    "not-unicode",
    "name-not-unicode",
    "wrong-ending",
    "copy-left-out",
    "repeated-uuid",
    "loose-unknown-query",
    "older-override",
    "missing-sound-file",
    "broken-sound",
    "fsb-sound",
    "long-sound",
    "particle-limit",
    "lost-particle",
    "unlinked-effect",
    "broken-yaml",
    "attachables-disabled",
    "broken-archive",
    "member-outside-archive",
    "unreadable-folder",
}


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    monkeypatch.setattr(bone_reader, "MOST_BONES", 10)
    monkeypatch.setattr(array_reader, "LONGEST_ARRAY", 10)
    monkeypatch.setattr(program, "DEEPEST_NESTING", 5)
    monkeypatch.setattr(Disk.file, "__defaults__", (10_000,))


def found(folder, code, parts):
    (folder / "rp").mkdir(parents=True)
    write_files(folder / "rp", pack_files(**parts))
    return [problem for problem in open_project(folder).check() if problem.code == code]


def codes(project):
    return {problem.code for problem in project.check()}


@pytest.mark.parametrize("case", CASES, ids=[case.code for case in CASES])
def test_raised_by_the_mistake_and_not_by_its_near_miss(tmp_path, case):
    problem, *_ = found(tmp_path / "wrong", case.code, case.make(case.wrong))
    assert case.says in problem.message
    if case.at:
        line = Path(problem.file).read_text("utf-8").splitlines()[problem.line - 1]
        assert line[problem.column - 1 :].startswith(case.at)
    assert found(tmp_path / "right", case.code, case.make(case.right)) == []


@pytest.mark.parametrize("enabled", [False, True])
def test_attachables_disabled(tmp_path, enabled):
    hat = {"minecraft:attachable": entity_json(identifier="test:hat")["minecraft:client_entity"]}
    files = pack_files(entity={"enable_attachables": enabled}, files={"attachables/hat.json": hat})
    project = open_project(write_files(tmp_path, files))
    dressed_preview(project, ENTITY, Outfit({"head": "test:hat"}))
    assert ("attachables-disabled" in codes(project)) != enabled


@pytest.mark.parametrize(
    ("code", "wrong", "right"),
    [
        ("broken-archive", {"inner.mcpack": b"junk"}, {"inner.mcpack": zipped({"a.txt": ""})}),
        ("member-outside-archive", {"../a.txt": ""}, {"..a/a.txt": ""}),
    ],
    ids=["broken", "outside"],
)
def test_archives(tmp_path, code, wrong, right):
    write_files(
        tmp_path, {"wrong.zip": zipped(pack_files() | wrong), "right.zip": zipped(pack_files() | right)}
    )
    assert code in codes(open_project(tmp_path / "wrong.zip"))
    assert code not in codes(open_project(tmp_path / "right.zip"))


@pytest.mark.parametrize(
    ("code", "component", "make", "wrong", "right"),
    [
        ("particle-limit", "emitter_rate_instant", lambda it: {"num_particles": it}, MOST_PARTICLES + 1, MOST_PARTICLES),
        ("lost-particle", "particle_initial_speed", lambda it: [f"math.sqrt({it})", 0, 0], -1, 0),
    ],
)  # fmt: skip
def test_what_shows_only_while_particles_fly(tmp_path, code, component, make, wrong, right):
    for value in (wrong, right):
        project = open_effect(tmp_path / str(value), effect_json(**{component: make(value)}))
        project.preview(EFFECT).frame(0.1).to_dict()
        assert (code in codes(project)) == (value == wrong)


@pytest.mark.parametrize(("text", "expected"), [("a: [1, 2", ["broken-yaml"]), ("a: [1, 2]", [])])
def test_broken_yaml(text, expected):
    load_yaml(File("a.yml", text.encode), problems := Problems())
    assert [it.code for it in problems] == expected


@pytest.mark.parametrize(
    ("own", "theirs", "warns"),
    [("1.7.0", "1.8.0", True), ("1.8.0", "1.8.0", False), ("1.7.0", "9.0.0", False)],
)
def test_older_override(tmp_path, own, theirs, warns):
    above, below = (
        write_files(tmp_path / name, pack_files(entity={"min_engine_version": version}))
        for name, version in (("above", own), ("below", theirs))
    )
    assert ("older-override" in codes(open_project(above, vanilla=below))) == warns


def test_unreadable_folder(tmp_path, monkeypatch):
    def refusing(path, scandir=os.scandir):
        if Path(path) == tmp_path / "textures":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    assert codes(open_project(write_files(tmp_path, pack_files()))) == set()
    monkeypatch.setattr(os, "scandir", refusing)
    assert ("unreadable-folder", "error") in {(it.code, it.severity) for it in open_project(tmp_path).check()}


def test_every_code_has_a_case():
    here = names(declared() - declared(*ELSEWHERE, *MEASURED))
    assert here == {case.code for case in CASES} | TESTED_APART | set(WITH_THEIR_FEATURE.split())


def test_a_file_of_a_pack_is_checked_as_in_its_pack_when_opened_alone(tmp_path):
    write_files(tmp_path, pack_files(clips={"a": turning("arm", 1, looop=True)}))
    assert "unknown-key" in codes(open_project(tmp_path / CLIPS_FILE))
    (tmp_path / "manifest.json").unlink()
    assert "unknown-key" not in codes(open_project(tmp_path / CLIPS_FILE))
