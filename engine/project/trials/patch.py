"""Trials as text for the user to put into the files: one to paste, or all as a patch."""

import difflib
import itertools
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

    @property
    def shares_its_line(self) -> bool:
        """Other values come before it, as in a list of three or in a file that is all one line."""
        text = self.file.text
        return bool(text[text.rfind("\n", 0, self.start) + 1 : self.start].strip())


class Patch(NamedTuple):
    """A patch is a unified diff, with the trials that it cannot hold."""

    content: bytes
    left_out: list[Trial]
    """Those whose place is gone, or is in vanilla, in an archive or in a file that is not UTF-8."""


def paste_for(files: TrialFiles, *trials: Trial) -> Paste | None:
    """For several trials in one file, it is what holds them all, laid out as the file has it.

    None once a place is gone.
    """
    places = [*filter(None, map(files.place, trials))]
    if len(places) < len(trials):
        return None
    file, values = places[0].file, [json.loads(it.value) for it in trials]
    if len(places) == 1:
        text, start, end = pasted_member(file.text, places[0].path, values[0])
        return Paste(text, file, start, end)
    steps = zip(*(it.path for it in places), strict=False)
    holder = tuple(it[0] for it in itertools.takewhile(lambda it: len(set(it)) == 1, steps))
    _, start, end = pasted_member(edited := file.text, holder, None)
    for place, value in zip(places, values, strict=True):
        edited = set_value(edited, place.path, value)
    return Paste(edited[start : end + len(edited) - len(file.text)], file, start, end)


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
