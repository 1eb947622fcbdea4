"""Fitting names into little room, so that each keeps its front and no two look alike."""

import bisect
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

_WORD_END = re.compile(r"[\s:._/#-]+|[\u3000-\u9fff]")


class Caption(NamedTuple):
    """A caption is the two lines that name a subject."""

    first: str
    second: str
    is_identifier: bool = True
    """Whether the second line is the identifier, and not the rest of the first."""


def bare(identifier: str) -> str:
    """Without the namespace, the folder or the first word that all of its kind have."""
    return identifier.removeprefix("geometry.").rpartition("/")[2].split(":", 1)[-1] or identifier


def shortened(texts: Iterable[str], metrics: QFontMetrics, room: int) -> dict[str, str]:
    """By text, what fits. Those that would look the same show the places where they differ."""
    labels = {it: _elided(it, metrics, room) for it in texts}
    whole = [text for text, label in labels.items() if text == label]
    cuts: defaultdict[str, set[int]] = defaultdict(set)
    is_improved = True
    while is_improved:
        is_improved, alike = False, defaultdict(list)
        for text, label in labels.items():  # A difference in the last letters before the dots is overlooked.
            alike[label if text in cuts or label == text else label[:-3] + "…"].append(text)
        for label, group in alike.items():
            is_cut = label.endswith("…") and group[0] not in cuts
            rivals = {*group, *(it for it in whole if it.startswith(label[:-1]))} if is_cut else group
            if len(rivals) == 1:
                continue
            differs = _first_difference(rivals)
            for text in (it for it in group if labels[it] != it):
                word = _word_start(text, differs)
                if cut := next((it for it in (word, differs) if it and it not in cuts[text]), 0):
                    cuts[text].add(cut)
                    labels[text], is_improved = _pieces(text, sorted(cuts[text]), metrics, room), True
    return labels


def _first_difference(texts: Iterable[str]) -> int:
    return next((at for at, it in enumerate(itertools.zip_longest(*texts)) if len({*it}) > 1), 0)


def _word_start(text: str, place: int) -> int:
    return max((it.end() for it in _WORD_END.finditer(text, 0, place)), default=0)


def _elided(text: str, metrics: QFontMetrics, room: int) -> str:
    """At least its first letter."""
    short = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
    return min(text, max(short, text[:1] + "…", key=len), key=len)


def _pieces(text: str, cuts: list[int], metrics: QFontMetrics, room: int) -> str:
    """The start of the text, and of what follows each cut. A short piece leaves its room to the others."""
    pieces = [text[start:end] for start, end in itertools.pairwise([0, *cuts, len(text)])]
    by_length = sorted(range(len(pieces)), key=lambda at: len(pieces[at]))
    for done, at in enumerate(by_length):
        pieces[at] = _elided(pieces[at], metrics, room // (len(pieces) - done))
        room -= metrics.horizontalAdvance(pieces[at])
    return "".join(pieces)


def row_captions(
    named: Sequence[tuple[str, str]], large: QFontMetrics, small: QFontMetrics, room: int
) -> list[Caption]:
    """For each name and identifier: the name, and the identifier beneath."""
    titles = [name or bare(identifier) for name, identifier in named]
    firsts, seconds = shortened(titles, large, room), shortened((it for _, it in named), small, room)
    return [
        Caption(firsts[title], seconds[it] * (it != title))
        for title, (_, it) in zip(titles, named, strict=True)
    ]


def tile_captions(named: Sequence[tuple[str, str]], metrics: QFontMetrics, room: int) -> list[Caption]:
    """As `row_captions`, but several words can take both lines, unless another subject has that name."""
    titles = [name or bare(identifier) for name, identifier in named]
    bare_uses, namesakes = Counter(bare(it) for _, it in named), defaultdict(list)
    for title, (_, identifier) in zip(titles, named, strict=True):
        namesakes[title].append(identifier if bare_uses[bare(identifier)] > 1 else bare(identifier))
    beneath = {title: iter(_endings(own, metrics, room)) for title, own in namesakes.items()}
    lines = []
    for title, (name, _) in zip(titles, named, strict=True):
        identifier = next(beneath[title])
        is_needed = bool(identifier and namesakes[title][1:])
        first, rest = (title, "") if is_needed else _wrapped(title, metrics, room, bool(name))
        lines.append(Caption(first, rest or identifier * (identifier != title), not rest))
    firsts, under = shortened((it.first for it in lines), metrics, room), defaultdict(list)
    for line in lines:
        under[line.first].append(line.second)
    seconds = {first: shortened(own, metrics, room) for first, own in under.items()}
    return [it._replace(first=firsts[it.first], second=seconds[it.first][it.second]) for it in lines]


def _endings(identifiers: list[str], metrics: QFontMetrics, room: int) -> list[str]:
    """Of subjects with one name, whose tiles have room only for the words in which they differ."""
    if all(metrics.horizontalAdvance(it) < room for it in identifiers):
        return identifiers
    shared = _first_difference(f"{it}_".replace(".", "_") for it in identifiers)
    start = _word_start(max(identifiers, key=len), shared)
    return [it[start:] and "…" * bool(start) + it[start:] for it in identifiers]


def _wrapped(text: str, metrics: QFontMetrics, room: int, is_name: bool) -> tuple[str, str]:
    """Two lines, broken after the last word that fits. Only an identifier is broken within a word."""
    fitting = bisect.bisect(
        range(1, len(text) + 1), room - 1, key=lambda end: metrics.horizontalAdvance(text[:end].rstrip())
    )
    if fitting == len(text):
        return text, ""
    end, first_word = _word_start(text, fitting + text[fitting].isspace()), _WORD_END.search(text)
    if is_name:
        end = end or (first_word.end() if first_word else len(text))
    elif not end:  # One long word keeps a few letters for the second line.
        end = max(min(fitting, (first_word.start() if first_word else len(text)) - 3), 1)
    elif metrics.horizontalAdvance(text[end:]) >= room:
        end = fitting
    return text[:end].rstrip(), text[end:]
