import pytest
from commands import bonescope
from packs import CONTROLLERS_FILE, line_of, turning, write_pack

STATES = {
    "default": {"transitions": [{"angry": "q.is_angry && q.health > 2"}], "on_exit": ["v.left = 1;"]},
    "angry": {"animations": ["roar"], "particle_effects": [{"effect": "steam"}]},
}
ROAR = turning("arm", 9, animation_length=1, sound_effects={"0.5": {"effect": "growl"}})
ANGER = "--set=q.is_angry=1@1", "--set=q.health=5"


@pytest.fixture
def pack(tmp_path):
    return write_pack(tmp_path, controllers={"main": {"states": STATES}}, clips={"roar": ROAR})


def test_json_has_each_event_in_order_with_its_reason_and_line(pack):
    events = bonescope("trace", pack, *ANGER, "--json").json["events"]
    assert [(it["time"], it["kind"], it["what"], it["reason"]) for it in events] == [
        (1, "transition", "default -> angry", "q.is_angry && q.health > 2 (q.is_angry is 1, q.health is 5)"),
        (1, "script", "v.left = 1;", "leaving default"),
        (1, "particle", "steam", "entering angry"),
        (1.5, "sound", "growl", "the clip reached 0.5 s"),
    ]
    assert events[0]["line"] == line_of(pack / CONTROLLERS_FILE, "q.is_angry")
    assert [it["value"] for it in events[0]["condition"]["parts"]] == [1, 1]


def test_text_stops_at_the_time_and_a_quiet_run_says_so(pack):
    printed = bonescope("trace", pack, *ANGER, time=1.2).stdout
    assert "1.000  transition" in printed
    assert "growl" not in printed
    quiet = bonescope("trace", pack, *ANGER, time=0)
    assert (quiet.status, quiet.stdout) == (0, "")
    assert "nothing happens" in quiet.stderr
