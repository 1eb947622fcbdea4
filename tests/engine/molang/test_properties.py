"""The compiler against a plain tree walker, and the batch back end against the compiler."""

import contextlib
import math
import operator

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bonescope.engine import MolangError, evaluate
from bonescope.engine.molang import Rules, Scope, compile_expression
from bonescope.engine.molang.batch import Batch, compile_batch
from bonescope.engine.molang.functions import MATH, RANDOM, arity

NUMBERS = st.sampled_from([0.0, 0.25, 0.5, 1.0, 2.0, 3.0, 7.0, 90.0])
SIGNED = st.sampled_from([-7.0, -1.0, -0.5, 0.0, 0.5, 1.0, 3.0])
NAMES = ("variable.a", "variable.b", "query.variant")

COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, "==": operator.eq, "!=": operator.ne}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
LEVELS = [("||",), ("&&",), ("==", "!="), ("<", "<=", ">"), ("+", "-"), ("*",), ("/",)]
TIGHTNESS = {sign: level for level, signs in enumerate(LEVELS) for sign in signs}
FUNCTIONS = {"math.min": min, "math.max": max}


def trees(leaves, calls):
    def grown(parts):
        return st.one_of(
            st.tuples(st.sampled_from(list(TIGHTNESS)), parts, parts),
            st.tuples(st.sampled_from(["neg", "!"]), parts),
            st.tuples(st.just("?"), parts, parts, parts),
            st.sampled_from(calls).flatmap(lambda name: st.tuples(st.just(name), *[parts] * arity(name))),
        )

    return st.recursive(leaves, grown, max_leaves=10)


def written(tree, at_least=-1):
    """With only the brackets that precedence needs."""
    match tree:
        case float() | str():
            return str(tree)
        case "neg", operand:
            return f"(-{written(operand, 9)})"
        case "!", operand:
            return f"!{written(operand, 9)}"
        case "?", test, yes, no:
            text, level = f"{written(test, 0)} ? {written(yes)} : {written(no)}", -1
        case sign, left, right if sign in TIGHTNESS:
            level = TIGHTNESS[sign]
            text = f"{written(left, level)} {sign} {written(right, level + 1)}"
        case "set", name, value:
            return f"(({name} = {written(value)}) ? {name} : 0)"
        case name, *arguments:
            return f"{name}({', '.join(map(written, arguments))})"
    return text if level >= at_least else f"({text})"


def single(number):
    return float(np.float32(number))


def walked(tree, values):
    """Raises KeyError at an unset variable."""
    match tree:
        case float():
            return tree
        case str():
            return values[tree]
        case "neg", operand:
            return -walked(operand, values)
        case "!", operand:
            return float(not walked(operand, values))
        case "?", test, yes, no:
            return walked(yes if walked(test, values) else no, values)
        case "&&", left, right:
            return float(bool(walked(left, values) and walked(right, values)))
        case "||", left, right:
            return float(bool(walked(left, values) or walked(right, values)))
        case "/", top, bottom:
            divisor = walked(bottom, values)
            return 0.0 if abs(divisor) < 2**-23 else walked(top, values) / divisor
        case "set", name, value:
            values[name] = single(walked(value, values))
            return values[name]
        case sign, left, right if sign in COMPARISONS:
            return float(COMPARISONS[sign](single(walked(left, values)), single(walked(right, values))))
        case sign, left, right:
            return (ARITHMETIC | FUNCTIONS)[sign](walked(left, values), walked(right, values))


PLAIN = NUMBERS | st.sampled_from(NAMES)
ASSIGNING = st.tuples(st.just("set"), st.sampled_from([*NAMES[:2], "variable.late"]), NUMBERS | PLAIN)


@settings(max_examples=300, deadline=None)
@given(
    trees(st.one_of(PLAIN, ASSIGNING, st.just("variable.late")), list(FUNCTIONS)), st.tuples(*[SIGNED] * 3)
)
def test_compiler_agrees_with_a_tree_walker(tree, numbers):
    values = dict(zip(NAMES, numbers, strict=True))
    scope, expected = Scope(values.copy()), 0.0
    with contextlib.suppress(KeyError):
        expected = walked(tree, values)
    assert compile_expression(f"return {written(tree)};").run(scope) == pytest.approx(expected)
    assert scope.values == values


def scaled(tree, factor):
    if isinstance(tree, tuple):
        return tuple(scaled(part, factor) for part in tree)
    return tree * factor if isinstance(tree, float) else tree


@settings(max_examples=300, deadline=None)
@given(
    trees(
        PLAIN | st.just("this"), sorted(MATH.keys() - RANDOM.keys(), key=lambda name: ("ease" in name, name))
    ),
    st.tuples(*[SIGNED] * 3),
    st.sampled_from([None, (1, 19, 0)]),
)
def test_batch_agrees_with_one_by_one(tree, numbers, version):
    members = [compile_expression(written(scaled(tree, k)), Rules.of(version)) for k in (1, 0, 1.5, 40)]
    scope, these = Scope(dict(zip(NAMES, numbers, strict=True))), np.array([0.0, -2.5, 0.1, 30.0])
    expected = []
    for member, scope.this in zip(members, these.tolist(), strict=True):
        expected.append(member.run(scope))
    lifted = np.array([member.numbers for member in members]).T
    with np.errstate(all="ignore"):
        found = compile_batch(members[0].shape)(Batch(scope, lifted, these))
    assert np.broadcast_to(found, 4).tolist() == pytest.approx(expected, abs=1e-9, nan_ok=True)


@pytest.mark.parametrize("name", MATH)
def test_no_math_function_raises(name):
    extremes = [0.0, -1.0, 0.5, 3e38, -3e38, math.inf, -math.inf, math.nan]
    names = [f"variable.{letter}" for letter in "abc"[: arity(name)]]
    squared = ", ".join(f"{it} * math.pow(math.abs({it}), 7)" for it in names)
    for expression in map(compile_expression, (f"{name}({', '.join(names)})", f"{name}({squared})")):
        for picks in np.ndindex(*[len(extremes)] * len(names)):
            scope = Scope({it: extremes[pick] for it, pick in zip(names, picks, strict=True)})
            scope.passes_left = 3
            assert isinstance(expression.run(scope), float)


WORDS = (
    "v.a v.a.b t.x c.y q.is_baby q.position( q.any( math.abs( math.pi math.random( loop( for_each( array.a[ "
    "array.a geometry.g this true return break continue 1 2.5 1e99 .5f 'a' ' ( ) { } ] , ; ; = == ? : ?? -> "
    "+ - * / ! && < .x é ٣"
)
SOUP = st.lists(st.sampled_from([*WORDS.split(), " "]), max_size=12).map("".join)


@settings(max_examples=300, deadline=None)
@given(st.text(max_size=20) | SOUP | SOUP.map("{};".format), st.sampled_from([None, "1.13.0"]))
def test_any_text_gives_a_value_or_a_molang_error(text, version):
    try:
        assert isinstance(evaluate(text, min_engine_version=version), float | str)
    except MolangError as error:
        assert 1 <= error.column <= len(text) + 1
