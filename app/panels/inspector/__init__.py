"""The inspector: bones and what moves them, clips to mute, variables, and a console."""

from .panel import Panel

__all__ = ["Panel"]
