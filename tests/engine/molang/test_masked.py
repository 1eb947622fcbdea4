"""The masked back end against the compiler, lane by lane."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bonescope.engine import MolangError
from bonescope.engine.molang import Scope, compile_expression
from bonescope.engine.molang.functions import MATH, RANDOM, arity
from bonescope.engine.molang.lanes import UNSET, Lanes
from bonescope.engine.molang.masked import compile_masked

SHARED = {"variable.shared": 2.0, "query.variant": 3.0}
WRITTEN = ("variable.a", "variable.b", "variable.late", "temp.x", "variable.p.x")
SAMPLES = [-7.0, -1.0, -0.5, 0.0, 0.25, 1.0, 3.0]
PURE = sorted(MATH.keys() - RANDOM.keys())


def formatted(pattern, *parts):
    return st.tuples(*parts).map(lambda texts: pattern.format(*texts))


def grown(part):
    signs = st.sampled_from(["+", "-", "*", "/", "<", ">=", "==", "!=", "&&", "||"])
    return st.one_of(
        formatted("({} {} {})", part, signs, part),
        formatted("({}{})", st.sampled_from("-!"), part),
        formatted("({} ? {} : {})", part, part, part),
        formatted("({} ? {})", part, part),
        formatted("({} ?? {})", st.sampled_from(WRITTEN), part),
        formatted("(({} = {}) ? 2 : 3)", st.sampled_from(WRITTEN), part),
        formatted("math.{}({}, {})", st.sampled_from(["min", "max", "mod"]), part, part),
        formatted("query.any({}, {}, 1)", part, part),
    )


VALUES = st.recursive(
    st.sampled_from(["0", "1", "0.5", "3", *WRITTEN, *WRITTEN[:2] * 3, *SHARED]), grown, max_leaves=5
)


def statements(depth, in_loop=False):
    kinds = [
        formatted("{} = {};", st.sampled_from(WRITTEN), VALUES),
        formatted("{} ? {{return {};}};", VALUES, VALUES),
    ]
    if in_loop:
        kinds.append(formatted("{} ? {};", VALUES, st.sampled_from(["break", "continue"])))
    if depth:
        inner = statements(depth - 1, in_loop)
        kinds.append(formatted("{} ? {{{}}} : {{{}}};", VALUES, inner, inner))
        kinds.append(formatted("loop(math.min({}, 3), {{{}}});", VALUES, statements(depth - 1, True)))
    return st.lists(st.one_of(kinds), min_size=1, max_size=3).map(" ".join)


def run_lanes(text, own, count=None):
    lanes = Lanes(Scope(dict(SHARED)), np.arange(count or len(own["variable.a"]), dtype=np.uint64), dict(own))
    with np.errstate(all="ignore"):
        return np.broadcast_to(compile_masked(compile_expression(text))(lanes), len(lanes)), lanes


def assert_agree(text):
    a, b = np.reshape(np.meshgrid(SAMPLES, [*SAMPLES, UNSET]), (2, -1))
    results, lanes = run_lanes(text, {"variable.a": a, "variable.b": b})
    for lane, result in enumerate(results):
        own = {"variable.a": float(a[lane]), "variable.b": float(b[lane])}
        scope = Scope(SHARED | {name: value for name, value in own.items() if value != UNSET})
        assert result == pytest.approx(compile_expression(text).run(scope), nan_ok=True), own
        for name in WRITTEN:
            kept = (lanes.own | lanes.temps).get(name)
            try:
                wanted = scope.member(name)
            except KeyError:
                wanted = UNSET
            assert (UNSET if kept is None else kept[lane]) == pytest.approx(wanted, nan_ok=True), (name, own)


@settings(max_examples=200, deadline=None)
@given(VALUES | formatted("{} return {};", statements(2), VALUES))
def test_results_and_variables_agree(text):
    try:
        compile_expression(text)
    except MolangError:
        assume(False)
    assert_agree(text)


@pytest.mark.parametrize("name", PURE)
def test_every_function_agrees(name):
    assert_agree(f"{name}({', '.join(['v.a', 'v.b', 'v.a / 4'][: arity(name)])})")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("math.random_integer(3, 1)", {1, 2, 3}),
        ("math.die_roll_integer(2, 0, 1)", {0, 1, 2}),
        ("math.floor(math.random(4, 2))", {2, 3}),
    ],
)
def test_random_numbers_fill_their_range_whatever_the_other_lanes(text, values):
    many, few = (run_lanes(text, {}, count)[0] for count in (500, 20))
    assert set(many) == values
    assert np.array_equal(many[:20], few)


def test_a_struct_is_copied_whole():
    results, _ = run_lanes(
        "v.p.x = v.a; v.q = v.p; v.p.x = 0; return v.q.x;", {"variable.a": np.array([1.0, 2.0])}
    )
    assert results.tolist() == [1, 2]
