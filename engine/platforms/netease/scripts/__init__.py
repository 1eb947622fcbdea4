"""Finding the SDK calls in Python 2 scripts. Values are followed through syntax trees; nothing is run."""

from .reading import Findings, read_by_hand, read_scripts

__all__ = ["Findings", "read_by_hand", "read_scripts"]
