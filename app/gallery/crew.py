"""Tasks shared among processes, of which any may die or hang at the cost of one task."""

import enum
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import wait
from typing import Any

from ..processes import Died, Servant

_MOST_PROCESSES = 60
"""Windows cannot wait for many more at once."""
_TICK_SECONDS = 0.1


class Lost(enum.Enum):
    """In place of an answer."""

    DIED = enum.auto()
    HUNG = enum.auto()


class Crew:
    """Starts processes as they are needed. Leaving its `with` ends them all."""

    def __init__(
        self, answer: Callable[..., Any], size: int, patience: float, gives_way: bool = False
    ) -> None:
        self._answer, self._patience, self._gives_way = answer, patience, gives_way
        self._size = min(size, _MOST_PROCESSES)
        self._servants: list[Servant] = []

    def __enter__(self) -> "Crew":
        return self

    def __exit__(self, *_: object) -> None:
        for servant in list(self._servants):
            self._dismiss(servant)

    def work(self, tasks: Sequence[object], tick: Callable[[int], None]) -> Iterator[tuple[int, Any]]:
        """Each task's index and answer, as they come. Raises OSError if no process can be started.

        `tick` is told how many are done several times a second, and may raise to cancel.
        """
        waiting = deque(enumerate(tasks))
        busy: dict[Servant, tuple[int, float]] = {}
        while waiting or busy:
            tick(len(tasks) - len(waiting) - len(busy))
            while waiting and len(busy) < self._size:
                servant = next((it for it in self._servants if it not in busy), None) or self._hire()
                index, task = waiting.popleft()
                busy[servant] = index, time.monotonic() + self._patience
                servant.ask(task)
            wait([it.connection for it in busy], _TICK_SECONDS)
            for servant, (index, deadline) in list(busy.items()):
                if servant.has_news() or time.monotonic() > deadline:
                    del busy[servant]
                    yield index, self._outcome(servant)

    def _outcome(self, servant: Servant) -> Any:
        try:
            outcome = servant.receive() if servant.has_news() else Lost.HUNG
        except Died:
            outcome = Lost.DIED
        if isinstance(outcome, Lost):
            self._dismiss(servant)
        return outcome

    def _hire(self) -> Servant:
        self._servants.append(Servant(self._answer, self._gives_way))
        return self._servants[-1]

    def _dismiss(self, servant: Servant) -> None:
        servant.stop()
        self._servants.remove(servant)
