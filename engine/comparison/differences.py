"""Everything that differs in more than spelling between two projects."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..diagnostics import Diagnostic, Source
from ..formats import Entry, Kind
from ..language import marked
from ..model.clip import Clip
from ..model.controller import Controller
from ..model.entity import Entity
from ..model.geometry import Geometry
from ..progress import Progress, counted
from ..project import Project
from ..project.library import Library
from ..project.outfits import OutfitLinker
from ..runtime.client.program import Program
from ..runtime.preview import preview_of
from .behaviours import behaviour_changes, function_changes
from .fingerprints import fingerprint
from .measuring import Change, clip_rigs, controller_rigs, largest_change
from .resources import declared_changes, geometry_changes, image_change, setting_changes
from .written import content_of, files_with_other_errors, unplayed, written

_KINDS = {
    Kind.CLIP: marked("clip"),
    Kind.CONTROLLER: marked("controller"),
    Kind.GEOMETRY: marked("model"),
    Kind.PARTICLE: marked("particle"),
    Kind.RENDER_CONTROLLER: "render_controller",
    Kind.MATERIAL: marked("material"),
    Kind.BEHAVIOUR: marked("behaviour"),
    Kind.ENTITY: marked("entity"),
    Kind.ATTACHABLE: marked("attachable"),
    Kind.ITEM: marked("item"),
    Kind.BLOCK: marked("block"),
}
_SERVER_KINDS = (Kind.CLIP, Kind.CONTROLLER, Kind.BEHAVIOUR, Kind.ITEM, Kind.BLOCK)
_UNSEEN = Change("definition")


class Difference(NamedTuple):
    """A difference names a definition and the largest change in it."""

    kind: str
    id: str
    """A clip that a model's file holds is `model#clip`."""
    change: Change


def differences(old: Project, new: Project, progress: Progress | None = None) -> list[Difference]:
    """What one side lacks is sought in vanilla."""
    clients, servers = (old.library, new.library), (old.servers, new.servers)
    work: list[Callable[[], Iterator[Difference]]] = []
    for libraries, kinds in (
        (clients, [it for it in _KINDS if it is not Kind.BEHAVIOUR]),
        (servers, _SERVER_KINDS),
    ):
        between = _Comparison(old, new, libraries).between
        work += (partial(between, *it) for kind in kinds for it in _pairs(kind, *libraries))
    work += (partial(_image_difference, path, *clients) for path in _own_images(*clients))
    work.append(partial(_sound_differences, *clients))
    work.append(lambda: (Difference(marked("function"), *it) for it in function_changes(*servers)))
    found = [difference for piece in counted(work, progress) for difference in piece()]
    return found + [
        Difference(marked("file"), name, Change("error")) for name in files_with_other_errors(old, new)
    ]


def fresh_errors(old: Project, new: Project) -> list[Diagnostic]:
    """Those that comparing met on one side only. A file that no longer parses would pass for a removal."""
    was, now = (
        {(it.code, it.message, Path(it.file).name): it for it in project.problems() if it.severity == "error"}
        for project in (old, new)
    )
    return [problem for key, problem in (was | now).items() if (key in was) != (key in now)]


def _pairs(kind: Kind, old: Library, new: Library) -> Iterator[tuple[Entry | None, Entry | None, str]]:
    was, now = (it.entries(kind, it.stack.own) for it in (old, new))
    if kind is Kind.GEOMETRY and len(was) == len(now) == 1 and old.stack.named and new.stack.named:
        # Two saves of one model may go by their files' names.
        (before,), (after,) = was.values(), now.values()
        yield before, after, after.id
        return
    # A pack that repaints a vanilla mob, or replaces one of its clips, need not hold the mob's file.
    is_mob = kind in (Kind.ENTITY, Kind.ATTACHABLE)
    reached = new.entries(kind, new.stack.base) if is_mob and any(map(_overrides, (old, new))) else {}
    for _, entry in sorted((reached | was | now).items()):
        yield old.find(kind, entry.id), new.find(kind, entry.id), entry.id


def _overrides(library: Library) -> bool:
    """Whether its own packs replace anything of vanilla's."""
    own, base = library.stack.own, library.stack.base
    return any(path in other.images for pack in own for path in pack.images for other in base) or any(
        library.entries(kind, own).keys() & library.entries(kind, base).keys() for kind in Kind
    )


def _own_images(*libraries: Library) -> list[str]:
    return sorted({path for library in libraries for pack in library.stack.own for path in pack.images})


def _image_difference(path: str, old: Library, new: Library) -> Iterator[Difference]:
    was, now = old.find_texture(path), new.find_texture(path)
    if (only := was or now) and not (was and now):
        yield Difference(marked("texture"), only.path, Change("removed" if was else "added"))
    elif change := image_change(old, path, new, path):
        yield Difference("texture", change.where, replace(change, where=""))


def _sound_differences(old: Library, new: Library) -> Iterator[Difference]:
    """The definitions, their files, and the events of `sounds.json`."""

    def sound_events(library: Library) -> dict[str, Source]:
        files = (pack.files.get("sounds.json") for pack in library.stack.own)
        return next(({"sounds.json": Source(it)} for it in files if it), {})

    def between(
        was: Mapping, now: Mapping, what: str, key: Callable[[Any], Hashable]
    ) -> Iterator[Difference]:
        for name in sorted(was.keys() | now.keys()):
            if name not in was or name not in now:
                yield Difference(marked("sound"), name, Change("added" if name in now else "removed"))
            elif key(was[name]) != key(now[name]):
                yield Difference("sound", name, Change(what))

    yield from between(old.sounds.listed, new.sounds.listed, "definition", written)
    yield from between(sound_events(old), sound_events(new), "definition", written)
    yield from between(old.sounds.files, new.sounds.files, "recording", content_of)


class _Comparison:
    """Compares the definitions of two libraries: both projects' resource packs, or their behaviour packs."""

    def __init__(self, old: Project, new: Project, libraries: tuple[Library, Library]) -> None:
        self._projects = old, new
        self._libraries = libraries
        self._fingerprints: dict[object, Hashable] = {}
        self._changed: set[str] = set()
        """The definitions that were found to differ."""

    def between(self, old: Entry | None, new: Entry | None, identifier: str) -> Iterator[Difference]:
        before, after = (
            entry and it.build(entry) for it, entry in zip(self._libraries, (old, new), strict=True)
        )
        if old is None or new is None or before is None or after is None:
            if (only := old or new) and before is not after:
                yield Difference(_KINDS[only.kind], identifier, Change("removed" if before else "added"))
            return
        changes = list(behaviour_changes(old, new)) if new.kind is Kind.BEHAVIOUR else []
        changes = changes or list(filter(None, self._changes(new.kind, before, after)))
        if not changes and (
            self._fingerprint(before) != self._fingerprint(after) or _unplayed_differs(old, new)
        ):
            changes = [_UNSEEN]
        for change in changes:
            self._changed.add(new.id)
            yield Difference(_KINDS[new.kind], identifier, change)
        was, now = ({it.id: it for it in entry.stored} for entry in (old, new))
        for name in was | now:
            yield from self.between(was.get(name), now.get(name), f"{identifier}#{name}")

    def _changes(self, kind: Kind, before: object, after: object) -> list[Change | None]:
        """At most one in looks and one in motion, so that neither hides the other."""
        match before, after:
            case Entity(), Entity():
                looks = next(declared_changes(before, after, *self._libraries), None)
                return [looks, self._played_change(kind, before, after)]
            case Geometry(), Geometry():
                return [next(geometry_changes(before, after), None)]
            case _ if self._fingerprint(before) == self._fingerprint(after):
                return []
            case Clip(), Clip():
                return [largest_change(*clip_rigs(before, after))]
            case Controller(), Controller():
                return [_as_weight(largest_change(*controller_rigs(before, after)))]
        return [next(setting_changes(before, after), None)]

    def _played_change(self, kind: Kind, before: Entity, after: Entity) -> Change | None:
        programs = [
            OutfitLinker(it.library, it.servers).bare(entity, is_attachable=kind is Kind.ATTACHABLE)
            for it, entity in zip(self._projects, (before, after), strict=True)
        ]
        if self._program_fingerprint(programs[0]) == self._program_fingerprint(programs[1]):
            return None
        program = programs[1]
        played = [*(it.clip.id for it in program.clips), *(it.controller.id for it in program.controllers)]
        played += (it.controller.id for it in program.appearance.passes)
        unseen = next((Change("plays", name) for name in played if name in self._changed), None)
        return largest_change(*map(preview_of, programs)) or unseen

    def _program_fingerprint(self, program: Program) -> Hashable:
        parts = (
            program.entity,
            program.entity_facts.behaviour,
            *(node.clip for node in program.clips),
            *(node.controller for node in program.controllers),
            *(node.controller for node in program.appearance.passes),
        )
        return tuple(map(self._fingerprint, parts))

    def _fingerprint(self, definition: object) -> Hashable:
        if definition not in self._fingerprints:
            self._fingerprints[definition] = fingerprint(definition)
        return self._fingerprints[definition]


def _unplayed_differs(old: Entry, new: Entry) -> bool:
    return content_of(old.source.file) != content_of(new.source.file) and unplayed(old) != unplayed(new)


def _as_weight(change: Change | None) -> Change | None:
    """On a controller's test rig, a bone's position is the weight of the animation of its name."""
    return replace(change, what=marked("weight"), unit="") if change and change.what == "position" else change
