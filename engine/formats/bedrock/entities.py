"""Client entity and attachable files, which share one schema."""

from collections.abc import Iterator
from functools import partial

from ...diagnostics import Code
from ...model.entity import Entity, Reference, References
from ...molang import parse_version
from ..entry import Entry, Find, Kind
from ..node import Node
from .actions import read_plays, read_script

NO_IDENTIFIER = Code("no-identifier", "error", "'{key}' needs a description with an identifier")

_ROOT_KEYS = {"minecraft:client_entity": Kind.ENTITY, "minecraft:attachable": Kind.ATTACHABLE}


def list_entities(document: Node) -> Iterator[Entry]:
    for key, kind in _ROOT_KEYS.items():
        if not document[key].is_object():
            continue
        description = document[key]["description"]
        if identifier := description["identifier"].text():
            version = parse_version(description["min_engine_version"].value) or (0, 0, 0)
            build = partial(_build, identifier, description)
            yield Entry(kind, identifier, description["identifier"].source, build, engine_version=version)
        else:
            description.report(NO_IDENTIFIER, key=key)


def _build(identifier: str, description: Node, _: Find) -> Entity:
    scripts = description["scripts"]
    any_case = {key.lower(): value for key, value in scripts.members()}
    # Some entities carry both lists for the same controllers. Running both would double the motion.
    legacy = [] if scripts["animate"].present else description["animation_controllers"].objects()
    return Entity(
        id=identifier,
        source=description["identifier"].source,
        geometries=_references(description["geometry"]),
        textures=_references(description["textures"]),
        materials=_references(description["materials"]),
        animations=_references(description["animations"]),
        particle_effects=_references(description["particle_effects"]),
        sound_effects=_references(description["sound_effects"]),
        initialize=read_script(scripts["initialize"]),
        pre_animation=read_script(scripts["pre_animation"]),
        animate=tuple(read_plays(scripts["animate"])),
        legacy_controllers=tuple(pair for item in legacy for pair in _references(item).items()),
        scale=scripts["scale"].molang(),
        axis_scales=tuple(any_case.get(f"scale{axis}", scripts[f"scale{axis}"]).molang() for axis in "xyz"),
    )


def _references(node: Node) -> References:
    references = {}
    for name, written in node.members():
        target = (
            written["effect"] if isinstance(written.value, dict) and "effect" in written.value else written
        )
        if (text := target.text()) is not None:
            references[name.lower()] = Reference(text, target.source)
    return references
