"""Client entity and attachable files, which share one schema."""

from collections.abc import Iterator
from functools import partial

from ...diagnostics import Code
from ...model.entity import Entity, Reference, References
from ...molang import parse_version
from ...molang.names import full_name
from ..entry import Entry, Find, Kind
from ..node import Node
from .actions import read_plays, read_script

NO_IDENTIFIER = Code(
    "no-identifier",
    "error",
    "'{key}' needs a description with an identifier",
    "add one such as 'my_pack:my_mob'",
)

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
        geometries=read_references(description["geometry"]),
        textures=read_references(description["textures"]),
        materials=read_references(description["materials"]),
        animations=read_references(description["animations"]),
        particle_effects=read_references(description["particle_effects"]),
        sound_effects=read_references(description["sound_effects"]),
        initialize=read_script(scripts["initialize"]),
        pre_animation=read_script(scripts["pre_animation"]),
        animate=tuple(read_plays(scripts["animate"])),
        legacy_controllers=tuple(pair for item in legacy for pair in read_references(item).items()),
        scale=scripts["scale"].molang(),
        axis_scales=tuple(any_case.get(f"scale{axis}", scripts[f"scale{axis}"]).molang() for axis in "xyz"),
        render_controllers=tuple(
            (Reference(play.name, play.source), play.weight)
            for play in read_plays(description["render_controllers"])
        ),
        public_variables=frozenset(
            full_name(name.lower())
            for name, access in scripts["variables"].members()
            if access.value == "public"
        ),
        enables_attachables=description["enable_attachables"].flag(),
        hides_armor=description["hide_armor"].flag(),
        items={play.name.lower(): play.weight for play in read_plays(description["item"])},
        parent_setup=read_script(scripts["parent_setup"]),
    )


def read_references(node: Node) -> References:
    references = {}
    for name, written in node.members():
        target = (
            written["effect"] if isinstance(written.value, dict) and "effect" in written.value else written
        )
        if (text := target.text()) is not None:
            references[name.lower()] = Reference(text, target.source)
    return references
