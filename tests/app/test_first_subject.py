"""What a model shows when it is opened."""

from bbmodels import animation, key, open_model
from packs import ENTITY, entity_json, turning, write_files, write_pack

from bonescope.app.workspace.open_project import first_subject
from bonescope.engine import open_project


def test_a_java_model_starts_at_rest_and_not_in_a_display_view(tmp_path):
    write_files(tmp_path, {"assets/mod/models/block/a.json": {"parent": "block/cube_all"}})
    project = open_project(tmp_path)
    assert "display.gui" in project.subjects[0].animations
    assert first_subject(project).animation is None


def test_a_project_starts_with_its_animation(tmp_path):
    project = open_model(tmp_path, animations=[animation(key(0, (10, 0, 0)))])
    assert first_subject(project).animation == "main"


def test_a_pack_starts_with_an_entity_that_has_animations(tmp_path):
    files = {"entity/a_crate.json": entity_json(identifier="test:a_crate")}
    project = open_project(write_pack(tmp_path, clips={"wave": turning("arm", 5)}, files=files))
    assert project.subjects[0].id == "test:a_crate"
    assert first_subject(project).subject == ENTITY


def test_an_add_ons_own_named_mob_comes_before_its_bullets_and_the_games_mobs(tmp_path):
    others = {"bullet": "test:bullet", "cow": "minecraft:cow"}
    files = {
        f"entity/{name}.json": entity_json(identifier=it, animations={"wave": "animation.mob.wave"})
        for name, it in others.items()
    }
    files["texts/en_US.lang"] = f"entity.cow.name=Cow\nentity.{ENTITY}.name=Mob"
    project = open_project(write_pack(tmp_path, clips={"wave": turning("arm", 5)}, files=files))
    assert first_subject(project).subject == ENTITY
