"""What a pack's `min_engine_version` changes in the language, and the error for text that is refused."""

import re
from typing import NamedTuple

from ..language import tr

Version = tuple[int, int, int]

_ARITHMETIC = (("+", "-"), ("*",), ("/",))
_TODAY = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="), *_ARITHMETIC)
_BEFORE_1_18_20 = (("&&",), ("||",), ("!=",), ("<=",), (">",), (">=",), ("==",), ("<",), *_ARITHMETIC)
_GECKOLIB = (*_TODAY[:-2], ("*", "/", "%"), ("^",))


class Rules(NamedTuple):
    """The rules say which dialect of Molang a file is read in."""

    strict_operands: bool = True
    """Strings in arithmetic, and `(2 3)`, are errors."""
    conditionals_group_right: bool = True
    modern_precedence: bool = True
    signed_division: bool = True
    """Otherwise a divisor that is not a literal loses its sign."""
    open_names: bool = False
    """Names that the game lacks (`time`, `ysm.x`, `ctrl.y('a')`) are inputs, as in editors and mods.

    As there, the last statement needs no ';', and then gives the value.
    """
    geckolib_math: bool = False
    """It adds `%`, `^`, `math.pi()`, `math.to_deg` and `math.to_rad`, and `/` is no tighter than `*`."""
    added_queries: frozenset[str] | None = None
    """In a pack, those that its platform adds to the game's. Outside one it is None, and any is an input."""
    lost_queries: frozenset[str] = frozenset()
    """Those that the game no longer has at the pack's version."""
    any_fallback: bool = False
    """Anything may stand left of `??`, as in the China edition."""

    @classmethod
    def of(cls, version: Version | None) -> "Rules":
        """The rules at an engine version; the newest for None."""
        if version is None:
            return cls()
        return cls(
            strict_operands=version >= (1, 17, 40),
            conditionals_group_right=version >= (1, 18, 10),
            modern_precedence=version >= (1, 18, 20),
            signed_division=version >= (1, 19, 60),
        )

    def tightness(self, operator: str) -> int:
        """Higher binds tighter."""
        levels = _TODAY if self.modern_precedence else _BEFORE_1_18_20
        levels = _GECKOLIB if self.geckolib_math else levels
        return next(level for level, operators in enumerate(levels) if operator in operators)


NEWEST = Rules()
OPEN = Rules(open_names=True)


_VERSION = re.compile(r"(\d{1,6})(?:\.(\d{1,6}))?(?:\.(\d{1,6}))?(?:[.+-].*)?")


def parse_version(written: object) -> Version | None:
    """Read "1.18.0" or [1, 18, 0]; None for anything else."""
    if isinstance(written, list | tuple):
        written = ".".join(f"{part:g}" if isinstance(part, float) else str(part) for part in written)
    if (match := _VERSION.fullmatch(str(written).strip())) is None:
        return None
    major, minor, patch = map(int, match.groups(0))
    return major, minor, patch


class MolangError(ValueError):
    """This is raised for text that the game refuses, with the `reason` and its `column`, counted from 1."""

    def __init__(self, reason: str, column: int = 1) -> None:
        super().__init__(reason, column)
        self.reason = reason
        self.column = column

    def __str__(self) -> str:
        return tr("{reason} (column {column})", reason=self.reason, column=self.column)
