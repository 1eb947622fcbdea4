"""An animation's keyframes as they are written: values are still text or numbers, with their own signs."""

from collections.abc import Iterator
from typing import NamedTuple

from ...diagnostics.source import name_in
from ...model.action import Action, Command, Particle, Sound
from ...molang import Expression, MolangError, compile_expression
from ..node import Node
from .document import label


class Keyframe(NamedTuple):
    """A keyframe is one key of a Blockbench animation, with its values as they are written."""

    channel: str
    time: float
    interpolation: str
    points: list[Node]
    """At least one. Of a bone's key, the first is arrived at and the last is left from."""
    node: Node


class BoneAnimator(NamedTuple):
    """An animator holds the keyframes that one animation has for one bone, or for its effects."""

    uuid: str
    name: str
    keyframes: list[Keyframe]
    """In order of time."""
    node: Node

    @property
    def is_effects(self) -> bool:
        return _is_effects(self.uuid, self.node)


def _is_effects(uuid: str, node: Node) -> bool:
    return uuid == "effects" or node["type"].value == "effect"


def read_animators(animation: Node, only_effects: bool = False) -> Iterator[BoneAnimator]:
    """Early versions call them `bones`, and give only the list of keyframes."""
    for uuid, node in animation["animators" if animation["animators"].present else "bones"].members():
        if only_effects and not _is_effects(uuid, node):
            continue
        if isinstance(node.value, list) or node.is_object():
            listed = node if isinstance(node.value, list) else node["keyframes"]
            keyframes = sorted(map(_keyframe, listed.objects()), key=lambda keyframe: keyframe.time)
            yield BoneAnimator(uuid, label(node["name"], uuid), keyframes, node)


def _keyframe(node: Node) -> Keyframe:
    """Before version 3.7 a keyframe is its own single data point."""
    return Keyframe(
        channel=label(node["channel"], "rotation"),
        time=node["time"].number(),
        interpolation=label(node["interpolation"], "linear").lower(),
        points=list(node["data_points"].objects()) or [node],
        node=node,
    )


def optional_molang(node: Node) -> Expression | None:
    """A field that was left empty is saved as blank text."""
    return None if isinstance(node.value, str) and not node.value.strip() else node.molang()


def read_script(node: Node) -> Iterator[Action]:
    """Plug-ins keep their own languages here, so a line that is not Molang is logged like a command."""
    text = (node.text() or "").strip()
    if text and (whole := _script(text, node)):
        yield whole
        return
    for line in filter(None, map(str.strip, text.splitlines())):
        yield _script(line, node) or Command(line, node.source)


def read_sound(node: Node) -> Iterator[Action]:
    if effect := _effect(node):
        yield Sound(effect, node.source, label(node["locator"]) or None, label(node["file"]) or None)


def read_particle(node: Node) -> Iterator[Action]:
    if effect := _effect(node):
        script = optional_molang(node["script"]) or optional_molang(node["pre_effect_script"])
        locator, file = (label(node[key]) or None for key in ("locator", "file"))
        yield Particle(effect, node.source, locator, script, node["bind_to_actor"].flag(True), file)


def _effect(node: Node) -> str:
    """With no name, that of its file."""
    return label(node["effect"]) or name_in(label(node["file"])).partition(".")[0]


def _script(text: str, node: Node) -> Expression | None:
    """None for text that is not Molang, and for a mere word or call, which could change nothing."""
    for spelling in (text, f"{text};"):
        try:
            script = compile_expression(spelling, node.reading.rules, node.source)
        except MolangError:
            continue
        return script if script.facts.writes else None
    return None
