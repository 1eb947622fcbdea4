"""Every text for people has a translation. `python tests/support/phrases.py` lists those that lack one."""

import ast
import inspect
import re
from pathlib import Path

import click
import pytest
from phrases import TRANSLATED, phrases, placeholders, translations, unmarked_prose

from bonescope.app.cli.language import WORDS
from bonescope.engine.comparison.wording import ASPECTS
from bonescope.engine.runtime.server.syntax import USAGES

each_language = pytest.mark.parametrize("language", TRANSLATED)

CHINESE = re.compile("[\u4e00-\u9fff]")
SAME_IN_CHINESE = {"Molang", "ID: {id}"}
ACCESS_KEY = re.compile(r"(?<![&'“「])&([A-Za-z])")
OPTION = re.compile(r"--[a-z][a-z-]+")

FILES_WITHOUT_PROSE = {
    "app/gallery/page.py",  # HTML, CSS and JavaScript
    "app/testing/junit.py",  # XML
    "app/theme.py",  # a style sheet
    "engine/comparison/written.py",  # lists of keys
    "engine/platforms/netease/scripts/operations.py",  # Python's operators
    "engine/platforms/netease/scripts/sites.py",  # a tree-sitter query
}
NOT_SHOWN = {
    # Values that code compares, or that JSON holds.
    *ASPECTS,
    *("new bone", "lost bone", "on or off", "lower left", "lower right", "entity scale"),
    *("animation controller", "render controller", "particle effect"),
    *("the one under test", "the entity that holds this one"),
    # What files and parsers say, which we look for.
    *("version https://git-lfs", "Expecting property name", "Expecting value", "unknown escape"),
    "(call function: [(identifier) @it (attribute attribute: (identifier) @it)])",
    *("is not", "not in"),
    # The game's commands, and how each is written.
    *("event entity @s ", "scoreboard players set @s ", "scriptevent netease:fire ", *USAGES.values()),
    # What we write into an output, to know it again.
    "\n\\ No newline at end of file\n",
    *("Made by Bonescope", " as a numbered frame", 'content="Bonescope gallery"'),
}


def words_in(text):
    return re.findall("[A-Za-z]{2,}", re.sub(r"\{[^{}]*\}", "", text))


def test_no_prose_bypasses_translation():
    found = [it for it in unmarked_prose() if it[0] not in FILES_WITHOUT_PROSE and it[2] not in NOT_SHOWN]
    assert found == []


@each_language
def test_nothing_is_missing(language):
    known = translations(language)
    assert {text: place for text, place in phrases().items() if not known.get(text)} == {}


@each_language
def test_nothing_is_unused(language):
    assert translations(language).keys() - phrases().keys() == set()


@each_language
def test_nothing_is_still_english(language):
    english = {text for text, said in translations(language).items() if not CHINESE.search(said)}
    assert {text for text in english if words_in(text)} == SAME_IN_CHINESE


@each_language
@pytest.mark.parametrize(
    "kept",
    [
        placeholders,
        lambda text: set(OPTION.findall(text)),
        lambda text: [key.upper() for key in ACCESS_KEY.findall(text)],
    ],
    ids=["placeholders", "options", "access keys"],
)
def test_a_translation_keeps(language, kept):
    assert {text: said for text, said in translations(language).items() if kept(text) != kept(said)} == {}


def test_click_still_says_the_words_that_we_translate():
    modules = (ast.parse(path.read_bytes()) for path in Path(inspect.getfile(click)).parent.glob("*.py"))
    said = {node.value for tree in modules for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    assert set(WORDS) - said == set()
