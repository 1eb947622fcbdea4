"""The state of the window, without its widgets. Panels show it and ask it to change, and never each other."""

from .stage import Choice
from .workspace import Workspace

__all__ = ["Choice", "Workspace"]
