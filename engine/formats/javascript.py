"""JavaScript and TypeScript, read and never run: where methods are called, and with what constants.

TypeScript's grammar reads both.
"""

import bisect
import functools
import itertools
import math
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from ..diagnostics import Code, File, Problems, Source, UnreadableFile
from ..language import tr
from .text import read_text

SCRIPT_SUFFIXES = (".ts", ".js", ".mts", ".mjs")
LARGEST_SCRIPT, LARGEST_TOTAL = 2**19, 2**22
"""Bytes. One that is not valid counts eightfold towards the total, as it is much slower to parse."""
DEEPEST_SYNTAX = 200
MOST_VALUES, LONGEST_TEXT = 32, 4096
"""Of one expression."""
STEPS_FOR_ONE, STEPS_FOR_ALL = 2000, 400_000
_DEEPEST_CONSTANT = 40

UNREAD_SCRIPT = Code("unread-script", "note", "the calls of this script are not listed: {reason}")

_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_BLOCKS = ("program", "statement_block", "switch_case", "switch_default", "for_statement")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "\r": ""}
_WORD = re.compile(rb"[A-Za-z_$][\w$]*")
_ASSIGNED = re.compile(
    rb"(?<![\w$.])(?:(?:let|var|const)\s++[\w$]++|([\w$]++)\s*+(?:[-+*/%|&?]{0,2}=(?![=>])|\+\+|--))"
    rb"|(?:\+\+|--)([\w$]++)"
)


class _Script:
    def __init__(self, file: File, content: bytes) -> None:
        self.file, self.content = file, content
        self.root = Parser(_language()).parse(content).root_node

    @functools.cached_property
    def reassigned(self) -> frozenset[str]:
        return frozenset((before or after).decode() for before, after in _ASSIGNED.findall(self.content))


class Syntax(NamedTuple):
    """A piece of syntax is a node of a script, with the nodes around it in which its names are declared."""

    script: _Script
    node: Node
    around: tuple[Node, ...] = ()

    @property
    def text(self) -> str:
        return _text(self.node)

    @property
    def source(self) -> Source:
        row, column = self.node.start_point
        line = self.script.content[self.node.start_byte - column : self.node.start_byte]
        return Source(self.script.file, position=(row + 1, len(line.decode("utf-8", "replace")) + 1))

    def field(self, name: str) -> "Syntax | None":
        node = self.node.child_by_field_name(name)
        return node and self._replace(node=node)

    def parts(self) -> list["Syntax"]:
        return [self._replace(node=it) for it in self.node.named_children if not it.is_extra]


ScriptValue = str | float | bool | Syntax
"""An object, an array, an enum or a whole module stays syntax until a member is asked for."""


class ScriptReader:
    """A script reader finds calls in a set of scripts, and works out their constant arguments."""

    def __init__(self, files: Collection[File], problems: Problems) -> None:
        self._files = {file.posix_path: file for file in files}
        self._problems = problems
        self._scripts: dict[File, _Script | None] = {}
        self._declared: dict[tuple[_Script, int], dict[str, Node | None]] = {}
        self._bytes_left, self._steps_left, self._allowance = LARGEST_TOTAL, STEPS_FOR_ALL, 0

    def calls(self, methods: Collection[str]) -> Iterator[Syntax]:
        """Each call of one of some methods, in order of file and place."""
        named = re.compile("|".join(methods).encode())
        for _, file in sorted(self._files.items()):
            try:
                if named.search(content := self._content(file)) and (script := self._script(file)):
                    yield from _calls_in(script, methods, [it.start() for it in named.finditer(content)])
            except UnreadableFile as error:
                self._problems.report(UNREAD_SCRIPT, Source(file), reason=error)

    def values(self, expression: Syntax) -> list[ScriptValue]:
        """All that an expression may be, as far as constants tell. Empty where nothing is known."""
        self._allowance = STEPS_FOR_ONE
        return self._values(expression, 0)

    def member(self, holder: ScriptValue, name: str) -> list[ScriptValue] | None:
        """None where the holder has no such member."""
        self._allowance = STEPS_FOR_ONE
        found = self._members(holder, name, 0)
        return [value for it in found for value in self._values(it, 1)] if found else None

    # Files

    def _content(self, file: File) -> bytes:
        if len(file.read()) > LARGEST_SCRIPT:
            raise UnreadableFile(tr("it is past the limit on the size of scripts"))
        content = read_text(file, self._problems).encode("utf-8", "replace")
        file.compress()
        return content

    def _script(self, file: File) -> _Script | None:
        if file not in self._scripts:
            self._scripts[file] = None
            try:
                self._bytes_left -= len(content := self._content(file))
                if self._bytes_left < 0:
                    raise UnreadableFile(tr("it is past the limit on the size of scripts"))
                self._scripts[file] = script = _Script(file, content)
                self._bytes_left -= 7 * len(content) * script.root.has_error
            except UnreadableFile as error:
                self._problems.report(UNREAD_SCRIPT, Source(file), reason=error)
        return self._scripts[file]

    def _module(self, statement: Syntax) -> Syntax | None:
        """What an import or an export is `from`. A build's alias, such as `@/lib/x`, is found by its end."""
        written = source.text[1:-1] if (source := statement.field("source")) else ""
        stem, ending = posixpath.splitext(written)
        stem = stem if ending in SCRIPT_SUFFIXES else written
        if stem.startswith("."):
            stem = posixpath.normpath(
                posixpath.join(posixpath.dirname(statement.script.file.posix_path), stem)
            )
        elif not stem or stem.startswith("@minecraft/"):
            return None
        else:
            stem = "/" + stem.lstrip("@~#/")
        endings = tuple(stem + index + suffix for index in ("", "/index") for suffix in SCRIPT_SUFFIXES)
        self._steps_left -= len(self._files) // 50
        script = next((self._script(it) for path, it in self._files.items() if path.endswith(endings)), None)
        return script and Syntax(script, script.root)

    # Constants

    def _values(self, it: Syntax | None, depth: int) -> list[ScriptValue]:
        if it is None or not self._may_go_on(it, depth):
            return []
        return list(itertools.islice(dict.fromkeys(self._evaluated(it, depth + 1)), MOST_VALUES))

    def _may_go_on(self, it: Syntax, depth: int) -> bool:
        self._allowance -= 1
        self._steps_left -= 1 + it.node.named_child_count
        return depth <= _DEEPEST_CONSTANT and min(self._allowance, self._steps_left) > 0

    def _evaluated(self, it: Syntax, depth: int) -> list[ScriptValue]:
        def of(name: str) -> list[ScriptValue]:
            return self._values(it.field(name), depth)

        operator = _text(it.node.child_by_field_name("operator"))
        match it.node.type:
            case "string" | "template_string":
                return _joined([self._piece(part, depth) for part in it.parts()])
            case "number":
                return _number(it.text)
            case "true" | "false":
                return [it.node.type == "true"]
            case "object" | "array" | "enum_body" | "program":
                return [it]
            case "identifier" | "shorthand_property_identifier":
                return [
                    value for found in self._named(it, it.text, depth) for value in self._values(found, depth)
                ]
            case "ternary_expression":
                return of("consequence") + of("alternative")
            case "unary_expression" if operator == "-":
                return [-value for value in of("argument") if isinstance(value, float)]
            case "binary_expression" if operator in ("??", "||"):
                return of("left") + of("right")
            case "binary_expression" if operator in ("+", "-", "*", "/"):
                pairs = itertools.product(of("left"), of("right"))
                return [value for left, right in pairs for value in _combined(left, operator, right)]
            case "member_expression" | "subscript_expression":
                name = it.field("property")
                # An index that is not known may be any.
                keys = [name.text] if name else [spelt(key) for key in of("index")] or [None]
                found = (
                    at for holder in of("object") for key in keys for at in self._members(holder, key, depth)
                )
                return [
                    value for at in itertools.islice(found, MOST_VALUES) for value in self._values(at, depth)
                ]
            case "call_expression" if _text(it.node.child_by_field_name("function")) == "Object.freeze":
                return self._values(next(iter(arguments_of(it)), None), depth)
            case kind if kind in _WRAPPERS:
                return self._values(next(iter(it.parts()), None), depth)
        return []

    def _piece(self, part: Syntax, depth: int) -> list[ScriptValue]:
        if part.node.type == "template_substitution":
            return self._values(next(iter(part.parts()), None), depth)
        return [_unescaped(part.text) if part.node.type == "escape_sequence" else part.text]

    def _members(self, holder: ScriptValue, key: str | None, depth: int) -> list[Syntax]:
        """The expression of one member, or with None those of all."""
        if not isinstance(holder, Syntax) or not self._may_go_on(holder, depth):
            return []
        if holder.node.type == "program":
            return self._exported(holder, key, depth + 1) if key else []
        found: dict[str, Syntax | None] = {}
        for place, part in enumerate(holder.parts()):
            if holder.node.type == "array":
                found[str(place)] = part
            elif name := part.field("key") or part.field("name"):
                found[name.text.strip("'\"")] = part.field("value")
            else:
                found[part.text] = part
        return list(filter(None, found.values() if key is None else [found.get(key)]))

    def _named(self, use: Syntax, name: str, depth: int) -> list[Syntax]:
        """The expression that the nearest declaration gives a name. Empty for one that can change."""
        for reach in range(len(use.around), 0, -1):
            block = use.around[reach - 1]
            if (key := (use.script, block.id)) not in self._declared:
                self._declared[key] = dict(_declarations(block, use.script))
            if name in self._declared[key]:
                node = self._declared[key][name]
                found = node and Syntax(use.script, node, use.around[:reach])
                if found and found.node.type == "import_statement":
                    return self._imported(found, name, depth)
                return [found] if found else []
        return []

    def _imported(self, statement: Syntax, name: str, depth: int) -> list[Syntax]:
        self._steps_left -= statement.node.descendant_count
        original = dict(_imports(statement.node))[name]
        module = self._module(statement)
        return (
            [] if module is None else [module] if original == "*" else self._members(module, original, depth)
        )

    def _exported(self, module: Syntax, name: str, depth: int) -> list[Syntax]:
        inside = module._replace(around=(module.node,))
        exports = [it for it in inside.parts() if it.node.type == "export_statement"]
        for statement in exports:
            if name == "default" and (value := statement.field("value")):
                return [value]
            clause = next((it for it in statement.parts() if it.node.type == "export_clause"), None)
            self._steps_left -= clause.node.named_child_count if clause else 0
            for original in (was for now, was in _renamings(clause and clause.node) if now == name):
                other = self._module(statement)
                return (
                    self._members(other, original, depth) if other else self._named(inside, original, depth)
                )
            other = None if clause else self._module(statement)
            if other and (found := self._members(other, name, depth)):
                return found
        return self._named(inside, name, depth)


def arguments_of(call: Syntax) -> list[Syntax]:
    arguments = call.field("arguments")
    return arguments.parts() if arguments and arguments.node.type == "arguments" else []


def spelt(value: ScriptValue) -> str:
    """As JavaScript turns a plain value into text."""
    if isinstance(value, bool):
        return str(value).lower()
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


@functools.cache
def _language() -> Language:
    import tree_sitter_typescript  # Most projects have no scripts.

    return Language(tree_sitter_typescript.language_typescript())


def _text(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def _calls_in(script: _Script, methods: Collection[str], places: list[int]) -> Iterator[Syntax]:
    """Only nodes that hold one of `places`, where a method's name is written, are entered."""
    pending = [Syntax(script, script.root)]
    while pending:
        _, node, around = it = pending.pop()
        if len(around) > DEEPEST_SYNTAX:
            raise UnreadableFile(tr("it is nested too deeply"))
        function = node.child_by_field_name("function") if node.type == "call_expression" else None
        if function and _text(function.child_by_field_name("property")) in methods:
            yield it
        inside = (*around, node)
        pending += (
            Syntax(script, child, inside)
            for child in reversed(node.named_children)
            if bisect.bisect_left(places, child.start_byte) < bisect.bisect_left(places, child.end_byte)
        )


def _declarations(block: Node, script: _Script) -> Iterator[tuple[str, Node | None]]:
    """The names that a node declares for what is inside it, each with its constant value or its import."""
    bound = ("parameters", "parameter", *(["left"] if block.type == "for_in_statement" else []))
    for pattern in filter(None, map(block.child_by_field_name, bound)):
        yield from _unknown(pattern)
    for statement in block.named_children if block.type in _BLOCKS else ():
        node = statement.child_by_field_name("declaration") or statement
        if node.type == "import_statement":
            yield from ((name, node) for name, _ in _imports(node))
        elif node.type == "enum_declaration":
            yield _text(node.child_by_field_name("name")), node.child_by_field_name("body")
        elif node.type in ("lexical_declaration", "variable_declaration"):
            is_constant = _text(node.child_by_field_name("kind")) == "const"
            for declarator in node.named_children:
                name = declarator.child_by_field_name("name")
                if (
                    name
                    and name.type == "identifier"
                    and (is_constant or _text(name) not in script.reassigned)
                ):
                    yield _text(name), declarator.child_by_field_name("value")
                elif name:
                    yield from _unknown(name)


def _unknown(pattern: Node) -> Iterator[tuple[str, None]]:
    return ((word.decode(), None) for word in _WORD.findall(pattern.text or b""))


def _imports(statement: Node) -> Iterator[tuple[str, str]]:
    """Each name here, with its name in the other module, or `*` for the module itself."""
    clauses = (it for it in statement.named_children if it.type == "import_clause")
    for part in (part for clause in clauses for part in clause.named_children):
        if part.type == "identifier":
            yield _text(part), "default"
        elif part.type == "namespace_import":
            yield _text(part.children[-1]), "*"
        else:
            yield from _renamings(part)


def _renamings(clause: Node | None) -> Iterator[tuple[str, str]]:
    for specifier in clause.named_children if clause else ():
        name = _text(specifier.child_by_field_name("name"))
        yield _text(specifier.child_by_field_name("alias")) or name, name


def _number(text: str) -> list[ScriptValue]:
    try:
        value = float(int(text, 0) if text[1:2].lower() in ("x", "b", "o") else text)
    except (ValueError, OverflowError):
        return []
    return [value] if math.isfinite(value) else []


def _unescaped(escape: str) -> str:
    if (digits := escape[2:].strip("{}")) and escape[1] in "xu" and int(digits, 16) <= 0x10FFFF:
        return chr(int(digits, 16)).encode("utf-8", "replace").decode()
    return _ESCAPES.get(escape[1], escape[1])


def _joined(pieces: list[list[ScriptValue]]) -> list[ScriptValue]:
    plain = ([spelt(it) for it in piece if not isinstance(it, Syntax)] for piece in pieces)
    choices = itertools.islice(itertools.product(*plain), MOST_VALUES)
    return ["".join(choice) for choice in choices if sum(map(len, choice)) <= LONGEST_TEXT]


def _combined(left: ScriptValue, operator: str, right: ScriptValue) -> list[ScriptValue]:
    if isinstance(left, float) and isinstance(right, float):
        results: Mapping[str, float] = {"+": left + right, "-": left - right, "*": left * right}
        value = results.get(operator, left / right if right else math.inf)
        return [value] if math.isfinite(value) else []
    return _joined([[left], [right]]) if operator == "+" and str in (type(left), type(right)) else []
