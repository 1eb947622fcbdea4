"""A client entity or an attachable: short names for its resources, and the scripts that play them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..diagnostics import Source
from ..molang import Expression
from .controller import Play


class Reference(NamedTuple):
    """A reference is an identifier or a texture's path, with the place where it is written."""

    target: str
    source: Source

    def spelling_of(self, short_name: str) -> str:
        """As the key of this reference is written, if that is the name."""
        key = str(self.source.path[-1]) if self.source.path else ""
        return key if key.lower() == short_name else short_name


References = Mapping[str, Reference]
"""By short name, in lower case."""


@dataclass(frozen=True, eq=False)
class Entity:
    """A client entity or an attachable gives short names to resources, and plays them by its scripts."""

    id: str
    source: Source
    geometries: References = field(default_factory=dict)
    textures: References = field(default_factory=dict)
    materials: References = field(default_factory=dict)
    animations: References = field(default_factory=dict)
    """Clips and controllers."""
    particle_effects: References = field(default_factory=dict)
    sound_effects: References = field(default_factory=dict)
    initialize: tuple[Expression, ...] = ()
    pre_animation: tuple[Expression, ...] = ()
    animate: tuple[Play, ...] = ()
    legacy_controllers: tuple[tuple[str, Reference], ...] = ()
    """These always run. Their names are apart from those in `animations`."""
    scale: Expression | None = None
    axis_scales: tuple[Expression | None, ...] = (None, None, None)
    render_controllers: tuple[tuple[Reference, Expression | None], ...] = ()
    """Each draws, in order, while its condition holds."""
    public_variables: frozenset[str] = frozenset()
    """Those that its attachables can read."""
    enables_attachables: bool = False
    hides_armor: bool = False
    hides_held_items: Expression | None = None
    held_item_scale: Expression | None = None
    items: Mapping[str, Expression | None] = field(default_factory=dict)
    """An attachable's `item`: what it stands for besides its own identifier, and when."""
    parent_setup: tuple[Expression, ...] = ()
    """An attachable's scripts that run among its holder's variables."""
    merged_parts: tuple[Source, ...] = ()
    """Where several packs define it: the place of each short name, list and script that is in force."""


def default_of(references: References) -> Reference | None:
    return references.get("default") or next(iter(references.values()), None)
