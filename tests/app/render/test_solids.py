"""Dropping the far sides of solid cubes must never change a picture."""

import io

import numpy as np
import pytest
from packs import TEXTURE_FILE, bone, cube, open_pack, write_pack
from PIL import Image

from bonescope.app.render import solids
from bonescope.app.render.camera import Camera

BONES = (
    bone("solid", None, (0, 0, 0), [cube((-12, 0, -2), (4, 4, 4), rotation=[20, 30, 0])]),
    bone("mirrored", None, (-4, 0, 0), [cube((-6, 0, -2), (4, 4, 4))]),
    bone("holed", None, (0, 0, 0), [cube((0, 0, -2), (4, 4, 4), uv=[16, 0])]),
    bone(
        "open",
        None,
        (0, 0, 0),
        [cube((6, 0, -2), (4, 4, 4), uv={"south": {"uv": [0, 0], "uv_size": [4, 4]}})],
    ),
    bone("flat", None, (0, 0, 0), [cube((-6, 6, 0), (4, 4, 0))]),
    bone("inside_out", None, (0, 0, 0), [cube((0, 6, 0), (2, 2, 2), inflate=-3)]),
    bone("shrunk", None, (0, 0, 0), [cube((6, 6, 0))]),
)
POSE = {"mirrored": {"scale": [-1, 2, 0.5], "rotation": [10, 50, 0]}, "shrunk": {"scale": 0}}


def pack_options():
    pixels = np.random.default_rng(1).integers(256, size=(64, 64, 4), dtype=np.uint8)
    pixels[..., 3] = 255
    pixels[4:7, 20:23, 3] = 0
    Image.fromarray(pixels).save(image := io.BytesIO(), "png")
    return {
        "bones": BONES,
        "clips": {"pose": {"loop": True, "bones": POSE}},
        "entity": {"materials": {"default": "entity_alphatest"}},
        "files": {TEXTURE_FILE: image.getvalue()},
    }


def test_only_closed_and_opaque_bones_are_solid(tmp_path, monkeypatch):
    monkeypatch.setattr(solids, "FEWEST_TRIANGLES", 0)
    (draw,) = open_pack(tmp_path, **pack_options()).preview().frame(0).draws
    eyes = solids.eyes_of_solids(draw, Camera(extent=40).view_projection(1.0))
    names = [it.name for it, eye in zip(draw.posed.geometry.bones, eyes, strict=True) if eye.any()]
    assert set(names) - {"shrunk"} == {"solid", "mirrored"}


@pytest.mark.parametrize(
    "view",
    [
        ("--yaw", 20, "--pitch", 15),
        ("--yaw", 200, "--pitch", -40, "--ortho"),
        ("--target", "4,2,0", "--extent", 0.2),
    ],
    ids=["perspective", "ortho", "from inside a cube"],
)
def test_the_picture_is_the_same(tmp_path, render, view):
    pack = write_pack(tmp_path, **pack_options())
    with_them, without = (
        render(pack, *view, size="96x96", samples=1, patches={f"{solids.__name__}.FEWEST_TRIANGLES": fewest})
        for fewest in (10**9, 0)
    )
    assert len(np.unique(with_them.reshape(-1, 4), axis=0)) > 1
    assert (with_them != without).any(axis=2).sum() <= 2  # at an edge, a far side can tie with a near one
