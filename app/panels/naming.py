"""What an input or an action is called where there is little room."""

from ...engine.runtime.controller_player import FORCED
from ..text import marked, tr

ACTION_TITLES = {
    "idle": marked("Idle"),
    "walk": marked("Walk"),
    "sprint": marked("Sprint"),
    "sneak": marked("Sneak"),
    "swim": marked("Swim"),
    "jump": marked("Jump"),
    "attack": marked("Attack"),
    "hurt": marked("Hurt"),
    "die": marked("Die"),
    "baby": marked("Baby"),
    "look": marked("Look"),
}


def brief_name(name: str) -> str:
    if name.startswith(FORCED):
        return tr("Forced: {name}", name=name.removeprefix(FORCED).rpartition(".")[2])
    return name.replace("query.", "q.", 1).replace("variable.", "v.", 1)
