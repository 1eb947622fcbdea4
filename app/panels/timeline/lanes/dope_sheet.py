"""For a clip that plays alone, a lane for each bone and channel, with its keys where they fall in the run."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from PySide6.QtGui import QPainter

from .....engine.analysis.bones import BoneRef
from .....engine.analysis.history import AxisProbe, Excerpt
from .....engine.checks import loop_jump
from .....engine.model import Axis, Floats, Geometry, Interpolation, Keys, Track, Turns
from .....engine.molang import Expression
from .....engine.runtime.client import ClipNode
from ....text import tr
from ....theme import theme
from ..drawing import TRIANGLE, Area, PlottedCurve, draw_marks, draw_text, tinted
from .lane import Lane, LaneSource, number
from .plots import probe_curves, shown_geometry

_ICONS = ("rotate-3d-variant", "axis-arrow", "resize")


def lanes(source: LaneSource) -> Iterator[Lane]:
    if (clip := source.preview.clip) is not None:
        node = next(node for node in source.preview.program.clips if node.clip is clip)
        for place, track in enumerate(clip.tracks):
            lane = TrackLane(place, track, node, shown_geometry(source), source.excerpt)
            lane.subject = BoneRef(track.bone.lower(), source.preview.name)
            yield lane


class TrackLane(Lane):
    """This lane marks the keyframes of one channel of a bone."""

    def __init__(
        self, place: int, track: Track, node: ClipNode, geometry: Geometry, excerpt: Excerpt
    ) -> None:
        super().__init__(("track", place), f"{track.bone}.{track.channel.key}")
        self.icon = _ICONS[track.channel]
        self.colour = (theme.warning, theme.teal, theme.violet)[track.channel]
        self._motion, self._node, self._excerpt = track.motion, node, excerpt
        self._jump = loop_jump(node.clip, track)
        if self._jump:
            self.icon, self.colour, self.about = "alert-outline", theme.warning, self._about_jump()
        if (bone := geometry.find_bone(track.bone)) is None:
            self.icon, self.colour = "alert-outline", theme.warning
            self.about = tr("The model has no bone called {name}.", name=track.bone)
        else:
            self.probes = [AxisProbe(geometry, bone, track.channel, axis) for axis in range(3)]

    @cached_property
    def _passings(self) -> tuple[Floats, list[int]]:
        motion = self._motion
        return self._excerpt.passings(self._node, motion.times if isinstance(motion, Keys) else ())

    @cached_property
    def _seams(self) -> Floats:
        return self._excerpt.passings(self._node, (self._node.clip.length,) if self._jump else ())[0]

    def paint(self, painter: QPainter, area: Area) -> None:
        if isinstance(self._motion, Keys):
            draw_marks(painter, area.x(self._passings[0]), area.rect.center().y(), self.colour)
        else:
            band = area.rect.adjusted(max(float(area.x(0.0)) - area.rect.left(), 0.0), 2, 0, -2)
            painter.fillRect(band, tinted(self.colour, 28))
            draw_text(painter, band.adjusted(6, 0, -6, 0), self._formula(), theme.muted)
        draw_marks(painter, area.x(self._seams), area.rect.center().y(), theme.error, 8.0, TRIANGLE)

    def describe(self, time: float, slack: float) -> Sequence[str]:
        at_seam = [self._about_jump()] if (abs(self._seams - time) <= slack).any() else []
        return [*at_seam, *self._describe_motion(time, slack)]

    def _about_jump(self) -> str:
        return tr(
            "It jumps by {jump:.3g} when the clip loops. End on the value that it starts with.",
            jump=self._jump,
        )

    def _describe_motion(self, time: float, slack: float) -> Sequence[str]:
        if not isinstance(keys := self._motion, Keys):
            return [self._formula()]
        distance, key = min(
            zip(abs(self._passings[0] - time), self._passings[1], strict=True), default=(1e9, 0)
        )
        if distance > slack:
            return []
        values = [keys.pre[key], keys.post[key]] if keys.jumps[key] else [keys.post[key]]
        style = keys.interpolations[key]
        return [
            tr("{track} at {time:g} s", track=self.title, time=keys.times[key]),
            " → ".join(map(_spelt, values)),
            "" if style is Interpolation.LINEAR else style.name.lower().replace("_", ""),
        ]

    def stops(self) -> Sequence[float]:
        return self._passings[0].round(6).tolist()

    def curves(self) -> Sequence[PlottedCurve]:
        return [
            it._replace(marked=self.stops()) for it in probe_curves(self.probes, self._excerpt, theme.text)
        ]

    def _formula(self) -> str:
        motion = self._motion
        assert not isinstance(motion, Keys)
        return _spelt([value for _, value in motion.steps] if isinstance(motion, Turns) else motion)


def _spelt(values: Sequence[Axis]) -> str:
    return f"[{', '.join(it.text if isinstance(it, Expression) else number(it) for it in values)}]"
