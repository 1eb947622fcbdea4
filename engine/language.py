"""Text for people, in their language. It is English until the application chooses another."""

from collections.abc import Mapping

ENGLISH = "en_US"

_translations: dict[str, str] = {}
_language = [ENGLISH]


def speak(translations: Mapping[str, str], language: str = ENGLISH) -> None:
    """`translations` are by their English text. What they lack stays English."""
    _language[:] = [language]
    _translations.clear()
    _translations.update(translations)


def spoken_language() -> str:
    """As the game names its language files."""
    return _language[0]


def spoken() -> dict[str, str]:
    """What to give `speak` in another process."""
    return dict(_translations)


def tr(text: str, /, **arguments: object) -> str:
    """`text` is a literal, or was marked. `arguments` fill its {placeholders} after it is translated."""
    return translated(text).format_map(arguments)


def translated(text: str) -> str:
    """For text whose braces are no placeholders: help, and descriptions from the tables."""
    return _translations.get(text, text)


def marked(text: str) -> str:
    """For a literal in a table, so that it gets a translation. It goes through `tr` when it is shown."""
    return text


def suggesting(problem: str, meant: str | None) -> str:
    """With the name that was probably meant, if there is one."""
    return tr("{problem}; did you mean '{name}'?", problem=problem, name=meant) if meant else problem
