"""Running the command line."""

import json
import subprocess
import sys
from typing import NamedTuple

from click.testing import CliRunner
from displays import without_display

from bonescope.app.cli import main


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


def words(arguments, options):
    """`size="8x8"` becomes `--size=8x8`."""
    flags = (f"--{name.replace('_', '-')}={value}" for name, value in options.items())
    return [*map(str, arguments), *flags]


def bonescope(*arguments, **options):
    """In this process. What would be a traceback is raised."""
    result = CliRunner().invoke(main, words(arguments, options), catch_exceptions=False)
    return Outcome(result.exit_code, result.stdout, result.stderr)


def bonescope_process(*arguments, python=(), environment=None):
    """In a new process, which has no display."""
    done = subprocess.run(
        [sys.executable, *python, "-m", "bonescope.app", *map(str, arguments)],
        env=without_display() | {"PYTHONIOENCODING": "utf-8"} | (environment or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    return Outcome(done.returncode, done.stdout, done.stderr)
