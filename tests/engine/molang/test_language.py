import math

import pytest

from bonescope.engine import MolangError, evaluate
from bonescope.engine.molang import Scope, compile_expression
from bonescope.engine.molang.evaluation import input_name
from bonescope.engine.molang.queries import catalogue, query_info


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("007 + 1.5f + .5 + 5. + 2.5e2", 264),
        ("TRUE + fal + Math.Abs(-2)", 3),
        ("4294967297", 1),
        ("0.000000009", 0),
        ("2 + 3 * 4 - 6 / 3", 12),
        ("10 - 3 - 2", 5),
        ("1--1", 2),
        ("!0 + 1", 2),
        ("1 || 0 && 0", 1),
        ("5 && 7", 1),
        ("3 > 2 == 1", 1),
        ("0 ? 5", 0),
        ("1 ? 2 : 0 ? 3 : 4", 2),
        ("0.1 + 0.2 == 0.3", 1),
        ("16777216 + 1 == 16777216", 1),
        ("5 / 0 + 1", 1),
        ("5 / 0.0000001", 0),
        ("math.sqrt(-1) ? 1 : 2", 1),
        ("math.sqrt(-1) == math.sqrt(-1)", 0),
        ("'a' == 'a' && 'a' != 'A' && '' == 0", 1),
        ("1 ? 'Yes: it is' : 'no'", "Yes: it is"),
        ("1 + 1;", 0),
        ("return 1", 0),
        ("v.a = 2;; return variable.A * 3;", 6),
        ("v.a = (v.b = 4); return v.a + v.b;", 8),
        ("1 ? { return 7; }; return 8;", 7),
        ("v.unset + 5", 0),
        ("!v.unset", 0),
        ("v.unset ?? 4", 4),
        ("v.a = 0; return v.a ?? 4;", 0),
        ("q.any(v.unset, 0) + 1", 2),
        ("v.p.x = 1; v.q = v.p; v.p.x = 2; return v.q.x * 10 + v.p.x;", 12),
        ("v.p = 3; v.p.y = 4; return v.p.y;", 4),
        ("t.n = 0; loop(2.1, { t.n = t.n + 1; }); return t.n;", 3),
        ("t.n = 0; loop(-1, { t.n = 9; }); return t.n;", 0),
        ("t.n = 0; loop(5000, { t.n = t.n + 1; }); return t.n;", 5000),
        ("t.n = 0; loop(3, { loop(9, { t.n = t.n + 1; break; }); }); return t.n;", 3),
        (
            "t.n = 0; t.i = 0; loop(5, { t.i = t.i + 1; t.i > 2 ? continue; t.n = t.n + t.i; }); return t.n;",
            3,
        ),
        ("v.a = 1; 0 && (v.a = 2); 1 || (v.a = 3); return v.a;", 1),
        ("v.e = 0; return (v.e->q.health) + 2;", 2),
    ],
)
def test_value(text, expected):
    assert evaluate(text) == expected


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("round(-2.5)", -3),
        ("round(2.5)", 3),
        ("trunc(-2.7)", -2),
        ("floor(-2.1)", -3),
        ("ceil(2.1)", 3),
        ("sign(0)", 1),
        ("copy_sign(-3, 0)", 3),
        ("mod(-7, 3)", -1),
        ("mod(1, 0)", math.nan),
        ("mod(1, q.variant)", 0),
        ("min(2, math.sqrt(-1))", 2),
        ("clamp(5, 3, 1)", 1),
        ("clamp(math.sqrt(-1), 3, 4)", 3),
        ("ln(0)", -math.inf),
        ("exp(100)", math.inf),
        ("pow(-8, 0.5)", math.nan),
        ("pow(2, 10)", 1024),
        ("sin(30)", 0.5),
        ("cos(60)", 0.5),
        ("asin(1.0004)", 90),
        ("acos(1.01)", math.nan),
        ("atan(1)", 45),
        ("atan2(0, -1)", 180),
        ("lerp(10, 20, 1.5)", 25),
        ("inverse_lerp(10, 20, 25)", 1.5),
        ("min_angle(180)", -180),
        ("lerprotate(350, 10, 0.5)", 360),
        ("hermite_blend(0.25)", 0.15625),
        ("die_roll(3, 2, 2)", 6),
        ("die_roll_integer(-1, 1, 6)", 0),
        ("ease_in_quad(10, 20, 0.5)", 12.5),
        ("ease_out_cubic(0, 8, 0.5)", 7),
        ("ease_in_out_quart(0, 32, 0.25)", 1),
        ("ease_in_expo(0, 1024, 0)", 1),
        ("ease_in_back(0, 8, 0.5)", -0.70158),
        ("ease_out_bounce(0, 1, 0.2)", 0.3025),
        ("ease_in_circ(0, 1, 0.6)", 0.2),
        ("ease_in_circ(0, 1, 2)", math.nan),
    ],
)
def test_math(call, expected):
    assert evaluate(f"math.{call}") == pytest.approx(expected, abs=1e-4, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("", 1),
        ("5 % 2", 3),
        ("1 + (2 * 3", 5),
        ("1 +", 4),
        ("+1", 1),
        ("--1", 1),
        ("v.a = 1", 8),
        ("v.a = v.b = 1;", 11),
        ("c.a = 1;", 1),
        ("1 + q.is_baby()", 5),
        ("1 + q.is_babby", 5),
        ("1 + math.min(1)", 5),
        ("m.sin(1)", 1),
        ("return 1; 2;", 11),
        ("break;", 1),
        ("v.a.b ?? 1", 1),
        ("1 + 'a'", 5),
        ("1 == 'a", 6),
        ("v.e->t.x", 6),
    ],
)
def test_refusal_gives_its_column(text, column):
    with pytest.raises(MolangError) as refusal:
        evaluate(text)
    assert refusal.value.column == column


@pytest.mark.parametrize(
    "text",
    [
        "(" * 5000 + "1" + ")" * 5000,
        "1" + "+1" * 5000,
        "loop(1,{" * 40 + "1;" + "});" * 40,
        "!" * 300 + "1",
        "v" + ".a" * 3000 + " = 1;",
    ],
    ids=["brackets", "chain", "loops", "unary", "members"],
)
def test_too_deep_is_refused(text):
    with pytest.raises(MolangError, match="deep"):
        evaluate(text)


@pytest.mark.parametrize(
    ("text", "before", "old", "since", "new"),
    [
        ("1 ? 2 : 0 ? 3 : 4", "1.18.0", 3, "1.18.10", 2),
        ("1 || 0 && 0", "1.18.10", 0, "1.18.20", 1),
        ("v.d = -2; return 6 / v.d;", "1.19.50", 3, "1.19.60", -3),
        ("6 / -2", "1.19.50", -3, "1.19.60", -3),
    ],
)
def test_older_versions_keep_their_rules(text, before, old, since, new):
    assert evaluate(text, min_engine_version=before) == old
    assert evaluate(text, min_engine_version=since) == new


@pytest.mark.parametrize(("index", "expected"), [(-3, "a"), (1.9, "b"), (5, "c")])
def test_array_index_is_truncated_and_wraps(index, expected):
    assert evaluate("array.skins[v.i]", {"array.skins": ["a", "b", "c"], "variable.i": index}) == expected


def test_given_values():
    given = {"this": 3, "variable.offset.y": 4, "query.position_delta(0)": 5}
    assert evaluate("this * 100 + v.offset.y * 10 + q.position_delta(0)", given) == 345


def test_unset_read_keeps_earlier_assignments_and_skips_later_ones():
    scope = Scope({})
    compile_expression("v.a = 1; v.b = v.unset; v.c = 3;").run(scope)
    assert scope.values == {"variable.a": 1}


def test_random_integers_reach_both_ends():
    roll, scope = compile_expression("math.random_integer(3, 1)"), Scope({})
    assert {roll.run(scope) for _ in range(100)} == {1, 2, 3}


def test_expressions_of_one_shape_share_code_but_not_numbers():
    first, second = compile_expression("this * 2 + 1"), compile_expression("this * 3 + 40")
    scope = Scope({})
    scope.this = 10
    assert first.shape is second.shape
    assert (first.run(scope), second.run(scope)) == (21, 70)


def test_bracketed_arguments_name_their_own_input():
    given = {"query.position(1)": 5, "query.position(2)": 6}
    assert [evaluate(f"q.position((({axis})))", given) for axis in (1, 2)] == [5, 6]


@pytest.mark.parametrize("text", ["1" * 100_000 + "x", "q." * 50_000], ids=["digits", "dots"])
def test_long_junk_is_refused_without_backtracking(text):
    with pytest.raises(MolangError):
        evaluate(text)


def test_a_query_may_have_a_thousand_arguments():
    assert evaluate(f"q.count({', '.join(['v.a'] * 1000)})") == 1000


def test_an_input_has_one_name():
    assert input_name("Q.Position_Delta( 0.0 )") == "query.position_delta(0)"
    assert input_name("q.property('A:b')") == "query.property('A:b')"
    with pytest.raises(MolangError):
        input_name("1 + 1")


def test_every_query_is_described_and_rests_within_its_range():
    for info in catalogue().values():
        assert info.description, info.name
        assert info.type in ("bool", "int", "float", "string", "struct", "any"), info.name
        assert info.low is None or (info.low < info.high and info.low <= info.idle <= info.high), info.name
    assert query_info("query.spellcolor.r") is query_info("query.spellcolor")
