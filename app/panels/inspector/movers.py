"""A bone's breakdown as lines: for each channel its value, and under that the rows that add up to it."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from ....engine.analysis.bones import (
    BoneRef,
    Cause,
    Contribution,
    PoseContributions,
    WrittenVector,
    find_bone,
    keys_around,
    tracks_on,
    written_pivot,
    written_rest_rotation,
)
from ....engine.analysis.explain import Term, broken_part, number, readings, terms_in_force
from ....engine.diagnostics import Source
from ....engine.model import Channel, Keys, Track, Turns
from ....engine.molang import Expression
from ....engine.project import Change
from ....engine.runtime import Frame, Preview, lead_of
from ....engine.runtime.client import ClipLayer, node_key
from ...text import tr
from ...theme import theme
from ...workspace import Workspace
from .editing import EditableValue, text_of, trial_field
from .table import TableRow


def mover_lines(workspace: Workspace, frame: Frame, preview: Preview, ref: BoneRef) -> list[TableRow]:
    if (found := find_bone(frame, ref)) is None:
        return []
    posed, bone = found
    geometry = posed.geometry
    breakdown = PoseContributions(geometry, frame.actors[ref.actor].layers).breakdown(bone)
    titles = tr("Rotation"), tr("Position"), tr("Scale")
    lines = []
    for channel, title in zip(Channel, titles, strict=True):
        rows = []
        for order, row in enumerate(breakdown.rows):
            key = channel, order, row.cause, node_key(row.layer.node)
            if row.cause is not Cause.CLIP or not isinstance(row.layer, ClipLayer):
                rows += [_correction(key, row, channel)] if row.adds[channel].any() else []
            elif track := tracks_on(row.layer.node.clip, geometry, bone).get(channel):
                rows.append(_clip(workspace, key, row, row.layer, track))
        rest = TableRow(
            (channel, "rest"),
            (tr("rest"), "", *_numbers(breakdown.rest[channel])),
            lambda: breakdown.source,
            notes=lambda: [tr("From the geometry: what `this` is before any clip.")],
        )
        offset = ", ".join(_numbers(posed.pose.offsets()[channel, :, bone]))
        lines.append(
            TableRow(
                channel,
                (title, "", *_numbers(posed.pose.values[channel, :, bone])),
                lambda: breakdown.source,
                plot="" if ref.actor != preview.name else f"{geometry.bones[bone].name}.{channel.key}",
                notes=lambda offset=offset: [tr("As one clip would write it: [{offset}]", offset=offset)],
                is_bold=True,
                children=[rest, *rows] if rows else (),
            )
        )

    written = (("pivot", written_pivot), ("rotation", written_rest_rotation))
    vectors = ((name, read(geometry.bones[bone])) for name, read in written)
    if modelled := [_vector(workspace, ("model", name), name, it, False) for name, it in vectors if it]:
        lines.append(
            TableRow(
                "model", (tr("In the model"),), lambda: breakdown.source, is_bold=True, children=modelled
            )
        )

    playing, lead = {node_key(row.layer.node) for row in breakdown.rows}, lead_of(ref.actor)
    own = preview.plan.parts(lead) if lead in preview.plan.outfits else []
    waiting = [
        TableRow(
            node_key(node),
            (node.title,),
            lambda tracks=tracks: next(iter(tracks.values())).source,
            colour=theme.muted,
        )
        for node in next((it.program.clips for it in own if it.id_in(lead) == ref.actor), ())
        if node_key(node) not in playing and (tracks := tracks_on(node.clip, geometry, bone))
    ]
    if waiting:
        lines.append(TableRow("waiting", (tr("Not playing now"),), colour=theme.muted, children=waiting))
    return lines


def weight_text(weight: float, share: float) -> str:
    return number(weight, 2) + ("" if share == 1 else f"×{share:.0%}")  # noqa: RUF001


def _clip(
    workspace: Workspace, key: tuple[object, ...], row: Contribution, layer: ClipLayer, track: Track
) -> TableRow:
    channel = track.channel
    broke = row.broke[channel]
    adds = (
        left if bad else it
        for it, left, bad in zip(row.adds[channel], row.result[channel], broke, strict=True)
    )

    def notes() -> Iterator[str]:
        yield tr("{id} at {time} s", id=layer.node.clip.id, time=number(layer.time, 3))
        yield " → ".join(f"{node.title}: {node.controller.states[state].name}" for node, state in row.route)
        yield tr(
            "Weight {weight}, cross-fade share {share:.0%}", weight=number(layer.weight), share=row.share
        )
        yield f"this = [{', '.join(_numbers(row.this[channel]))}]"
        if not layer.muted and not isinstance(track.motion, Turns):
            yield tr("Before its weight: [{values}]", values=", ".join(_numbers(row.gives[channel])))

    terms = terms_in_force(track, layer.time)
    details = list(_written(workspace, key, track, terms, layer))
    if broke.any():
        this = float(row.this[channel][broke][0])
        parts = (broken_part(it, layer.scope, this) for term in terms for it in term.expressions)
        part = next(filter(None, parts), None) if math.isfinite(layer.weight) else tr("its weight")
        text = tr("not a number: {part}", part=part) if part else tr("not a number")
        details.insert(0, TableRow((*key, "broke"), (text,), lambda: track.source, colour=theme.error))
    elif not all(map(math.isfinite, row.this[channel])):
        text = tr("lost where an earlier clip left no number")
        details.insert(0, TableRow((*key, "lost"), (text,), lambda: track.source, colour=theme.warning))
    elif channel is Channel.SCALE and not layer.muted and row.this[channel].all():
        factors = ", ".join(_numbers(row.result[channel] / row.this[channel]))
        text = tr("multiplies by [{factors}]", factors=factors)
        details.insert(0, TableRow((*key, "factor"), (text,), lambda: track.source, colour=theme.muted))
    return TableRow(
        key,
        (
            layer.node.title,
            tr("muted") if layer.muted else weight_text(layer.weight, row.share),
            *_numbers(adds),
        ),
        lambda: track.source,
        notes=notes,
        colour=theme.error if broke.any() else theme.warning if layer.muted else theme.text,
        node=node_key(layer.node),
        children=details,
    )


def _written(
    workspace: Workspace, key: tuple[object, ...], track: Track, terms: list[Term], layer: ClipLayer
) -> Iterator[TableRow]:
    """The keys in force as the file has them, each followed by its axes that are Molang."""
    vectors, motion = keys_around(track, layer.time), track.motion
    expressions = {it.text.strip(): it for term in terms for it in term.expressions}
    for place, term in enumerate(() if vectors else terms):
        source = term.place()
        own = (
            trial_field(workspace, source, workspace.trials.value(source))
            if isinstance(motion, Turns)
            else None
        )
        text = f"{term.label}{': ' if term.label else ''}{term.text}"
        yield _expression((*key, place), text, source, term.expressions, layer, own)
    for place, vector in enumerate(vectors):
        label = tr("value") if vector.time is None else f"{number(vector.time)} s {vector.side}".strip()
        yield _vector(workspace, (*key, place), label, vector, True)
        for axis, text in ((at, it) for at, it in enumerate(vector.axes) if isinstance(it, str)):
            found, own = (
                [it for it in [expressions.get(text)] if it],
                _axis_field(workspace, vector, axis, True),
            )
            yield _expression((*key, place, axis), f"{'xyz'[axis]}: {text}", vector.source, found, layer, own)
    if vectors and isinstance(motion, Keys) and terms[1:] and motion.arrivals:
        at = motion.times.index(terms[1].key_time or 0.0)
        if motion.arrivals[at] != motion.pre[at]:
            text = tr("heads for {values}, since that key has no 'pre'", values=terms[1].text)
            yield TableRow((*key, "arrival"), (text,), terms[1].place, colour=theme.warning)


def _vector(
    workspace: Workspace, key: tuple[object, ...], label: str, vector: WrittenVector, takes_molang: bool
) -> TableRow:
    return TableRow(
        key,
        (label, "", *("ƒ" if isinstance(it, str) else number(it) for it in vector.axes)),
        lambda: vector.source,
        notes=lambda: [text_of(list(vector.axes))],
        colour=theme.muted,
        fields={2 + axis: _axis_field(workspace, vector, axis, takes_molang) for axis in range(3)},
        tried=vector.source,
    )


def _axis_field(
    workspace: Workspace, vector: WrittenVector, axis: int, takes_molang: bool
) -> EditableValue | None:
    def changes(value: Any) -> list[Change]:
        return vector.changes_of_axis(axis, value, workspace.trials.value)

    return trial_field(workspace, vector.source, vector.axes[axis], changes, takes_molang)


def _expression(
    key: tuple[object, ...],
    text: str,
    source: Source,
    found: list[Expression],
    layer: ClipLayer,
    own: EditableValue | None,
) -> TableRow:
    def notes() -> list[str]:
        read = {name: value for it in found for name, value in readings(it, layer.scope).items()}
        return [f"{name} = {number(value)}" for name, value in read.items()]

    # Out of its clip, an expression that reads the clip's clock or the pose so far would plot wrongly.
    portable = (
        it.text for it in found if not it.facts.uses_this and "query.anim_time" not in it.facts.queries
    )
    place = next((it.source for it in found if it.source), source)
    cells = (" ".join(text.split()),)
    return TableRow(
        key, cells, lambda: place, next(portable, ""), notes, theme.muted, fields={0: own}, tried=source
    )


def _correction(key: tuple[object, ...], row: Contribution, channel: Channel) -> TableRow:
    layer = row.layer
    if isinstance(layer, ClipLayer):
        place = layer.node.clip.source
        place = place.child("override_previous_animation") if row.cause is Cause.OVERRIDE else place
    else:
        place = layer.node.controller.states[layer.branches[0].state].source
    title, note = {
        Cause.OVERRIDE: (
            tr("override by {name}", name=layer.node.title),
            tr("{name} has override_previous_animation", name=layer.node.title),
        ),
        Cause.SHORTEST_PATH: (
            tr("shortest path"),
            tr("{name} blends the short way round", name=layer.node.title),
        ),
        Cause.NOT_A_NUMBER: (tr("back to rest"), tr("What is NaN or infinite is shown at rest.")),
    }[row.cause]
    cells = title, "", *_numbers(row.adds[channel])
    return TableRow(key, cells, lambda: place, notes=lambda: [note], colour=theme.note)


def _numbers(values: Iterable[float]) -> list[str]:
    return [number(float(value), 2) for value in values]
