"""The declared version, the outliner's shape, and the kinds of element."""

from ....diagnostics import Code
from ....formats.bbmodel.document import Document, label
from ....language import tr
from ..conversion import NOT_SHAPES, UNDATED, major_version, outliner_items

NO_VERSION = Code(
    "fmm-no-version",
    "warning",
    "meta.format_version is missing or unreadable, so the server assumes version 4",
)
NAMELESS_GROUP = Code(
    "fmm-nameless-group",
    "error",
    "the server finds no name for this group and cannot load the model: {reason}",
    "save it again from Blockbench",
    cause=("file", "reason"),
)
MIXED_OUTLINER = Code(
    "fmm-mixed-outliner",
    "warning",
    "the file declares version {version}, but this group is written as in version 4; it may load, "
    "but keys are given the signs of version 5",
    cause=("file",),
)
NOT_A_CUBE = Code(
    "fmm-not-a-cube",
    "error",
    "{name} is of the type '{type}', which the server fails to read as a cube",
    "rebuild it from cubes",
    cause=("file", "type"),
)
NO_TEXTURES_TO_IMPORT = Code(
    "fmm-import-needs-textures",
    "error",
    "the importer refuses a file with no 'textures' list",
    "add one, or put the file in the models folder",
)


def check_structure(written: Document, converted: bool) -> None:
    root, version = written.root, major_version(written)
    if version is None:
        root["meta"]["format_version"].report(NO_VERSION)
    if converted and not isinstance(root["textures"].value, list):
        root["textures"].report(NO_TEXTURES_TO_IMPORT)
    _check_outliner(written, version or UNDATED)
    for element in written.outliner.elements:
        if element.type not in ("cube", *NOT_SHAPES):
            element.node["type"].report(NOT_A_CUBE, name=element.name, type=element.type)


def _check_outliner(written: Document, version: int) -> None:
    """The server goes by the declared version, not by the shape that it finds."""
    groups = written.root["groups"]
    merged = {label(it["uuid"]) for it in groups.objects() if it["name"].present} if version >= 5 else set()
    for branch in outliner_items(written):
        if not isinstance(branch.value, dict) or label(branch["uuid"]) in merged:
            continue
        if not branch["name"].present:
            if version < 5:
                reason = tr("in version {version}, names are read from the outliner alone", version=version)
            else:
                reason = (
                    tr("no entry of 'groups' has its uuid") if groups.present else tr("'groups' is missing")
                )
            branch.report(NAMELESS_GROUP, reason=reason)
        elif version >= 5 and written.root.source.file.suffix != ".fmmodel":  # which is always merged
            branch["name"].report(MIXED_OUTLINER, version=version)
