"""What an entry's YAML comes to in ChaEngine's client, and the hosts that it downloads from."""

from .page import Page

__all__ = ["Page"]
