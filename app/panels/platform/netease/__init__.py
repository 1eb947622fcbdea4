"""NetEase's page: the scripts' calls, and the player's model against the specification."""

from .page import Page

__all__ = ["Page"]
