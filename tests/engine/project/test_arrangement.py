"""Which image wins: by the order of packs, by subpack and by texture set."""

import pytest
from packs import TEXTURE, TEXTURE_FILE, image, manifest_json, open_pack, write_pack

from bonescope.engine import open_project
from bonescope.engine.project.arrangement import Arrangement


def red_of(project):
    return project.preview().frame(0).draws[0].textures[0].pixels[0, 0, 0]


def test_packs_can_be_reordered_and_switched_off(tmp_path):
    paths = [write_pack(tmp_path / str(red), files={TEXTURE_FILE: image((red, 0, 0))}) for red in (1, 2, 3)]
    first, _, third = (pack.path for pack in open_project(paths).found)
    assert red_of(open_project(paths, arrangement=Arrangement(order=["gone", third]))) == 3
    assert red_of(open_project(paths, arrangement=Arrangement(switched_off=frozenset([first])))) == 2


@pytest.mark.parametrize(("wanted", "red"), [(None, 2), ("low", 1), ("Plain", 9), ("gone", 2)])
def test_a_subpack_lies_over_the_root(tmp_path, wanted, red):
    subpacks = [
        {"folder_name": "high", "name": "Rich", "memory_tier": 2},
        {"folder_name": "low", "name": "Lean", "memory_tier": 1},
        {"folder_name": "empty", "name": "Plain", "memory_tier": 0},
    ]
    files = {
        "manifest.json": manifest_json() | {"subpacks": subpacks},
        TEXTURE_FILE: image((9, 0, 0)),
        f"subpacks/low/{TEXTURE_FILE}": image((1, 0, 0)),
        f"subpacks/high/{TEXTURE_FILE}": image((2, 0, 0)),
    }
    arrangement = Arrangement(subpacks={"*": wanted} if wanted else {})
    assert red_of(open_project([write_pack(tmp_path, files=files)], arrangement=arrangement)) == red


def test_a_texture_set_stands_for_its_colour_layer(tmp_path):
    files = {
        f"{TEXTURE}.texture_set.json": {"minecraft:texture_set": {"color": "paint"}},
        "textures/entity/paint.png": image((7, 0, 0)),
    }
    assert red_of(open_pack(tmp_path, files=files)) == 7
