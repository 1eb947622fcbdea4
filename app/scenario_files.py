"""Saving scenarios: those that the user names, and those that keep inputs and trials over a restart."""

import contextlib
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .files import replacing
from .settings import settings_folder

if TYPE_CHECKING:
    from ..engine.scenario import Scenario
    from ..engine.scene import Pins, SceneSpec, Trial

SCENARIO_SUFFIX = ".bonescope"


class InputsOwner(NamedTuple):
    """This names whose inputs are remembered. Two packs may use one identifier for different mobs."""

    pack: str
    kind: str
    subject: str


def is_scenario(path: Path) -> bool:
    return path.suffix.lower() == SCENARIO_SUFFIX and not path.is_dir()


def save_scenario(scenario: "Scenario", path: Path, folder: Path | None = None) -> None:
    """As a new file, whose paths start at `folder` or beside it. On OSError, what was there is unchanged."""
    from ..engine.scenario import scenario_text

    write_scenario(scenario_text(scenario, folder or path.parent).encode("utf-8", "backslashreplace"), path)


def write_scenario(content: bytes, path: Path) -> None:
    """A link stays a link. Raises OSError, and then what was there is unchanged."""
    with replacing(path.resolve()) as draft:
        draft.write_bytes(content)


def recall_pins(who: InputsOwner) -> "Pins":
    from ..engine.scene import Pins

    return stored.spec.subject.pins if (stored := _stored(_path_for("inputs", who))) else Pins()


def remember_pins(who: InputsOwner, pins: "Pins") -> None:
    _revise(lambda it: it.changed(kind=who.kind, subject=who.subject, pins=pins), _path_for("inputs", who))


def recall_trials(packs: Sequence[Path]) -> "tuple[Trial, ...]":
    return stored.spec.trials if (stored := _stored(*_trials_file(packs))) else ()


def remember_trials(packs: Sequence[Path], before: "Sequence[Trial]", now: "Sequence[Trial]") -> None:
    """Those that another window has made meanwhile stay."""
    known = {it[:2] for it in (*before, *now)}

    def change(spec: "SceneSpec") -> "SceneSpec":
        return replace(spec, trials=(*(it for it in spec.trials if it[:2] not in known), *now))

    _revise(change, *_trials_file(packs))


def _trials_file(packs: Sequence[Path]) -> tuple[Path, Path]:
    """Its paths start beside the packs, since those of a scenario may not lead to another network share."""
    return _path_for("trials", sorted(map(str, packs))), min(packs).parent


def _revise(change: "Callable[[SceneSpec], SceneSpec]", path: Path, folder: Path | None = None) -> None:
    """A file that cannot be read, such as a newer version's, is left as it is."""
    from ..engine.scenario import revised_content

    if (stored := _stored(path, folder)) is None:
        return
    now = replace(stored, spec=change(stored.spec))
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        if stored.content:
            write_scenario(revised_content(stored.content, stored, now, folder or path.parent), path)
        else:
            save_scenario(now, path, folder)


def _stored(path: Path, folder: Path | None = None) -> "Scenario | None":
    from ..engine.scenario import Scenario, ScenarioError, read_scenario

    try:
        return read_scenario(path, folder) if path.exists() else Scenario()
    except (OSError, ScenarioError):
        return None


def _path_for(folder: str, owner: Sequence[str]) -> Path:
    digest = hashlib.sha256(repr(tuple(owner)).encode()).hexdigest()[:20]
    return settings_folder() / folder / f"{digest}{SCENARIO_SUFFIX}"
