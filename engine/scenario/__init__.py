"""A saved run: what it is made of, its file, what it expects, and whether that holds."""

from .expectations import (
    PICTURE_ENDING,
    BonePose,
    Expectation,
    FiresEvent,
    HasGroup,
    HasProperty,
    HasValue,
    InState,
    LooksLike,
    Never,
    Reaches,
    described,
    shown,
)
from .faults import command_mistakes, errors_about, faults_of, load_errors, lost_trials, pin_mistakes
from .file import ScenarioError, parse_scenario, read_scenario, scenario_text, shared_options
from .saving import revised_content
from .scenario import Scenario, UnusedEntry
from .verdicts import PASSED, ExpectationChecker, Verdict
