"""Where a definition came from."""

import functools
import json
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import tree_sitter_json
from tree_sitter import Language, Node, Parser

JsonPath = tuple[str | int, ...]

_BLOCKBENCH_SUFFIXES = (".bbmodel", ".fmmodel")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
# Braille patterns pass for no letters, and there is one for each byte, so two names never become one.
_STAND_INS = {0xDC00 + byte: 0x2800 + byte for byte in range(0x80, 0x100)}


class UnreadableFile(Exception):
    """This is raised when a file's bytes cannot be had. Its argument is the reason."""


@dataclass(eq=False, slots=True, weakref_slot=True)
class File:
    """This is one file, on disk or inside an archive."""

    path: str
    """What the user can open: for an archive's member, the archive's path and then the member's."""
    read: Callable[[], bytes] = field(repr=False)
    """Raises `UnreadableFile`."""
    suffix: str = field(init=False, repr=False)
    """The ending, with its dot, in lower case."""
    _content: "DecodedText | _CompressedText | None" = field(init=False, repr=False)

    def __post_init__(self) -> None:
        _, dot, ending = self.name.rpartition(".")
        self.suffix = sys.intern(dot + ending.lower()) if dot else ""
        self._content = None

    @property
    def name(self) -> str:
        return name_in(self.path)

    @property
    def posix_path(self) -> str:
        return self.path.replace("\\", "/")

    @property
    def stem(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def decoded(self) -> "DecodedText":
        """The content as it was first read, so that lines are found in the text that was parsed."""
        if (content := self._content) is None:
            content = self._content = decode_with_fault(self.read())
        return content if isinstance(content, DecodedText) else _expanded(content)

    @property
    def text(self) -> str:
        return self.decoded.text

    def compress(self) -> None:
        """For a file that is not in use. Reading its text again would not do, as it may have been saved."""
        if isinstance(content := self._content, DecodedText):
            self._content = _CompressedText(zlib.compress(content.text.encode(), 1), content.fault)


class Source(NamedTuple):
    """A source names a value in a file by its JSON path. Its line is looked up only when it is shown."""

    file: File
    path: JsonPath = ()
    position: tuple[int, int] | None = None
    """Line and column from 1, where a reader knows them already."""
    spot: int | str | None = None
    """A place inside the string at `path`: an offset, or a pattern to find. In a script whose lines are
    joined, `path` is the first line's and the place may lie in a later one."""

    def inside(self, spot: int | str) -> "Source":
        return Source(self.file, self.path, self.position, spot)

    def child(self, *keys: str | int) -> "Source":
        # Readers call this for every value, and the class's own constructor takes twice as long.
        return tuple.__new__(Source, (self.file, self.path + keys, None, None))

    def key_at(self, time: float) -> "Source":
        """Of a track: its key, under the usual spellings of a time. For any other, the track itself."""
        spellings = (repr(time), *(f"{time:.{digits}f}" for digits in range(7)))
        keys = (self.child(it) for it in spellings if float(it) == time)
        return next((key for key in keys if key.locate() != self.locate()), self)

    def written(self) -> str:
        """The value as its file spells it, which tells `0` from `0.0`. Empty where it is absent."""
        values = _along(self.file, self.path)
        return _text(values[-1]) if values and len(values) == len(self.path) else ""

    def trail(self) -> str:
        """In a Blockbench project that is saved on one line: the named things that lead here."""
        if self.file.suffix not in _BLOCKBENCH_SUFFIXES or not self.path or self.locate()[0] > 1:
            return ""
        return " > ".join(filter(None, map(_title, _along(self.file, self.path))))

    def locate(self) -> tuple[int, int]:
        """Line and column, from 1."""
        if self.position or not self.path:
            return self.position or (1, 1)

        return locate(self.file, self.path, self.spot)


def name_in(path: str) -> str:
    """The last part of a path that was written on any system."""
    return path.replace("\\", "/").rpartition("/")[2]


class DecodedText(NamedTuple):
    """This holds a file's text, and the line and column of its first byte that is not UTF-8."""

    text: str
    fault: tuple[int, int] | None


class _CompressedText(NamedTuple):
    content: bytes
    fault: tuple[int, int] | None


@functools.lru_cache(maxsize=8)
def _expanded(compressed: _CompressedText) -> DecodedText:
    return DecodedText(zlib.decompress(compressed.content).decode(), compressed.fault)


def decode(content: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32. Each byte that is not UTF-8 gets a stand-in, so never save such text."""
    return decode_with_fault(content).text


def decode_with_fault(content: bytes) -> DecodedText:
    encoding = json.detect_encoding(content)
    text = content.decode(encoding, "surrogateescape" if encoding.startswith("utf-8") else "replace")
    if text.count("\r") > text.count("\r\n"):
        text = _LONE_RETURN.sub("\n", text)  # or a comment would run on past the end of its line
    if text.isascii() or (found := _ESCAPED_BYTE.search(text)) is None:
        return DecodedText(text, None)
    at = found.start()
    return DecodedText(
        text.translate(_STAND_INS), (text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))
    )


MOST_MARKS = 2_000_000
"""Commas, quotes and opening brackets. The syntax tree of a file with more would take gigabytes."""

_STRING = re.compile(rb'"((?:[^"\\]++|\\.)*+)"', re.DOTALL)
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u....|\\u....|\\.|.", re.DOTALL)


def locate(file: File, path: JsonPath, spot: int | str | None = None) -> tuple[int, int]:
    """Line and column (from 1) of the key or list item at `path`, or of as much of it as exists.

    With a `spot`, of that place inside its string.
    """
    try:
        content, value = _parsed(file.text)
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


def _along(file: File, path: JsonPath) -> list[Node]:
    """The value at each step of a path, as far as it exists."""
    try:
        values = [_parsed(file.text)[1]]
    except UnreadableFile:
        return []
    for step in path:
        if (member := _members(values[-1]).get(step)) is None:
            break
        values.append(member[1])
    return values[1:]


def _title(value: Node) -> str:
    """The name of an animation, a bone or an element, or the channel and the time of a key."""
    members = _members(value) if value.type == "object" else {}
    found = {key: _text(members[key][1]) for key in ("name", "channel", "time") if key in members}
    name = str(_unescaped(found.get("name") or found.get("channel", "")))[:80]
    return f"{name} {found['time'][:12]} s" if "time" in found else name


def _text(value: Node) -> str:
    return (value.text or b"").decode("utf-8", "replace")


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
def _parsed(text: str) -> tuple[bytes, Node]:
    content = text.encode("utf-8", "replace")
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
            members[_unescaped(_text(key))] = key, item
    return members


def forget_syntax_trees() -> None:
    """Once lines have been looked up. The tree of a large file takes many times its size."""
    _parsed.cache_clear()
    _members.cache_clear()


def _unescaped(text: str) -> str:
    try:
        return json.loads(text, strict=False)
    except ValueError:
        return text
