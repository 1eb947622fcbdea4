"""What a gallery is to hold, as plain data. The command and the dialog both say it this way."""

import fnmatch
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...engine.scene import SceneSpec
from ..export.description import PictureSetup

if TYPE_CHECKING:
    from ...engine.project import Subject

SHEET_ENDINGS = (".png", ".jpg", ".jpeg")
PICTURE_ENDINGS = (".png", ".jpg", ".gif", ".webp", ".apng", ".mp4", ".webm")

_SMALL = PictureSetup(size=(256, 256))

Each = Literal["subject", "animation", "variant", "spawn"]


class SpawnVariant(NamedTuple):
    """A spawn variant is one way through an entity's spawn event."""

    event: str | None
    branches: dict[str, int]
    """As `ActorSpec.branches`."""
    label: str


class Card(NamedTuple):
    """A card is one picture of a gallery."""

    kind: str
    subject: str
    animation: str | None = None
    variant: tuple[tuple[str, float | str], ...] = ()
    """The inputs that choose its look."""
    spawn: SpawnVariant | None = None
    name: str = ""
    """What players call its subject, where the packs say so."""

    @property
    def detail(self) -> str:
        """What tells it from the other cards of its subject."""
        values = (
            f"{name.partition('.')[2]}={value if isinstance(value, str) else format(value, 'g')}"
            for name, value in self.variant
        )
        return (self.spawn and self.spawn.label) or self.animation or ", ".join(values)


class CardResult(NamedTuple):
    """A result says what became of one card."""

    card: Card
    file: str | None = None
    """The picture's name in the folder."""
    remark: str = ""
    """Why there is none, or how it falls short."""
    failed: bool = False
    """A subject that shows nothing has no picture either, but has not failed."""


@dataclass(frozen=True)
class GalleryRequest:
    """A request says which subjects a gallery shows, how, and where it is written."""

    output: Path
    """A contact sheet if its ending says so, otherwise a folder."""
    each: Each = "subject"
    kinds: Sequence[str] = ()
    subjects: Sequence[str] = ()
    without: Sequence[str] = ()
    animations: Sequence[str] = ()
    """These three are patterns for `matches`. Giving none of a filter lets all through."""
    most: int = 64
    """Cards for one subject."""
    view: PictureSetup = _SMALL
    ending: str = ".png"
    time: float | None = None
    """The moment of a still. None picks one that shows the subject well."""
    turntable: bool = False
    rate: float | None = None
    spec: SceneSpec = field(default_factory=SceneSpec)
    """Each card takes the place of its subject, and keeps its pins."""
    columns: int | None = None
    jobs: int | None = None
    patience: float = 300.0
    """Seconds after which one picture is given up."""

    @property
    def is_sheet(self) -> bool:
        return self.output.suffix.lower() in SHEET_ENDINGS

    def chosen(self, subjects: "Iterable[Subject]") -> list[Card]:
        return [
            Card(it.kind, it.id)
            for it in subjects
            if (not self.kinds or it.kind in self.kinds)
            and (not self.subjects or matches(it.id, self.subjects))
            and not matches(it.id, self.without)
        ]


def matches(name: str, patterns: Iterable[str]) -> bool:
    """In any case, with * and ?. A pattern may leave out what comes before a colon, dot or slash."""
    plain = (pattern.lower().replace("[", "[[]") for pattern in patterns)
    return any(fnmatch.fnmatchcase(name.lower(), start + it) for it in plain for start in ("", "*[:./#]"))
