"""The faces of an OBJ file, by group and material."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...diagnostics import Code
from ...model.geometry import Triangles
from ...model.space import UNITS_PER_BLOCK, Floats
from .polygons import Corner, triangulated
from .statements import Script, Statement

MOST_PARTS = 20_000

BAD_FACE = Code("bad-face", "warning", "a face needs 3 or more corners that exist, so '{text}' is left out")
TOO_MANY_PARTS = Code(
    "too-many-parts", "error", "there are more than {limit} groups and materials; the rest is left out"
)

_WIDTHS = {"v": 3, "vt": 2, "vn": 3}
_UNGROUPED = Statement(1, "g", "default")


class Part(NamedTuple):
    group: Statement
    material: Statement | None
    triangles: Triangles
    """In model units. UVs are 0 to 1, and v runs down."""


@dataclass
class Shapes:
    parts: list[Part] = field(default_factory=list)
    libraries: list[Statement] = field(default_factory=list)


def read_shapes(script: Script) -> Shapes:
    # Row 0 stands for an index that a corner leaves out, so the file's own numbers count as they are.
    rows = {keyword: [[0.0] * width] for keyword, width in _WIDTHS.items()}
    faces: dict[tuple[str, str], tuple[Statement, Statement | None, list[list[Corner]]]] = {}
    shapes, group, material = Shapes(), _UNGROUPED, None
    for statement in script:
        keyword = statement.keyword
        if keyword in rows:
            rows[keyword].append(script.numbers(statement, _WIDTHS[keyword], 1 if keyword == "vt" else None))
        elif keyword == "f":
            key = group.rest.lower(), material.rest if material else ""
            if key not in faces and len(faces) >= MOST_PARTS:
                script.report(TOO_MANY_PARTS, statement, limit=f"{MOST_PARTS:,}")
                break
            if polygon := _polygon(statement, [len(table) for table in rows.values()]):
                faces.setdefault(key, (group, material, []))[2].append(polygon)
            else:
                script.report(BAD_FACE, statement, text=statement.rest)
        elif keyword in ("o", "g"):
            group = statement if statement.rest else _UNGROUPED
        elif keyword == "usemtl":
            material = statement
        elif keyword == "mtllib":
            shapes.libraries.append(statement)
    tables = [np.array(table, float) for table in rows.values()]
    shapes.parts = [
        Part(name, usemtl, _triangles(polygons, *tables)) for name, usemtl, polygons in faces.values()
    ]
    return shapes


def _polygon(face: Statement, sizes: list[int]) -> list[Corner] | None:
    """A negative index counts back from the last row so far."""
    corners = []
    for word in face.words:
        try:
            written = [int(index or 0) for index in f"{word}//".split("/")[:3]]
        except ValueError:
            return None
        if written[0] == 0 or any(abs(index) >= size for index, size in zip(written, sizes, strict=True)):
            return None
        corners.append((written[0] % sizes[0], written[1] % sizes[1], written[2] % sizes[2]))
    return corners if len(corners) >= 3 else None


def _triangles(polygons: list[list[Corner]], positions: Floats, uvs: Floats, normals: Floats) -> Triangles:
    corners = triangulated(polygons, positions)
    facing = normals[corners[..., 2]]
    lengths = np.linalg.norm(facing, axis=2, keepdims=True)
    return Triangles(
        positions[corners[..., 0]] * UNITS_PER_BLOCK,
        uvs[corners[..., 1]] * (1, -1) + (0, 1),
        facing / lengths if lengths.all() else None,
    )
