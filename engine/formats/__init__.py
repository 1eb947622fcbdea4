"""Bytes -> model. A format lists what a file defines, and builds a definition only when it is asked for."""

from collections.abc import Callable, Iterable

from ..diagnostics import File
from .bbmodel import list_bbmodel
from .bedrock import list_bedrock
from .bedrock.materials import list_materials
from .entry import Entry, Kind, Reading
from .image import IMAGE_SUFFIXES, decode_image
from .java import list_java
from .node import Node
from .obj import list_obj
from .tolerant_json import limit_parsed_files

FORMATS = {
    ".json": (list_bedrock, list_java),
    ".material": (list_materials,),
    ".bbmodel": (list_bbmodel,),
    ".fmmodel": (list_bbmodel,),
    ".obj": (list_obj,),
}
"""By file ending: the functions that list what a file defines. The first to list anything counts."""


def list_file(
    file: File, reading: Reading, bedrock: Callable[[File, Reading], Iterable[Entry]] = list_bedrock
) -> list[Entry]:
    """`bedrock` lists the files of a Bedrock pack."""
    for lister in FORMATS[file.suffix]:
        if listed := list((bedrock if lister is list_bedrock else lister)(file, reading)):
            return listed
    return []
