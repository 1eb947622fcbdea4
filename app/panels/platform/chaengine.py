"""What an entry's YAML comes to in ChaEngine's client, and the hosts that it downloads from."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QPushButton, QScrollArea, QWidget

from ....engine.platforms.chaengine import ChaEngine
from ....engine.platforms.chaengine.for_window import (
    AS_ITEM,
    BACKGROUND,
    BRIGHTEST,
    ChaEngineServer,
    Config,
    Installation,
    ModelEntry,
)
from ....engine.project import without_secrets
from ....engine.runtime import Frame, preview_of
from ...text import tooltip, tr
from ...workspace import Workspace
from ...workspace.aids import Aid
from ..download_offer import MOST_HOSTS, question
from ..widgets import PanelWidget, choice_box, column, label, row
from .ghost import GhostMode, PlatformGhost, mode_chooser


class ChaEnginePage(PanelWidget):
    """The page shows the fields of a ChaEngine entry, and the hosts that it downloads from."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._loaded = workspace, workspace.loaded
        self._entry: ModelEntry | None = None
        self._listed: list[str] = []
        self.overlay = ChaEngineGhost(workspace, self)
        self.facts, self.hosts, self.notes = label(), label(), label(muted=True)
        self.other = label(tr("FreeMinecraftModels is here too. Choose it above to see its models."))
        for text in (self.other, self.facts, self.hosts, self.notes):
            text.setWordWrap(True)
            text.setMinimumWidth(1)  # a long path must not widen the panel
        self.edit = QPushButton(tr("Open the entry in editor"))
        self.box = QCheckBox(tr("Show the collision box"))
        self.as_item = QCheckBox(tr("Show as an item"))
        self.as_item.setToolTip(tooltip(tr("As in an inventory, with its item-texture if it has one.")))
        self.background, self._background_row = _choice(tr("Background"))
        self.mode, self._mode_row = mode_chooser(self.overlay)
        self.allow, self.again = QPushButton(tr("Download")), QPushButton(tr("Download again"))
        self.again.setToolTip(tooltip(tr("Forget what was downloaded and what failed, as on rejoining.")))

        switches = self.other, self._mode_row, self.as_item, self._background_row, self.box
        network = self.hosts, row(self.allow, self.again, None)
        content, scroller = QWidget(), QScrollArea(widgetResizable=True)
        content.setLayout(column(*switches, self.facts, row(self.edit, None), *network, self.notes, None))
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(content)
        self.setLayout(column(scroller))

        self.edit.clicked.connect(self._open_source)
        self.box.clicked.connect(lambda on: workspace.aids.switch(Aid.COLLISION_BOX, on))
        self.as_item.clicked.connect(lambda on: self._hold({AS_ITEM: on}))
        self.background.activated.connect(lambda place: self._hold({AS_ITEM: True, BACKGROUND: place}))
        self.allow.clicked.connect(lambda: self._loaded.allow_hosts(self._listed))
        self.again.clicked.connect(lambda: self._loaded.reload())
        self.follow(self._show_entry, workspace.stage.shown)
        self.follow(self._show_values, workspace.stage.frame_changed)
        self.follow(self._show_hosts, self._loaded.downloads_changed)
        self.follow(self._show_aids, workspace.aids.changed)

    def _open_source(self) -> None:
        if self._entry:
            self._workspace.source_wanted.emit(self._entry.config.source)

    def _hold(self, values: dict[str, float]) -> None:
        pins = self._workspace.inputs.pins
        for name, value in values.items():
            pins = pins.held(name, float(value))
        self._workspace.inputs.replace(pins)

    def _show_entry(self) -> None:
        server, preview = open_server(self._workspace), self._workspace.stage.preview
        self._entry = entry = server.entry_of(preview.program) if server and preview else None
        config, backgrounds = entry and entry.config, entry.backgrounds if entry else ()
        self.facts.setText(
            "\n".join(entry_facts(config))
            if config
            else tr("No YAML entry is on show. Open the plug-in's folder to check its entries too.")
        )
        self.other.setVisible(bool(server and server.other_plugins))
        self.edit.setVisible(config is not None)
        self.box.setVisible(bool(config and config.collision))
        self.as_item.setVisible(bool(config and config.model and (config.item_texture or backgrounds)))
        self.background.clear()
        self.background.addItems([tr("None"), *(it.key for it in backgrounds)])
        self._background_row.setVisible(bool(backgrounds))
        self.mode.setCurrentIndex(self.mode.findData(self.overlay.mode))
        self._mode_row.setVisible(self.overlay.twin is not None)
        rules = tr("A .bbmodel plays numbers only, with its curves at 20 Hz. The rest follows Bedrock.")
        self.notes.setText("\n".join((rules, *(closed_files(server.layout) if server else ()))))

    def _show_values(self) -> None:
        values = frame.values if (frame := self._workspace.stage.frame) else {}
        by_default = bool(self._entry and self._entry.config.starts_as_item)
        self.as_item.setChecked(bool(values.get(AS_ITEM, by_default)))
        place = values.get(BACKGROUND, 0)
        self.background.setCurrentIndex(int(place) if place in range(self.background.count()) else 0)

    def _show_aids(self) -> None:
        self.box.setChecked(Aid.COLLISION_BOX in self._workspace.aids.on)

    def _show_hosts(self) -> None:
        downloads = self._loaded.downloads
        self._listed, agreed = downloads.wanted_hosts[:MOST_HOSTS], downloads.agreed_hosts
        lines = [tr("Allowed: {hosts}", hosts=", ".join(agreed))] if agreed else []
        self.hosts.setText("\n".join([*lines, question(self._listed)] if self._listed else lines))
        self.hosts.setVisible(bool(agreed or self._listed))
        self.allow.setVisible(bool(self._listed))
        self.again.setVisible(bool(agreed))


def _choice(title: str) -> tuple[QComboBox, QWidget]:
    box, holder = choice_box(title), QWidget()
    holder.setLayout(row(label(title), box, stretch=1))
    return box, holder


_LONGEST = 80


def entry_facts(config: Config) -> Iterator[str]:
    for written in filter(None, (config.display, *config.paths, config.default_animation)):
        yield f"{written.field}: {_shortened(without_secrets(written.text))}"
    if config.scale != 1:
        yield f"scale: {config.scale:g}"
    if any(config.position):
        yield tr("position: {numbers} (taken as blocks)", numbers=_numbers(config.position))
    if any(config.rotation):
        yield tr("rotation: {numbers} (taken as degrees)", numbers=_numbers(config.rotation))
    if config.collision:
        yield tr("collision: {numbers} (taken as blocks)", numbers=_numbers(config.collision))
    if config.brightness is not None:
        yield tr("brightness: {level:g} (taken as 0 to {most})", level=config.brightness, most=BRIGHTEST)
    if config.unknown_fields:
        yield tr("Not previewed: {fields}", fields=_shortened(", ".join(config.unknown_fields)))


def closed_files(layout: Installation) -> Iterator[str]:
    for file in layout.encrypted[:3]:
        yield tr("{name} is encrypted and not opened. It may replace any local file.", name=file.name)
    for file in layout.action_projects[:1]:
        yield tr("{name} is not opened. It decides which action plays when.", name=file.name)


def _numbers(numbers: tuple[float, ...]) -> str:
    return ", ".join(f"{it:g}" for it in numbers)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]}…{text[-_LONGEST // 2 :]}"


def open_server(workspace: Workspace) -> ChaEngineServer | None:
    project = workspace.stage.played or workspace.loaded.project
    return project.platform.server if project and isinstance(project.platform, ChaEngine) else None


class ChaEngineGhost(PlatformGhost):
    """The ghost plays a Blockbench project as the editor does, without ChaEngine's resampling."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(workspace, parent)
        self._first: Frame | None = None
        self._has_molang = False
        workspace.stage.shown.connect(self._link)
        self._link()
        self.refresh()

    def usual_mode(self) -> GhostMode:
        """Resampling alone moves too little to see, and its ghost would only tint the model."""
        return GhostMode.OVERLAID if self._has_molang else GhostMode.HIDDEN

    def at_rest(self) -> Frame | None:
        return self._first

    def _link(self) -> None:
        stage, server = self.workspace.stage, open_server(self.workspace)
        preview, choice = stage.preview, stage.actor
        self.twin = None
        if server and preview and choice and (program := server.as_in_the_editor(preview.program)):
            self.twin = preview_of(program, preview.actor, preview.spec.seed)
            self._has_molang = any(True for node in program.clips for _ in node.clip.expressions())
            self._first = self.twin.fork().frame(0.0)
