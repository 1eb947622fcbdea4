import pytest

from bonescope.app.panels.naming import brief_name, short_name


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("query.is_baby", "q.is_baby"),
        ("variable.last_query.x", "v.last_query.x"),
        ("context.item_slot", "c.item_slot"),
        ("query.property('zoo:mood')", "zoo:mood"),
    ],
)
def test_an_input_has_one_name_in_its_panel_and_on_the_timeline(name, shown):
    assert short_name(name) == brief_name(name) == shown
