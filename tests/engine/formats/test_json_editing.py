"""Editing JSON as text."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bonescope.engine.formats.json_editing import insert_value, remove_value, set_value
from bonescope.engine.formats.tolerant_json import parse_json

LINES = '// top\n{\n\t"a": 1.50, // one\n\t"b": [1, 2] // two\n}\n'


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("edit", "arguments", "old", "new"),
    [
        (set_value, (("a",), "é"), "1.50", '"é"'),
        (set_value, (("b", 1), None), "2]", "null]"),
        (set_value, (("c",), 3), "] // two", '], // two\n\t"c": 3'),
        (insert_value, (("b", 0), 0), "[1", "[0, 1"),
        (insert_value, (("b", 1), 0), "1, 2", "1, 0, 2"),
        (insert_value, (("b", 2), 0), "2]", "2, 0]"),
        (remove_value, (("a",),), '"a": 1.50, ', ""),
        (remove_value, (("b",),), ', // one\n\t"b": [1, 2] ', " // one\n\t"),
        (remove_value, (("b", 0),), "1, 2", "2"),
        (remove_value, (("b", 1),), "1, 2", "1"),
        (remove_value, (("c",),), "", ""),
    ],
)
def test_an_edit_touches_nothing_else(edit, arguments, old, new, line_end):
    wanted = LINES.replace(old, new).replace("\n", line_end)
    assert edit(LINES.replace("\n", line_end), *arguments) == wanted


def test_a_line_that_is_left_empty_goes():
    assert remove_value('{\r\n "a": 1,\r\n "b": 2\r\n}', ("b",)) == '{\r\n "a": 1\r\n}'


def test_of_a_repeated_key_the_last_is_set_and_all_are_removed():
    assert set_value('{"a": 1, "a": 2}', ("a",), 3) == '{"a": 1, "a": 3}'
    assert remove_value('{"a": 1, "b": 0, "a": 2}', ("a",)) == '{"b": 0}'


KEYS = st.sampled_from(["a", "//", '"}', "é", "/*"])
VALUES = st.recursive(
    st.none() | st.sampled_from([1, -2.5e30, True]) | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
GAPS = st.sampled_from(["", " ", "\n  ", "\r\n", ' // c,"]\n', "/* c,\n} */"])


@given(st.lists(VALUES, max_size=3) | st.dictionaries(KEYS, VALUES, max_size=3), VALUES, st.data())
def test_any_edit_of_any_layout_gives_the_value_meant_and_keeps_the_comments(holder, value, data):
    def gap():
        return data.draw(GAPS)

    is_list = isinstance(holder, list)
    pairs = enumerate(holder) if is_list else holder.items()
    parts = [f"{gap()}{'' if is_list else f'{json.dumps(k)} :'}{json.dumps(v)}{gap()}" for k, v in pairs]
    inner = ",".join(parts) + ("," if parts and data.draw(st.booleans()) else "") + gap()
    text = f'{gap()}{{"in": {f"[{inner}]" if is_list else f"{{{inner}}}"}}}'
    key = data.draw(st.integers(0, len(holder)) if is_list else KEYS)
    if is_list:
        before, rest = holder[:key], holder[key + 1 :]
        wanted = {set_value: [*before, value, *rest], remove_value: before + rest}
        wanted[insert_value] = [*before, value, *holder[key:]]
    else:
        wanted = {set_value: holder | {key: value}, remove_value: {k: holder[k] for k in holder if k != key}}
    for edit, result in wanted.items():
        edited = edit(text, ("in", key)) if edit is remove_value else edit(text, ("in", key), value)
        assert (parse_json(edited), edited.count(" c,")) == ({"in": result}, text.count(" c,"))
