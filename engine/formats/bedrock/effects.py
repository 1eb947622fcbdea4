"""Particle effect files."""

from collections.abc import Iterator

from ..entry import Entry, Kind
from ..node import Node
from .effect_components import build_effect
from .entities import NO_IDENTIFIER


def list_effects(document: Node) -> Iterator[Entry]:
    effect = document["particle_effect"]
    written = effect["description"]["identifier"]
    if identifier := written.text():
        yield Entry(Kind.PARTICLE, identifier, written.source, lambda _: build_effect(identifier, effect))
    elif isinstance(effect.value, dict):
        written.report(NO_IDENTIFIER, key="particle_effect")
