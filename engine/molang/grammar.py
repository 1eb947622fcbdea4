"""lark's parser for `grammar.lark`. Working its tables out takes longer than opening a small pack."""

import contextlib
import functools
import io
import sys
import zlib
from pathlib import Path

import lark

_folder: Path | None = None


def keep_tables_in(folder: Path) -> None:
    """For the application: a folder that only this user can write to. Otherwise nothing is kept."""
    global _folder
    _folder = folder


@functools.cache
def parser() -> lark.Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_bytes()
    if _folder is None:
        return _built(grammar)
    path = _folder / f"molang-{zlib.crc32(grammar):08x}-{lark.__version__}-{sys.implementation.cache_tag}"
    with contextlib.suppress(OSError, zlib.error):
        return lark.Lark.load(io.BytesIO(zlib.decompress(path.read_bytes())))  # zlib notices any damage
    built = _built(grammar)
    built.save(tables := io.BytesIO())
    with contextlib.suppress(OSError):
        _folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(zlib.compress(tables.getvalue()))
    return built


def _built(grammar: bytes) -> lark.Lark:
    return lark.Lark(grammar.decode(), parser="lalr", lexer="basic", maybe_placeholders=False)
