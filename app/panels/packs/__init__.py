"""The stack of packs, and where each part of the subject comes from."""

from .panel import Panel

__all__ = ["Panel"]
