import pytest
from driving import click, panel, settle
from packs import ENTITY_FILE, TEXTURE_FILE, entity_json, image, manifest_json, write_files, write_pack
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from bonescope.app.panels.packs.origins import Origins


def recolour(folder, name, red):
    manifest = manifest_json() | {"subpacks": [{"folder_name": it, "name": it} for it in ("dim", "plain")]}
    manifest["header"]["name"] = name
    files = {TEXTURE_FILE: image((red, 0, 0)), f"subpacks/dim/{TEXTURE_FILE}": image((7, 0, 0))}
    return write_files(folder, files | {"manifest.json": manifest})


@pytest.fixture
def window(make_window, tmp_path):
    return make_window(recolour(tmp_path / "red", "Red", 200), write_pack(tmp_path / "mob"))


def red(window):
    settle(window.workspace)
    return window.workspace.stage.frame.draws[0].textures[0].pixels[0, 0, 0]


def test_moving_switching_off_and_subpacks_change_which_texture_wins(window):
    stack = panel(window, "packs").stack
    assert (red(window), stack.up.isEnabled()) == (200, False)
    click(stack.down)
    assert (red(window), stack.list.item(1).text()) == (0, "Red")
    click(stack.up)
    assert red(window) == 200
    stack.subpack.setCurrentIndex(0)
    stack.subpack.activated.emit(0)
    assert red(window) == 7
    stack.list.item(0).setCheckState(Qt.CheckState.Unchecked)
    assert red(window) == 0


def test_switching_off_the_only_pack_with_subjects_is_taken_back(window):
    stack = panel(window, "packs").stack
    stack.list.item(1).setCheckState(Qt.CheckState.Unchecked)
    settle(window.workspace)
    assert stack.list.item(1).checkState() is Qt.CheckState.Checked
    assert not window.workspace.loaded.arrangement.switched_off


def test_files_beside_a_pack_are_listed_only_if_they_hold_something(make_window, tmp_path):
    write_pack(tmp_path / "mob")
    window = make_window(write_files(tmp_path, {"README.png": image(), "package.json": {"name": "mob"}}))

    def lists_loose_files():
        view = panel(window, "packs").stack.list
        return any(view.item(row).text().startswith("Loose files") for row in range(view.count()))

    assert not lists_loose_files()
    write_files(tmp_path, {"textures/sketch.png": image()})
    window.workspace.loaded.reload()
    settle(window.workspace)
    assert lists_loose_files()


def test_an_added_pack_goes_on_top(window, tmp_path):
    stack = panel(window, "packs").stack
    click(stack.down)
    settle(window.workspace)
    stack.add_pack(recolour(tmp_path / "new", "New", 99))
    assert (red(window), stack.list.item(0).text()) == (99, "New")


def test_origins_name_the_winner_and_lead_to_what_it_overrides(make_workspace, qtbot, tmp_path):
    workspace, wanted = (
        make_workspace(recolour(tmp_path / "red", "Red", 200), write_pack(tmp_path / "mob")),
        [],
    )
    workspace.source_wanted.connect(wanted.append)
    qtbot.addWidget(origins := Origins(workspace))
    origins.list_parts()
    (texture,) = origins.findItems("entity/mob", Qt.MatchFlag.MatchRecursive)
    assert (texture.text(1), texture.child(0).text(1)) == ("Red", "Test pack")
    origins.itemDoubleClicked.emit(texture.child(0), 0)
    assert [source.file.path for source in wanted] == [str(tmp_path / "mob" / TEXTURE_FILE)]


def test_a_merged_entity_names_the_pack_of_each_part_and_says_why_it_is_blank(make_window, tmp_path):
    top = write_files(
        recolour(tmp_path / "red", "Red", 200), {ENTITY_FILE: entity_json(scripts={"scale": 0})}
    )
    window = make_window(top, write_pack(tmp_path / "mob", scripts={"initialize": ["v.x = 1;"]}))
    origins = panel(window, "packs").origins
    rows = [
        origins.findItems(it, Qt.MatchFlag.MatchRecursive)[0]
        for it in ("scripts.scale", "scripts.initialize", "merges with")
    ]
    assert [it.text(1) for it in rows] == ["Red", "Test pack", "Test pack"]
    assert any("scale is 0" in it.text() and it.isVisible() for it in window.findChildren(QLabel))
