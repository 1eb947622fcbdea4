from driving import click, panel, settle, texts
from packs import pack_files, turning, write_pack, zipped
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QLabel, QToolButton

MARKUP = "<b>bold</b>"


def drop(window, url):
    """Returns the action that the window took, if it took any. A move is what is proposed."""
    (data := QMimeData()).setUrls([url])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    rest = actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
    for event in (QDragEnterEvent(QPoint(400, 200), *rest), QDropEvent(QPointF(400, 200), *rest)):
        QApplication.sendEvent(window, event)
        if not event.isAccepted():
            return None
    settle(window.workspace)
    return event.dropAction()


def test_a_dropped_archive_opens_and_is_never_moved(make_window, tmp_path):
    window = make_window(write_pack(tmp_path / "pack"))
    (archive := tmp_path / "new.mcpack").write_bytes(zipped(pack_files(entity={"identifier": "test:new"})))
    assert drop(window, QUrl("about:blank")) is None
    assert drop(window, QUrl.fromLocalFile(archive)) == Qt.DropAction.CopyAction
    assert window.windowTitle() == "test:new — new.mcpack — Bonescope"
    assert panel(window, "browser").subjects.currentItem().text() == "test:new"


def test_a_bad_drop_shows_a_banner_that_can_be_dismissed(make_window, tmp_path):
    window = make_window(write_pack(tmp_path / "pack"))
    (archive := tmp_path / "torn.zip").write_bytes(b"PK")
    drop(window, QUrl.fromLocalFile(archive))
    assert "torn.zip" in texts(window.banner)[0]
    assert window.windowTitle().startswith("test:mob")
    click(window.banner.findChild(QToolButton))
    assert window.banner.isHidden()


def test_a_pack_with_nothing_but_a_broken_file_still_gets_its_panels(make_window, tmp_path):
    (tmp_path / "mob.geo.json").write_text('{"minecraft:geometry": [')
    window = make_window(tmp_path)
    assert window.workspace.stage.frame is None
    assert "mob.geo.json" in panel(window, "problems").tree.topLevelItem(0).toolTip(0)


def test_names_that_look_like_markup_stay_text(make_window, tmp_path):
    states = {"default": {"transitions": [{MARKUP: f"query.property('{MARKUP}')"}]}, MARKUP: {}}
    parts = {"clips": {"wave": turning(MARKUP, 1)}, "controllers": {"moods": {"states": states}}}
    window = make_window(write_pack(tmp_path, entity={"identifier": MARKUP}, **parts))
    diagram = panel(window, "states").view.diagrams[0]
    subject = panel(window, "browser").subjects.currentItem()
    window.workspace.refused.emit(MARKUP)
    labels = [label for label in window.findChildren(QLabel) if MARKUP in label.text()]
    assert len(labels) == 2, "the input's name and the banner"
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    for tip in (subject.toolTip(), diagram.boxes[1].toolTip(), diagram.arrows[0, 1].toolTip()):
        assert MARKUP in QTextDocumentFragment.fromHtml(tip).toPlainText()
