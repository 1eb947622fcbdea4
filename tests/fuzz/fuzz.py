"""Fuzz one of our own parsers. Needs `pip install atheris`. Add what it finds to `SEEDS`.

python tests/fuzz/fuzz.py molang|tolerant_json|obj|placeholders [SECONDS]
"""

import sys
import tempfile
from pathlib import Path

import atheris


def main(name, seconds="60"):
    with atheris.instrument_imports(include=["bonescope"], enable_loader_override=False):
        from targets import SEEDS, TARGETS

    corpus = Path(tempfile.mkdtemp(prefix=f"fuzz-{name}-"))
    for number, seed in enumerate(SEEDS[name]):
        (corpus / f"seed-{number}").write_text(seed)
    options = f"-max_total_time={seconds}", "-max_len=600", "-timeout=10", f"-artifact_prefix={corpus}/"
    atheris.Setup([sys.argv[0], str(corpus), *options], TARGETS[name])
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
