"""What shows of the gizmo and of trials: the handles, their readout, and the mark round the picture.

They are widgets over the viewport, so no screenshot or export can hold them.
"""

import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QFrame, QMenu, QToolButton, QWidget

from ....engine.analysis.bones import (
    FREE,
    HANDLE_REACH,
    MODEL,
    Gizmo,
    Handle,
    WrittenAxis,
    bone_outline,
    spelt_name,
)
from ....engine.model import Channel, Floats
from ....engine.scene import Trial
from ...text import literal, tooltip, tr
from ...theme import icon, theme
from ...workspace import Workspace
from ..widgets import ElidedLabel, action, column, label, paragraph, row
from .content import marked_frame
from .gizmo import STEPS, GizmoTool

_AXES = "#ff5560", "#62dd55", "#5590ff"
_HOT, _FREE, _RIM = "#ffe14d", "#ffffff", QColor(12, 12, 20, 190)
_READOUT_WIDTH, _MARGIN = 264, 8
_MOST_EDGES = 200
_READOUT_STYLE = """
#readout {{ background: {theme.base}; border: 1px solid {theme.line}; border-radius: 4px; }}
QToolButton {{ border: none; border-radius: 3px; padding: 1px 3px; }}
QToolButton:hover {{ background: {theme.raised}; }}
QToolButton::menu-indicator {{ image: none; }}
"""


class HandleLayer(QWidget):
    """Paints the gizmo's handles, and a border round the viewport while any trial is in force."""

    def __init__(self, workspace: Workspace, tool: GizmoTool, viewport: QWidget) -> None:
        super().__init__(viewport)
        self._trials, self._tool = workspace.trials, tool
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        for signal in (tool.changed, tool.hovered, workspace.trials.changed):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.setVisible(bool(self._tool.handles or self._trials.all))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        tool = self._tool
        with QPainter(self) as painter:
            if self._trials.all:
                painter.setPen(QPen(QColor(theme.violet), 2))
                painter.drawRect(self.rect().adjusted(1, 1, -1, -1))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if (
                tool.drag
                and tool.channel is Channel.ROTATION
                and np.isfinite(swept := tool.drag.swept()).all()
            ):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(_faint(_HOT, 70))
                painter.drawPolygon(_polygon(swept))
            for handle in sorted(tool.handles, key=lambda it: (it.axes == tool.hot, len(it.axes) != 2)):
                if handle.is_near is not None:
                    _paint_ring(painter, handle, handle.is_near, self._colour(handle))
                elif len(handle.axes) == 1:
                    _paint_arrow(painter, handle, self._colour(handle))
                else:
                    painter.setBrush(_faint(self._colour(handle), 110))
                    for pen in _rimmed(self._colour(handle), 1.3):
                        painter.setPen(pen)
                        painter.drawPolygon(_polygon(handle.points))

    def _colour(self, handle: Handle) -> str:
        """A square has that of the axis that it leaves alone."""
        if handle.axes == self._tool.hot:
            return _HOT
        return (
            _FREE
            if handle.axes == FREE
            else _AXES[3 - sum(handle.axes) if handle.axes[1:] else handle.axes[0]]
        )


def _paint_arrow(painter: QPainter, handle: Handle, colour: str) -> None:
    start, tip = handle.points
    along = (tip - start) / max(np.linalg.norm(tip - start), 1e-9)
    neck, across = tip - 12 * along, 4.5 * along[::-1] * (1, -1)
    for pen in _rimmed(colour, 2.4):
        painter.setPen(pen)
        painter.setBrush(pen.color())
        painter.drawLine(QLineF(*start, *neck))
        painter.drawPolygon(_polygon(np.array([neck + across, tip, neck - across])))
    _paint_letter(painter, handle, tip + 11 * along, colour)


def _paint_ring(painter: QPainter, handle: Handle, is_near: np.ndarray, colour: str) -> None:
    points = handle.points
    painter.setPen(QPen(_faint(colour, 130), 1.4))
    painter.drawPolyline(_polygon(points))
    near = [QLineF(*it) for it in np.hstack([points[:-1], points[1:]])[is_near[:-1]].tolist()]
    for pen in _rimmed(colour, 2.6):
        painter.setPen(pen)
        painter.drawLines(near)
    if len(front := points[:-1][is_near[:-1]]):
        _paint_letter(
            painter, handle, front[np.linalg.norm(front - front.mean(axis=0), axis=1).argmin()], colour
        )


def _paint_letter(painter: QPainter, handle: Handle, at: Floats, colour: str) -> None:
    """Colour alone would not tell the axes apart for everyone."""
    plate = QRectF(at[0] - 7, at[1] - 7, 14, 14)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_RIM)
    painter.drawEllipse(plate)
    painter.setPen(QColor(colour).lighter(125))
    painter.drawText(plate.adjusted(-4, -4, 4, 4), Qt.AlignmentFlag.AlignCenter, "XYZ"[handle.axes[0]])


def _rimmed(colour: str, width: float) -> Iterator[QPen]:
    for ink, wide in ((_RIM, width + 2), (QColor(colour), width)):
        yield QPen(ink, wide, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def _faint(colour: str, alpha: int) -> QColor:
    faint = QColor(colour)
    faint.setAlpha(alpha)
    return faint


def _polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


class GizmoReadout(QFrame):
    """Names the value that the handles change, and shows it as its file has it."""

    def __init__(self, workspace: Workspace, tool: GizmoTool, viewport: QWidget) -> None:
        super().__init__(viewport)
        self._workspace, self._tool, self._viewport = workspace, tool, viewport
        self._top = 0
        """How far down the viewport's own buttons reach."""
        self._placed_for: object = None
        self._handles = QRect()
        self.setObjectName("readout")
        self.setStyleSheet(_READOUT_STYLE.format(theme=theme))
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.title = ElidedLabel()
        self.title.setStyleSheet("font-weight: bold;")
        self.clip_button = _flat("", tr("Choose the clip that a drag changes"))
        self.clip_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.clip_button.setMenu(menu := QMenu(self.clip_button))
        menu.aboutToShow.connect(partial(self._list_clips, menu))
        self.place_button = _flat("", tr("Open it in the editor"))
        self.place_button.setStyleSheet(f"color: {theme.note};")
        self.values = [ElidedLabel() for _ in _AXES]
        self.remark = paragraph(muted=True)
        self.copy_button = _flat(tr("Copy"), tr("Copy the JSON to paste into the file"), "content-copy")
        self.undo_button = _flat(tr("Undo"), tr("Undo the last trial"), "undo")
        self.revert_button = _flat(tr("Revert"), tr("Back to the file's value"), "restore")
        self.key_button = _flat(tr("Go to the key"), tr("Move the playhead to this key"), "rhombus-outline")
        self.place_button.clicked.connect(self._open_source)
        self.copy_button.clicked.connect(lambda: workspace.trials.copy(self._trials()))
        self.undo_button.clicked.connect(lambda: workspace.inputs.undo())
        self.revert_button.clicked.connect(lambda: workspace.trials.remove(self._trials()))
        self.key_button.clicked.connect(self._go_to_key)
        letters = [label(it) for it in "XYZ"]
        for letter, colour in zip(letters, theme.axes, strict=True):
            letter.setStyleSheet(f"color: {colour}; font-weight: bold; min-width: 14px; padding-left: 3px;")
        numbers = column(*(row(*it, stretch=1) for it in zip(letters, self.values, strict=True)))
        numbers.setSpacing(0)
        buttons = row(self.copy_button, self.undo_button, self.revert_button, None)
        self._details = QWidget()
        self._details.setLayout(
            details := column(
                self.title, row(self.clip_button, None), row(self.place_button, None), numbers, buttons
            )
        )
        details.setSpacing(1)
        self.setLayout(column(self._details, row(self.key_button, None), self.remark, margin=5))
        tool.changed.connect(self._show)
        self.hide()

    @property
    def _gizmo(self) -> Gizmo | None:
        return self._tool.offer.gizmo if self._tool.offer else None

    def _trials(self) -> list[Trial]:
        if (gizmo := self._gizmo) is None or gizmo.target.is_new:
            return []
        vectors = filter(None, (gizmo.target.vector, gizmo.target.other_end))
        return [*dict.fromkeys(trial for it in vectors for trial in self._workspace.trials.at(it.source))]

    def _show(self) -> None:
        tool, gizmo = self._tool, self._gizmo
        if tool.offer is None:
            self.hide()
            return
        if gizmo is not None:
            self._show_values(gizmo)
        self._details.setVisible(gizmo is not None)
        self.remark.setText(text := " ".join(filter(None, (tool.offer.remark, *self._remarks()))))
        self.remark.setVisible(bool(text))
        self.key_button.setVisible(self._key_time() is not None)
        self._place()
        self.show()

    def _show_values(self, gizmo: Gizmo) -> None:
        target, frame, workspace = gizmo.target, self._workspace.stage.frame, self._workspace
        vector, node = target.vector, target.layer and target.layer.node
        parts = [spelt_name(frame, gizmo.bone) if frame else gizmo.bone.name, target.field]
        if vector.time is not None:
            parts.append(f"{tr('key at {time:g} s', time=vector.time)} {vector.side}".strip())
        self.title.setText(" · ".join(parts))
        clip = node.clip.id.removeprefix("animation.") if node else tr("The model")
        self._set_text(self.clip_button, f"{clip} ▾")
        self._set_text(self.place_button, f"{vector.source.file.name}:{vector.source.locate()[0]}")
        self.place_button.setToolTip(tooltip(vector.source.file.path, tr("Open it in the editor")))
        trials = self._trials()
        for shown, axis in zip(
            self.values, self._tool.dragged if self._tool.drag else vector.axes, strict=True
        ):
            shown.setText(_spelt(axis))
            shown.setToolTip(tooltip(axis) if isinstance(axis, str) else "")
        for button in (self.copy_button, self.revert_button):
            button.setEnabled(bool(trials))
        edits = workspace.inputs.edits
        self.undo_button.setEnabled(
            bool(edits.undoable) and edits.undoable[-1].trials != edits.current.trials
        )

    def _set_text(self, button: QToolButton, text: str) -> None:
        fitted = button.fontMetrics().elidedText(text, Qt.TextElideMode.ElideLeft, _READOUT_WIDTH - 36)
        button.setText(literal(fitted))

    def _remarks(self) -> Iterator[str]:
        tool, gizmo = self._tool, self._gizmo
        if gizmo is None:
            return
        target = gizmo.target
        if tool.drag is not None:
            fine, step, coarse = STEPS[target.channel]
            yield tr(
                "Steps of {step:g}; Shift {fine:g}, Ctrl {coarse:g}. Esc cancels.",
                step=step,
                fine=fine,
                coarse=coarse,
            )
            return
        if tool.grip is None:
            yield tr("The bone is out of view.")
        if dead := [letter for axis, letter in enumerate("XYZ") if axis not in gizmo.live_axes]:
            yield tr("Changing {axes} does nothing at this time.", axes=", ".join(dead))
        elif tool.is_measured and abs((share := gizmo.effects.mean()) - 1) > 0.02 and target.layer:
            yield tr("The bone gets {share:.0%} of a change at this time.", share=share)
        if other := target.other_end:
            yield tr("The key at {time:g} s changes with it, so that the loop stays closed.", time=other.time)
        if target.is_new:
            yield tr("A drag adds this channel to the clip.")
        if target.layer is None and target.channel is Channel.POSITION:
            yield tr("A pivot is what the bone turns about.")
        if not self._workspace.trials.files.is_own(target.vector.source):
            yield tr("This file is not in your packs.")

    def _key_time(self) -> float | None:
        """In the run."""
        gizmo, playhead = self._gizmo, self._workspace.playhead
        seconds = gizmo.target.seconds_to_key() if gizmo and not playhead.playing else None
        time = None if seconds is None else playhead.time + seconds
        return time if time is not None and time > -1e-6 else None

    def _go_to_key(self) -> None:
        if (time := self._key_time()) is not None:
            self._workspace.playhead.pause_at(time)

    def _open_source(self) -> None:
        if gizmo := self._gizmo:
            self._workspace.source_wanted.emit(gizmo.target.vector.source)

    def _list_clips(self, menu: QMenu) -> None:
        menu.clear()
        offer, gizmo = self._tool.offer, self._gizmo
        for key in offer.clips if offer and gizmo else ():
            text, is_current = (
                tr("The model") if key == MODEL else key[1],
                gizmo and key == gizmo.target.clip_key,
            )
            menu.addAction(
                action(
                    menu, literal(text), lambda _, key=key: self._tool.choose(key), checked=bool(is_current)
                )
            )

    def keep_below(self, top: int) -> None:
        self._top = top
        if not self.isHidden():
            self._place()

    def _place(self) -> None:
        """Beside the handles, and clear of the model if there is room. It keeps still while it can."""
        tool, room = self._tool, self._viewport.rect().adjusted(_MARGIN, self._top, -_MARGIN, -_MARGIN)
        width, layout = min(_READOUT_WIDTH, room.width()), self.layout()
        assert layout is not None
        layout.activate()
        self.resize(
            width,
            layout.totalHeightForWidth(width) if layout.hasHeightForWidth() else self.sizeHint().height(),
        )
        frame = self._workspace.stage.frame
        if tool.grip is None or frame is None:
            self._placed_for = None
            self.move(room.right() - width, room.top())
            return
        projection = tool.projection
        handles = _bounds(projection.pixels(tool.grip) + np.array([[-1], [1]]) * (HANDLE_REACH + 20))
        occasion = self._workspace.inspection.bone, self._workspace.view.camera, room
        is_undisturbed = tool.drag or handles == self._handles or not handles.intersects(self.geometry())
        self._handles = handles
        if occasion == self._placed_for and is_undisturbed:
            self.setGeometry(_inside(room, self.geometry()))
            return
        self._placed_for = occasion
        frame, bone = marked_frame(frame), self._workspace.inspection.bone
        edges = bone_outline(frame, bone)[:_MOST_EDGES] if bone else np.empty((0, 2, 3))
        along = np.linspace(edges[:, 0], edges[:, 1], 16).reshape(-1, 3)  # A shaft has few corners.
        pixels = projection.pixels(np.vstack([frame.scene_vertices, along]))
        model = handles.united(_bounds(pixels[np.isfinite(pixels).all(axis=1)]))
        crosshair = QRect(self._viewport.rect().center(), QSize(1, 1)).adjusted(-16, -16, 16, 16)
        spared = (handles, crosshair) if self._workspace.view.is_first_person else (handles,)
        lefts = (x for it in (handles, model) for x in (it.right() + _MARGIN, it.left() - _MARGIN - width))
        tops = (
            handles.center().y() - self.height() // 2,
            handles.top() - self.height(),
            room.top(),
            room.bottom(),
        )
        spots = (_inside(room, QRect(QPoint(*it), self.size())) for it in itertools.product(lefts, tops))

        def cost(spot: QRect) -> tuple[int, ...]:
            covered = (it.width() * it.height() for it in map(spot.intersected, spared))
            corners = (pixels >= (spot.left(), spot.top())) & (pixels <= (spot.right(), spot.bottom()))
            return (
                *covered,
                int(corners.all(axis=1).sum()),
                (spot.center() - handles.center()).manhattanLength(),
            )

        self.move(min(spots, key=cost).topLeft())


def _inside(room: QRect, spot: QRect) -> QRect:
    x = max(min(spot.x(), room.right() - spot.width()), room.left())
    return QRect(QPoint(x, max(min(spot.y(), room.bottom() - spot.height()), room.top())), spot.size())


def _bounds(pixels: Floats) -> QRect:
    if not len(pixels):
        return QRect()
    low, high = np.clip([pixels.min(axis=0), pixels.max(axis=0)], -1e5, 1e5).tolist()
    return QRectF(QPointF(*low), QPointF(*high)).toRect()


def _flat(text: str, tip: str, icon_name: str = "") -> QToolButton:
    """It leaves the focus alone, so that Space still plays."""
    button = QToolButton()
    button.setText(text)
    button.setToolTip(tip)
    button.setAccessibleName(text or tip)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if icon_name:
        button.setIcon(icon(icon_name))
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def _spelt(axis: WrittenAxis) -> str:
    return " ".join(axis.split()) if isinstance(axis, str) else f"{axis:.10g}"
