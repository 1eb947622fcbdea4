from itertools import combinations

import pytest
from driving import panel, press, seek, settle, texts, wait_until
from hypothesis import given
from hypothesis import strategies as st
from packs import ENTITY, controller_id, manifest_json, turning, write_files, write_pack
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from bonescope.app.panels.naming import title_of
from bonescope.app.panels.states.layout import lay_out
from bonescope.engine.analysis.explain.breakpoints import OnEntering
from bonescope.engine.scene.spec import ActorSpec

CONTROLLERS = {
    "outer": {
        "initial_state": "calm",
        "states": {
            "lost": {},
            "calm": {"transitions": [{"calm": "0"}, {"busy": "q.life_time >= 1"}], "blend_transition": 1},
            "busy": {"animations": ["inner"], "transitions": [{"calm": "q.is_sleeping"}]},
        },
    },
    "inner": {"states": {"default": {"animations": ["wave"]}}},
}


@pytest.fixture
def window(make_window, tmp_path):
    parts = {"clips": {"wave": turning("arm", 9)}, "scripts": {"animate": ["outer"]}}
    return make_window(write_pack(tmp_path, controllers=CONTROLLERS, **parts))


def test_the_lights_follow_the_playhead_through_a_blend_and_back(window):
    outer, inner = panel(window, "states").view.diagrams
    assert (outer.current, inner.current) == ("calm", None)
    seek(window.workspace, 1.25)
    assert (outer.current, inner.current) == ("busy", "default")
    assert [box.share for box in outer.boxes] == pytest.approx([0, 0.75, 0.25], abs=0.02)
    seek(window.workspace, 0.5)
    assert [box.share for box in outer.boxes] == [0, 1, 0]


def test_every_state_and_transition_is_drawn_and_no_boxes_overlap(window):
    outer, inner = panel(window, "states").view.diagrams
    assert set(outer.arrows) == {(1, 1), (1, 2), (2, 1)}
    assert all(arrow.path().length() > 10 for arrow in outer.arrows.values())
    assert "q.is_sleeping" in outer.arrows[2, 1].toolTip()
    assert [box.state.name for box in outer.boxes] == ["lost", "calm", "busy"]
    for a, b in combinations([*outer.boxes, *inner.boxes], 2):
        assert not a.sceneBoundingRect().intersects(b.sceneBoundingRect())


def test_a_hidden_graph_catches_up_and_a_lone_clip_has_none(window):
    outer, _ = panel(window, "states").view.diagrams
    window.docks["states"].hide()
    seek(window.workspace, 3)
    assert outer.current == "calm", "hidden panels do no work"
    states = panel(window, "states")
    assert outer.current == "busy"
    window.workspace.choose(ActorSpec(ENTITY, "entity", "wave"))
    settle(window.workspace)
    assert not states.view.diagrams
    assert "playing alone" in texts(states)[0]


def test_a_behaviour_packs_controller_has_a_card_that_follows_the_run(make_window, tmp_path):
    described = {"identifier": ENTITY, "animations": {"mood": "controller.animation.mood"}}
    states = {"default": {"transitions": [{"cross": "q.life_time >= 1"}]}, "cross": {"on_entry": ["/say hi"]}}
    files = {
        "manifest.json": manifest_json(module="data"),
        "entities/mob.json": {
            "minecraft:entity": {"description": described | {"scripts": {"animate": ["mood"]}}}
        },
        "animation_controllers/mood.json": {
            "format_version": "1.10.0",
            "animation_controllers": {"controller.animation.mood": {"states": states}},
        },
    }
    window = make_window(write_pack(tmp_path / "rp"), write_files(tmp_path / "bp", files))
    (mood,) = panel(window, "states").view.diagrams
    assert ("behaviour" in title_of(mood.machine), mood.current) == (True, "default")
    seek(window.workspace, 1.5)
    assert mood.current == "cross"


def test_rows_run_down_from_the_initial_state_and_loose_states_come_last():
    layout = lay_out(5, 2, [(2, 1), (1, 0), (0, 2), (3, 3)])
    assert [row for _, row in layout.places] == [2, 1, 0, 3, 3]
    assert [row for _, row in layout.bends[0, 2]] == [1]


@given(st.data(), st.integers(1, 9))
def test_any_controller_gets_one_layout_with_room_for_every_state(data, count):
    state = st.integers(0, count - 1)
    initial, edges = data.draw(state), data.draw(st.lists(st.tuples(state, state), max_size=20))
    layout = lay_out(count, initial, edges)
    assert layout == lay_out(count, initial, edges[::-1])
    assert len(layout.places) == count
    for (x, row), (other_x, other_row) in combinations(layout.places, 2):
        assert row != other_row or abs(x - other_x) > 0.99


def test_the_menu_key_asks_about_the_chosen_state(window):
    view, asked = panel(window, "states").view, []
    view.setFocus()
    press(window, "Down", "Down")
    view.menu_wanted.disconnect()
    view.menu_wanted.connect(lambda _, target, __: asked.append(target))
    QApplication.sendEvent(view, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint()))
    assert view.choice is not None and asked == [view.choice]


def test_a_pause_names_the_controller_as_the_graph_does(make_window, tmp_path):
    states = {"default": {"transitions": [{"late": "q.life_time > 0.05"}]}, "late": {}}
    entity = {"animations": {"mood": controller_id("general")}, "scripts": {"animate": ["mood"]}}
    window = make_window(write_pack(tmp_path, controllers={"general": {"states": states}}, entity=entity))
    note, playhead = panel(window, "states").note, window.workspace.playhead
    window.workspace.breakpoints.switch(OnEntering(controller_id("general"), "late"), True)
    playhead.set_playing(True)
    wait_until(lambda: not playhead.playing)
    assert note.text().strip() == "Paused on entering late in mood"
