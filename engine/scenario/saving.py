"""Saving into a scenario's own text: what has changed is written, and all else stays byte for byte."""

import contextlib
import json
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ..diagnostics.source import JsonPath
from ..formats.json_editing import insert_value, remove_value, set_value
from ..formats.node import as_number
from ..formats.tolerant_json import parse_json
from ..molang import MolangError
from .expectations import read_expectation, written_expectation
from .file import pin_name, read_pack_path, read_trial, scenario_json, written_pack_path, written_trial
from .scenario import Scenario
from .values import read_time, written_time

_PATH_HOLDERS = (("packs",), *(("arrangement", it) for it in ("order", "switched_off", "subpacks")))
_COLLECTIONS = (*_PATH_HOLDERS, ("plots",), ("trials",), ("expect",))
"""Any other list, such as a range or a point, is one value."""


def revised_content(
    content: bytes, before: Scenario, after: Scenario, folder: Path, new_folder: Path | None = None
) -> bytes:
    """The content of a file in `folder`, with the changes that lead from `before` to `after`.

    The file may differ from `before`; where both have changed one value, `after` wins.
    With `new_folder`, the paths are rewritten for a file there.
    """
    encoding = json.detect_encoding(content)
    errors = "surrogateescape" if encoding.startswith("utf-8") else "surrogatepass"
    revision = _Revision(content.decode(encoding, errors), folder)
    written = parse_json(revision.text, json.JSONDecoder())
    if as_number(str(written["version"])) == 1 and _needs_version_2(after):
        revision.text = set_value(revision.text, ("version",), 2)
        if "server" not in written and not before.spec.server:
            revision.text = set_value(revision.text, ("server",), False)
        written = parse_json(revision.text, json.JSONDecoder())
    revision.members((), written, scenario_json(before, folder), scenario_json(after, new_folder or folder))
    return revision.text.encode(encoding, errors)


def _needs_version_2(scenario: Scenario) -> bool:
    """A file of version 1 stays one for as long as it can, so that older copies still open it."""
    spec = scenario.spec
    is_served = any(it.commands or it.spawn_event or it.branches or it.role for it in spec.actors)
    return spec.server or is_served or bool(spec.trials) or any(it.base_pose for it in spec.actors)


class _Revision:
    """Each method takes a path, the file's value there, and the old and the new value as we spell them."""

    def __init__(self, text: str, folder: Path) -> None:
        self.text, self._folder = text, folder

    def members(self, at: JsonPath, written: Any, old: Any, new: Any) -> None:
        for key in (key for key in old | new if old.get(key, ...) != new.get(key, ...)):
            *others, name = [it for it in written if self._our_spelling(at, it) == key] or [key]
            for other in others:
                self.text = remove_value(self.text, (*at, other))
            path, own, was, now = (*at, name), written.get(name), old.get(key, {}), new.get(key, {})
            # An emptied holder at the top stays, as does one with members that we could not read.
            keeps_holder = now or not at or (_has_members(own) and _has_members(was) and len(own) > len(was))
            if path in _COLLECTIONS and isinstance(own, list):
                self._items(path, own, was, now)
            elif all(map(_has_members, (own, was, now))) and keeps_holder:
                self.members(path, own, was, now)
            elif _has_members(own) and _has_members(was) and key in new and at[-1:] == ("inputs",):
                self.members(
                    path, own, was, {"0.0": now}
                )  # As one key, it keeps the comments among its keys.
            elif key in new:
                self.text = set_value(self.text, path, new[key])
            else:
                self.text = remove_value(self.text, path)

    def _items(self, at: JsonPath, written: list[Any], old: Any, new: Any) -> None:
        present = [json.dumps(self._our_spelling(at, it)) for it in written]
        old, new = list(map(json.dumps, old)), list(map(json.dumps, new))
        added = []
        for tag, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if tag == "equal":
                continue
            added += range(first, last)
            for gone, come in zip_longest(old[start:end], new[first:last]):
                if gone not in present:
                    continue
                index = present.index(gone)
                if come is None or come in present:
                    self.text = remove_value(self.text, (*at, index))
                    del present[index]
                else:
                    self.text, present[index] = set_value(self.text, (*at, index), json.loads(come)), come
        for place in (place for place in added if new[place] not in present):
            index = next((present.index(it) for it in new[place + 1 :] if it in present), len(present))
            self.text = insert_value(self.text, (*at, index), json.loads(new[place]))
            present.insert(index, new[place])

    def _our_spelling(self, at: JsonPath, written: Any) -> Any:
        """A key or an item of the holder at `at`, as `scenario_json` has it."""
        with contextlib.suppress(ValueError, OverflowError, MolangError):
            if at in _PATH_HOLDERS and written != "*":
                return written_pack_path(self._folder, read_pack_path(self._folder, written))
            if at == ("trials",):
                return written_trial(self._folder, read_trial(self._folder, written))
            if at == ("expect",):
                return written_expectation(read_expectation(written, self._folder), self._folder)
            in_actor = at[2:] if at[:1] == ("actors",) else at
            if in_actor == ("inputs",):
                return pin_name(written)
            if in_actor == ("commands",) or (len(in_actor) == 2 and in_actor[0] in ("inputs", "equip")):
                return repr(written_time(read_time(float(written))))
        return written


def _has_members(value: Any) -> bool:
    """An expression is one value, though it is written as an object."""
    return isinstance(value, dict) and "molang" not in value
