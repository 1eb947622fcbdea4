"""A pack's `.lang` files, which give the names that players see."""

import re
import weakref

from ..diagnostics import File, Problems, UnreadableFile
from .text import read_text

_LINE = re.compile(r"^[^\S\n]*+\ufeff?([^\s#=][^=\n]*+)=([^\n]*)", re.MULTILINE)
"""A mark of byte order is left in the middle of a file that was joined from several."""
_NAME_LINE = re.compile(r"^[^\S\n]*+\ufeff?((?i:entity|item|tile)\.[^=\n]*+)=([^\n]*)", re.MULTILINE)
_COMMENT = re.compile(r"\t\s*#|##")
_COLOUR = re.compile("§.?")
_UNREADABLE = re.compile("[\u2880-\u28ff\ufffd]")
"""What decoding leaves of letters that were not saved as Unicode."""

_read: weakref.WeakKeyDictionary[File, dict[bool, dict[str, str]]] = weakref.WeakKeyDictionary()


def read_lang(file: File, problems: Problems, only_names: bool = False) -> dict[str, str]:
    """By key in lower case, each text as it is written. Of two lines with one key, the last counts.

    `only_names` leaves out all but entities, items and blocks, which is most of the game's own file.
    """
    try:
        text = read_text(file, problems)
    except UnreadableFile:
        return {}
    if only_names not in (known := _read.setdefault(file, {})):
        lines = (_NAME_LINE if only_names else _LINE).findall(text)
        known[only_names] = {key.strip().lower(): _COMMENT.split(it)[0].strip() for key, it in lines}
        file.compress()
    return known[only_names]


def plain_name(text: str) -> str:
    """Its first line, without colour codes and the game's glyphs. It is empty if it cannot be read."""
    lines = _COLOUR.sub("", text).replace("\\n", "\n").replace("~LINEBREAK~", "\n")
    first = re.sub("[\ue000-\uf8ff]", "", lines).strip().partition("\n")[0]
    return "" if _UNREADABLE.search(first) else " ".join(first.split())
