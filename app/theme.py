"""Colours and icons."""

from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

WINDOW = "#202329"
BASE = "#191b20"
RAISED = "#2f343d"
LINE = "#434a56"
TEXT = "#e3e6ec"
MUTED = "#959dab"
ACCENT = "#f0a14b"
"""What is live: the playhead and the active state."""
SELECTED = "#3d6fb4"
PINNED = "#6fb1ff"
SEVERITIES = {"error": "#f2706b", "warning": "#e8c252", "note": "#8fb8e8"}

_STYLE_SHEET = f"""
QMainWindow::separator {{ background: {BASE}; width: 4px; height: 4px; }}
QDockWidget::title {{ padding: 5px 8px; }}
QToolBar {{ border: none; padding: 2px; spacing: 2px; }}
QStatusBar {{ color: {MUTED}; }}
QStatusBar::item {{ border: none; }}
QListView, QTreeView, QScrollArea, QGraphicsView {{ border: none; }}
QTreeView::item, QListView::item {{ padding: 2px; }}
QCheckBox::indicator:unchecked {{ border: 1px solid {MUTED}; background: {BASE}; width: 12px; height: 12px; }}
QToolTip {{ color: {TEXT}; background: {RAISED}; border: 1px solid {LINE}; }}
"""


def apply_theme(application: QApplication) -> None:
    role, palette = QPalette.ColorRole, QPalette(QColor(RAISED), QColor(WINDOW))
    colours = {
        role.Base: BASE,
        role.AlternateBase: WINDOW,
        role.Text: TEXT,
        role.WindowText: TEXT,
        role.ButtonText: TEXT,
        role.PlaceholderText: MUTED,
        role.Highlight: SELECTED,
        role.Accent: SELECTED,
        role.HighlightedText: "#ffffff",
        role.Link: PINNED,
    }
    for part, colour in colours.items():
        palette.setColor(part, QColor(colour))
    for part in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor(MUTED).darker(130))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(_STYLE_SHEET)


def icon(name: str, colour: str = TEXT) -> QIcon:
    """One of the Material Design icons."""
    import qtawesome

    return qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled=LINE)
