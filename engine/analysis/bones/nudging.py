"""Adding an amount to one axis as its file has it: to a number, or as a constant at the end of Molang."""

import re

from .written import WrittenAxis

_NUMBER = r"(?:\d+\.?\d*|\.\d+)"
_LAST_TERM = re.compile(rf"(?<=[\w)\]'])(?<![\d.][eE])\s*([+-])\s*({_NUMBER})$")
_RETURNED = re.compile(r"(?<![\w.])return(?![\w.])\s*([^;}]*[^;}\s])", re.IGNORECASE)
_STRING = re.compile(r"'[^']*'")
_BRACKETED = re.compile(r"\([^()]*\)")
_LOOSER_THAN_PLUS = re.compile(r"[?=<>&|]")


def nudged(axis: WrittenAxis, by: float, step: float = 0.0) -> WrittenAxis:
    """The number or the constant becomes a multiple of `step`, unless `by` is under half a step."""
    if abs(by) <= step / 2:
        return axis
    if step:
        start = constant_of(axis)
        by = round((start + by) / step) * step - start
    if not isinstance(axis, str):
        return _tidy(axis + by)
    if ";" not in _without_strings(axis):
        return _with_added(axis, by)
    text = axis
    for start, end in reversed(returned := _returned(axis)):
        text = text[:start] + _with_added(text[start:end], by) + text[end:]
    # Statements that end without a `return` are worth 0.
    if returned and not axis[returned[-1][1] :].strip("; \t\r\n"):
        return text
    return f"{text}{'' if text.endswith(';') else ';'} return {_spelt(by)};"


def constant_of(axis: WrittenAxis) -> float:
    """The number itself, or the one that Molang adds last."""
    if not isinstance(axis, str):
        return axis
    if ";" in _without_strings(axis):
        start, end = [(0, 0), *_returned(axis)][-1]
        axis = "0" if axis[end:].strip("; \t\r\n") else axis[start:end]
    return _split(axis)[1]


def _with_added(expression: str, by: float) -> str:
    rest, constant = _split(expression)
    total = _tidy(constant + by)
    if not rest:
        return _spelt(total)
    if not total:
        return rest[1:-1] if _is_one_group(rest) and _is_loose(rest[1:-1]) else rest
    return f"{f'({rest})' if _is_loose(rest) else rest} {'-' if total < 0 else '+'} {_spelt(abs(total))}"


def _split(expression: str) -> tuple[str, float]:
    """What is left without the number that it adds last, and that number."""
    if re.fullmatch(rf"-?{_NUMBER}", expression):
        return "", float(expression)
    if _is_loose(expression) or not (term := _LAST_TERM.search(expression)):
        return expression, 0.0
    return expression[: term.start()], float(term[1] + term[2])


def _is_loose(expression: str) -> bool:
    """Whether a term at its end would join only its last operand, as in a ternary."""
    return bool(_LOOSER_THAN_PLUS.search(_outermost(expression)))


def _is_one_group(expression: str) -> bool:
    return _outermost(expression) == "#"


def _outermost(expression: str) -> str:
    """With `#` for each pair of round brackets and all that is in it."""
    text, count = _without_strings(expression), 1
    while count:
        text, count = _BRACKETED.subn("#", text)
    return text


def _returned(statements: str) -> list[tuple[int, int]]:
    return [it.span(1) for it in _RETURNED.finditer(_without_strings(statements))]


def _without_strings(text: str) -> str:
    """It keeps its length."""
    return _STRING.sub(lambda it: "_" * len(it[0]), text)


def _tidy(number: float) -> float:
    return round(number, 6) + 0.0


def _spelt(number: float) -> str:
    return f"{_tidy(number):f}".rstrip("0").rstrip(".")
