"""Everything that moves or looks different between two projects."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..formats import Entry, Kind
from ..model.clip import Clip
from ..model.controller import Controller
from ..model.entity import Entity
from ..model.geometry import Geometry
from ..project import Project
from ..project.casting import Casting
from ..project.library import Library
from ..runtime.preview import Preview
from ..runtime.program import Program
from .benches import clip_benches, controller_benches
from .fingerprints import fingerprint
from .measuring import Change, largest_change
from .resources import declared_changes, geometry_changes

_KINDS = {
    Kind.CLIP: "clip",
    Kind.CONTROLLER: "controller",
    Kind.GEOMETRY: "model",
    Kind.PARTICLE: "particle",
    Kind.ENTITY: "entity",
    Kind.ATTACHABLE: "attachable",
}


class Difference(NamedTuple):
    kind: str
    id: str
    """A clip that a model's file holds is `model#clip`."""
    change: Change


def differences(
    old: Project, new: Project, progress: Callable[[int, int], None] | None = None
) -> list[Difference]:
    """Clips, controllers, models, effects, then entities. What one side lacks is looked for in vanilla."""
    comparison = _Comparison(old, new)
    work = [
        (kind, entry.id)
        for kind in _KINDS
        for _, entry in sorted((_own(old.library, kind) | _own(new.library, kind)).items())
    ]
    found: list[Difference] = []
    for done, (kind, identifier) in enumerate(work, 1):
        found += comparison.changes(kind, identifier)
        if progress is not None:
            progress(done, len(work))
    return found


def _own(library: Library, kind: Kind) -> dict[str, Entry]:
    return library.entries(kind, library.stack.own)


class _Comparison:
    def __init__(self, old: Project, new: Project) -> None:
        self._projects = old, new
        self._fingerprints: dict[object, Hashable] = {}
        self._changed: dict[str, None] = {}
        """The clips and controllers that were found to differ."""

    def changes(self, kind: Kind, identifier: str) -> Iterator[Difference]:
        old, new = (project.library.find(kind, identifier) for project in self._projects)
        return self._between(old, new, identifier)

    def _between(self, old: Entry | None, new: Entry | None, identifier: str) -> Iterator[Difference]:
        if old is None or new is None:
            if only := old or new:
                yield Difference(_KINDS[only.kind], identifier, Change("removed" if old else "added"))
            return
        before, after = (
            it.library.build(entry) for it, entry in zip(self._projects, (old, new), strict=True)
        )
        if new.kind in (Kind.ENTITY, Kind.ATTACHABLE):
            change = self._entity_change(new.kind, before, after)
        else:
            change = None if self._print(before) == self._print(after) else _change_of(before, after)
        if change:
            self._changed[new.id] = None
            yield Difference(_KINDS[new.kind], identifier, change)
        was, now = ({it.id: it for it in entry.stored} for entry in (old, new))
        for name in was | now:
            yield from self._between(was.get(name), now.get(name), f"{identifier}#{name}")

    def _entity_change(self, kind: Kind, before: Entity, after: Entity) -> Change | None:
        old, new = self._projects
        if resource := next(declared_changes(before, after, old.library, new.library), None):
            return resource
        previews = [
            Preview.of(Casting(it.library, it.servers).bare(entity, is_attachable=kind is Kind.ATTACHABLE))
            for it, entity in ((old, before), (new, after))
        ]
        if self._program_print(previews[0].program) == self._program_print(previews[1].program):
            return None
        program = previews[1].program
        played = [*(it.clip.id for it in program.clips), *(it.controller.id for it in program.controllers)]
        unseen = next((Change("plays", name) for name in played if name in self._changed), None)
        return largest_change(*previews) or unseen

    def _program_print(self, program: Program) -> Hashable:
        parts = (
            program.entity,
            program.circumstances.behaviour,
            *(node.clip for node in program.clips),
            *(node.controller for node in program.controllers),
            *(node.controller for node in program.wardrobe.passes),
        )
        return tuple(map(self._print, parts))

    def _print(self, definition: object) -> Hashable:
        if definition not in self._fingerprints:
            self._fingerprints[definition] = fingerprint(definition)
        return self._fingerprints[definition]


def _change_of(before: object, after: object) -> Change | None:
    match before, after:
        case Clip(), Clip():
            return largest_change(*clip_benches(before, after))
        case Controller(), Controller():
            return _as_weight(largest_change(*controller_benches(before, after)))
        case Geometry(), Geometry():
            return next(geometry_changes(before, after), None)
    return Change("definition")


def _as_weight(change: Change | None) -> Change | None:
    """On a controller's bench, a bone's position is the weight of the animation of its name."""
    return replace(change, what="weight", unit="") if change and change.what == "position" else change
