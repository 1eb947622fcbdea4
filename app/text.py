"""Words for the window."""

import html

from ..engine.language import marked, tr

__all__ = ["marked", "tooltip", "tr"]


def tooltip(*lines: str) -> str:
    """Qt reads a tooltip as markup when it looks like some, so text from a pack is escaped."""
    escaped = (html.escape(line) for line in lines if line)
    return "".join(f"<p style='margin:2px; white-space:pre-wrap'>{line}</p>" for line in escaped)
