"""From a JSON path to a line and column."""

import functools
import json

import tree_sitter_json
from tree_sitter import Language, Node, Parser

from .source import File, JsonPath, UnreadableFile


def locate(file: File, path: JsonPath) -> tuple[int, int]:
    """Line and column (from 1) of the key or list item at `path`, or of as much of it as exists."""
    try:
        content, value = _parsed(file)
    except UnreadableFile:
        return 1, 1
    found = value
    for step in path:
        if (member := _members(value).get(step)) is None:
            break
        found, value = member
    start = found.start_byte
    line_start = content.rfind(b"\n", 0, start) + 1
    return found.start_point[0] + 1, len(content[line_start:start].decode("utf-8", "replace")) + 1


@functools.lru_cache(maxsize=16)
def _parsed(file: File) -> tuple[bytes, Node]:
    content = file.text.encode("utf-8", "replace")
    root = Parser(Language(tree_sitter_json.language())).parse(content).root_node
    return content, next((node for node in root.named_children if node.type != "comment"), root)


@functools.lru_cache(maxsize=256)
def _members(value: Node) -> dict[str | int, tuple[Node, Node]]:
    """For each key or index: where it is written, and its value. A repeated key keeps the last."""
    children = [child for child in value.named_children if child.type not in ("comment", "ERROR")]
    if value.type == "array":
        return {index: (child, child) for index, child in enumerate(children)}
    members: dict[str | int, tuple[Node, Node]] = {}
    for pair in children:
        key, item = pair.child_by_field_name("key"), pair.child_by_field_name("value")
        if key is not None and item is not None:
            members[_key_text(key)] = key, item
    return members


def _key_text(key: Node) -> str:
    text = (key.text or b"").decode("utf-8", "replace")
    try:
        return json.loads(text, strict=False)
    except ValueError:
        return text
