"""Editing JSON as text, so that its comments, order, spelling and line ends stay as the author has them.

The text must be valid, but for comments and trailing commas. Of a repeated key, the last is the one in force.
"""

import json
import re
from typing import Any, NamedTuple

from ..diagnostics.source import JsonPath

_GAP = re.compile(r"(?:\s++|//[^\r\n]*+|/\*.*?\*/)*+", re.DOTALL)
_REST_OF_LINE = re.compile(r"(?:[ \t]++|//[^\r\n]*+|/\*.*?\*/)*+", re.DOTALL)
# The reader's own decoder finds where a plain value ends, so the two never disagree.
_DECODER = json.JSONDecoder(strict=False)


class _Member(NamedTuple):
    """Offsets in the text. `start` is that of the key, where there is one."""

    key: str | int
    start: int
    value: int
    end: int
    comma: int | None


def set_value(text: str, path: JsonPath, value: Any) -> str:
    """Replaces the value at `path`, or adds it at the end of its holder, which must be there."""
    members, _ = _members(text, _start_of(text, path[:-1]))
    if (old := {it.key: it for it in members}.get(path[-1])) is None:
        return insert_value(text, path, value)
    return text[: old.value] + _dumped(value) + text[old.end :]


def insert_value(text: str, path: JsonPath, value: Any) -> str:
    """Adds a member before the one at `path`, or else last. It is laid out like its neighbour."""
    opening = _start_of(text, path[:-1])
    members, _ = _members(text, opening)
    new = f"{_dumped(path[-1])}: {_dumped(value)}" if text[opening] == "{" else _dumped(value)
    if not members:
        return text[: opening + 1] + new + text[opening + 1 :]
    place = next((index for index, it in enumerate(members) if it.key == path[-1]), len(members))
    line_break = _line_break_before(text, members[min(place, len(members) - 1)].start)
    if place == 0:
        at = members[0].start
        return f"{text[:at]}{new},{line_break or ' '}{text[at:]}"
    before = members[place - 1]
    at = before.end if before.comma is None else before.comma + 1
    if line_break:  # a comment at the end of the line stays with its value
        at = _past(_REST_OF_LINE, text, at)
    if before.comma is None:
        return f"{text[: before.end]},{text[before.end : at]}{line_break or ' '}{new}{text[at:]}"
    return f"{text[:at]}{line_break or ' '}{new},{text[at:]}"


def pasted_member(text: str, path: JsonPath, value: Any) -> tuple[str, int, int]:
    """What a person would paste to the same end as `set_value`, and the span that it replaces.

    It has its key, and its comma. A new member goes first in its holder, where no other comma changes.
    """
    opening = _start_of(text, path[:-1])
    members, _ = _members(text, opening)
    new = f"{_dumped(path[-1])}: {_dumped(value)}" if text[opening] == "{" else _dumped(value)
    if (old := {it.key: it for it in members}.get(path[-1])) is None:
        return new + "," * bool(members), opening + 1, opening + 1
    has_comma = old.comma == old.end
    return new + "," * has_comma, old.start, old.end + has_comma


def remove_value(text: str, path: JsonPath) -> str:
    """Removes the member at `path`, if there is one. The comments around it stay."""
    members, _ = _members(text, _start_of(text, path[:-1]))
    if (old := {it.key: it for it in members}.get(path[-1])) is None:
        return text
    if old.comma is not None:
        text = text[: old.comma] + text[old.comma + 1 :]
    head, tail = text[: old.start], text[old.end :]
    line_break = _line_break_before(text, old.start)
    if line_break and tail.lstrip(" \t").startswith(("\r", "\n")):
        head = head.removesuffix(line_break)
    elif old.comma is None and not line_break:
        head = head.rstrip(" \t")
    else:
        tail = tail.lstrip(" \t")
    if old.comma is None and len(members) > 1 and (comma := members[-2].comma):
        head = head[:comma] + head[comma + 1 :]
    return head + tail if isinstance(old.key, int) else remove_value(head + tail, path)


def _start_of(text: str, path: JsonPath) -> int:
    at = _past(_GAP, text, 0)
    for step in path:
        at = {it.key: it.value for it in _members(text, at)[0]}[step]
    return at


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    """Those of the object or list that starts at `opening`, and where it ends."""
    members, at = [], _past(_GAP, text, opening + 1)
    while text[at] not in "]}":
        key, start = len(members), at
        if text[opening] == "{":
            key, at = _DECODER.raw_decode(text, at)
            at = _past(_GAP, text, _past(_GAP, text, at) + 1)
        value, end = at, (_members(text, at) if text[at] in "[{" else _DECODER.raw_decode(text, at))[1]
        at = _past(_GAP, text, end)
        members.append(_Member(key, start, value, end, at if text[at] == "," else None))
        at = _past(_GAP, text, at + (text[at] == ","))
    return members, at + 1


def _past(pattern: re.Pattern[str], text: str, at: int) -> int:
    return found.end() if (found := pattern.match(text, at)) else at


def _line_break_before(text: str, at: int) -> str:
    """The line end and indentation before `at`, or nothing if `at` does not start its line."""
    above = text[:at].rstrip(" \t")
    return text[len(above) - 1 - above.endswith("\r\n") : at] if above.endswith("\n") else ""


def _dumped(value: Any) -> str:
    """Half a surrogate pair, as in a file name that is not Unicode, becomes an escape."""
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace").decode()
