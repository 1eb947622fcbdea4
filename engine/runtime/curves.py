"""Reading keys at a time: all of a clip's numeric tracks at once, or one track that holds Molang."""

import bisect
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..model.clip import Interpolation, Keys, Vector
from ..model.space import Floats

ON_KEY = 1 / 1200
"""A time this close to a key is on it, and gets the key's `pre` value."""
_PAST_LAST_KEY = 1e-9


def spline(p0: Any, p1: Any, p2: Any, p3: Any) -> tuple[Any, Any, Any]:
    """The coefficients of s, s^2 and s^3 in the uniform Catmull-Rom spline from `p1` to `p2`."""
    return (p2 - p0) / 2, (2 * p0 - 5 * p1 + 4 * p2 - p3) / 2, (3 * (p1 - p2) + p3 - p0) / 2


def keys_in_force(keys: Keys, time: float, loops: bool) -> tuple[tuple[Vector, ...], float]:
    """The values that matter at `time`, and the fraction of their segment that has passed.

    One value holds still, two are a line, and four are a spline between the middle two.
    """
    times, last = keys.times, len(keys.times) - 1
    if time > times[last] + _PAST_LAST_KEY:
        return (keys.post[last],), 0.0
    end = bisect.bisect_left(times, time - ON_KEY)
    if end == 0 or time >= times[end] - ON_KEY:
        return (keys.pre[end],), float(end > 0)
    start = end - 1
    fraction = (time - times[start]) / (times[end] - times[start])
    p1, p2 = keys.post[start], keys.pre[end]
    if Interpolation.CATMULL_ROM not in keys.interpolations[start : end + 1]:
        return (p1, p2), fraction
    wraps = loops and last >= 2
    before = start - 1 if start > 0 else last - 1 if wraps else start
    after = end + 1 if end < last else 1 if wraps else end
    p0 = p1 if keys.jumps[start] else keys.post[before]
    p3 = p2 if keys.jumps[end] else keys.pre[after]
    return (p0, p1, p2, p3), fraction


def interpolate(points: Sequence[float], fraction: float) -> float:
    """One axis of what `keys_in_force` gave."""
    if len(points) == 1:
        return points[0]
    if len(points) == 2:
        return points[0] + (points[1] - points[0]) * fraction
    first, second, third = spline(*points)
    return points[1] + fraction * (first + fraction * (second + fraction * third))


class CurveTable:
    """Numeric tracks as one table of cubics. Gives what `keys_in_force` and `interpolate` would.

    A track of n keys has n + 1 rows: one before its keys, and one that starts at each.
    """

    def __init__(self, tracks: Sequence[Keys], loops: bool) -> None:
        def joined(field: str, dtype: type) -> np.ndarray:
            items = itertools.chain.from_iterable(getattr(keys, field) for keys in tracks)
            if field in ("pre", "post"):
                return np.fromiter(itertools.chain.from_iterable(items), dtype).reshape(-1, 3)
            return np.fromiter(items, dtype)

        times, pre, post = joined("times", float), joined("pre", float), joined("post", float)
        jumps, smooth = joined("jumps", bool), joined("interpolations", int) == Interpolation.CATMULL_ROM
        counts = np.array([len(keys.times) for keys in tracks])
        track_of = np.repeat(np.arange(len(tracks)), counts)
        firsts = np.cumsum(counts) - counts
        key = np.arange(len(times))
        first, last = firsts[track_of], (firsts + counts - 1)[track_of]

        start = key[key < last]
        end, wraps = start + 1, loops & (counts >= 3)[track_of[start]]
        before = np.where(start > first[start], start - 1, np.where(wraps, last[start] - 1, start))
        after = np.where(end < last[start], end + 1, np.where(wraps, first[start] + 1, end))
        p1, p2 = post[start], pre[end]
        p0 = post[np.where(jumps[start], start, before)]
        p3 = pre[np.where(jumps[end], end, after)]
        line = (p2 - p1, np.zeros_like(p1), np.zeros_like(p1))
        curved = (smooth[start] | smooth[end])[:, None]

        rows = len(times) + len(tracks)
        row_of = key + track_of + 1
        self._cubics = np.zeros((rows, 4, 3))
        self._cubics[row_of[firsts] - 1, 0] = pre[firsts]
        self._cubics[row_of, 0] = post
        self._cubics[row_of[start], 1:] = np.where(curved, spline(p0, p1, p2, p3), line).transpose(1, 0, 2)
        self._spans = np.zeros((rows, 3))
        """When a row starts, one over its duration, and when it arrives on the next key."""
        duration = np.maximum(times[end] - times[start], ON_KEY)
        self._spans[row_of[start]] = np.stack([times[start], 1 / duration, times[end] - ON_KEY], axis=1)

        # Times are replaced by their ranks, so that one integer search finds every track's row exactly.
        leaves_at = np.minimum(times + ON_KEY, times[last] + _PAST_LAST_KEY)
        edges, ranks = np.unique(leaves_at, return_inverse=True)
        self._edges: list[float] = edges.tolist()
        self._track_numbers = np.arange(len(tracks))
        self._track_ranks = self._track_numbers * (len(edges) + 1)
        self._key_ranks = ranks + self._track_ranks[track_of]
        self._current: tuple[int, Floats, Floats] | None = None

    def sample(self, time: float) -> Floats:
        """(axis, track)"""
        rank = bisect.bisect_left(self._edges, time)
        current = self._current
        if current is None or current[0] != rank:
            rows = self._key_ranks.searchsorted(self._track_ranks + rank) + self._track_numbers
            cubics, spans = self._cubics.take(rows, 0).transpose(1, 2, 0), self._spans.take(rows, 0).T
            current = self._current = rank, cubics.copy(), spans.copy()
        _, (constant, first, second, third), (starts, rates, arrivals) = current
        fraction = np.where(time < arrivals, (time - starts) * rates, 1.0)
        return constant + fraction * (first + fraction * (second + fraction * third))
