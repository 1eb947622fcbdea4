import pytest
from driving import settle
from packs import clip_id, controller_id, turning, write_pack

from bonescope.app.workspace.inspection import AnimationRef, InputRef
from bonescope.engine.analysis.bones import BoneRef

CLIPS = {"wave": turning("Arm", 9), "nod": turning("head", 9), "shrug": turning("arm", 3)}
CONTROLLERS = {
    "outer": {"states": {"default": {"animations": ["nod"]}, "busy": {"animations": ["inner", "wave"]}}},
    "inner": {"states": {"default": {"animations": ["wave"]}, "tired": {"animations": ["shrug"]}}},
}
OUTER, WAVE = AnimationRef("outer", controller_id("outer")), AnimationRef("wave", clip_id("wave"))


@pytest.fixture
def workspace(make_workspace, tmp_path):
    pack = write_pack(tmp_path, clips=CLIPS, controllers=CONTROLLERS, scripts={"animate": ["outer"]})
    return make_workspace(pack)


@pytest.mark.parametrize(
    ("thing", "clips", "bones"),
    [
        (WAVE, ["wave"], {"arm"}),
        (OUTER, ["nod", "wave", "shrug"], set()),
        (OUTER._replace(state="default"), ["nod"], {"head"}),
        (OUTER._replace(state="busy"), ["wave", "shrug"], {"arm"}),
        (OUTER._replace(state="renamed"), [], set()),
        (BoneRef("arm"), ["wave", "shrug"], set()),
        (InputRef("query.is_baby"), [], set()),
    ],
)
def test_a_selection_leads_to_its_clips_and_bones(workspace, thing, clips, bones):
    workspace.inspection.select(thing)
    assert [it.name for it in workspace.inspection.related_clips()] == clips
    assert workspace.inspection.moved_bones() == set(map(BoneRef, bones))


def test_a_bone_and_a_clip_stay_selected_through_a_reload_but_not_in_another_pack(
    workspace, tmp_path_factory
):
    inspection = workspace.inspection
    inspection.select(BoneRef("arm"))
    inspection.select(WAVE)
    workspace.open(workspace.loaded.paths)
    settle(workspace)
    assert (inspection.bone, inspection.animation, inspection.latest) == (BoneRef("arm"), WAVE, WAVE)
    workspace.open([write_pack(tmp_path_factory.mktemp("same_entity"), clips=CLIPS)])
    settle(workspace)
    assert (inspection.bone, inspection.animation, inspection.latest) == (None, None, None)
