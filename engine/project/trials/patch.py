"""Trials as text for the user to put into the files: one to paste, or all as a patch."""

import difflib
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...diagnostics import File, Source, UnreadableFile
from ...formats.json_editing import pasted_member, set_value
from ...formats.tolerant_json import parse_json
from ...scene.spec import VANILLA, Trial
from .documents import plain_path
from .files import TrialFiles


class Paste(NamedTuple):
    """A paste is the text that makes a file say what a trial does, and where it goes."""

    text: str
    file: File
    start: int
    end: int
    """Offsets in the file's text of what it replaces. They are equal where it is added."""

    @property
    def source(self) -> Source:
        text = self.file.text
        line, column = text.count("\n", 0, self.start) + 1, self.start - text.rfind("\n", 0, self.start)
        return Source(self.file, position=(line, column))

    @property
    def last_line(self) -> int:
        return self.file.text.count("\n", 0, self.end) + 1


class Patch(NamedTuple):
    """A patch is a unified diff, with the trials that it cannot hold."""

    content: bytes
    left_out: list[Trial]
    """Those whose place is gone, or is in vanilla, in an archive or in a file that is not UTF-8."""


def paste_for(files: TrialFiles, trial: Trial) -> Paste | None:
    """None once its place is gone."""
    if (place := files.place(trial)) is None:
        return None
    text, start, end = pasted_member(place.file.text, place.path, json.loads(trial.value))
    return Paste(text, place.file, start, end)


def patch_for(files: TrialFiles, trials: Iterable[Trial], root: Path) -> Patch:
    """For `git apply` or `patch -p1` in the folder `root`, against the files as they are on disk now."""
    by_file, parts, left_out = defaultdict[str, list[Trial]](list), list[str](), list[Trial]()
    for trial in trials:
        by_file[trial.file].append(trial)
    for name, own in by_file.items():
        held = [] if name.startswith(VANILLA) or not os.path.isfile(name) else files.named(name)
        try:
            before = after = held[0].file.read().decode("utf-8")
            start = int(before.startswith("\ufeff"))
            document = parse_json(before[start:])
            relative = Path(name).resolve().relative_to(root.resolve()).as_posix()
        except (IndexError, ValueError, UnreadableFile):
            left_out += own
            continue
        for trial in own:
            if path := plain_path(document, trial.path):
                after = after[:start] + set_value(after[start:], path, json.loads(trial.value))
            else:
                left_out.append(trial)
        parts += _unified_diff(before, after, relative)
    return Patch("".join(parts).encode("utf-8", "surrogateescape"), left_out)


def _unified_diff(before: str, after: str, name: str) -> Iterator[str]:
    """The tab after each name lets it hold spaces."""
    for line in difflib.unified_diff(_lines(before), _lines(after), f"a/{name}\t", f"b/{name}\t"):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _lines(text: str) -> list[str]:
    """Only a line feed ends a line of a patch, unlike one of `splitlines`."""
    *whole, last = text.split("\n")
    return [*(f"{line}\n" for line in whole), *filter(None, [last])]
