"""Each picture is about one thing. Most show a cube of 8 units from the front, at one pixel a unit."""

import io

import numpy as np
import pytest
from packs import TEXTURE_FILE, bone, cube, image, turning, write_pack
from PIL import Image

RED, GREEN, BLUE, WHITE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255] * 4
CLEAR = [0] * 4
FRONT = {"size": "16x16", "extent": 16, "target": "0,0,0", "yaw": 0, "pitch": 0, "samples": 1}


def block(origin=(-4, -4, -4), **fields):
    return cube(origin, (8, 8, 8), **fields)


def painted(*patches):
    """A white texture with `(colour, left, top, side)` squares on it."""
    texture = Image.new("RGBA", (64, 64), tuple(WHITE))
    for colour, left, top, side in patches:
        texture.paste(tuple(colour), (left, top, left + side, top + side))
    texture.save(content := io.BytesIO(), "PNG")
    return content.getvalue()


QUARTERED_FRONT = painted((RED, 8, 8, 4), (GREEN, 12, 8, 4), (BLUE, 8, 12, 4))


@pytest.fixture
def draw(render, tmp_path):
    def draw(texture, cubes=None, parts=None, **options):
        bones = [bone("body", cubes=cubes or [block()])]
        pack = write_pack(tmp_path, bones=bones, files={TEXTURE_FILE: texture}, **parts or {})
        return render(pack, "--ortho", **FRONT | {"lighting": "flat"} | options)

    return draw


def quarters(picture):
    return [picture[row, column].tolist() for row in (5, 10) for column in (5, 10)]


def covered(picture):
    """Left, top, right and bottom."""
    rows, columns = np.nonzero(picture[..., 3])
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def test_the_face_looks_as_it_does_in_the_texture(draw):
    picture = draw(QUARTERED_FRONT)
    assert quarters(picture) == [RED, GREEN, BLUE, WHITE]
    assert covered(picture) == (4, 4, 12, 12)


def test_mirror_flips_it_from_left_to_right(draw):
    assert quarters(draw(QUARTERED_FRONT, [block(mirror=True)])) == [GREEN, RED, WHITE, BLUE]


def test_a_negative_uv_size_flips_one_face(draw):
    upside_down = block(uv={"north": {"uv": [8, 16], "uv_size": [8, -8]}})
    assert quarters(draw(QUARTERED_FRONT, [upside_down])) == [BLUE, WHITE, RED, GREEN]


@pytest.mark.parametrize(
    ("yaw", "pitch", "corner"),
    [(90, 0, (0, 8)), (-90, 0, (16, 8)), (180, 0, (24, 8)), (0, 90, (8, 0)), (0, -90, (16, 0))],
)
def test_each_side_takes_its_part_of_the_box_layout(draw, yaw, pitch, corner):
    assert quarters(draw(painted((RED, *corner, 8)), yaw=yaw, pitch=pitch)) == [RED] * 4


def test_texels_stay_crisp_when_enlarged(draw):
    colours = np.unique(draw(QUARTERED_FRONT, size="100x100").reshape(-1, 4), axis=0).tolist()
    assert sorted(colours) == sorted([CLEAR, RED, GREEN, BLUE, WHITE])


def test_faint_texels_are_cut_out_and_the_rest_are_solid(draw):
    texture = painted(([255, 0, 0, 100], 8, 8, 4), ([0, 255, 0, 160], 12, 8, 4), (CLEAR, 24, 8, 8))
    assert quarters(draw(texture)) == [CLEAR, GREEN, WHITE, WHITE]


@pytest.mark.parametrize("order", [1, -1])
def test_the_nearer_cube_hides_the_other_whichever_comes_first(draw, order):
    cubes = [block((-4, -4, -14)), block(uv=[0, 32])][::order]
    assert quarters(draw(painted((RED, 8, 8, 8)), cubes)) == [RED] * 4


@pytest.mark.parametrize(
    ("yaw", "pitch", "light"), [(0, 90, 1), (0, 0, 0.825), (180, 0, 0.825), (90, 0, 0.625), (0, -90, 0.45)]
)
def test_the_games_shading(draw, yaw, pitch, light):
    picture = draw(painted(), lighting="game", yaw=yaw, pitch=pitch)
    assert picture[8, 8] == pytest.approx([255 * light] * 3 + [255], abs=1)


def test_shading_turns_with_the_bone(draw):
    picture = draw(painted(), parts={"clips": {"tip": turning("body", 90)}}, lighting="game")
    assert picture[8, 8] == pytest.approx([255 * 0.825] * 3 + [255], abs=1)


def test_bones_are_posed_at_the_time_asked_for(draw):
    rise = {"bones": {"body": {"position": [0, "query.anim_time", 0]}}}
    assert covered(draw(painted(), parts={"clips": {"rise": rise}}, time=3)) == (4, 1, 12, 9)


def test_the_entitys_scale_is_drawn(draw):
    assert covered(draw(painted(), parts={"scripts": {"scale": "0.5"}})) == (6, 6, 10, 10)


def test_soft_edges_have_no_dark_fringe(draw):
    picture = draw(image((250, 200, 100, 255)), size="64x64", yaw=30, pitch=20, samples=4)
    soft = picture[(picture[..., 3] > 0) & (picture[..., 3] < 255)]
    assert len(soft) > 20
    assert np.abs(soft[:, :3] - (250, 200, 100)).max() <= 4


def test_an_edge_reads_nothing_from_beyond_its_face(draw):
    face = block(uv={"north": {"uv": [8, 8], "uv_size": [8, 8]}})
    picture = draw(painted((RED, 8, 8, 8)), [face], size="61x61", yaw=30, pitch=20, samples=4)
    assert picture[..., 0].max() == 255
    assert not picture[..., 1].any()


def test_tiles_make_the_same_picture_as_one_piece(render, tmp_path):
    pack, options = write_pack(tmp_path), {"size": "101x75", "samples": 1}
    whole = render(pack, **options)
    tiled = render(pack, patches={"bonescope.app.render.capture.LARGEST_TILE": 32}, **options)
    assert (whole[..., 3] > 0).mean() > 0.1
    assert (whole != tiled).any(axis=2).mean() < 0.003  # a texel's border may round the other way
