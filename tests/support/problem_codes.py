"""The problem codes that the engine declares.

`python tests/support/problem_codes.py` writes their names to `resources/problem_codes.tsv`, for `--ignore`.
"""

import ast
import functools
from pathlib import Path

ROOT = Path(__file__).parents[2]


def declared(*places):
    """Each name with its severity, in the modules and packages whose paths from `engine` start so."""
    return {(name, severity) for path, name, severity, _ in _declarations() if path.startswith(places or "")}


def messages():
    """The template of each code's message."""
    return {name: ast.literal_eval(text) for _, name, _, text in _declarations()}


def names(codes):
    return {name for name, _ in codes}


@functools.cache
def _declarations():
    return [
        (path.relative_to(ROOT / "engine").as_posix(), node.args[0].value, node.args[1].value, node.args[2])
        for path in (ROOT / "engine").rglob("*.py")
        if b"Code(" in (source := path.read_bytes())
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Code"
    ]


if __name__ == "__main__":
    table = "\n".join(["name", *sorted(names(declared())), ""])
    (ROOT / "resources/problem_codes.tsv").write_text(table, "utf-8", newline="\n")
