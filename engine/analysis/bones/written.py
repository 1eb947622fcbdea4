"""A track's keys and a bone's pivot as their files have them, and how to write other values there.

The files are read, and not the model, because a platform may play a resampled copy of a clip.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ...diagnostics import Source
from ...formats.node import as_number
from ...formats.tolerant_json import member, value_at
from ...model.clip import Channel, Track, Turns
from ...model.geometry import Bone

WrittenAxis = float | str
"""A number with the file's sign, or Molang."""

_HOLDERS = ("vector", "value")


class WrittenVector(NamedTuple):
    """A written vector is the three values of a key, of a channel without keys, or of a pivot."""

    source: Source
    axes: tuple[WrittenAxis, WrittenAxis, WrittenAxis]
    time: float | None = None
    side: str = ""
    """`pre` or `post`, of a key at which the value jumps."""
    twins: tuple[Source, ...] = ()
    """Where the same key has the same values again, which must change with it."""

    def changes_of_axis(
        self, axis: int, value: WrittenAxis, read: Callable[[Source], Any]
    ) -> list[tuple[Source, Any]]:
        """`read` gives the JSON in force, in which a later trial may have changed the other axes."""
        now = self._replace(axes=_axes(read(self.source), self.axes) or self.axes)
        return now.changes([*now.axes[:axis], value, *now.axes[axis + 1 :]], read)

    def changes(
        self, axes: Sequence[WrittenAxis], read: Callable[[Source], Any] = value_at
    ) -> list[tuple[Source, Any]]:
        """The JSON that gives it other values, in the spelling that it has."""
        old = read(self.source)
        if isinstance(old, dict):  # Blockbench writes a number as text or as it is, by its version.
            changed = ((name, it) for name, it, was in zip("xyz", axes, self.axes, strict=True) if it != was)
            new = old | {name: _text(it) if isinstance(old.get(name), str) else it for name, it in changed}
        else:
            new = axes[0] if isinstance(old, float | str) and len(set(axes)) == 1 else list(axes)
        if not self.twins:
            return [(self.source, new)]
        # Both sides change as one, so that there is one thing to paste.
        shared = next(at for at, it in enumerate(self.source.path) if it != self.twins[0].path[at])
        whole = read(key := Source(self.source.file, self.source.path[:shared]))
        for place in (self.source, *self.twins):
            whole = _with_inner(whole, place.path[shared:], new)
        return [(key, whole)]


def written_keys(track: Track) -> list[WrittenVector]:
    """In order of time. There are none for a list of turns, or for a track that no file holds."""
    value, identity = value_at(track.source), track.channel.identity[0]
    if value is None or isinstance(track.motion, Turns):
        return []
    if track.source.file.suffix != ".json":
        keys = _blockbench_keys(track.source, track.channel)
    elif isinstance(value, dict) and value.keys().isdisjoint(("pre", "post", *_HOLDERS)):
        times = ((name, as_number(name)) for name in value)
        keys = ((time, _sides(track.source.child(name))) for name, time in times if time is not None)
    else:
        keys = [(None, _sides(track.source))]
    found = (it for time, sides in keys for it in _vectors(time, sides, identity))
    return sorted(found, key=lambda it: it.time or 0.0)


def keys_around(track: Track, time: float) -> list[WrittenVector]:
    """Those that the value at a time of its clip lies between, or the one that holds there."""
    keys = written_keys(track)
    later = next((at for at, it in enumerate(keys) if (it.time or 0.0) > time + 1e-6), len(keys))
    is_on_a_key = later > 0 and abs((keys[later - 1].time or 0.0) - time) <= 1e-6
    return keys[max(later - 1, 0) : later + (not is_on_a_key)]


def written_pivot(bone: Bone) -> WrittenVector | None:
    """None for a bone that no file holds."""
    return _of_bone(bone, "pivot" if bone.source.file.suffix == ".json" else "origin")


def written_rest_rotation(bone: Bone) -> WrittenVector | None:
    return _of_bone(bone, "rotation")


def _of_bone(bone: Bone, field: str) -> WrittenVector | None:
    if not isinstance(member(value_at(bone.source), "name"), str) or not bone.source.path:
        return None
    return next(_vectors(None, [bone.source.child(field)], 0.0), None)


def _blockbench_keys(first: Source, channel: Channel) -> Iterator[tuple[float | None, list[Source]]]:
    if (value_at(first.child("channel")) or "rotation") != channel.key:
        return  # Inverse kinematics turn bones by another's position.
    listed = Source(first.file, first.path[:-1])
    for index, key in enumerate(keys if isinstance(keys := value_at(listed), list) else ()):
        if isinstance(key, dict) and key.get("channel", "rotation") == channel.key:
            points = key.get("data_points")
            ends = sorted({0, len(points) - 1}) if isinstance(points, list) and points else ()
            sides = [listed.child(index, "data_points", end) for end in ends] or [listed.child(index)]
            yield as_number(key.get("time")) or 0.0, sides


def _sides(key: Source) -> list[Source]:
    """Where a Bedrock key has the value that it arrives at, and the one that it leaves from."""
    if not isinstance(value := value_at(key), dict):
        return [key]
    names = [it for it in ("pre", "post") if it in value] or [it for it in _HOLDERS if it in value][:1]
    return [side for name in names for side in _sides(key.child(name))]


def _vectors(time: float | None, sides: list[Source], absent: float) -> Iterator[WrittenVector]:
    values = [_axes(value_at(it), (absent,) * 3) for it in sides]
    if len(set(values)) == 1 and values[0]:
        yield WrittenVector(sides[0], values[0], time, twins=tuple(sides[1:]))
        return
    for source, axes, side in zip(sides, values, ("pre", "post"), strict=False):
        if axes:
            yield WrittenVector(source, axes, time, side)


def _axes(value: Any, absent: Sequence[WrittenAxis]) -> tuple[WrittenAxis, WrittenAxis, WrittenAxis] | None:
    items = [value.get(it) for it in "xyz"] if isinstance(value, dict) else value
    items = items if isinstance(items, list) else [items]
    if len(items) not in (1, 3) or any(isinstance(it, list | dict) for it in items):
        return None
    x, y, z = map(_axis, items * 3, absent)
    return x, y, z


def _axis(value: Any, absent: WrittenAxis) -> WrittenAxis:
    if (number := as_number(value)) is not None:
        return number
    return (value.strip() or 0.0) if isinstance(value, str) else absent if value is None else float(value)


def _with_inner(holder: Any, path: Sequence[Any], new: Any) -> Any:
    """A copy, since parsed JSON is shared."""
    changed = holder.copy()
    changed[path[0]] = _with_inner(holder[path[0]], path[1:], new) if path[1:] else new
    return changed


def _text(axis: WrittenAxis) -> str:
    return axis if isinstance(axis, str) else f"{axis:.10g}"
