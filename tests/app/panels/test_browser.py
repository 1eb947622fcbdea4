import pytest
from browsing import lines_of, pick_animation, row_of
from driving import click, click_item, panel, press, settle, type_into, wait_until
from packs import channel, clip_id, controller_id, entity_json, image, turning, write_pack

from bonescope.app.panels.browser import Panel
from bonescope.app.workspace.inspection import AnimationRef
from bonescope.engine.analysis.bones import BoneRef

NAMES = "entity.zoo:pig.name=Hog\nentity.zoo:guinea_pig.name=豚鼠"


@pytest.fixture
def pack(tmp_path):
    others = {f"entity/{name}.json": entity_json(identifier=f"zoo:{name}") for name in ("guinea_pig", "pig")}
    clips = {
        "wave": turning("arm", {0: 0, 1.5: 45}, loop=True),
        "bow": turning("body", {0: 0, 0.25: 45}, loop="hold_on_last_frame"),
        "nod": turning("head", 10),
        "look": turning("head", "q.target_x_rotation"),
    }
    controllers = {"moods": {"states": {"default": {"animations": ["nod"]}, "calm": {}}}}
    files = others | {"texts/en_US.lang": NAMES}
    return write_pack(tmp_path / "zoo", clips=clips, controllers=controllers, files=files)


@pytest.fixture
def window(make_window, pack):
    return make_window(pack, layout="preview")


@pytest.fixture
def browser_of(qtbot):
    """The panel alone, at the size that it has on a large screen."""

    def make(workspace):
        qtbot.addWidget(browser := Panel(workspace))
        browser.resize(400, 950)
        browser.show()
        settle(workspace)
        return browser

    return make


def test_search_takes_words_of_names_and_identifiers_and_return_picks_the_closest(window):
    browser = panel(window, "browser")
    assert lines_of(browser.subjects) == [
        "Entities (3)",
        "豚鼠",
        "Hog",
        "test:mob",
        "Models (1)",
        "geometry.mob",
    ]
    type_into(browser.search, "PIG zoo")
    assert lines_of(browser.subjects) == ["Entities (2)", "豚鼠", "Hog"]
    assert not window.workspace.playhead.playing, "the space went to the search box"
    for typed, found in (("hog", "Hog"), ("鼠", "豚鼠"), ("\uff5a\uff4f\uff4f\uff1ap", "Hog")):
        browser.search.setText(typed)
        assert lines_of(browser.subjects) == ["Entities (1)", found]
    type_into(browser.search, "pig", then="Return")
    settle(window.workspace)
    assert window.workspace.stage.actor.subject == "zoo:pig"
    assert lines_of(browser.animations)[:2] == ["Whole entity", "Other clips that fit (4)"]


def test_an_animation_plays_alone_and_is_selected_until_the_whole_entity_is_picked(window):
    browser, stage = panel(window, "browser"), window.workspace.stage
    type_into(browser.animation_search, "wav", then="Return")
    settle(window.workspace)
    assert lines_of(browser.animations) == ["Whole entity", "Clips (1)", "wave"]
    assert (stage.actor.animation, dict(stage.frame.states)) == ("wave", {})
    assert window.workspace.inspection.animation == AnimationRef("wave", clip_id("wave"))
    pick_animation(window, "Whole entity")
    assert stage.frame.states == {controller_id("moods"): "default"}


def test_clips_are_apart_from_controllers_and_say_how_long_they_are(browser_of, make_workspace, pack):
    view = browser_of(make_workspace(pack)).animations
    assert lines_of(view)[1:] == ["Clips (4)", "wave", "bow", "nod", "look", "Controllers (1)", "moods"]
    assert [(it.brief, it.sentences[0]) for it in map(view.summary_in, view.rows)] == [
        ("1.50 s", "It loops."),
        ("0.25 s", "It holds its last frame."),
        ("Pose", "It has no length, and holds one pose."),
        ("", "It has no length, and follows its Molang."),
        ("2", "States: 2"),
    ]


def test_another_mobs_clip_is_offered_only_if_all_its_bones_fit(browser_of, make_workspace, tmp_path):
    both = {"bones": {"head": {"rotation": [9, 0, 0]}, "tail": {"rotation": [9, 0, 0]}}}
    clips = {"animation.pig.wag": both, "animation.pig.nod": turning("head", 9), "animation.any.wag": both}
    files = {
        "entity/pig.json": entity_json(identifier="zoo:pig"),
        "animations/more.json": {"animations": clips},
    }
    workspace = make_workspace(write_pack(tmp_path, clips={"wave": turning("arm", 9)}, files=files))
    assert lines_of(browser_of(workspace).animations)[-3:] == [
        "Other clips that fit (2)",
        "any.wag",
        "pig.nod",
    ]


def test_what_is_selected_elsewhere_is_marked_and_does_not_play(browser_of, make_workspace, pack):
    browser = browser_of(workspace := make_workspace(pack))
    view = browser.animations
    browser.animation_search.setText("wave")
    for selected, marked in (
        (AnimationRef("moods", controller_id("moods"), "default"), {"moods", "nod"}),
        (BoneRef("head"), {"nod"}),
        (None, set()),
    ):
        workspace.inspection.select(selected)
        assert {view.item(at).text() for at in view.marked} == marked
    settle(workspace)
    assert not row_of(view, "moods").isHidden()
    assert (workspace.stage.actor.animation, view.currentRow()) == (None, 0)


def test_searches_outlast_a_reload_but_not_another_pack(browser_of, make_workspace, pack):
    browser = browser_of(workspace := make_workspace(pack))
    boxes = browser.search, browser.animation_search
    for box in boxes:
        box.setText("o")
    for change, left in ((workspace.loaded.reload, "o"), (workspace.open_demo, "")):
        change()
        settle(workspace)
        assert [it.text() for it in boxes] == [left, left]


def test_a_large_pack_opens_as_a_grid_of_dozens_with_a_button_for_each_kind(
    browser_of, make_workspace, tmp_path
):
    files = {f"entity/{it}.json": entity_json(identifier=f"zoo:mob{it:03}") for it in range(120)}
    files["entity/cow.json"] = entity_json(identifier="minecraft:cow")
    browser = browser_of(make_workspace(write_pack(tmp_path, files=files)))
    view, kinds = browser.subjects, browser.kinds.buttons
    assert view.is_grid and len(view.in_view()) >= 24 and view.in_view()[0].id == "test:mob"
    assert len(view.in_view(screens=2)) > len(view.in_view())
    assert [(it.text(), it.isChecked()) for it in kinds] == [("122", True), ("1", False)]
    view.scrollToItem(view.item(61), view.ScrollHint.PositionAtTop)
    top = view.in_view()[0]
    browser.resize(290, 950)
    wait_until(lambda: view.width() < 290)
    assert top in view.in_view()[:4]
    kinds[1].click()
    assert [it.id for it in view.in_view()[-2:]] == ["minecraft:cow", "geometry.mob"]
    assert [it.isChecked() for it in kinds] == [False, True]
    browser.search.setText("mob11")
    assert [(it.text(), it.isEnabled()) for it in kinds] == [("10", True), ("0", False)]


def test_the_base_pose_is_an_edit_and_the_choice_for_later_clips(browser_of, make_workspace, tmp_path):
    pack = write_pack(tmp_path, clips={"setup": turning("arm", 90), "wave": turning("arm", {0: 5, 1: 45})})
    browser = browser_of(workspace := make_workspace(pack))

    def shown(browser=browser, workspace=workspace):
        settle(workspace)
        return channel(workspace.stage.frame, "arm")[0], browser.base_pose.isChecked()

    browser.animations.setCurrentItem(row_of(browser.animations, "wave"))
    assert shown() == (95, True)
    browser.base_pose.click()
    assert shown() == (5, False)
    workspace.inputs.undo()
    assert shown() == (95, True)
    browser = browser_of(workspace := make_workspace(pack))
    browser.animations.setCurrentItem(row_of(browser.animations, "wave"))
    assert shown(browser, workspace) == (5, False)


def test_the_arrows_step_through_variants(make_window, tmp_path):
    controller = {"geometry": "Geometry.default", "textures": ["q.is_angry ? Texture.cross : Texture.calm"]}
    files = {f"textures/{name}.png": image() for name in ("calm", "cross")}
    files["render_controllers/r.json"] = {"render_controllers": {"controller.render.r": controller}}
    textures = {name: f"textures/{name}" for name in ("calm", "cross")}
    entity = {"textures": textures, "render_controllers": ["controller.render.r"]}
    window = make_window(write_pack(tmp_path, entity=entity, files=files))
    variants = panel(window, "browser").variants
    click(variants.next)
    settle(window.workspace)
    assert variants.caption.text() == "Variant 2 of 2"
    assert window.workspace.stage.frame.draws[0].textures[0].path == "textures/cross"


def test_the_grid_is_remembered_and_the_keys_pass_over_its_headings(window, browser_of, make_workspace):
    browser = panel(window, "browser")
    click(browser.grid_button)
    grid = browser.subjects
    click_item(grid, grid.item(5))
    first, last, heading, model = (grid.visualItemRect(grid.item(at)) for at in (1, 3, 4, 5))
    assert first.top() == last.top() < last.bottom() < heading.top() < heading.bottom() < model.top()
    for key, kind in (("Up", "entity"), ("Down", "model")):
        press(window, key)
        settle(window.workspace)
        assert window.workspace.stage.actor.kind == kind, key
    assert browser_of(make_workspace()).subjects.is_grid
