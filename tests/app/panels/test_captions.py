import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QFontMetrics

from bonescope.app.panels.browser.captions import row_captions, shortened, tile_captions


@pytest.fixture(scope="module")
def metrics(qapp):
    return QFontMetrics(qapp.font())


def test_long_identifiers_keep_their_front_and_show_where_they_differ(metrics):
    texts = [f"zoo:heavily_armoured_{it}_helicopter_with_rockets" for it in ("alpha", "epsilon", "nu")]
    room = metrics.horizontalAdvance("zoo:heavily_epsilon")
    labels = shortened([*texts, "zoo:pig"], metrics, room)
    assert labels.pop("zoo:pig") == "zoo:pig"
    for label, word in zip(labels.values(), ("alph", "epsi", "nu"), strict=True):
        assert label.startswith("zoo:") and word in label and metrics.horizontalAdvance(label) <= room


def test_a_text_that_is_cut_does_not_pass_for_a_whole_one(metrics):
    labels = shortened(
        ["wither_skull", "wither_skull_dangerous"], metrics, metrics.horizontalAdvance("wither_skull_d")
    )
    assert labels["wither_skull"] == "wither_skull" and "…" in labels["wither_skull_dangerous"][:-1]


@given(
    st.sets(st.lists(st.sampled_from(["guard", "scp0491", "scp0492", "x", "僵尸"]), max_size=8).map("_".join))
)
def test_no_two_look_alike(metrics, endings):
    labels = shortened((f"zoo:{it}" for it in endings), metrics, metrics.horizontalAdvance("x" * 24))
    assert len(set(labels.values())) == len(endings)


def test_a_row_has_the_name_above_the_identifier(metrics):
    captions = row_captions([("Pig", "zoo:pig"), ("", "geometry.cow"), ("", "ox")], metrics, metrics, 500)
    assert [it[:2] for it in captions] == [("Pig", "zoo:pig"), ("cow", "geometry.cow"), ("ox", "")]


def test_a_tile_never_breaks_a_word_of_a_name(metrics):
    named = [("Ankylosaurus", "zoo:anky"), ("Brachiosaurus Egg", "zoo:egg")]
    captions = tile_captions(named, metrics, metrics.horizontalAdvance("Ankylosau"))
    assert [(it.first[:4], it.first[-1], it.second) for it in captions] == [
        ("Anky", "…", "anky"),
        ("Brac", "…", "Egg"),
    ]


def test_a_tile_wraps_a_long_name_and_tells_namesakes_apart(metrics):
    named = {
        ("Pig", "zoo:pig"): ("Pig", "pig"),
        ("Hammer Shark", "zoo:shark"): ("Hammer", "Shark"),
        ("Guard", "zoo:one"): ("Guard", "one"),
        ("Guard", "zoo:two"): ("Guard", "two"),
        ("Boot", "zoo:seven_league_boot"): ("Boot", ""),
        ("Boot", "zoo:seven_league_boot.kid"): ("Boot", "…kid"),
        ("", "a:ox"): ("ox", "a:ox"),
        ("", "b:ox"): ("ox", "b:ox"),
        ("", "zoo:wild_buffalo"): ("wild_", "buffalo"),
    }
    captions = tile_captions(list(named), metrics, metrics.horizontalAdvance("Hammer S"))
    assert [it[:2] for it in captions] == list(named.values())
