import pytest
from behaviours import served

from bonescope.engine import open_project
from bonescope.engine.analysis.explain import controller_uses, explain, trace
from bonescope.engine.analysis.search import NewKey, StateTarget, find_way
from bonescope.engine.runtime import spawn_choices
from bonescope.engine.scene import CommandKey
from bonescope.resources import resource_path

ENRAGE = "event entity @s bonescope:enrage"


@pytest.fixture(scope="module")
def demo():
    return open_project(resource_path("demo"))


def target(preview, name, state):
    machine = next(it for it in controller_uses(preview) if it.node.name == name)
    return StateTarget(machine, [it.name for it in machine.node.controller.states].index(state))


def why(preview, name, state, time):
    machine, place, _ = target(preview, name, state)
    return explain(preview, machine, place, time)


def line_of(event):
    return event.source.file.read().decode().splitlines()[event.source.locate()[0] - 1]


def test_an_entry_is_followed_to_the_timer_behind_it(demo):
    preview = demo.preview()
    preview.command(ENRAGE, at=1)
    (cause,) = why(preview, "main", "sit", 6).entry.causes
    assert (cause.name, cause.value) == ("query.property('bonescope:mood')", "tired")
    change, event, timer, *_ = cause.event.chain()
    assert (event.name, timer.name) == ("bonescope:tire", "minecraft:timer")
    assert change.time == pytest.approx(5.1, abs=0.06)
    assert "time_down_event" in line_of(timer)


def test_a_blocked_exit_says_where_its_value_came_from_unless_it_is_pinned(demo):
    preview = demo.preview()
    (cause,) = why(preview, "temper", "cool", 1).causes
    assert (cause.name, cause.value, cause.event.name) == ("query.variant", 0, "calm")
    preview.set("query.variant", 5)
    assert why(preview, "temper", "cool", 1).causes == []


@pytest.mark.parametrize(
    ("name", "state", "server", "expected"),
    [
        ("temper", "blazing", True, [ENRAGE]),
        ("temper", "blazing", False, ["query.variant"]),
        ("main", "attack", True, ["query.has_target"]),
        ("main", "attack", False, ["query.is_delayed_attacking"]),
        ("gait", "run", True, ["query.ground_speed"]),
    ],
)
def test_a_way_prefers_what_the_game_would_do(demo, name, state, server, expected):
    preview = demo.preview(server=server)
    way = find_way(preview, target(preview, name, state), 1)
    assert [it.text if isinstance(it, CommandKey) else it.name for it in way.keys] == expected
    preview.spec = way.spec
    assert preview.frame(way.time).states[f"controller.animation.ember.{name}"] == state


def test_a_way_pins_what_no_event_can_give(demo):
    preview = demo.preview()
    preview.spec = preview.spec.changed(
        "subject", branches={it.key: 1 for it in spawn_choices(preview.behaviour)}
    )
    way = find_way(preview, target(preview, "temper", "blazing"), 1)
    assert [(type(it), it.name) for it in way.keys] == [(NewKey, "query.variant")], "a cub cannot be enraged"


def test_a_swing_comes_from_a_target_where_a_melee_goal_can_give_it(tmp_path):
    states = {"default": {"transitions": [{"bite": "v.attack_time > 0"}]}, "bite": {}}
    client = {"controllers": {"main": {"states": states}}}
    preview = served(tmp_path, client=client, base={"behavior.melee_attack": {}})
    way = find_way(preview, target(preview, "main", "bite"), 1)
    assert [it.name for it in way.keys] == ["query.has_target"]


def test_a_trace_gives_the_chain_in_order(demo):
    preview = demo.preview()
    preview.command(ENRAGE, at=1)
    records = [it for it in trace(preview, 6) if it["time"] > 4 and "blink" not in it["by"]]
    assert [(it["kind"], it.get("name", it["what"])) for it in records[:5]] == [
        ("triggered", "minecraft:timer"),
        ("event", "bonescope:tire"),
        ("group_removed", "enraged"),
        ("group_added", "resting"),
        ("property", "bonescope:mood"),
    ]
    assert "roam -> sit" in [it["what"] for it in records[5:]]
    assert [it["name"] for it in records[3]["causes"][:2]] == ["bonescope:tire", "minecraft:timer"]
    assert records[3]["file"].endswith("ember.json")


def test_of_a_script_only_what_leads_to_the_condition_is_a_cause(tmp_path):
    lines = [
        "v.kind = t.mark;",
        "v.other = q.skin_id;",
        "t.mark = q.mark_variant;",
        "q.variant ? {v.on = 1;};",
    ]
    states = {"default": {"transitions": [{"lit": "v.on && v.kind == 9"}]}, "lit": {}}
    client = {"controllers": {"main": {"states": states}}, "scripts": {"pre_animation": lines}}
    base = {name: {"value": 1} for name in ("variant", "mark_variant", "skin_id")}
    causes = why(served(tmp_path, client=client, base=base), "main", "default", 1).causes
    assert {it.name for it in causes} == {"query.variant", "query.mark_variant"}
