"""A definition without its spelling and its place. Two with one fingerprint behave alike for certain."""

import dataclasses
from collections.abc import Hashable, Mapping

import numpy as np

from ..diagnostics import Source
from ..model.texture import Texture
from ..molang import Expression, tree


def fingerprint(value: object) -> Hashable:
    match value:
        case Source():
            return None
        case float() | int() | str() | frozenset() | None:
            return value
        case Expression():
            # Flat, since a tree may be nested deeper than a comparison of tuples can go.
            return value.shape.rules.signed_division, *map(_own_fields, tree.walk(value.root))
        case Texture():
            return fingerprint((value.pixels, value.flipbook))
        case np.ndarray():
            return value.shape, value.tobytes()
        case Mapping():
            return frozenset((key, fingerprint(item)) for key, item in value.items())
        case tuple() | list():
            return tuple([fingerprint(item) for item in value])
        case _ if dataclasses.is_dataclass(value):
            return type(value), *(fingerprint(getattr(value, it.name)) for it in dataclasses.fields(value))
    return value if isinstance(value, Hashable) else repr(value)


def _own_fields(node: tree.Node) -> Hashable:
    named = (getattr(node, it, None) for it in ("name", "operator", "array", "word", "members"))
    literal = node.value if isinstance(node, tree.Number | tree.String) else None
    return type(node), len(tree.children(node)), literal, *named
