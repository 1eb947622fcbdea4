"""Writes the models and images under resources/examples/chaengine. Its YAML files are not generated."""

import base64
import io
import json
import math

from PIL import Image, ImageDraw

from bonescope.resources import resource_path

ROOT = resource_path("examples") / "chaengine"
CLIENT = "resourcepacks/ChaEngine"
SIDES = ("north", "south", "east", "west", "up", "down")
IRON, FLAME, ICE, STONE = (70, 76, 92), (255, 196, 84), (110, 200, 235), (150, 146, 138)


def png(picture):
    picture.save(content := io.BytesIO(), "PNG", optimize=True)
    return content.getvalue()


def swatches(*colours):
    """Framed squares of 8 texels, from left to right."""
    picture = Image.new("RGBA", (16, 16))
    for place, colour in enumerate(colours):
        edge = tuple(int(it * 0.72) for it in colour)
        ImageDraw.Draw(picture).rectangle((8 * place, 0, 8 * place + 7, 7), colour, edge)
    return png(picture)


def icon():
    pen = ImageDraw.Draw(picture := Image.new("RGBA", (16, 16)))
    pen.rectangle((6, 1, 9, 4), None, IRON)
    pen.rectangle((4, 4, 11, 14), IRON)
    pen.rectangle((5, 6, 10, 12), FLAME)
    return png(picture)


def glow(colour, side):
    picture, middle = Image.new("RGBA", (side, side)), (side - 1) / 2
    for x in range(side):
        for y in range(side):
            strength = max(0.0, 1 - math.hypot(x - middle, y - middle) / (0.7 * side))
            picture.putpixel((x, y), (*colour, round(255 * strength)))
    return png(picture)


def lantern():
    def cube(origin, size, swatch):
        return {
            "origin": origin,
            "size": size,
            "uv": {it: {"uv": [8 * swatch, 0], "uv_size": [8, 8]} for it in SIDES},
        }

    post = [
        cube([-7, 0, -3], [6, 1, 6], 0),
        cube([-5, 1, -1], [2, 15, 2], 0),
        cube([-3, 14, -1], [8, 2, 2], 0),
    ]
    lamp = [
        cube([2.5, 11, -0.5], [1, 3, 1], 0),
        cube([0, 10, -3], [6, 1, 6], 0),
        cube([1, 5, -2], [4, 5, 4], 1),
    ]
    bones = [
        {"name": "post", "cubes": post},
        {"name": "lamp", "parent": "post", "pivot": [3, 14, 0], "cubes": lamp},
    ]
    description = {"identifier": "geometry.lantern", "texture_width": 16, "texture_height": 16}
    return {"format_version": "1.12.0", "minecraft:geometry": [{"description": description, "bones": bones}]}


def clip(name, rotation, **fields):
    written = {**fields, "bones": {"lamp": {"rotation": rotation}}}
    return {"format_version": "1.8.0", "animations": {f"animation.lantern.{name}": written}}


def crystal():
    def cube(name, low, high, swatch, **fields):
        faces = {side: {"uv": [8 * swatch, 0, 8 * swatch + 8, 8], "texture": 0} for side in SIDES}
        return {"name": name, "uuid": name, "type": "cube", "from": low, "to": high, "faces": faces, **fields}

    def key(channel, time, y, interpolation):
        point = {"x": 0, "y": y, "z": 0}
        return {"channel": channel, "time": time, "interpolation": interpolation, "data_points": [point]}

    keys = [key("position", time, y, "catmullrom") for time, y in ((0, 0), (1, 3), (2, 0))]
    keys += [key("rotation", time, y, "linear") for time, y in ((0, 0), (2, 180))]
    animators = {"gem-bone": {"name": "gem", "keyframes": keys}}
    source = "data:image/png;base64," + base64.b64encode(swatches(STONE, ICE)).decode()
    return {
        "meta": {"format_version": "4.10", "model_format": "free"},
        "resolution": {"width": 16, "height": 16},
        "elements": [
            cube("plinth", [-5, 0, -5], [5, 3, 5], 0),
            cube("gem", [-3, 7, -3], [3, 13, 3], 1, origin=[0, 10, 0], rotation=[45, 0, 35]),
        ],
        "outliner": [
            {"name": "plinth", "uuid": "plinth-bone", "origin": [0, 0, 0], "children": ["plinth"]},
            {"name": "gem", "uuid": "gem-bone", "origin": [0, 10, 0], "children": ["gem"]},
        ],
        "textures": [{"name": "crystal.png", "source": source}],
        "animations": [
            {"name": "hover", "uuid": "hover", "loop": "loop", "length": 2, "animators": animators}
        ],
    }


def obelisk():
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    lines = ["mtllib obelisk.mtl", "o obelisk"]
    lines += [
        f"v {x * reach:g} {y} {z * reach:g}" for reach, y in ((0.25, 0), (0.16, 1.2)) for x, z in corners
    ]
    lines += [
        "v 0 1.5 0",
        "vt 0 0.5",
        "vt 0 1",
        "vt 0.5 1",
        "vt 0.5 0.5",
        "usemtl stone",
        "f 1/1 2/2 3/3 4/4",
    ]
    for this, following in ((1, 2), (2, 3), (3, 4), (4, 1)):
        lines += [
            f"f {this}/1 {this + 4}/2 {following + 4}/3 {following}/4",
            f"f {this + 4}/1 9/2 {following + 4}/4",
        ]
    return "\n".join(lines) + "\n"


def sparks():
    components = {
        "emitter_lifetime_looping": {"active_time": 2},
        "emitter_rate_steady": {"spawn_rate": 14, "max_particles": 40},
        "emitter_shape_sphere": {"radius": 0.3, "direction": [0, 1, 0]},
        "particle_initial_speed": 0.6,
        "particle_lifetime_expression": {"max_lifetime": 1.5},
        "particle_motion_dynamic": {},
        "particle_appearance_billboard": {"size": [0.06, 0.06], "facing_camera_mode": "rotate_xyz"},
    }
    drawing = {"material": "particles_blend", "texture": "textures/particle/spark"}
    effect = {
        "description": {"identifier": "example:sparks", "basic_render_parameters": drawing},
        "components": {f"minecraft:{name}": it for name, it in components.items()},
    }
    return {"format_version": "1.10.0", "particle_effect": effect}


def main():
    sway = [0, 0, "math.sin(query.anim_time * 180) * 12"]
    knock = {"0.0": [0, 0, 0], "0.2": [40, 0, 0], "0.6": [-20, 0, 0], "1.0": [0, 0, 0]}
    files = {
        f"{CLIENT}/model/lantern/lantern.geo.json": lantern(),
        f"{CLIENT}/model/lantern/lantern.animation.json": clip("idle", sway, loop=True, animation_length=2),
        f"{CLIENT}/model/lantern/lantern.png": swatches(IRON, FLAME),
        f"{CLIENT}/model/crystal/crystal.bbmodel": crystal(),
        f"{CLIENT}/model/obelisk/obelisk.obj": obelisk(),
        f"{CLIENT}/model/obelisk/obelisk.mtl": "newmtl stone\nmap_Kd obelisk.png\n",
        f"{CLIENT}/model/obelisk/obelisk.png": swatches(STONE),
        f"{CLIENT}/model/items/lantern_icon.png": icon(),
        f"{CLIENT}/model/item-background/rare.png": glow((170, 90, 240), 18),
        f"{CLIENT}/particles/chaengine.index.json": {"example:sparks": "particles/effects/sparks.json"},
        f"{CLIENT}/particles/effects/sparks.json": sparks(),
        f"{CLIENT}/textures/particle/spark.png": glow(FLAME, 8),
        "plugins/ChaEngine/actions/animations/knock.animation.json": clip("knock", knock),
    }
    for name, content in files.items():
        text = json.dumps(content, indent=1) + "\n" if isinstance(content, dict) else content
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_bytes(text.encode() if isinstance(text, str) else text)


if __name__ == "__main__":
    main()
