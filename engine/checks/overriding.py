"""An entity that overrides a newer one. What the game does is unknown; here the higher pack wins."""

from collections.abc import Iterable

from ..diagnostics import Code, Problems
from ..formats import Entry
from ..molang import Version

OLDER_OVERRIDE = Code(
    "older-override",
    "warning",
    "{id} overrides an entity with min_engine_version {version}, which the game may prefer to it",
    "give it at least that version",
)


def check_override(entry: Entry, rivals: Iterable[Entry], top: Version | None, problems: Problems) -> None:
    """`rivals` have its identifier in any pack. `top` is the engine version of the highest pack."""
    allowed = (it.engine_version for it in rivals if top is None or it.engine_version <= top)
    if (newest := max(allowed, default=entry.engine_version)) > entry.engine_version:
        problems.report(OLDER_OVERRIDE, entry.source, id=entry.id, version=".".join(map(str, newest)))
