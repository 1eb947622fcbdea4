"""The fuzzer's targets on their seeds, whole and cut off, so that both stay in working order."""

import runpy
from pathlib import Path

import pytest

MODULE = runpy.run_path(str(Path(__file__).with_name("targets.py")))


@pytest.mark.parametrize("name", MODULE["TARGETS"])
def test_every_start_of_every_seed(name):
    for seed in MODULE["SEEDS"][name]:
        for end in range(len(seed) + 1):
            MODULE["TARGETS"][name](seed[:end].encode())
