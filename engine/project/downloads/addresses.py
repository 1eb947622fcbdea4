"""Telling addresses from paths, and showing them without their secrets."""

import re
from urllib.parse import urlsplit

_HOST = re.compile(r"[\w.:-]+")
_IN_TEXT = re.compile(r"[a-z][a-z0-9+.-]{1,15}:[/\\]{1,2}\S*", re.IGNORECASE)
_QUERY = re.compile(r"\?[^\s?=]{0,200}=\S*")
_PASSWORD = re.compile(r"(?<=://)[^/]*@")
_TOKEN = re.compile(r"(?<=/)(?=[^/]*\d)[A-Za-z0-9+=%_~-]{24,}(?=/|$)|;[^/]*")


def is_address(written: str) -> bool:
    return written[:8].lower().startswith(("http://", "https://"))


def host_of(address: str) -> str | None:
    """In lower case. None unless it is a well-formed HTTP or HTTPS address."""
    try:
        parts = urlsplit(address)
        host, port = parts.hostname or "", parts.port
        host.encode("idna")
    except ValueError:
        return None
    return host if is_address(address) and _HOST.fullmatch(host) and port != 0 else None


def shown(address: str) -> str:
    """Without the user, the password, the query, the fragment and any folder that looks like a token."""
    if host_of(address) is None:  # its parts cannot be told apart, so keep only what follows every `@`
        scheme, colon, rest = re.split(r"[?#]", address)[0].partition(":")
        return scheme + colon + ("//…" if "@" in address else _TOKEN.sub("…", rest))
    return _TOKEN.sub("…", _PASSWORD.sub("", re.split(r"[?#]", address)[0], count=1))


def without_secrets(text: str) -> str:
    """Any text that may quote an address, or a path with a query."""
    return _QUERY.sub("", _IN_TEXT.sub(lambda found: shown(found[0]), text))
