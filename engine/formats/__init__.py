"""Bytes -> model. A format lists what a file defines, and builds a definition only when it is asked for."""

from collections.abc import Callable, Iterable

from ..diagnostics import File
from .bbmodel import list_bbmodel
from .bedrock import list_bedrock
from .bedrock.materials import list_materials
from .entry import Entry, Kind, Reading
from .java import list_java
from .obj import list_obj


def _list_json(file: File, reading: Reading) -> Iterable[Entry]:
    return [*list_bedrock(file, reading)] or list_java(file, reading)


FORMATS: dict[str, Callable[[File, Reading], Iterable[Entry]]] = {
    ".json": _list_json,
    ".material": list_materials,
    ".bbmodel": list_bbmodel,
    ".fmmodel": list_bbmodel,
    ".obj": list_obj,
}
"""By file ending."""

__all__ = ["FORMATS", "Entry", "Kind", "Reading"]
