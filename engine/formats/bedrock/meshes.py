"""A bone's `poly_mesh` and `texture_meshes`."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...diagnostics import Code
from ...model.geometry import TextureMesh, Triangles
from ...model.space import ORIGIN, POINT_SIGNS, Floats, Vec3, face_normals, flip_angles
from ..node import Node

BAD_POLYGON = Code(
    "bad-polygon", "error", "a polygon needs 3 or 4 corners, each [position, normal, uv] of existing items"
)

_CORNERS_IN_LIST = {"tri_list": 3, "quad_list": 4}


def read_poly_mesh(node: Node, texture_size: tuple[float, float]) -> Iterator[Triangles]:
    if not node.is_object():
        return
    positions, normals = (_rows(node[key], 3) * POINT_SIGNS for key in ("positions", "normals"))
    uvs = _rows(node["uvs"], 2)
    if node["normalized_uvs"].flag():
        uvs *= texture_size
    uvs[:, 1] = texture_size[1] - uvs[:, 1]  # here v runs upwards
    counts = len(positions), len(normals) or np.inf, len(uvs) or np.inf
    # Flipping x mirrors the mesh, so the corners are taken in the other order.
    fans = [
        (it[0], it[k + 1], it[k]) for it in _polygons(node["polys"], counts) for k in range(1, len(it) - 1)
    ]
    if fans:
        corners = np.array(fans, np.intp)
        facing = normals[corners[..., 1]] if len(normals) else None
        spread = uvs[corners[..., 2]] if len(uvs) else np.zeros((len(fans), 3, 2))
        yield _facing_out(Triangles(positions[corners[..., 0]], spread, facing))


def _facing_out(triangles: Triangles) -> Triangles:
    """Exporters disagree on the order of corners, so the normals decide which side is the front."""
    positions, uvs, normals, _ = triangles
    if normals is None:
        return triangles
    backwards = ((face_normals(positions) * normals.sum(axis=1)).sum(axis=1) < 0)[:, None, None]
    positions, uvs, normals = (np.where(backwards, part[:, ::-1], part) for part in (positions, uvs, normals))
    return Triangles(positions, uvs, normals)


def _rows(node: Node, width: int) -> Floats:
    return np.array([item.numbers(width) or (0.0,) * width for item in node.items()], float).reshape(
        -1, width
    )


def _polygons(node: Node, counts: tuple[float, float, float]) -> Iterator[Sequence[tuple[float, ...]]]:
    if isinstance(node.value, str) and (size := _CORNERS_IN_LIST.get(node.value)):
        starts = range(0, int(min(counts)) - size + 1, size)
        yield from ([(index,) * 3 for index in range(start, start + size)] for start in starts)
        return
    for polygon in node.items():
        corners = [corner.numbers(3) or (-1.0,) * 3 for corner in polygon.items()]
        exist = all(
            0 <= at < min(count, 2**31) for it in corners for at, count in zip(it, counts, strict=True)
        )
        if exist and len(corners) >= 3:
            yield corners
        else:
            polygon.report(BAD_POLYGON)


def read_texture_meshes(node: Node, bone_pivot: Vec3) -> Iterator[TextureMesh]:
    for item in node.objects():
        if texture := item["texture"].text():
            x, y, z = item["position"].vector(ORIGIN)
            yield TextureMesh(
                texture=texture.lower(),
                source=item["texture"].source,
                position=(-x, bone_pivot[1] - y, z),  # its y runs down from the bone's pivot
                rotation=flip_angles(item["rotation"].vector(ORIGIN)),
                local_pivot=item["local_pivot"].vector(ORIGIN),
                scale=item["scale"].vector((1.0, 1.0, 1.0)),
                one_unit_thick=item["use_pixel_depth"].flag(True),
            )
