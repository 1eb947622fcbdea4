"""Words for the window and the terminal."""

import html
import unicodedata

from ..engine.diagnostics import Diagnostic
from ..engine.language import marked, tr

__all__ = ["KIND_TITLES", "literal", "marked", "named", "problem_line", "searchable", "tooltip", "tr"]

KIND_TITLES = {
    "entity": marked("Entities"),
    "attachable": marked("Attachables"),
    "model": marked("Models"),
    "particle": marked("Particle effects"),
    "block": marked("Blocks"),
}


def tooltip(*lines: str) -> str:
    """Qt reads a tooltip as markup when it looks like some, so text from a pack is escaped."""
    escaped = (html.escape(line) for line in lines if line)
    return "".join(f"<p style='margin:2px; white-space:pre-wrap'>{line}</p>" for line in escaped)


def named(name: str, identifier: str) -> str:
    """Both on one line, or the identifier alone where there is no name."""
    return f"{name} ({identifier})" if name else identifier


def searchable(text: str) -> str:
    """In one case and one width, since a Chinese keyboard may type letters and colons twice as wide."""
    return unicodedata.normalize("NFKC", text).casefold()


def problem_line(problem: Diagnostic, repeats: int = 0) -> str:
    place = f"{problem.file}:{problem.line}:{problem.column}"
    message = problem.message
    if repeats:
        message = tr("{problem} (and {count} more like it)", problem=message, count=repeats)
    # The severity stays English, for the problem matchers of editors.
    return f"{place}: {problem.severity}: {message} [{problem.code}]"


def literal(text: str) -> str:
    """For a button or a menu, which would take an ampersand for a shortcut."""
    return text.replace("&", "&&")
