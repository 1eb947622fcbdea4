"""Finding the SDK calls in Python 2 scripts. Values are followed through syntax trees; nothing is run."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from tree_sitter import Node

from ....diagnostics import Code, File, Problems, Source, UnreadableFile
from ....formats.text import NOT_UNICODE, read_text
from ....language import tr
from ..api import (
    ANY_MOB,
    HOLE,
    ON_LOADING,
    QUERY_METHODS,
    SDK_METHOD,
    SIGNATURES,
    ApiCall,
    Handler,
    bound_arguments,
)
from .events import ScriptEvents
from .syntax import Script, part, text_of, words_in
from .tracer import ScriptTooLong, Tracer
from .values import Function, Namespace, UnknownValue

LARGEST_SCRIPT = 2 * 2**20
LARGEST_TOTAL = 24 * 2**20
MOST_INDENTS = 200
"""Python allows 100 levels, and some hundreds more crash the parser."""
MOST_CALLS = 20_000
STEPS_FOR_ONE = 100_000
"""Each handler that runs out quarters what the next may take, down to a hundredth."""
STEPS_FOR_ALL = 400_000

BROKEN_SCRIPT = Code(
    "broken-script", "error", "the script cannot be read, so its calls are left out: {reason}"
)
SCRIPT_TOO_LARGE = Code(
    "script-too-large",
    "warning",
    "there is too much to follow here, so some calls may be left out",
    "add those by hand in the Platform panel",
)

_INDENT = re.compile(rb"(?m)^(?:[ \t\f]|\\\r?\n)+")
_DEFINITIONS = "[(function_definition) (class_definition)] @it"
_CALLED_NAMES = "(call function: [(identifier) @it (attribute attribute: (identifier) @it)])"
_QUERY_COMPONENT = re.compile("query|molang", re.IGNORECASE)
_IDENTIFIER = re.compile(r"['\"](\w+:\w+)['\"]")
_LONGEST_QUOTE = 160
_IMPORT = re.compile(rb"(?i)^.*import(?: *\([^)]*|(?:.*\\\r?\n)*.*)", re.MULTILINE)
_GAME = re.compile(rb"extra(?:Client|Server)Api|[.'\"](?:%b)\b" % SDK_METHOD.pattern.encode())


def read_scripts(
    files: Mapping[str, File], problems: Problems, answers: Mapping[str, str] | None = None
) -> tuple[list[ApiCall], bool]:
    """The calls, and whether every script was read to its end. `files` are by path, with `/`.

    `answers` are the user's values for what is unknown, by the names of `ApiCall.holes`.
    """
    own = Problems()
    calls = _Search(list(_parsed(files, own)), own, answers or {}).calls()
    problems.extend(own)
    return calls, all(it.kind is NOT_UNICODE for it in own)


def read_by_hand(text: str, file: File) -> ApiCall | None:
    """One call with literal arguments, as `ApiCall.text` spells it."""
    method = re.match(r"\s*(?:\w+\.)?(\w+)\s*\(", text)
    if method is None or method[1] not in SIGNATURES:
        return None
    content = f"query.{text[method.start(1) :]}".encode("utf-8", "replace")
    calls, _ = read_scripts({"typed.py": File(file.path, lambda: content)}, Problems())
    if len(calls) != 1 or calls[0].doubt:
        return None
    return replace(calls[0], source=Source(file), written=text, run=-1, by_hand=True)


def _parsed(files: Mapping[str, File], problems: Problems) -> Iterator[Script]:
    total = 0
    for path, file in files.items():
        try:
            content = read_text(file, problems).encode() if total <= LARGEST_TOTAL else None
            if content is None or len(content) > LARGEST_SCRIPT:
                raise UnreadableFile(tr("it is past the limit on the size of scripts"))
            if len(set(_INDENT.findall(content))) > MOST_INDENTS:
                raise UnreadableFile(tr("it is indented too deeply"))
        except UnreadableFile as error:
            problems.report(BROKEN_SCRIPT, Source(file), reason=error)
            continue
        total += len(content)
        script = Script(tuple(path[: -len(".py")].split("/")), file, content)
        if (error := script.first_error()) is None:
            yield script
        else:
            problems.report(BROKEN_SCRIPT, script.source_of(error), reason=tr("this is not valid Python"))


def _leads_in(scripts: list[Script]) -> set[str]:
    """The SDK's methods, and every function and class that mentions one, however indirectly."""
    users: defaultdict[str, list[str]] = defaultdict(list)
    leads, unread = {word for it in scripts for word in it.words if SDK_METHOD.fullmatch(word)}, set(scripts)
    while touched := {it for it in unread if not leads.isdisjoint(it.words)}:  # Most never are.
        unread -= touched
        for node in (it for script in touched for it in script.find(_DEFINITIONS)):
            if not re.fullmatch(r"__\w+__", name := text_of(part(node, "name"))):
                for word in words_in(node.text):
                    users[word].append(name)
        while found := {name for word in leads & users.keys() for name in users.pop(word)}:
            leads |= found
    return leads


def _libraries_among(scripts: list[Script]) -> set[Script]:
    """Those that neither use the game nor import what does. Their names match leads only by chance."""
    imported = {it: words_in(b" ".join(_IMPORT.findall(it.content))) for it in scripts}
    for it in (it for it in scripts if re.search(rb"from +\.+ *import", it.content)):
        imported[it] |= {*it.path}
    found = {it for it in scripts if _GAME.search(it.content)}
    others = set(scripts) - found
    while found:
        names = {it.path[-2:][0] if it.path[-1] == "__init__" else it.path[-1] for it in found}
        others -= (found := {it for it in others if not names.isdisjoint(imported[it])})
    return others


class _Search:
    """One pass over every script of an add-on, whether or not `modMain.py` reaches it."""

    def __init__(self, scripts: list[Script], problems: Problems, answers: Mapping[str, str]) -> None:
        self._problems, self._run, leads = problems, 0, _leads_in(scripts)
        self._steps_left, self._allowance = STEPS_FOR_ALL, STEPS_FOR_ONE
        self._calls: dict[tuple[object, ...], ApiCall] = {}
        self._unfinished: set[Script] = set()
        self._scripts = [it for it in scripts if not leads.isdisjoint(it.words)]
        all_use_the_game = all(_GAME.search(it.content) for it in self._scripts)
        libraries = () if all_use_the_game else _libraries_among(scripts).intersection(self._scripts)
        aside = {node for it in libraries for node in it.functions}
        self._matters = cache(lambda node: node not in aside and not leads.isdisjoint(words_in(node.text)))
        self._tracer = Tracer(scripts, self._note, self._matters)
        self._tracer.side_steps_left, self._tracer.answers = STEPS_FOR_ALL, dict(answers)
        self._events = ScriptEvents(scripts if self._scripts else [])
        self._handler = ON_LOADING

    def calls(self) -> list[ApiCall]:
        """Callers go first, so that a helper is followed with its real arguments, not unknown ones."""
        tracer = self._tracer
        for script in self._scripts:
            self._follow(partial(tracer.module, script), script, script.root)
        called = {text_of(it) for script in self._scripts for it in script.find(_CALLED_NAMES)}
        for function, kind in self._handlers():
            is_root = function.name not in called and (function, kind) not in tracer.entered
            if is_root or function.name in self._events.of_function:
                self._handle(function, kind)
        for function, kind in (*self._handlers(), *((it, None) for it in tracer.functions)):
            if self._matters(function.node) and (function, None) not in tracer.entered:
                self._handle(function, kind)
        self._handler = ON_LOADING
        for script in self._scripts:
            self._note_unvisited(script)
        return list(self._calls.values())

    def _handlers(self) -> list[tuple[Function, Namespace | None]]:
        """A method is followed for each class at the end of a line, since those give it its constants."""
        tracer = self._tracer
        found: list[tuple[Any, Any]] = [(it, None) for it in tracer.functions if it.scope.kind == "module"]
        bases = {base for it in tracer.classes for base in it.lineage}
        for kind in (it for it in tracer.classes if it not in bases):
            members = {name: it for base in (*kind.lineage[::-1], kind) for name, it in base.names.items()}
            found += ((it, kind) for it in members.values() if isinstance(it, Function))
        return [it for it in found if self._matters(it[0].node)]

    def _handle(self, function: Function, kind: Namespace | None) -> None:
        tracer, script = self._tracer, function.scope.script
        call = partial(tracer.call, arguments=[], keywords={}, node=function.node, script=script)
        if kind and kind not in tracer.instances:
            self._handler = Handler(kind.title)
            self._follow(lambda: call(kind), script, function.node)
        if kind in tracer.instances and function.name == "__init__":
            return

        def follow(name: str) -> list[tuple[object, ...]]:
            events, count = sorted(self._events.of_function.get(function.name, ())), len(self._calls)
            self._handler = Handler(name, tuple(events), self._events.is_loading(function.name))
            instance = tracer.instances.get(kind) if kind else None
            self._follow(
                lambda: call(tracer.bound(function, instance) if instance else function),
                script,
                function.node,
            )
            return list(self._calls)[count:]

        tracer.choices.clear()
        made, answers = follow(function.name), tracer.answers
        # A handler that looks its event up in a table is one handler for each row of the table.
        if tracer.choices and any(
            self._calls[key].doubt == "computed" or None in self._calls[key].arguments for key in made
        ):
            (label, rows), before = (
                next(iter(tracer.choices.items())),
                {self._calls[key].text for key in made},
            )
            varied = []
            for row in rows:
                tracer.answers = answers | {label: row}
                varied.append(follow(f"{function.name}[{row}]"))
            tracer.answers = answers
            helps = any(self._calls[key].text not in before for own in varied for key in own)
            for key in made if helps else [key for own in varied for key in own]:
                del self._calls[key]

    def _follow(self, work: Callable[[], object], script: Script, node: Node) -> None:
        tracer, allowed = self._tracer, max(min(self._allowance, self._steps_left), 0)
        tracer.steps_left, tracer.doubts, tracer.delay, tracer.stack = allowed, 0, 0.0, []
        self._run += 1
        try:
            work()
        except (ScriptTooLong, RecursionError):
            self._problems.report(SCRIPT_TOO_LARGE, script.source_of(node))
            self._allowance = max(self._allowance // 4, STEPS_FOR_ONE // 100)
            self._unfinished.add(script)
        self._steps_left -= allowed - tracer.steps_left

    def _note_unvisited(self, script: Script) -> None:
        """Where reading stopped early, a call still counts if its arguments are literals or constants."""
        for name in script.find(_CALLED_NAMES):
            node = name.parent and name.parent.parent
            if node and node.type == "call" and node.end_byte not in script.visited:
                if script not in self._unfinished:
                    self._run += 1
                    self._note(script, node, UnknownValue(text_of(name), text_of(node)), [], {}, "unreached")
                elif SDK_METHOD.fullmatch(text_of(name)):
                    self._steps_left = len(text_of(node))
                    self._follow(
                        lambda it=node: self._tracer.value(it, self._tracer.module(script)), script, node
                    )

    def _note(
        self, script: Script, node: Node, callee: UnknownValue, given: list, named: dict, doubt: str = ""
    ) -> None:
        if not SDK_METHOD.fullmatch(method := callee.word):
            return
        if method in QUERY_METHODS:  # Many classes have a Set or a Register.
            first = given[0] if given else named.get("variableName")
            is_query = isinstance(first, str) and first.startswith(("query.", "q."))
            if not (is_query or _QUERY_COMPONENT.search(f"{callee.owner} {text_of(part(node, 'function'))}")):
                return
        if len(self._calls) >= MOST_CALLS and not doubt:
            raise ScriptTooLong
        given = [str(it) if isinstance(it, UnknownValue) else it for it in given]
        named = {name: str(it) if isinstance(it, UnknownValue) else it for name, it in named.items()}
        arguments, misfit = bound_arguments(method, given, named)
        key = self._run, script, node.end_byte, method, arguments, self._tracer.delay
        if method.startswith("Rebuild"):  # A helper may rebuild after each addition, and the last one counts.
            self._calls.pop(key, None)
        written = (method + " ".join(text_of(part(node, "arguments")).split()))[:_LONGEST_QUOTE]
        tracer, handler = self._tracer, self._handler
        texts = [it for it in arguments if isinstance(it, str) and it not in ("", ANY_MOB)]
        if misfit == "computed" and handler.name and not handler.events and all(map(HOLE.fullmatch, texts)):
            doubt = "unreached"  # It is a helper of a framework, which the add-on does not use.
        if arguments[:1] == (ANY_MOB,):
            mobs = {name for it in tracer.stack for name in _IDENTIFIER.findall(text_of(it.node))}
            arguments = (mobs.pop(), *arguments[1:]) if len(mobs) == 1 else arguments
        # A handler may choose among several changes, each a function that ends in a rebuild.
        inner = [it.name for it in tracer.stack[1:2] if b"Rebuild" in (it.node.text or b"")]
        if inner and tracer.doubts and not handler.is_loading and tracer.stack[1].scope.kind != "call":
            handler = handler._replace(name=f"{handler.name}.{inner[0]}")
        call = ApiCall(
            method,
            arguments,
            script.source_of(node),
            written,
            doubt or misfit,
            self._run,
            conditional=bool(tracer.doubts or doubt),
            on_server=script.on_server,
            handler=handler,
            delay=tracer.delay,
        )
        self._calls.setdefault(key, call)
