"""Blocks and items: boxes that leave their block, and resources for things that no behaviour pack defines."""

from collections.abc import Collection
from typing import Any

from ..diagnostics import Code, File, Loss, Problems, Source, Speller
from ..formats.node import as_number
from ..formats.tolerant_json import load_json, member, members

BOX_OUTSIDE_BLOCK = Code(
    "box-outside-block",
    "error",
    "this box must lie between [-8, 0, -8] and [8, {top}, 8]",
    "move its origin, or make it smaller",
    cause=("file",),
    loses=Loss("value"),
)
NOT_IN_BEHAVIOUR_PACK = Code(
    "not-in-behaviour-pack",
    "warning",
    "{id} has resources here, but no behaviour pack defines it",
    "define it there, or remove this",
    cause=("file",),
    loses=Loss("value"),
)

_TOPS = {"minecraft:collision_box": 24, "minecraft:selection_box": 16}
"""A collision box may be as high as a fence."""
_SLACK = 1e-4


def check_block_boxes(block: Any, at: Source, problems: Problems) -> None:
    """`block` is the value of a file's `minecraft:block`."""
    permutations = member(block, "permutations")
    listed = enumerate(permutations if isinstance(permutations, list) else ())
    for holder, source in ((block, at), *((it, at.child("permutations", place)) for place, it in listed)):
        for name, top in _TOPS.items():
            written = member(member(holder, "components"), name)
            if any(_is_outside(box, top) for box in (written if isinstance(written, list) else [written])):
                problems.report(BOX_OUTSIDE_BLOCK, source.child("components", name), top=top)


def _is_outside(box: Any, top: float) -> bool:
    origin, size = member(box, "origin"), member(box, "size")
    if not (isinstance(origin, list) and isinstance(size, list)):
        return False
    for start, length, (low, high) in zip(origin, size, ((-8, 8), (0, top), (-8, 8)), strict=False):
        first = as_number(start) or 0.0
        if first < low - _SLACK or first + (as_number(length) or 0.0) > high + _SLACK:
            return True
    return False


def check_resources_of(name: str, file: File, defined: Collection[str], problems: Problems) -> None:
    """For a resource pack's `blocks.json`, or a file in its `items/`. `defined` is in lower case."""
    document, top, speller = load_json(file, problems, keeps=False), Source(file), Speller()
    named = [(key, top.child(key)) for key, _ in members(document)]
    if name != "blocks.json":
        path = ("minecraft:item", "description", "identifier")
        named = [(member(member(member(document, path[0]), path[1]), path[2]), top.child(*path))]
    for identifier, at in named:
        is_custom = isinstance(identifier, str) and identifier.rpartition(":")[0] not in ("", "minecraft")
        if is_custom and identifier.lower() not in defined:
            problems.report(NOT_IN_BEHAVIOUR_PACK, at, speller.nearest(identifier, defined), id=identifier)
