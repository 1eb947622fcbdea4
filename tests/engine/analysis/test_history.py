import math
import random

import numpy as np
import pytest
from bbmodels import animation, key, open_model
from packs import open_pack, turning
from pytest import approx

from bonescope.engine import MolangError, open_project
from bonescope.engine.analysis.explain.breakpoints import BreakpointWatch, WhenTrue
from bonescope.engine.analysis.history import history as history_module
from bonescope.engine.analysis.history.history import Column, History, probes_for
from bonescope.engine.runtime.client.layers import Mixer, node_key
from bonescope.engine.runtime.inputs.key_editing import (
    KeyPlace,
    read_value,
    recorded,
    spelt_value,
    with_keys_moved,
    without_keys,
)
from bonescope.engine.scene.pins import Formula, Pins
from bonescope.resources import resource_path

GO = "query.is_moving"
CLIPS = {
    "rest": turning("arm", 0, loop=True),
    "wave": turning("arm", {0: 0, 0.51: 90, 2: 0}, loop=True, timeline={"1.25": "/say hi"}),
}
STATES = {
    "default": {"animations": ["rest"], "transitions": [{"go": GO}], "blend_transition": 0.5},
    "go": {"animations": [{"wave": 0.8}], "transitions": [{"default": f"!{GO}"}]},
}


@pytest.fixture
def project(tmp_path):
    return open_pack(tmp_path, clips=CLIPS, controllers={"move": {"states": STATES}})


def worked_out(history, start, end, probes=()):
    history.follow(probes)
    while not history.work(start, end, 7):
        pass
    return history.excerpt(start, end)


def test_states_blends_weights_and_events(project):
    preview = project.preview()
    preview.set(GO, 1, at=1)
    excerpt, (move,) = worked_out(History(preview), 0, 2.9), preview.program.controllers
    wave = next(node for node in preview.program.clips if node.name == "wave")
    assert excerpt.spans(move) == [(0, 1, 0), (1, approx(3), 1)]
    assert excerpt.at(Column("share", move), 1.25) == approx(0.5)
    assert [excerpt.at(Column("weight", wave), it) for it in (1.25, 2)] == approx([0.4, 0.8])
    assert math.isnan(excerpt.at(Column("weight", wave), 0.5))
    assert [event.time for event in excerpt.events] == approx([1, 2.25])


def test_an_edit_redoes_only_what_follows_it(project):
    history = History(preview := project.preview())
    worked_out(history, 0, 5.9)
    preview.set(GO, 1, at=4.5)
    history.follow()
    assert history.work(0, 3.9, 1)
    move, before = Column("state", preview.program.controllers[0]), history.excerpt(0, 5.9)
    assert [history.knows(it) for it in (4.48, 4.5, 5.5)] == [True, False, False]
    assert (
        before.at(move, 4.48) == 0 and math.isnan(before.at(move, 4.5)) and math.isnan(before.at(move, 5.5))
    )
    assert not history.work(0, 5.9, 1)
    worked_out(history, 0, 5.9)
    assert history.transition_times() == [4.5]


def test_the_keys_of_a_clip_fall_between_steps_on_every_lap(project):
    preview = project.preview(animation="wave")
    excerpt = worked_out(History(preview), 2, 5.9)
    times, which = excerpt.passings(preview.program.clips[0], (0, 0.51, 2))
    assert (times.tolist(), which) == (approx([2, 2.51, 4, 4, 4.51, 6]), [0, 1, 2] * 2)
    assert [event.time for event in excerpt.events] == approx([3.25, 5.25])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ARM.rotation.x", 90 * 1 / 1.49),
        ("q.anim_time * 2", 2),
        ("q.time_stamp > 0", 1),
        ("v.x = 3; return v.x;", 3),
    ],
)
def test_channels_and_molang_are_plotted(project, text, expected):
    preview = project.preview(animation="wave")
    (probe,) = probes_for(text, preview.program.geometry)
    assert worked_out(History(preview), 0, 3, [probe]).at(probe, 3) == approx(expected)
    assert "variable.x" not in preview.frame(3).values


def test_old_pages_are_forgotten(project, monkeypatch):
    monkeypatch.setattr(history_module, "MOST_PAGES", 4)
    history = History(project.preview())
    for second in range(8):
        assert np.isfinite(worked_out(history, second, second).table).any()
    assert np.isnan(history.excerpt(0, 1).table).all()


def test_moved_keys_stop_at_zero_and_replace_what_they_land_on():
    pins = Pins().keyed(GO, 1, 1.0).keyed(GO, 2, 2.0).keyed(GO, 3, 3.0)
    assert with_keys_moved(pins, {KeyPlace(GO, 1)}, 2)[0][GO] == ((2, 2), (3, 1))
    assert with_keys_moved(pins, {KeyPlace(GO, 1), KeyPlace(GO, 3)}, -5)[0][GO] == ((0, 1), (2, 3))
    assert recorded(pins, GO, 1, 2.5, 9.0)[GO] == ((1, 1), (2.5, 9), (3, 3))


def test_typed_values_read_back():
    values = [None, -1.5, "red", Formula("'a' == 'b'"), Formula("q.life_time")]
    assert [read_value(spelt_value(value)) for value in values] == values
    with pytest.raises(MolangError):
        read_value("1 +")


@pytest.mark.parametrize("seed", range(8))
def test_any_order_of_seeks_edits_and_undos_gives_the_frame_of_a_fresh_run(seed):
    project, dice = open_project([resource_path("demo")]), random.Random(seed)
    preview = project.preview(seed=seed)
    history, edits, names = History(preview), [Pins()], [it.name for it in preview.controls()]
    values = [0.0, 1.0, 6.0, None, Formula("math.random(0, 4)"), Formula("this + 0.02")]

    def some_time():
        return dice.choice([dice.randrange(240) / 60, dice.randrange(8) / 2, dice.uniform(0, 4)])

    def some_keys():
        return {
            KeyPlace(name, it.time) for name, keys in edits[-1].items() for it in keys if dice.random() < 0.4
        }

    def add():
        name = dice.choice([dice.choice(names), "query.ground_speed"])
        edits.append(edits[-1].keyed(name, some_time(), dice.choice(values)))

    moves = [
        *[add] * 3,
        lambda: edits.append(with_keys_moved(edits[-1], some_keys(), some_time() - 2)[0]),
        lambda: edits.append(without_keys(edits[-1], some_keys())),
        *[lambda: edits.append(dice.choice(edits))] * 2,
        lambda: preview.frame(some_time()),
        lambda: preview.catch_up(some_time(), 20),
        lambda: [history.work(0, 4, 30) for _ in range(dice.randrange(9))],
        history.follow,
    ]
    for _ in range(10):
        for _ in range(5):
            dice.choice(moves)()
            preview.pins = edits[-1]
        fresh, time = project.preview(seed=seed), some_time()
        fresh.pins = edits[-1]
        assert preview.frame(time).to_dict() == fresh.frame(time).to_dict()
    kept, anew = worked_out(history, 0, 4), worked_out(History(fresh), 0, 4)
    assert [event.time for event in kept.events] == [event.time for event in anew.events]
    for own, other in zip(preview.program.controllers, fresh.program.controllers, strict=True):
        assert kept.spans(own) == anew.spans(other)


def test_a_clip_that_no_longer_plays_loses_its_column(project):
    preview = project.preview()
    history = History(preview)

    def played(start, end):
        history.follow()
        while not history.work(start, end, 100):
            pass
        return {it.node.name for it in history.excerpt(start, end).columns if it.what == "weight"}

    preview.set(GO, 1, at=3)
    assert played(0, 5) == played(0, 1) == {"rest", "wave"}
    preview.unset(GO)
    assert played(0, 1) == {"rest"}


def test_a_plotted_channel_follows_muting(project):
    preview = project.preview()
    preview.set(GO, 1)
    history, (probe,) = History(preview), probes_for("arm.rotation.x", preview.program.geometry)

    def plotted():
        history.follow([probe])
        while not history.work(0, 2, 100):
            pass
        return history.excerpt(0, 2).at(probe, 1)

    assert plotted() > 10
    preview.mixer = Mixer(muted=frozenset(map(node_key, preview.program.clips)))
    assert plotted() == 0


def test_open_names_can_be_typed_where_the_subject_has_them(tmp_path):
    model = open_model(tmp_path / "model", animations=[animation(key(0, ("ysm.x", 0, 0)))])
    preview, mob = model.preview(animation="main"), open_pack(tmp_path / "mob").preview()
    preview.set("ysm.y", 10)
    preview.set_expression("ysm.x", "ysm.y * 2")
    assert preview.frame(0.1).values["ysm.x"] == 20
    assert spelt_value(read_value("ysm.y", preview.rules)) == "ysm.y"
    (probe,) = probes_for("ysm.y + 1", preview.program.geometry, preview.rules)
    assert worked_out(History(preview), 0, 1, [probe]).at(probe, 0.5) == 11
    assert BreakpointWatch(preview, [late := WhenTrue("q.life_time * ysm.y >= 5")], 0).until(60) == (
        0.5,
        late,
    )
    with pytest.raises(MolangError):
        probes_for("ysm.y", mob.program.geometry, mob.rules)
    with pytest.raises(MolangError):
        mob.set_expression("variable.x", "ysm.y")
    with pytest.raises(MolangError):
        read_value("ysm.y", mob.rules)
