"""The command line's language: `--language`, and help in it."""

import copy
import inspect
import itertools
import os
from collections.abc import Iterator, Sequence
from typing import TypeVar

import click

from ...engine.language import translated
from ..languages import LANGUAGES, VARIABLE, use_language, wanted_language
from ..settings import Settings
from .click_words import translate_click

AnyCommand = TypeVar("AnyCommand", bound=click.Command)

_OPTION = click.Option(
    ["--language"],
    type=click.Choice(tuple(LANGUAGES)),
    expose_value=False,
    help="Of messages. Default: the one chosen in the window, or the system's.",
)


def choose_language(arguments: Sequence[str]) -> None:
    """Before click reads the arguments, since their help and their faults are in it too."""
    options = itertools.takewhile(lambda it: it != "--", arguments)
    words = [part for it in options for part in it.split("=", 1)]
    for name, value in itertools.pairwise(words):
        if name == "--language" and value in LANGUAGES:
            os.environ[VARIABLE] = value  # for the window, and for the processes that draw
    use_language(language := wanted_language(Settings()))
    if language != "en":
        translate_click()


def in_language(command: AnyCommand) -> AnyCommand:
    shown = copy.copy(command)
    shown.help = translated(inspect.cleandoc(command.help or ""))
    if "。" in shown.help:  # click looks for the first sentence's end as English writes it
        shown.short_help = shown.help.partition("。")[0] + "。"
    shown.params = [copy.copy(it) for it in (*command.params, _OPTION)]
    for option in shown.params:
        if isinstance(option, click.Option) and option.help:
            option.help = translated(option.help)
    return shown


def help_of(command: click.Command) -> Iterator[str]:
    """The English texts that `in_language` looks up."""
    yield inspect.cleandoc(command.help or "")
    yield from (it.help for it in (*command.params, _OPTION) if isinstance(it, click.Option) and it.help)
