"""A run over time: lanes, plots, and the frames around the playhead."""

from ...runtime.particles.survey import EmitterSpan, EmitterSpans
from .history import (
    REACH,
    SETTLING,
    AxisProbe,
    Column,
    Excerpt,
    History,
    NearbyFrames,
    Probe,
    StateSpan,
    channel_names,
    probes_for,
)
