"""What a model's names mean to FreeMinecraftModels, and how its playback differs from the editor's."""

from .page import Page

__all__ = ["Page"]
