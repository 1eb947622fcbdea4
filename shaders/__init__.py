"""GLSL sources, read as package data."""

import functools
from importlib import resources


@functools.cache
def shader_source(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text("utf-8")
