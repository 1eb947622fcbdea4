"""JSON as the game and its authors write it: comments, trailing commas, raw tabs in strings."""

import json
import re
import weakref
from typing import Any

from ..diagnostics import Code, File, Problems, Source, UnreadableFile

UNREADABLE_FILE = Code("unreadable-file", "error", "the file cannot be read: {reason}")
BROKEN_JSON = Code("broken-json", "error", "the file is not valid JSON: {reason}")

# An unclosed string or comment runs to the end, so that no text is ever scanned twice.
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*[]}}])", re.DOTALL)
_NOT_NEWLINE = re.compile(r"[^\n]")

# Whole numbers are read as floats too, so readers meet one type of number.
_DECODER = json.JSONDecoder(strict=False, parse_int=float)

_documents: weakref.WeakKeyDictionary[File, Any] = weakref.WeakKeyDictionary()


def parse_json(text: str) -> Any:
    """Raises `json.JSONDecodeError`, with the line and column of the original text."""
    try:
        return _first_value(text)
    except json.JSONDecodeError:
        blanked = _STRING_OR_COMMENT.sub(_blank, text)
        return _first_value(_STRING_OR_LAST_COMMA.sub(_blank, blanked))


def load_json(file: File, problems: Problems) -> Any:
    """The file's value, parsed once. None, with a problem reported, if there is none."""
    try:
        if file not in _documents:
            _documents[file] = parse_json(file.text)
        return _documents[file]
    except UnreadableFile as error:
        problems.report(UNREADABLE_FILE, Source(file), reason=error)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at") if error.doc.strip() else "it is empty"
        at = Source(file, position=(error.lineno, error.colno))
        problems.report(BROKEN_JSON, at, reason=reason[0].lower() + reason[1:])
    except RecursionError:
        problems.report(BROKEN_JSON, Source(file), reason="it is nested too deeply")
    return None


def _first_value(text: str) -> Any:
    """Like the game, ignore whatever follows it."""
    return _DECODER.raw_decode(text, len(text) - len(text.lstrip()))[0]


def _blank(match: re.Match[str]) -> str:
    return match[1] or _NOT_NEWLINE.sub(" ", match[0])
