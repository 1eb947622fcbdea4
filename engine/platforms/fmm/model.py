"""One model, with each part read when it is first needed."""

from functools import cached_property

from ...diagnostics import File, Problems
from ...formats import Reading
from ...formats.bbmodel.document import Document, label, read_document
from ...model.clip import Clip
from ...model.geometry import Geometry
from ...molang.rules import OPEN
from .baking import baked_clip
from .conversion import as_the_server_reads
from .display import Display, read_display
from .folders import Installed
from .ik import Chain, read_chains
from .names import STATES
from .rig import Rig


class Model:
    def __init__(
        self, identifier: str, installed: Installed, display: File | None, problems: Problems
    ) -> None:
        self.id, self.installed, self.file = identifier, installed, installed.file
        self.display_file, self.problems = display, problems
        self._clips: dict[str, Clip] = {}

    @cached_property
    def written(self) -> Document | None:
        """As the editor saved it. None for a file that is no project."""
        return read_document(self.file, Reading(OPEN, self.problems))

    @cached_property
    def rig(self) -> Rig | None:
        return self.written and Rig(as_the_server_reads(self.written, self.installed.converted))

    @cached_property
    def geometry(self) -> Geometry | None:
        return self.rig and self.rig.geometry(self.id)

    @cached_property
    def chains(self) -> list[Chain]:
        return list(read_chains(self.written)) if self.written else []

    @cached_property
    def display(self) -> Display | None:
        """None without a display JSON that the plug-in can process."""
        return self.display_file and read_display(self.display_file, self.written, self.problems)

    @property
    def animations(self) -> list[str]:
        return list(self.written.animations) if self.written else []

    @cached_property
    def states(self) -> dict[str, str]:
        """State -> the one of `animations` that plays in it. Of two with one name, the last."""
        named = self.written.animations.items() if self.written else ()
        return {state: name for name, node in named if (state := label(node["name"])) in STATES}

    def clip(self, name: str) -> Clip:
        """One of `animations`, as the server bakes it."""
        assert self.rig is not None
        if name not in self._clips:
            self._clips.setdefault(name, baked_clip(self.rig, self.chains, name))
        return self._clips[name]
