"""The calls in an add-on's scripts that change how an entity looks, each as a command that does the same."""

import itertools
import json
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ..diagnostics import Source
from ..formats import Kind
from ..formats.javascript import (
    MOST_VALUES,
    SCRIPT_SUFFIXES,
    ScriptReader,
    ScriptValue,
    Syntax,
    arguments_of,
    spelt,
)
from ..runtime.client.program import Program
from .library import Library
from .outfits import PLAYER
from .packs.pack import LooseFiles
from .pairing import LEAST_FIT

MOST_CALLS = 5000

_METHODS = ("playAnimation", "triggerEvent", "setProperty", "runCommand", "runCommandAsync")
_PLAY_OPTIONS = {
    "nextState": "default",
    "blendOutTime": 0.0,
    "stopExpression": "query.any_animation_finished",
    "controller": "__runtime_controller",
}
"""With their defaults, in the order of the command's arguments."""
_NAMING = re.compile(
    r'(?:^|\s)(playanimation|event\s+entity|property)\s+(?:@\w(?:\s*\[[^]]*])?\s+)?"?([^\s"]+)'
)
_SEEN = re.compile(
    r"(?:^|\srun\s+)(?:camerashake|function|particle|playsound|replaceitem|ride|scoreboard|summon|tag)\s"
)
"""The other commands that are simulated."""
_NOT_AN_ADD_ONS = re.compile(r"(?:^|/)node_modules/|\.d\.m?ts$")
_LONGEST_SHOWN = 120


class ScriptCall(NamedTuple):
    """A script call is one place where a script plays a clip, fires an event or changes an entity."""

    method: str
    command: str | None
    """It does what the call does. None where an argument is not constant."""
    written: str
    source: Source
    receiver: str
    """The last word before the method, such as `player`."""

    @property
    def name(self) -> str:
        """The clip, event or property that it names, if any."""
        return found[2] if (found := _NAMING.search(self.command or "")) else ""


class ScriptCalls:
    """The script calls of a project are read from its JavaScript and TypeScript, which never run."""

    def __init__(self, library: Library, servers: Library) -> None:
        self._library, self._servers = library, servers

    @cached_property
    def calls(self) -> tuple[ScriptCall, ...]:
        """In order of file and line. Sources that a build puts into the pack may lie beside it."""
        beside = (pack for pack in self._library.stack.opened if isinstance(pack, LooseFiles))
        files = [
            file
            for pack in (*self._servers.stack.own, *beside)
            for name, file in pack.files.items()
            if file.suffix in SCRIPT_SUFFIXES and not _NOT_AN_ADD_ONS.search(name)
        ]
        reader = ScriptReader(files, self._library.problems)
        found = (call for syntax in reader.calls(_METHODS) for call in _calls_at(syntax, reader))
        return tuple(itertools.islice(found, MOST_CALLS))

    def calls_for(self, program: Program) -> list[ScriptCall]:
        """Those that concern an entity: clips first, then events, properties and other commands."""
        identifier = program.entity_facts.owner
        found = (it for it in self.calls if identifier and it.command and self._concerns(it, program))
        return sorted(found, key=lambda it: _METHODS.index(it.method))

    def _concerns(self, call: ScriptCall, program: Program) -> bool:
        """A script does not say what it calls a method on, so this goes by what the entity has."""
        identifier, behaviour = program.entity_facts.owner, program.entity_facts.behaviour
        command = call.command or ""
        is_for_player = "player" in call.receiver.lower() and not re.search(r"@e\b", command)
        if is_for_player and identifier != PLAYER:
            return False
        if (named := _NAMING.search(command)) is None:
            is_named = re.search(rf"[\"'`=]{re.escape(identifier)}(?![\w.])", call.source.file.text)
            return bool(_SEEN.search(command) and (is_for_player or is_named))
        if named[1] == "playanimation":
            return is_for_player or self._can_play(program, named[2])
        return bool(
            behaviour and named[2] in (behaviour.properties if named[1] == "property" else behaviour.events)
        )

    def _can_play(self, program: Program, name: str) -> bool:
        declared = program.entity.animations
        if name.lower() in {*declared, *(it.target.lower() for it in declared.values())}:
            return True
        moved = entry.bone_names if (entry := self._library.find(Kind.CLIP, name)) else ()
        fitting = sum(program.geometry.find_bone(bone) is not None for bone in moved)
        return bool(moved) and fitting >= LEAST_FIT * len(moved)


def _calls_at(syntax: Syntax, reader: ScriptReader) -> Iterator[ScriptCall]:
    """One for each set of values that the arguments may have."""
    function = syntax.field("function")
    method, receiver = (function and function.field(name) for name in ("property", "object"))
    assert method is not None  # The reader gives only calls of methods.
    name = method.text.removesuffix("Async")
    arguments = [reader.values(it) for it in arguments_of(syntax)[:2]]
    commands = [*dict.fromkeys(itertools.islice(_commands(name, arguments, reader), MOST_VALUES))]
    before = receiver and (receiver.field("function") or receiver)
    words = re.findall(r"[\w$]+", before.text[-_LONGEST_SHOWN:] if before else "") or [""]
    rest = syntax.script.content[method.node.start_byte : syntax.node.end_byte][: 8 * _LONGEST_SHOWN]
    written = " ".join(f"{words[-1]}.{rest.decode('utf-8', 'ignore')}".split())[:_LONGEST_SHOWN]
    return (ScriptCall(name, it, written, method.source, words[-1]) for it in commands or [None])


def _commands(method: str, arguments: Sequence[list[ScriptValue]], reader: ScriptReader) -> Iterator[str]:
    first, second = (*arguments, None, None)[:2]
    for name in (it for it in first or () if isinstance(it, str) and it.strip()):
        if method == "runCommand":
            yield " ".join(name.strip().removeprefix("/").splitlines())
        elif method == "triggerEvent":
            yield f"event entity @s {_word(name)}"
        elif method == "setProperty":
            yield from (
                f"property {_word(name)} {_word(it)}" for it in second or () if not isinstance(it, Syntax)
            )
        elif second is None:
            yield f"playanimation @s {_word(name)}"
        else:
            for options in (options for given in second for options in _play_options(given, reader)):
                yield " ".join(["playanimation @s", *map(_word, (name, *options))])


def _play_options(given: ScriptValue, reader: ScriptReader) -> Iterator[list[ScriptValue]]:
    """The command's last arguments, without the defaults at their end."""
    defaults = list(_PLAY_OPTIONS.values())
    members = (reader.member(given, name) for name in _PLAY_OPTIONS)
    choices = ([default] if it is None else it for it, default in zip(members, defaults, strict=True))
    for options in map(list, itertools.islice(itertools.product(*choices), MOST_VALUES)):
        while options and options[-1] == defaults[len(options) - 1]:
            options.pop()
        if not any(isinstance(it, Syntax) for it in options):
            yield options


def _word(value: ScriptValue) -> str:
    text = " ".join(spelt(value).splitlines())
    return text if re.fullmatch(r"[\w.:-]+", text) else json.dumps(text, ensure_ascii=False)
