"""What players call entities, items and blocks, by the language files of the stack."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence

from ..diagnostics import File
from ..formats import Kind
from ..formats.lang import plain_name, read_lang
from ..language import ENGLISH, spoken_language
from .library import Library
from .packs.pack import Pack

_VANILLA = "minecraft:"
_LANG_FILE = re.compile(r"texts/([a-z]{2}_[a-z]{2})\.lang", re.IGNORECASE)
_EGG_WORDS = re.compile(r"^(?:spawn\s+|生成(?!蛋)\s*)|\s*(?:spawn egg|生成蛋|刷怪蛋|生怪蛋)$", re.IGNORECASE)


class DisplayNames:
    """This gives the name that players see for an identifier, or an empty one where the packs have none."""

    def __init__(self, library: Library, servers: Library) -> None:
        self._library, self._servers = library, servers
        self._tables: dict[str, list[Mapping[str, str]]] = {}

    def of(self, kind: str, identifier: str, language: str | None = None) -> str:
        """`kind` is a subject's, or `item`. `language` names a `.lang` file; it is the user's by default.

        What that language lacks comes from English, and then from a pack that has neither.
        """
        if kind not in ("entity", "attachable", "item", "block"):
            return ""
        tables = self._tables_for(language or spoken_language())
        if kind == "entity":
            short = identifier.removeprefix(_VANILLA)
            names = (
                _first([it], f"entity.{short}.name", f"entity.{identifier}.name")
                or _EGG_WORDS.sub("", _first([it], f"item.spawn_egg.entity.{short}.name"))
                for it in tables
            )
        else:
            items = self._items_of(identifier) if kind == "attachable" else [identifier]
            names = (self._item_name(it, tables) for it in items)
        return next(filter(None, names), "")

    def _items_of(self, attachable: str) -> Iterator[str]:
        """Most are named after their item, and need not be built."""
        yield attachable
        if (entry := self._library.find(Kind.ATTACHABLE, attachable)) and (it := self._library.build(entry)):
            yield from it.items

    def _item_name(self, identifier: str, tables: Sequence[Mapping[str, str]]) -> str:
        """Its `display_name` is a key, or else the name itself."""
        entry = self._servers.find(Kind.ITEM, identifier) or self._servers.find(Kind.BLOCK, identifier)
        written = entry.display_name.removeprefix("%") if entry else ""
        short = identifier.removeprefix(_VANILLA)
        is_key = re.fullmatch(r"[\w:-]+(\.[\w:-]+){2,}|(item|tile)\.\S+", written, re.ASCII)
        return (
            _first(tables, written)
            or ("" if is_key else plain_name(written))
            or _first(tables, f"item.{short}.name", f"item.{short}", f"tile.{short}.name")
        )

    def _tables_for(self, language: str) -> list[Mapping[str, str]]:
        """A table for each language in turn, in which the highest pack wins."""
        if language not in self._tables:
            stack, problems = self._library.stack, self._library.problems
            files = {pack: _lang_files(pack) for pack in stack.all}
            wanted = dict.fromkeys((language.lower(), ENGLISH.lower()))
            layers = [{pack: own[it] for pack, own in files.items() if it in own} for it in wanted]
            layers.append(
                {
                    pack: own[max(own, key=lambda it: (it[:2] == language[:2], it[:2] == "en"))]
                    for pack, own in files.items()
                    if own and own.keys().isdisjoint(wanted)
                }
            )
            self._tables[language] = [
                ChainMap(*(read_lang(file, problems, pack in stack.base) for pack, file in it.items()))
                for it in layers
            ]
        return self._tables[language]


def _lang_files(pack: Pack) -> dict[str, File]:
    """By language, in lower case."""
    found = (
        (_LANG_FILE.fullmatch(name), file) for name, file in pack.files.items() if file.suffix == ".lang"
    )
    return {match[1].lower(): file for match, file in found if match}


def _first(tables: Sequence[Mapping[str, str]], *keys: str) -> str:
    names = (plain_name(table.get(key.lower(), "")) for table in tables for key in keys)
    return next(filter(None, names), "")
