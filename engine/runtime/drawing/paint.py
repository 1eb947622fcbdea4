"""The colours, light and UV motion of one pass."""

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ....resources import read_table
from ...model.material import Material
from ...model.render_controller import Channels, RenderController
from ...molang import Expression, Scope, Text, compile_expression
from ...molang.values import LARGEST

Colour = tuple[float, ...]
"""Red, green, blue and alpha, from 0 to 1."""

DYE, SECOND_DYE = "context.dye", "context.second_dye"
"""Inputs of our own: the game hands wool, collars, leather and fish their colours without any query."""
DYING_TIME, DEATH_ROLL = "context.dying_time", "context.death_roll"
"""Ours too: the game's code reddens a dying mob and tips it over, in the end by so many degrees."""
BODY_PITCH = "context.body_pitch"
"""Ours too: the degrees by which the game's code lays a gliding player down."""
HURT: Colour = (1.0, 0.0, 0.0, 0.25)
ON_FIRE: Colour = (0.8, 0.3, 0.0, 0.35)
WHITE: Colour = (1.0, 1.0, 1.0, 1.0)
CLEAR: Colour = (0.0, 0.0, 0.0, 0.0)

IS_HURT, _IS_BURNING = "query.hurt_time", "query.is_on_fire"


class Paint(NamedTuple):
    """Paint is the colours, the light and the UV motion of one draw."""

    color: Colour = WHITE
    """Tints colour-mask materials. Its alpha fades blended ones."""
    second_color: Colour = WHITE
    overlay: Colour = CLEAR
    uv_offset: tuple[float, ...] = (0.0, 0.0)
    uv_scale: tuple[float, ...] = (1.0, 1.0)
    """`uv = offset + uv * scale`, from 0 to 1, for materials with USE_UV_ANIM."""
    ignores_lighting: bool = False
    light_multiplier: float = 1.0
    own_light: float = 0.0
    """From 0 to 1. A darker scene counts as this bright."""


_UNPAINTED = Paint()
_PAINTING = IS_HURT, DYING_TIME, _IS_BURNING, DYE, SECOND_DYE


@functools.cache
def dyes() -> dict[str, Colour]:
    return {row["name"]: hex_colour(row["colour"]) or WHITE for row in read_table("dyes.tsv")}


def hex_colour(text: str) -> Colour | None:
    try:
        channels = bytes.fromhex(text.removeprefix("#"))
    except ValueError:
        return None
    return (*(channel / 255 for channel in channels), 1.0) if len(channels) == 3 else None


def expressions_for(materials: Iterable[Material]) -> Iterator[Expression]:
    """What `paint_of` reads besides the render controller, so that it is found among the inputs."""
    defines = {define for material in materials for define in material.defines}
    names = [IS_HURT, _IS_BURNING, DYING_TIME, DEATH_ROLL]
    if defines & {"USE_COLOR_MASK", "COLOR_SECOND_TEXTURE", "MULTI_COLOR_TINT"}:
        names.append(DYE)
    if defines & {"MULTIPLICATIVE_TINT", "MULTI_COLOR_TINT"}:
        names.append(SECOND_DYE)
    return map(compile_expression, names)


def paint_of(controller: RenderController, scope: Scope) -> Paint:
    values = scope.values
    if not (controller.paints or any(map(values.get, _PAINTING))):
        return _UNPAINTED
    if values.get(IS_HURT, 0.0) > 0 or values.get(DYING_TIME, 0.0) > 0:
        overlay = _evaluated(controller.hurt_color, HURT, scope)
    elif values.get(_IS_BURNING):
        overlay = _evaluated(controller.fire_color, ON_FIRE, scope)
    else:
        overlay = CLEAR
    if not overlay[3]:
        overlay = _evaluated(controller.overlay_color, CLEAR, scope)
    return Paint(
        color=_evaluated(controller.color, _dye(values.get(DYE)), scope),
        second_color=_dye(values.get(SECOND_DYE)),
        overlay=overlay,
        uv_offset=_evaluated(controller.uv_offset, (0.0, 0.0), scope),
        uv_scale=_evaluated(controller.uv_scale, (1.0, 1.0), scope),
        ignores_lighting=controller.ignores_lighting,
        light_multiplier=_finite(controller.light_multiplier, 1.0, scope),
    )


def _dye(value: float | None) -> Colour:
    """A dye's name, or `#rrggbb`."""
    return (dyes().get(value.text) or hex_colour(value.text) or WHITE) if isinstance(value, Text) else WHITE


def _evaluated(channels: Channels, own: tuple[float, ...], scope: Scope) -> tuple[float, ...]:
    if not channels:
        return own
    return (
        *(_finite(it, this, scope) for it, this in zip(channels, own, strict=False)),
        *own[len(channels) :],
    )


def _finite(expression: Expression | None, this: float, scope: Scope) -> float:
    if expression is None:
        return this
    scope.this = this
    value = float(expression.run(scope))
    return value if abs(value) < LARGEST else this
