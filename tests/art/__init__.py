"""The scripts that make the demo's art and the docs' pictures. They use the tests' helpers."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
