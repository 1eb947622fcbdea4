from driving import click, panel, press, settle, texts
from packs import CLIPS_FILE, line_of, turning, write_pack


def test_a_problem_is_listed_by_file_and_line_until_it_is_fixed(make_window, tmp_path):
    window = make_window(write_pack(tmp_path, clips={"wave": turning("arm", "1 +")}))
    assert window.workspace.stage.frame.bounds is not None
    assert "Errors: 1" in window.statusBar().problems.text()
    click(window.statusBar().problems)
    settle(window.workspace)
    problems = window.docks["problems"].panel
    assert not problems.visibleRegion().isEmpty()
    assert problems.list.count() == 1
    assert f"mob.animation.json:{line_of(tmp_path / CLIPS_FILE, '1 +')}" in problems.list.item(0).text()

    write_pack(tmp_path, clips={"wave": turning("arm", "1 + 1")})
    press(window, "F5")
    assert texts(panel(window, "problems")) == ["No problems were found."]
    assert window.statusBar().problems.text() == "No problems"
