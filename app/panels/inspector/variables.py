"""Every variable with its value, and the script that last wrote it."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ....engine.analysis.explain import (
    Write,
    WriteTracer,
    last_write,
    mentions,
    number,
    place_in,
    variables_of,
)
from ....engine.diagnostics import Source
from ....engine.molang import Expression
from ....engine.runtime import Frame
from ...jobs.slices import SlicedTask
from ...text import tr
from ...theme import theme
from ...workspace import Workspace
from ..widgets import column, hint, matches, row, search_box
from .editing import pin_field, trial_field
from .table import Table, TableRow

_BLOCKS_AT_ONCE = 2
_MOST_STEPS_BEHIND = 240


class VariablesPage(QWidget):
    """Lists every variable with its value and the script that last wrote it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._stage = workspace, workspace.stage
        self._tracer: WriteTracer | None = None
        self._mentions: dict[str, Expression] = {}
        self.search = search_box(tr("Search variables"), workspace.loaded.opened)
        self.table = Table(workspace, (tr("Variable"), tr("Value"), tr("Last written by")), (62, 128))
        self.table.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.tree.setRootIsDecorated(False)
        self.table.tree.setAccessibleName(tr("Variables"))
        self._hint = hint(tr("This subject has no variables."))
        self.setLayout(layout := column(row(self.search, margin=3), self.table, self._hint, stretch=1))
        layout.setSpacing(0)
        self._tracing = SlicedTask(self._search_on, self)
        self.search.textChanged.connect(self.refresh)

    @property
    def settled(self) -> bool:
        return not self._tracing.is_pending

    def refresh(self) -> None:
        frame, preview = self._stage.frame, self._stage.preview
        lines = []
        if frame is None or preview is None:
            self._tracer, self._mentions = None, {}
        else:
            if self._tracer is None or self._tracer.preview is not preview:
                self._tracer, self._mentions = WriteTracer(preview), mentions(preview)
            lines = list(self._lines(frame, self._tracer))
        self._hint.setVisible(not lines)
        self.table.show_lines([it for it in lines if matches(self.search.text(), f"{it.key} {it.cells[0]}")])

    def _lines(self, frame: Frame, tracer: WriteTracer) -> Iterator[TableRow]:
        preview, values = tracer.preview, variables_of(frame)
        writes, is_over = {}, False
        # Until the stage has caught up, its frame may be of another run, and tracing to there would block.
        if self._stage.settled or preview.replay.fork().catch_up(frame.time, _MOST_STEPS_BEHIND):
            writes, is_over = tracer.writes_until(frame.time, _BLOCKS_AT_ONCE)
            if not is_over:
                self._tracing.start()
        for name in sorted({*values, *(it for it in self._mentions if it not in frame.values)}):
            cells = f"v.{name.partition('.')[2]}", number(values[name]) if name in values else ""
            key, write = preview.pins.key_at(name, frame.time), last_write(writes, name)
            mention = self._mentions.get(name)
            if key is not None and key.value is not None:
                origin, colour = tr("pinned by you"), theme.pinned
            elif name not in values:
                origin, colour = tr("not set"), theme.muted
            elif write is not None:
                yield replace(
                    _written(name, cells, write, frame.time), **self._changeable(name, values, write)
                )
                continue
            else:
                origin, colour = tr("an input") if is_over else "…", theme.muted
            place, own = functools.partial(_place, name, mention), self._changeable(name, values, None)
            yield TableRow(name, (*cells, origin), place, name, colour=colour, **own)

    def _changeable(self, name: str, values: Mapping[str, float], write: Write | None) -> dict[str, Any]:
        """Changing its value pins it. Changing its script is a trial, where one line of a file holds that."""
        value, script = values.get(name, 0.0), write and write.script
        fields = {1: pin_field(self._workspace, name, value) if type(value) is float else None}
        source = script and script.source
        if source and script and isinstance(text := self._workspace.trials.value(source), str):
            is_whole = text.strip() == script.text.strip()
            fields[2] = trial_field(self._workspace, source, text) if is_whole else None
        return {"fields": fields, "tried": source}

    def _search_on(self) -> bool:
        if self._tracer and self._stage.frame and self._stage.settled and self.isVisible():
            if not self._tracer.writes_until(self._stage.frame.time, _BLOCKS_AT_ONCE)[1]:
                return False
            self.refresh()
        return True


def _written(name: str, cells: tuple[str, str], write: Write, now: float) -> TableRow:
    script = _script_name(write.script)
    is_fresh = write.time >= now - 1e-6
    return TableRow(
        name,
        (*cells, script if is_fresh else f"{script}, {number(write.time, 2)} s"),
        lambda: _place(write.name, write.script),
        name,
        write.statements,
        theme.text,
    )


def _script_name(script: Expression) -> str:
    """The last key of its path, such as `pre_animation`; with the one before, if that says too little."""
    keys = [key for key in (script.source.path if script.source else ()) if isinstance(key, str)]
    return " ".join(keys[-1:] if keys[-2:-1] == ["scripts"] else keys[-2:])


@functools.lru_cache(maxsize=32)
def _place(name: str, script: Expression | None) -> Source | None:
    return script and place_in(script, name)
