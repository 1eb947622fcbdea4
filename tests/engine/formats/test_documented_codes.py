"""The page of problems in model files agrees with the readers."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[3]
READERS = ("bbmodel/*.py", "geckolib/*.py", "java/*.py", "obj/*.py", "mcmeta.py")


def test_the_page_lists_each_code_of_the_readers_with_its_severity():
    files = [file for pattern in READERS for file in (ROOT / "engine/formats").glob(pattern)]
    source = "".join(file.read_text("utf-8") for file in files)
    declared = set(re.findall(r'Code\(\s*"([a-z-]+)",\s*"(\w+)"', source))
    page = (ROOT / "docs/model-problems.md").read_text("utf-8")
    assert declared
    assert set(re.findall(r"^\| `([a-z-]+)` \| (\w+) \|", page, re.M)) == declared
