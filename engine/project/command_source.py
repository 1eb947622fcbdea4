"""What commands name: the behaviour packs' functions, and the loaded animations and entities."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from ..diagnostics import Code, File, Source, UnreadableFile
from ..formats import Kind, Reading
from ..formats.node import Node
from ..model.action import Command
from ..molang import NEWEST
from ..runtime.server.reach import CommandFunction
from ..runtime.server.syntax import quoted
from .library import Library

UNREADABLE_FUNCTION = Code("unreadable-function", "error", "this function cannot be read: {reason}")

_FOLDER, _SUFFIX = "functions/", ".mcfunction"


class ProjectCommands:
    """This is a project's command source. It reads each function when that is first called."""

    def __init__(self, library: Library, servers: Library) -> None:
        self._library, self._servers = library, servers
        self._functions: dict[File, CommandFunction] = {}

    @property
    def tick_commands(self) -> Sequence[Command]:
        return self._tick_commands

    @property
    def animation_names(self) -> Mapping[str, str]:
        return self._animation_names

    @cached_property
    def _tick_commands(self) -> Sequence[Command]:
        reading = Reading(NEWEST, self._servers.problems)
        files = (pair for pack in self._servers.stack.all for pair in pack.files.items())
        lists = (Node.load(file, reading) for path, file in files if path.lower() == f"{_FOLDER}tick.json")
        entries = (it for document in lists for it in document["values"].items())
        return [Command(f"function {quoted(name)}", it.source) for it in entries if (name := it.text())]

    @property
    def function_names(self) -> Sequence[str]:
        return sorted(self._files)

    @cached_property
    def _animation_names(self) -> Mapping[str, str]:
        library = self._library
        found = (library.entries(kind, library.stack.all) for kind in (Kind.CONTROLLER, Kind.CLIP))
        return {key: entry.id for entries in found for key, entry in entries.items()}

    @property
    def entity_names(self) -> Sequence[str]:
        stack = self._library.stack
        return [it.id for it in self._library.entries(Kind.ENTITY, stack.own + stack.base).values()]

    def function(self, name: str) -> CommandFunction | None:
        if (file := self._files.get(name.lower())) is None:
            return None
        if file not in self._functions:
            self._functions[file] = CommandFunction.of(list(self._lines_of(file)))
            file.compress()
        return self._functions[file]

    @cached_property
    def _files(self) -> dict[str, File]:
        """By name in lower case. The highest pack wins."""
        packs = reversed(self._servers.stack.all)
        files = ((path.lower(), file) for pack in packs for path, file in pack.files.items())
        return {
            path[len(_FOLDER) : -len(_SUFFIX)]: file
            for path, file in files
            if path.startswith(_FOLDER) and path.endswith(_SUFFIX)
        }

    def _lines_of(self, file: File) -> Iterator[Command]:
        try:
            lines = file.text.split("\n")
        except UnreadableFile as error:
            self._servers.problems.report(UNREADABLE_FUNCTION, Source(file), reason=error)
            return
        for number, line in enumerate(map(str.strip, lines), 1):
            if line and not line.startswith("#"):
                yield Command(line, Source(file, position=(number, 1)))
