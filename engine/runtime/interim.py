"""Posing a run with the clips and models of another plan, so that a trial shows before it is replayed.

Clocks, states and variables are the old run's. The frame is exact unless the trial changes one of those.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace

from ..diagnostics import Source
from ..model.action import Action
from ..model.controller import State
from ..molang import Expression
from .client.layers import ClipLayer, Layer, NodeKey, node_key
from .client.nodes import ClipNode
from .events import Stepped
from .linking import Part
from .plan import Plan
from .world import World


def differs_only_in_poses(old: Plan, new: Plan) -> bool:
    """Whether nothing but clips and models has changed, and they read nothing that the old run lacks."""
    pairs = list(zip(_parts(old), _parts(new), strict=False))
    return bool(pairs) and all(_is_alike(_logic(was), _logic(now)) for was, now in pairs)


def reposed(world: World, stepped: Stepped, plan: Plan) -> tuple[World, Stepped]:
    """A copy to pose, and never to step."""
    world, layers = world.copy(), dict(stepped.layers)
    for actor in (it for it in world.actors.values() if it.lead in plan.outfits):
        own = actor.client.part
        parts = (part for linked in plan.outfits[actor.lead] for part in linked.parts)
        if part := next((it for it in parts if _who(it) == _who(own)), None):
            actor.client.part = part
            layers[actor.id] = _with_clips(layers[actor.id], {node_key(it): it for it in part.program.clips})
    return world, replace(stepped, layers=layers)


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


def _with_clips(layers: Iterable[Layer], nodes: Mapping[NodeKey, ClipNode]) -> list[Layer]:
    swapped: list[Layer] = []
    for layer in layers:
        if isinstance(layer, ClipLayer):
            node = nodes.get(node_key(layer.node), layer.node)
            swapped.append(layer if node.clip is layer.node.clip else layer._replace(node=node))
        else:
            branches = [it._replace(layers=_with_clips(it.layers, nodes)) for it in layer.branches]
            swapped.append(layer._replace(branches=branches))
    return swapped
