from packs import open_pack, turning

from bonescope.engine.runtime.inputs.pins import Pins
from bonescope.engine.runtime.lone_clip import STROLL, set_walking

SPEED = "query.ground_speed"


def test_a_lone_walk_moves_before_the_first_key_unless_it_is_told_to_stand(tmp_path):
    project = open_pack(tmp_path, clips={"walk": turning("arm", "q.modified_distance_moved")})
    preview, standing = project.preview(animation="walk"), Pins().held(SPEED, 0.0)
    assert set_walking(preview, Pins().keyed(SPEED, 38.0, 5.0))[SPEED] == ((0, STROLL), (38, 5))
    assert set_walking(preview, standing) == standing
