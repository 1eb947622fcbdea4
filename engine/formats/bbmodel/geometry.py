"""A project's outliner as bones, with their cubes and meshes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ...diagnostics import Code
from ...language import tr
from ...model.geometry import SIDES, Bone, BoxUV, Cube, Face, Geometry, IkChain, Locator, Triangles
from ...model.mesh import faces_of
from ...model.space import ORIGIN, Floats, Vec3, face_normals, rotation_z_first, unit_rows
from ..entry import Find
from ..node import Node, as_number
from .document import Document, OutlinerElement, OutlinerGroup, free_name, label, position_of
from .textures import Lighting, Surfaces

UNKNOWN_ELEMENT = Code("unknown-element", "warning", "{name} is of the type '{type}', which is not drawn")
ARMATURE_AT_REST = Code(
    "armature-at-rest", "note", "the armature {name} does not bend its meshes; they are drawn at rest"
)
BROKEN_IK = Code("broken-ik", "warning", "the null object {name} moves nothing: {reason}")

UNGROUPED = "(ungrouped)"
"""The bone that holds the elements outside any group."""

_NOT_DRAWN = frozenset(("null_object", "armature_bone", "camera", "bounding_box"))


def build_geometry(document: Document, _: Find) -> Geometry:
    surfaces = Surfaces(document)
    cubes: defaultdict[int, list[Cube]] = defaultdict(list)
    meshes: defaultdict[int, list[Triangles]] = defaultdict(list)
    locators: defaultdict[int, list[Locator]] = defaultdict(list)
    for element in document.outliner.elements:
        node, group = element.node, element.group
        if element.type == "locator":
            locators[group].append(Locator(element.name, position_of(node), node["rotation"].vector(ORIGIN)))
        elif element.type == "armature":
            node.report(ARMATURE_AT_REST, name=element.name)
        elif element.type in _NOT_DRAWN or not node["visibility"].flag(True):
            continue
        elif element.type == "cube":
            cubes[group] += surfaces.shapes(node, partial(read_cube, document, node, surfaces))
        elif element.type == "mesh":
            meshes[group] += surfaces.shapes(node, partial(read_mesh, node, surfaces))
        else:
            node["type"].report(UNKNOWN_ELEMENT, name=element.name, type=element.type)

    def bone(name: str, parent: int, node: Node, index: int, pivot: Vec3, rotation: Vec3) -> Bone:
        held = tuple(cubes[index]), tuple(locators[index])
        return Bone(name, parent, node.source, pivot, rotation, *held, meshes=tuple(meshes[index]))

    bones = [
        bone(name, part.parent, part.node, index, position_of(part.node), _rotation(document, part))
        if isinstance(part, OutlinerGroup)
        else Bone(name, part.group, part.node.source, position_of(part.node))
        for index, (part, name) in enumerate(document.bone_names)
    ]
    if cubes[-1] or meshes[-1] or locators[-1]:
        name = free_name(UNGROUPED, {it.name for it in bones}, exact=True)
        bones.append(bone(name, -1, document.root["outliner"], -1, ORIGIN, ORIGIN))
    return Geometry(
        id="",
        source=document.root.source,
        bones=tuple(bones),
        texture_size=document.resolution,
        surfaces=surfaces.used(),
        placeholders=document.placeholders,
        placeholder_values=dict(_button_values(document.root["variable_placeholder_buttons"])),
        ik_chains=tuple(_ik_chains(document, bones)),
        case_matters=True,
    )


def _rotation(document: Document, group: OutlinerGroup) -> Vec3:
    x, y, z = group.node["rotation"].vector(ORIGIN)
    return x, y, -z if document.version < (3, 2, 0) else z


def _button_values(listed: Node) -> Iterator[tuple[str, float]]:
    for button in listed.objects():
        if (value := as_number(button["value"].value)) is not None:
            yield label(button["id"]), value


def _ik_chains(document: Document, bones: list[Bone]) -> Iterator[IkChain]:
    places = {part.uuid: index for index, (part, _) in enumerate(document.bone_names)}
    locators = {it.uuid: it for it in document.outliner.elements if it.type == "locator"}
    for goal, (null, name) in enumerate(document.bone_names):
        if not isinstance(null, OutlinerElement) or not (target := label(null.node["ik_target"])):
            continue
        source = label(null.node["ik_source"])
        if target in places:
            last, end = bones[places[target]].parent, bones[places[target]].pivot
        elif target in locators:
            last, end = locators[target].group, position_of(locators[target].node)
        else:
            null.node["ik_target"].report(BROKEN_IK, name=name, reason=tr("its target does not exist"))
            continue
        line = [last]
        while line[0] >= 0:
            line.insert(0, bones[line[0]].parent)
        top = places.get(source) if source else null.group
        if top is None or top not in line or not (chain := line[line.index(top) + (not source) :]):
            null.node["ik_target"].report(
                BROKEN_IK, name=name, reason=tr("no bones lead from its source to its target")
            )
            continue
        locked = places.get(target) if null.node["lock_ik_target_rotation"].flag() else None
        yield IkChain(goal, tuple(chain), end, locked)


BAD_EMISSION = Code(
    "bad-light-emission", "warning", "light_emission must be a whole number from 0 to 15; it is ignored"
)
STRETCHED_CUBE = Code("stretched-cube", "note", "the cube {name} has a stretch, and is drawn without it")
MISSING_VERTEX = Code("missing-vertex", "warning", "a face names the vertex '{vertex}', which its mesh lacks")

_NO_UV = (0.0, 0.0, 0.0, 0.0)
_UNSTRETCHED = (1.0, 1.0, 1.0)


def read_cube(document: Document, node: Node, surfaces: Surfaces) -> Iterator[Cube]:
    all_boxed = document.root["meta"]["box_uv"].flag()
    shaded, mirrored = node["shade"].flag(True), node["mirror_uv"].flag()
    if all_boxed and document.version < (4, 5, 0):  # then, one switch stood for both
        shaded, mirrored = True, mirrored or not shaded
    if node["stretch"].vector(_UNSTRETCHED) != _UNSTRETCHED:
        node["stretch"].report(STRETCHED_CUBE, name=label(node["name"], "cube"))
    lighting = Lighting(shaded, _glows(node["light_emission"]))
    faces = [node["faces"][side] for side in SIDES]
    numbers = [surfaces.number_for(face, lighting) for face in faces]
    cube = Cube(
        low=node["from"].vector(ORIGIN),
        high=node["to"].vector(ORIGIN),
        uv=(),
        inflate=node["inflate"].number(),
        pivot=node["origin"].vector(ORIGIN),
        rotation=node["rotation"].vector(ORIGIN),
    )
    if node["box_uv"].flag(all_boxed):
        u, v = node["uv_offset"].numbers(2) or (0.0, 0.0)
        cube = cube._replace(uv=BoxUV(u, v, mirrored, numbers[0] or 0))
        if numbers[0] is None or len(set(numbers)) > 1:
            pairs = zip(faces_of(cube), numbers, strict=True)
            cube = cube._replace(
                uv=tuple(None if it is None else face and face._replace(surface=it) for face, it in pairs)
            )
    else:
        cube = cube._replace(uv=tuple(map(_face, faces, numbers)))
    yield _rescaled(cube) if node["rescale"].flag() else cube


def _face(node: Node, surface: int | None) -> Face | None:
    if surface is None:
        return None
    u1, v1, u2, v2 = node["uv"].numbers(4) or _NO_UV
    return Face((u1, v1, u2, v2), round(node["rotation"].number() / 90) % 4, surface)


def _glows(node: Node) -> float:
    if node.present and node.value not in range(16):
        node.report(BAD_EMISSION)
        return 0.0
    return node.number() / 15


def _rescaled(cube: Cube) -> Cube:
    """A turned cube is stretched across its axis, to span as much as it did unturned."""
    turned = next((axis for axis, angle in enumerate(cube.rotation) if angle), None)
    if turned is None:
        return cube
    off_square = abs((cube.rotation[turned] + 45) % 90 - 45)
    stretch = np.where(np.arange(3) == turned, 1.0, 1 / math.cos(math.radians(off_square)))
    corners = np.array([np.subtract(cube.low, cube.inflate), np.add(cube.high, cube.inflate)])
    low, high = ((corners - cube.pivot) * stretch + cube.pivot).tolist()
    return cube._replace(low=tuple(low), high=tuple(high), inflate=0.0, uv=faces_of(cube))


def read_mesh(node: Node, surfaces: Surfaces) -> Iterator[Triangles]:
    """One `Triangles` for each surface."""
    vertices = {name: vertex.vector(ORIGIN) for name, vertex in node["vertices"].members()}
    corners: defaultdict[int, list[tuple[str, tuple[float, ...]]]] = defaultdict(list)
    for _, face in node["faces"].members():
        names = [label(item) for item in face["vertices"].items()]
        if missing := [name for name in names if name not in vertices]:
            face.report(MISSING_VERTEX, vertex=missing[0])
        elif len(names) >= 3 and (surface := surfaces.number_for(face, Lighting())) is not None:
            if len(names) == 4:
                names = [names[place] for place in _around([vertices[name] for name in names])]
            ring = [(name, _corner_uv(face["uv"][name])) for name in names]
            corners[surface] += (ring[at] for far in range(2, len(ring)) for at in (0, far - 1, far))

    turn, origin = rotation_z_first(node["rotation"].vector(ORIGIN)).T, node["origin"].vector(ORIGIN)
    for surface, listed in corners.items():
        positions = np.array([vertices[name] for name, _ in listed]).reshape(-1, 3, 3) @ turn + origin
        uvs = np.array([uv for _, uv in listed]).reshape(-1, 3, 2)
        is_smooth = node["shading"].value == "smooth"
        normals = _smooth_normals(positions, [name for name, _ in listed]) if is_smooth else None
        yield Triangles(positions, uvs, normals, surface)


def _corner_uv(node: Node) -> tuple[float, ...]:
    """Unwrapping a face with no area gives no number, which is saved as null."""
    if isinstance(node.value, list) and len(node.value) == 2 and None in node.value:
        return tuple(item.number() for item in node.items())
    return node.numbers(2) or (0.0, 0.0)


def _around(quad: Sequence[Vec3]) -> tuple[int, int, int, int]:
    """The order that goes round a quad, whose corners may be stored in any."""
    a, b, c, d = quad
    if _are_apart(a, d, b, c):
        return 2, 0, 1, 3
    return (0, 2, 1, 3) if _are_apart(c, d, a, b) else (0, 1, 2, 3)


def _are_apart(first: Vec3, second: Vec3, start: Vec3, end: Vec3) -> bool:
    """Whether two points lie on opposite sides of a line."""
    p, q, line = ([a - b for a, b in zip(point, start, strict=True)] for point in (first, second, end))
    return _dot(p, q) * _dot(line, line) < _dot(p, line) * _dot(q, line)


def _dot(a: Sequence[float], b: Sequence[float]) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _smooth_normals(positions: Floats, vertex_names: list[str]) -> Floats:
    names, shared = np.unique(vertex_names, return_inverse=True)
    sums = np.zeros((len(names), 3))
    np.add.at(sums, shared, np.repeat(face_normals(positions), 3, axis=0))
    return unit_rows(sums)[shared].reshape(-1, 3, 3)
