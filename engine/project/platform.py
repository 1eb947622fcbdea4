"""The hooks through which a platform changes what is opened, played and checked."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from ..diagnostics import Diagnostic, Problems
from ..formats import Entry
from ..language import marked
from ..runtime.client.program import Program
from ..scene.spec import ActorSpec
from .downloads import Downloads
from .files.disk import Disk, Tree
from .library import Library
from .packs.stack import Stack


class Opened(NamedTuple):
    """This holds what the user named, as plain Bedrock would see it."""

    trees: Mapping[Path, Tree]
    """Every file of each folder and archive."""
    lone_files: Sequence[Path]
    stack: Stack
    servers: Stack
    problems: Problems
    disk: Disk
    """What all of it was read through."""
    downloads: Downloads | None = None
    """Without it, nothing is fetched."""


class Platform:
    """A platform changes what is opened, played and checked. This one is plain Bedrock."""

    name: ClassVar[str] = "bedrock"
    title: ClassVar[str] = marked("Bedrock")
    lone_suffixes: ClassVar[tuple[str, ...]] = ()
    """Endings of files that it can be opened by, besides those that every platform reads."""
    added_queries: ClassVar[frozenset[str]] = frozenset()
    """Those that packs may use besides the game's."""
    any_fallback: ClassVar[bool] = False
    """Its Molang allows anything left of `??`."""
    scenario_options: ClassVar[tuple[str, ...]] = ()
    """The options that a scenario keeps. Scenarios are passed around, so none may grant any access."""

    def __init__(self, opened: Opened, options: Mapping[str, Any]) -> None:
        """`options` is plain JSON: the user's choices for this platform."""
        self.opened = opened
        self.options = options

    @property
    def differs_from_the_game(self) -> bool:
        return self.name != Platform.name

    @classmethod
    def recognises(cls, opened: Opened) -> bool:
        """Called for everything that is opened, so it must be quick and import little."""
        return False

    def over(self, opened: Opened) -> "Platform":
        """The same platform, for files that trials have changed."""
        return type(self)(opened, self.options)

    def stack(self) -> Stack:
        """The layers that definitions are looked up in. A `MadeLayer` adds ones that no file holds."""
        return self.opened.stack

    def refuses(self, entry: Entry) -> bool:
        """Whether a definition is lost on this platform, which has reported why."""
        return False

    def as_played(self, actor: ActorSpec) -> ActorSpec:
        """An actor's description, with keys in place of the commands that only this platform knows."""
        return actor

    def adapted(self, program: Program, actor: ActorSpec) -> Program:
        """An entity or a model as this platform plays it."""
        return program

    def reviewed(self, problem: Diagnostic) -> Diagnostic | None:
        """A general problem in this platform's words, or None where it is none here."""
        return problem

    def checks(self, library: Library) -> Iterable[Callable[[], object]]:
        """Small pieces of work, which report to `opened.problems`."""
        return ()
