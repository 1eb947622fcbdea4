"""An entity with many controllers and inputs: what is folded, searched and revealed, in the real window."""

import pytest
from behaviours import open_addon
from driving import click, panel, press, seek, settle, type_into, wait_until
from inspecting import click_tab, lines_of
from packs import ENTITY, clip_id, controller_id, controllers_json, turning, write_pack
from PySide6.QtCore import QPointF, Qt

from bonescope.app.panels.inputs.panel import EXITS
from bonescope.app.panels.naming import title_of
from bonescope.app.workspace.inspection import AnimationRef, InputRef
from bonescope.engine.analysis.bones import BoneRef
from bonescope.engine.scene import ActorSpec, Pins, SceneSpec

CLIPS = {"stand": turning("body", 1), "slash": turning("arm", 40), "nod": turning("head", 5)}


def weapon(number):
    return {
        "states": {
            "default": {"transitions": [{"drawn": f"query.mod.weapon_{number}"}]},
            "drawn": {"animations": ["slash"], "transitions": [{"default": f"q.mod.sheath_{number}"}]},
        }
    }


MOVE = {
    "states": {
        "still": {"animations": ["stand"], "transitions": [{"low": "v.is_low"}]},
        "low": {"animations": ["nod"], "transitions": [{"still": "q.is_jumping"}]},
    },
    "initial_state": "still",
}
CONTROLLERS = {f"weapon{it}": weapon(it) for it in range(8)} | {"move": MOVE}
DRAW = "query.mod.weapon_5"


@pytest.fixture
def window(make_window, tmp_path):
    scripts = {"pre_animation": ["v.is_low = q.is_sneaking;"]}
    return make_window(write_pack(tmp_path / "pack", clips=CLIPS, controllers=CONTROLLERS, scripts=scripts))


def timeline_of(window):
    settle(window.workspace)
    timeline = panel(window, "timeline")
    wait_until(lambda: timeline.settled)
    return timeline


def rows(window):
    return [lane.title for lane in timeline_of(window).ruler.sheet.lanes]


def click_title(window, title):
    ruler = timeline_of(window).ruler
    ruler.reveal(next(lane.key for lane in ruler.sheet.lanes if lane.title == title))
    click(ruler.viewport(), QPointF(60, ruler.position_of(0, title).y()))


def cards(window):
    settle(window.workspace)
    return [it.node.name for it in panel(window, "states").view.diagrams]


def on_top(window):
    section = panel(window, "inputs").sections[EXITS]
    own = (it for it in panel(window, "inputs").rows.values() if it.parent() is section and it.isVisible())
    return [it.control.name for it in sorted(own, key=lambda it: section.layout().itemAt(1).indexOf(it))]


def hover(widget, is_over):
    widget.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, is_over)


def test_what_rests_is_folded_until_it_changes(window):
    workspace, steady = window.workspace, ["Playing all along (2)", "move", "stand"]
    assert (rows(window), cards(window)) == ([*steady, "Playing nothing (8)"], ["move"])
    assert on_top(window) == [*(f"query.mod.weapon_{it}" for it in range(8)), "query.is_sneaking"]

    workspace.inputs.change(DRAW, 1.0)  # from the start, so that it changes by the edit and not in time
    seek(workspace, 1)
    assert rows(window) == ["weapon5", "q.mod.weapon_5", "slash", *steady, "Playing nothing (7)"]
    assert cards(window) == ["move", "weapon5"]
    assert DRAW not in on_top(window) and on_top(window)[-1] == "query.mod.sheath_5"
    assert panel(window, "inputs").rows[DRAW].isVisible()

    workspace.inputs.reset_all()
    click_title(window, "Playing nothing (8)")
    assert rows(window) == [*steady, "Playing nothing (8)", *(f"weapon{it}" for it in range(8))]
    view = panel(window, "states").view
    line = next(line for line, machine in view.folded.items() if machine.node.name == "weapon1")
    view.ensureVisible(line)
    click(view.viewport(), view.mapFromScene(line.sceneBoundingRect().center()))
    assert cards(window) == ["move", "weapon5", "weapon1"]


def test_the_inputs_are_listed_anew_under_the_pointer(window, tmp_path, monkeypatch):
    """Qt says that the pointer has left when the button under it goes."""
    inputs = panel(window, "inputs")
    monkeypatch.setattr(inputs.action_bar, "list_actions", lambda: inputs.leaveEvent(None))
    scripts = {"animate": [{"nod": f"query.mod.nod_{it}"} for it in range(30)]}
    write_pack(tmp_path / "pack", clips=CLIPS, scripts=scripts)
    window.workspace.loaded.reload()
    settle(window.workspace)
    type_into(inputs.search, "nod_29")
    assert inputs.rows["query.mod.nod_29"].isVisible()


def test_a_tried_condition_empties_no_panel_while_its_run_is_built(window):
    workspace, view, seen = window.workspace, panel(window, "states").view, []
    inputs, move = panel(window, "inputs"), next(it for it in view.diagrams if it.node.name == "move")
    before = on_top(window)

    def look():
        if workspace.stage.is_frame_ahead:
            seen.append((move.current, inputs.rows[before[0]].parent() is inputs.sections[EXITS]))

    workspace.stage.frame_changed.connect(look)
    low = move.node.controller.states[1]
    workspace.trials.change([(low.source.child("blend_transition"), 0.5)])
    settle(workspace)
    assert set(seen) == {("still", True)}


def test_nothing_moves_under_the_pointer_during_play(window):
    workspace, ruler = window.workspace, timeline_of(window).ruler
    view, inputs = panel(window, "states").view, panel(window, "inputs")
    before = rows(window), cards(window), on_top(window)
    seek(workspace, 1)
    workspace.playhead.set_playing(True)
    under = ruler, view, inputs.sections[EXITS].parent().parent().parent()
    for widget in under:
        hover(widget, True)
    workspace.inputs.replace(Pins().keyed(DRAW, 0.5, 1.0))
    wait_until(lambda: workspace.stage.frame.states[controller_id("weapon5")] == "drawn")
    assert (rows(window)[:3], cards(window), on_top(window)) == (before[0][:3], *before[1:])
    assert "weapon5" in rows(window)[4:]
    for widget in under:
        hover(widget, False)
    workspace.playhead.set_playing(False)
    assert (rows(window)[0], cards(window)[-1]) == ("weapon5", "weapon5")
    assert DRAW not in on_top(window)


def test_lanes_never_show_an_old_state_beside_a_new_pin(window):
    workspace, sheet = window.workspace, timeline_of(window).ruler.sheet

    def readings():
        move = next(lane for lane in sheet.lanes if lane.title == "move")
        return [move.reading(time) for time in (1, 2.5, 9)]

    assert readings() == ["still"] * 3
    workspace.inputs.replace(Pins().keyed("query.is_sneaking", 2.0, 1.0))
    assert readings() == ["still", "", ""]
    timeline_of(window)
    assert readings() == ["still", "low", "low"]

    workspace.show(SceneSpec((ActorSpec(ENTITY, "entity"),), seed=3))  # This one has to be built.
    assert readings() == ["", "", ""]
    timeline_of(window)
    assert readings() == ["still"] * 3

    workspace.aids.is_driven = True
    workspace.inputs.replace(Pins().keyed("query.is_sneaking", 2.0, 1.0))
    workspace.playhead.seek(3)
    workspace.playhead.set_playing(True)
    wait_until(lambda: "q.is_sneaking" in [lane.title for lane in sheet.lanes])
    assert readings() == ["still", "low", ""]


def test_the_graph_is_searched_and_every_search_ends_with_its_pack(window):
    states = panel(window, "states")
    for search, names in (
        ("WEAPON3", ["weapon3"]),
        ("mob.nod", ["move"]),
        ("query.mod.sheath_2", ["weapon2"]),
    ):
        states.search.setText(search)
        assert cards(window) == names
    states.search.setText("nowhere")
    assert not cards(window) and "No controller" in states.note.text()
    type_into(states.search, "weapon5 q.mod")
    assert "Matches: 2" in states.note.text()
    press(window, "Return", "Return")
    assert (states.view.choice.left, states.view.choice.state) == (1, 0)
    assert "q.mod.sheath_5" in states.details.page.toPlainText()

    boxes = [panel(window, it).search for it in ("inputs", "behaviour", "problems", "states")]
    for box in boxes:
        box.setText("weapon")
    window.workspace.loaded.reload()
    settle(window.workspace)
    assert {box.text() for box in boxes} == {"weapon"}
    window.workspace.open_demo()
    settle(window.workspace)
    assert {box.text() for box in boxes} == {""}
    assert "gait" in cards(window)


def test_names_are_spelt_as_written_and_the_search_goes_first_to_a_state_of_that_name(make_window, tmp_path):
    controllers = {
        "contArms": {"states": {"default": {"animations": ["animNod"]}, "off": {}}},
        "contHead": {"states": {"default": {"transitions": [{"nod": "q.mod.nod"}]}, "nod": {}}},
    }
    window = make_window(write_pack(tmp_path, clips={"animNod": CLIPS["nod"]}, controllers=controllers))
    states, inspector = panel(window, "states"), panel(window, "inspector")
    click_tab(inspector.tabs, inspector.clips)
    names = ["contArms", "contHead", "animNod"]
    assert rows(window) == names
    assert lines_of(inspector.clips.table).keys() > {*names}
    type_into(panel(window, "states").search, "nod", then="Return")
    assert (title_of(states.view.choice.machine), states.view.choice[1:]) == ("contHead", (1, None))


def test_a_selection_is_revealed_in_the_other_panels(window):
    inspection, states, sheet = (
        window.workspace.inspection,
        panel(window, "states"),
        timeline_of(window).ruler.sheet,
    )

    def selected():
        return [lane.title for lane in timeline_of(window).ruler.sheet.lanes if lane.key in sheet.selected]

    def marked():
        return [box.state.name for it in states.view.diagrams for box in it.boxes if box.is_found]

    click_title(window, "move")
    assert inspection.latest == AnimationRef("move", controller_id("move"), "still")
    assert "In still" in states.details.page.toPlainText()

    inspection.select(AnimationRef("weapon2", controller_id("weapon2"), "drawn"))
    assert selected() == ["weapon2"] and "weapon2" in [lane.title for lane, _ in sheet.rows()]
    assert cards(window) == ["move", "weapon2"] and states.view.choice.state == 1

    inspection.select(BoneRef("body"))
    assert (selected(), marked()) == (["stand"], ["still"])
    inspection.select(AnimationRef("nod", clip_id("nod")))
    assert (selected(), marked()) == ([], ["low"])

    window.workspace.inputs.change("query.mod.sheath_7", 1.0)
    click_title(window, "q.mod.sheath_7")
    assert inspection.latest == InputRef("query.mod.sheath_7")
    wait_until(lambda: not panel(window, "inputs").rows["query.mod.sheath_7"].visibleRegion().isEmpty())


def test_a_refusal_goes_when_another_scene_is_asked_for(window):
    workspace = window.workspace
    workspace.choose(ActorSpec("test:missing", "entity"))
    wait_until(window.banner.isVisible)
    settle(workspace)
    workspace.choose(ActorSpec(ENTITY, "entity", "nod"))
    assert not window.banner.isVisible()
    workspace.refused.emit("A part of it was left out.")
    workspace.choose(ActorSpec(ENTITY, "entity"))
    settle(workspace)
    assert window.banner.isVisible()


def test_lanes_keep_up_with_frames_that_leave_no_time_and_the_selected_one_stays_in_view(window):
    workspace, ruler = window.workspace, timeline_of(window).ruler
    click_title(window, "move")
    for number in range(8):
        workspace.inputs.change(f"query.mod.weapon_{number}", 1.0)
    timeline = timeline_of(window)
    assert "move" in [lane.title for lane, _ in ruler.sheet.rows()]

    workspace.inputs.change("query.is_sneaking", 1.0)
    workspace.playhead.seek(2)
    workspace.playhead.set_playing(True)
    for _ in range(200):  # The event loop, which gives out the slices, never has a turn.
        workspace.playhead.moved.emit()
    assert timeline._history.knows(2)


def test_a_behaviour_pack_s_controller_is_not_taken_for_its_namesake(make_window, tmp_path):
    machine = {"states": {"default": {"transitions": [{"on": "q.is_baby"}]}, "on": {}}}
    files = {"animation_controllers/own.json": controllers_json({"main": machine})}
    playing = {"animations": {"main": controller_id("main")}, "scripts": {"animate": ["main"]}}
    open_addon(tmp_path, client={"controllers": {"main": machine}}, files=files, **playing)
    window = make_window(tmp_path)
    states, sheet = panel(window, "states"), timeline_of(window).ruler.sheet
    for title in ("main (behaviour pack)", "main"):
        click_title(window, title)
        assert [it.title for it in sheet.lanes if it.key in sheet.selected] == [title]
        assert title_of(states.view.choice.machine) == title
