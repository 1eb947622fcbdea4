"""All that a run is made of, so that it can be had again: later, elsewhere, or from the command line."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from ..language import tr
from ..project.arrangement import Arrangement
from ..project.casting import Outfit
from ..project.project import Project
from ..project.subjects import SubjectError
from ..runtime.inputs.discovery import Inputs
from ..runtime.inputs.pins import Formula, Pins
from .expectations import Expectation

Record = TypeVar("Record", "Scenario", Outfit)


class Loose(NamedTuple):
    """An entry that cannot be used. It stays in the file."""

    kind: Literal["unknown", "unreadable", "gone", "unread"]
    name: str

    @property
    def note(self) -> str:
        return {
            "unknown": tr("The field '{name}' is not known.", name=self.name),
            "unreadable": tr("'{name}' cannot be read.", name=self.name),
            "gone": tr("{name} is gone.", name=self.name),
            "unread": tr("Nothing here reads {name}.", name=self.name),
        }[self.kind]


@dataclass(frozen=True)
class Scenario:
    """Its paths are absolute. Only its file holds them relative."""

    packs: tuple[Path, ...] = ()
    needs_vanilla: bool = False
    """Where the vanilla pack lies differs from one machine to the next, so that is not kept."""
    platform: str | None = None
    arrangement: Arrangement = field(default_factory=Arrangement)
    subject: str | None = None
    kind: str | None = None
    animation: str | None = None
    texture: Path | None = None
    outfit: Outfit = field(default_factory=Outfit)
    seed: int = 0
    time: float = 0.0
    range: tuple[float, float] | None = None
    camera: Mapping[str, Any] = field(default_factory=dict)
    """Any of `yaw`, `pitch`, `target`, `extent` and `ortho`."""
    plots: tuple[str, ...] = ()
    pins: Pins = field(default_factory=Pins)
    expectations: tuple[Expectation, ...] = ()
    foreign: Mapping[tuple[str, ...], Any] = field(default_factory=dict)
    """What this version does not understand, by its path in the file. It is written back as it was."""
    loose: tuple[Loose, ...] = ()

    def with_files_present(self) -> "Scenario":
        """Without the packs and images that are gone, which join `loose`."""
        gone = [
            path
            for path in (*self.packs, self.texture, self.outfit.skin)
            if path and not os.path.exists(path)
        ]
        return replace(
            self,
            packs=tuple(path for path in self.packs if path not in gone),
            texture=None if self.texture in gone else self.texture,
            outfit=replace(self.outfit, skin=None) if self.outfit.skin in gone else self.outfit,
            loose=(*self.loose, *(Loose("gone", str(path)) for path in gone)),
        )

    def fitted_to(self, project: Project) -> "Scenario":
        """Without the subject, animation or holder that the project lacks, which join `loose`."""
        if not self.subject:
            return self
        starts = partial(_starts, project, self.subject, self.kind)
        if not starts():
            return replace(self._losing(self.subject), subject=None, kind=None, animation=None)
        fitted, holder = self, self.outfit.holder
        if self.animation and not starts(self.animation):
            fitted = replace(fitted._losing(self.animation), animation=None)
        if holder and not starts(outfit=Outfit(holder=holder)):
            fitted = replace(fitted._losing(holder), outfit=replace(self.outfit, holder=None))
        return fitted

    def unread_by(self, inputs: Inputs) -> list[Loose]:
        """The pins that can make no difference."""
        spelt = " ".join(
            k.value.text for own in self.pins.values() for k in own if isinstance(k.value, Formula)
        )
        names = (name for name in self.pins if name.startswith(("query.", "variable.", "context.")))
        unread = (name for name in names if name not in inputs.by_name and not inputs.is_assigned(name))
        return [Loose("unread", name) for name in unread if name[name.index(".") :] not in spelt.lower()]

    def revised(self, shown: "Scenario", now: "Scenario", gone: Collection[str]) -> "Scenario":
        """`now`, with what is foreign or `gone` in this one, unless the user has changed it since `shown`."""
        kept = _still_wanted(self, shown, now, gone)
        if (now.subject, now.kind) != (shown.subject, shown.kind):
            kept = {}
        else:
            kept |= {"kind": self.kind, "animation": self.animation} if "subject" in kept else {}
            # Expectations are also written by hand, while the window has the file open.
            staying = [
                it for it in self.expectations if it in now.expectations or it not in shown.expectations
            ]
            added = (it for it in now.expectations if it not in shown.expectations and it not in staying)
            kept["expectations"] = (*staying, *added)
        packs = [pack for pack in self.packs if pack in now.packs or str(pack) in gone]
        return replace(
            replace(now, **kept),
            packs=tuple(dict.fromkeys([*packs, *now.packs])),
            needs_vanilla=now.needs_vanilla or (self.needs_vanilla and not shown.needs_vanilla),
            outfit=replace(now.outfit, **_still_wanted(self.outfit, shown.outfit, now.outfit, gone)),
            foreign=self.foreign,
        )

    def _losing(self, name: str) -> "Scenario":
        return replace(self, loose=(*self.loose, Loose("gone", name)))


def _still_wanted(written: Record, shown: Record, now: Record, gone: Collection[str]) -> dict[str, Any]:
    unchanged = (it.name for it in fields(now) if getattr(now, it.name) == getattr(shown, it.name))
    values = {name: getattr(written, name) for name in unchanged}
    return {name: it for name, it in values.items() if isinstance(it, str | Path) and str(it) in gone}


def _starts(
    project: Project,
    subject: str | None,
    kind: str | None,
    clip: str | None = None,
    outfit: Outfit | None = None,
) -> bool:
    try:
        found = project.subject(subject, kind)
        if outfit or (clip and clip not in found.animations):
            project.preview(subject, kind, clip, outfit=outfit)
    except SubjectError:
        return False
    return True
