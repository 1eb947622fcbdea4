"""Every variable with its value, and the script that last wrote it."""

import functools

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from ....engine.debug.terms import number
from ....engine.debug.variables import Write, WriteTracer, last_write, variables_of
from ....engine.diagnostics import Source
from ....engine.molang import Expression
from ...text import tr
from ...theme import MUTED, PINNED, TEXT
from ...workspace import Workspace
from ..widgets import column, hint, matches, row, search_box
from .table import Line, Table

_BLOCKS_AT_ONCE = 2
_MOST_STEPS_BEHIND = 240


class VariablesPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._stage = workspace.stage
        self._tracer: WriteTracer | None = None
        self.search = search_box(tr("Search variables"))
        self.table = Table(workspace, (tr("Variable"), tr("Value"), tr("Last written by")), (76, 140))
        self.table.tree.setRootIsDecorated(False)
        self.table.tree.setAccessibleName(tr("Variables"))
        self._hint = hint(tr("This subject has no variables."))
        self.setLayout(layout := column(row(self.search, margin=3), self.table, self._hint, stretch=1))
        layout.setSpacing(0)
        self._due = QTimer(self, singleShot=True, interval=0)
        self._due.timeout.connect(self._search_on)
        self.search.textChanged.connect(self.refresh)

    @property
    def settled(self) -> bool:
        return not self._due.isActive()

    def refresh(self) -> None:
        frame, preview = self._stage.frame, self._stage.preview
        values = variables_of(frame) if frame and preview else {}
        self._hint.setVisible(not values)
        if frame is None or preview is None:
            self._tracer = None
            self.table.show_lines([])
            return
        if self._tracer is None or self._tracer.preview is not preview:
            self._tracer = WriteTracer(preview)
        writes, is_over = {}, False
        # Until the stage has caught up, its frame may be of another run, and tracing to there would block.
        if self._stage.settled or preview.run.fork().catch_up(frame.time, _MOST_STEPS_BEHIND):
            writes, is_over = self._tracer.writes_until(frame.time, _BLOCKS_AT_ONCE)
            if not is_over:
                self._due.start()
        lines = []
        for name, value in values.items():
            cells = f"v.{name.partition('.')[2]}", number(value)
            key, write = preview.pins.key_at(name, frame.time), last_write(writes, name)
            if not matches(self.search.text(), f"{name} {cells[0]}"):
                continue
            if key is not None and key.value is not None:
                lines.append(Line(name, (*cells, tr("pinned by you")), plot=name, colour=PINNED))
            elif write is not None:
                lines.append(_written(name, cells, write, frame.time))
            else:
                lines.append(
                    Line(name, (*cells, tr("an input") if is_over else "…"), plot=name, colour=MUTED)
                )
        self.table.show_lines(lines)

    def _search_on(self) -> None:
        if self._tracer and self._stage.frame and self._stage.settled and self.isVisible():
            if self._tracer.writes_until(self._stage.frame.time, _BLOCKS_AT_ONCE)[1]:
                self.refresh()
            else:
                self._due.start()


def _written(name: str, cells: tuple[str, str], write: Write, now: float) -> Line:
    script = _script_name(write.script)
    is_fresh = write.time >= now - 1e-6
    return Line(
        name,
        (*cells, script if is_fresh else f"{script}, {number(write.time, 2)} s"),
        lambda: _place(write.name, write.script),
        name,
        write.statements,
        TEXT,
    )


def _script_name(script: Expression) -> str:
    """The last key of its path, such as `pre_animation`; with the one before, if that says too little."""
    keys = [key for key in (script.source.path if script.source else ()) if isinstance(key, str)]
    return " ".join(keys[-1:] if keys[-2:-1] == ["scripts"] else keys[-2:])


@functools.lru_cache(maxsize=32)
def _place(name: str, script: Expression) -> Source | None:
    return Write(name, 0, 0, script).place()
