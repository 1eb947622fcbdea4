"""Geometry files: the modern `minecraft:geometry` list, and legacy keys that may inherit."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from ...diagnostics import Code
from ...model.geometry import Geometry
from ..entry import Entry, Find, Kind
from ..node import Node
from .bones import MOST_BONES, BoneDraft, build_bones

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
    build = partial(_build, written, legacy)
    return Entry(Kind.GEOMETRY, written.id, written.node.source, build, legacy=legacy, raw=written)


def _build(written: _Written, legacy: bool, find: Find) -> Geometry:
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
    return Geometry(written.id, written.node.source, bones, size if is_fixed else None)


def _lineage(written: _Written, find: Find) -> list[_Written]:
    """The geometry, its parent, and so on up."""
    lineage = {written.id.lower(): written}
    while written.parent:
        entry = find(Kind.GEOMETRY, written.parent)
        if written.parent.lower() in lineage:
            written.node.report(GEOMETRY_CYCLE, id=written.id)
            break
        if entry is None or not isinstance(entry.raw, _Written):
            written.node.report(MISSING_PARENT_GEOMETRY, id=written.id, parent=written.parent)
            break
        lineage[written.parent.lower()] = entry.raw
        written = entry.raw
    return list(lineage.values())


def _declared(sizes: list[Node]) -> float:
    """The first size that is given, or 0."""
    return next((size for node in sizes if (size := node.number()) > 0), 0.0)
