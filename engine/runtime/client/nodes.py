"""Clips and controllers as one entity plays them, with every short name resolved."""

import weakref
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...diagnostics import Source
from ...model.clip import Clip
from ...model.controller import Controller
from ...model.geometry import Geometry
from ...molang import Expression
from ...molang.expression import distinct_facts
from ...scene.pins import FORCED
from .binding import BoundClip

ANIM_TIME, STATE_TIME = "query.anim_time", "query.state_time"
ALL_FINISHED, ANY_FINISHED = "query.all_animations_finished", "query.any_animation_finished"

_STATE_QUERIES = frozenset((STATE_TIME, ALL_FINISHED, ANY_FINISHED))


class ClipNode:
    """A clip node is a clip under one of an entity's short names, prepared for playing."""

    def __init__(self, name: str, clip: Clip, title: str = "") -> None:
        self.name = name
        """The entity's short name for it, in lower case."""
        self.title = title or name
        """The same name as the author spells it."""
        self.clip = clip
        self._bound = weakref.WeakKeyDictionary[Geometry, BoundClip]()
        self.cue_times = [cue.time for cue in clip.live_cues]
        self.place = zlib.crc32(name.encode("utf-8", "replace")) << 24
        """Where its channels' random numbers start, so that skipping them changes no others."""
        facts = distinct_facts(clip.track_expressions)
        self.assigns = any(fact.writes for fact in facts)
        """Its channels write variables, so they cannot be skipped in a replay."""
        self.needs_pose = self.assigns and any(fact.uses_this for fact in facts)
        self.only_poses = not (self.cue_times or self.assigns or clip.blend_weight)
        """A replay has nothing to do for it but move its clock."""
        self.absolute_clock = clip.time_update is not None and ANIM_TIME not in clip.time_update.facts.queries
        """Its time is read from something that never wraps, such as the distance walked."""
        self.size = 1
        self.depth = 0

    def on(self, geometry: Geometry) -> BoundClip:
        if (bound := self._bound.get(geometry)) is None:
            bound = self._bound[geometry] = BoundClip(self.clip, geometry)
        return bound


class Slot(NamedTuple):
    """A slot is one use of a clip or a controller, with a clock of its own."""

    node: "ClipNode | ControllerNode"
    weight: Expression | None
    source: Source


@dataclass(frozen=True, eq=False)
class ControllerNode:
    """A controller node is a controller with the slots of each state resolved."""

    name: str
    title: str
    """The name as the author spells it."""
    controller: Controller
    slots: tuple[tuple[Slot, ...], ...]
    """For each state."""
    size: int
    """The most players that it can have running at once."""
    depth: int
    """The longest chain of controllers that starts with it."""

    @cached_property
    def forcing_pin(self) -> str:
        return FORCED + self.controller.id

    @cached_property
    def tests_clip_time(self) -> bool:
        exits = (it for state in self.controller.states for it in state.transitions)
        return any(ANIM_TIME in it.condition.facts.queries for it in exits)

    @cached_property
    def state_queries(self) -> frozenset[str]:
        """Those that it, or anything that it plays, reads. The others need not be worked out."""
        played = (slot.node for slots in self.slots for slot in slots)
        read = (it.clip.queries if isinstance(it, ClipNode) else it.state_queries for it in played)
        return frozenset().union(*(_STATE_QUERIES & it for it in (self.controller.queries, *read)))
