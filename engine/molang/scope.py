"""Everything that a running expression can see and change."""

import functools
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ..diagnostics import Code, Problems, Source
from .names import QueryUse, query_key, split_members
from .values import Text, read_member, to_python, with_member

LOOP_BUDGET = 50_000
"""Loop passes and dice for one entity in one step. The game has no limit, and would freeze."""

READ_BEFORE_SET = Code(
    "read-before-set",
    "warning",
    "{name} is read before it is set, which ends the expression with 0",
    "set it in scripts.initialize, or read it as ({name} ?? 0)",
)
ENDLESS_LOOP = Code(
    "endless-loop",
    "error",
    "loops ran more than {limit} times in one frame; this expression is switched off",
    "lower the count, or leave with 'break'",
)

_MASK = 2**64 - 1
_LOOPING = r"\b(?:loop|for_each|math\.die_roll\w*)\s*\("


class OverBudget(Exception):
    """This ends an expression whose loops have used up `LOOP_BUDGET`."""


@dataclass(eq=False, slots=True)
class Scope:
    """A scope holds all that a running expression can see and change."""

    values: dict[str, float]
    """Queries, variables and context values by full name. Numbers in it are float32."""
    problems: Problems = field(default_factory=Problems)
    temps: dict[str, float] = field(default_factory=dict)
    pinned: frozenset[str] = frozenset()
    """Names in `values` that scripts cannot overwrite."""
    lent_pins: frozenset[str] = frozenset()
    """The pins of the entity that this scope takes its inputs from."""
    this: float = 0.0
    arrays: Mapping[str, Sequence[float]] = field(default_factory=dict)
    others: Mapping[float, Mapping[str, float]] = field(default_factory=dict)
    """What `->` can read, by the reference on its left."""
    answer: Callable[[str, Sequence[float | str]], float] = lambda name, arguments: 0.0
    """The value of a query, for arguments that `values` has no entry for."""
    stream: int = 0
    """Random numbers depend on this and on `draws` alone."""
    draws: int = 0
    passes_left: int = LOOP_BUDGET
    switched_off: frozenset[Source | None] = frozenset()

    def copy(self) -> "Scope":
        twin = Scope.__new__(Scope)
        twin.values, twin.temps = self.values.copy(), self.temps.copy()
        twin.pinned, twin.this, twin.arrays = self.pinned, self.this, self.arrays
        twin.answer, twin.problems, twin.switched_off = self.answer, self.problems, self.switched_off
        twin.stream, twin.draws, twin.passes_left = self.stream, self.draws, self.passes_left
        twin.others, twin.lent_pins = self.others, self.lent_pins
        return twin

    def begin_step(self, seed: int, step: int) -> None:
        """Forget `temp.*` (when the game does is unknown), and renew the budget and the random stream."""
        self.temps.clear()
        self.stream, self.draws, self.passes_left = (seed << 32) + step, 0, LOOP_BUDGET

    def supply(self, name: str, value: float) -> None:
        """Set a value as the game would, unless it is pinned."""
        if name not in self.pinned:
            self.values[name] = value

    def answer_missing(self, queries: Mapping[str, QueryUse]) -> None:
        """For an expression that was not known when the inputs were found."""
        for key, use in queries.items():
            if key not in self.values:
                self.values[key] = self.answer(*use)

    def random(self) -> float:
        """The next number in [0, 1)."""
        self.draws += 1
        return _scrambled(_scrambled(self.stream) + self.draws) / 2**64

    # The rest is called by compiled expressions.

    def refuses(self, unknown: frozenset[str]) -> bool:
        """Whether one of some unknown queries has no pin, with whichever arguments."""
        return bool(unknown.difference(pin.partition("(")[0] for pin in self.pinned | self.lent_pins))

    def member(self, name: str) -> float:
        """A struct's member. One that is an input or a pin stands in `values` under its full name."""
        if name in self.values:
            return self.values[name]
        holder, path = split_members(name)
        try:
            return read_member(self._store(name)[holder], path)
        except KeyError:
            raise KeyError(name) from None

    def set_member(self, name: str, value: float) -> None:
        holder, path = split_members(name)
        if holder in self.pinned:
            return
        store = self._store(name)
        if name in self.pinned:
            value = store[name]  # the struct must still appear, since a script may copy it whole
        else:
            store.pop(name, None)
        store[holder] = with_member(store.get(holder), path, value)

    def ask(self, name: str, *arguments: float) -> float:
        """A query whose arguments are only known now."""
        plain = [to_python(argument) for argument in arguments]
        value = self.values.get(query_key(name, plain))
        return self.answer(name, plain) if value is None else value

    def reach(self, entity: float, name: str, *arguments: float) -> float:
        seen = self.others.get(entity)
        return 0.0 if seen is None else seen.get(query_key(name, map(to_python, arguments)), 0.0)

    def element(self, array: str, index: float) -> float:
        items = self.arrays[array]
        if not items:
            return 0.0
        return items[int(index) % len(items) if 0 < index < math.inf else 0]

    def passes(self, count: float) -> Iterator[None]:
        """One item for each pass of a loop. A fraction of a pass counts as a whole one."""
        done = 0
        while done < count:
            done += 1
            self.passes_left -= 1
            if self.passes_left < 0:
                raise OverBudget
            yield

    def stop_unset(self, missing: KeyError, at: Source | None) -> float:
        if at is not None:
            name = missing.args[0]
            self.problems.report(READ_BEFORE_SET, at.inside(reading_of(name)), name=name)
        return 0.0

    def stop_looping(self, at: Source | None) -> float:
        """Switch the expression off for the rest of the run, or every step would pay the whole budget."""
        self.switched_off |= {at}
        self.passes_left = LOOP_BUDGET
        if at is not None:
            self.problems.report(ENDLESS_LOOP, at.inside(_LOOPING), limit=f"{LOOP_BUDGET:,}")
        return 0.0

    def _store(self, name: str) -> dict[str, float]:
        return self.temps if name.startswith("temp.") else self.values


@functools.lru_cache(maxsize=1024)
def reference_to(actor: str) -> float:
    """The value that stands for another actor, as on the left of `->`."""
    return Text(f"<{actor}>")


@functools.lru_cache(maxsize=1024)
def reading_of(name: str) -> str:
    """A pattern for `Source.inside`: a full name in either spelling, where it is not assigned or guarded."""
    space, _, rest = name.partition(".")
    spelt = rf"{re.escape(space[:1])}(?:{re.escape(space[1:])})?\.{re.escape(rest)}"
    return rf"(?<![\w.]){spelt}(?!\w|\s*(?:=(?!=)|\?\?))"


def _scrambled(bits: int) -> int:
    """The mixing step of SplitMix64."""
    bits = (bits * 0x9E3779B97F4A7C15 + 0x9E3779B97F4A7C15) & _MASK
    bits = ((bits ^ bits >> 30) * 0xBF58476D1CE4E5B9) & _MASK
    bits = ((bits ^ bits >> 27) * 0x94D049BB133111EB) & _MASK
    return (bits ^ bits >> 31) & ~0x7FF  # 53 bits, so that dividing by 2**64 never rounds up to 1
