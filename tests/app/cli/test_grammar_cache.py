import pytest
from commands import bonescope_process


@pytest.mark.parametrize(
    "spoil", [lambda kept: kept, lambda kept: kept[:99], lambda kept: kept[:50] + kept[51:]]
)
def test_the_grammars_tables_are_kept_and_made_again_if_damaged(bonescope_home, spoil):
    assert bonescope_process("eval", "1 + 2").stdout == "3\n"
    (file,) = (bonescope_home / "cache").iterdir()
    file.write_bytes(spoilt := spoil(kept := file.read_bytes()))
    written = file.stat().st_mtime_ns
    assert "column 4" in bonescope_process("eval", "1 +").stderr
    assert bonescope_process("eval", "v.x = 2; return v.x * 4;").stdout == "8\n"
    assert (file.stat().st_mtime_ns == written) == (spoilt == kept)


def test_a_cache_that_cannot_be_written_costs_nothing(bonescope_home):
    (bonescope_home / "cache").touch()
    assert bonescope_process("eval", "1 + 2").stdout == "3\n"
