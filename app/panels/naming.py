"""What an input, an action or a controller is called where there is little room."""

import re

from ...engine.analysis.explain import ControllerUse
from ...engine.runtime import SERVER
from ...engine.scene import FORCED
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
    "crawl": marked("Crawl"),
    "glide": marked("Glide"),
    "use": marked("Use item"),
    "gesture": marked("Gesture"),
    "baby": marked("Baby"),
    "look": marked("Look"),
}


_SHORT_PREFIXES = {"query": "q", "variable": "v", "context": "c"}


def short_name(name: str) -> str:
    """As authors write it. A property goes by its own name."""
    if match := re.fullmatch(r"query\.property\('(.*)'\)", name):
        return match[1]
    namespace, dot, rest = name.partition(".")
    return _SHORT_PREFIXES.get(namespace, namespace) + dot + rest


def brief_name(name: str) -> str:
    """Of anything that can be pinned, which a controller's state can too."""
    if name.startswith(FORCED):
        return tr("Forced: {name}", name=name.removeprefix(FORCED).rpartition(".")[2])
    return short_name(name)


def title_of(machine: ControllerUse) -> str:
    """A controller's short name, and whose it is, unless it is the subject's own."""
    name = machine.node.title
    if machine.part.key == SERVER:
        return tr("{name} (behaviour pack)", name=name)
    if machine.part.key:
        return f"{name} ({machine.program.entity.id.rpartition(':')[2]})"
    return name
