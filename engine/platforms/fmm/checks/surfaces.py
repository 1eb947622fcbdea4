"""Textures, and the faces that use them."""

from ....diagnostics import Code
from ....formats.bbmodel.document import Document, label
from ....formats.node import Node, as_number
from ....language import tr
from ....model.geometry import SIDES
from ..conversion import Size, is_embedded, stated_uv_size
from ..rig import Rig
from .bones import shown_cubes

NO_TEXTURES = Code("fmm-no-textures", "warning", "the model has no texture, so the Bedrock export skips it")
NOT_EMBEDDED = Code(
    "fmm-texture-not-embedded",
    "error",
    "the texture {name} is not embedded, and the server reads no image beside a model",
    "turn on 'Embed Textures' in Blockbench and save again",
)
SAME_FILE_NAME = Code(
    "fmm-texture-name", "warning", "two different textures are both written as {name}", "rename one of them"
)
UV_SIZE = Code(
    "fmm-uv-size",
    "warning",
    "{name} is mapped as {meant}, but the server maps it as one still image of {pixels}: {reason}",
)
PARTLY_TEXTURED = Code(
    "fmm-partly-textured",
    "warning",
    "{name} has no texture on {sides}, and a mix of faces with and without breaks the Java model",
    "give them a transparent part of the texture",
    cause=("file",),
)
UV_CLAMPED = Code(
    "fmm-uv-clamped",
    "note",
    "a face of {name} reaches outside its texture, and is clamped to it",
    cause=("file",),
)


def check_surfaces(written: Document, rig: Rig, converted: bool) -> None:
    is_refused_already = converted and not written.root["textures"].present
    if not written.textures and not is_refused_already:
        written.root["textures"].report(NO_TEXTURES)
    sources: dict[str, object] = {}
    meant = [stated_uv_size(it) or written.resolution for it in written.textures]
    for texture, read, size in zip(written.textures, rig.document.textures, meant, strict=True):
        name = label(read["name"])
        if not is_embedded(texture):
            texture.report(NOT_EMBEDDED, name=name)
        elif (pixels := stated_uv_size(read)) and pixels != size:
            _report_uv_size(texture, name, size, pixels)
        if sources.setdefault(name.lower(), texture["source"].value) != texture["source"].value:
            texture["name"].report(SAME_FILE_NAME, name=name)
    for cube in shown_cubes(written, rig) if written.textures else ():
        faces = {side: cube.node["faces"][side] for side in SIDES}
        places = {side: as_number(face["texture"].value) for side, face in faces.items()}
        if 0 < len(bare := [side for side, place in places.items() if place is None]) < len(SIDES):
            faces[bare[0]].report(PARTLY_TEXTURED, name=rig.path_of(cube), sides=", ".join(bare))
        for side, place in places.items():
            if place is not None and 0 <= place < len(meant) and _is_outside(faces[side], meant[int(place)]):
                faces[side]["uv"].report(UV_CLAMPED, name=rig.path_of(cube))
                break


def _report_uv_size(texture: Node, name: str, meant: Size, pixels: Size) -> None:
    reason = (
        tr("importing drops that size, so put the file in the models folder")
        if stated_uv_size(texture)
        else tr("it has no uv_width and uv_height, so save the project from a newer Blockbench")
    )
    shown = {key: f"{size[0]:g} x {size[1]:g}" for key, size in (("meant", meant), ("pixels", pixels))}
    texture.report(UV_SIZE, None, name=name, reason=reason, **shown)


def _is_outside(face: Node, size: Size) -> bool:
    uv = face["uv"].numbers(4) or ()
    return any(not -0.01 <= it <= limit + 0.01 for it, limit in zip(uv, size * 2, strict=False))
