"""Which language Bonescope speaks."""

import json
import locale
import os
import re
import sys
from pathlib import Path

from ..engine.language import speak
from ..resources import resource_path
from .settings import Settings

LANGUAGES = {"en": "English", "zh_CN": "简体中文", "zh_TW": "繁體中文"}
"""Each under its own name. All but English have a table in `resources/translations`."""
SETTING = "language"
VARIABLE = "BONESCOPE_LANGUAGE"

_LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def wanted_language(settings: Settings) -> str:
    """That of the environment variable, or else the one chosen in the window, or else the system's."""
    return closest_language(os.environ.get(VARIABLE) or settings.get(SETTING, "") or system_locale())


def use_language(language: str) -> None:
    if language == "en":
        speak({})
    else:
        speak(json.loads(resource_path(f"translations/{language}.json").read_bytes()), language)


def closest_language(name: str) -> str:
    """For a locale as any system spells it, such as zh_HK.UTF-8 or zh-Hans-SG."""
    language, *parts = re.split(r"[-_.@]", name.lower())
    if language != "zh":
        return "en"
    is_traditional = "hans" not in parts and not {"hant", "tw", "hk", "mo"}.isdisjoint(parts)
    return "zh_TW" if is_traditional else "zh_CN"


def system_locale() -> str:
    """Found without Qt, which the text commands do not load."""
    if named := next(filter(None, map(os.environ.get, _LOCALE_VARIABLES)), None):
        return named.partition(":")[0]
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return _macos_language() if sys.platform == "darwin" else ""


def _macos_language() -> str:
    """A program that the Finder starts has no LANG."""
    import plistlib

    try:
        stored = plistlib.loads((Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes())
        return str(stored["AppleLanguages"][0])
    except (OSError, ValueError, LookupError):
        return ""
