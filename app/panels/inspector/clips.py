"""Every controller and clip of the subject, to mute or solo."""

from collections.abc import Iterator

from PySide6.QtWidgets import QToolButton, QWidget

from ....engine.analysis.explain import number
from ....engine.runtime import ActorFrame
from ....engine.runtime.client import (
    ClipNode,
    ControllerNode,
    Program,
    clip_layers,
    controller_layers,
    node_key,
)
from ...text import tooltip, tr
from ...theme import theme
from ...workspace import Workspace
from ...workspace.inspection import AnimationRef
from ..widgets import EmptyHint, column, matches, row, search_box
from .movers import weight_text
from .table import Table, TableRow


class ClipsPage(QWidget):
    """Lists the controllers and clips, with switches that mute and solo them."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._stage, self._inspection = workspace.stage, workspace.inspection
        self.search = search_box(tr("Search clips and controllers"), workspace.loaded.opened)
        self.playing_only = QToolButton()
        self.playing_only.setText(tr("Playing"))
        self.playing_only.setToolTip(tooltip(tr("Show only what plays at the playhead")))
        self.playing_only.setCheckable(True)
        self.playing_only.toggled.connect(self.refresh)
        self.table = Table(
            workspace, (tr("Name"), tr("State or weight"), tr("Time")), (110, 50), switches=True
        )
        self.table.tree.setAccessibleName(tr("Clips and controllers"))
        EmptyHint(self.table.tree, tr("No animation to list. Clear the search, or pick a subject."))
        self.setLayout(layout := column(row(self.search, self.playing_only, margin=3), self.table, stretch=1))
        layout.setSpacing(0)
        self.search.textChanged.connect(self.refresh)
        self.table.activated.connect(lambda it: it.node and self._inspection.select(AnimationRef(*it.node)))

    def reveal(self) -> None:
        self.refresh()
        if (selected := self._inspection.animation) is not None:
            lines = self.table.tree.lines.values()
            self.table.reveal([it.key for it in lines if it.node == selected.key][:1])

    def refresh(self) -> None:
        frame, preview = self._stage.frame, self._stage.preview
        parts = preview.parts if frame and preview else []
        actors = ((it, frame.actors.get(it.id_in(frame.addressed))) for it in parts) if frame else ()
        self.table.show_lines(
            [line for part, own in actors if own for line in self._groups(part.key, part.program, own)]
        )

    def _groups(self, actor: str, program: Program, frame: ActorFrame) -> Iterator[TableRow]:
        """In a fixed order, so that a switch does not move from under the pointer."""
        states = {
            node_key(it.node): it.node.controller.states[it.branches[-1].state].name
            for it in controller_layers(frame.layers)
        }
        playing = {node_key(layer.node): (layer, share) for layer, share in clip_layers(frame.layers)}
        controllers, clips = [], []
        shows_idle = not self.playing_only.isChecked()
        for node in (it for it in program.controllers if shows_idle or node_key(it) in states):
            state = states.get(node_key(node), "")
            controllers.append(_line(actor, node, state, "", theme.text if state else theme.muted))
        for node in (it for it in program.clips if shows_idle or node_key(it) in playing):
            layer, share = playing.get(node_key(node), (None, 0.0))
            if layer is None:
                clips.append(_line(actor, node, "", "", theme.muted))
            elif layer.muted:
                clips.append(_line(actor, node, tr("muted"), number(layer.time, 2), theme.warning))
            else:
                clips.append(
                    _line(actor, node, weight_text(layer.weight, share), number(layer.time, 2), theme.text)
                )
        for title, lines in ((tr("Controllers"), controllers), (tr("Clips"), clips)):
            if found := [line for line in lines if matches(self.search.text(), line.cells[0])]:
                heading = f"{title} · {program.entity.id}" if actor else title
                yield TableRow((actor, title), (heading,), is_bold=True, children=found)


def _line(actor: str, node: ClipNode | ControllerNode, status: str, time: str, colour: str) -> TableRow:
    definition, key = node.clip if isinstance(node, ClipNode) else node.controller, node_key(node)
    cells = node.title, status, time
    return TableRow(
        (actor, key), cells, lambda: definition.source, notes=lambda: [definition.id], colour=colour, node=key
    )
