"""An animation's keyframes as they are written: values are still text or numbers, with their own signs."""

from collections.abc import Iterator
from typing import NamedTuple

from ..node import Node
from .document import label


class Keyframe(NamedTuple):
    channel: str
    time: float
    interpolation: str
    points: list[Node]
    """At least one. Of a bone's key, the first is arrived at and the last is left from."""
    node: Node


class Animator(NamedTuple):
    uuid: str
    name: str
    keyframes: list[Keyframe]
    """In order of time."""
    node: Node

    @property
    def is_effects(self) -> bool:
        return self.uuid == "effects" or self.node["type"].value == "effect"


def read_animators(animation: Node) -> Iterator[Animator]:
    """Early versions call them `bones`, and give only the list of keyframes."""
    for uuid, node in animation["animators" if animation["animators"].present else "bones"].members():
        if isinstance(node.value, list) or node.is_object():
            listed = node if isinstance(node.value, list) else node["keyframes"]
            keyframes = sorted(map(_keyframe, listed.objects()), key=lambda keyframe: keyframe.time)
            yield Animator(uuid, label(node["name"], uuid), keyframes, node)


def _keyframe(node: Node) -> Keyframe:
    """Before version 3.7 a keyframe is its own single data point."""
    return Keyframe(
        channel=label(node["channel"], "rotation"),
        time=node["time"].number(),
        interpolation=label(node["interpolation"], "linear").lower(),
        points=list(node["data_points"].objects()) or [node],
        node=node,
    )
