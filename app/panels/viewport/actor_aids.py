"""The aids that relate actors to each other: seats, hit boxes and reach."""

from collections.abc import Iterator

import numpy as np

from ....engine.analysis.bones import box_edges
from ....engine.model import UNITS_PER_BLOCK, Floats, transformed
from ....engine.runtime import ActorFrame, Frame
from ....engine.scene import TARGET, SceneSpec
from ...render.strokes import Stroke
from ...render.style import Colour
from ...text import tr

_SEAT: Colour = (0.4, 0.9, 1.0, 1.0)
_HIT_BOX: Colour = (1.0, 1.0, 1.0, 0.8)
_REACH: Colour = (1.0, 0.75, 0.25, 1.0)
_HURT: Colour = (1.0, 0.25, 0.25, 1.0)
_USUAL_BOX = (0.6, 1.8)
"""What the server takes for an actor that has no box, when it decides whether that is in reach."""
_CORNERS = np.array([(-3, 0, 3), (-3, 0, -3), (0, 0, -5), (3, 0, -3), (3, 0, 3)])
_SEAT_OUTLINE = np.stack([_CORNERS, np.roll(_CORNERS, 1, axis=0)], axis=1)
"""It points ahead."""


def seats(frame: Frame) -> list[tuple[str, Floats]]:
    """The number and the outline of each seat of the addressed actor, and of any that is ridden."""
    found = []
    for name, actor in frame.actors.items():
        # A rider has free seats of its own, such as a player's shoulders.
        free = actor.server.seats() if actor.server and name == frame.addressed else ()
        unscaled = actor.body.placement._replace(scale=(1.0, 1.0, 1.0)).matrix
        for number, seat in enumerate(actor.seats or free, 1):
            outline = transformed(unscaled, _SEAT_OUTLINE + np.multiply(seat.position, UNITS_PER_BLOCK))
            found.append((tr("Seat {number}", number=number), outline))
    return found


def seat_strokes(frame: Frame) -> Iterator[Stroke]:
    return (Stroke(outline, _SEAT, 2.0) for _, outline in seats(frame))


def reach_strokes(frame: Frame) -> Iterator[Stroke]:
    """A hit box is red while its actor is hurt."""
    for actor in frame.actors.values():
        if actor.box is None:
            continue
        is_hurt = actor.values.get("query.hurt_time", 0.0) > 0
        yield Stroke(_box(actor), _HURT if is_hurt else _HIT_BOX, 1.2)
        if (reach := _reach_of(actor)) is not None:
            yield Stroke(_box(actor, reach), _REACH)


def reach_remark(frame: Frame, spec: SceneSpec) -> str:
    subject = frame.actors.get(spec.subject.name)
    target = next((frame.actors.get(it.name) for it in spec.actors if it.role == TARGET), None)
    if subject is None or (reach := _reach_of(subject)) is None:
        return tr("The subject has no melee attack now.")
    if target is None:
        return tr("Reach {reach:.2f} blocks. Add a target from the Scene menu.", reach=reach)
    return tr("Reach {reach:.2f} blocks, target {gap:.2f} away", reach=reach, gap=_gap(subject, target))


def _reach_of(actor: ActorFrame) -> float | None:
    return actor.server.reach if actor.server else None


def _gap(one: ActorFrame, other: ActorFrame) -> float:
    """Blocks between two hit boxes."""
    (low, high), (other_low, other_high) = (
        np.sort(_box(it).reshape(-1, 3), axis=0)[[0, -1]] for it in (one, other)
    )
    return (
        float(np.linalg.norm(np.maximum(np.maximum(low - other_high, other_low - high), 0))) / UNITS_PER_BLOCK
    )


def _box(actor: ActorFrame, margin: float = 0.0) -> Floats:
    width, height = actor.box or _USUAL_BOX
    return box_edges((width + 2 * margin, height, width + 2 * margin), actor.body.placement.position)
