"""Bytes -> model. A format lists what a file defines, and builds a definition only when it is asked for."""

from collections.abc import Callable, Iterable

from ..diagnostics import File
from .bedrock import list_bedrock
from .bedrock.materials import list_materials
from .entry import Entry, Kind, Reading

FORMATS: dict[str, Callable[[File, Reading], Iterable[Entry]]] = {
    ".json": list_bedrock,
    ".material": list_materials,
}
"""By file ending."""

__all__ = ["FORMATS", "Entry", "Kind", "Reading"]
