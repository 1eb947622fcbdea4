"""What Java Edition and GeckoLib refuse in the files of an `assets` folder."""

import re
from typing import Any

from ..diagnostics import Code, File, Loss, Problems, Source
from ..formats.node import as_number
from ..formats.tolerant_json import load_json, member
from .documents import WRONG_FOLDER

CORNER_OUTSIDE = Code(
    "corner-out-of-range",
    "error",
    "Java Edition allows corners only from -16 to 32, not {value}",
    "make the model smaller, and scale it up in 'display'",
    cause=("file",),
    loses=Loss("file"),
)
UNUSUAL_ANGLE = Code(
    "element-angle",
    "warning",
    "an element can be turned by {angle} degrees only from Java Edition {version}",
    "for older versions use 0, 22.5 or 45, either way",
    cause=("file",),
)

_GECKOLIB_FOLDER = re.compile(r"/assets/[^/]+/(?:(geo|geckolib/models)|(?:geckolib/)?animations)/")


def check_java_file(file: File, problems: Problems) -> None:
    """For JSON in no Bedrock pack, which may be of any kind."""
    document, top = load_json(file, Problems(), keeps=False), Source(file)
    if match := _GECKOLIB_FOLDER.search(file.posix_path):
        # GeckoLib reads every file of a folder as that folder's kind, and crashes on any other.
        stray, home = ("animations", "animations/") if match[1] else ("minecraft:geometry", "geo/")
        if member(document, stray) is not None:
            problems.report(WRONG_FOLDER.losing(Loss("file")), top.child(stray), key=stray, folder=home)
    elements = member(document, "elements")
    if isinstance(elements, list) and not member(document, "loader") and not member(document, "outliner"):
        for index, element in enumerate(elements):
            if member(element, "faces") is not None:
                _check_element(element, top.child("elements", index), problems)


def _check_element(element: dict[str, Any], at: Source, problems: Problems) -> None:
    for key in ("from", "to"):
        corner = element[key] if isinstance(element.get(key), list) else ()
        if outside := next((it for it in corner if not -16 <= (as_number(it) or 0) <= 32), None):
            problems.report(CORNER_OUTSIDE, at.child(key), value=f"{as_number(outside):g}")
    angle = as_number(member(element.get("rotation"), "angle")) or 0.0
    if abs(angle) not in (0, 22.5, 45):
        version = "1.21.6" if abs(angle) < 45 else "1.21.11"
        problems.report(UNUSUAL_ANGLE, at.child("rotation", "angle"), angle=f"{angle:g}", version=version)
