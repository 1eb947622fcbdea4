"""The animations that entries can play, and their short names."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ...diagnostics import File, Source
from ...formats import Entry, Kind, Reading
from ...formats.bbmodel import list_bbmodel
from ...formats.bedrock import list_bedrock
from ...model.entity import Reference
from ...model.geometry import Geometry
from ...project.files.disk import Tree
from .contents import Content
from .resources import Found

ACTIONS_FOLDER = "actions/animations/"


class Clips:
    """By file, since many a file has an `idle`."""

    def __init__(self, plugin: Tree, reading: Reading) -> None:
        self._plugin, self._reading = plugin, reading
        self._listed: dict[File, list[Entry]] = {}
        self.projects: set[File] = set()
        """The files that are Blockbench projects, whatever they are called."""

    def listed_in(self, file: File) -> list[Entry]:
        """Nothing, unless the file has been read."""
        return self._listed.get(file, [])

    def of(self, found: Found) -> list[Entry]:
        file = found.file
        if file not in self._listed:
            if found.content is Content.BBMODEL:
                self.projects.add(file)
                entries = [it for model in list_bbmodel(file, self._reading) for it in model.stored]
            else:
                entries = list_bedrock(file, self._reading) if found.content is Content.ANIMATION else ()
            self._listed.setdefault(file, [it for it in entries if it.kind is Kind.CLIP])
        return self._listed[file]

    @cached_property
    def actions(self) -> list[Entry]:
        """The action library's."""
        files = (it for name, it in self._plugin.items() if name.startswith(ACTIONS_FOLDER))
        return [
            clip for it in files if it.suffix == ".json" for clip in self.of(Found(it, Content.ANIMATION))
        ]

    def actions_for(self, geometry: Geometry) -> list[Entry]:
        """Those that find at least half of their bones in it."""
        own = {bone.name.lower() for bone in geometry.bones}
        return [
            it for it in self.actions if (moved := it.bone_names()) and 2 * len(moved & own) >= len(moved)
        ]


class Animations(dict[str, Reference]):
    """By short name: the last dotted part, where that is free. `get` takes an identifier too."""

    def __init__(self, clips: Sequence[Entry]) -> None:
        super().__init__()
        exact = {clip.id.lower() for clip in clips}
        for clip in clips:
            last = clip.id.rpartition(".")[2]
            short = last if last and last.lower() not in exact and last.lower() not in self else clip.id
            at = Source(clip.source.file, (short,), (1, 1))
            self.setdefault(short.lower(), Reference(clip.id, at))

    def get(self, name: str, default: None = None) -> Reference | None:  # pyright: ignore[reportIncompatibleMethodOverride]
        by_identifier = (it for it in self.values() if it.target.lower() == name)
        return super().get(name) or next(by_identifier, default)

    def name_of(self, clip: Entry) -> str:
        found = (
            short for short, it in self.items() if (it.target, it.source.file) == (clip.id, clip.source.file)
        )
        return next(found, clip.id)


def clip_called(name: str, clips: Iterable[Entry]) -> Entry | None:
    """By its exact name, or else by its last dotted part."""
    fitting = [it for it in clips if name in (it.id, it.id.rpartition(".")[2])]
    return min(fitting, key=lambda it: it.id != name, default=None)
