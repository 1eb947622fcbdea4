import pytest
from driving import settle, wait_until
from equipment import BLUE, RED, block_file, item_file, open_addon
from packs import (
    ENTITY,
    TEXTURE_FILE,
    bone,
    cube,
    entity_json,
    image,
    pack_files,
    write_files,
    write_pack,
    zipped,
)
from particle_packs import EFFECT, effect_json
from PIL import Image

from bonescope.app.thumbnails.renderer import folder_for
from bonescope.app.thumbnails.supply import Thumbnails
from bonescope.engine import open_project


@pytest.fixture
def make_viewed(make_window):
    """A workspace with a viewport, whose OpenGL context draws the thumbnails."""
    return lambda path: make_window(path, layout="").workspace


def test_they_are_drawn_anew_after_an_edit(make_viewed, tmp_path, bonescope_home):
    workspace = make_viewed(write_pack(tmp_path, files={TEXTURE_FILE: image((255, 0, 0))}))
    thumbnails, made = Thumbnails(workspace), []
    thumbnails.made.connect(lambda _kind, _subject, file: made.append(file))
    thumbnails.want([("entity", "test:nobody"), ("entity", ENTITY)])
    wait_until(lambda: len(made) == 2)
    write_files(tmp_path, {TEXTURE_FILE: image((0, 0, 255), (32, 32))})
    workspace.loaded.reload()
    settle(workspace)
    thumbnails.want([("entity", ENTITY)])
    wait_until(lambda: len(made) >= 3 and made[-1])

    assert made[0] is None
    assert made[1].is_relative_to(bonescope_home)
    with Image.open(made[1]) as before, Image.open(made[-1]) as after:
        middles = [[bool(part) for part in it.getpixel((64, 64))] for it in (before, after)]
    assert middles == [[True, False, False, True], [False, False, True, True]]


def test_what_can_be_seen_fills_the_picture_whatever_clear_cubes_surround_it(make_viewed, tmp_path):
    texture = Image.new("RGBA", (64, 64))
    texture.paste(RED, (0, 0, 16, 8))
    cubes = [cube((0, 12, 0), (4, 4, 4)), cube((-4, 0, -4), (8, 16, 8), uv=[16, 16])]
    texture.save(write_pack(tmp_path, bones=[bone("hat", cubes=cubes)]) / TEXTURE_FILE)
    thumbnails, made = Thumbnails(make_viewed(tmp_path)), []
    thumbnails.made.connect(lambda _kind, _subject, file: made.append(file))
    thumbnails.want([("entity", ENTITY)])
    wait_until(lambda: made)
    with Image.open(made[0]) as picture:
        left, top, right, bottom = picture.getbbox()
    assert min(right - left, bottom - top) > 90


def test_the_cache_is_kept_until_an_archive_changes(tmp_path):
    archive, root = tmp_path / "pack.mcpack", tmp_path / "cache"
    archive.write_bytes(zipped(pack_files()))
    first = folder_for(open_project([archive]), root)
    assert folder_for(open_project([archive]), root) == first
    archive.write_bytes(zipped(pack_files(files={TEXTURE_FILE: image((1, 2, 3))})))
    assert folder_for(open_project([archive]), root) != first


def test_an_effect_is_drawn_while_its_particles_live(make_viewed, tmp_path):
    brief = effect_json(particle_lifetime_expression={"max_lifetime": 0.2})
    workspace = make_viewed(write_pack(tmp_path, files={"particles/puff.json": brief}))
    thumbnails, made = Thumbnails(workspace), []
    thumbnails.made.connect(lambda _kind, _subject, file: made.append(file))
    thumbnails.want([("particle", EFFECT)])
    wait_until(lambda: made)
    with Image.open(made[0]) as picture:
        assert picture.getpixel((64, 64))[3]


def test_a_block_is_drawn_in_its_texture(make_viewed, tmp_path):
    instances = {"*": {"texture": "blue", "face_dimming": False}}
    open_addon(tmp_path, behaviours=block_file("brick", material_instances=instances))
    thumbnails, made = Thumbnails(make_viewed(tmp_path)), []
    thumbnails.made.connect(lambda _kind, _subject, file: made.append(file))
    thumbnails.want([("block", "test:brick")])
    wait_until(lambda: made)
    with Image.open(made[0]) as picture:
        assert picture.getpixel((64, 64)) == BLUE


def test_an_attachable_is_drawn_alone_or_as_its_icon_and_adds_no_problem(make_viewed, tmp_path):
    def attachable(name, **fields):
        written = entity_json(identifier=f"test:{name}", **fields)["minecraft:client_entity"]
        return {f"attachables/{name}.json": {"format_version": "1.10.0", "minecraft:attachable": written}}

    files = attachable("wand", textures={"default": "textures/blue"}) | attachable("ghost", geometry={})
    open_addon(tmp_path, files, item_file("ghost", icon="red"))
    thumbnails, made = Thumbnails(workspace := make_viewed(tmp_path)), []
    problems = len(workspace.loaded.project.library.problems)
    thumbnails.made.connect(lambda _kind, _subject, file: made.append(file))
    thumbnails.want([("attachable", "test:wand"), ("attachable", "test:ghost")])
    wait_until(lambda: len(made) == 2)
    with Image.open(made[0]) as wand, Image.open(made[1]) as ghost:
        assert {it[:2] for _, it in wand.getcolors()} == {(0, 0)}, "nothing but blue"
        assert ghost.getcolors() == [(128 * 128, RED)]
    assert len(workspace.loaded.project.library.problems) == problems
