"""A definition without its spelling and its place. Two with one fingerprint behave alike for certain."""

import dataclasses
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from ..diagnostics import Source
from ..model.clip import Clip
from ..model.texture import Texture
from ..molang import Expression, tree


def fingerprint(value: object) -> Hashable:
    match value:
        case Source():
            return None
        case float() | int() | str() | frozenset() | None:
            return value
        case Expression():
            return value.shape.rules.signed_division, tree.outline(value.root)
        case Texture():
            return fingerprint((value.pixels, value.flipbook))
        case Clip() if not any(it.facts.writes for it in value.track_expressions):
            # Formatters sort keys, and the order of channels matters only if one of them assigns.
            bones = sorted(value.bones, key=lambda it: it.name.lower())
            tracks = sorted(value.tracks, key=lambda it: (it.bone.lower(), it.channel))
            return _fields_of(dataclasses.replace(value, bones=tuple(bones), tracks=tuple(tracks)))
        case np.ndarray():
            return value.shape, value.tobytes()
        case Mapping():
            return frozenset((key, fingerprint(item)) for key, item in value.items())
        case tuple() | list():
            return tuple([fingerprint(item) for item in value])
        case _ if dataclasses.is_dataclass(value):
            return _fields_of(value)
    return value if isinstance(value, Hashable) else repr(value)


def _fields_of(value: Any) -> Hashable:
    return type(value), *(fingerprint(getattr(value, it.name)) for it in dataclasses.fields(value))
