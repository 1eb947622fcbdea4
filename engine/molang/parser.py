"""Text -> syntax tree, refusing what the game refuses."""

import functools
import re
import string

from lark import Token, Tree, UnexpectedCharacters, UnexpectedToken

from ..language import marked, tr
from .builder import TreeBuilder
from .errors import MolangError
from .grammar import parser
from .legality import DEEPEST, TOO_DEEP, check_legal
from .rules import NEWEST, Rules
from .tree import Node

LONGEST_TEXT = 200_000
MOST_SYMBOLS = 40_000
"""Operators and brackets, which take most of the time."""

_OUTSIDE_STRINGS = re.compile(r"('[^']*')|[^']+")
_LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_CHARACTER_HINTS = {
    "'": marked("this string has no closing quote"),
    '"': marked("strings take single quotes"),
    "&": marked("there is no '&'; use '&&'"),
    "|": marked("there is no '|'; use '||'"),
    "#": marked("Molang has no comments"),
}


@functools.lru_cache(maxsize=256)
def parse(text: str, rules: Rules = NEWEST) -> Node:
    """Raises `MolangError`. The tree is shared: do not change it."""
    if len(text) > LONGEST_TEXT:
        raise MolangError(tr("the expression is longer than {most:,} characters", most=LONGEST_TEXT))
    if len(text) > MOST_SYMBOLS and sum(map(text.count, "+-*/<>=!?:&|,;()[]{}")) > MOST_SYMBOLS:
        raise MolangError(
            tr("the expression has more than {most:,} operators and brackets", most=MOST_SYMBOLS)
        )
    lowered = _OUTSIDE_STRINGS.sub(lambda match: match[1] or match[0].translate(_LOWER_CASE), text)
    try:
        root = TreeBuilder(rules).program(_read(lowered), lowered)
    except RecursionError:
        raise MolangError(tr(TOO_DEEP, most=DEEPEST)) from None
    check_legal(root, rules)
    return root


def _read(text: str) -> Tree[Token]:
    try:
        return parser().parse(text)
    except UnexpectedCharacters as error:
        reason = tr(
            _CHARACTER_HINTS.get(error.char, marked("unexpected character {found!r}")), found=error.char
        )
        raise MolangError(reason, (error.pos_in_stream or 0) + 1) from None
    except UnexpectedToken as error:
        raise _explained(error.token, text) from None


def _explained(token: Token, text: str) -> MolangError:
    at_end = token.type == "$END"
    offset = len(text.rstrip()) if at_end else token.start_pos or 0
    if (at_end or token == ";") and (opened := _unclosed(text[:offset])) is not None:
        bracket = text[opened]
        if at_end or bracket != "{":
            return MolangError(
                tr("this '{bracket}' has no '{closer}'", bracket=bracket, closer=_CLOSERS[bracket]),
                opened + 1,
            )
    if at_end:
        return MolangError(tr("the expression ends too early"), offset + 1)
    if token.type in ("NAME", "NUMBER", "RETURN"):
        return MolangError(
            tr("unexpected '{found}'; is an operator or a ';' missing?", found=token), offset + 1
        )
    return MolangError(tr("unexpected '{found}'", found=token), offset + 1)


def _unclosed(text: str) -> int | None:
    """Where the innermost bracket that is still open stands."""
    opened: list[int] = []
    for match in re.finditer(r"'[^']*'|[(\[{)\]}]", text):
        if match[0] in _CLOSERS:
            opened.append(match.start())
        elif match[0] in _CLOSERS.values() and opened:
            opened.pop()
    return opened[-1] if opened else None
