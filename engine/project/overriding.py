"""An entity that overrides a newer one. What the game does is unknown; here the higher pack wins."""

from ..diagnostics import Code
from ..formats import Entry
from .library import Library

OLDER_OVERRIDE = Code(
    "older-override",
    "warning",
    "{id} overrides an entity with min_engine_version {version}, which the game may prefer to it",
    "give it at least that version",
)


def check_override(entry: Entry, library: Library) -> None:
    top = library.engine_version
    rivals = (it.engine_version for _, it in library.origins(entry.kind, entry.id))
    newest = max((it for it in rivals if top is None or it <= top), default=entry.engine_version)
    if newest > entry.engine_version:
        library.problems.report(OLDER_OVERRIDE, entry.source, id=entry.id, version=".".join(map(str, newest)))
