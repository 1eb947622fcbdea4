"""New particles: where in the shape they start, and how they set off."""

from collections.abc import Callable

import numpy as np

from ...model.effect import Effect, Shape
from ...model.space import Floats
from ...molang.lanes import Lanes, Seeds
from .counters import count_births
from .motion import follow_formulas
from .spaces import Space
from .swarm import (
    DIRECTION,
    LIFETIME,
    POSITION,
    RANDOMS,
    SPIN,
    SPIN_RATE,
    VELOCITY,
    Swarm,
    lengths,
    normalised,
    rows_of,
    value_of,
)
from .variables import EmitterScope

FOR_EVER = 1e30

Box = Callable[[], tuple[float, float]]
"""Gives the entity's width and height."""

_UP = np.array([[0.0], [1.0], [0.0]])


def born(effect: Effect, scope: EmitterScope, seeds: Seeds, space: Space, box: Box | None) -> Swarm:
    """Fields are evaluated in the game's order, because one may set variables for the next."""
    swarm = Swarm.of(seeds)
    counted = count_births(effect, scope, len(seeds))
    swarm.own.update(counted.starts)
    rows, shape, lanes = swarm.rows, effect.shape, swarm.lanes(scope, -1)
    rows[RANDOMS] = [lanes.random(number) for number in range(4)]
    value_of(effect.particle_update, lanes)
    value_of(effect.particle_render, lanes)

    offset = rows_of(shape.offset, lanes) if shape.offset else np.zeros((3, len(seeds)))
    if shape.kind == "entity_aabb":
        width, height = box() if box else (0.0, 0.0)
        point = _in_box(shape, lanes) * [[width / 2], [height / 2], [width / 2]]
        offset[1] += height / 2
    else:
        point = _in_shape(shape, lanes)
    direction = _direction(shape, point, lanes)
    rows[POSITION] = space.positions(offset + point)
    rows[DIRECTION] = space.velocities(np.where(lengths(direction) > 0, direction, _UP))
    if effect.speed:
        speed = rows_of(effect.speed, lanes)
        rows[VELOCITY] = space.velocities(speed if len(speed) == 3 else direction * speed)
    rows[SPIN] = value_of(effect.spin, lanes)
    rows[SPIN_RATE] = value_of(effect.spin_rate, lanes)
    rows[LIFETIME] = value_of(effect.lifetime, lanes, FOR_EVER)
    follow_formulas(effect, rows, lanes, space)
    scope.variables.update(counted.after)
    return swarm


def _in_shape(shape: Shape, lanes: Lanes) -> Floats:
    """(3, n), from its centre."""
    if not shape.size:
        return np.zeros((3, len(lanes)))
    size = rows_of(shape.size, lanes)
    if shape.kind == "box":
        return _in_box(shape, lanes) * size
    depth = 1.0 if shape.surface_only else lanes.random(4)
    if shape.kind == "sphere":
        return _any_direction(lanes, 5) * size * depth
    normal = normalised(rows_of(shape.normal, lanes)) if shape.normal else _UP
    normal = np.where(lengths(normal) > 0, normal, _UP)
    aside = np.where(np.abs(normal[1]) < 0.9, _UP, [[1.0], [0.0], [0.0]])
    first = normalised(np.cross(normal, aside, axis=0))
    angle = lanes.random(5) * 2 * np.pi
    return (first * np.cos(angle) + np.cross(normal, first, axis=0) * np.sin(angle)) * size * np.sqrt(depth)


def _in_box(shape: Shape, lanes: Lanes) -> Floats:
    """From -1 to 1. Each face is as likely as any other."""
    point = np.array([lanes.random(number) for number in (4, 5, 6)]) * 2 - 1
    if shape.surface_only:
        face = (lanes.random(7) * 6).astype(np.intp)
        point[face // 2, np.arange(len(lanes))] = face % 2 * 2.0 - 1
    return point


def _any_direction(lanes: Lanes, place: int) -> Floats:
    height, angle = lanes.random(place) * 2 - 1, lanes.random(place + 1) * 2 * np.pi
    level = np.sqrt(1 - height * height)
    return np.array([level * np.cos(angle), height, level * np.sin(angle)])


def _direction(shape: Shape, point: Floats, lanes: Lanes) -> Floats:
    if isinstance(shape.direction, tuple):
        return normalised(rows_of(shape.direction, lanes))
    if shape.kind == "point":
        return _any_direction(lanes, 8)
    return normalised(-point if shape.direction == "inwards" else point)
