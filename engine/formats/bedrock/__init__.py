"""The JSON files of a Bedrock pack, told apart by their content."""

from collections.abc import Iterator

from ...diagnostics import File
from ..entry import Entry, Reading
from ..fields import kind_of, whole_file
from ..geckolib import in_its_dialect
from ..node import Node
from .behaviours import list_behaviours
from .blocks import list_blocks
from .clips import list_clips
from .controllers import list_controllers
from .effects import list_effects
from .entities import list_entities
from .geometries import list_geometries
from .items import list_items
from .render_controllers import list_render_controllers

_LISTERS = {
    list_entities: ("minecraft:client_entity", "minecraft:attachable"),
    list_geometries: ("minecraft:geometry", "geometry"),
    list_clips: ("animations",),
    list_controllers: ("animation_controllers",),
    list_render_controllers: ("render_controllers",),
    list_effects: ("particle_effect",),
    list_behaviours: ("minecraft:entity",),
    list_items: ("minecraft:item",),
    list_blocks: ("minecraft:block",),
}
"""Each with the top-level keys that it reads, up to any dot."""


def list_bedrock(file: File, reading: Reading) -> Iterator[Entry]:
    """Nothing for JSON of any other kind, which packs are full of."""
    document = Node.load(file, reading, keeps=False)
    if isinstance(document.value, dict) and any(map(kind_of, document.value)):
        root = in_its_dialect(document).described_by(whole_file())
        keys = {key.partition(".")[0] for key in document.value}
        for lister, read in _LISTERS.items():
            yield from () if keys.isdisjoint(read) else lister(root)
