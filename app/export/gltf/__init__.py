"""A subject as glTF 2.0: its bones, meshes and textures, with its motion baked. Slow to import."""

from .baking import Take, clip_takes
from .document import save_gltf

__all__ = ["Take", "clip_takes", "save_gltf"]
