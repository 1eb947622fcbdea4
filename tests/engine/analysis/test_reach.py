import pytest
from packs import controller_id, controllers_json, manifest_json, open_pack, turning, write_files, write_pack

from bonescope.engine import open_project
from bonescope.engine.analysis.explain.breakpoints import BreakpointWatch, OnEntering, WhenTrue, find_blend
from bonescope.engine.analysis.explain.explain import controller_uses, explain
from bonescope.engine.analysis.search import (
    Obstacle,
    StateTarget,
    find_way,
    find_way_to_arrow,
    force,
    released,
)
from bonescope.engine.runtime.inputs import action_behind


def gate(*conditions, **more):
    """A chain of states from `default` to `goal`, with one condition for each link."""
    names = ["default", *(f"s{n}" for n in range(len(conditions) - 1)), "goal"]
    links = zip(names, names[1:], conditions, strict=False)
    return {"states": {a: {"transitions": [{b: test}]} for a, b, test in links} | {"goal": {}} | more}


def target(preview, name="main", state="goal"):
    machine = next(it for it in controller_uses(preview) if it.node.name == name)
    return StateTarget(machine, [it.name for it in machine.node.controller.states].index(state))


def replayed(project, way, name="main"):
    fresh = project.preview()
    fresh.spec = way.spec
    frame = fresh.frame(way.time)
    return {**frame.states, **frame.own.server_states}.get(controller_id(name))


@pytest.mark.parametrize(
    ("conditions", "script", "keyed"),
    [
        (["q.is_baby", "!q.is_baby"], "", {"query.is_baby"}),
        (["q.health > 3 && q.health < 4"], "", {"query.health"}),
        (["q.is_moving"], "", {"query.ground_speed"}),
        (["q.modified_move_speed > 0.6"], "", {"query.ground_speed"}),
        (["q.state_time > 3"], "", set()),
        (["v.a == 2"], "v.a = q.is_baby ? (q.is_angry ? 2 : 1) : 0;", {"query.is_baby", "query.is_angry"}),
        (["v.a"], "v.a = 0; q.is_baby ? { v.a = 1; };", {"query.is_baby"}),
        (["v.a > 2"], "v.a = q.is_baby ? (v.a ?? 0) + q.delta_time : 0;", {"query.is_baby"}),
        (["v.a > 0.5"], "v.a = v.used / v.most;", {"variable.used", "variable.most"}),
        (["q.property('a:b') != 'x' && q.property('a:b') == 'y'"], "", {"query.property('a:b')"}),
    ],
)
def test_it_keys_the_inputs_behind_a_condition(tmp_path, conditions, script, keyed):
    scripts = {"pre_animation": [script]} if script else {}
    project = open_pack(tmp_path, controllers={"main": gate(*conditions)}, scripts=scripts)
    preview = project.preview()
    way = find_way(preview, target(preview), 1.0)
    assert {key.name for key in way.keys} == keyed
    assert all(key.time > 1 for key in way.keys), "the past stays as it was"
    assert replayed(project, way) == "goal"
    assert not preview.pins


def test_it_passes_earlier_exits_weights_and_outer_states(tmp_path):
    outer = gate(
        "q.is_angry",
        goal={"animations": [{"main": "q.is_baby"}], "transitions": [{"default": "!q.is_angry"}]},
    )
    main = gate("q.is_sitting", trap={})
    main["states"]["default"]["transitions"].insert(0, {"trap": "q.is_on_ground"})
    project = open_pack(tmp_path, controllers={"outer": outer, "main": main}, scripts={"animate": ["outer"]})
    preview = project.preview()
    assert replayed(project, find_way(preview, target(preview), 1.0)) == "goal"


def test_it_visits_another_state_for_the_variable_that_it_sets(tmp_path):
    controllers = {"main": gate("v.key"), "other": gate("q.is_baby", goal={"on_entry": ["v.key = 1;"]})}
    project = open_pack(tmp_path, controllers=controllers, scripts={"initialize": ["v.key = 0;"]})
    preview = project.preview()
    way = find_way(preview, target(preview), 1.0)
    assert [key.name for key in way.keys] == ["query.is_baby"]
    assert replayed(project, way) == "goal"


def test_a_state_that_only_the_first_step_leads_to_gets_a_key_at_zero(tmp_path):
    main = gate("q.is_baby", trap={})
    main["states"]["default"]["transitions"].append({"trap": "1"})
    project = open_pack(tmp_path, controllers={"main": main})
    preview = project.preview()
    assert find_way(preview, target(preview), 1.0).keys == (("query.is_baby", 0, 1),)


def test_it_says_what_could_not_be_met_and_forcing_gets_there(tmp_path):
    main = gate("q.is_baby", "v.never", goal={"transitions": [{"default": "1"}]}, lost={})
    project = open_pack(tmp_path, controllers={"main": main}, scripts={"pre_animation": ["v.never = 0;"]})
    preview = project.preview()
    obstacle = find_way(preview, target(preview), 1.0)
    assert (obstacle.state, obstacle.condition.readings()) == (1, {"v.never": 0})
    lost = find_way(preview, target(preview, state="lost"), 1.0)
    assert isinstance(lost, Obstacle)
    assert lost.exit is None

    way = force(preview, goal := target(preview), 1.0)
    preview.spec = way.spec
    assert [preview.frame(time).states[controller_id("main")] for time in (0.9, 1, 9)] == [
        "default",
        "goal",
        "goal",
    ]
    why = explain(preview, goal.machine, goal.state, 2)
    assert (why.is_forced, why.entry.time, why.entry.condition) == (True, 1, None)
    assert not released(way.spec.subject.pins)


def test_it_names_the_exit_that_always_wins(tmp_path):
    main = gate("q.ground_speed > 3", walk={})
    main["states"]["default"]["transitions"].insert(0, {"walk": "q.ground_speed > 1"})
    preview = open_pack(tmp_path, controllers={"main": main}).preview()
    obstacle = find_way(preview, target(preview), 1.0)
    assert (obstacle.exit, obstacle.beaten_by) == (1, 0)


def test_a_behaviour_packs_controller_is_reached_explained_and_forced(tmp_path):
    write_pack(tmp_path / "rp", clips={"wave": turning("arm", 9)})
    description = {
        "identifier": "test:mob",
        "animations": {"main": controller_id("main")},
        "scripts": {"animate": ["main"]},
    }
    behaviour = {
        "manifest.json": manifest_json(module="data"),
        "entities/mob.json": {"format_version": "1.20.0", "minecraft:entity": {"description": description}},
        "animation_controllers/mob.json": controllers_json({"main": gate("q.is_angry", lost={})}),
    }
    write_files(tmp_path / "bp", behaviour)
    preview = (project := open_project([tmp_path])).preview()
    way = find_way(preview, goal := target(preview), 1.0)
    assert replayed(project, way) == "goal"
    preview.spec = way.spec
    assert explain(preview, goal.machine, goal.state, 2.02).entry.condition.readings() == {"q.is_angry": 1}
    assert replayed(project, force(preview, target(preview, state="lost"), 3)) == "lost"


def test_a_watch_stops_on_each_entry_and_each_rising_edge(tmp_path):
    main = gate("q.life_time >= 1")
    main["states"]["default"]["blend_transition"] = 0.3
    preview = open_pack(tmp_path, controllers={"main": main}).preview()
    entering, odd = (
        OnEntering(controller_id("main"), "goal"),
        WhenTrue("math.mod(q.life_time, 2) >= 1.5 && q.is_alive"),
    )
    watch = BreakpointWatch(preview, [entering, odd], 0)
    assert [watch.until(240) for _ in range(4)] == [(1, entering), (1.5, odd), (3.5, odd), None]
    assert BreakpointWatch(preview, [entering, odd], 100).until(200) is None, (
        "what is true already does not become so"
    )
    node = preview.program.controllers[0]
    assert find_blend(preview, node, (0, 1), 0.2, 5) == (1, pytest.approx(0.3))
    assert find_blend(preview, node, (0, 1), 0.2, 0.5) is None


def test_an_arrow_is_taken_only_once_the_state_that_it_leaves_has_faded_in(tmp_path):
    states = {
        "default": {"transitions": [{"goal": "q.is_baby"}], "blend_transition": 0.5},
        "goal": {"transitions": [{"default": "!q.is_baby"}], "blend_transition": 0.5},
    }
    preview = open_pack(tmp_path, controllers={"main": {"states": states}}).preview()
    way = find_way_to_arrow(preview, target(preview, state="default")._replace(left=1), 1.0)
    there, back = way.keys
    assert (there.value, back.value, way.entered) == (1, 0, back.time)
    assert 0.5 < back.time - there.time < 1.5


@pytest.mark.parametrize(
    ("conditions", "swings"),
    [
        (["v.attack_time > 0"], 1),
        (["v.attack_time > 0.5", "v.attack_time <= 0"], 1),
        (["v.attack_time > 0", "v.attack_time <= 0", "v.attack_time > 0"], 2),
    ],
)
def test_an_arm_is_swung_and_comes_to_rest_again(tmp_path, conditions, swings):
    project = open_pack(tmp_path, controllers={"main": gate(*conditions)})
    way = find_way(preview := project.preview(), target(preview), 0.5)
    assert replayed(project, way) == "goal"
    assert [action_behind(it.name, it.value) for it in way.keys] == ["attack", None] * swings
    assert way.spec.subject.pins.key_at("variable.attack_time", 5).value is None


def test_a_swing_that_no_arm_makes_is_pinned(tmp_path):
    project = open_pack(tmp_path, controllers={"main": gate("v.attack_time > 3")})
    way = find_way(preview := project.preview(), target(preview), 0.5)
    assert replayed(project, way) == "goal"
    assert [it.value > 3 for it in way.keys] == [True]
