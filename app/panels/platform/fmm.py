"""What a model's names mean to FreeMinecraftModels, and how its playback differs from the editor's."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QScrollArea,
    QSlider,
    QTabWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ....engine.analysis.bones import BoneRef
from ....engine.platforms.fmm import FreeMinecraftModels
from ....engine.platforms.fmm.for_window import (
    DRAW_STATE,
    HELD,
    HIDDEN,
    IS_DISGUISE,
    SEAT,
    BowSet,
    EditorPlayback,
    Model,
    PlaybackDifference,
    differences,
)
from ....engine.runtime import Frame
from ...jobs.threads import WorkerThread
from ...text import marked, tooltip, tr
from ...workspace import Workspace
from ...workspace.aids import Aid
from ..widgets import PanelWidget, column, label, paragraph, row
from .ghost import GhostMode, PlatformGhost, mode_chooser, placed

_MARKS = frozenset((Aid.COLLISION_BOX, Aid.LOCATORS))
_MOST_NAMED = 6


class FmmPage(PanelWidget):
    """The page shows what FreeMinecraftModels makes of the model."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._bow: BowSet | None = None
        self.overlay = FmmGhost(workspace, self)
        self.facts = paragraph()
        self.marks = QCheckBox(tr("Mark hitbox, name tag and seats"))
        self.marks.setToolTip(
            tooltip(tr("Where the server puts them, which may not be where the cubes are."))
        )
        self.disguise = QCheckBox(tr("Play as a player's disguise"))
        self.disguise.setToolTip(tooltip(tr("Only a disguise knows sneak and jump.")))
        self.draw = QSlider(Qt.Orientation.Horizontal)
        self.draw.setPageStep(1)
        self.draw.setToolTip(tooltip(tr("Steps through the models of the bow or crossbow.")))
        self.draw.setTickPosition(QSlider.TickPosition.TicksBelow)
        self.draw.setAccessibleName(tr("Draw state"))
        self.draw_state = label()
        self.draw_state.setMinimumWidth(self.fontMetrics().horizontalAdvance("_draw_start "))
        self._draw_row = QWidget()
        self._draw_row.setLayout(row(label(tr("Draw")), self.draw, self.draw_state, stretch=1))
        self.mode, editor = mode_chooser(self.overlay)
        self.differences = Differences(workspace)
        content, scrolled = QWidget(), QScrollArea(widgetResizable=True)
        content.setLayout(
            column(self.facts, self._draw_row, self.marks, self.disguise, editor, None, margin=2)
        )
        scrolled.setWidget(content)
        scrolled.setFrameShape(QScrollArea.Shape.NoFrame)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setAccessibleName(tr(FreeMinecraftModels.title))
        self.tabs.addTab(scrolled, tr("Model"))
        self.tabs.addTab(self.differences, tr("Differences"))
        self.setLayout(column(self.tabs))

        self.marks.clicked.connect(self._mark)
        self.disguise.clicked.connect(lambda on: self._hold(IS_DISGUISE, on))
        self.draw.valueChanged.connect(lambda place: self._hold(DRAW_STATE, place))
        self.follow(self._show_model, workspace.stage.shown)
        self.follow(self._show_values, workspace.stage.frame_changed)
        self.follow(lambda: self.marks.setChecked(workspace.aids.on >= _MARKS), workspace.aids.changed)
        workspace.loaded.opened.connect(self._mark_while_in_force)
        self._is_in_force = True
        self._mark(True)
        self.overlay.refresh()

    def _mark_while_in_force(self) -> None:
        project = self._workspace.loaded.project
        is_in_force = project is not None and isinstance(project.platform, FreeMinecraftModels)
        if is_in_force != self._is_in_force:
            self._is_in_force = is_in_force
            self._mark(is_in_force)

    def _mark(self, on: bool) -> None:
        for aid in _MARKS:
            self._workspace.aids.switch(aid, on)

    def _hold(self, name: str, value: float) -> None:
        inputs = self._workspace.inputs
        inputs.replace(inputs.pins.held(name, float(value)))

    def _show_model(self) -> None:
        model, project = shown_model(self._workspace), self._workspace.stage.played
        self._bow, lines, actor = None, [tr("Choose a model.")], self._workspace.stage.actor
        if (
            actor
            and actor.subject.endswith(HELD)
            and project
            and isinstance(project.platform, FreeMinecraftModels)
        ):
            name, models = actor.subject.removesuffix(HELD), project.platform.catalogue.models
            model = models.get(name) or models.get(f"{name}_idle")
        if model and project and isinstance(project.platform, FreeMinecraftModels):
            catalogue = project.platform.catalogue
            self._bow, lines = catalogue.bow_of(model), list(_facts(model))
            if item := catalogue.item_named(self._bow.base if self._bow else model.id):
                lines.append(
                    tr("Item: {id} ({material})", id=item.id, material=item.material)
                    if item.is_enabled
                    else tr("Item: {id}, switched off", id=item.id)
                )
            if self._bow and self._bow.missing:
                states = _listed([f"_{it}" for it in self._bow.missing])
                lines.append(tr("Missing states: {states}", states=states))
        self.facts.setText("\n".join(lines))
        self.disguise.setVisible(bool(model and model.states))
        self._draw_row.setVisible(bool(self._bow and self._bow.is_complete))
        with QSignalBlocker(self.draw):
            self.draw.setRange(0, max(len(self._bow.models) - 1, 0) if self._bow else 0)

    def _show_values(self) -> None:
        values = frame.values if (frame := self._workspace.stage.frame) else {}
        self.disguise.setChecked(bool(values.get(IS_DISGUISE)))
        if self._bow and (place := values.get(DRAW_STATE)) in range(len(self._bow.models)):
            self.draw_state.setText(f"_{list(self._bow.models)[int(place or 0)]}")
            if not self.draw.isSliderDown():
                with QSignalBlocker(self.draw):
                    self.draw.setValue(int(place or 0))


def _facts(model: Model) -> Iterator[str]:
    if model.installed.converted:
        yield tr("ID: {id}, converted from imports", id=model.id)
    else:
        yield tr("ID: {id}", id=model.id)
    if (rig := model.rig) is None:
        yield tr("The file cannot be read. See Problems.")
        return
    if rig.hitbox is None:
        yield tr("Hitbox: none (1 by 2 for Bedrock clients)")
    else:
        x, y, z = rig.hitbox
        yield tr("Hitbox: {x:.3g} wide, {z:.3g} deep, {y:.3g} high", x=x, y=y, z=z)
    if rig.tag:
        yield tr("Name tag: {bone}", bone=rig.tag)
    elif rig.hitbox:
        yield tr("Name tag: above the hitbox")
    for title, names in (
        (marked("Follows the look: {names}"), rig.heads),
        (marked("Seats: {names}"), rig.with_prefix(SEAT)),
        (marked("Not displayed: {names}"), rig.with_prefix(HIDDEN)),
        (marked("States: {names}"), list(model.states)),
        (
            marked("Only when asked: {names}"),
            [it for it in model.animations if it not in model.states.values()],
        ),
        (
            marked("Display textures: {names}"),
            sorted(set(model.display.textures.values())) if model.display else [],
        ),
    ):
        if names:
            yield tr(title, names=_listed(names))


def _listed(names: list[str]) -> str:
    more = f" +{len(names) - _MOST_NAMED}" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


MOST_ROWS = 200

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Differences(PanelWidget):
    """The list shows the bones and times at which the editor and the server differ most."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._model: Model | None = None
        self._found: list[PlaybackDifference] = []
        self._wanted: PlaybackDifference | None = None
        self.worker = WorkerThread(self)
        self.summary = paragraph(muted=True)
        self.rows = QTreeWidget()
        self.rows.setRootIsDecorated(False)
        self.rows.setUniformRowHeights(True)
        self.rows.setAccessibleName(tr("Differences from the editor"))
        self.rows.setHeaderLabels([tr("Bone"), tr("Animation"), tr("Time"), tr("Distance"), tr("Angle")])
        self.rows.headerItem().setToolTip(2, tr("When they are farthest apart, in seconds"))
        self.rows.headerItem().setToolTip(3, tr("How far apart they are then. 16 units are one block."))
        self.rows.headerItem().setToolTip(4, tr("The angle between them then"))
        header = self.rows.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(24)
        for place in range(5):
            mode = QHeaderView.ResizeMode.Stretch if place < 2 else QHeaderView.ResizeMode.ResizeToContents
            header.setSectionResizeMode(place, mode)
        self.setLayout(column(self.summary, self.rows, stretch=1, margin=2))
        self.rows.itemClicked.connect(self._go_to)
        self.rows.itemActivated.connect(self._go_to)
        workspace.closing.connect(self.worker.close)
        # Queued, so that it comes after the new run has been started from 0.
        workspace.stage.shown.connect(self._arrive, Qt.ConnectionType.QueuedConnection)
        self.follow(self._compare, workspace.stage.shown)

    def _compare(self) -> None:
        model, project = shown_model(self._workspace), self._workspace.stage.played
        if model is self._model:
            return
        self._model = model
        self.worker.cancel()
        self.rows.clear()
        self.summary.setText(tr("Comparing…") if model else "")
        if model and project:
            self.worker.start(lambda progress: differences(project, model, progress), self._list)

    def _list(self, found: list[PlaybackDifference]) -> None:
        self._found = found[:MOST_ROWS]
        self.summary.setText(
            tr("Where they differ most. Click a row to go there.")
            if found
            else tr("In every tick, the server poses it as the editor does.")
        )
        for it in self._found:
            numbers = f"{it.time:.2f}", f"{it.distance:.1f}", f"{it.angle:.0f}°"
            item = QTreeWidgetItem(self.rows, [it.bone, it.animation, *numbers])
            for place in range(2, 5):
                item.setTextAlignment(place, _RIGHT)

    def _go_to(self, item: QTreeWidgetItem) -> None:
        if (choice := self._workspace.stage.actor) is None:
            return
        self._wanted = self._found[self.rows.indexOfTopLevelItem(item)]
        if choice.animation == self._wanted.animation:
            self._arrive()
        else:
            self._workspace.choose(replace(choice, animation=self._wanted.animation))

    def _arrive(self) -> None:
        workspace, wanted, self._wanted = self._workspace, self._wanted, None
        if wanted and (choice := workspace.stage.actor) and choice.animation == wanted.animation:
            workspace.playhead.pause_at(wanted.time)
            workspace.inspection.select(BoneRef(wanted.bone.lower()))


def shown_model(workspace: Workspace) -> Model | None:
    """None on another platform, and while the stage still shows the project from before a reload."""
    project, preview = workspace.stage.played, workspace.stage.preview
    if project is None or preview is None or workspace.stage.project is not workspace.loaded.project:
        return None
    platform = project.platform
    is_ours = isinstance(platform, FreeMinecraftModels)
    return platform.catalogue.models.get(preview.program.entity.id) if is_ours else None


class FmmGhost(PlatformGhost):
    """The ghost plays the model as Blockbench does."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(workspace, parent)
        self._editor: EditorPlayback | None = None

    def usual_mode(self) -> GhostMode:
        return GhostMode.BESIDE

    def counterpart(self, frame: Frame) -> Frame | None:
        model = shown_model(self.workspace)
        if model is None or frame.body.geometry is not model.geometry:
            return None
        if self._editor is None or self._editor.model is not model:
            self._editor = EditorPlayback(model)
        return placed(self._editor.beside(frame), frame.body.placement)

    def at_rest(self) -> Frame | None:
        return self._editor and self._editor.at_rest
