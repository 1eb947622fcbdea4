"""A geometry's cubes and meshes as triangles, ready to upload once and pose by bone."""

import math
import weakref
from dataclasses import dataclass, fields

import numpy as np

from .geometry import Bone, BoxUV, Cube, Face, Geometry, Triangles
from .space import Floats, Indices, face_normals, rotations, unit_rows
from .texture import Pixels

# For each of `SIDES`, the corners that take (u1,v1), (u2,v1), (u2,v2), (u1,v2), as xyz: 0 low, 1 high.
_CORNER_DIGITS = (
    "110 010 000 100",
    "011 111 101 001",
    "111 110 100 101",
    "010 011 001 000",
    "010 110 111 011",
    "001 101 100 000",
)
_CORNERS = np.array([[[digit == "1" for digit in at] for at in side.split()] for side in _CORNER_DIGITS])
_NORMALS = np.array([(0, 0, -1), (0, 0, 1), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)], float)
_RECTANGLE_CORNERS = np.array([(0, 1), (2, 1), (2, 3), (0, 3)])
_QUAD_TRIANGLES = np.array([(0, 2, 1), (0, 3, 2)])

_THINNEST = 0.001
_BOX_UV_MARGIN = 1 / 64
"""Keeps the texels beside a face from bleeding into its edge."""
_ABSENT = Face((0.0, 0.0, 0.0, 0.0), -1)


@dataclass(frozen=True, eq=False)
class Mesh:
    """A mesh holds the vertices and triangles of a geometry, ready to upload."""

    positions: Floats
    """(vertices, 3), from the bone's pivot: a vertex lands at `matrices[bone] @ position`."""
    normals: Floats
    """(vertices, 3)"""
    uvs: Floats
    """(vertices, 2), in the geometry's texture units."""
    uv_limits: Floats
    """(vertices, 4): the least and the greatest UV of the vertex's face."""
    bones: Indices
    surfaces: Indices
    """Both are (vertices,)."""
    triangles: Indices
    """(triangles, 3), counter-clockwise seen from outside."""


_meshes: weakref.WeakKeyDictionary[Geometry, dict[int | None, Mesh]] = weakref.WeakKeyDictionary()


def mesh_of(geometry: Geometry, surface: int | None = None) -> Mesh:
    """All faces, or those of one surface. The same object for as long as the geometry lives."""
    built = _meshes.setdefault(geometry, {})
    if surface not in built:
        built[surface] = _whole_mesh(geometry) if surface is None else _part_of(mesh_of(geometry), surface)
    return built[surface]


def _whole_mesh(geometry: Geometry) -> Mesh:
    shown = ((index, bone) for index, bone in enumerate(geometry.bones) if not bone.never_render)
    loose = [_triangle_mesh(triangles, bone, index) for index, bone in shown for triangles in bone.meshes]
    return _joined([_cube_mesh(geometry), *loose])


def _part_of(mesh: Mesh, surface: int) -> Mesh:
    if (kept := mesh.surfaces == surface).all():
        return mesh
    vertices = {it.name: getattr(mesh, it.name)[kept] for it in fields(Mesh) if it.name != "triangles"}
    return Mesh(**vertices, triangles=(np.cumsum(kept) - 1)[mesh.triangles[kept[mesh.triangles[:, 0]]]])


def _joined(meshes: list[Mesh]) -> Mesh:
    if len(meshes) == 1:
        return meshes[0]
    firsts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes[:-1])])
    joined = {
        field.name: np.concatenate([getattr(mesh, field.name) for mesh in meshes]) for field in fields(Mesh)
    }
    joined["triangles"] += np.repeat(firsts, [len(mesh.triangles) for mesh in meshes])[:, None]
    return Mesh(**joined)


def _triangle_mesh(triangles: Triangles, bone: Bone, index: int) -> Mesh:
    positions, uvs, normals, surface = triangles
    if normals is None:
        normals = np.repeat(unit_rows(face_normals(positions)), 3, axis=0)
    bind_pose = rotations(bone.bind_pose)[0].T
    return Mesh(
        positions=(positions.reshape(-1, 3) - bone.pivot) @ bind_pose,
        normals=normals.reshape(-1, 3) @ bind_pose,
        uvs=uvs.reshape(-1, 2),
        uv_limits=_limits(uvs),
        bones=np.full(3 * len(positions), index),
        surfaces=np.full(3 * len(positions), surface),
        triangles=np.arange(3 * len(positions)).reshape(-1, 3),
    )


def _limits(uvs: Floats) -> Floats:
    """For (faces, corners, 2)."""
    return np.repeat(np.hstack([uvs.min(axis=1), uvs.max(axis=1)]), uvs.shape[1], axis=0)


def _cube_mesh(geometry: Geometry) -> Mesh:
    shown = [(index, bone) for index, bone in enumerate(geometry.bones) if not bone.never_render]
    cubes = [cube for _, bone in shown for cube in bone.cubes]
    owners = np.array([index for index, bone in shown for _ in bone.cubes], np.intp)
    bone_pivots = _vectors([bone.pivot for bone in geometry.bones])[owners, None]
    bind_poses = rotations([bone.bind_pose for bone in geometry.bones])[owners].transpose(0, 2, 1)
    turns = rotations([cube.rotation for cube in cubes]).transpose(0, 2, 1)
    pivots = _vectors([cube.pivot for cube in cubes])[:, None]

    positions = ((_corners(cubes) - pivots) @ turns + pivots - bone_pivots) @ bind_poses
    normals = np.repeat(_NORMALS @ turns @ bind_poses, 4, axis=1)
    faces = [it or _ABSENT for cube in cubes for it in faces_of(cube)]
    uvs, drawn = _corner_uvs(cubes, faces)
    kept = np.repeat(drawn, 4)
    return Mesh(
        positions=positions.reshape(-1, 3)[kept],
        normals=normals.reshape(-1, 3)[kept],
        uvs=uvs.reshape(-1, 2)[kept],
        uv_limits=_limits(uvs)[kept],
        bones=np.repeat(owners, 24)[kept],
        surfaces=np.repeat(np.array([it.surface for it in faces], np.intp), 4)[kept],
        triangles=(4 * np.arange(drawn.sum())[:, None, None] + _QUAD_TRIANGLES).reshape(-1, 3),
    )


def _vectors(vectors: list[tuple[float, float, float]]) -> Floats:
    return np.array(vectors, float).reshape(-1, 3)


def _corners(cubes: list[Cube]) -> Floats:
    """(cubes, 24, 3), before any rotation."""
    inflate = np.array([cube.inflate for cube in cubes], float)[:, None]
    low = _vectors([cube.low for cube in cubes]) - inflate
    high = _vectors([cube.high for cube in cubes]) + inflate
    high[high == low] += _THINNEST
    return np.where(_CORNERS.reshape(24, 3), high[:, None], low[:, None])


def _corner_uvs(cubes: list[Cube], faces: list[Face]) -> tuple[Floats, np.ndarray]:
    """(faces, 4, 2), and which of those faces are drawn."""
    rectangles = np.array([face.uv for face in faces], float).reshape(-1, 4)
    turns = np.array([face.quarter_turns for face in faces], np.intp)

    boxed = np.repeat([isinstance(cube.uv, BoxUV) for cube in cubes], 6)[:, None]
    inwards = np.where(rectangles[:, :2] > rectangles[:, 2:], -_BOX_UV_MARGIN, _BOX_UV_MARGIN) * boxed
    rectangles += np.hstack([inwards, -inwards])

    taken = _RECTANGLE_CORNERS[(np.arange(4) - turns[:, None]) % 4]
    return rectangles[np.arange(len(faces))[:, None, None], taken], turns >= 0


def faces_of(cube: Cube) -> tuple[Face | None, ...]:
    """In the order of `SIDES`, with box UV unfolded."""
    if not isinstance(cube.uv, BoxUV):
        return cube.uv
    u, v, mirror, surface = cube.uv
    w, h, d = (math.floor(high - low + 1e-7) for low, high in zip(cube.low, cube.high, strict=True))
    east, west = (0, d, d, d + h), (d + w, d, 2 * d + w, d + h)
    rectangles = (
        (d, d, d + w, d + h),
        (2 * d + w, d, 2 * d + 2 * w, d + h),
        *((west, east) if mirror else (east, west)),
        (d + w, d, d, 0),
        (d + 2 * w, 0, d + w, d),
    )
    if mirror:
        rectangles = [(u2, v1, u1, v2) for u1, v1, u2, v2 in rectangles]
    return tuple([Face((u + u1, v + v1, u + u2, v + v2), 0, surface) for u1, v1, u2, v2 in rectangles])


MOST_TEXELS_A_SIDE = 128
"""A larger image keeps its front and back, and gets a coarser rim."""

_QUAD = np.array([0, 1, 2, 0, 2, 3])
_SQUARE = np.array([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)])


def extruded(pixels: Pixels) -> Triangles:
    """In a unit cube: x to the right and y down the image, z from its front to its back. UVs are 0 to 1."""
    stride = -(-max(pixels.shape[:2]) // MOST_TEXELS_A_SIDE)
    solid = pixels[::stride, ::stride, 3] > 0
    size = np.array(solid.shape[::-1], float)
    front, back = (np.hstack([_SQUARE, np.full((4, 1), depth)]) for depth in (0.0, 1.0))
    corners, uvs = [front[None, ::-1], back[None]], [_SQUARE[None, ::-1], _SQUARE[None]]

    around = np.pad(solid, 1)
    neighbours = (around[:-2, 1:-1], around[1:-1, 2:], around[2:, 1:-1], around[1:-1, :-2])
    for side, neighbour in enumerate(neighbours):
        texels = np.argwhere(solid & ~neighbour)[:, None, ::-1]
        start, end = _SQUARE[side], _SQUARE[(side + 1) % 4]
        flat = (texels + np.array([start, end, end, start])) / size
        depths = np.broadcast_to(np.array([0.0, 0.0, 1.0, 1.0])[:, None], (len(flat), 4, 1))
        corners.append(np.concatenate([flat, depths], axis=2))
        uvs.append(np.broadcast_to((texels + 0.5) / size, flat.shape))
    return Triangles(_as_triangles(corners), _as_triangles(uvs))


def _as_triangles(quads: list[Floats]) -> Floats:
    joined = np.concatenate(quads)
    return joined[:, _QUAD].reshape(-1, 3, joined.shape[2])
