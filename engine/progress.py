"""Telling how far long work has come."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Progress = Callable[[int, int], None]
"""Told how many pieces of work are done, and how many there are. It may raise to cancel."""
Piece = TypeVar("Piece")


def counted(work: Sequence[Piece], progress: Progress | None) -> Iterator[Piece]:
    """Each piece counts as done when the next is asked for."""
    for done, piece in enumerate(work, 1):
        yield piece
        if progress is not None:
            progress(done, len(work))
