"""A contact sheet: the pictures in rows, each with its name beneath."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ...engine.language import tr
from ..export.description import ExportError
from ..export.lettering import Lettering
from ..export.picture import LONGEST_SIDE, save_picture
from .request import Card, CardResult

_PAPER, _TILE, _INK, _FAINT_INK, _RED_INK = "#f6f7f9", "#d5d9e0", "#1b1e24", "#4d5563", "#a3121d"
_GAP = 8
_NARROWEST = 112
"""A cell leaves room for a name, however small its picture."""
_SHAPE = 1.5
"""Width over height, that the number of columns aims for."""


class ContactSheet:
    """A sheet lays cards out in rows on one picture."""

    def __init__(self, cards: Sequence[Card], size: tuple[int, int], columns: int | None = None) -> None:
        """Raises `ExportError` if they do not fit."""
        self._tile = width, height = max(size[0], _NARROWEST), size[1]
        self._lettering = lettering = Lettering(min(max(round(width / 15), 12), 28))
        kinds = Counter(subject for subject, _ in {(it.subject, it.kind) for it in cards})
        identifiers = [it.subject if kinds[it.subject] == 1 else f"{it.subject} ({it.kind})" for it in cards]
        self._labels = [
            self._label(it, identifier) for identifier, it in zip(identifiers, cards, strict=True)
        ]
        lines = max(len(name) + len(detail) for name, detail in self._labels)
        self._cell = across, down = width + _GAP, height + lines * lettering.line_height + 2 * _GAP
        self._columns = min(columns or math.ceil(math.sqrt(len(cards) * _SHAPE * down / across)), len(cards))
        if columns is None:
            self._columns = max(min(self._columns, (LONGEST_SIDE - _GAP) // across), 1)
        self._size = self._columns * across + _GAP, math.ceil(len(cards) / self._columns) * down + _GAP
        if max(self._size) > LONGEST_SIDE:
            raise ExportError(
                tr(
                    "A sheet of these {count} pictures would be more than {most} pixels a side."
                    " Give a smaller size, choose fewer, or name a folder.",
                    count=len(cards),
                    most=LONGEST_SIDE,
                )
            )

    def save(self, results: Sequence[CardResult], pictures: Path, path: Path) -> list[str]:
        """`results` are in the order of the cards. Returns notes for the user. Raises OSError."""
        image = Image.new("RGB", self._size, _PAPER)
        canvas, (width, height) = ImageDraw.Draw(image), self._tile
        for index, (result, (name, detail)) in enumerate(zip(results, self._labels, strict=True)):
            row, column = divmod(index, self._columns)
            left, top = _GAP + column * self._cell[0], _GAP + row * self._cell[1]
            canvas.rectangle((left, top, left + width - 1, top + height - 1), _TILE)
            if result.file:
                with Image.open(pictures / result.file) as picture:
                    image.paste(picture, (left + (width - picture.width) // 2, top), picture)
            else:
                line_height = self._lettering.line_height
                lines = self._lettering.lines(result.remark, width - _GAP, max(height // line_height, 1))
                middle = top + (height - len(lines) * line_height) // 2
                self._write(canvas, left, middle, lines, _RED_INK if result.failed else _FAINT_INK)
            below = self._write(canvas, left, top + height + _GAP // 2, name, _INK)
            self._write(canvas, left, below, detail, _FAINT_INK)
        save_picture(np.asarray(image), path)
        if all(self._lettering.can_show(line) for name, detail in self._labels for line in name + detail):
            return []
        return [
            tr("Some names have characters that no installed font has. For Chinese, install Noto Sans CJK.")
        ]

    def _label(self, card: Card, identifier: str) -> tuple[list[str], list[str]]:
        """The lines in ink, and the faint ones. A name that no font can show is left out."""
        name = card.name if self._lettering.can_show(card.name) else ""
        texts = filter(None, (name, identifier, card.detail))
        first, *rest = (self._lettering.lines(it, self._tile[0], 2) for it in texts)
        return first, [line for lines in rest for line in lines]

    def _write(self, canvas: ImageDraw.ImageDraw, left: int, top: int, lines: list[str], colour: str) -> int:
        """Returns where a next line would go."""
        for line in lines:
            self._lettering.write(canvas, left + self._tile[0] / 2, top, line, colour)
            top += self._lettering.line_height
        return top
