"""A control for each query and variable that the subject reads."""

from .panel import Panel

__all__ = ["Panel"]
