"""Every English text that needs a translation.

`python tests/support/phrases.py` drops the translations that nothing uses, and lists what is lacking.
"""

import ast
import functools
import json
import re
import string
from pathlib import Path

from bonescope.app.cli import COMMANDS, load_command, main
from bonescope.app.cli.language import help_of
from bonescope.app.languages import LANGUAGES
from bonescope.resources import read_table, resource_path

ROOT = Path(__file__).parents[2]
TRANSLATED = [language for language in LANGUAGES if language != "en"]

_DESCRIBED_TABLES = ("queries.tsv", "variables.tsv", "particle_variables.tsv")
_TEXT_ARGUMENTS = {"tr": (0,), "marked": (0,), "Code": (2, 3, "fix")}
_NOT_FOR_PEOPLE = ("compile", "fullmatch", "match", "search", "sub", "split", "setStyleSheet")
_TWO_WORDS = re.compile(r"(?<![\w.:/=<-])[A-Za-z][a-z']*,? [a-z']{2,}(?![\w.(=-]\w)")


def table_path(language):
    return resource_path(f"translations/{language}.json")


def translations(language):
    return json.loads(table_path(language).read_bytes())


def placeholders(text):
    return {part[1:] for part in string.Formatter().parse(text) if part[1] is not None}


@functools.cache
def phrases():
    """Each with the first place that uses it, in the order of the source."""
    found = {}
    for path, tree in _modules():
        for node in sorted(_marked_literals(tree), key=lambda it: it.lineno):
            found.setdefault(node.value, f"{path}:{node.lineno}")
    for command in (main, *map(load_command, COMMANDS)):
        for text in help_of(command):
            found.setdefault(text, f"{command.name} --help")
    for name in _DESCRIBED_TABLES:
        for row in read_table(name):
            found.setdefault(row["description"], f"{name}: {row['name']}")
    return {text: place for text, place in found.items() if text}


def unmarked_prose():
    """Literals of two or more words that never pass through `tr`, as (file, line, text)."""
    for path, tree in _modules():
        passed = set(_marked_literals(tree))
        for node in ast.walk(tree):
            if _is_exempt(node):
                passed.update(ast.walk(node))
        for node in ast.walk(tree):
            if _is_text(node) and node not in passed and _TWO_WORDS.search(node.value):
                yield path, node.lineno, node.value


@functools.cache
def _modules():
    paths = sorted(path for folder in ("app", "engine") for path in (ROOT / folder).rglob("*.py"))
    return [(path.relative_to(ROOT).as_posix(), ast.parse(path.read_bytes())) for path in paths]


def _marked_literals(tree):
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        arguments = dict(enumerate(call.args)) | {it.arg: it.value for it in call.keywords}
        for place in _TEXT_ARGUMENTS.get(_name(call), ()):
            yield from _literals(arguments.get(place))


def _literals(node):
    if isinstance(node, ast.IfExp):
        yield from (*_literals(node.body), *_literals(node.orelse))
    elif _is_text(node):
        yield node


def _is_exempt(node):
    """Docstrings, help, lists of names, patterns, and what only a bug of ours raises."""
    match node:
        case ast.Expr(value=ast.Constant()) | ast.keyword(arg="help") | ast.Assert():
            return True
        case ast.Call():
            return _name(node) in (
                *_NOT_FOR_PEOPLE,
                "AssertionError",
                "AttributeError",
                "RuntimeError",
                "TypeError",
            )
    return False


def _is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _name(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)


def tidy_and_list():
    for language in TRANSLATED:
        known = translations(language)
        kept = {text: known[text] for text in sorted(phrases()) if text in known}
        table_path(language).write_text(
            json.dumps(kept, ensure_ascii=False, indent=0) + "\n", "utf-8", newline="\n"
        )
        for text, place in phrases().items():
            if text not in kept:
                print(f"{language}\t{place}\t{json.dumps(text, ensure_ascii=False)}")


if __name__ == "__main__":
    tidy_and_list()
