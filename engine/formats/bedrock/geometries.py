"""Geometry files: the modern `minecraft:geometry` list, and legacy keys that may inherit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from ...diagnostics import Code, Speller
from ...model.geometry import SIDES, Bone, BoxUV, Cube, Face, Geometry, Locator, TextureMesh, Triangles
from ...model.space import POINT_SIGNS, Floats, Vec3, face_normals, flip_angles, flip_point
from ..entry import Entry, Find, Kind
from ..node import Node
from .blocks import read_display

LEGACY_TEXTURE_SIZE = 64.0

MISSING_PARENT_GEOMETRY = Code(
    "missing-parent-geometry",
    "error",
    "{id} inherits from {parent}, which is not defined",
    "define it, or load the pack that does",
)
GEOMETRY_CYCLE = Code("geometry-cycle", "error", "{id} inherits from itself", "change the name after the ':'")


@dataclass(frozen=True)
class _Written:
    id: str
    node: Node
    size: tuple[Node, Node]
    parent: str | None = None


def list_geometries(document: Node) -> Iterator[Entry]:
    for node in document["minecraft:geometry"].objects():
        description = node["description"]
        identifier, _, parent = (description["identifier"].text() or "").partition(":geometry.")
        size = description["texture_width"], description["texture_height"]
        yield _entry(_Written(identifier, node, size, parent and f"geometry.{parent}"), legacy=False)
    for key, node in document.members():
        if key.startswith("geometry.") and node.is_object():
            identifier, _, parent = key.partition(":geometry.")
            size = node["texturewidth"], node["textureheight"]
            yield _entry(_Written(identifier, node, size, parent and f"geometry.{parent}"), legacy=True)


def _entry(written: _Written, legacy: bool) -> Entry:
    build = partial(_build_geometry, written, legacy)
    return Entry(Kind.GEOMETRY, written.id, written.node.source, build, legacy=legacy, raw=lambda: written)


def _build_geometry(written: _Written, legacy: bool, find: Find) -> Geometry:
    lineage = _lineage(written, find)
    drafts: list[BoneDraft] = []
    for generation in reversed(lineage):
        inherited = {draft.name.lower(): draft for draft in drafts}
        for node in islice(generation.node["bones"].objects(), MOST_BONES + 1):
            name = node["name"].text() or ""
            if draft := inherited.pop(name.lower(), None):
                draft.inherit_into(node)
            else:
                drafts.append(BoneDraft(name, node))

    width, height = (_declared([generation.size[side] for generation in lineage]) for side in (0, 1))
    size = width or LEGACY_TEXTURE_SIZE, height or LEGACY_TEXTURE_SIZE
    bones = build_bones(drafts, size)
    is_fixed = legacy or width or height or any(bone.meshes for bone in bones)
    displays = {name: read_display(it) for name, it in written.node["item_display_transforms"].members()}
    return Geometry(written.id, written.node.source, bones, size if is_fixed else None, displays=displays)


def _lineage(written: _Written, find: Find) -> list[_Written]:
    """The geometry, its parent, and so on up."""
    lineage = {written.id.lower(): written}
    while written.parent:
        entry = find(Kind.GEOMETRY, written.parent)
        if written.parent.lower() in lineage:
            written.node.report(GEOMETRY_CYCLE, id=written.id)
            break
        if not isinstance(inherited := entry and entry.raw and entry.raw(), _Written):
            written.node.report(MISSING_PARENT_GEOMETRY, id=written.id, parent=written.parent)
            break
        lineage[written.parent.lower()] = inherited
        written = inherited
    return list(lineage.values())


def _declared(sizes: list[Node]) -> float:
    """The first size that is given, or 0."""
    return next((size for node in sizes if (size := node.number()) > 0), 0.0)


MOST_BONES = 20_000

MISSING_PARENT_BONE = Code(
    "missing-parent-bone",
    "warning",
    "the parent of bone '{bone}', '{parent}', does not exist",
    "add that bone, or remove 'parent'",
    cause=("parent", "file"),
)
OWN_PARENT = Code("own-parent", "warning", "bone '{bone}' names itself as its parent", "remove 'parent'")
BONE_CYCLE = Code(
    "bone-cycle", "error", "bone '{bone}' is its own ancestor", "give one bone of the ring another parent"
)
TOO_MANY_BONES = Code(
    "too-many-bones", "error", "the geometry has more than {limit} bones; the rest are left out"
)


class BoneDraft:
    """A draft is a bone as it is written, perhaps over several generations of a legacy geometry."""

    def __init__(self, name: str, node: Node) -> None:
        self.name = name
        self.generations = [node]
        self.cubes = list(node["cubes"].objects())

    def inherit_into(self, node: Node) -> None:
        """Fields that are given replace, and cubes are added, unless the bone is `reset`."""
        self.generations.insert(0, node)
        self.cubes = ([] if node["reset"].flag() else self.cubes) + list(node["cubes"].objects())

    def __getitem__(self, key: str) -> Node:
        for generation in self.generations:
            if key in generation.value:
                return generation[key]
        return self.generations[0][key]


def build_bones(drafts: list[BoneDraft], texture_size: tuple[float, float]) -> tuple[Bone, ...]:
    """In the order written, except that a parent moves ahead of its child."""
    if len(drafts) > MOST_BONES:
        drafts[MOST_BONES].generations[0].report(TOO_MANY_BONES, limit=f"{MOST_BONES:,}")
        drafts = drafts[:MOST_BONES]
    by_name = {draft.name.lower(): draft for draft in reversed(drafts)}
    placed: dict[BoneDraft, int] = {}
    bones: list[Bone] = []
    speller = Speller()
    for draft in drafts:
        unplaced: dict[BoneDraft, None] = {}
        ancestor: BoneDraft | None = draft
        while ancestor is not None and ancestor not in placed:
            if ancestor in unplaced:
                ancestor["parent"].report(BONE_CYCLE, bone=ancestor.name)
                break
            unplaced[ancestor] = None
            ancestor = _parent(ancestor, by_name, speller)
        parent = -1 if ancestor is None else placed.get(ancestor, -1)
        for member in reversed(unplaced):
            own, *inherited = member.generations
            read = partial(_bone, member, parent, texture_size)
            bones.append(read() if inherited else own.reused(read, parent, texture_size))
            parent = placed[member] = len(bones) - 1
    return tuple(bones)


def _parent(draft: BoneDraft, by_name: dict[str, BoneDraft], speller: Speller) -> BoneDraft | None:
    if not (name := draft["parent"].text()):
        return None
    if name.lower() == draft.name.lower() and by_name[name.lower()] is draft:
        draft["parent"].report(OWN_PARENT, bone=draft.name)  # Mojang's pufferfish has one, and is drawn.
        return None
    if (parent := by_name.get(name.lower())) is None:
        meant = speller.nearest(name, (other.name for other in by_name.values() if other is not draft))
        draft["parent"].report(MISSING_PARENT_BONE, meant, bone=draft.name, parent=name)
    return parent


def _bone(draft: BoneDraft, parent: int, texture_size: tuple[float, float]) -> Bone:
    mirror, inflate = draft["mirror"].flag(), draft["inflate"].number()
    locators = {
        locator.name: locator
        for node in reversed(draft.generations)
        for locator in _locators(node["locators"])
    }
    pivot = flip_point(draft["pivot"].vector())
    return Bone(
        name=draft.name,
        parent=parent,
        source=draft.generations[0].source,
        pivot=pivot,
        rotation=flip_angles(draft["rotation"].vector()),
        cubes=tuple([_cube(node, mirror, inflate) for node in draft.cubes]),
        locators=tuple(locators.values()),
        bind_pose=flip_angles(draft["bind_pose_rotation"].vector()),
        never_render=draft["neverRender"].flag(),
        meshes=tuple(read_poly_mesh(draft["poly_mesh"], texture_size)),
        texture_meshes=tuple(read_texture_meshes(draft["texture_meshes"], pivot)),
        binding=draft["binding"].molang(),
    )


def _cube(node: Node, mirror: bool, inflate: float) -> Cube:
    x, y, z = node["origin"].vector()
    width, height, depth = node["size"].vector()
    low, high = (-(x + width), y, z), (-x, y + height, z + depth)
    if "mirror" in node.value:
        mirror = node["mirror"].flag(mirror)
    if "inflate" in node.value:
        inflate = node["inflate"].number(inflate)

    if isinstance((written := node["uv"]).value, dict):
        across = {"north": (width, height), "east": (depth, height), "up": (width, depth)}
        across |= {"south": across["north"], "west": across["east"], "down": across["up"]}
        uv = tuple([_face(written[side], side, across[side]) for side in SIDES])
    else:
        u, v = written.numbers(2) or (0.0, 0.0)
        uv = BoxUV(u, v, mirror)

    if "rotation" not in node.value:
        return Cube(low, high, uv, inflate)
    pivot = node["pivot"].vector((x + width / 2, y + height / 2, z + depth / 2))
    return Cube(low, high, uv, inflate, flip_point(pivot), flip_angles(node["rotation"].vector()))


def _face(node: Node, side: str, own_size: tuple[float, float]) -> Face | None:
    if not node.is_object():
        return None
    u, v = node["uv"].numbers(2) or (0.0, 0.0)
    width, height = node["uv_size"].numbers(2) or own_size
    quarter_turns = round(node["uv_rotation"].number() / 90) % 4
    uv = (u + width, v + height, u, v) if side in ("up", "down") else (u, v, u + width, v + height)
    if "material_instance" not in node.value:
        return Face(uv, quarter_turns)
    return Face(uv, quarter_turns, instance=node["material_instance"].text() or "")


def _locators(node: Node) -> Iterator[Locator]:
    for name, written in node.members():
        if isinstance(written.value, dict):
            position, rotation = written["offset"].vector(), written["rotation"].vector()
            yield Locator(name, flip_point(position), flip_angles(rotation))
        else:
            yield Locator(name, flip_point(written.vector()))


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
            x, y, z = item["position"].vector()
            yield TextureMesh(
                texture=texture.lower(),
                source=item["texture"].source,
                position=(-x, bone_pivot[1] - y, z),  # its y runs down from the bone's pivot
                rotation=flip_angles(item["rotation"].vector()),
                local_pivot=item["local_pivot"].vector(),
                scale=item["scale"].vector(),
                one_unit_thick=item["use_pixel_depth"].flag(),
            )
