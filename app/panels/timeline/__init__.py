"""The transport controls, and a ruler to scrub."""

from .panel import Panel

__all__ = ["Panel"]
