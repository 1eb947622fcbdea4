"""The picture in the middle of the window, with its aids."""

from .widget import Viewport

__all__ = ["Viewport"]
