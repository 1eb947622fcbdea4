"""What a model shows when it is opened."""

from bbmodels import animation, key, open_model
from packs import write_files

from bonescope.app.workspace.workspace import first_subject
from bonescope.engine import open_project


def test_a_java_model_starts_at_rest_and_not_in_a_display_view(tmp_path):
    write_files(tmp_path, {"assets/mod/models/block/a.json": {"parent": "block/cube_all"}})
    project = open_project(tmp_path)
    assert "display.gui" in project.subjects[0].animations
    assert first_subject(project).animation is None


def test_a_project_starts_with_its_animation(tmp_path):
    project = open_model(tmp_path, animations=[animation(key(0, (10, 0, 0)))])
    assert first_subject(project).animation == "main"
