"""What an input is called where there is little room."""

from ...engine.runtime.controller_player import FORCED
from ..text import tr


def brief_name(name: str) -> str:
    if name.startswith(FORCED):
        return tr("Forced: {name}", name=name.removeprefix(FORCED).rpartition(".")[2])
    return name.replace("query.", "q.", 1).replace("variable.", "v.", 1)
