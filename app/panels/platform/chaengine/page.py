"""The page itself."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QPushButton, QScrollArea, QWidget

from .....engine.platforms.chaengine.figure import AS_ITEM, BACKGROUND, Figure
from ....text import tooltip, tr
from ....workspace import Workspace
from ....workspace.aids import Aid
from ...download_offer import MOST_HOSTS, question
from ...widgets import PanelWidget, choice_box, column, label, row
from ..ghost import mode_chooser
from .facts import closed_files, entry_facts
from .overlay import Overlay, open_server


class Page(PanelWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._shelf = workspace, workspace.shelf
        self._figure: Figure | None = None
        self._listed: list[str] = []
        self.overlay = Overlay(workspace, self)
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
        self.allow.clicked.connect(lambda: self._shelf.allow_hosts(self._listed))
        self.again.clicked.connect(lambda: self._shelf.reload())
        self.follow(self._show_entry, workspace.stage.shown)
        self.follow(self._show_values, workspace.stage.frame_changed)
        self.follow(self._show_hosts, self._shelf.downloads_changed)
        self.follow(self._show_aids, workspace.aids.changed)

    def _open_source(self) -> None:
        if self._figure:
            self._workspace.source_wanted.emit(self._figure.config.source)

    def _hold(self, values: dict[str, float]) -> None:
        pins = self._workspace.inputs.pins
        for name, value in values.items():
            pins = pins.held(name, float(value))
        self._workspace.inputs.replace(pins)

    def _show_entry(self) -> None:
        server, preview = open_server(self._workspace), self._workspace.stage.preview
        self._figure = figure = server.figure_of(preview.program) if server and preview else None
        config, backgrounds = figure and figure.config, figure.backgrounds if figure else ()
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
        self._mode_row.setVisible(self.overlay.editor is not None)
        rules = tr("A .bbmodel plays numbers only, with its curves at 20 Hz. The rest follows Bedrock.")
        self.notes.setText("\n".join((rules, *(closed_files(server.layout) if server else ()))))

    def _show_values(self) -> None:
        values = frame.values if (frame := self._workspace.stage.frame) else {}
        by_default = bool(self._figure and self._figure.config.starts_as_item)
        self.as_item.setChecked(bool(values.get(AS_ITEM, by_default)))
        place = values.get(BACKGROUND, 0)
        self.background.setCurrentIndex(int(place) if place in range(self.background.count()) else 0)

    def _show_aids(self) -> None:
        self.box.setChecked(Aid.COLLISION_BOX in self._workspace.aids.on)

    def _show_hosts(self) -> None:
        downloads = self._shelf.downloads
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
