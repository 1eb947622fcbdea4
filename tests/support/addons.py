"""Tiny NetEase add-ons, and a player to stand for the game's."""

import json
import textwrap

from packs import (
    BONES,
    CLIPS_FILE,
    CONTROLLERS_FILE,
    ENTITY_FILE,
    GEOMETRY_FILE,
    clips_json,
    controllers_json,
    geometry_json,
    manifest_json,
    pack_files,
    turning,
    write_files,
)

from bonescope.engine import open_project
from bonescope.engine.project.arrangement import Arrangement
from bonescope.resources import resource_path

PLAYER = "minecraft:player"
EXAMPLE = resource_path("examples") / "netease" / "salute"
SCRIPT = "bp/scripts/client.py"
MODEL_FILE = "rp/models/entity/own.geo.json"
HEADER = """\
import mod.client.extraClientApi as api
render = api.GetEngineCompFactory().CreateActorRender(api.GetLocalPlayerId())
queries = api.GetEngineCompFactory().CreateQueryVariable(api.GetLevelId())
"""
WAVE = """
render.AddPlayerAnimation("wave", "animation.mob.wave")
render.AddPlayerScriptAnimate("wave")
render.RebuildPlayerRender()
"""


def write_addon(folder, script="", clips=None, controllers=None, files=None):
    """`script` follows `HEADER`. The clip `animation.mob.wave` turns `rightArm` by 40."""
    own = {
        "rp/manifest.json": manifest_json(),
        f"rp/{CLIPS_FILE}": clips_json({"wave": turning("rightArm", 40, loop=True)} | (clips or {})),
        "bp/manifest.json": manifest_json(module="data"),
        SCRIPT: HEADER + textwrap.dedent(script),
    }
    if controllers:
        own[f"rp/{CONTROLLERS_FILE}"] = controllers_json(controllers)
    return write_files(folder, own | (files or {}))


def open_addon(folder, script="", vanilla=None, options=None, **parts):
    arrangement = Arrangement(platform_options={"netease": options or {}})
    return open_project(write_addon(folder, script, **parts), vanilla, arrangement=arrangement)


def write_vanilla(folder):
    """A player and a pig that share the controller `root`. It lifts `head` by 5 in third person."""
    bones = [it | {"name": "rightArm"} if it["name"] == "arm" else it for it in BONES]
    root = {"initial_state": "third_person", "states": {"third_person": {"animations": ["look"]}}}

    def files(identifier):
        entity = {"identifier": identifier, "geometry": {"default": "geometry.humanoid.custom"}}
        return pack_files(
            clips={"look": turning("head", 5, loop=True)}, controllers={"root": root}, entity=entity
        )

    more = {
        GEOMETRY_FILE: geometry_json(bones, "geometry.humanoid.custom"),
        "entity/pig.json": files("minecraft:pig")[ENTITY_FILE],
    }
    renamed = {
        path.replace("mob.anim", "v.anim").replace("mob.con", "v.con"): it
        for path, it in files(PLAYER).items()
    }
    return write_files(folder, renamed | more)


def sound_bones():
    """Those of a model that follows the specification, by name, to be spoilt."""
    written = json.loads((EXAMPLE / "resource_pack/models/entity/saluter.geo.json").read_text("utf-8"))
    return {bone["name"]: bone for bone in written["minecraft:geometry"][0]["bones"]}


def model_files(bones, identifier="geometry.humanoid.custom", **more):
    return {MODEL_FILE: geometry_json(list(bones.values()), identifier, **more)}


def coded(project, code):
    return [it for it in project.check() if it.code == code]
