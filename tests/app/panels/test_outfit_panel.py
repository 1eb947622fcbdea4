import pytest
from browsing import pick_subject
from driving import click, panel, seek, settle, texts, type_into, wait_until
from packs import channel, entity_json, image, mounted, turning, write_pack
from PySide6.QtCore import QPoint, Qt

from bonescope.app.panels.outfit import Panel
from bonescope.app.render.camera import first_person_camera

WAND = {"minecraft:attachable": entity_json(identifier="test:wand")["minecraft:client_entity"]}
CLIPS = {"hold": turning("arm", "q.is_item_equipped(0) * 30 + v.is_first_person")}


@pytest.fixture
def window(make_window, tmp_path):
    files = {"attachables/wand.json": {"format_version": "1.10.0", **WAND}}
    return make_window(
        write_pack(tmp_path / "rp", clips=CLIPS, entity={"enable_attachables": True}, files=files)
    )


def frame(window):
    settle(window.workspace)
    return window.workspace.stage.frame


def test_an_attachable_is_drawn_and_a_plain_item_only_sensed(window):
    outfit = panel(window, "outfit")
    hand = outfit.items["main_hand"]
    assert (hand.itemText(1), hand.itemData(1, Qt.ItemDataRole.DisplayRole)) == ("Wand", "Wand (test:wand)")
    assert not outfit.holder.isEnabled()
    type_into(hand.lineEdit(), "apple", then="Return")
    assert (len(mounted(frame(window))), channel(frame(window), "arm")[0]) == (0, 30)
    assert any("not drawn" in text for text in texts(outfit))
    hand.setCurrentIndex(1)
    hand.activated.emit(1)
    assert len(mounted(frame(window))) == 1


def test_an_attachable_takes_a_slot_and_each_subject_keeps_its_outfit(window):
    outfit, stage = panel(window, "outfit"), window.workspace.stage
    pick_subject(window, "test:wand", "attachable")
    outfit.slot.setCurrentIndex(outfit.slot.findData("off_hand"))
    outfit.slot.activated.emit(0)
    settle(window.workspace)
    pick_subject(window, "test:mob")
    assert stage.actor.outfit.slot is None
    pick_subject(window, "test:wand", "attachable")
    assert stage.preview.program.item_slot == "off_hand"
    assert any("does not follow the slot" in text for text in texts(panel(window, "outfit")))


def test_a_skin_is_worn_and_a_broken_one_leaves_it_on(window, tmp_path):
    outfit = panel(window, "outfit")
    for name, content in (("skin.png", image((1, 2, 3))), ("broken.png", b"no image")):
        (tmp_path / name).write_bytes(content)
        outfit.wear_skin(tmp_path / name)
        assert frame(window).draws[0].textures[0].pixels[0, 0].tolist() == [1, 2, 3, 255]
        assert outfit.skin.text() == "skin.png"
    assert "broken.png" in window.banner.message.text()


def test_first_person_has_its_own_camera_and_gives_the_orbit_back(window):
    outfit, view = panel(window, "outfit"), window.workspace.view
    view.set_camera(orbit := view.camera.orbited(40, 10))
    click(outfit.first_person)
    assert (channel(frame(window), "arm")[0], view.camera) == (1, first_person_camera())
    click(outfit.third_person)
    assert (channel(frame(window), "arm")[0], view.camera) == (0, orbit)


def test_the_light_goes_from_day_to_night(window):
    click(window.statusBar().light.night)
    assert window.workspace.view.style.light == 0


def test_an_item_is_keyed_at_the_playhead_and_the_box_follows_it(window):
    outfit, workspace = panel(window, "outfit"), window.workspace
    hand = outfit.items["main_hand"]
    seek(workspace, 1.0)
    click(outfit.keys["main_hand"])
    type_into(hand.lineEdit(), "wand", then="Return")
    assert workspace.inputs.actor.item_keys == ((1.0, "main_hand", "test:wand"),)
    assert [(len(mounted(seek(workspace, it))), hand.currentText()) for it in (0.5, 1.0)] == [
        (0, ""),
        (1, "Wand"),
    ]
    click(outfit.keys["main_hand"])
    assert (workspace.inputs.actor.item_keys, hand.currentText()) == ((), "")


def test_the_fields_stay_where_they_are(window):
    outfit = panel(window, "outfit")

    def places():
        return [it.mapTo(outfit, QPoint()) for it in (outfit.holder, outfit.skin, *outfit.items.values())]

    before = places()
    type_into(outfit.items["main_hand"].lineEdit(), "nothing_known", then="Return")
    pick_subject(window, "test:wand", "attachable")
    panel(window, "outfit")
    assert places() == before and outfit.holder.isEnabled()


def test_a_low_panel_takes_two_columns_if_it_is_wide(make_workspace, qtbot):
    qtbot.addWidget(outfit := Panel(make_workspace()))
    outfit.show()
    hands = outfit.items["main_hand"], outfit.items["off_hand"]
    for size, rows in (((600, 200), 1), ((300, 200), 2), ((600, 600), 2)):
        outfit.resize(*size)
        wait_until(lambda rows=rows: len({it.mapTo(outfit, QPoint()).y() for it in hands}) == rows)
    outfit.resize(440, 240)
    wait_until(lambda: len({it.mapTo(outfit, QPoint()).y() for it in hands}) == 1)
    assert outfit.skin.width() >= outfit.skin.sizeHint().width()
