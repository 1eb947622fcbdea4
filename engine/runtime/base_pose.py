"""The base pose: what an entity plays whenever it plays a certain clip, held still.

Many models lie folded up until such a clip puts them together, so a clip alone would not look like the mob.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..model.clip import Axis, Clip, Keys, Loop, Track
from ..molang import Expression, MolangError, compile_expression, tree
from .client.nodes import ClipNode, ControllerNode, Slot
from .client.program import Program, link
from .preview import preview_of

_MOVING = frozenset(
    f"query.{name}"
    for name in (
        "anim_time",
        "delta_time",
        "frame_alpha",
        "ground_speed",
        "is_moving",
        "life_time",
        "modified_distance_moved",
        "modified_move_speed",
        "position",
        "position_delta",
        "state_time",
        "time_of_day",
        "time_stamp",
        "walk_distance",
    )
)
"""These change as time passes or the entity walks."""

_Route = Sequence[tuple[Slot, Sequence[Slot]]]
"""The way down to an animation: each slot, and the list or the state that it is in."""


def with_base_pose(alone: Program) -> Program:
    """The program of a lone clip or controller, with the base pose under it."""
    if not alone.slots:
        return alone
    whole, stiller = link(alone.entity, alone.definitions), _Stiller(alone)
    route = _route_to(_identifier(alone.slots[0].node), whole.slots)
    played = {it.clip.id for it in alone.clips}
    base = {
        ClipNode(node.name, clip, node.title): way
        for node, way in _always_played(whole.slots, route)
        if node.clip.id not in played
        and not any(it.weight and (stiller.moves(it.weight) or _is_rival(it.weight, route)) for it in way)
        and (clip := stiller.held(node.clip))
    }
    slots = (Slot(node, _weight(way), way[-1].source) for node, way in base.items())
    return replace(alone, slots=(*slots, *alone.slots), clips=(*base, *alone.clips))


def _identifier(node: ClipNode | ControllerNode) -> str:
    return node.clip.id if isinstance(node, ClipNode) else node.controller.id


def _route_to(identifier: str, slots: Sequence[Slot]) -> _Route:
    """The shortest. It is empty for an animation that the entity never plays."""
    routes, seen = [[(it, slots)] for it in slots], set[object]()
    for route in routes:
        if _identifier(node := route[-1][0].node) == identifier:
            return route
        if isinstance(node, ControllerNode) and node not in seen:
            seen.add(node)
            routes += ([*route, (it, state)] for state in node.slots for it in state)
    return []


def _always_played(slots: Sequence[Slot], route: _Route) -> Iterator[tuple[ClipNode, tuple[Slot, ...]]]:
    """Each clip with the slots that lead to it.

    A controller on the route is in the route's state. Of any other, only what all its states play counts.
    """
    for slot in slots:
        if isinstance(node := slot.node, ClipNode):
            yield node, (slot,)
        elif route[1:] and slot is route[0][0]:
            yield from ((clip, (slot, *way)) for clip, way in _always_played(route[1][1], route[1:]))
        else:
            everywhere = set.intersection(*({it.node for it in state} for state in node.slots))
            shared = [it for it in node.slots[node.controller.initial] if it.node in everywhere]
            yield from ((clip, (slot, *way)) for clip, way in _always_played(shared, ()))


def _is_rival(condition: Expression, route: _Route) -> bool:
    """It tests what the lone clip's own conditions test, and is not a part of them."""
    own = [slot.weight for slot, _ in route if slot.weight]
    is_implied = _terms(condition) <= {term for it in own for term in _terms(it)}
    return not is_implied and any(_reads(it) & _reads(condition) for it in own)


def _terms(condition: Expression) -> set[str]:
    return set("".join(condition.text.lower().split()).split("&&"))


def _weight(way: Sequence[Slot]) -> Expression | None:
    weights = [it.weight for it in way if it.weight]
    if len(weights) < 2:
        return next(iter(weights), None)
    return compile_expression(" * ".join(f"({it.text})" for it in weights), weights[-1].shape.rules)


def _reads(expression: Expression) -> set[str]:
    facts = expression.facts
    return {*facts.all_reads, *facts.open_queries, *(it.name for it in facts.queries.values())}


class _Stiller:
    """This holds Molang still, by putting the value that it starts with in place of each moving name."""

    def __init__(self, program: Program) -> None:
        self._program, self._moving, count = program, set(_MOVING), 0
        while count != len(self._moving):
            count = len(self._moving)
            scripts = (it for it in program.entity.pre_animation if _reads(it) & self._moving)
            self._moving |= {name for it in scripts for name in it.facts.writes}

    def moves(self, expression: Expression) -> bool:
        return not expression.facts.pure or bool(_reads(expression) & self._moving)

    def held(self, clip: Clip) -> Clip | None:
        """Without its sounds and effects. A clip that ends, or whose keys move, is no part of a pose."""
        is_keyed = any(
            isinstance(keys := it.motion, Keys) and len({*keys.pre, *keys.post}) > 1 for it in clip.tracks
        )
        fades = clip.blend_weight and self.moves(clip.blend_weight)
        if is_keyed or fades or (clip.length and clip.loop is Loop.ONCE):
            return None
        tracks = tuple(filter(None, map(self._held_track, clip.tracks)))
        return replace(clip, tracks=tracks, cues=(), time_update=None) if tracks else None

    def _held_track(self, track: Track) -> Track | None:
        if not any(map(self.moves, track.expressions())):
            return track
        x, y, z = map(self._held_axis, track.motion) if isinstance(track.motion, tuple) else (None,) * 3
        return None if x is None or y is None or z is None else replace(track, motion=(x, y, z))

    def _held_axis(self, axis: Axis) -> Axis | None:
        if not (isinstance(axis, Expression) and self.moves(axis)):
            return axis
        pieces, done = [], 0
        for node in tree.walk(axis.root):
            if (
                isinstance(node, tree.Query | tree.Variable)
                and node.name in self._moving
                and node.start >= done
            ):
                value = 0.0 if isinstance(node, tree.Query) else self._first_values.get(node.name, np.nan)
                if not np.isfinite(value):
                    return None
                pieces += axis.text[done : node.start], f"({value:.6f})"
                done = node.end
        try:
            held = compile_expression("".join([*pieces, axis.text[done:]]), axis.shape.rules)
        except MolangError:  # The name was assigned to, or asked of another entity.
            return None
        return None if self.moves(held) else held

    @cached_property
    def _first_values(self) -> Mapping[str, float]:
        """An attachable's scripts cannot run without its holder."""
        program = self._program
        return {} if program.item_slot else preview_of(program, server=False).frame(0.0).own.flat_values()
