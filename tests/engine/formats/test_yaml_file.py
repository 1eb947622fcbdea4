import pytest

from bonescope.engine.diagnostics import File, Problems
from bonescope.engine.formats.yaml_file import load_yaml


def load(text):
    problems = Problems()
    return load_yaml(File("a.yml", text.encode), problems), list(problems)


def test_values_keep_their_lines():
    root, problems = load("# hi\nbox:\n  scale: 1.5\n  names:\n    - a\n    - '2'\n  on: yes\n  none:\n")
    assert not problems
    assert root.plain() == {"box": {"scale": 1.5, "names": ["a", "2"], "on": True, "none": None}}
    assert root["box"]["scale"].source.locate() == (3, 3)
    assert root["box"]["names"].items()[1].source.locate() == (6, 7)
    assert root["box"]["absent"].source.locate() == (2, 1)


def test_aliases_and_merges():
    root, _ = load("a: &base {x: 1, y: 2}\nb:\n  y: 3\n  <<: *base\n")
    assert root["b"].plain() == {"x": 1, "y": 3}


def test_an_empty_file_holds_nothing():
    root, problems = load("")
    assert not root.present
    assert not problems


def test_a_tag_constructs_nothing():
    assert load("a: !!python/name:os.getcwd x")[0].plain() == {"a": "x"}


WIDE = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))
DEEP = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a: 1\n\tb: 2", 2, "tabs"),
        ('a: 1\nb: "x\\m"', 2, "escape"),
        ("a: &a [*a]", 1, "*a"),
        ("[" * 200, 1, "nested"),
        (WIDE, 16, "aliases"),
        (DEEP, 50, "nested"),
        ("#" * 1_000_001, 1, "longer"),
        ("a: \x00\x01\x02", 1, ""),
        ("%YAML 1.9\n---\na: 1", 1, ""),
    ],
    ids=range(9),
)
def test_a_bad_file_is_one_problem(text, line, words):
    root, (problem,) = load(text)
    assert root is None
    assert (problem.code, problem.line) == ("broken-yaml", line)
    assert words in problem.message
