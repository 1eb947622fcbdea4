"""Where a definition came from."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

JsonPath = tuple[str | int, ...]

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class UnreadableFile(Exception):
    """A file's bytes cannot be had. The argument is the reason."""


@dataclass(eq=False)
class File:
    """One file, on disk or inside an archive."""

    path: str
    """What the user can open: for an archive's member, the archive's path and then the member's."""
    read: Callable[[], bytes] = field(repr=False)
    """Raises `UnreadableFile`."""

    @cached_property
    def name(self) -> str:
        return name_in(self.path)

    @property
    def posix_path(self) -> str:
        return self.path.replace("\\", "/")

    @property
    def stem(self) -> str:
        return self.name.rpartition(".")[0]

    @cached_property
    def suffix(self) -> str:
        """The ending, with its dot, in lower case."""
        _, dot, ending = self.name.rpartition(".")
        return dot + ending.lower() if dot else ""

    @cached_property
    def text(self) -> str:
        """The content as it was first read, so that lines are found in the text that was parsed."""
        return decode(self.read())


class Source(NamedTuple):
    """A value in a file, by its JSON path. Its line is looked up only when it is shown."""

    file: File
    path: JsonPath = ()
    position: tuple[int, int] | None = None
    """Line and column from 1, where a reader knows them already."""
    spot: int | str | None = None
    """A place inside the string at `path`: an offset, or a pattern to find. In a script whose lines are
    joined, `path` is the first line's and the place may lie in a later one."""

    def inside(self, spot: int | str) -> "Source":
        return self._replace(spot=spot)

    def child(self, *keys: str | int) -> "Source":
        return Source(self.file, self.path + keys)

    def key_at(self, time: float) -> "Source":
        """Of a track: its key, under the usual spellings of a time. For any other, the track itself."""
        spellings = (repr(time), *(f"{time:.{digits}f}" for digits in range(7)))
        keys = (self.child(it) for it in spellings if float(it) == time)
        return next((key for key in keys if key.locate() != self.locate()), self)

    def locate(self) -> tuple[int, int]:
        """Line and column, from 1."""
        if self.position or not self.path:
            return self.position or (1, 1)
        from .locate import locate

        return locate(self.file, self.path, self.spot)


def name_in(path: str) -> str:
    """The last part of a path that was written on any system."""
    return path.replace("\\", "/").rpartition("/")[2]


def decode(content: bytes) -> str:
    """Text in any encoding that editors save: UTF-8, UTF-16 or -32, or a Chinese Windows' GBK."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return content.decode(encoding, "replace")
    if content[:4].count(0) == 2:
        return content.decode("utf-16-le" if content[0] else "utf-16-be", "replace")
    for encoding in ("utf-8-sig", "gb18030"):
        try:
            return content.decode(encoding)
        except UnicodeDecodeError:
            continue
    return content.decode("cp1252", "replace")
