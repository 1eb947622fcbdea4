"""A script's syntax tree, and what can be read straight off it."""

import bisect
import functools
import re
from dataclasses import dataclass, field

import tree_sitter_python
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from ....diagnostics import File, Source

_WORD = re.compile(rb"[A-Za-z_]\w*")
_ESCAPE = re.compile(r"\\(\r?\n|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[0-7]{1,3}|.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"', "\n": "", "\r\n": ""}
_QUOTED = re.compile(r"""([A-Za-z]*)("{3}|'{3}|"|')(.*)\2""", re.DOTALL)
_TOKEN = re.compile(
    rb"""("{3}|'{3})(?:\\.|(?!\1)[^\\])*+\1?|(["'])(?:\\.|(?!\2)[^\\\n])*+\2?"""  # strings
    rb"|#[^\n]*|\\?\r?\n|[][(){}]|\b(?:async|await|nonlocal)\b",
    re.DOTALL,
)


@dataclass(eq=False)
class Script:
    path: tuple[str, ...]
    """Its folders, then its name without the ending."""
    file: File
    content: bytes = field(repr=False)

    @functools.cached_property
    def root(self) -> Node:
        parser = Parser(_language())
        root = parser.parse(self.content).root_node
        if root.has_error and not (second := parser.parse(_plainer(self.content)).root_node).has_error:
            return second
        return root

    @functools.cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(b"\n", self.content))]

    @functools.cached_property
    def words(self) -> frozenset[str]:
        return words_in(self.content)

    @functools.cached_property
    def changing(self) -> frozenset[str]:
        """Names that stand for state, which handlers change in an order that is not known."""
        declared = re.findall(rb"^\s*global\s+(.+)", self.content, re.MULTILINE)
        return words_in(b" ".join(declared)) | {"self", "cls"}

    @property
    def on_server(self) -> bool:
        return "extraServerApi" in self.words and "extraClientApi" not in self.words

    def source_of(self, node: Node) -> Source:
        line = bisect.bisect(self._line_starts, node.start_byte)
        column = len(self.content[self._line_starts[line - 1] : node.start_byte].decode("utf-8", "replace"))
        return Source(self.file, position=(line, column + 1))

    def find(self, pattern: str) -> list[Node]:
        """The nodes that a tree-sitter query captures as `@it`, in order."""
        found = QueryCursor(_query(pattern)).captures(self.root).get("it", [])
        return sorted(found, key=lambda node: node.start_byte)

    def first_error(self) -> Node | None:
        node = self.root
        while inner := next((it for it in node.children if it.has_error), None):
            node = inner
        return node if node.has_error else None


def words_in(content: bytes | None) -> frozenset[str]:
    return frozenset(word.decode() for word in set(_WORD.findall(content or b"")))


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def parts(node: Node | None) -> list[Node]:
    return [it for it in node.named_children if not it.is_extra] if node else []


def part(node: Node, name: str) -> Node:
    """A field that the grammar requires, in a tree without errors."""
    found = node.child_by_field_name(name)
    assert found is not None, f"{node.type} has no {name}"
    return found


def string_of(node: Node) -> str | None:
    """None for what Python 2 does not have."""
    match = _QUOTED.fullmatch(text_of(node))
    if match is None or "f" in match[1].lower():
        return None
    return match[3] if "r" in match[1].lower() else _ESCAPE.sub(_unescaped, match[3])


def number_of(node: Node) -> float | None:
    digits = text_of(node).rstrip("lL")
    try:
        if node.type == "float":
            return float(digits)
        whole = int(digits, 8) if re.fullmatch("0[0-7]+", digits) else int(digits, 0)
    except ValueError:
        return None
    return whole if whole < 2**128 else None


def _plainer(content: bytes) -> bytes:
    """The same Python 2 at the same offsets, without what the grammar stumbles over.

    That is a line inside brackets that is indented less than its block, and Python 3's keywords as names.
    """
    depth = 0

    def plain(found: re.Match[bytes]) -> bytes:
        nonlocal depth
        token = found[0]
        depth += (token in b"([{") - (token in b")]}")
        if depth > 0 and token[0] in b"#\\\r\n":
            return b" " * len(token)
        return token.upper() if token.isalpha() else token

    return _TOKEN.sub(plain, content)


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    if code[0] in "xu" and len(code) > 1:
        return chr(int(code[1:], 16)).encode("utf-8", "replace").decode()
    return _ESCAPED.get(code, match[0])


@functools.cache
def _language() -> Language:
    return Language(tree_sitter_python.language())


@functools.cache
def _query(pattern: str) -> Query:
    return Query(_language(), pattern)
