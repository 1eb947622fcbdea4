"""bonescope check"""

import sys
from collections import Counter

import click

from .options import Sources, json_option, source_options
from .terminal import Refusal, problem_line, progress_bar, say, say_json, warn

_FIELDS = ("severity", "code", "message", "file", "line", "column")


@click.command("check")
@source_options()
@json_option
def command(sources: Sources, as_json: bool) -> None:
    """Name what is wrong in a pack, by file and line. Exits with 1 if there are errors."""
    project = sources.open()
    with progress_bar("Checking") as progress:
        problems = project.check(progress)
    if not problems and project.is_empty:
        raise Refusal(f"{sources.paths[0]}: there is no pack, model or animation here")
    if as_json:
        say_json([{field: getattr(problem, field) for field in _FIELDS} for problem in problems])
    else:
        for problem in problems:
            say(problem_line(problem))
    counts = Counter(problem.severity for problem in problems)
    summary = ", ".join(f"{count} {severity}{'s' * (count != 1)}" for severity, count in counts.items())
    warn(summary or "no problems")
    sys.exit(1 if counts["error"] else 0)
