"""`sounds/sound_definitions.json`: the sounds lie under `sound_definitions` or, in old packs, at the top."""

from collections.abc import Callable

from ...diagnostics import Source
from ...model.sound import Range, Recording, SoundDefinition, Variant
from ..node import Node

SOUND_DEFINITIONS = "sounds/sound_definitions.json"

_UNCHANGED = (1.0, 1.0)


def list_sounds(document: Node) -> dict[str, Source]:
    """By name in lower case."""
    inner = document["sound_definitions"]
    table = inner if isinstance(inner.value, dict) else document
    members = table.members() if isinstance(table.value, dict) else ()
    return {name.lower(): node.source for name, node in members if name != "format_version"}


def name_of(sound: Source) -> str:
    return str(sound.path[-1])


def read_sound_definition(sound: Node, find: Callable[[str, Source], Recording]) -> SoundDefinition:
    """A volume or pitch beside `sounds` multiplies that of each variant."""
    volume, pitch, variants = _range(sound["volume"]), _range(sound["pitch"]), []
    for item in sound["sounds"].one_or_many() if sound.is_object() else ():
        name = item["name"] if isinstance(item.value, dict) else item
        if path := name.text():
            variants.append(
                Variant(
                    find(path, name.source),
                    _product(volume, _range(item["volume"])),
                    _product(pitch, _range(item["pitch"])),
                    max(item["weight"].number(1.0), 0.0),
                )
            )
    return SoundDefinition(name_of(sound.source), tuple(variants))


def _range(node: Node) -> Range:
    """A number, or two to draw between."""
    if isinstance(node.value, list):
        ends = node.numbers(2) or _UNCHANGED
        return min(ends), max(ends)
    return (number := node.number(1.0)), number


def _product(first: Range, second: Range) -> Range:
    return first[0] * second[0], first[1] * second[1]
