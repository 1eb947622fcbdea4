"""Client entity and attachable files, which share one schema."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...diagnostics import Code
from ...model.entity import Entity, Reference, References
from ...molang import parse_version
from ...molang.names import full_name
from ..entry import Entry, Find, Kind
from ..node import Node
from .actions import read_plays, read_script
from .old_strings import SCRIPTS_KEEP_CASE, lowers_strings, with_lowercase_strings

NO_IDENTIFIER = Code(
    "no-identifier",
    "error",
    "'{key}' needs a description with an identifier",
    "add one such as 'my_pack:my_mob'",
)

_ROOT_KEYS = {"minecraft:client_entity": Kind.ENTITY, "minecraft:attachable": Kind.ATTACHABLE}


_MAPS = ("geometry", "textures", "materials", "animations", "particle_effects", "sound_effects")
_SCRIPTS = ("initialize", "pre_animation", "animate", "scale", "scalex", "scaley", "scalez", "parent_setup")
_SCRIPTS += ("hide_held_items",)
_VALUES = ("render_controllers", "animation_controllers", "enable_attachables", "hide_armor", "item")
_VALUES += ("held_item_scale",)


class Description(NamedTuple):
    """This is what one file says of an entity."""

    node: Node
    has_old_scripts: bool

    def values(self) -> dict[str, Node]:
        """All that it has of what a higher file replaces whole."""
        scripts = {key.lower(): it for key, it in self.node["scripts"].members()}
        found = {key: self.node[key] for key in _VALUES}
        found |= {
            key: scripts.get(key) if key[:-1] == "scale" else self.node["scripts"][key] for key in _SCRIPTS
        }
        present = {key: it for key, it in found.items() if it is not None and it.present}
        for key in present.keys() & {"initialize", "pre_animation"} if self.has_old_scripts else ():
            present[key] = with_lowercase_strings(present[key], SCRIPTS_KEEP_CASE)
        # Running both lists would double the motion, as they name the same controllers. So they count as one.
        if (legacy := present.pop("animation_controllers", None)) is not None:
            present.setdefault("animate", legacy)
        return present


def list_entities(document: Node) -> Iterator[Entry]:
    for key, kind in _ROOT_KEYS.items():
        if not document[key].is_object():
            continue
        description = document[key]["description"]
        if identifier := description["identifier"].text():
            version = parse_version(description["min_engine_version"].value) or (0, 0, 0)
            own = Description(description, lowers_strings(document, SCRIPTS_KEEP_CASE))
            build = partial(_build, identifier, own)
            yield Entry(
                kind,
                identifier,
                description["identifier"].source,
                build,
                False,
                version,
                raw=lambda own=own: own,
            )
        else:
            description.report(NO_IDENTIFIER, key=key)


def _build(identifier: str, description: Description, _: Find) -> Entity:
    return merged_entity(identifier, [description])


def merged_entity(identifier: str, files: Sequence[Description]) -> Entity:
    """From the highest pack down. Objects merge name by name, and a list replaces a lower one."""
    top = files[0].node
    maps: dict[str, dict[str, Reference]] = {key: {} for key in _MAPS}
    values: dict[str, Node] = {}
    access: dict[str, Node] = {}
    for file in files:
        values = file.values() | values
        access = {
            full_name(name.lower()): it for name, it in file.node["scripts"]["variables"].members()
        } | access
        for key, known in maps.items():
            known |= {name: it for name, it in read_references(file.node[key]).items() if name not in known}
    parts = [it.source for own in (*maps.values(), values) for it in own.values()] if files[1:] else []

    def value(key: str) -> Node:
        return values[key] if key in values else Node(None, top.source, top.reading)

    is_legacy = value("animate").source.path[-1] == "animation_controllers"
    legacy = value("animate").objects() if is_legacy else ()
    return Entity(
        id=identifier,
        source=top["identifier"].source,
        geometries=maps["geometry"],
        textures=maps["textures"],
        materials=maps["materials"],
        animations=maps["animations"],
        particle_effects=maps["particle_effects"],
        sound_effects=maps["sound_effects"],
        initialize=read_script(value("initialize")),
        pre_animation=read_script(value("pre_animation")),
        animate=() if is_legacy else tuple(read_plays(value("animate"))),
        legacy_controllers=tuple(pair for item in legacy for pair in read_references(item).items()),
        scale=value("scale").molang(),
        axis_scales=tuple(value(f"scale{axis}").molang() for axis in "xyz"),
        render_controllers=tuple(
            (Reference(play.name, play.source), play.weight)
            for play in read_plays(value("render_controllers"))
        ),
        public_variables=frozenset(name for name, it in access.items() if it.value == "public"),
        enables_attachables=value("enable_attachables").flag(),
        hides_armor=value("hide_armor").flag(),
        hides_held_items=value("hide_held_items").molang(),
        held_item_scale=value("held_item_scale").molang(),
        items={play.name.lower(): play.weight for play in read_plays(value("item"))},
        parent_setup=read_script(value("parent_setup")),
        merged_parts=tuple(parts),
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
