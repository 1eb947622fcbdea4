"""One download, within its limits. The libraries for it are imported late, since few packs download."""

import contextlib
import socket
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import quote, urljoin, urlsplit

from ...language import marked, tr
from .addresses import host_of

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse

MIB = 2**20


@dataclass(frozen=True)
class Limits:
    """These limit downloads, in bytes and seconds. The defaults are those of ChaEngine's client."""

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
    """A download is the content that an address gave."""

    content: bytes = field(repr=False)
    address: str = field(repr=False)
    """After redirects, and whole: never show it."""


@dataclass(frozen=True)
class Failure:
    """A failure says why an address gave no content."""

    reason: str


@dataclass(frozen=True)
class NotAgreed:
    """This answers for a host that the user has not agreed to."""

    host: str
    """The address's own, or one that it redirects to."""


@dataclass(frozen=True)
class Pending:
    """This answers for a download that is still on its way."""


Outcome = Download | Failure | NotAgreed


_REDIRECTS = (301, 302, 303, 307, 308)
_CHUNK = 2**16
_LEFT_AS_WRITTEN = "/?%:@!$&'()*+,;=[]"
_STATUSES = {
    401: marked("the server answers {status}: it wants a login, and the game has none"),
    403: marked(
        "the server answers {status}: it may want a login or a browser, or its token may have expired"
    ),
    404: marked("the server answers {status}: there is no such file"),
    410: marked("the server answers {status}: the link has expired"),
}


class Transfer:
    """A transfer is one download. It follows redirects itself, since each new host needs agreeing to."""

    def __init__(self, limits: Limits, is_agreed: Callable[[str], bool], clock: Callable[[], float]) -> None:
        self._limits, self._is_agreed, self._clock = limits, is_agreed, clock
        self._deadline = clock() + limits.overall
        self._socket: socket.socket | None = None
        self._is_stopped = False
        self.progress = (0, 0)
        """The bytes that have come, and those that were announced, if any were."""

    def run(self, address: str) -> Outcome:
        from http.client import HTTPException

        from urllib3.exceptions import HTTPError

        # A server that drips its headers never trips the time-out of a read.
        watchdog = threading.Timer(self._limits.overall, self.stop)
        watchdog.daemon = True
        watchdog.start()
        try:
            outcome = self._followed(address)
        except (HTTPError, HTTPException, OSError, ValueError) as error:
            outcome = Failure(self._explained(error))
        finally:
            watchdog.cancel()
            watchdog.join()
        if self._is_over:
            return Failure(tr("it took more than {seconds:g} s", seconds=self._limits.overall))
        return outcome

    def stop(self) -> None:
        """From any thread."""
        self._is_stopped = True
        if (connected := self._socket) is not None:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(connected, socket.SHUT_RDWR)
                if sys.platform == "win32":  # where only closing wakes a thread that waits to read
                    socket.close(connected.detach())

    @property
    def _is_over(self) -> bool:
        return self._is_stopped or self._clock() > self._deadline

    def _followed(self, address: str) -> Outcome:
        for _ in range(self._limits.redirects + 1):
            if (host := host_of(address)) is None:
                return Failure(tr("it leads to something other than an HTTP or HTTPS address"))
            if not self._is_agreed(host):
                return NotAgreed(host)
            if not isinstance(answer := self._asked(address, host), str):
                return answer
            address = urljoin(address, answer)
        return Failure(tr("it redirects more than {count} times", count=self._limits.redirects))

    def _asked(self, address: str, host: str) -> Download | Failure | str:
        """Text is where it redirects to. Like the game, this sends no cookie and no password."""
        from urllib3.connection import HTTPConnection, HTTPSConnection

        parts = urlsplit(address)
        kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        target = quote((parts.path or "/") + (parts.query and f"?{parts.query}"), _LEFT_AS_WRITTEN)
        connection = kind(host, parts.port or kind.default_port, timeout=self._limits.connecting)
        with contextlib.closing(connection):
            self._socket = None
            connection.connect()
            self._socket, connection.timeout = connection.sock, self._limits.reading
            if self._is_over:
                raise TimeoutError
            connection.request("GET", target, headers={"User-Agent": "Bonescope"}, preload_content=False)
            with contextlib.closing(connection.getresponse()) as response:
                if response.status in _REDIRECTS and (location := response.headers.get("Location")):
                    return location
                if not 200 <= response.status < 300:
                    reason = _STATUSES.get(response.status, marked("the server answers {status}"))
                    return Failure(tr(reason, status=response.status))
                return self._body(response, address)

    def _body(self, response: "BaseHTTPResponse", address: str) -> Download | Failure:
        largest, content = self._limits.largest, bytearray()
        too_large = Failure(tr("it is larger than {size:g} MiB", size=largest / MIB))
        if (announced := response.length_remaining or 0) > largest:
            return too_large
        while not self._is_over and (chunk := response.read1(_CHUNK, decode_content=True)):
            content += chunk
            self.progress = len(content), announced
            if len(content) > largest:
                return too_large
        return Download(bytes(content), address)

    def _explained(self, error: Exception) -> str:
        """In our own words: the library's quote the address."""
        import ssl

        from urllib3 import exceptions

        match error:
            case exceptions.NameResolutionError():
                return tr("its host is not known")
            case exceptions.NewConnectionError():
                return tr("its host refuses the connection, or cannot be reached")
            case exceptions.ConnectTimeoutError() | TimeoutError() if self._socket is None:
                return tr("its host does not connect within {seconds:g} s", seconds=self._limits.connecting)
            case exceptions.ReadTimeoutError() | TimeoutError():
                return tr("the server sent nothing for {seconds:g} s", seconds=self._limits.reading)
            case ssl.SSLCertVerificationError():
                return tr("its HTTPS certificate is not valid")
            case ssl.SSLError() | exceptions.SSLError():
                return tr("no HTTPS connection can be made")
        return tr("the answer is cut off, or is not HTTP")
