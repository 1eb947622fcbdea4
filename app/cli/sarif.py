"""Problems as SARIF 2.1.0, which code hosts show on the lines of a change."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from ...engine.diagnostics import Diagnostic


def sarif_log(problems: Sequence[Diagnostic], root: Path) -> dict[str, object]:
    """Files under `root` are named from there."""
    severities = dict(sorted({problem.code: problem.severity for problem in problems}.items()))
    places = {code: place for place, code in enumerate(severities)}
    rules = [
        {
            "id": code,
            "shortDescription": {"text": code.replace("-", " ").capitalize()},
            "defaultConfiguration": {"level": severity},
        }
        for code, severity in severities.items()
    ]
    run = {
        "tool": {"driver": {"name": "Bonescope", "version": version("bonescope"), "rules": rules}},
        "originalUriBaseIds": {"ROOT": {"uri": root.as_uri().rstrip("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(problem, places[problem.code], root) for problem in problems],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(problem: Diagnostic, rule: int, root: Path) -> dict[str, object]:
    path = Path(problem.file).absolute()
    if path.is_relative_to(root):
        file = {
            "uri": quote(path.relative_to(root).as_posix(), errors="surrogateescape"),
            "uriBaseId": "ROOT",
        }
    else:
        file = {"uri": path.as_uri()}
    region = {"startLine": problem.line, "startColumn": problem.column}
    return {
        "ruleId": problem.code,
        "ruleIndex": rule,
        "level": problem.severity,
        "message": {"text": _literal(problem.message)},
        "locations": [{"physicalLocation": {"artifactLocation": file, "region": region}}],
    }


def _literal(text: str) -> str:
    """SARIF reads braces as placeholders, and `[text](target)` as a link."""
    text = text.replace("{", "{{").replace("}", "}}")
    return text.replace("[", "\\[").replace("]", "\\]") if "](" in text else text
