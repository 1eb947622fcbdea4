"""How much of a run must be taken again before a trial shows in it.

A replay from the start takes longer the further a run has got. Until it is done, the run that is on
screen is carried on with the trial, from a little before the playhead.
"""

from collections.abc import Iterator
from dataclasses import fields

from ..diagnostics import Source
from ..model.action import Action
from ..model.controller import State
from ..molang import Expression
from ..scene.steps import STEPS_PER_SECOND
from .linking import Part
from .plan import Plan

_LOOK_BACK_STEPS, _SHORT_LOOK_BACK_STEPS = STEPS_PER_SECOND, STEPS_PER_SECOND // 6
"""In a second, most blends and attacks that are under way start again, with their new values."""
_HEAVY_SCENE = 60
"""A scene that can play more clips and controllers than this is slow to step, and looks back less far."""


def steps_to_take_again(old: Plan, new: Plan) -> int:
    """The least number before the playhead. The run is carried on from the snapshot before them."""
    if differs_only_in_poses(old, new):
        return 0
    players = sum(slot.node.size for part in _parts(new) for slot in part.program.slots)
    return _LOOK_BACK_STEPS if players <= _HEAVY_SCENE else _SHORT_LOOK_BACK_STEPS


def differs_only_in_poses(old: Plan, new: Plan) -> bool:
    """Whether nothing but clips and models has changed, and they read nothing that the old run lacks."""
    pairs = list(zip(_parts(old), _parts(new), strict=False))
    return bool(pairs) and all(_is_alike(_logic(was), _logic(now)) for was, now in pairs)


def _parts(plan: Plan) -> Iterator[Part]:
    return (part for actor in plan.outfits for part in plan.parts(actor))


def _who(part: Part) -> object:
    return part.key, part.program.entity.id, part.program.entity_facts.items


def _logic(part: Part) -> object:
    program = part.program
    controllers = tuple((it.controller.initial, it.controller.states) for it in program.controllers)
    scripts = program.entity.pre_animation, program.entity.initialize, program.entity.animate
    return _who(part), controllers, scripts, program.entity_facts.behaviour, part.inputs.by_name.keys()


def _is_alike(one: object, other: object) -> bool:
    """A platform or a Blockbench project makes its controllers and scripts anew with any of its clips."""
    if one == other or (isinstance(one, Source) and isinstance(other, Source)):
        return True
    if isinstance(one, Expression) and isinstance(other, Expression):
        return one.text == other.text
    if isinstance(one, State | Action) and type(one) is type(other):
        return all(_is_alike(getattr(one, it.name), getattr(other, it.name)) for it in fields(one))
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(_is_alike, one, other))
    return False
