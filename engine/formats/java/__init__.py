"""Java Edition's block and item models. Each element is a bone, under one root that the views move."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from ...diagnostics import Code, File, Problems, Source
from ...model.clip import Channel, Clip, ClipBone, Loop, Track
from ...model.geometry import Bone, Geometry
from ...model.space import ANGLE_SIGNS, ORIGIN, POINT_SIGNS, Vec3, euler_angles, rotation_z_first, rotations
from ..entry import Entry, Find, Kind, Reading
from ..locations import in_namespace
from ..node import Node
from ..obj import block_bones
from ..surfaces import SurfaceTable
from ..tolerant_json import load_json
from .elements import SHIFT, TextureVariables, flat_layers, read_element, stand_in_cube
from .lineage import Lineage, trace

MOST_ELEMENTS = 20_000

TOO_MANY_ELEMENTS = Code(
    "too-many-elements", "error", "there are more than {limit} elements; the rest is left out"
)
MISSING_OBJ = Code("missing-obj", "error", "there is no file for the model {id}, so a cube stands in for it")
UNKNOWN_LOADER = Code(
    "unknown-loader", "warning", "the loader {id} is not supported here, so a cube stands in for its shape"
)

_NOT_IN_MODELS = ("criteria", "outliner", "minecraft:geometry")


def list_java(file: File, reading: Reading) -> Iterator[Entry]:
    """Nothing for other JSON, nor for a parent that only holds textures and views."""
    if not _is_model(load_json(file, reading.problems, keeps=False), file):
        return
    model = Node.load(file, reading)
    # Its faults are told when it is built: most models that are listed are only near what was opened.
    lineage = trace(Node(model.value, model.source, reading._replace(problems=Problems())))
    if lineage.has_shape or lineage.is_broken or lineage.field("loader").present:
        views = tuple(_view_entry(model, name) for name in views_of(lineage))
        yield Entry(Kind.GEOMETRY, "", model.source, partial(_build, model), stored=views)


def _is_model(document: object, file: File) -> bool:
    """Advancements have a `parent` too, and many a file has `elements`."""
    if not isinstance(document, dict) or any(key in document for key in _NOT_IN_MODELS):
        return False
    elements = document.get("elements")
    if isinstance(elements, list) and any(isinstance(it, dict) and "faces" in it for it in elements):
        return True
    if "/models/" in file.posix_path or isinstance(document.get("textures"), dict):
        return any(key in document for key in ("parent", "elements", "loader"))
    parent = document.get("parent")
    return isinstance(parent, str) and parent.rpartition(":")[2].startswith(("block/", "item/"))


def _view_entry(model: Node, name: str) -> Entry:
    identifier, source = f"display.{name}", model["display"][name].source

    def build(_: Find) -> Clip:
        lineage = trace(model)
        return view_clip(identifier, name, views_of(lineage)[name], rest_turn(lineage), source)

    return Entry(Kind.CLIP, identifier, source, build)


def _build(model: Node, _: Find) -> Geometry:
    lineage, palette = trace(model), SurfaceTable(model.reading)
    root = Bone(ROOT, -1, model.source, (0.0, 8.0, 0.0), rest_turn(lineage))
    parts = (_composite_parts if lineage.is_composite else _parts)(lineage, palette)
    return Geometry("", model.source, _named_apart([root, *parts]), surfaces=palette.surfaces())


def _parts(lineage: Lineage, palette: SurfaceTable) -> list[Bone]:
    variables = TextureVariables(lineage, palette)
    if (parts := _shape(lineage, variables, palette)) is not None:
        return parts
    cube = stand_in_cube(variables, palette)
    return [Bone("stand_in", 0, lineage.models[0].source, (0.0, 8.0, 0.0), cubes=(cube,))]


def _shape(lineage: Lineage, variables: TextureVariables, palette: SurfaceTable) -> list[Bone] | None:
    """None where it cannot be had."""
    blended = "translucent" in str(lineage.field("render_type").value)
    if lineage.loads_obj:
        return _obj_parts(lineage, variables, palette)
    if (elements := lineage.field("elements")).present:
        if isinstance(elements.value, list) and len(elements.value) > MOST_ELEMENTS:
            elements.report(TOO_MANY_ELEMENTS, limit=f"{MOST_ELEMENTS:,}")
        return [
            Bone(node["name"].text() or "element", 0, node.source, cube.pivot, cubes=(cube,))
            for node in islice(elements.objects(), MOST_ELEMENTS)
            if (cube := read_element(node, variables, palette, blended))
        ]
    if lineage.is_flat:
        source, layers = lineage.models[0]["textures"].source, flat_layers(variables, palette, blended)
        return [Bone(name, 0, source.child(name), (0.0, 8.0, 0.0), meshes=(sheet,)) for name, sheet in layers]
    if (loader := lineage.field("loader")).present:
        loader.report(UNKNOWN_LOADER, id=loader.value)
    return None


def _composite_parts(lineage: Lineage, palette: SurfaceTable) -> list[Bone]:
    """The composite loader of Forge and NeoForge. Each child is a model, but not a composite one again."""
    visibility, children = lineage.merged("visibility"), lineage.field("children")
    bones: list[Bone] = []
    for name, child in children.members():
        if name in visibility and not visibility[name].flag(True):
            continue
        bones += (replace(part, name=f"{name}_{part.name}") for part in _parts(trace(child), palette))
        if len(bones) > MOST_ELEMENTS:
            children.report(TOO_MANY_ELEMENTS, limit=f"{MOST_ELEMENTS:,}")
            break
    return bones[:MOST_ELEMENTS]


def _obj_parts(lineage: Lineage, variables: TextureVariables, palette: SurfaceTable) -> list[Bone] | None:
    """The OBJ loader of Forge and NeoForge."""
    named = lineage.field("model")
    written, origin, neighbours = named.text() or "", named.source.file, named.reading.neighbours
    file = in_namespace(neighbours, origin, written, "", ".obj") or neighbours.find(origin, written)
    if file is None:
        named.report(MISSING_OBJ, id=written)
        return None
    flip_v = lineage.field("flip_v").flag() or lineage.field("flip-v").flag()
    return block_bones(file, named.reading, palette, variables.picture, SHIFT, flip_v)


def _named_apart(bones: list[Bone]) -> tuple[Bone, ...]:
    """A name that is taken gets the bone's number."""
    named: dict[str, Bone] = {}
    for number, bone in enumerate(bones):
        name = bone.name
        while name.lower() in named:
            name = f"{name}_{number}"
        named[name.lower()] = replace(bone, name=name)
    return tuple(named.values())


ROOT = "model"
HALF_TURN: Vec3 = (0.0, 180.0, 0.0)

_FARTHEST, _LARGEST = 80, 4
"""The game clamps translation and scale to these."""


def views_of(lineage: Lineage) -> dict[str, Node]:
    """A left hand with no transform takes the right hand's."""
    views: dict[str, Node] = {}
    for model in lineage.models:
        own = {name: view for name, view in model["display"].members() if view.is_object()}
        for name in list(own):
            own.setdefault(name.replace("righthand", "lefthand"), own[name])
        views = own | views
    return dict(sorted(views.items()))


def rest_turn(lineage: Lineage) -> Vec3:
    """A flat item reads the right way round from the south, so at rest it is turned to face the front."""
    return HALF_TURN if lineage.is_flat and not lineage.field("elements").present else ORIGIN


def view_clip(identifier: str, name: str, view: Node, rest: Vec3, source: Source) -> Clip:
    angles = np.array(view["rotation"].vector(ORIGIN))
    position = np.clip(view["translation"].vector(ORIGIN), -_FARTHEST, _FARTHEST)
    scale = np.clip(view["scale"].vector((1.0, 1.0, 1.0)), -_LARGEST, _LARGEST)
    if name.endswith("lefthand"):
        angles, position = angles * (1, -1, -1), position * (-1, 1, 1)
    turn = rotation_z_first(angles)
    if name == "gui":  # the inventory looks from the south, and our front view from the north
        about_face = rotations(HALF_TURN)[0]
        turn, position = about_face @ turn, about_face @ position
    values = {
        Channel.ROTATION: (euler_angles(turn, rest) - rest) * ANGLE_SIGNS,
        Channel.POSITION: position * POINT_SIGNS,
        Channel.SCALE: scale,
    }
    tracks = tuple(Track(ROOT, channel, tuple(it.tolist()), view.source) for channel, it in values.items())
    return Clip(identifier, source, 0.0, Loop.LOOP, (ClipBone(ROOT, view.source),), tracks)
