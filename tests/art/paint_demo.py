"""Paint the demo pack's textures and icons. From `tests/`, run `python -m art.paint_demo`.

The geometry file says where each cube's texels go, and `ember_art` says what they are.
"""

import json
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

from .ember_art import CUBES, ICON, PALETTE
from .fire_art import FIRE, SHADES
from .sword_art import SWORD, SWORD_ICON

PACK = Path(__file__).parents[2] / "resources/demo/resource_pack"
ICON_BACKGROUND = "#27304a"
ICON_TEXELS = 32
ICON_PIXELS = 256


def pictures_in(art):
    """The RGBA arrays of a drawing, strip by strip and from left to right."""
    colours = {letter: ImageColor.getcolor(colour, "RGBA") for letter, colour in PALETTE.items()}
    return [
        np.array([[colours[letter] for letter in row] for row in rows], np.uint8)
        for strip in art.strip().split("\n\n")
        for rows in zip(*(line.split() for line in strip.splitlines()), strict=True)
    ]


def place(canvas, picture, u, v, width, height):
    if picture.shape[1] * 2 == width:
        picture = np.hstack([picture, picture[:, ::-1]])
    if picture.shape[:2] != (height, width):
        raise ValueError(f"the picture for the face at {u}, {v} must be {width} by {height}")
    area = canvas[v : v + height, u : u + width]
    if area.any():
        raise ValueError(f"the face at {u}, {v} overlaps another")
    area[:] = picture


def paint_box(canvas, cube, art):
    (u, v), (width, height, depth) = cube["uv"], cube["size"]
    top, bottom, side, front, back = pictures_in(art)
    place(canvas, top, u + depth, v, width, depth)
    place(canvas, bottom, u + depth + width, v, width, depth)
    for picture, across in ((side, depth), (front, width), (side[:, ::-1], depth), (back, width)):
        place(canvas, picture, u, v + depth, across, height)
        u += across


def paint_flat(canvas, cube, art):
    (face,), (picture,) = cube["uv"].values(), pictures_in(art)
    place(canvas, picture, *face["uv"], *face["uv_size"])


def paint_texture(model, cubes):
    (geometry,) = json.loads((PACK / f"models/entity/{model}.geo.json").read_text())["minecraft:geometry"]
    description = geometry["description"]
    bones = {bone["name"]: bone for bone in geometry["bones"]}
    canvas = np.zeros((description["texture_height"], description["texture_width"], 4), np.uint8)
    for (bone, index), art in cubes.items():
        cube = bones[bone]["cubes"][index]
        paint = paint_flat if 0 in cube["size"] else paint_box
        paint(canvas, cube, art)
    return Image.fromarray(canvas)


def paint_icon():
    face = Image.fromarray(pictures_in(ICON)[0])
    icon = Image.new("RGBA", (ICON_TEXELS, ICON_TEXELS), ICON_BACKGROUND)
    icon.alpha_composite(face, ((ICON_TEXELS - face.width) // 2, (ICON_TEXELS - face.height) // 2))
    return icon.resize((ICON_PIXELS, ICON_PIXELS), Image.Resampling.NEAREST)


def paint_fire():
    rows = [line.replace(" ", "") for line in FIRE.strip().splitlines()]
    return Image.fromarray(np.array([[SHADES[letter] for letter in row] for row in rows], np.uint8))


PAINTINGS = {
    "textures/particle/fire.png": paint_fire,
    "textures/entity/ember.png": partial(paint_texture, "ember", CUBES),
    "textures/entity/ember_sword.png": partial(paint_texture, "ember_sword", SWORD),
    "textures/items/ember_sword.png": lambda: Image.fromarray(pictures_in(SWORD_ICON)[0]),
    "pack_icon.png": paint_icon,
}

if __name__ == "__main__":
    for name, paint in PAINTINGS.items():
        paint().save(PACK / name, optimize=True)
