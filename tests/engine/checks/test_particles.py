"""What a particle effect names."""

import pytest
from packs import write_files, write_pack
from particle_packs import EFFECT_FILE, effect_json

from bonescope.engine import open_project


@pytest.mark.parametrize(
    ("texture", "expected"),
    [("atlas.terrain", []), ("Atlas.Terrain", []), ("textures/no", ["missing-texture"])],
)
def test_an_atlas_is_no_missing_file_however_it_is_spelt(tmp_path, texture, expected):
    effect = effect_json()
    effect["particle_effect"]["description"]["basic_render_parameters"]["texture"] = texture
    write_pack(tmp_path / "vanilla")
    project = open_project(write_files(tmp_path / "own", {EFFECT_FILE: effect}), vanilla=tmp_path / "vanilla")
    assert [it.code for it in project.check()] == expected
