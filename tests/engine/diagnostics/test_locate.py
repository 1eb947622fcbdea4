import pytest

from bonescope.engine.diagnostics import File, Source, nearest

TEXT = """// "b": a comment
{
  "手": 0, "a": [1, /* 2, */
     {"b": 2},
  ],
  "twice": 1,
  "tw\\u0069ce": 2,
}"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("path", "position"),
    [
        (("a",), (3, 11)),
        (("a", 1), (4, 6)),
        (("a", 1, "b"), (4, 7)),
        (("a", 9), (3, 11)),
        (("twice",), (7, 3)),
    ],
)
def test_a_json_path_has_a_line_and_column(newline, path, position):
    file = File("a.json", TEXT.replace("\n", newline).encode)
    assert Source(file, path).locate() == position


def test_a_shared_prefix_does_not_make_names_near():
    names = ["animation.zombie.walk", "animation.zombie.swim"]
    assert nearest("animation.zombie.wlak", names) == "animation.zombie.walk"
    assert nearest("animation.zombie.eat", names) is None
