"""The theme and the language of the whole application, and their menus."""

import os
from collections.abc import Callable, Mapping

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QApplication, QMenu

from .. import languages
from ..panels.widgets import action
from ..settings import Settings
from ..text import tr
from ..theme import DARK, LIGHT, THEMES, Theme, apply_theme

_THEME = "theme"
_SCHEMES = {"dark": Qt.ColorScheme.Dark, "light": Qt.ColorScheme.Light}
_CHINESE_FONTS = {
    "zh_CN": ("Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC"),
    "zh_TW": ("Microsoft JhengHei UI", "PingFang TC", "Noto Sans CJK TC"),
}
"""Of Windows, macOS and Linux. A system in another language may fall back on Japanese shapes."""


def wanted_theme(settings: Settings) -> Theme:
    """Dark where the system has no preference."""
    is_light = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Light
    return THEMES.get(settings.get(_THEME, ""), LIGHT if is_light else DARK)


def apply_appearance(application: QApplication, settings: Settings) -> None:
    """For the windows that are made after it."""
    # The system draws the title bar and the file dialogs by this.
    application.styleHints().setColorScheme(_SCHEMES.get(settings.get(_THEME, ""), Qt.ColorScheme.Unknown))
    apply_theme(application, wanted_theme(settings))
    languages.use_language(language := languages.wanted_language(settings))
    font = application.font()
    font.setFamilies([font.family(), *_CHINESE_FONTS.get(language, ())])
    if font != application.font():
        application.setFont(font)
    standard_buttons = application.findChild(QTranslator) or QTranslator(application)
    application.removeTranslator(standard_buttons)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if language != "en" and standard_buttons.load(QLocale(language), "qtbase", "_", folder):
        application.installTranslator(standard_buttons)


def add_appearance_menus(parent: QMenu, settings: Settings, renew: Callable[[], None]) -> None:
    def choose_theme(name: str) -> None:
        settings.set(_THEME, name)
        renew()

    def choose_language(name: str) -> None:
        settings.set(languages.SETTING, name)
        os.environ.pop(languages.VARIABLE, None)
        renew()

    system = {"": tr("As the system")}
    themes = system | {"dark": tr("Dark theme"), "light": tr("Light theme")}
    _fill(parent.addMenu(tr("Theme")), themes, settings.get(_THEME, ""), choose_theme)
    # In two languages, so that it can be found from the wrong one.
    chosen = settings.get(languages.SETTING, "")
    _fill(parent.addMenu("Language / 语言"), system | languages.LANGUAGES, chosen, choose_language)


def _fill(menu: QMenu, titles: Mapping[str, str], chosen: str, choose: Callable[[str], None]) -> None:
    group = QActionGroup(menu)
    for name, title in titles.items():
        option = action(menu, title, lambda _, name=name: choose(name), checked=name == chosen)
        menu.addAction(group.addAction(option))
