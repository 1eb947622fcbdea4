"""Data that ships with Bonescope: the demo pack and the tables of game facts."""

import csv
import functools
from collections.abc import Mapping, Sequence
from pathlib import Path


def resource_path(name: str) -> Path:
    """Where a shipped file or folder lies, in a checkout, a wheel or a frozen build."""
    return Path(__file__).parent / name


@functools.cache
def read_table(name: str) -> Sequence[Mapping[str, str]]:
    """The rows of a tab-separated table, by column name. Lines that start with # are comments."""
    lines = resource_path(name).read_text("utf-8").splitlines()
    rows = (line for line in lines if line and not line.startswith("#"))
    return list(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))
