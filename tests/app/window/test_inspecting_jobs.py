"""Finding out who bends a bone, and tuning a walk: from end to end, in the real window, on the demo pack."""

import re

import numpy as np
from driving import click, panel, press, settle, wait_until
from inspecting import (
    choose_aid,
    click_cell,
    click_tab,
    lines_of,
    pick,
    point_of,
    screen,
    scrub,
    type_key,
    type_number,
)
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from pytest import approx

from bonescope.app.workspace.aids import Aid
from bonescope.engine.analysis.bones.rigs import BoneRef


def numbers(line):
    return np.array([float(cell) for cell in line.cells[2:]])


def test_find_out_who_is_bending_the_head(make_window):
    window = make_window()
    workspace = window.workspace
    type_number(window, "query.target_y_rotation", 25)
    scrub(window, 1)
    press(window, "R")
    type_number(window, "query.ground_speed", 2)
    scrub(window, 1.1)
    unselected = screen(window)

    click(window.viewport, point_of(window, (0, 15, -9)))
    assert workspace.inspection.bone == BoneRef("head")
    wait_until(lambda: not window.docks["inspector"].visibleRegion().isEmpty())
    inspector = panel(window, "inspector")
    assert inspector.bones.tree.currentItem().text(0) == "head"
    assert (screen(window) != unselected).any()

    movers = inspector.bones.movers
    rotation = lines_of(movers)["Rotation"]
    assert [line.cells[:2] for line in rotation.children] == [
        ("rest", ""),
        ("idle", "1×50%"),
        ("walk", "1×50%"),
        ("look_at_target", "1"),
    ]
    assert sum(map(numbers, rotation.children)) == approx(numbers(rotation), abs=0.03)
    turned, looking = numbers(rotation), numbers(rotation.children[-1])
    assert looking[1] > 10

    click_cell(movers, "look_at_target", -2)
    settle(workspace)
    assert numbers(lines_of(movers)["Rotation"]) == approx(turned - looking, abs=0.02)
    assert window.viewport.captions.warning.text() == "Muted: look_at_target"
    click(window.viewport.captions.restore_button)
    click_cell(movers, "look_at_target", -1)
    settle(workspace)
    assert numbers(lines_of(movers)["Rotation"]) == approx(looking)

    opened, plotted = [], []
    workspace.source_wanted.connect(opened.append)
    workspace.plot_wanted.connect(plotted.append)
    expression = next(text for text in lines_of(movers) if "target_y_rotation" in text)
    click_cell(movers, expression, 0)
    click(movers.open_button)
    line = opened[0].locate()[0]
    assert expression[3:] in opened[0].file.text.split("\n")[line - 1]
    assert movers.place_label.text() == f"ember.animation.json:{line}"

    click_tab(inspector.tabs, inspector.variables)
    wait_until(lambda: inspector.variables.settled)
    flicker = lines_of(inspector.variables.table)["v.flicker"]
    assert float(flicker.cells[1]) == approx(workspace.stage.frame.values["variable.flicker"], abs=1e-4)
    assert flicker.cells[2] == "pre_animation"
    assert lines_of(inspector.variables.table)["v.next_blink"].cells[2] == "initialize, 0 s"
    click_cell(inspector.variables.table, "v.flicker", 0)
    click(inspector.variables.table.plot_button)
    assert plotted == ["variable.flicker"]


def test_tune_a_walk_and_its_blend(make_window):
    window = make_window()
    workspace, aids, playhead = window.workspace, window.workspace.aids, window.workspace.playhead
    readout = window.viewport.captions.readout
    choose_aid(window, Aid.MOVING_FLOOR)
    assert "stands still" in readout.text()

    def walk_at(speed):
        type_number(window, "query.ground_speed", speed)
        scrub(window, 2)
        wait_until(lambda: aids.settled)
        return float(re.search(r"Foot slide ([\d.]+)", readout.text())[1])

    slide = walk_at(2.0)
    assert readout.text().startswith("Floor 2.00 blocks/s")
    assert len(aids.slides) == 4
    assert slide == approx(np.mean([it.slide for it in aids.slides]), abs=0.006)
    assert 0 < slide < 0.5, "Ember's walk was made to keep pace"
    inspector = panel(window, "inspector")
    click_tab(inspector.tabs, inspector.clips)
    click_cell(inspector.clips.table, "walk", -2)
    assert walk_at(2.0) == approx(2.0), "feet that do not move slide at the floor's speed"
    click(window.viewport.captions.restore_button)
    assert walk_at(3.0) < 0.75

    press(window, "Num+9")
    assert (workspace.view.camera.yaw, workspace.view.camera.ortho) == (-90, True)
    passed = aids.floor.z
    press(window, ".", ".", ".", ",")
    settle(workspace)
    assert passed - aids.floor.z == approx(3.0 * 16 * 2 / 60)
    pick(panel(window, "timeline").speed, "10%")
    playhead.advance(0.5)  # in place of the wall clock
    settle(workspace)
    assert passed - aids.floor.z == approx(3.0 * 16 * 5 / 60)

    click_tab(inspector.tabs, bones := inspector.bones)
    click(bones.search)
    QTest.keyClicks(bones.search, "front paw left")
    QTest.keyClick(bones.search, Qt.Key.Key_Return)
    assert "(front_paw_left)" in readout.text()
    without_trail = screen(window)
    choose_aid(window, Aid.TRAILS)
    assert (screen(window) != without_trail).any(axis=2).sum() > 300

    type_key(window, "q.ground_speed", 3, "5")
    for time, keys in ((2.9, "Ctrl+Home"), (3.3, "Ctrl+End")):
        scrub(window, time)
        press(window, keys)
    pick(panel(window, "timeline").speed, "100%")
    scrub(window, 3.1)
    for _ in range(2):
        weights = {name: line.cells[1:2] for name, line in lines_of(bones.movers).items()}
        assert (weights["walk"], weights["run"]) == (("1×50%",), ("1×50%",))
        playhead.advance(0.4)
        settle(workspace)
