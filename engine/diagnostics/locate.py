"""From a JSON path to a line and column."""

import functools
import json
import re
from collections.abc import Iterator

import tree_sitter_json
from tree_sitter import Language, Node, Parser

from .source import File, JsonPath, UnreadableFile

MOST_MARKS = 2_000_000
"""Commas, quotes and opening brackets. The syntax tree of a file with more would take gigabytes."""

_STRING = re.compile(rb'"((?:[^"\\]++|\\.)*+)"', re.DOTALL)
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u....|\\u....|\\.|.", re.DOTALL)


def locate(file: File, path: JsonPath, spot: int | str | None = None) -> tuple[int, int]:
    """Line and column (from 1) of the key or list item at `path`, or of as much of it as exists.

    With a `spot`, of that place inside its string.
    """
    try:
        content, value = _parsed(file)
    except UnreadableFile:
        return 1, 1
    found = value
    for step in path:
        if (member := _members(value).get(step)) is None:
            spot = None
            break
        found, value = member
    inside = None if spot is None else _inside(content, value, spot)
    node, start = (value, inside) if inside else (found, found.start_byte)
    line = node.start_point[0] + content.count(b"\n", node.start_byte, start) + 1
    line_start = content.rfind(b"\n", 0, start) + 1
    return line, len(content[line_start:start].decode("utf-8", "replace")) + 1


def _inside(content: bytes, first: Node, spot: int | str) -> int | None:
    """The byte at which a spot lies. An escape is one character of the string, but several of the file."""
    for start, written in _lines(content, first):
        text = _unescaped(f'"{written}"')
        if not text.strip():
            continue
        if isinstance(spot, str):
            if (match := re.search(spot, text, re.IGNORECASE)) is None:
                continue
            spot = match.start()
        if spot <= len(text):
            return start + len("".join(_CHARACTER.findall(written)[:spot]).encode("utf-8", "replace"))
        spot -= len(text) + 1
    return None


def _lines(content: bytes, first: Node) -> Iterator[tuple[int, str]]:
    """A string and those that follow it in its list: where each starts, and its text as written."""
    node: Node | None = first
    while node is not None:
        if node.type == "string" and (match := _STRING.match(content, node.start_byte)):
            yield match.start(1), match[1].decode("utf-8", "replace")
        node = node.next_named_sibling


@functools.lru_cache(maxsize=8)
def _parsed(file: File) -> tuple[bytes, Node]:
    content = file.text.encode("utf-8", "replace")
    if len(content) > MOST_MARKS and sum(map(content.count, b',"[{')) > MOST_MARKS:
        content = b""  # every place is then its start
    root = Parser(Language(tree_sitter_json.language())).parse(content).root_node
    return content, next((node for node in root.named_children if node.type != "comment"), root)


@functools.lru_cache(maxsize=48)
def _members(value: Node) -> dict[str | int, tuple[Node, Node]]:
    """For each key or index: where it is written, and its value. A repeated key keeps the last."""
    children = [child for child in value.named_children if child.type not in ("comment", "ERROR")]
    if value.type == "array":
        return {index: (child, child) for index, child in enumerate(children)}
    members: dict[str | int, tuple[Node, Node]] = {}
    for pair in children:
        key, item = pair.child_by_field_name("key"), pair.child_by_field_name("value")
        if key is not None and item is not None:
            members[_unescaped((key.text or b"").decode("utf-8", "replace"))] = key, item
    return members


def _unescaped(text: str) -> str:
    try:
        return json.loads(text, strict=False)
    except ValueError:
        return text
