"""All of the subject's controllers at once, in rows that fill the panel's width."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

from ....engine.runtime.layers import ControllerLayer, Layer
from ...text import tr
from ...workspace import Workspace
from ..widgets import PanelWidget, column, hint
from .diagram import Diagram

_GAP = 6.0
_SMALLEST_FIT = 0.7
"""Rather than shrink its text further, the graph scrolls."""


class GraphView(QGraphicsView):
    """Drag to move, and Ctrl with the wheel to zoom."""

    def __init__(self) -> None:
        self._scene = QGraphicsScene()
        super().__init__(self._scene)
        self.diagrams: list[Diagram] = []
        self._zoom = 1.0
        self.setAccessibleName(tr("State graph"))
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)

    def show_diagrams(self, diagrams: list[Diagram]) -> None:
        for old in self.diagrams:
            self._scene.removeItem(old)
        self.diagrams = diagrams
        for diagram in diagrams:
            self._scene.addItem(diagram)
        self._arrange()
        self.verticalScrollBar().setValue(self.verticalScrollBar().minimum())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoom = min(max(self._zoom * 1.15 ** (event.angleDelta().y() / 120), 0.2), 4.0)
            self._arrange()
        else:
            super().wheelEvent(event)

    def _arrange(self) -> None:
        # Room for the scroll bar is always left, or its coming and going would arrange for ever.
        room = max(self.width() - self.verticalScrollBar().sizeHint().width() - 2 * _GAP, 1.0)
        widest = max((diagram.rect().width() for diagram in self.diagrams), default=1.0)
        fit = min(max(room / widest, _SMALLEST_FIT), 1.0)
        x = y = row_height = 0.0
        for diagram in self.diagrams:
            card = diagram.rect()
            if x and x + card.width() > room / fit:
                x, y, row_height = 0.0, y + row_height + _GAP, 0.0
            diagram.setPos(QPointF(x, y) - card.topLeft())
            x, row_height = x + card.width() + _GAP, max(row_height, card.height())
        self.setSceneRect(self._scene.itemsBoundingRect().adjusted(0, -_GAP, 0, _GAP))
        self.setTransform(QTransform.fromScale(fit * self._zoom, fit * self._zoom))


class Panel(PanelWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._stage = workspace.stage
        self.view = GraphView()
        self._hint = hint()
        self.setLayout(column(self.view, self._hint))
        self.follow(self._draw_controllers, self._stage.shown)
        self.follow(self._light_states, self._stage.frame_changed)

    def _draw_controllers(self) -> None:
        preview = self._stage.preview
        nodes = preview.program.controllers if preview else ()
        # Those with one state have nothing to watch, so they go last.
        ordered = sorted(nodes, key=lambda node: len(node.controller.states) == 1)
        self.view.show_diagrams([Diagram(node, self.font()) for node in ordered])
        self.view.setVisible(bool(nodes))
        self._hint.setVisible(not nodes)
        if preview and preview.clip and preview.program.entity.animations:
            self._hint.setText(tr("One clip is playing alone. Pick “Whole entity” to see the controllers."))
        else:
            self._hint.setText(tr("No animation controller is playing."))

    def _light_states(self) -> None:
        frame = self._stage.frame
        playing = {layer.node: layer for layer in _controller_layers(frame.layers if frame else ())}
        for diagram in self.view.diagrams:
            diagram.light(playing.get(diagram.node))


def _controller_layers(layers: Iterable[Layer]) -> Iterator[ControllerLayer]:
    for layer in layers:
        if isinstance(layer, ControllerLayer):
            yield layer
            for branch in layer.branches:
                yield from _controller_layers(branch.layers)
