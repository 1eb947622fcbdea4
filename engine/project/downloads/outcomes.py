"""What asking for an address can come to. No text here holds a token or a password."""

from dataclasses import dataclass, field

MIB = 2**20


@dataclass(frozen=True)
class Limits:
    """Bytes and seconds. The defaults are those of ChaEngine's client."""

    largest: int = 32 * MIB
    at_once: int = 2
    redirects: int = 5
    connecting: float = 5.0
    reading: float = 10.0
    overall: float = 30.0
    retry_after: float = 30.0
    cached: int = 128 * MIB


@dataclass(frozen=True)
class Download:
    content: bytes = field(repr=False)
    address: str = field(repr=False)
    """After redirects, and whole: never show it."""


@dataclass(frozen=True)
class Failure:
    reason: str


@dataclass(frozen=True)
class NotAgreed:
    host: str
    """The address's own, or one that it redirects to."""


@dataclass(frozen=True)
class Pending:
    """It is on its way."""


Outcome = Download | Failure | NotAgreed
