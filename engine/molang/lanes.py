"""What an expression sees when it runs for many members at once, such as an emitter's particles."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .scope import Scope
from .values import Struct, flattened

Values = Any
"""One number for each lane, or one float for all of them."""
Mask = Any
"""One flag for each lane, or one numpy bool for all of them."""
Seeds = NDArray[np.uint64]

UNSET = -1.2345678901234567e300
"""Marks the lanes that have not set a variable. No float32 has this value."""


class Lanes:
    """Each lane has its own variables, and reads what it has not set from one shared scope."""

    def __init__(self, scope: Scope, seeds: Seeds, own: dict[str, Values], moment: int = 0) -> None:
        self.scope = scope
        self.seeds = seeds
        """A lane's random numbers depend on its seed, `moment` and the place, and on no other lane."""
        self.moment = moment
        self.own = own
        """Arrays by full name, struct members too. They are replaced, never changed in place."""
        self.temps: dict[str, Values] = {}
        self.given: Mapping[str, Callable[[Lanes], Values]] = {}
        """Variables that are worked out when they are read."""

        self.branch: Mask = np.True_
        """The lanes for which the part being run was chosen."""
        self.halted: Mask = np.False_
        """Those that have left it: by `return`, `break` or `continue`, or at an unset variable."""
        self.unset: Mask = np.False_
        self.broken: Mask = np.False_
        self.continued: Mask = np.False_
        self.result: Values = 0.0
        self.passes: tuple[int, ...] = ()
        """Of each loop that is running."""
        self.passes_left = 0

    def __len__(self) -> int:
        return len(self.seeds)

    @property
    def active(self) -> Mask:
        return self.branch if self.halted is np.False_ else self.branch & ~self.halted

    def random(self, *place: int) -> Values:
        """In [0, 1)."""
        bits = scrambled(self.seeds + np.uint64(hash((self.moment, *place, *self.passes)) % 2**64))
        return (bits >> np.uint64(11)) / 2.0**53

    def read(self, name: str) -> Values:
        if given := self.given.get(name):
            return given(self)
        own = None if name in self.scope.pinned else self._store(name).get(name)
        if own is None:
            return self._shared(name, np.True_)
        missing = own == UNSET
        return np.where(missing, self._shared(name, missing), own) if missing.any() else own

    def write(self, name: str, value: Values) -> None:
        store, active = self._store(name), self.active
        for leaf, part in flattened(name, value) if isinstance(value, Struct) else ((name, value),):
            merged = np.where(active, part, store.get(leaf, UNSET))
            store[leaf] = merged if merged.ndim else np.full(len(self), merged)

    def members_of(self, name: str) -> dict[str, Values]:
        """Those that the lanes have set, by what follows `name`."""
        prefix = f"{name}."
        return {it[len(name) :]: value for it, value in self._store(name).items() if it.startswith(prefix)}

    def _shared(self, name: str, wanted: Mask) -> Values:
        try:
            return self.scope.member(name)
        except KeyError:
            stopped = wanted & self.active
            self.unset, self.halted = self.unset | stopped, self.halted | stopped
            return 0.0

    def _store(self, name: str) -> dict[str, Values]:
        return self.temps if name.startswith("temp.") else self.own


def scrambled(bits: Seeds) -> Seeds:
    """The mixing step of SplitMix64."""
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)
