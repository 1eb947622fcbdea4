"""Words for the window."""

import html

from PySide6.QtCore import QCoreApplication


def tr(text: str, **arguments: object) -> str:
    """Interface text in the user's language. `arguments` fill its {placeholders} afterwards."""
    return QCoreApplication.translate("Bonescope", text).format(**arguments)


def tooltip(*lines: str) -> str:
    """Qt reads a tooltip as markup when it looks like some, so text from a pack is escaped."""
    escaped = (html.escape(line) for line in lines if line)
    return "".join(f"<p style='margin:2px; white-space:pre-wrap'>{line}</p>" for line in escaped)
