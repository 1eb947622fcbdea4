"""The numbers and expressions in the files that an actor plays, as a tree that is read on demand."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ...diagnostics import Source
from ...formats.node import as_number
from ...formats.tolerant_json import member
from ...language import tr
from ...model.entity import Entity
from ...runtime.client.layers import NodeKey, node_key
from ...runtime.linking import SERVER, Part

_NAMES = frozenset(("name", "identifier", "uuid", "channel", "children"))
"""Other files refer to these, so they are no values to try."""
_BULKY = frozenset(("cubes", "keyframes", "poly_mesh"))
_MELEE = ("cooldown_time",)
_OFFERED = {
    "minecraft:behavior.delayed_attack": ("attack_duration", "hit_delay_pct"),
    "minecraft:behavior.melee_attack": _MELEE,
    "minecraft:behavior.melee_box_attack": _MELEE,
    "scripts": ("scale",),
    "seats": ("position",),
}
"""By the key of an object, or of its list: what is listed even where the file leaves it out."""


class WrittenValue(NamedTuple):
    """A written value is a number, an expression or a short list of numbers, or else what holds some."""

    label: str
    source: Source
    value: Any
    """None where the file leaves it out."""

    @property
    def is_holder(self) -> bool:
        value = self.value
        is_vector = isinstance(value, list) and len(value) <= 4 and all(type(it) is float for it in value)
        return isinstance(value, dict | list) and not is_vector

    def children(self) -> list["WrittenValue"]:
        value, source = self.value, self.source
        if isinstance(value, list):
            return [_item(source.child(at), it, len(value)) for at, it in enumerate(value)]
        keys = dict.fromkeys((*value, *_offered(source))) if isinstance(value, dict) else {}
        own = ((key, value.get(key)) for key in keys if key not in _NAMES)
        return [WrittenValue(_name(it) or key, source.child(key), it) for key, it in own]

    def leaves(self, above: tuple[str, ...] = ()) -> Iterator["ValueLeaf"]:
        """Keys and cubes may be thousands, and stay in their holder."""
        is_keyed = isinstance(self.value, dict) and as_number(next(iter(self.value), "")) is not None
        if not self.is_holder or self.label in _BULKY or (is_keyed and self.label != "timeline"):
            text = " ".join((*above, self.label, "" if self.is_holder else str(self.value)))
            yield ValueLeaf(above, self, text)
        else:
            for child in self.children():
                yield from child.leaves((*above, self.label))


class ValueLeaf(NamedTuple):
    """A value leaf is a written value with the labels that lead to it."""

    trail: tuple[str, ...]
    value: WrittenValue
    text: str
    """All of that, to search."""


class ValueGroup(NamedTuple):
    """A value group is one heading, such as an actor's clips, with the definitions under it."""

    title: str
    part: str
    """The key of the program that it belongs to."""
    definitions: list[tuple[WrittenValue, NodeKey | None]]


def value_groups(parts: Iterable[Part], read: Callable[[Source], Any]) -> Iterator[ValueGroup]:
    """`read` gives the JSON that is in force at a place."""

    def held(
        places: Iterable[tuple[str, Source, NodeKey | None]],
    ) -> list[tuple[WrittenValue, NodeKey | None]]:
        values = ((WrittenValue(label, at, read(at)), key) for label, at, key in places if at.path)
        return [(it, key) for it, key in values if it.value is not None]

    behaviours = set[object]()
    for part in parts:
        program, behaviour = part.program, part.program.entity_facts.behaviour
        bones = [] if part.key == SERVER else program.geometry.bones
        groups = [
            (tr("Scripts"), [] if part.key == SERVER else _scripts_of(program.entity)),
            (
                tr("Controllers"),
                [(it.title, it.controller.source, node_key(it)) for it in program.controllers],
            ),
            (tr("Clips"), [(it.title, it.clip.source, node_key(it)) for it in program.clips]),
            (tr("Bones"), [(it.name, it.source, None) for it in bones]),
        ]
        if behaviour and behaviour not in behaviours:
            behaviours.add(behaviour)
            entity = Source(behaviour.source.file, behaviour.source.path[:1])
            keys = "components", "component_groups", "events"
            groups.append((tr("Behaviour"), [(key, entity.child(key), None) for key in keys]))
        owner = tr("server") if part.key == SERVER else part.key and program.entity.id
        for title, places in groups:
            if definitions := held(places):
                yield ValueGroup(f"{title} · {owner}" if owner else title, part.key, definitions)


def _scripts_of(entity: Entity) -> list[tuple[str, Source, None]]:
    """An entity that merges with a lower pack's has scripts in each file."""
    sources = (entity.source, *(it for it in entity.merged_parts if "scripts" in it.path))
    descriptions = dict.fromkeys(Source(it.file, it.path[:2]) for it in sources if len(it.path) > 2)
    return [(it.file.name, it.child("scripts"), None) for it in descriptions]


def _item(source: Source, value: Any, count: int) -> WrittenValue:
    """A transition or a weight is an object with one key, which then names its expression."""
    if isinstance(value, dict) and len(value) == 1:
        ((key, inner),) = value.items()
        if key not in _NAMES:
            return WrittenValue(key, source.child(key), inner)
    at, time = int(source.path[-1]), as_number(member(value, "time"))
    is_axis = count == 3 and source.path[-2] in ("rotation", "position", "scale", "pre", "post")
    if time is not None and isinstance(channel := member(value, "channel"), str):
        return WrittenValue(f"{channel} {time:g} s", source, value)
    return WrittenValue(_name(value) or ("xyz"[at] if is_axis else str(at + 1)), source, value)


def _name(value: Any) -> str:
    return name if isinstance(name := member(value, "name"), str) else ""


def _offered(source: Source) -> tuple[str, ...]:
    path = source.path
    if path[-2:-1] == ("states",) and isinstance(path[-1], str):
        return ("blend_transition",)
    return _OFFERED.get(next((it for it in reversed(path) if isinstance(it, str)), ""), ())
