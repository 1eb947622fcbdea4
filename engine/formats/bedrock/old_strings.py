"""Older formats put the strings of some Molang into lower case. Mojang's *Animations* lists the versions."""

import re

from ...diagnostics import Code
from ...molang import Version, parse_version
from ..node import Node

TRANSITIONS_KEEP_CASE: Version = (1, 17, 30)
SCRIPTS_KEEP_CASE: Version = (1, 18, 20)

LOWERCASED_STRING = Code(
    "lowercased-string",
    "warning",
    "below format_version {version} the game reads the string {string} here as {lowered}",
    "raise the file's format_version, or use lower case wherever this string is used",
    cause=("file",),
)

# The names of bones and locators ignore case, so they are passed over.
_STRING = re.compile(r"((?:bone|locator)\w*\s*\(\s*)?('[^']*')", re.IGNORECASE)
_DEEPEST = 8
"""No Molang lies deeper in a file."""
_CAPITAL = re.compile("[A-Z]")


def lowers_strings(document: Node, fixed_in: Version) -> bool:
    version = parse_version(document["format_version"].value)
    return version is not None and version < fixed_in and not document.reading.rules.open_names


def with_lowercase_strings(node: Node, fixed_in: Version) -> Node:
    """The same lists and objects, with the strings in their Molang as the game reads them."""

    def lowered(match: re.Match[str]) -> str:
        string = match[2]
        if match[1] or not _CAPITAL.search(string):
            return match[0]
        read, version = _CAPITAL.sub(lambda it: it[0].lower(), string), ".".join(map(str, fixed_in))
        at = node.source.inside(match.start(2))
        node.reading.problems.report(LOWERCASED_STRING, at, version=version, string=string, lowered=read)
        return read

    if not _has_string(node.value, _DEEPEST - len(node.source.path)):
        return node
    if isinstance(node.value, str):
        return Node(_STRING.sub(lowered, node.value), node.source, node.reading)
    if isinstance(node.value, list):
        items = [with_lowercase_strings(it, fixed_in).value for it in node.items()]
        return Node(items, node.source, node.reading)
    members = {key: with_lowercase_strings(it, fixed_in).value for key, it in node.members()}
    return Node(members, node.source, node.reading)


def _has_string(value: object, depth: int) -> bool:
    if isinstance(value, list | dict) and depth >= 0:
        return any(
            _has_string(it, depth - 1) for it in (value.values() if isinstance(value, dict) else value)
        )
    return isinstance(value, str) and "'" in value
