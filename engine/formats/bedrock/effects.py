"""Particle effect files."""

from collections.abc import Iterator

from ...model.effect import Effect
from ..entry import Entry, Kind
from ..node import Node


def list_effects(document: Node) -> Iterator[Entry]:
    written = document["particle_effect"]["description"]["identifier"]
    if identifier := written.text():
        yield Entry(Kind.PARTICLE, identifier, written.source, lambda _: Effect(identifier, written.source))
