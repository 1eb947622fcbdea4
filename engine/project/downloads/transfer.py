"""One download, within its limits."""

import contextlib
import http.client
import socket
import ssl
import threading
from collections.abc import Callable
from urllib.parse import quote, urljoin, urlsplit

from urllib3 import BaseHTTPResponse, exceptions
from urllib3.connection import HTTPConnection, HTTPSConnection

from .addresses import host_of
from .outcomes import MIB, Download, Failure, Limits, NotAgreed, Outcome

_REDIRECTS = (301, 302, 303, 307, 308)
_CHUNK = 2**16
_LEFT_AS_WRITTEN = "/?%:@!$&'()*+,;=[]"
_STATUS_HINTS = {
    401: "it wants a login, and the game has none",
    403: "it may want a login or a browser, or its token may have expired",
    404: "there is no such file",
    410: "the link has expired",
}


class Transfer:
    """Follows redirects itself, since each new host needs agreeing to."""

    def __init__(self, limits: Limits, is_agreed: Callable[[str], bool], clock: Callable[[], float]) -> None:
        self._limits, self._is_agreed, self._clock = limits, is_agreed, clock
        self._deadline = clock() + limits.overall
        self._socket: socket.socket | None = None
        self._is_stopped = False

    def run(self, address: str) -> Outcome:
        # A server that drips its headers never trips the time-out of a read.
        watchdog = threading.Timer(self._limits.overall, self.stop)
        watchdog.daemon = True
        watchdog.start()
        try:
            outcome = self._followed(address)
        except (exceptions.HTTPError, http.client.HTTPException, OSError, ValueError) as error:
            outcome = Failure(self._explained(error))
        finally:
            watchdog.cancel()
            watchdog.join()
        return Failure(f"it took more than {self._limits.overall:g} s") if self._is_over else outcome

    def stop(self) -> None:
        """From any thread."""
        self._is_stopped = True
        if (connected := self._socket) is not None:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(connected, socket.SHUT_RDWR)

    @property
    def _is_over(self) -> bool:
        return self._is_stopped or self._clock() > self._deadline

    def _followed(self, address: str) -> Outcome:
        for _ in range(self._limits.redirects + 1):
            if (host := host_of(address)) is None:
                return Failure("it leads to something other than an HTTP or HTTPS address")
            if not self._is_agreed(host):
                return NotAgreed(host)
            if not isinstance(answer := self._asked(address, host), str):
                return answer
            address = urljoin(address, answer)
        return Failure(f"it redirects more than {self._limits.redirects} times")

    def _asked(self, address: str, host: str) -> Download | Failure | str:
        """Text is where it redirects to. Like the game, this sends no cookie and no password."""
        parts = urlsplit(address)
        kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        target = quote((parts.path or "/") + (parts.query and f"?{parts.query}"), _LEFT_AS_WRITTEN)
        connection = kind(host, parts.port or kind.default_port, timeout=self._limits.connecting)
        with contextlib.closing(connection):
            connection.connect()
            self._socket, connection.timeout = connection.sock, self._limits.reading
            if self._is_over:
                raise TimeoutError
            connection.request("GET", target, headers={"User-Agent": "Bonescope"}, preload_content=False)
            with contextlib.closing(connection.getresponse()) as response:
                if response.status in _REDIRECTS and (location := response.headers.get("Location")):
                    return location
                if not 200 <= response.status < 300:
                    hint = _STATUS_HINTS.get(response.status)
                    return Failure(f"the server answers {response.status}" + (f": {hint}" if hint else ""))
                return self._body(response, address)

    def _body(self, response: BaseHTTPResponse, address: str) -> Download | Failure:
        largest, content = self._limits.largest, bytearray()
        too_large = Failure(f"it is larger than {largest / MIB:g} MiB")
        if (response.length_remaining or 0) > largest:
            return too_large
        while not self._is_over and (chunk := response.read1(_CHUNK, decode_content=True)):
            content += chunk
            if len(content) > largest:
                return too_large
        return Download(bytes(content), address)

    def _explained(self, error: Exception) -> str:
        """In our own words: the library's quote the address."""
        match error:
            case exceptions.NameResolutionError():
                return "its host is not known"
            case exceptions.NewConnectionError():
                return "its host refuses the connection, or cannot be reached"
            case exceptions.ConnectTimeoutError():
                return f"its host does not connect within {self._limits.connecting:g} s"
            case exceptions.ReadTimeoutError() | TimeoutError():
                return f"the server sent nothing for {self._limits.reading:g} s"
            case ssl.SSLCertVerificationError():
                return "its HTTPS certificate is not valid"
            case ssl.SSLError() | exceptions.SSLError():
                return "no HTTPS connection can be made"
        return "the answer is cut off, or is not HTTP"
