"""A particle effect."""

from dataclasses import dataclass

from ..diagnostics import Source


@dataclass(frozen=True, eq=False)
class Effect:
    id: str
    source: Source
