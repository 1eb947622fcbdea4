"""Comparing two projects by what they do, not by their text."""

from .differences import Difference, differences
from .measuring import Change

__all__ = ["Change", "Difference", "differences"]
