"""Why a run does what it does: states, conditions, variables and breakpoints."""

from .breakpoints import Blend, Breakpoint, BreakpointWatch, Hit, OnEntering, WhenTrue, find_blend
from .causes import InputCause
from .conditions import ConditionForm, ConditionPart, shown
from .explain import (
    ControllerUse,
    ExitVerdict,
    ExplainedExit,
    Explanation,
    Idle,
    StateEntry,
    controller_uses,
    explain,
    is_at_rest,
    states_in,
)
from .terms import Term, broken_part, number, readings, terms_in_force
from .tracing import trace
from .variables import Write, WriteTracer, ask, completions, last_write, mentions, place_in, variables_of
from .written_values import ValueGroup, ValueLeaf, WrittenValue, value_groups
