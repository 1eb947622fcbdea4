"""Colours and icons. A window keeps the colours that were in force when it was made."""

import functools
from dataclasses import asdict, dataclass

from fonticon_mdi6 import MDI6
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPalette, QPixmap, QRawFont
from PySide6.QtWidgets import QApplication

from ..resources import resource_path


@dataclass
class Theme:
    """A theme is the set of colours that the window is drawn in."""

    window: str
    base: str
    raised: str
    line: str
    text: str
    muted: str
    accent: str
    """What is live: the playhead and the active state."""
    selected: str
    pinned: str
    error: str
    warning: str
    note: str
    green: str
    mint: str
    teal: str
    violet: str
    pink: str
    alarm: str
    """Behind the text of a refusal."""
    studio: str
    """Behind the subject."""
    states: tuple[str, ...]
    """Behind text, to tell neighbours apart."""

    def of(self, name: str) -> str:
        """A colour by its name, which may be a severity."""
        return getattr(self, name)

    @property
    def axes(self) -> tuple[str, ...]:
        return self.error, self.green, self.pinned

    @property
    def curves(self) -> tuple[str, ...]:
        return self.warning, self.violet, self.teal, self.pink, self.green, self.note


DARK = Theme(
    window="#202329",
    base="#191b20",
    raised="#2f343d",
    line="#434a56",
    text="#e3e6ec",
    muted="#959dab",
    accent="#f0a14b",
    selected="#3d6fb4",
    pinned="#6fb1ff",
    error="#f2706b",
    warning="#e8c252",
    note="#8fb8e8",
    green="#7ccf8a",
    mint="#7fc4a8",
    teal="#5fd0c5",
    violet="#c792ea",
    pink="#f29fc0",
    alarm="#4a2a2c",
    studio="#282c35",
    states=("#3b5578", "#3f7058", "#7d562e", "#6b4d8a", "#8a4552", "#2b6a75", "#62672f", "#565d94"),
)
LIGHT = Theme(
    window="#f0f1f4",
    base="#ffffff",
    raised="#e2e5ea",
    line="#bcc2cc",
    text="#1c2028",
    muted="#5b6472",
    accent="#a85400",
    selected="#2f6bc0",
    pinned="#155fc0",
    error="#c0302b",
    warning="#866200",
    note="#38689e",
    green="#1e7634",
    mint="#27745a",
    teal="#0b726a",
    violet="#7d3cb0",
    pink="#b03468",
    alarm="#fbe1df",
    studio="#d3d8e0",
    states=("#bcd3f2", "#b9e3cb", "#f2d5ae", "#dcc8f0", "#f3c3cc", "#b2e0e6", "#dde0a8", "#c8ccf4"),
)

THEMES = {"dark": DARK, "light": LIGHT}

theme = Theme(**asdict(DARK))
"""The one in force. Read its colours when they are needed, never at import."""

_EM = 512
_ICON_SHARE = 0.875
"""Of an icon's height that the font's square takes."""

_STYLE_SHEET = """
QMainWindow::separator {{ background: {base}; width: 4px; height: 4px; }}
QToolBar {{ border: none; padding: 2px; spacing: 2px; }}
#tools QToolButton {{ border: 1px solid transparent; border-radius: 4px; padding: 3px 0 3px 6px; }}
#tools QToolButton:hover {{ background: {raised}; }}
#tools QToolButton:checked, #tools QToolButton:pressed {{ background: {raised}; border-color: {line}; }}
#tools QToolButton:focus {{ border-color: {pinned}; }}
QStatusBar {{ color: {muted}; }}
QStatusBar::item {{ border: none; }}
QListView, QTreeView, QScrollArea, QGraphicsView {{ border: none; }}
QTreeView::item, QListView::item {{ padding: 2px; }}
QCheckBox::indicator, QRadioButton::indicator, QAbstractItemView::indicator, QMenu::indicator
    {{ border: 1px solid {muted}; border-radius: 2px; background: {base}; width: 12px; height: 12px; }}
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked, QMenu::indicator:checked
    {{ border-color: {selected}; background: {selected}; image: url("{icons}/tick.svg"); }}
QAbstractItemView::indicator:indeterminate {{ background: {selected}; image: url("{icons}/dash.svg"); }}
QRadioButton::indicator {{ border-radius: 7px; }}
QRadioButton::indicator:checked {{ background: {selected}; image: url("{icons}/dot.svg"); }}
QCheckBox::indicator:disabled {{ border-color: {line}; }}
QCheckBox::indicator:checked:disabled {{ background: {line}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QMenu {{ border: 1px solid {line}; }}
QMenu::item {{ padding: 3px 20px 3px 8px; }}
QMenu::item:selected {{ background: {selected}; color: white; }}
QMenu::item:disabled {{ background: none; color: {muted}; }}
QMenu::indicator, QMenu::icon {{ left: 5px; }}
QMenu::indicator:exclusive {{ border-radius: 7px; }}
QMenu::indicator:exclusive:checked {{ image: url("{icons}/dot.svg"); }}
QMenu::separator {{ height: 1px; background: {line}; margin: 3px 6px; }}
QToolTip {{ color: {text}; background: {raised}; border: 1px solid {line}; }}
"""


def apply_theme(application: QApplication, chosen: Theme = DARK) -> None:
    vars(theme).update(vars(chosen))
    role, palette = QPalette.ColorRole, QPalette(QColor(theme.raised), QColor(theme.window))
    colours = {
        role.Base: theme.base,
        role.AlternateBase: theme.window,
        role.Text: theme.text,
        role.WindowText: theme.text,
        role.ButtonText: theme.text,
        role.PlaceholderText: theme.muted,
        role.Highlight: theme.selected,
        role.Accent: theme.selected,
        role.HighlightedText: "#ffffff",
        role.Link: theme.pinned,
    }
    for part, colour in colours.items():
        palette.setColor(part, QColor(colour))
    faded = QColor(theme.muted)
    faded.setAlpha(170)
    for part in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, part, faded)
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(_STYLE_SHEET.format(icons=resource_path("icons").as_posix(), **vars(theme)))


def icon(name: str, colour: str = "") -> QIcon:
    """One of the Material Design icons, in the colour of text unless another is given."""
    return _icon(name, colour or theme.text, theme.line)


@functools.cache
def _icon(name: str, colour: str, disabled_colour: str) -> QIcon:
    colours = {QIcon.Mode.Disabled: disabled_colour, QIcon.Mode.Selected: "#ffffff"}
    character = getattr(MDI6, name.replace("-", "_"))[-1]
    return QIcon(_GlyphEngine(character, dict.fromkeys(QIcon.Mode, colour) | colours))


class _GlyphEngine(QIconEngine):
    """This paints one character of the icon font, sharp at every size."""

    def __init__(self, character: str, colours: dict[QIcon.Mode, str]) -> None:
        super().__init__()
        self._character, self._colours = character, colours

    def clone(self) -> QIconEngine:
        return _GlyphEngine(self._character, self._colours)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.drawPixmap(rect, self.pixmap(rect.size() * painter.device().devicePixelRatioF(), mode, state))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        return _glyph(self._character, self._colours[mode], size.width(), size.height())


@functools.lru_cache(maxsize=512)
def _glyph(character: str, colour: str, width: int, height: int) -> QPixmap:
    font, picture = _icon_font(), QPixmap(max(width, 1), max(height, 1))
    outline = font.pathForGlyph(font.glyphIndexesForString(character)[0])
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(width / 2, height / 2)
        painter.scale(scale := round(_ICON_SHARE * min(width, height)) / _EM, scale)
        painter.translate(-_EM / 2, (font.ascent() - font.descent()) / 2)
        painter.fillPath(outline, QColor(colour))
    return picture


@functools.cache
def _icon_font() -> QRawFont:
    return QRawFont(MDI6.__font_file__, _EM)


def own_icon() -> QIcon:
    return QIcon(str(resource_path("icons/bonescope.svg")))
