"""Tiny ChaEngine installations, after the tree of folders in the plug-in's manual."""

import bbmodels
from packs import clips_json, geometry_json, image, turning, write_files
from particle_packs import effect_json

from bonescope.engine import open_project
from bonescope.engine.project.arrangement import Arrangement
from bonescope.engine.project.downloads import Downloads

CLIENT, PLUGIN = "resourcepacks/ChaEngine", "plugins/ChaEngine"
BLOCKS = f"{PLUGIN}/block/blocks.yml"
RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)

IDLE = clips_json({"idle": turning("arm", {0: 0, 1: 90}, loop=True), "wave": turning("arm", 45)})
STATUE = "mtllib statue.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl stone\nf 1/1 2/1 3/1\n"
DEMO = {"model": "demo/demo.geo.json", "texture": "demo/demo.png"}


def crystal(*keys, **parts):
    """A project whose arm follows `keys` in the animation `main`."""
    keys = keys or (bbmodels.key(0, (0, 0, 0)), bbmodels.key(2, (0, 0, 40)))
    return bbmodels.document(animations=[bbmodels.animation(*keys)], **parts)


def curve():
    points = ((0, 0), (0.2, 90), (0.4, 0))
    return [bbmodels.key(time, (0, 0, z), interpolation="catmullrom") for time, z in points]


def java_model(texture):
    faces = {side: {"uv": [0, 0, 16, 16], "texture": "#all"} for side in bbmodels.SIDES}
    return {
        "textures": {"all": texture},
        "elements": [{"from": [0, 0, 0], "to": [16, 16, 16], "faces": faces}],
    }


def portal(texture="textures/particle/portal"):
    effect = effect_json("demo:portal")
    effect["particle_effect"]["description"]["basic_render_parameters"]["texture"] = texture
    return effect


def yaml(key="demo", **fields):
    """One field a line, from line 2. `item_texture` is written `item-texture`. Text is quoted."""
    lines = (
        f"  {name.replace('_', '-')}: " + (f"'{value}'" if isinstance(value, str) else str(value))
        for name, value in fields.items()
    )
    return "\n".join((f"{key}:", *lines, ""))


def install(folder, blocks=None, client=None, plugin=None):
    """`client` and `plugin` add or replace files under their roots, and None removes one."""
    usual = {
        "model/demo/demo.geo.json": geometry_json(),
        "model/demo/demo.animation.json": IDLE,
        "model/demo/demo.png": image(GREEN),
        "model/crystal/crystal.bbmodel": crystal(),
        "model/crystal/crystal.png": image(BLUE, (16, 16)),
        "model/items/demo_icon.png": image(BLUE, (4, 4)),
        "model/item-background/epic.png": image(RED, (4, 4)),
        "model/statue/statue.obj": STATUE,
        "model/statue/statue.mtl": "newmtl stone\nmap_Kd statue.png\n",
        "model/statue/statue.png": image(GREEN, (4, 4)),
        "particles/chaengine.index.json": {"demo:portal": "particles/effects/portal.json"},
        "particles/effects/portal.json": portal(),
        "textures/particle/portal.png": image(BLUE, (4, 4)),
    }
    files = {f"{CLIENT}/{name}": it for name, it in (usual | (client or {})).items()}
    files |= {BLOCKS: blocks or yaml(**DEMO)} | {
        f"{PLUGIN}/{name}": it for name, it in (plugin or {}).items()
    }
    return write_files(folder, {name: it for name, it in files.items() if it is not None})


def open_server(folder, blocks=None, client=None, plugin=None, online=False):
    arrangement = Arrangement(downloads=Downloads(any_host=online))
    return open_project(install(folder, blocks, client, plugin), arrangement=arrangement)


def colours(frame):
    """The first texel of each texture that is drawn."""
    return [tuple(it.pixels[0, 0].tolist()) for draw in frame.draws for it in draw.textures]


def found(project):
    return [(it.code, it.line) for it in project.check()]
