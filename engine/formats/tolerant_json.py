"""JSON as the game and its authors write it: comments, trailing commas, raw tabs in strings."""

import copy
import functools
import json
import re
import threading
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from ..diagnostics import Code, File, Loss, Problems, Source, UnreadableFile
from ..diagnostics.source import JsonPath
from ..language import tr
from .entry import without_collecting
from .text import read_text

UNREADABLE_FILE = Code("unreadable-file", "error", "the file cannot be read: {reason}", cause=("file",))
BROKEN_JSON = Code(
    "broken-json", "error", "the file is not valid JSON: {reason}", cause=("file",), loses=Loss("file")
)
TEXT_AFTER_END = Code(
    "text-after-end",
    "warning",
    "the JSON ends on line {end}, so this text is not read",
    "remove the bracket that closes it too early, or this text",
    cause=("file",),
)

KEYS_AFTER_END = Code(
    "keys-after-end",
    "error",
    "the JSON ends on line {end}, so the keys from here on are lost",
    "remove the bracket that closes it too early",
    cause=("file",),
)

MOST_MARKS = 8_000_000
"""Commas, quotes, opening brackets and comments. A file's size alone does not bound the memory it takes."""

_MARKS = (",", '"', "[", "{", "//", "/*")
# An unclosed string or comment runs to the end, so that no text is ever scanned twice.
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'
# All that lies between two comments, or two last commas, is kept in one match.
_KEPT_OR_COMMENT = re.compile(rf"((?:[^\"/]++|{_STRING})++)|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_KEPT_OR_LAST_COMMA = re.compile(rf"((?:[^\",]++|{_STRING}|,(?!\s*+[]}}]))++)|,", re.DOTALL)
# Some tools pad a file with zero bytes or end it with Ctrl+Z.
_NOTHING = re.compile(r"(?:[\s\0\x1a]++|//[^\n]*+|/\*.*?\*/)*+", re.DOTALL)
_KEY = re.compile(r'"\s*+:')
_NOT_NEWLINE = re.compile(r"[^\n]")
_UNQUOTED = re.compile(r"[-!(]*[A-Za-z(]")
_PYTHON_WORD = re.compile(r"(?:True|False|None)\b")
_FULL_WIDTH = dict(zip("\uff0c\uff1a\u201c\u201d\uff5b\uff5d\u3010\u3011", ',:""{}[]', strict=True))

# Whole numbers are read as floats too, so readers meet one type of number. Most are the same few.
_DECODER = json.JSONDecoder(strict=False, parse_int=functools.lru_cache(maxsize=4096)(float))

_Document = tuple[Any, tuple[Code, tuple[int, int], int] | None]
"""A file's value, and what is wrong after its end."""

_documents: weakref.WeakKeyDictionary[File, _Document] = weakref.WeakKeyDictionary()
_passing: dict[weakref.ref[File], bool] = {}
"""Those that nobody keeps, with the one that was used last at the end."""
_most_passing: int | None = None
_remembering = threading.Lock()


class TextAfterEnd(json.JSONDecodeError):
    """Text follows a whole `value`, which ends on `end_line`. The error's place is that text's."""

    def __init__(self, value: Any, text: str, end: int, following: int) -> None:
        self.value, self.end_line = value, text.count("\n", 0, end) + 1
        super().__init__(tr(TEXT_AFTER_END.template, end=self.end_line), text, following)


def parse_json(text: str, decoder: json.JSONDecoder = _DECODER) -> Any:
    """Raises `json.JSONDecodeError`, such as `TextAfterEnd`, with the original text's line and column."""
    value, end = _first_value(text, decoder)
    if (following := _end_of_blanks(text, end)) < len(text):
        raise TextAfterEnd(value, text, end, following)
    return value


def repeated_keys(text: str) -> Iterator[JsonPath]:
    """Of valid text: the path of each key that one object has twice, with different values."""
    repeats: dict[int, tuple[object, list[str]]] = {}

    def note(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        made = dict(pairs)
        if len(made) < len(pairs):
            counts = Counter(key for key, _ in pairs)
            lost = [key for key, value in pairs if counts[key] > 1 and value != made[key]]
            repeats[id(made)] = made, lost  # holding it keeps its id its own
        return made

    objects: list[list[tuple[str, Any]]] = []
    try:
        # Few files repeat a key, and this first look runs no Python for each object.
        _first_value(text, json.JSONDecoder(strict=False, parse_int=float, object_pairs_hook=objects.append))
        if sum(map(len, map(dict, objects))) == sum(map(len, objects)):
            return
        root, _ = _first_value(text, json.JSONDecoder(strict=False, parse_int=float, object_pairs_hook=note))
    except RecursionError:  # the hook needs a little more room than plain parsing
        return
    pending: list[tuple[JsonPath, Any]] = [((), root)] if repeats else []
    while pending:
        path, value = pending.pop()
        if id(value) in repeats:
            yield from ((*path, key) for key in repeats[id(value)][1])
        inner = value.items() if isinstance(value, dict) else enumerate(value)
        pending += (((*path, key), item) for key, item in inner if isinstance(item, dict | list))


def load_json(file: File, problems: Problems, keeps: bool = True) -> Any:
    """The file's value, parsed once. None, with a problem reported, if there is none.

    Unless some caller `keeps` it, `limit_parsed_files` lets it be forgotten and parsed again.
    """
    try:
        text = read_text(file, problems)
        value, unread = _remembered(file, _documents.get(file) or _parsed(text), keeps)
        if unread:
            code, position, end = unread
            problems.report(code, Source(file, position=position), end=end)
        return value
    except UnreadableFile as error:
        problems.report(UNREADABLE_FILE, Source(file), reason=error)
    except json.JSONDecodeError as error:
        at = Source(file, position=(error.lineno, error.colno))
        problems.report(BROKEN_JSON, at, reason=_explained(error))
    except RecursionError:
        problems.report(BROKEN_JSON, Source(file), reason=tr("it is nested too deeply"))
    return None


def limit_parsed_files(most: int) -> None:
    """For a process that lives long: of the files that nobody keeps, only the last so many stay parsed.

    That makes a check about a tenth slower, so a command leaves it alone.
    """
    global _most_passing
    _most_passing = most


def _parsed(text: str) -> _Document:
    if len(text) > MOST_MARKS and sum(map(text.count, _MARKS)) > MOST_MARKS:
        raise UnreadableFile(tr("it has more than {most:,} commas, quotes and brackets", most=MOST_MARKS))
    try:
        return parse_json(text), None
    except TextAfterEnd as rest:  # the game reads the first value too
        code = KEYS_AFTER_END if _KEY.search(text, rest.pos) else TEXT_AFTER_END
        return rest.value, (code, (rest.lineno, rest.colno), rest.end_line)


def _remembered(file: File, document: _Document, keeps: bool) -> _Document:
    if _most_passing is None:
        return _documents.setdefault(file, document)
    with _remembering:
        reference, is_new = weakref.ref(file), file not in _documents
        if (_passing.pop(reference, False) or is_new) and not keeps:
            _passing[reference] = True
        while len(_passing) > _most_passing:
            del _passing[oldest := next(iter(_passing))]
            if unused := oldest():
                del _documents[unused]
                unused.compress()
        return _documents.setdefault(file, document)


def peek_json(file: File) -> Any:
    """As `load_json`, for a file that is likely of no use: nothing is kept, and nothing is reported."""
    if file in _documents:
        return load_json(file, Problems(), keeps=False)
    return load_json(File(file.path, file.read), Problems())


def with_document(file: File, value: Any) -> File:
    """Another version of a file, which is read as `value`. Its text, and so its lines, stay the same."""
    _ = file.decoded
    version = copy.copy(file)
    _documents[version] = value, None
    return version


def member(value: Any, key: str) -> Any:
    """None unless `value` is an object with that key. Unlike a `Node`, it reports nothing."""
    return value.get(key) if isinstance(value, dict) else None


def value_at(source: Source) -> Any:
    """What a JSON file holds at a place, or None."""
    return child(load_json(source.file, Problems(), keeps=False), *source.path)


def child(value: Any, *path: str | int) -> Any:
    """What lies under a path of keys and indices, or None."""
    for step in path:
        if isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            value = member(value, str(step))
    return value


def members(value: Any) -> Iterable[tuple[str, Any]]:
    return value.items() if isinstance(value, dict) else ()


def _explained(error: json.JSONDecodeError) -> str:
    """The parser's complaint, as what the author most likely did."""
    if not error.doc.strip():
        return tr("it is empty")
    rest, complaint = error.doc[error.pos : error.pos + 40].lstrip(), error.msg.removesuffix(" at")
    wants_comma = complaint.startswith("Expecting ','")
    if not rest:
        return tr("it ends too early; close each '{{' and '['")
    if rest[0] in _FULL_WIDTH:
        return tr(
            "'{found}' is a full-width or curly character; write '{wanted}'",
            found=rest[0],
            wanted=_FULL_WIDTH[rest[0]],
        )
    if rest.startswith("```"):
        return tr("remove the ``` lines that were copied along with it")
    if rest[0] == "'":
        return tr("strings take double quotes, not single ones")
    if complaint.startswith("Expecting property name") and rest[0].isalnum():
        return tr("a key needs double quotes around it")
    if complaint == "Expecting value" and (word := _PYTHON_WORD.match(rest)):
        return tr(
            "write {wanted}, not {found}", wanted=word[0].lower().replace("none", "null"), found=word[0]
        )
    if complaint == "Expecting value" and re.match(r"-?\.\d", rest):
        return tr("a number needs a 0 before its point")
    if (complaint == "Expecting value" and _UNQUOTED.match(rest)) or (wants_comma and rest[0] in "*/+?<>"):
        return tr("text and Molang expressions need double quotes around them")
    if wants_comma and rest[0] in "]}":
        return tr("this '{bracket}' does not match the bracket that is open", bracket=rest[0])
    if wants_comma:
        return tr("a ',' is missing before this")
    if complaint.startswith("Expecting ':'"):
        return tr("a ':' is missing after the key")
    return complaint[0].lower() + complaint[1:]


@without_collecting()
def _first_value(text: str, decoder: json.JSONDecoder) -> tuple[Any, int]:
    """The value that the text starts with, and the offset of its end."""
    start = _end_of_blanks(text, 0)
    try:
        return decoder.raw_decode(text, start)
    except json.JSONDecodeError:
        blanked = _KEPT_OR_COMMENT.sub(_blank, text)
    try:
        return decoder.raw_decode(blanked, start)
    except json.JSONDecodeError:
        return decoder.raw_decode(_KEPT_OR_LAST_COMMA.sub(_blank, blanked), start)


def _end_of_blanks(text: str, start: int) -> int:
    blanks = _NOTHING.match(text, start)
    return blanks.end() if blanks else start


def _blank(match: re.Match[str]) -> str:
    return match[1] or _NOT_NEWLINE.sub(" ", match[0])
